//! A turn's `session/update` notifications as events.

use std::collections::{HashMap, HashSet};

use dsh_evidence::event::{Message, ToolCall, ToolResult, now_ms};
use dsh_evidence::{EventKind, Tokens};
use serde_json::{Value, json};

use super::choices::items;
use super::known::Accounting;
use crate::vendor::text;

pub(super) const REPLY_LIMIT: usize = 1 << 20;
/// Calls past these are not followed, so that a broken agent cannot fill our memory.
const MOST_OPEN_CALLS: usize = 256;
const MOST_REMEMBERED_CALLS: usize = 10_000;
const LONGEST_ID: usize = 256;

/// The protocol does not tell of model requests. A step is taken to last from the end of one batch
/// of tool calls to the next call or the end of the turn.
pub(super) struct Updates {
    accounting: Accounting,
    pub events: Vec<EventKind>,
    pub steps: u32,
    pub reply: String,
    /// A message was cut at [`REPLY_LIMIT`].
    pub is_cut: bool,
    /// The model has said or called something.
    pub has_worked: bool,
    /// The session's cost so far.
    pub total_usd: Option<f64>,
    /// Some of the cost is in another session.
    pub has_delegated: bool,
    /// What the model has said in the open step.
    message: Option<Message>,
    open: HashMap<String, Call>,
    ended: HashSet<String>,
}

/// Updates of a call carry only the fields that changed.
#[derive(Default)]
struct Call {
    name: String,
    kind: String,
    is_announced: bool,
    arguments: Option<String>,
    output: String,
}

impl Updates {
    pub fn begin(accounting: Accounting) -> Self {
        let mut updates = Self {
            accounting,
            events: vec![EventKind::TurnStart],
            steps: 0,
            reply: String::new(),
            is_cut: false,
            has_worked: false,
            total_usd: None,
            has_delegated: false,
            message: None,
            open: HashMap::new(),
            ended: HashSet::new(),
        };
        updates.start_step();
        updates
    }

    pub fn read(&mut self, update: &Value) {
        match text(&update["sessionUpdate"]) {
            "agent_message_chunk" => self.hear(text(&update["content"]["text"])),
            "agent_thought_chunk" => self.hear(""),
            "tool_call" => {
                // An agent that numbers its calls anew in each step uses an id again.
                self.ended.remove(text(&update["toolCallId"]));
                self.follow(update);
            }
            "tool_call_update" => self.follow(update),
            "usage_update" if self.accounting == Accounting::RunningCost => {
                // It counts zero for a model whose price it does not know.
                let cost = &update["cost"];
                let usd = cost["amount"].as_f64().filter(|usd| *usd > 0.0);
                self.total_usd = usd.filter(|_| cost["currency"] == "USD");
            }
            _ => {}
        }
        if self.accounting == Accounting::TokensOfEachRequest
            && let Some(usage) = update["_meta"].get("usage")
        {
            self.events.push(EventKind::Usage(tokens(usage)));
        }
    }

    /// The kind of a call for which permission is asked.
    pub fn kind_of(&self, call: &Value) -> String {
        let known = self.open.get(text(&call["toolCallId"]));
        let known = known.map(|it| it.kind.as_str()).filter(|it| !it.is_empty());
        known.unwrap_or(text(&call["kind"])).to_owned()
    }

    /// Notes that a call begins, with the input that was shown for permission.
    pub fn permit(&mut self, call: &Value) {
        let mut update = json!({ "status": "in_progress" });
        for field in [
            "toolCallId",
            "title",
            "kind",
            "rawInput",
            "locations",
            "_meta",
        ] {
            update[field] = call[field].clone();
        }
        self.follow(&update);
    }

    /// Whether the model has said something since its last call.
    pub fn has_spoken(&self) -> bool {
        self.message
            .as_ref()
            .is_some_and(|it| !it.text.trim().is_empty())
    }

    pub fn end_step(&mut self) {
        let Some(message) = self.message.take() else {
            return;
        };
        if !message.text.trim().is_empty() {
            self.reply.clone_from(&message.text);
        }
        self.events.push(EventKind::Message(message));
    }

    fn start_step(&mut self) {
        if self.message.is_none() {
            self.steps = self.steps.saturating_add(1);
            self.message = Some(Message::default());
            self.events.push(EventKind::StepStart);
        }
    }

    fn hear(&mut self, words: &str) {
        if !words.is_empty() {
            // The model speaks again, whether or not the end of each call was told.
            self.start_step();
            self.has_worked = true;
        }
        if let Some(message) = &mut self.message {
            message.first_token_ms.get_or_insert_with(now_ms);
            let room = words.floor_char_boundary(REPLY_LIMIT - message.text.len());
            self.is_cut |= room < words.len();
            message.text += &words[..room];
        }
    }

    fn follow(&mut self, update: &Value) {
        let id = text(&update["toolCallId"]);
        let id = &id[..id.floor_char_boundary(LONGEST_ID)];
        let is_too_many = self.open.len() >= MOST_OPEN_CALLS && !self.open.contains_key(id);
        if is_too_many || self.ended.contains(id) {
            return;
        }
        self.has_worked = true;
        let mut call = self.open.remove(id).unwrap_or_default();
        call.learn(update);
        let status = text(&update["status"]);
        // While the model is still writing a call, its input is empty or only a default.
        let is_unwritten = matches!(status, "pending" | "")
            && (self.accounting != Accounting::Unknown || update["rawInput"] == json!({}));
        if !call.is_announced && !is_unwritten {
            call.is_announced = true;
            self.has_delegated |= call.name == "task";
            self.end_step();
            let mut event = ToolCall::default();
            event.id = id.to_owned();
            event.name.clone_from(&call.name);
            event.arguments = call.arguments.take().unwrap_or_else(|| "{}".into());
            self.events.push(EventKind::ToolCall(event));
        }
        if !matches!(status, "completed" | "failed") {
            self.open.insert(id.to_owned(), call);
            return;
        }
        self.events
            .push(EventKind::ToolResult(call.result(id, update)));
        if self.ended.len() == MOST_REMEMBERED_CALLS {
            self.ended.clear();
        }
        self.ended.insert(id.to_owned());
        if self.open.is_empty() {
            self.start_step();
        }
    }
}

impl Call {
    fn learn(&mut self, update: &Value) {
        let cut = |text: &str, most| text[..text.floor_char_boundary(most)].to_owned();
        if self.kind.is_empty() {
            self.kind = cut(text(&update["kind"]), LONGEST_ID);
        }
        // A title is the tool's name at first with some agents, and always a sentence with others.
        let title = text(&update["title"]);
        if self.name.is_empty() {
            let is_word = title.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let word = if is_word { title } else { "" };
            let names = [text(&update["_meta"]["toolName"]), word, &self.kind, "tool"];
            let name = names.into_iter().find(|name| !name.is_empty());
            self.name = cut(name.unwrap_or_default(), LONGEST_ID);
        }
        if !self.is_announced {
            let described = || json!({ "title": title, "locations": update["locations"] });
            match update.get("rawInput").filter(|input| !input.is_null()) {
                Some(input) => self.arguments = Some(bounded(&input.to_string())),
                None => {
                    _ = self
                        .arguments
                        .get_or_insert_with(|| bounded(&described().to_string()))
                }
            }
        }
        let blocks = items(&update["content"]).iter();
        let texts: Vec<_> = blocks
            .filter_map(|it| it["content"]["text"].as_str())
            .collect();
        if !texts.is_empty() {
            self.output = bounded(&texts.join("\n"));
        }
    }

    fn result(self, id: &str, update: &Value) -> ToolResult {
        let raw = &update["rawOutput"];
        let mut result = ToolResult::default();
        result.id = id.to_owned();
        result.output = self.output;
        if result.output.is_empty() {
            let texts = [raw, &raw["output"], &raw["error"]];
            result.output = bounded(
                texts
                    .into_iter()
                    .find_map(Value::as_str)
                    .unwrap_or_default(),
            );
        }
        let codes = [
            &raw["exitCode"],
            &raw["exit_code"],
            &raw["metadata"]["exit"],
        ];
        let code = codes.into_iter().find_map(Value::as_i64);
        result.exit_code = code.and_then(|code| code.try_into().ok());
        result.command_failed = result.exit_code.is_some_and(|code| code != 0);
        result.is_error = update["status"] == "failed" && !result.command_failed;
        result
    }
}

/// Both ends of a text. Records show far less of it, so no secret is shown cut in two.
fn bounded(text: &str) -> String {
    dsh_evidence::text::unmasked_ends(text, 256 << 10)
}

fn tokens(usage: &Value) -> Tokens {
    let count = |name: &str| usage[name].as_u64();
    let cached = count("cachedReadTokens");
    Tokens {
        input: count("inputTokens").map(|all| all.saturating_sub(cached.unwrap_or(0))),
        cached,
        cache_write: None,
        output: count("outputTokens"),
        reasoning: count("thoughtTokens"),
    }
}
