//! What later turns of a round need to know of its start, and its record does not show.

use std::sync::Arc;

use dsh_agent::{Agent, Route, Spec};
use dsh_evidence::record::{Notice, Round};
use dsh_evidence::store::{Entry, Lock, read_json, write_json};
use serde::{Deserialize, Serialize};

use super::RoundRequest;
use crate::Archive;
use crate::error::Result;
use crate::runner::Runner;
use crate::secrets::is_masked;
use crate::site::Era;

const VERSION: u32 = 1;
const FILE: &str = "plan.json";

/// Its texts are masked, as the record's are. A round with the usual plan has no file for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Plan {
    version: u32,
    /// The chat and the adopted rounds that the candidates were told before the request.
    pub background: String,
    model: Option<Route>,
    judge: Option<String>,
    pub cross_tests: bool,
    /// How the base stood to the checkout. Later turns get the same files and network as the first.
    pub era: Era,
    pub had_offline_agent: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            version: VERSION,
            background: String::new(),
            model: None,
            judge: None,
            cross_tests: true,
            era: Era::Checkout,
            had_offline_agent: false,
        }
    }
}

impl Plan {
    /// `prompt` is all that the candidates were told.
    pub fn of(
        request: &RoundRequest,
        prompt: &str,
        agents: &[Arc<dyn Agent>],
        runner: &Runner,
    ) -> Self {
        let redactor = runner.redactor();
        let mask = |text: &str| redactor.mask(text).into_owned();
        Self {
            version: VERSION,
            background: mask(prompt.strip_suffix(&request.prompt).unwrap_or_default()),
            model: request.model.clone(),
            judge: request.judge.as_ref().map(|spec| mask(&spec.to_string())),
            cross_tests: request.cross_tests,
            era: runner.ground().era,
            had_offline_agent: agents.iter().any(|it| it.capabilities().works_offline),
        }
    }

    pub fn save(&self, lock: &Lock) -> Result<()> {
        if *self != Self::default() {
            write_json(&lock.entry().folder().join(FILE), self)?;
        }
        Ok(())
    }

    pub fn load(entry: &Entry, round: &Round) -> Result<Self> {
        match read_json(&entry.folder().join(FILE), VERSION) {
            Err(error) if error.is_absent() || error.is_damage() => Ok(Self {
                era: match round.notices.contains(&Notice::DependenciesOnly) {
                    true => Era::Other,
                    false => Era::Checkout,
                },
                ..Self::default()
            }),
            plan => Ok(plan?),
        }
    }

    pub fn judge(&self) -> Option<Spec> {
        self.judge
            .as_ref()
            .filter(|it| !is_masked(it))?
            .parse()
            .ok()
    }
}

impl Archive {
    /// The route that a round was told to use, which its later turns must use too.
    pub fn round_model(&self, id: &str) -> Result<Option<Route>> {
        let entry = self.store().find(id)?;
        Ok(Plan::load(&entry, &self.round(entry.id())?)?.model)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_of_format_1_is_read() {
        let sample = r#"{"version":1,"background":"Earlier.","model":"p/m@high","judge":"claude","cross_tests":false,"era":"past","had_offline_agent":true}"#;

        let plan: Plan = serde_json::from_str(sample).unwrap();

        assert_eq!(serde_json::to_string(&plan).unwrap(), sample);
        assert_eq!(plan.judge(), "claude".parse().ok());
    }
}
