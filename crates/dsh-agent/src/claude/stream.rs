//! Claude Code's `stream-json` output as events and an ending.

use std::ops::ControlFlow;

use dsh_evidence::event::{Message, ToolCall, ToolResult, now_ms};
use dsh_evidence::record::{Failure, FailureKind, Notice};
use dsh_evidence::{EventKind, Tokens};
use dsh_words::{CaveatFact, FailureFact};
use serde_json::Value;

use super::VENDOR;
use super::cost::Pricing;
use crate::Finished;
use crate::session::{Totals, since};
use crate::vendor::{Transcript, text};

/// Claude Code tries a dead key or port ten times, for three minutes.
const HOPELESS_ATTEMPT: u64 = 3;
const MAX_DENIALS: usize = 50;

#[derive(Default)]
pub(crate) struct Stream {
    pricing: Pricing,
    earlier: Totals,
    finished: Finished,
    ended: bool,
    in_step: bool,
    message: Option<Message>,
    calls: Vec<ToolCall>,
    first_token_ms: Option<u64>,
    tokens: Option<Tokens>,
    has_usage: bool,
    structured: Option<String>,
}

impl Transcript for Stream {
    fn read(&mut self, row: &Value, events: &mut Vec<EventKind>) -> ControlFlow<Failure> {
        if let (true, Some(id)) = (
            self.finished.session_ids.is_empty(),
            row["session_id"].as_str(),
        ) {
            self.finished.session_ids.push(id.to_owned());
        }
        match (text(&row["type"]), text(&row["subtype"])) {
            ("system", "init") => self.pricing.ask_for(text(&row["model"])),
            ("system", "status") if row["status"] == "requesting" => self.start_step(events),
            ("system", "api_retry") => return self.retry(row, events),
            ("stream_event", _) => self.chunk(&row["event"], events),
            // Claude Code words its own errors as replies of the model `<synthetic>`.
            ("assistant", _) if row["message"]["model"] != "<synthetic>" => {
                self.block(&row["message"], events);
            }
            ("user", _) => {
                self.end_step(events);
                let results = blocks(&row["message"]).filter(|b| b["type"] == "tool_result");
                events.extend(results.map(|block| EventKind::ToolResult(tool_result(block))));
            }
            ("result", _) => self.result(row, events),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn finish(self) -> (Finished, bool) {
        (self.finished, self.ended)
    }
}

impl Stream {
    pub fn new(pricing: Pricing, earlier: Totals) -> Self {
        Self {
            pricing,
            earlier,
            ..Self::default()
        }
    }

    fn start_step(&mut self, events: &mut Vec<EventKind>) {
        if !std::mem::replace(&mut self.in_step, true) {
            events.push(EventKind::StepStart);
        }
    }

    fn end_step(&mut self, events: &mut Vec<EventKind>) {
        let Some(mut message) = self.message.take() else {
            return;
        };
        self.in_step = false;
        message.first_token_ms = self.first_token_ms.take();
        message.output_tokens = self.tokens.and_then(|tokens| tokens.output);
        if !message.text.is_empty() {
            self.finished.reply.clone_from(&message.text);
        }
        events.push(EventKind::Message(message));
        events.extend(self.calls.drain(..).map(EventKind::ToolCall));
    }

    fn route(&mut self, message: &Value, events: &mut Vec<EventKind>) {
        let model = message["model"].as_str();
        if let Some(model) = model.filter(|_| self.finished.model.as_deref() != model) {
            events.push(EventKind::Route(self.pricing.route(model)));
            self.finished.model = Some(model.to_owned());
        }
    }

    // Only these chunks tell a request's final usage, which a stopped run would otherwise lack.
    fn chunk(&mut self, chunk: &Value, events: &mut Vec<EventKind>) {
        match text(&chunk["type"]) {
            "message_start" => {
                self.start_step(events);
                self.route(&chunk["message"], events);
                self.tokens = Some(tokens(&chunk["message"]["usage"], Tokens::default()));
            }
            "content_block_delta" => {
                self.first_token_ms.get_or_insert_with(now_ms);
            }
            "message_delta" => {
                self.tokens = Some(tokens(&chunk["usage"], self.tokens.unwrap_or_default()));
            }
            "message_stop" => {
                self.end_step(events);
                self.has_usage |= self.tokens.is_some();
                let tokens = self.tokens.take().map(Tokens::without_repeated_input);
                events.extend(tokens.map(EventKind::Usage));
            }
            _ => {}
        }
    }

    fn block(&mut self, message: &Value, events: &mut Vec<EventKind>) {
        // A quick tool can answer while the reply that called it is still streaming.
        if self.tokens.is_none() {
            self.start_step(events);
        }
        self.route(message, events);
        let reply = self.message.get_or_insert_default();
        for block in blocks(message) {
            reply.text += text(&block["text"]);
            if block["type"] == "tool_use" {
                let mut call = ToolCall::default();
                call.id = text(&block["id"]).to_owned();
                call.name = text(&block["name"]).to_owned();
                call.arguments = block["input"].to_string();
                if call.name == "StructuredOutput" {
                    self.structured = Some(call.arguments.clone());
                }
                self.calls.push(call);
            }
        }
    }

    fn retry(&mut self, row: &Value, events: &mut Vec<EventKind>) -> ControlFlow<Failure> {
        let reason = text(&row["error"]);
        events.push(EventKind::Retry(reason.to_owned()));
        let hopeless = row["attempt"].as_u64() >= Some(HOPELESS_ATTEMPT);
        match row["error_status"].as_u64() {
            Some(status @ (401 | 403)) if hopeless => {
                ControlFlow::Break(VENDOR.failure(FailureKind::Auth, &format!("HTTP {status}")))
            }
            // A connection that has worked may come back, and the work so far is worth waiting for.
            None if hopeless && self.finished.model.is_none() => {
                ControlFlow::Break(VENDOR.failure(FailureKind::Provider, "Connection failed"))
            }
            _ => ControlFlow::Continue(()),
        }
    }

    fn result(&mut self, row: &Value, events: &mut Vec<EventKind>) {
        self.end_step(events);
        self.ended = true;
        if !self.has_usage && self.finished.model.is_some() {
            events.push(EventKind::Usage(tokens(&row["usage"], Tokens::default())));
        }
        self.note_cost(row);
        self.note_denials(&row["permission_denials"]);
        let subtype = text(&row["subtype"]);
        if subtype == "error_max_structured_output_retries" {
            // The caller validates every answer, and needs this one to ask for a repair.
            self.finished.reply = self.structured.take().unwrap_or_default();
        } else if row["is_error"] == true {
            self.finished.failure = Some(failure(row));
        } else if self.finished.model.is_none() {
            let message = format!(
                "Claude Code never asked the model: {}",
                text(&row["result"])
            );
            self.finished.failure = Some(Failure::new(FailureKind::Start, message));
        } else if row["structured_output"].is_object() {
            self.finished.reply = row["structured_output"].to_string();
        } else {
            self.finished.reply = text(&row["result"]).to_owned();
        }
    }

    fn note_cost(&mut self, result: &Value) {
        let total = result["total_cost_usd"].as_f64();
        // A start that fails reports nothing spent, whatever the session has cost.
        self.finished.totals = total.filter(|usd| *usd > 0.0).map(|cost_usd| Totals {
            cost_usd,
            ..Totals::default()
        });
        let route = self
            .finished
            .model
            .as_deref()
            .map(|model| self.pricing.route(model));
        if route
            .as_ref()
            .is_some_and(|route| self.pricing.is_priced(route))
        {
            return;
        }
        self.finished.cost_usd = total.map(|total| since(self.earlier.cost_usd, total));
        let mut models = result["modelUsage"].as_object().into_iter().flatten();
        if let Some(route) =
            route.filter(|_| models.any(|(_, used)| used["costBasis"] == "unknown"))
        {
            let route = route.to_string();
            self.finished.warn(CaveatFact::ClaudeGuessedPrice { route });
        }
    }

    fn note_denials(&mut self, denials: &Value) {
        let mut calls = Vec::new();
        for denial in denials.as_array().into_iter().flatten() {
            let input = &denial["tool_input"];
            let target = ["file_path", "command", "path"]
                .iter()
                .find_map(|key| input[key].as_str());
            let call = format!(
                "{} {}",
                text(&denial["tool_name"]),
                target.unwrap_or_default()
            );
            if calls.len() < MAX_DENIALS && !calls.contains(&call) {
                calls.push(call);
            }
        }
        if !calls.is_empty() {
            self.finished.notices.push(Notice::Denied { calls });
        }
    }
}

fn failure(result: &Value) -> Failure {
    let detail = result["result"]
        .as_str()
        .unwrap_or(text(&result["errors"][0]));
    let kind = match (
        text(&result["terminal_reason"]),
        result["api_error_status"].as_u64(),
    ) {
        ("max_turns", _) => FailureKind::Limit,
        ("budget_exhausted", _) => FailureKind::Budget,
        (reason, _) if reason.starts_with("aborted") => {
            let name = VENDOR.name.into();
            return Failure::new(FailureKind::Cancelled, FailureFact::Interrupted { name });
        }
        (_, Some(401 | 403)) => FailureKind::Auth,
        (_, Some(404)) => FailureKind::UnknownModel,
        (_, Some(429)) => FailureKind::RateLimit,
        (_, Some(503 | 529)) => FailureKind::Overloaded,
        _ if result["api_error"] == "no_credential" => FailureKind::Auth,
        ("api_error", _) => FailureKind::Provider,
        _ if result["startup_failure_reason"].is_string() => FailureKind::Start,
        _ => FailureKind::Agent,
    };
    VENDOR.failure(kind, detail)
}

fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    message["content"].as_array().into_iter().flatten()
}

fn tokens(usage: &Value, mut known: Tokens) -> Tokens {
    known.input = usage["input_tokens"].as_u64().or(known.input);
    known.cached = usage["cache_read_input_tokens"].as_u64().or(known.cached);
    known.cache_write = usage["cache_creation_input_tokens"]
        .as_u64()
        .or(known.cache_write);
    known.output = usage["output_tokens"].as_u64().or(known.output);
    known.reasoning = usage["output_tokens_details"]["thinking_tokens"]
        .as_u64()
        .or(known.reasoning);
    known
}

fn tool_result(block: &Value) -> ToolResult {
    let mut result = ToolResult::default();
    result.id = text(&block["tool_use_id"]).to_owned();
    result.output = match block["content"].as_str() {
        Some(output) => output.to_owned(),
        None => blocks(block).map(|part| text(&part["text"])).collect(),
    };
    if block["is_error"] == true {
        let status = result
            .output
            .lines()
            .next()
            .and_then(|l| l.strip_prefix("Exit code "));
        result.exit_code = status.and_then(|status| status.parse().ok());
        result.command_failed = result.exit_code.is_some();
        result.is_error = !result.command_failed;
    }
    result
}
