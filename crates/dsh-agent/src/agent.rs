//! The [`Agent`] trait, which everything that does model work implements.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use dsh_evidence::record::{Confined, Failure, FailureKind, Notice, Outcome, SandboxChoice};
use dsh_evidence::{Event, Prices};
use dsh_sandbox::Sandbox;
use dsh_words::{CaveatFact, FailureFact, Message};
use tokio_util::sync::CancellationToken;

use crate::session::Totals;
use crate::{Capabilities, Definition, Session};

/// Receives events as they happen. It must not block.
pub type EventSink = Arc<dyn Fn(Event) + Send + Sync>;

/// A candidate, a trial's arm, an expert, a judge or an advisor.
#[async_trait]
pub trait Agent: Send + Sync {
    /// What it can do and promise.
    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    /// Finds what would stop a run, without a model request. Returns warnings.
    async fn preflight(&self, _access: Access) -> Result<Vec<Message>, NotReady> {
        Ok(Vec::new())
    }

    /// The `PROVIDER/MODEL` whose price applies, where that is known before a run.
    fn route(&self) -> Option<String> {
        None
    }

    /// The secret values that a run is given, for masking. Those in our own
    /// environment need not be repeated.
    fn secrets(&self) -> Vec<String> {
        Vec::new()
    }

    /// What sets it apart from its plain SPEC. Whoever makes its tree applies the files and paths.
    fn definition(&self) -> Option<&Definition> {
        None
    }

    /// Does the task within its limits. When this returns, all its processes have ended.
    async fn run(&self, task: Task, events: EventSink) -> Finished;
}

/// An agent cannot run. The text names the cause and the way out.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct NotReady {
    message: Message,
    is_missing: bool,
    is_unknown: bool,
}

impl NotReady {
    /// A refusal with this text.
    pub fn new(message: impl Into<Message>) -> Self {
        Self {
            message: message.into(),
            is_missing: false,
            is_unknown: false,
        }
    }

    pub(crate) fn missing(message: impl Into<Message>) -> Self {
        Self {
            is_missing: true,
            ..Self::new(message)
        }
    }

    pub(crate) fn unknown(message: impl Into<Message>) -> Self {
        Self {
            is_unknown: true,
            ..Self::new(message)
        }
    }

    /// Whether the cause is a name that no agent has, which is the fault of whoever wrote it.
    pub fn is_unknown(&self) -> bool {
        self.is_unknown
    }

    /// The cause and the way out.
    pub fn message(&self) -> Message {
        self.message.clone()
    }

    /// Whether the cause is that the agent's program is not installed.
    pub fn is_missing(&self) -> bool {
        self.is_missing
    }
}

/// What an agent may do to its folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Read it.
    ReadOnly,
    /// Change it, and run commands in it.
    Write,
}

/// Where an agent is stopped.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The time for the whole run.
    pub timeout: Duration,
    /// The most model requests.
    pub max_steps: Option<u32>,
    /// For an agent that counts its own cost. A [`Budget`](crate::Budget) sets it, and stops the others.
    pub max_cost_usd: Option<f64>,
}

/// What an agent is asked to do.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Task {
    /// Where it starts.
    pub folder: PathBuf,
    /// The top of its worktree or workspace: `folder` or a parent of it.
    pub root: PathBuf,
    /// The request.
    pub prompt: String,
    /// What to call the run where it is visible, as a child session is.
    pub label: String,
    /// Standing instructions, such as a role, for agents that [take them](Capabilities).
    pub instructions: Option<String>,
    /// The JSON Schema of the reply, for agents that [take one](Capabilities).
    pub reply_schema: Option<serde_json::Value>,
    /// What it may do.
    pub access: Access,
    /// What confines its commands and file tools. `folder` and `root` are paths as seen inside it.
    pub sandbox: Option<Sandbox>,
    /// How the user changed the sandbox that a read-only command gets where `sandbox` is `None`.
    pub sandbox_choice: SandboxChoice,
    /// Files in `root` that it must not read, such as a `.env`.
    pub hidden: Vec<PathBuf>,
    /// Where it is stopped.
    pub limits: Limits,
    /// The user's prices. They win over an agent's own count of its cost, for its cap too.
    pub prices: Prices,
    /// Stops it early.
    pub cancel: CancellationToken,
    pub(crate) session: Option<Session>,
}

impl Task {
    /// A task with half an hour's time and no other limit.
    pub fn new(folder: impl Into<PathBuf>, prompt: impl Into<String>, access: Access) -> Self {
        let folder = folder.into();
        Self {
            root: folder.clone(),
            folder,
            prompt: prompt.into(),
            label: String::new(),
            instructions: None,
            reply_schema: None,
            access,
            sandbox: None,
            sandbox_choice: SandboxChoice::default(),
            hidden: Vec::new(),
            limits: Limits {
                timeout: Duration::from_secs(1800),
                max_steps: None,
                max_cost_usd: None,
            },
            prices: Prices::new(),
            cancel: CancellationToken::new(),
            session: None,
        }
    }

    /// The session in which this is a turn. The agent continues it if it has begun, and otherwise
    /// keeps a log. Either way it names the session first in [`Finished::session_ids`].
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// What the program has counted in the session's earlier turns.
    pub(crate) fn earlier(&self) -> Totals {
        self.session().map(Session::totals).unwrap_or_default()
    }

    /// The id of the session to continue.
    pub(crate) fn resumes(&self) -> Option<&str> {
        self.session().filter(|it| it.has_begun()).map(Session::id)
    }

    pub(crate) fn timed_out(&self) -> Failure {
        let limit = humantime::format_duration(self.limits.timeout).to_string();
        Failure::new(FailureKind::Timeout, FailureFact::TimedOut { limit })
    }

    pub(crate) fn overflowed(program: &str, limit_mib: usize) -> Failure {
        Failure::new(
            FailureKind::Limit,
            FailureFact::TooMuchOutput {
                program: program.into(),
                limit_mib,
            },
        )
    }

    pub(crate) fn cancelled() -> Failure {
        Failure::new(FailureKind::Cancelled, FailureFact::Cancelled)
    }
}

/// How a run ended. Its texts are bounded, but not masked.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Finished {
    /// Why it did not complete.
    pub failure: Option<Failure>,
    /// The agent's last message.
    pub reply: String,
    /// The model that answered, where the agent tells.
    pub model: Option<String>,
    /// The cost, where the agent counts it itself.
    pub cost_usd: Option<f64>,
    /// The sessions that it logged, its own first.
    pub session_ids: Vec<String>,
    /// What a reader should know, such as confinement that this agent cannot promise.
    pub warnings: Vec<Message>,
    /// More that a reader should know, as values.
    pub notices: Vec<Notice>,
    /// How far it was held to [`Task::sandbox`].
    pub confined: Confined,
    /// Its commands had the network, though that sandbox has none.
    pub kept_network: bool,
    pub(crate) totals: Option<Totals>,
}

impl Finished {
    pub(crate) fn warn(&mut self, warning: impl Into<Message>) {
        self.warnings.push(warning.into());
    }

    pub(crate) fn note_lost_events(&mut self, program: &str, lost: u64) {
        if lost > 0 {
            let program = program.into();
            self.warn(CaveatFact::LostEvents { program, lost });
        }
    }

    /// A run that stopped by itself with this reply.
    pub fn completed(reply: impl Into<String>) -> Self {
        Self {
            reply: reply.into(),
            ..Self::default()
        }
    }

    /// A run that did not complete.
    pub fn failed(kind: FailureKind, message: impl Into<Message>) -> Self {
        Self {
            failure: Some(Failure::new(kind, message)),
            ..Self::default()
        }
    }

    /// The outcome that its failure, if any, amounts to.
    pub fn outcome(&self) -> Outcome {
        match self.failure.as_ref().map(|failure| failure.kind) {
            None => Outcome::Completed,
            Some(FailureKind::Timeout) => Outcome::TimedOut,
            Some(FailureKind::Cancelled | FailureKind::Budget) => Outcome::Cancelled,
            Some(_) => Outcome::Failed,
        }
    }
}

/// Agents that are ready to run.
#[derive(Default)]
#[non_exhaustive]
pub struct Prepared {
    /// One for each spec, in order. Each can run any number of tasks, also at once.
    pub agents: Vec<Arc<dyn Agent>>,
    /// What the user should know before they run.
    pub warnings: Vec<Message>,
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared")
            .field("warnings", &self.warnings)
            .finish_non_exhaustive()
    }
}
