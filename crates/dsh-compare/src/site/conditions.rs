//! The sandbox and the network that all runs of a round or trial get.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dsh_agent::{Agent, Environment};
use dsh_evidence::record::{Confined, Confinement, SandboxChoice, SandboxKind};
use dsh_sandbox::{Backend, User};
use dsh_worktree::{CommitId, Scratch, Workspace};

use crate::engine::{Engine, pool};
use crate::error::{Error, Result};

/// How a base stands to what the user has checked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Era {
    /// It is those very files, so what was built from them fits it.
    Checkout,
    /// It is an earlier commit, so the answer may be in the checkout and on the network.
    Past,
    /// It is some other commit.
    Other,
}

impl Era {
    pub fn of(workspace: &Workspace, commit: &CommitId) -> Result<Self> {
        let head = workspace.resolve("HEAD")?;
        Ok(if *commit == head {
            Self::Checkout
        } else if workspace.repository().is_ancestor(commit, &head)? {
            Self::Past
        } else {
            Self::Other
        })
    }
}

pub(crate) struct Conditions {
    pub backend: Backend,
    /// The variables of setup and checks, which lack the model keys.
    pub environment: Environment,
    pub user: User,
    /// Holds what the trees of a base share.
    pub scratch: Scratch,
    pub dsh_home: PathBuf,
    pub store: PathBuf,
    pub allow_read: Vec<PathBuf>,
    pub allow_write: Vec<PathBuf>,
    network: Option<bool>,
    /// One agent keeps its commands off the network, so its rivals get none either.
    has_offline_agent: bool,
    /// One agent cannot be kept off the network.
    pub has_online_agent: bool,
    /// The paths that single agents are allowed.
    pub allowed_to_some: Vec<PathBuf>,
}

impl Conditions {
    /// Refuses if there is no sandbox to be had, unless the user does without one.
    pub fn find(engine: &Engine, choice: &SandboxChoice) -> Result<Self> {
        let environment = engine.agents.command_environment();
        let user = User::new(environment.iter());
        let scratch = pool(&engine.home).scratch()?;
        let backend = if choice.off {
            Backend::Unconfined
        } else {
            Backend::probe(&user, scratch.path())?
        };
        if choice.off && choice.network == Some(false) {
            return Err(Error::OfflineUnconfined);
        }
        let existing = |paths: &[String]| {
            let find = |path: &String| {
                let expanded = expand(path, &user);
                dunce::canonicalize(&expanded).map_err(|_| Error::NothingToAllow(expanded))
            };
            paths.iter().map(find).collect::<Result<Vec<_>>>()
        };
        Ok(Self {
            backend,
            allow_read: existing(&choice.allow_read)?,
            allow_write: existing(&choice.allow_write)?,
            environment,
            user,
            scratch,
            dsh_home: engine.home.path().to_owned(),
            store: engine.home.state(),
            network: choice.network,
            has_offline_agent: false,
            has_online_agent: false,
            allowed_to_some: Vec::new(),
        })
    }

    /// The conditions under which these agents compete.
    pub fn among(mut self, agents: &[Arc<dyn Agent>]) -> Arc<Self> {
        self.has_offline_agent |= agents.iter().any(|it| it.capabilities().works_offline);
        self.has_online_agent = agents.iter().any(|it| it.capabilities().keeps_network);
        let definitions = agents.iter().filter_map(|agent| agent.definition());
        let allowed = definitions.flat_map(|it| it.allow_read.iter().chain(&it.allow_write));
        self.allowed_to_some = allowed
            .filter_map(|it| dunce::canonicalize(it).ok())
            .collect();
        Arc::new(self)
    }

    /// The same as in an earlier turn, in which an agent that works offline may have taken part.
    pub fn offline_if(mut self, had_offline_agent: bool) -> Self {
        self.has_offline_agent |= had_offline_agent;
        self
    }

    /// A path as the user typed it, with `~` for their home.
    pub fn expand(&self, path: &str) -> PathBuf {
        expand(path, &self.user)
    }

    pub fn kind(&self) -> SandboxKind {
        match self.backend {
            Backend::Bubblewrap { .. } => SandboxKind::Bubblewrap,
            Backend::Seatbelt => SandboxKind::Seatbelt,
            _ => SandboxKind::None,
        }
    }

    pub fn is_confined(&self) -> bool {
        self.backend != Backend::Unconfined
    }

    /// Whether the agents' commands have the network.
    pub fn agent_network(&self, era: Era) -> bool {
        let usual = era != Era::Past && !self.has_offline_agent;
        !self.is_confined() || self.network.unwrap_or(usual)
    }

    /// Whether checks have it. They are the same for every agent, so only the base matters.
    pub fn check_network(&self, era: Era) -> bool {
        self.network.unwrap_or(era != Era::Past)
    }

    /// Whether the dependencies that a candidate added may be fetched.
    pub fn update_network(&self) -> bool {
        self.network.unwrap_or(true)
    }

    /// Whether the user has switched the network on, even for a base in the past.
    pub fn insists_on_network(&self) -> bool {
        self.network == Some(true)
    }

    pub fn confinement(&self, era: Era, agent: Confined, at_project_path: bool) -> Confinement {
        let texts = |paths: &[PathBuf]| paths.iter().map(|it| it.display().to_string()).collect();
        Confinement {
            sandbox: self.kind(),
            agent,
            at_project_path,
            network: self.agent_network(era) || agent != Confined::Fully,
            allow_read: texts(&self.allow_read),
            allow_write: texts(&self.allow_write),
        }
    }
}

fn expand(path: &str, user: &User) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), user.home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
