//! A run as spans on a time axis.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::redact::Redactor;
use crate::{Event, EventKind, text};

/// What a [`Span`] shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SpanKind {
    /// One model request.
    #[default]
    Model,
    /// One tool call.
    Tool,
    /// A failed request that was sent again.
    Retry,
}

/// One stretch of a run. Its texts are masked and cut for display.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Span {
    /// What it shows.
    pub kind: SpanKind,
    /// Milliseconds from the start of the run.
    pub start_ms: u64,
    /// `None` while it runs, or if it never ended.
    pub end_ms: Option<u64>,
    /// The tool's name.
    pub name: String,
    /// The tool's arguments.
    pub arguments: String,
    /// The tool's result, the model's text or the reason for the retry.
    pub result: String,
    /// The tool or its command failed.
    pub failed: bool,
    /// The subagent's session id, if it was a subagent's work.
    pub subagent: Option<String>,
}

impl Span {
    /// The argument that tells most about a tool call, such as its command or file.
    pub fn gist(&self) -> String {
        let Ok(fields) = serde_json::from_str::<serde_json::Map<_, _>>(&self.arguments) else {
            return self.arguments.clone();
        };
        let telling = ["command", "file_path", "path", "pattern"].map(|name| fields.get(name));
        let mut values = telling.into_iter().flatten().chain(fields.values());
        let gist = values.find_map(|value| value.as_str());
        gist.unwrap_or_default().to_owned()
    }
}

const MAX_SPANS: usize = 1_000;
const MAX_TEXT_BYTES: usize = 2_000;

/// The fold from events to spans.
#[derive(Clone)]
pub struct Timeline {
    redactor: Redactor,
    origin_ms: Option<u64>,
    spans: Vec<Span>,
    /// By subagent and call id; a model request has no id.
    open: HashMap<(Option<Arc<str>>, Option<String>), usize>,
    omitted: u64,
    capacity: usize,
}

impl Timeline {
    /// A timeline whose texts `redactor` masks.
    pub fn new(redactor: Redactor) -> Self {
        Self {
            redactor,
            origin_ms: None,
            spans: Vec::new(),
            open: HashMap::new(),
            omitted: 0,
            capacity: MAX_SPANS,
        }
    }

    /// Keeps this many spans in place of 1,000.
    #[must_use]
    pub fn with_capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// Adds one event.
    pub fn push(&mut self, event: &Event) {
        let now = event
            .time_ms
            .saturating_sub(*self.origin_ms.get_or_insert(event.time_ms));
        let cut = |text: &str| text::ends(&self.redactor, text, MAX_TEXT_BYTES);
        let mut span = Span {
            start_ms: now,
            subagent: event.subagent.as_deref().map(str::to_owned),
            ..Span::default()
        };
        let mut close = |id: Option<String>, result: &str, failed| {
            if let Some(index) = self.open.remove(&(event.subagent.clone(), id)) {
                let span = &mut self.spans[index];
                span.end_ms = Some(now);
                span.result = cut(result);
                span.failed = failed;
            }
        };
        let key = match &event.kind {
            EventKind::Message(message) => return close(None, &message.text, false),
            EventKind::ToolResult(result) => {
                return close(
                    Some(result.id.clone()),
                    &result.output,
                    result.is_error || result.command_failed,
                );
            }
            EventKind::StepStart => Some(None),
            EventKind::ToolCall(call) => {
                span.kind = SpanKind::Tool;
                span.name = cut(&call.name);
                span.arguments = cut(&call.arguments);
                Some(Some(call.id.clone()))
            }
            EventKind::Retry(reason) => {
                span.kind = SpanKind::Retry;
                span.end_ms = Some(now);
                span.result = cut(reason);
                None
            }
            _ => return,
        };
        if self.spans.len() == self.capacity {
            self.omitted += 1;
            return;
        }
        self.open
            .extend(key.map(|id| ((event.subagent.clone(), id), self.spans.len())));
        self.spans.push(span);
    }

    /// The spans so far.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The spans that did not fit.
    pub fn omitted(&self) -> u64 {
        self.omitted
    }

    /// The spans.
    pub fn finish(self) -> Vec<Span> {
        self.spans
    }
}
