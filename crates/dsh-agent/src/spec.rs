//! How people write an agent: `[LABEL=]SPEC`.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::KnownAgent;

const LABEL_LIMIT: usize = 40;
const FORMS: &str = "write PROVIDER/MODEL[@EFFORT], claude[:MODEL][@EFFORT], codex[:MODEL][@EFFORT], \
                     opencode[:MODEL], qwen[:MODEL], gemini[:MODEL], acp:COMMAND, \
                     preset:NAME, plugin:PACKAGE, patch:FILE, set:KEY=VALUE or cmd:COMMAND";

/// A model as DSH knows it: `PROVIDER/MODEL[@EFFORT]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// The provider's id in DSH.
    pub provider: String,
    /// The model's id, which may itself hold `/`, `:` or `@`.
    pub model: String,
    /// The reasoning effort; by default the provider's.
    pub effort: Option<String>,
}

impl Route {
    /// `PROVIDER/MODEL` without the effort, as prices are listed.
    pub fn price_key(&self) -> String {
        format!("{}/{}", self.provider, self.model)
    }
}

/// Which agent to run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spec {
    /// `PROVIDER/MODEL[@EFFORT]`: DSH on that route.
    Route(Route),
    /// `preset:NAME`: DSH with that agent preset.
    Preset(String),
    /// `plugin:PACKAGE`: DSH with that plugin added.
    Plugin(String),
    /// `patch:FILE`: DSH with that patch applied.
    Patch(PathBuf),
    /// `set:KEY=VALUE`: DSH with the dshx plugin active under that setting.
    Set {
        /// The dotted name of the setting.
        key: String,
        /// Its value, as typed.
        value: String,
    },
    /// `claude[:MODEL][@EFFORT]`: Claude Code.
    Claude {
        /// The model; by default the program's.
        model: Option<String>,
        /// The reasoning effort; by default the program's.
        effort: Option<String>,
    },
    /// `codex[:MODEL][@EFFORT]`: Codex.
    Codex {
        /// The model; by default the program's.
        model: Option<String>,
        /// The reasoning effort; by default the program's.
        effort: Option<String>,
    },
    /// `opencode[:MODEL]`, `qwen[:MODEL]` or `gemini[:MODEL]`.
    Known {
        /// The program.
        agent: KnownAgent,
        /// The model; by default the program's.
        model: Option<String>,
    },
    /// `acp:COMMAND`, or `acp[MODEL]:COMMAND`: a shell command that speaks the Agent Client Protocol.
    Acp {
        /// The command line.
        command: String,
        /// One of the models that its sessions offer; by default its own choice.
        model: Option<String>,
    },
    /// `cmd:COMMAND`: a shell command that reads the prompt and prints the reply.
    Command(String),
    /// A bare name: the [`Definition`](crate::Definition) that the user gave it.
    Named(String),
}

impl Spec {
    /// The model that it names.
    pub fn model(&self) -> Option<&str> {
        match self {
            Self::Claude { model, .. } | Self::Codex { model, .. } => model.as_deref(),
            Self::Known { model, .. } | Self::Acp { model, .. } => model.as_deref(),
            Self::Route(route) => Some(&route.model),
            _ => None,
        }
    }

    /// Whether a model's name means the same to both.
    pub fn shares_models_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known { agent: a, .. }, Self::Known { agent: b, .. }) => a == b,
            (Self::Acp { command: a, .. }, Self::Acp { command: b, .. }) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The reasoning effort that it names.
    pub fn effort(&self) -> Option<&str> {
        match self {
            Self::Claude { effort, .. } | Self::Codex { effort, .. } => effort.as_deref(),
            Self::Route(route) => route.effort.as_deref(),
            _ => None,
        }
    }

    /// The same with this effort and, if one is given, this model; unchanged if it has neither.
    /// For a DSH route, a model is `PROVIDER/MODEL` or a model of its provider.
    #[must_use]
    pub fn on_model(&self, model: Option<&str>, effort: Option<&str>) -> Self {
        let named = model.or(self.model()).map(str::to_owned);
        let effort = effort.map(str::to_owned);
        match self {
            Self::Claude { .. } => Self::Claude {
                model: named,
                effort,
            },
            Self::Codex { .. } => Self::Codex {
                model: named,
                effort,
            },
            Self::Known { agent, .. } => Self::Known {
                agent: *agent,
                model: named,
            },
            Self::Acp { command, .. } => Self::Acp {
                command: command.clone(),
                model: named,
            },
            Self::Route(route) => {
                let own = (&*route.provider, model.unwrap_or(&route.model));
                let (provider, model) = model.and_then(|it| it.split_once('/')).unwrap_or(own);
                Self::Route(Route {
                    provider: provider.into(),
                    model: model.into(),
                    effort,
                })
            }
            other => other.clone(),
        }
    }
}

/// `[LABEL=]SPEC`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledSpec {
    /// The name that the user gave it.
    pub label: Option<String>,
    /// The agent.
    pub spec: Spec,
}

/// Text that does not name an agent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// It fits none of the forms.
    #[error("{0:?} is not an agent: {FORMS}")]
    Unknown(String),
    /// It starts like one form, but a part is missing or malformed.
    #[error("{text:?} is not of the form {form}")]
    Malformed {
        /// What was written.
        text: String,
        /// The form that it resembles.
        form: &'static str,
    },
    /// The label could not name a folder or a git ref.
    #[error(
        "{0:?} is not a label: use up to {LABEL_LIMIT} letters and digits, with `-`, `_` or single dots between them"
    )]
    Label(String),
    /// Two agents have the same label, letter case aside.
    #[error("the label {0:?} is used twice")]
    DuplicateLabel(String),
}

/// Names the agents that have no label after their position (`a`, `b`, `c`), or, where that
/// letter is taken, by the next that is free. A named agent goes by its name, if that is free.
pub fn assign_labels(mut agents: Vec<LabelledSpec>) -> Result<Vec<(String, Spec)>, SpecError> {
    let mut taken = std::collections::HashSet::new();
    for label in agents.iter().filter_map(|agent| agent.label.as_ref()) {
        if !taken.insert(label.to_lowercase()) {
            return Err(SpecError::DuplicateLabel(label.clone()));
        }
    }
    for agent in &mut agents {
        if let (None, Spec::Named(name)) = (&agent.label, &agent.spec)
            && taken.insert(name.to_lowercase())
        {
            agent.label = Some(name.clone());
        }
    }
    let mut free_from = |mut position: usize| loop {
        let label = ('a'..='z')
            .nth(position)
            .map_or_else(|| format!("z{position}"), String::from);
        if taken.insert(label.clone()) {
            break label;
        }
        position += 1;
    };
    let labelled = agents.into_iter().enumerate().map(|(position, agent)| {
        (
            agent.label.unwrap_or_else(|| free_from(position)),
            agent.spec,
        )
    });
    Ok(labelled.collect())
}

/// Model ids hold `@` too (`claude-x@20260101`, `@cf/x`), so only a last part of letters counts.
fn split_effort(text: &str) -> (&str, Option<String>) {
    match text.rsplit_once('@') {
        Some((rest, effort))
            if !effort.is_empty() && effort.bytes().all(|byte| byte.is_ascii_alphabetic()) =>
        {
            (rest, Some(effort.to_ascii_lowercase()))
        }
        _ => (text, None),
    }
}

/// Whether this can be an id. One that starts with `-` would read as a flag on a command line.
fn is_word(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('-')
        && !text.ends_with('@')
        && !text.contains(|c: char| c.is_whitespace() || c.is_control())
}

fn is_label(text: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    text.chars().count() <= LABEL_LIMIT && text.split('.').all(is_part) && !text.ends_with(".lock")
}

impl FromStr for Route {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (route, effort) = split_effort(text.trim());
        match route.split_once('/') {
            Some((provider, model))
                if is_word(provider) && !provider.contains([':', '=']) && is_word(model) =>
            {
                Ok(Self {
                    provider: provider.into(),
                    model: model.into(),
                    effort,
                })
            }
            _ => Err(SpecError::Malformed {
                text: text.into(),
                form: "PROVIDER/MODEL[@EFFORT]",
            }),
        }
    }
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim();
        if let Some(rest) = text.strip_prefix("acp[") {
            return acp_on_model(rest).ok_or_else(|| SpecError::Malformed {
                text: text.into(),
                form: "acp[MODEL]:COMMAND",
            });
        }
        let (kind, rest) = text.split_at(text.find([':', '/', '@']).unwrap_or(text.len()));
        if rest.starts_with('/') {
            return text.parse().map(Self::Route);
        }
        let value = rest
            .strip_prefix(':')
            .map(str::trim_start)
            .filter(|value| !value.is_empty());
        let (spec, form) = match kind.to_ascii_lowercase().as_str() {
            "preset" => (value.map(|name| Self::Preset(name.into())), "preset:NAME"),
            "plugin" => (
                value
                    .filter(|package| !package.starts_with('-'))
                    .map(|package| Self::Plugin(package.into())),
                "plugin:PACKAGE",
            ),
            "patch" => (value.map(|file| Self::Patch(file.into())), "patch:FILE"),
            "cmd" => (
                value.map(|command| Self::Command(command.into())),
                "cmd:COMMAND",
            ),
            "acp" => (value.map(|command| acp(command, None)), "acp:COMMAND"),
            "opencode" => (known(KnownAgent::Opencode, rest), "opencode[:MODEL]"),
            "qwen" => (known(KnownAgent::Qwen, rest), "qwen[:MODEL]"),
            "gemini" => (known(KnownAgent::Gemini, rest), "gemini[:MODEL]"),
            "set" => (value.and_then(setting), "set:KEY=VALUE"),
            "claude" => (
                choice(rest).map(|(model, effort)| Self::Claude { model, effort }),
                "claude[:MODEL][@EFFORT]",
            ),
            "codex" => (
                choice(rest).map(|(model, effort)| Self::Codex { model, effort }),
                "codex[:MODEL][@EFFORT]",
            ),
            _ if is_label(text) && !text.contains('.') => return Ok(Self::Named(text.into())),
            _ => return Err(SpecError::Unknown(text.into())),
        };
        spec.ok_or_else(|| SpecError::Malformed {
            text: text.into(),
            form,
        })
    }
}

fn acp(command: &str, model: Option<&str>) -> Spec {
    Spec::Acp {
        command: command.into(),
        model: model.map(Into::into),
    }
}

/// Reads `MODEL]:COMMAND`.
fn acp_on_model(text: &str) -> Option<Spec> {
    let (model, command) = text.split_once("]:")?;
    let command = command.trim_start();
    (!model.is_empty() && !command.is_empty()).then(|| acp(command, Some(model)))
}

/// Reads `[:MODEL]`.
fn known(agent: KnownAgent, text: &str) -> Option<Spec> {
    let model = match text {
        "" => None,
        _ => Some(text.strip_prefix(':').filter(|it| is_word(it))?.into()),
    };
    Some(Spec::Known { agent, model })
}

fn setting(text: &str) -> Option<Spec> {
    let (key, value) = text.split_once('=')?;
    is_word(key.trim()).then(|| Spec::Set {
        key: key.trim().into(),
        value: value.trim().into(),
    })
}

/// Reads `[:MODEL][@EFFORT]`.
fn choice(text: &str) -> Option<(Option<String>, Option<String>)> {
    match split_effort(text) {
        ("", effort) => Some((None, effort)),
        (model, effort) => model
            .strip_prefix(':')
            .filter(|model| is_word(model))
            .map(|model| (Some(model.into()), effort)),
    }
}

impl FromStr for LabelledSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        // In `set:a=b` and `cmd:X=1 make`, the `=` belongs to the SPEC.
        match text
            .split_once('=')
            .filter(|(label, _)| !label.contains([':', '/']))
        {
            Some((label, spec)) if is_label(label.trim()) => Ok(Self {
                label: Some(label.trim().into()),
                spec: spec.parse()?,
            }),
            Some((label, _)) => Err(SpecError::Label(label.into())),
            None => text.parse::<Spec>().map(Self::from),
        }
    }
}

impl From<Spec> for LabelledSpec {
    fn from(spec: Spec) -> Self {
        Self { label: None, spec }
    }
}

fn part(mark: char, value: &Option<String>) -> String {
    value
        .as_ref()
        .map(|value| format!("{mark}{value}"))
        .unwrap_or_default()
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}/{}{}",
            self.provider,
            self.model,
            part('@', &self.effort)
        )
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Route(route) => route.fmt(f),
            Self::Preset(name) => write!(f, "preset:{name}"),
            Self::Plugin(package) => write!(f, "plugin:{package}"),
            Self::Patch(file) => write!(f, "patch:{}", file.display()),
            Self::Set { key, value } => write!(f, "set:{key}={value}"),
            Self::Claude { model, effort } => {
                write!(f, "claude{}{}", part(':', model), part('@', effort))
            }
            Self::Codex { model, effort } => {
                write!(f, "codex{}{}", part(':', model), part('@', effort))
            }
            Self::Known { agent, model } => write!(f, "{agent}{}", part(':', model)),
            Self::Acp { command, model } => match model {
                Some(model) => write!(f, "acp[{model}]:{command}"),
                None => write!(f, "acp:{command}"),
            },
            Self::Command(command) => write!(f, "cmd:{command}"),
            Self::Named(name) => name.fmt(f),
        }
    }
}

impl fmt::Display for LabelledSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => write!(f, "{label}={}", self.spec),
            None => self.spec.fmt(f),
        }
    }
}

macro_rules! stored_as_text {
    ($($name:ident),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                String::json_schema(generator)
            }
        }
    )*};
}

stored_as_text!(Route, Spec, LabelledSpec);
