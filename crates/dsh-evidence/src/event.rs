//! What an agent did, in one form for live runs and recorded logs.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::Tokens;
pub use crate::decoder::{Decoder, RowError};

/// The present, in milliseconds since the Unix epoch.
pub fn now_ms() -> u64 {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH);
    since_epoch.map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// One thing that happened in a session.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Milliseconds since the Unix epoch. Clocks can step backwards.
    pub time_ms: u64,
    /// The subagent's session id, or `None` for the agent itself.
    pub subagent: Option<Arc<str>>,
    /// What happened.
    pub kind: EventKind,
}

impl Event {
    /// An event of the agent itself.
    pub fn new(time_ms: u64, kind: EventKind) -> Self {
        Self {
            time_ms,
            subagent: None,
            kind,
        }
    }

    /// An event of the agent itself that happens as it is seen.
    pub fn now(kind: EventKind) -> Self {
        Self::new(now_ms(), kind)
    }
}

/// The kinds of [`Event`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent began to work on a prompt or a wake-up.
    TurnStart,
    /// The agent stopped.
    TurnEnd(TurnEnd),
    /// A model request began.
    StepStart,
    /// The user said this.
    Prompt(String),
    /// Later usage is billed to this `PROVIDER/MODEL`.
    Route(String),
    /// The model finished one reply.
    Message(Message),
    /// One model request used these tokens. Sent once per request, failed ones too.
    Usage(Tokens),
    /// The session's history was summarised. DSH leaves these tokens out of its totals, but they are paid for.
    Compaction {
        /// The `PROVIDER/MODEL` that did it.
        route: Option<String>,
        /// What it used.
        tokens: Tokens,
    },
    /// The session got this title.
    Title(String),
    /// A request failed for this reason and will be sent again.
    Retry(String),
    /// The model called a tool.
    ToolCall(ToolCall),
    /// A tool answered.
    ToolResult(ToolResult),
}

/// Why a turn ended.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TurnEnd {
    /// DSH's word for it: `completed`, `max-tokens`, `error`, `aborted`, …
    pub reason: String,
    /// The error's code, such as `AUTH`.
    pub code: Option<String>,
    /// The error's text.
    pub message: Option<String>,
}

/// One reply of the model.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Its visible text, without reasoning.
    pub text: String,
    /// When the step's first token came.
    pub first_token_ms: Option<u64>,
    /// The reply's own length, for the decode rate. Totals come from [`EventKind::Usage`].
    pub output_tokens: Option<u64>,
}

/// A call of a tool.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ToolCall {
    /// Pairs the call with its [`ToolResult`].
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// The arguments as the model wrote them, usually JSON.
    pub arguments: String,
    /// The `run_code` call that made this one.
    pub parent: Option<String>,
}

/// A tool's answer.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ToolResult {
    /// The [`ToolCall::id`] that it answers.
    pub id: String,
    /// The text that the model got.
    pub output: String,
    /// The tool itself failed. A command that exits with an error does not count.
    pub is_error: bool,
    /// The failure's code, such as `FS_EDIT_NOT_FOUND`.
    pub error_code: Option<String>,
    /// A shell command ended with a signal or a status other than 0.
    pub command_failed: bool,
    /// A shell command's status, where it is known.
    pub exit_code: Option<i32>,
    /// The hunks that `write` or `edit` reported; `None` for a new file, and for other tools.
    pub edits: Option<Vec<FileEdit>>,
}

/// One hunk of a change, with a few lines of context and no line numbers.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct FileEdit {
    /// The file, absolute or as the model gave it.
    pub path: String,
    /// The text before.
    pub old_text: String,
    /// The text after.
    pub new_text: String,
}
