//! The output of `codex exec --json` as events and an ending.

use std::collections::HashSet;
use std::ops::ControlFlow;

use dsh_evidence::event::{Message, ToolCall, ToolResult};
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{EventKind, Tokens};
use serde_json::{Value, json};

use super::VENDOR;
use crate::Finished;
use crate::session::{Totals, since};
use crate::vendor::{Transcript, text};

/// Codex reports items, not model requests. A step is taken to last from the end of one batch of
/// tool calls to the next call or the end of the turn.
#[derive(Default)]
pub(crate) struct Stream {
    max_steps: Option<u32>,
    earlier: Totals,
    finished: Finished,
    ended: bool,
    steps: u32,
    /// What the model has said in the open step.
    message: Option<Message>,
    running: HashSet<String>,
    has_answered: bool,
    refusals: u32,
}

impl Transcript for Stream {
    fn read(&mut self, row: &Value, events: &mut Vec<EventKind>) -> ControlFlow<Failure> {
        let item = &row["item"];
        match (text(&row["type"]), text(&item["type"])) {
            ("thread.started", _) => {
                self.finished.session_ids = vec![text(&row["thread_id"]).to_owned()];
            }
            ("turn.started", _) => self.start_step(events)?,
            ("item.completed", "agent_message") => {
                self.has_answered = true;
                self.finished.reply = text(&item["text"]).to_owned();
                self.message
                    .get_or_insert_default()
                    .text
                    .clone_from(&self.finished.reply);
            }
            ("item.started", "command_execution" | "file_change") => self.call(item, events),
            ("item.completed", "command_execution" | "file_change") => {
                self.call(item, events);
                self.running.remove(text(&item["id"]));
                events.push(EventKind::ToolResult(tool_result(item)));
                self.start_step(events)?;
            }
            ("error", _) => self.retry(text(&row["message"]), events)?,
            ("turn.completed", _) => {
                self.ended = true;
                events.extend(self.message.take().map(EventKind::Message));
                let tokens = tokens(&row["usage"]);
                self.finished.totals = Some(Totals {
                    tokens,
                    ..Totals::default()
                });
                events.push(EventKind::Usage(of_turn(self.earlier.tokens, tokens)));
            }
            ("turn.failed", _) => {
                self.ended = true;
                self.finished.failure = Some(failure(text(&row["error"]["message"])));
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn finish(self) -> (Finished, bool) {
        (self.finished, self.ended)
    }
}

impl Stream {
    pub fn new(max_steps: Option<u32>, earlier: Totals) -> Self {
        Self {
            max_steps,
            earlier,
            ..Self::default()
        }
    }

    fn start_step(&mut self, events: &mut Vec<EventKind>) -> ControlFlow<Failure> {
        // Calls made together end one after another, and are followed by a single request.
        if self.message.is_some() {
            return ControlFlow::Continue(());
        }
        if self.max_steps.is_some_and(|max| self.steps >= max) {
            let detail = format!("Reached maximum number of turns ({})", self.steps);
            return ControlFlow::Break(VENDOR.failure(FailureKind::Limit, &detail));
        }
        self.steps += 1;
        self.message = Some(Message::default());
        events.push(EventKind::StepStart);
        ControlFlow::Continue(())
    }

    fn call(&mut self, item: &Value, events: &mut Vec<EventKind>) {
        if !self.running.insert(text(&item["id"]).to_owned()) {
            return;
        }
        self.has_answered = true;
        events.extend(self.message.take().map(EventKind::Message));
        let (name, arguments) = match item.get("command") {
            Some(command) => ("exec_command", json!({ "command": command })),
            None => ("apply_patch", json!({ "changes": item["changes"] })),
        };
        let mut call = ToolCall::default();
        call.id = text(&item["id"]).to_owned();
        call.name = name.to_owned();
        call.arguments = arguments.to_string();
        events.push(EventKind::ToolCall(call));
    }

    fn retry(&mut self, message: &str, events: &mut Vec<EventKind>) -> ControlFlow<Failure> {
        let reason = message
            .strip_prefix("Reconnecting")
            .and_then(|rest| rest.split_once('('));
        let Some((_, reason)) = reason else {
            return ControlFlow::Continue(());
        };
        let reason = reason.strip_suffix(')').unwrap_or(reason);
        events.push(EventKind::Retry(reason.to_owned()));
        let failure = failure(reason);
        self.refusals += u32::from(failure.kind == FailureKind::Auth);
        // One 401 may be a token that is about to be refreshed. A failed WebSocket is worded
        // otherwise, and must be waited out, since Codex then falls back to HTTPS.
        let unreachable = reason.starts_with("Connection failed");
        if !self.has_answered && (unreachable || self.refusals > 1) {
            return ControlFlow::Break(failure);
        }
        ControlFlow::Continue(())
    }
}

/// Codex gives no error code, only the server's words or its own.
fn failure(message: &str) -> Failure {
    let body: Value = serde_json::from_str(message).unwrap_or_default();
    let detail = body["error"]["message"]
        .as_str()
        .or(body["detail"].as_str())
        .unwrap_or(message);
    let lower = detail.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let kind = if says(&[
        "status 401",
        "status 403",
        "sign in again",
        "environment variable",
    ]) {
        FailureKind::Auth
    } else if says(&["status: 429", "usage limit", "quota exceeded"]) {
        FailureKind::RateLimit
    } else if says(&["at capacity", "high demand", "status 503", "status 529"]) {
        FailureKind::Overloaded
    } else if says(&["status 404"])
        || says(&["model"]) && says(&["does not exist", "is not supported", "not found"])
    {
        FailureKind::UnknownModel
    } else if says(&["context window"]) {
        FailureKind::Limit
    } else {
        FailureKind::Provider
    };
    VENDOR.failure(kind, detail)
}

fn of_turn(earlier: Tokens, total: Tokens) -> Tokens {
    let part = |of: fn(Tokens) -> Option<u64>| Some(since(of(earlier).unwrap_or(0), of(total)?));
    Tokens {
        input: part(|it| it.input),
        cached: part(|it| it.cached),
        cache_write: part(|it| it.cache_write),
        output: part(|it| it.output),
        reasoning: part(|it| it.reasoning),
    }
}

fn tokens(usage: &Value) -> Tokens {
    let count = |name: &str| usage[name].as_u64();
    let (cached, cache_write) = (
        count("cached_input_tokens"),
        count("cache_write_input_tokens"),
    );
    // Codex counts the whole prompt as input.
    let of_cache = [cached, cache_write].into_iter().flatten();
    Tokens {
        input: count("input_tokens").map(|all| of_cache.fold(all, u64::saturating_sub)),
        cached,
        cache_write,
        output: count("output_tokens"),
        reasoning: count("reasoning_output_tokens"),
    }
}

fn tool_result(item: &Value) -> ToolResult {
    let mut result = ToolResult::default();
    result.id = text(&item["id"]).to_owned();
    result.output = text(&item["aggregated_output"]).to_owned();
    result.exit_code = item["exit_code"]
        .as_i64()
        .and_then(|code| code.try_into().ok());
    result.command_failed = result.exit_code.is_some_and(|code| code != 0);
    result.is_error = item["status"] != "completed" && !result.command_failed;
    result
}
