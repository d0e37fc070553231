//! From the rows of a DSH log to events. Parsing a [`Row`] needs no state, so it can run on any thread.

mod content;
mod json;
mod row;
mod shell;
mod stream;
mod tool;
mod turn;

use std::collections::HashSet;

use row::{Body, Step};
pub(crate) use row::{Detail, Row};
use stream::Sample;

use crate::Tokens;
use crate::event::{Event, EventKind};

/// A row is not JSON, or not of its type's shape.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RowError(#[from] serde_json::Error);

/// Decodes the rows of one session, in order, in any of the formats 0 to 4.
#[derive(Debug, Default)]
pub struct Decoder {
    route: String,
    step: Step,
    first_token_ms: Option<u64>,
    /// The attempt's last usage sample. It counts when the attempt ends, as a later one replaces it.
    sample: Option<Tokens>,
    /// What has been sent for this attempt.
    counted: Option<Tokens>,
    shell_calls: HashSet<String>,
    time_ms: u64,
    parent: Parent,
}

/// The agent whose messages are this session's prompts.
#[derive(Debug, Default, PartialEq)]
enum Parent {
    /// Without a header it is whoever speaks first, since a subagent begins with its task.
    #[default]
    Unknown,
    None,
    Session(String),
}

impl Decoder {
    /// A decoder for a session's first row.
    pub fn new() -> Self {
        Self::default()
    }

    /// A decoder for the rows of the log that has this header.
    #[cfg(feature = "session")]
    pub(crate) fn of(header: &crate::session::Header) -> Self {
        let parent = (header.parent_session.clone()).filter(|_| header.is_subagent());
        Self {
            parent: parent.map_or(Parent::None, Parent::Session),
            ..Self::default()
        }
    }

    /// The events in one row; none for a row of an unknown type.
    pub fn decode(&mut self, row: &[u8]) -> Result<Vec<Event>, RowError> {
        let mut events = Vec::new();
        self.push(Row::parse(row, Detail::Full)?, &mut |event| {
            events.push(event)
        });
        Ok(events)
    }

    /// The usage of a request that was under way when the rows ended.
    pub fn finish(&mut self) -> Option<Event> {
        let usage = self.take_usage()?;
        Some(Event::new(self.time_ms, usage))
    }

    /// The time of the last row, of whatever type.
    #[cfg(feature = "session")]
    pub(crate) fn time_ms(&self) -> u64 {
        self.time_ms
    }

    pub(crate) fn push(&mut self, row: Row, out: &mut impl FnMut(Event)) {
        let time_ms = row.time_ms.unwrap_or(self.time_ms);
        self.time_ms = time_ms;
        let mut send = |kind: Option<EventKind>| {
            kind.into_iter()
                .for_each(|kind| out(Event::new(time_ms, kind)))
        };
        match row.body {
            Body::Other => {}
            Body::Event(kind @ (EventKind::TurnStart | EventKind::TurnEnd(_))) => {
                send(self.end_attempt());
                send(Some(kind));
            }
            Body::Event(EventKind::Route(route)) => send(self.change_route(Some(route))),
            Body::Event(EventKind::ToolCall(call)) => {
                // Some providers use one id again and again, so the latest call decides.
                if matches!(call.name.as_str(), "bash" | "pwsh") {
                    self.shell_calls.insert(call.id.clone());
                } else {
                    self.shell_calls.remove(&call.id);
                }
                send(Some(EventKind::ToolCall(call)));
            }
            Body::Event(prompt @ EventKind::Prompt(_)) => {
                if self.parent == Parent::Unknown {
                    self.parent = Parent::None;
                }
                send(Some(prompt));
            }
            Body::FromAgent { sender, text } => {
                if self.parent == Parent::Unknown {
                    self.parent = Parent::Session(sender.clone());
                }
                if self.parent == Parent::Session(sender) {
                    send(Some(EventKind::Prompt(text)));
                }
            }
            Body::Event(kind) => send(Some(kind)),
            Body::StepStart(step) => {
                send(self.end_attempt());
                self.step = step;
                self.first_token_ms = None;
                send(Some(EventKind::StepStart));
            }
            Body::RetryStarted => send(self.end_attempt()),
            Body::Sample(sample) => send(self.observe(sample)),
            Body::Message {
                sample,
                route,
                mut message,
            } => {
                send(self.observe(sample));
                send(self.change_route(route));
                send(self.take_usage());
                message.first_token_ms = self.first_token_ms;
                send(Some(EventKind::Message(message)));
            }
            Body::Result { mut result, exit } => {
                if self.shell_calls.contains(&result.id) && !result.is_error {
                    result.command_failed = exit.is_failure;
                    result.exit_code = exit.code;
                }
                send(Some(EventKind::ToolResult(result)));
            }
        }
    }

    fn change_route(&mut self, route: Option<String>) -> Option<EventKind> {
        self.route = route.filter(|route| *route != self.route)?;
        Some(EventKind::Route(self.route.clone()))
    }

    /// Returns the usage of the step before, if its start was lost with a damaged line.
    fn observe(&mut self, sample: Sample) -> Option<EventKind> {
        let mut earlier = None;
        if sample.step != self.step {
            earlier = self.end_attempt();
            self.step = sample.step;
            self.first_token_ms = None;
        }
        self.first_token_ms = self.first_token_ms.or(sample.first_token_ms);
        self.sample = sample.usage.or(self.sample);
        earlier
    }

    fn take_usage(&mut self) -> Option<EventKind> {
        let sample = self.sample.take()?;
        match self.counted.replace(sample) {
            None => Some(EventKind::Usage(sample)),
            Some(counted) => (counted != sample).then(|| EventKind::Usage(sample.beyond(counted))),
        }
    }

    fn end_attempt(&mut self) -> Option<EventKind> {
        let usage = self.take_usage();
        self.counted = None;
        usage
    }
}
