//! The script's format, and the choice of a step for a request.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Request;

#[derive(Debug, Default)]
pub(super) struct Script(Vec<(String, Vec<Branch>)>);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Branch {
    when: Option<String>,
    times: Option<u32>,
    steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Step {
    pub text: Option<String>,
    tool: Option<String>,
    input: Option<Value>,
    tools: Vec<Call>,
    pub delay: f64,
    pub decode: f64,
    pub hold: Option<String>,
    pub usage: Usage,
    pub truncated: bool,
    pub status: Option<u16>,
    pub error: Option<String>,
    pub error_fields: Map<String, Value>,
    pub headers: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Call {
    pub tool: String,
    pub input: Value,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Usage {
    pub input: u64,
    pub output: u64,
    pub cached: u64,
}

impl Default for Usage {
    fn default() -> Self {
        Self {
            input: 100,
            output: 20,
            cached: 0,
        }
    }
}

impl Step {
    pub fn not_found(message: String) -> Self {
        Self {
            status: Some(404),
            error: Some(message),
            ..Self::default()
        }
    }

    pub fn calls(&self) -> Vec<Call> {
        let input = self.input.clone().unwrap_or(json!({}));
        let single = self.tool.clone().map(|tool| Call { tool, input });
        single.into_iter().chain(self.tools.clone()).collect()
    }
}

impl Script {
    pub fn parse(script: Value) -> serde_json::Result<Self> {
        let entries: Map<String, Value> = serde_json::from_value(script)?;
        let entries = entries.into_iter().map(|(model, list)| {
            let branched = list[0].get("steps").is_some();
            let branches = if branched {
                list
            } else {
                json!([{ "steps": list }])
            };
            Ok((model, serde_json::from_value(branches)?))
        });
        entries.collect::<serde_json::Result<_>>().map(Self)
    }

    pub fn models(&self) -> Vec<String> {
        let names = self.0.iter().map(|(model, _)| model);
        names
            .filter(|model| *model != "*" && !model.ends_with(":plain"))
            .cloned()
            .collect()
    }

    pub fn step_for(&mut self, request: &Request) -> Step {
        let model = request.model();
        let plain = request.tools().is_empty();
        let suffix = if plain { ":plain" } else { "" };
        let find = |name| {
            self.0
                .iter()
                .position(|(key, _)| *key == format!("{name}{suffix}"))
        };
        match find(model).or_else(|| find("*")) {
            Some(entry) => {
                let step = self.0[entry]
                    .1
                    .iter_mut()
                    .find_map(|branch| branch.serve(request));
                step.unwrap_or_else(|| {
                    Step::not_found(format!("no branch of the script for {model} fits"))
                })
            }
            None if plain => Step {
                text: Some("ok".into()),
                ..Step::default()
            },
            None => Step::not_found(format!("model: {model}")),
        }
    }
}

impl Branch {
    fn serve(&mut self, request: &Request) -> Option<Step> {
        let index = match &self.when {
            Some(text) => request.replies_since(text)?,
            None => request.replies(),
        };
        if let Some(times) = &mut self.times {
            *times = times.checked_sub(1)?;
        }
        self.steps.get(index).or(self.steps.last()).cloned()
    }
}
