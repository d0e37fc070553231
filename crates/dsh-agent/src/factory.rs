//! From specs to agents that are ready to run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use dsh_words::AgentFact;
use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::acp::AcpAgent;
use crate::claude::Claude;
use crate::codex::Codex;
use crate::command::CommandAgent;
use crate::definition;
use crate::dsh::{self, Bundle, DshProbe};
use crate::keys::Keys;
use crate::vendor::Launch;
use crate::{
    Access, Agent, Definition, Environment, KnownAgent, NESTED_VARIABLE, NotReady, Prepared, Route,
    SET_VARIABLE, Spec,
};

/// Where the agents' programs are. One that is not set is looked for on `PATH`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AgentSettings {
    /// The path of DeepSeek Harness.
    pub dsh: Option<PathBuf>,
    /// The path of Claude Code.
    pub claude: Option<PathBuf>,
    /// The path of Codex.
    pub codex: Option<PathBuf>,
    /// The path of opencode.
    pub opencode: Option<PathBuf>,
    /// The path of Qwen Code.
    pub qwen: Option<PathBuf>,
    /// The path of Gemini CLI.
    pub gemini: Option<PathBuf>,
}

impl AgentSettings {
    /// The path that is set for this agent.
    pub fn program_of(&self, agent: KnownAgent) -> Option<&Path> {
        match agent {
            KnownAgent::Opencode => self.opencode.as_deref(),
            KnownAgent::Qwen => self.qwen.as_deref(),
            KnownAgent::Gemini => self.gemini.as_deref(),
        }
    }
}

/// Makes agents, and knows their keys.
#[async_trait]
pub trait AgentFactory: Send + Sync {
    /// One agent for each spec, in order, each past its [`Agent::preflight`].
    ///
    /// No model is asked, and a refusal leaves nothing behind. DSH agents that are prepared
    /// together run in one profile, so that they differ only as their specs say.
    async fn prepare(&self, specs: &[Spec], access: Access) -> Result<Prepared, NotReady>;

    /// The agents that the user has named.
    fn definitions(&self) -> BTreeMap<String, Definition> {
        BTreeMap::new()
    }

    /// As [`AgentFactory::prepare`], for agents that are given in full.
    async fn prepare_defined(
        &self,
        agents: &[Definition],
        access: Access,
    ) -> Result<Prepared, NotReady> {
        definition::prepare_alike(self, agents, access).await
    }

    /// The values of the user's model keys, wherever they are stored, for masking.
    fn secrets(&self) -> Vec<String>;

    /// The variables for checks and setup commands: the user's, without the model keys.
    fn command_environment(&self) -> Environment;
}

/// Runs every agent as a process on this machine.
#[derive(Clone)]
pub struct LocalAgents {
    settings: AgentSettings,
    pub(crate) environment: Environment,
    model: Option<Route>,
    bundle: Option<Bundle>,
    remembers_probes: bool,
    /// Whether an `acp:` command gets the login of the agent that it seems to start.
    pub(crate) lends_logins: bool,
    definitions: BTreeMap<String, Definition>,
}

impl LocalAgents {
    /// Agents that run with these programs and variables.
    pub fn new(settings: AgentSettings, mut environment: Environment) -> Self {
        environment.set(NESTED_VARIABLE, "1");
        environment.remove(SET_VARIABLE);
        // With these, a command could write into the Claude Code session that started us.
        environment.retain(|name, _| !name.to_string_lossy().starts_with("CLAUDE_CODE_MESSAGING_"));
        Self {
            settings,
            environment,
            model: None,
            bundle: None,
            remembers_probes: true,
            lends_logins: true,
            definitions: BTreeMap::new(),
        }
    }

    /// The agents that bare names stand for.
    #[must_use]
    pub fn named(mut self, definitions: BTreeMap<String, Definition>) -> Self {
        self.definitions = definitions;
        self
    }

    /// Probes Claude Code and Codex every time, and keeps no note of a build that has passed.
    #[must_use]
    pub fn probing_afresh(mut self) -> Self {
        self.remembers_probes = false;
        self
    }

    /// The route of `preset:`, `plugin:`, `patch:` and `set:` agents; by default the user's.
    #[must_use]
    pub fn model(mut self, route: Option<Route>) -> Self {
        self.model = route;
        self
    }

    /// How a `set:` agent gets the dshx plugin: given an empty folder that it may write to and
    /// the setting's key and value, `unpack` returns the folder of the plugin's package, or
    /// refuses a setting that the plugin does not have.
    #[must_use]
    pub fn bundle(
        mut self,
        unpack: impl Fn(&Path, &str, &str) -> Result<PathBuf, NotReady> + Send + Sync + 'static,
    ) -> Self {
        self.bundle = Some(Arc::new(unpack));
        self
    }

    /// The version of DSH, or why it is missing or too old.
    pub async fn dsh_version(&self) -> Result<String, NotReady> {
        dsh::version(&self.dsh_options()).await
    }

    /// Starts DSH and asks what it offers. No model is asked, and nothing is left behind.
    ///
    /// Fails if DSH is missing, too old, or does not start with the user's settings.
    pub async fn probe_dsh(&self) -> Result<DshProbe, NotReady> {
        dsh::probe(&self.dsh_options()).await
    }

    pub(crate) fn dsh_options(&self) -> dsh::Options {
        dsh::Options {
            program: self.settings.dsh.clone(),
            environment: self.environment.clone(),
            model: self.model.clone(),
            bundle: self.bundle.clone(),
        }
    }

    fn agent(&self, spec: &Spec) -> Result<Arc<dyn Agent>, NotReady> {
        let launch =
            |program: &Option<PathBuf>, model: &Option<String>, effort: &Option<String>| Launch {
                program: program.clone(),
                environment: self.environment.clone(),
                model: model.clone(),
                effort: effort.clone(),
                remembers_probes: self.remembers_probes,
            };
        match spec {
            Spec::Claude { model, effort } => Ok(Arc::new(Claude::new(launch(
                &self.settings.claude,
                model,
                effort,
            )))),
            Spec::Codex { model, effort } => Ok(Arc::new(Codex::new(launch(
                &self.settings.codex,
                model,
                effort,
            )))),
            Spec::Acp { command, model } => Ok(Arc::new(AcpAgent::of_command(
                command,
                model.clone(),
                self.environment.clone(),
                self.lends_logins,
            ))),
            Spec::Known { agent, model } => Ok(Arc::new(AcpAgent::of_known(
                *agent,
                self.settings.program_of(*agent),
                model.clone(),
                self.environment.clone(),
            ))),
            Spec::Command(command) => Ok(Arc::new(CommandAgent {
                command: command.clone(),
                environment: self.environment.clone(),
            })),
            _ => Err(NotReady::new(AgentFact::NotHere {
                spec: spec.to_string(),
            })),
        }
    }
}

#[async_trait]
impl AgentFactory for LocalAgents {
    async fn prepare(&self, specs: &[Spec], access: Access) -> Result<Prepared, NotReady> {
        if specs.iter().any(|spec| matches!(spec, Spec::Named(_))) {
            let agents = specs
                .iter()
                .map(|spec| Definition::find(spec, &self.definitions));
            let agents: Vec<_> = agents.collect::<Result<_, _>>()?;
            return self.prepare_defined(&agents, access).await;
        }
        let (on_dsh, others): (Vec<_>, Vec<_>) = specs.iter().partition(|spec| dsh::is_dsh(spec));
        let others: Vec<_> = others
            .into_iter()
            .map(|spec| self.agent(spec))
            .collect::<Result<_, _>>()?;
        let preflights = try_join_all(others.iter().map(|agent| agent.preflight(access)));
        let options = self.dsh_options();
        // Both run to their end, so that no process is still writing to a folder being removed.
        let (on_dsh, preflights) =
            tokio::join!(dsh::prepare(&options, &on_dsh, access), preflights);
        let Prepared {
            agents,
            mut warnings,
        } = on_dsh?;
        warnings.extend(preflights?.concat());
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.to_string()));

        let (mut on_dsh, mut others) = (agents.into_iter(), others.into_iter());
        let in_order = specs.iter().filter_map(|spec| {
            if dsh::is_dsh(spec) {
                on_dsh.next()
            } else {
                others.next()
            }
        });
        Ok(Prepared {
            agents: in_order.collect(),
            warnings,
        })
    }

    fn definitions(&self) -> BTreeMap<String, Definition> {
        self.definitions.clone()
    }

    async fn prepare_defined(
        &self,
        agents: &[Definition],
        access: Access,
    ) -> Result<Prepared, NotReady> {
        definition::prepare_locally(self, agents, access).await
    }

    fn secrets(&self) -> Vec<String> {
        Keys::of(&self.environment).into_values()
    }

    fn command_environment(&self) -> Environment {
        let mut environment = self.environment.clone();
        Keys::of(&self.environment).remove_from(&mut environment);
        environment
    }
}
