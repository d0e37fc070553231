//! Several turns with one agent, which remembers the earlier ones.

mod logs;

use std::ops::Sub;
use std::path::{Path, PathBuf};

use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind, Tokens};
use serde::{Deserialize, Serialize};

use crate::{Agent, EventSink, Finished, Task};

/// The handle of a conversation. Store it after each turn, and any later process can go on.
///
/// It holds no text: the agent's program keeps the log with its other sessions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Session {
    id: String,
    /// What keeps its log, once there is one.
    keeper: Option<String>,
    /// The path at which the agent knows its files.
    root: Option<PathBuf>,
    #[serde(default)]
    totals: Totals,
}

/// The last figures of a program that counts from the start of its session, not of the turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub cost_usd: f64,
    pub tokens: Tokens,
}

/// What a total has grown by. One that has shrunk was counted afresh.
pub(crate) fn since<N: PartialOrd + Sub<Output = N>>(earlier: N, total: N) -> N {
    if total < earlier {
        total
    } else {
        total - earlier
    }
}

/// Why an agent cannot take the next turn of a session.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// The agent has no sessions.
    #[error("this agent cannot take turns in a session")]
    Unsupported,
    /// Another kind of agent began it.
    #[error("this session is kept by `{0}`, so only such an agent can continue it")]
    OtherKeeper(String),
    /// The agent would go on working at the earlier path.
    #[error("this session worked in {}, and can go on only at that path", .0.display())]
    OtherRoot(PathBuf),
    /// The stored id could not name a file or follow a flag.
    #[error("{0:?} is not the id of a session")]
    Id(String),
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session before its first turn.
    pub fn new() -> Self {
        Self {
            id: uuid::Uuid::new_v4().to_string(),
            keeper: None,
            root: None,
            totals: Totals::default(),
        }
    }

    /// A session that such an agent has logged, for a caller that stored only its id.
    /// With Claude Code and Codex, the next turn's cost then includes the earlier turns'.
    pub fn logged_by(agent: &dyn Agent, id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            keeper: agent.capabilities().session_keeper.map(Into::into),
            root: None,
            totals: Totals::default(),
        }
    }

    /// Its id. An agent that names its own sessions replaces it in the first turn.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The [`Task::root`] of its turns so far.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Whether there is a turn to continue from.
    pub fn has_begun(&self) -> bool {
        self.keeper.is_some()
    }

    /// Finds what would keep `agent` from taking the next turn with this [`Task::root`].
    pub fn check(&self, agent: &dyn Agent, root: &Path) -> Result<(), SessionError> {
        let theirs = agent.capabilities().session_keeper;
        let theirs = theirs.ok_or(SessionError::Unsupported)?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !self.id.starts_with(char::is_alphanumeric) || !self.id.chars().all(is_plain) {
            return Err(SessionError::Id(self.id.clone()));
        }
        match (&self.keeper, &self.root) {
            (Some(ours), _) if ours != theirs => Err(SessionError::OtherKeeper(ours.clone())),
            (_, Some(ours)) if *ours != absolute(root) => {
                Err(SessionError::OtherRoot(ours.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Runs `task` as the next turn. Its limits, sandbox, events and cost are this turn's alone.
    ///
    /// A turn that cannot continue from the earlier ones fails; it never starts afresh.
    pub async fn turn(&mut self, agent: &dyn Agent, mut task: Task, events: EventSink) -> Finished {
        let root = absolute(&task.root);
        if let Err(refusal) = self.check(agent, &root) {
            return Finished::failed(FailureKind::Start, refusal.to_string());
        }
        // A log may name its model only once, and tokens without a model have no price.
        if let Some(route) = agent.route().filter(|_| self.has_begun()) {
            events(Event::now(EventKind::Route(route)));
        }
        task.session = Some(self.clone());
        let mut finished = agent.run(task, events).await;
        match finished.session_ids.first() {
            Some(id) if !self.has_begun() => {
                *self = Self::logged_by(agent, id);
                self.root = Some(root);
            }
            Some(id) if *id != self.id && finished.failure.is_none() => {
                let message = format!("it began a new session in place of {}", self.id);
                finished.failure = Some(Failure::new(FailureKind::Harness, message));
            }
            _ => {}
        }
        if finished.session_ids.first() == Some(&self.id) {
            self.totals = finished.totals.unwrap_or(self.totals);
        }
        finished
    }

    pub(crate) fn totals(&self) -> Totals {
        self.totals
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
