//! A recorded request, read the same way whichever API it used.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// One request that reached the scripted model.
#[derive(Clone, Debug, Serialize)]
pub struct Request {
    /// The path, without the query.
    pub path: String,
    /// The headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The JSON body.
    pub body: Value,
}

impl Request {
    /// The model that was asked for.
    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<&str> {
        let holders = [&self.body].into_iter().chain(self.messages());
        let tools = holders.flat_map(|holder| items(&holder["tools"]));
        tools
            .filter_map(|tool| {
                [&tool["name"], &tool["function"]["name"], &tool["type"]]
                    .into_iter()
                    .find_map(Value::as_str)
            })
            .collect()
    }

    /// All that the model was told: system prompt, user messages and tool results.
    pub fn text(&self) -> String {
        let told = self.messages().iter().filter(|message| !is_reply(message));
        self.instructions() + &told.map(text_of).collect::<String>()
    }

    /// What the model was told after its latest reply, such as the results of its tool calls.
    pub fn last_told(&self) -> String {
        let told = self.messages().rsplit(is_reply).next();
        told.into_iter().flatten().map(text_of).collect()
    }

    /// How many replies of the model the conversation already holds.
    pub fn replies(&self) -> usize {
        count_replies(self.messages())
    }

    /// How many replies follow the first place where the model was told `text`.
    pub(super) fn replies_since(&self, text: &str) -> Option<usize> {
        if self.instructions().contains(text) {
            return Some(self.replies());
        }
        let messages = self.messages();
        let first = messages
            .iter()
            .position(|message| !is_reply(message) && text_of(message).contains(text))?;
        Some(count_replies(&messages[first..]))
    }

    fn instructions(&self) -> String {
        text_of(&self.body["system"]) + &text_of(&self.body["instructions"])
    }

    fn messages(&self) -> &[Value] {
        items(self.body.get("messages").unwrap_or(&self.body["input"]))
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_reply(message: &Value) -> bool {
    message["role"] == "assistant"
        || message["type"]
            .as_str()
            .is_some_and(|kind| kind.ends_with("_call"))
}

/// The Responses API spreads one reply over neighbouring items.
fn count_replies(messages: &[Value]) -> usize {
    messages
        .chunk_by(|a, b| is_reply(a) == is_reply(b))
        .filter(|run| is_reply(&run[0]))
        .count()
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(text_of).collect(),
        Value::Object(fields) => ["text", "content", "output"]
            .iter()
            .filter_map(|key| fields.get(*key))
            .map(text_of)
            .collect(),
        _ => String::new(),
    }
}
