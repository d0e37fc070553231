//! An agent with more than a SPEC can say: `[agents.NAME]` in the settings or in a suite.

mod files;
mod prepare;
mod trust;

use std::collections::BTreeMap;
use std::path::Path;

use dsh_evidence::record::AgentIdentity;
use dsh_evidence::redact::is_secret_name;
use dsh_words::{ArmFact, Items, Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use files::{Files, GivenFile};
pub(crate) use prepare::{prepare_alike, prepare_locally};

use crate::{Agent, NotReady, Route, Spec};

/// An agent, and what sets it apart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Definition {
    /// The agent, as a SPEC.
    pub agent: Spec,
    /// Its model, in place of the one that `agent` names or would use.
    #[serde(default)]
    pub model: Option<String>,
    /// Variables that only it gets. A value `$NAME` is that of your own variable.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// What it is told besides the prompt and the project's own instructions.
    #[serde(default)]
    pub instructions: Option<String>,
    /// Globs of the project's files that are kept from it.
    #[serde(default)]
    pub without: Vec<String>,
    /// Files that only it gets.
    #[serde(default)]
    pub files: Files,
    /// Further paths that its commands may read.
    #[serde(default)]
    pub allow_read: Vec<String>,
    /// Further paths that its commands may write.
    #[serde(default)]
    pub allow_write: Vec<String>,
    /// The name that it was found by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    name: Option<String>,
    /// It gets none of the user's model keys.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    is_keyless: bool,
}

impl From<Spec> for Definition {
    fn from(agent: Spec) -> Self {
        Self {
            agent,
            model: None,
            env: BTreeMap::new(),
            instructions: None,
            without: Vec::new(),
            files: Files::default(),
            allow_read: Vec::new(),
            allow_write: Vec::new(),
            name: None,
            is_keyless: false,
        }
    }
}

impl Definition {
    /// What `spec` stands for among the user's own agents. The files that it gives are read now,
    /// from the current folder.
    pub fn find(spec: &Spec, own: &BTreeMap<String, Self>) -> Result<Self, NotReady> {
        let Spec::Named(name) = spec else {
            return Ok(spec.clone().into());
        };
        if let Some(found) = own.get(name) {
            return found.clone().resolved(name, Path::new(""), &|_| true);
        }
        let mut message = Message::from(ArmFact::UnknownName { name: name.clone() });
        if !own.is_empty() {
            let names = Items::of(&own.keys().collect::<Vec<_>>());
            message = message.with_hint(ArmFact::DefinedNames { names });
        }
        Err(NotReady::unknown(message))
    }

    /// Why this cannot work under `name`, as far as its text tells.
    pub fn fault(&self, name: &str) -> Option<Message> {
        let is_bad = |(name, value): &(&String, &String)| {
            name.is_empty() || name.contains(['=', '\0']) || value.contains('\0')
        };
        let fact = if name.parse() != Ok(Spec::Named(name.to_owned())) {
            ArmFact::BadName
        } else if let Spec::Named(other) = &self.agent {
            ArmFact::NamesAnother {
                name: other.clone(),
            }
        } else if let Some((name, _)) = self.env.iter().find(is_bad) {
            ArmFact::BadVariable { name: name.clone() }
        } else {
            self.spec_and_route().err()?
        };
        Some(about(name, fact))
    }

    /// The SPEC that runs, with `model` in it where a SPEC has room for one.
    pub fn spec(&self) -> Spec {
        let found = self.spec_and_route();
        found.map_or_else(|_| self.agent.clone(), |(spec, _)| spec)
    }

    /// Whether a value in `env` is a secret that is written out.
    pub fn holds_secret(&self) -> bool {
        let mut variables = self.env.iter();
        variables.any(|(name, value)| is_secret_name(name) && reference(value).is_none())
    }

    /// Whether its tree differs from the project's.
    pub fn varies_files(&self) -> bool {
        !self.without.is_empty() || self.files.texts().next().is_some()
    }

    /// The same without its name, to tell whether two would do the same.
    #[must_use]
    pub fn unnamed(&self) -> Self {
        let mut without = self.without.clone();
        without.sort();
        without.dedup();
        Self {
            agent: self.spec(),
            model: None,
            name: None,
            without,
            ..self.clone()
        }
    }

    fn resolved(
        mut self,
        name: &str,
        folder: &Path,
        may_read: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, NotReady> {
        if let Some(fault) = self.fault(name) {
            return Err(NotReady::new(fault));
        }
        self.name = Some(name.to_owned());
        self.instructions.take_if(|text| text.trim().is_empty());
        // A Windows editor's line ends would change a trial's fingerprint.
        self.instructions = self.instructions.map(|text| text.replace("\r\n", "\n"));
        let files = self.files.read(folder, may_read);
        self.files = files.map_err(|fact| self.refusal(fact))?;
        Ok(self)
    }

    /// A variant of DSH has no model in its SPEC, and runs on a route.
    fn spec_and_route(&self) -> Result<(Spec, Option<Route>), ArmFact> {
        let Some(model) = &self.model else {
            return Ok((self.agent.clone(), None));
        };
        let found = if self.agent.model().is_none() && crate::dsh::is_dsh(&self.agent) {
            let route = model.parse().ok();
            route.map(|route| (self.agent.clone(), Some(route)))
        } else {
            let spec = self.agent.on_model(Some(model), self.agent.effort());
            // Read again, so that `opus@high` becomes a model and an effort.
            let spec = spec.model().and(spec.to_string().parse().ok());
            spec.map(|spec| (spec, None))
        };
        found.ok_or_else(|| ArmFact::TakesNoModel {
            agent: self.agent.to_string(),
            model: model.clone(),
        })
    }

    fn refusal(&self, fact: ArmFact) -> NotReady {
        NotReady::new(match &self.name {
            Some(name) => about(name, fact),
            None => fact.into(),
        })
    }
}

fn about(name: &str, fact: ArmFact) -> Message {
    let (name, cause) = (name.to_owned(), fact.into());
    ArmFact::InAgent { name, cause }.into()
}

/// The variable that a value `$NAME` or `${NAME}` stands for.
fn reference(value: &str) -> Option<&str> {
    let rest = value.strip_prefix('$')?;
    let braced = rest.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
    let name = braced.unwrap_or(rest);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then_some(name)
}

/// The parts of an agent that was prepared from `spec`, for its record.
pub fn identity(spec: &Spec, agent: &dyn Agent) -> Option<AgentIdentity> {
    let route = agent.route();
    let Some(definition) = agent.definition() else {
        return AgentIdentity::of_spec(&spec.to_string(), route.as_deref());
    };
    Some(AgentIdentity {
        name: definition.name.clone(),
        instructions: definition.instructions.clone(),
        without: definition.without.clone(),
        files: definition
            .files
            .texts()
            .map(|(path, _)| path.to_owned())
            .collect(),
        env: definition.env.keys().cloned().collect(),
        ..AgentIdentity::of_spec(&definition.spec().to_string(), route.as_deref())
            .unwrap_or_default()
    })
}
