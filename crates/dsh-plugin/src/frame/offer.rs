//! What features give to DSH.

use dshx_app::tools::Definition;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

/// All tools and slash commands, as the shim registers them.
#[derive(Serialize, TS)]
pub(super) struct Offer {
    pub tools: Vec<Tool>,
    pub commands: Vec<Command>,
}

/// A tool for the model. DSH does not check arguments against `parameters`.
#[derive(Debug, Clone, Serialize, TS)]
pub(crate) struct Tool {
    pub name: String,
    pub(super) description: String,
    pub(super) parameters: Value,
    pub(super) parallel: bool,
}

impl From<Definition> for Tool {
    fn from(tool: Definition) -> Self {
        Self {
            name: tool.name.into(),
            description: tool.description,
            parameters: tool.parameters,
            parallel: tool.is_parallel,
        }
    }
}

/// A tool's answer.
#[derive(Debug, Clone, Serialize, TS)]
pub(crate) struct ToolOutput {
    text: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    value: Value,
    meta: Value,
}

impl ToolOutput {
    /// `text` is all that the model reads.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            value: Value::Null,
            meta: Value::Null,
        }
    }

    /// Data for a `run_code` program, which gets `{text, value}`.
    pub fn value(self, value: Value) -> Self {
        Self { value, ..self }
    }

    /// Data for the call's card in the chat. It is logged with the result.
    pub fn meta(self, meta: Value) -> Self {
        Self { meta, ..self }
    }
}

/// A slash command.
#[derive(Debug, Clone, Serialize, TS)]
pub(crate) struct Command {
    pub name: String,
    description: String,
    hint: String,
}

impl Command {
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            hint: hint.into(),
        }
    }
}

/// A message from the plugin to the model.
#[derive(Debug, Clone, Serialize, TS)]
pub(crate) struct Note {
    text: String,
    summary: Option<String>,
    #[serde(skip)]
    pub(super) is_review: bool,
}

impl Note {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            summary: None,
            is_review: false,
        }
    }

    /// The line that the chat shows for it.
    pub fn summary(self, summary: impl Into<String>) -> Self {
        Self {
            summary: Some(summary.into()),
            ..self
        }
    }

    /// Whether it is the outcome of a review of the turn's work.
    pub fn review(self, is_review: bool) -> Self {
        Self { is_review, ..self }
    }
}

/// What a feature wants of one session. The shim forwards nothing else.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub(crate) struct Subscription {
    /// Text for the system prompt.
    pub prompt: Option<String>,
    pub events: bool,
    /// The tools whose calls it may deny.
    pub pre_execute: Vec<String>,
    pub pre_step: bool,
    pub turn_stopping: bool,
    pub take_over: bool,
    /// Our own tools that this session is not offered.
    pub hidden_tools: Vec<String>,
}

impl Subscription {
    pub(super) fn join(self, other: Self) -> Self {
        let prompts = [self.prompt, other.prompt].into_iter().flatten();
        Self {
            prompt: prompts.reduce(|first, second| format!("{first}\n\n{second}")),
            events: self.events || other.events,
            pre_execute: [self.pre_execute, other.pre_execute].concat(),
            pre_step: self.pre_step || other.pre_step,
            turn_stopping: self.turn_stopping || other.turn_stopping,
            take_over: self.take_over || other.take_over,
            hidden_tools: [self.hidden_tools, other.hidden_tools].concat(),
        }
    }
}
