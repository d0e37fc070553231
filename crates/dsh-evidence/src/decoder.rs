//! From the rows of a DSH log to events.

use std::collections::HashSet;

use serde_json::Value;

use crate::Tokens;
use crate::event::{Event, EventKind, Message, ToolCall, ToolResult, TurnEnd};

/// A row is not JSON.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RowError(#[from] serde_json::Error);

/// Decodes the rows of one session, in order.
#[derive(Debug, Default)]
pub struct Decoder {
    first_token_ms: Option<u64>,
    shell_calls: HashSet<String>,
}

impl Decoder {
    /// A decoder for a session's first row.
    pub fn new() -> Self {
        Self::default()
    }

    /// The events in one row; none for a row of an unknown type.
    pub fn decode(&mut self, row: &[u8]) -> Result<Vec<Event>, RowError> {
        let row: Value = serde_json::from_slice(row)?;
        let time_ms = row["time"].as_u64().unwrap_or_default();
        let kinds = if row["surfaceOp"].is_object() {
            Vec::new()
        } else {
            self.kinds(&string(&row["type"]), &row["data"])
        };
        Ok(kinds
            .into_iter()
            .map(|kind| Event::new(time_ms, kind))
            .collect())
    }

    fn kinds(&mut self, kind: &str, data: &Value) -> Vec<EventKind> {
        vec![match kind {
            "turn/start" => EventKind::TurnStart,
            "turn/end" => EventKind::TurnEnd(TurnEnd {
                reason: string(&data["reason"]["kind"]),
                code: data["reason"]["error"]["code"].as_str().map(str::to_owned),
                message: data["reason"]["error"]["message"]
                    .as_str()
                    .map(str::to_owned),
            }),
            "step/start" => {
                self.first_token_ms = None;
                EventKind::StepStart
            }
            "user/message" if data["source"]["kind"] == "user" => {
                EventKind::Prompt(text(&data["content"]))
            }
            "request/header" => {
                let config = &data["header"]["config"];
                EventKind::Route(format!(
                    "{}/{}",
                    string(&config["provider"]),
                    string(&config["model"])
                ))
            }
            "llm/retry" => EventKind::Retry(string(&data["failure"]["message"])),
            "assistant/attempt" => return self.usage(data).into_iter().collect(),
            "assistant/message" => {
                let usage = self.usage(data);
                let message = EventKind::Message(Message {
                    text: text(&data["message"]["content"]),
                    first_token_ms: self.first_token_ms,
                    output_tokens: data["usage"]["outputTokens"].as_u64(),
                });
                return usage.into_iter().chain([message]).collect();
            }
            "tool/call" => self.call(&data["callId"], data, string(&data["arguments"])),
            "tool/ptc-dispatch-start" => {
                self.call(&data["subCallId"], data, data["arguments"].to_string())
            }
            "tool/result" => {
                self.result(&data["message"]["source"]["callId"], &data["message"], data)
            }
            "tool/ptc-dispatch" => self.result(&data["subCallId"], data, data),
            _ => return Vec::new(),
        }]
    }

    fn usage(&mut self, data: &Value) -> Option<EventKind> {
        let stream = data["stream"].as_array().map_or(&[][..], Vec::as_slice);
        let first_token = stream.iter().find_map(|record| {
            let is_delta = string(&record["chunk"]["type"]).ends_with("-delta");
            record[if is_delta { "time" } else { "time0" }].as_u64()
        });
        self.first_token_ms = self.first_token_ms.or(first_token);
        let samples = stream.iter().map(|record| &record["chunk"]["usage"]);
        let usage = samples
            .chain([&data["usage"]])
            .rfind(|usage| usage.is_object())?;
        Some(EventKind::Usage(Tokens {
            input: usage["inputTokens"].as_u64(),
            cached: usage["cacheReadTokens"].as_u64(),
            cache_write: usage["cacheWriteTokens"].as_u64(),
            output: usage["outputTokens"].as_u64(),
            reasoning: usage["reasoningTokens"].as_u64(),
        }))
    }

    fn call(&mut self, id: &Value, data: &Value, arguments: String) -> EventKind {
        let (id, name) = (string(id), string(&data["name"]));
        if name == "bash" || name == "pwsh" {
            self.shell_calls.insert(id.clone());
        }
        let parent = data["parentCallId"].as_str().map(str::to_owned);
        EventKind::ToolCall(ToolCall {
            id,
            name,
            arguments,
            parent,
        })
    }

    fn result(&mut self, id: &Value, body: &Value, data: &Value) -> EventKind {
        let (id, output, is_error) = (string(id), text(&body["content"]), body["isError"] == true);
        let is_command = self.shell_calls.remove(&id) && !is_error;
        let last_line = output.lines().last().unwrap_or_default();
        let prefixes = ["[exit code: ", "[Command finished with exit code "];
        let code = prefixes.iter().find_map(|prefix| {
            last_line
                .strip_prefix(prefix)?
                .strip_suffix(']')?
                .parse()
                .ok()
        });
        let exit_code = (is_command && !last_line.starts_with("[killed by signal: "))
            .then(|| code.unwrap_or(0));
        EventKind::ToolResult(ToolResult {
            id,
            is_error,
            error_code: data["error"]["code"].as_str().map(str::to_owned),
            command_failed: is_command && exit_code != Some(0),
            exit_code,
            output,
        })
    }
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn text(content: &Value) -> String {
    let blocks = content
        .as_array()
        .into_iter()
        .flatten()
        .filter(|block| block["type"] == "text");
    blocks.filter_map(|block| block["text"].as_str()).collect()
}
