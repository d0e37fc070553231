//! What DSH tells features about a session.

use std::path::PathBuf;
use std::sync::Arc;

use dsh_compare::chat::Attachment;
use serde::Deserialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

/// A session of the user's, or of one of DSH's subagents. Never one that dshx started.
#[derive(Debug, Clone, Deserialize, TS)]
pub(crate) struct Session {
    pub id: String,
    /// Its workspace.
    pub cwd: PathBuf,
    /// The session that delegated to it, if it is a subagent.
    pub parent: Option<String>,
    /// It began as a copy of another chat.
    pub is_branch: bool,
    /// That chat, where DSH records it.
    pub forked_from: Option<String>,
    /// The user's session above it, or itself.
    pub root: String,
    pub depth: u32,
    /// A subagent's description.
    pub label: Option<String>,
}

/// What every hook, tool and command is given: the session that waits for its answer.
#[derive(Debug, Clone)]
pub(crate) struct HookContext {
    pub session: Arc<Session>,
    /// Fires on Stop, and when the session or DSH closes.
    pub cancel: CancellationToken,
}

/// A call of a tool, with arguments that nobody has checked.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct ToolUse {
    pub name: String,
    #[serde(default)]
    pub arguments: Value,
}

/// A model request that is about to be made.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Step {
    pub turn: u64,
    /// The user's messages that enter with it. They are not yet among the events.
    pub prompts: Vec<String>,
}

/// A turn that is about to end.
#[derive(Debug, Clone, Default)]
pub(crate) struct TurnEnding {
    pub turn: u64,
    /// The features that have sent the agent back in this turn, once for each time.
    pub sent_back: Vec<&'static str>,
    /// One of those times was for a review of its work.
    pub reviewed: bool,
}

/// What starts a turn that a feature answers in the model's place.
#[derive(Debug, Clone, Deserialize, TS)]
pub(crate) struct Prompt {
    pub id: String,
    pub text: String,
    /// `user`, or the part of DSH that sent it, such as `goal` or `schedule`.
    pub origin: String,
    /// The session is in plan mode.
    pub is_planning: bool,
    pub attachments: Vec<Attachment>,
    /// What the model would have seen before it.
    pub history: Vec<PastMessage>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub(crate) struct PastMessage {
    pub id: String,
    /// `user`, `assistant`, or the kind of injected context.
    pub source: String,
    pub text: String,
    pub attachments: Vec<Attachment>,
}
