//! Who did the work, in parts by which results can be grouped.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::redact::Redactor;

/// An agent in parts. Two agents with equal identities were set up alike.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct AgentIdentity {
    /// The program that drives the model, such as `dsh`, `claude`, `codex` or `cmd`.
    pub backend: String,
    /// The provider, as DSH names it.
    pub provider: Option<String>,
    /// The model that was asked for; `None` for the backend's own choice.
    pub model: Option<String>,
    /// The reasoning effort that was asked for.
    pub effort: Option<String>,
    /// What sets it apart from the plain backend: `preset:minimal`, say, or its command.
    pub variant: Option<String>,
    /// The name that the settings or the suite give it.
    pub name: Option<String>,
    /// The instructions that it got besides the project's.
    pub instructions: Option<String>,
    /// Globs of the project's files that were kept from it.
    pub without: Vec<String>,
    /// The files that only it got.
    pub files: Vec<String>,
    /// The names of the variables that only it got.
    pub env: Vec<String>,
}

impl AgentIdentity {
    /// What a SPEC tells, as records spell it. `route` is the `PROVIDER/MODEL` of a variant of DSH.
    pub fn of_spec(spec: &str, route: Option<&str>) -> Option<Self> {
        if let Some((model, command)) = spec.strip_prefix("acp[").and_then(|it| it.split_once("]:"))
        {
            return Some(Self {
                variant: Some(command.to_owned()),
                ..Self::on_model("acp", model)
            });
        }
        let (kind, rest) = spec.split_at(spec.find([':', '/', '@']).unwrap_or(spec.len()));
        if rest.starts_with('/') {
            return Some(Self::on_dsh(spec));
        }
        match kind {
            "preset" | "plugin" | "patch" | "set" => Some(Self {
                variant: Some(spec.to_owned()),
                ..Self::on_dsh(route.unwrap_or_default())
            }),
            "claude" | "codex" | "opencode" | "qwen" | "gemini" => {
                Some(Self::on_model(kind, rest.trim_start_matches(':')))
            }
            _ => Some(Self {
                backend: kind.to_owned(),
                variant: Some(rest.strip_prefix(':')?.to_owned()),
                ..Self::default()
            }),
        }
    }

    /// The SPEC `agent`, and the files that were kept from it.
    pub fn describe(identity: Option<&Self>, agent: &str) -> String {
        match identity.filter(|it| !it.without.is_empty()) {
            Some(identity) => format!("{agent} without {}", identity.without.join(", ")),
            None => agent.to_owned(),
        }
    }

    /// What a named agent stands for, such as `claude · opus · high`.
    pub fn behind_name(&self) -> Option<String> {
        self.name.as_ref()?;
        let parts = [&self.provider, &self.model, &self.effort, &self.variant];
        let parts = [&self.backend]
            .into_iter()
            .chain(parts.into_iter().flatten());
        Some(parts.map(String::as_str).collect::<Vec<_>>().join(" · "))
    }

    fn on_dsh(route: &str) -> Self {
        match route.split_once('/') {
            Some((provider, model)) => Self {
                provider: Some(provider.to_owned()),
                ..Self::on_model("dsh", model)
            },
            None => Self::on_model("dsh", route),
        }
    }

    /// Reads `[MODEL][@EFFORT]`. Model ids hold `@` too, so only a last part of letters is an effort.
    fn on_model(backend: &str, text: &str) -> Self {
        let (model, effort) = text
            .rsplit_once('@')
            .filter(|(_, effort)| effort.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .unwrap_or((text, ""));
        let given = |part: &str| (!part.is_empty()).then(|| part.to_owned());
        Self {
            backend: backend.to_owned(),
            model: given(model),
            effort: given(effort),
            ..Self::default()
        }
    }

    /// Masks the parts that the user typed.
    pub fn mask(&mut self, redactor: &Redactor) {
        let parts = [
            &mut self.provider,
            &mut self.model,
            &mut self.variant,
            &mut self.instructions,
        ];
        for text in parts.into_iter().flatten() {
            *text = redactor.mask(text).into_owned();
        }
    }
}
