//! A step in the words of each API.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::script::{Step, Usage};

#[derive(Clone, Copy)]
pub(super) enum Api {
    Messages,
    Chat,
    Responses,
}

impl Api {
    pub fn at(path: &str) -> Option<Self> {
        match path.rsplit('/').next()? {
            "messages" => Some(Self::Messages),
            "completions" => Some(Self::Chat),
            "responses" => Some(Self::Responses),
            _ => None,
        }
    }

    /// The whole body of server-sent events.
    pub fn stream(self, model: &str, step: &Step) -> String {
        let named = |events: Vec<Value>| {
            let frame = |event: &Value| {
                format!(
                    "event: {}\ndata: {event}\n\n",
                    event["type"].as_str().unwrap_or_default()
                )
            };
            events.iter().map(frame).collect()
        };
        match self {
            Self::Messages => named(messages(model, step)),
            Self::Responses => named(responses(model, step)),
            Self::Chat => {
                let frames: String = chat(model, step)
                    .iter()
                    .map(|chunk| format!("data: {chunk}\n\n"))
                    .collect();
                frames + "data: [DONE]\n\n"
            }
        }
    }
}

pub(super) fn error(status: u16, step: &Step) -> String {
    let kind = match status {
        400 => "invalid_request_error",
        401 => "authentication_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        _ => "api_error",
    };
    let mut error =
        json!({ "type": kind, "message": step.error.as_deref().unwrap_or("scripted failure") });
    for (name, value) in &step.error_fields {
        error[name] = value.clone();
    }
    json!({ "type": "error", "error": error }).to_string()
}

fn fresh_id(prefix: &str) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    format!("{prefix}_{:020}", NEXT.fetch_add(1, Ordering::Relaxed))
}

fn messages(model: &str, step: &Step) -> Vec<Value> {
    let usage = |output: u64| {
        json!({
            "input_tokens": step.usage.input,
            "cache_read_input_tokens": step.usage.cached,
            "cache_creation_input_tokens": 0,
            "output_tokens": output,
        })
    };
    let calls = step.calls();
    let text = step.text.iter().map(|text| {
        (
            json!({ "type": "text", "text": "" }),
            json!({ "type": "text_delta", "text": text }),
        )
    });
    let uses = calls.iter().map(|call| {
        (
            json!({ "type": "tool_use", "id": fresh_id("toolu"), "name": call.tool, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": call.input.to_string() }),
        )
    });
    let mut events = vec![json!({ "type": "message_start", "message": {
        "id": fresh_id("msg"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage(0),
    }})];
    for (index, (block, delta)) in text.chain(uses).enumerate() {
        events.extend([
            json!({ "type": "content_block_start", "index": index, "content_block": block }),
            json!({ "type": "content_block_delta", "index": index, "delta": delta }),
            json!({ "type": "content_block_stop", "index": index }),
        ]);
    }
    let reason = match (step.truncated, calls.is_empty()) {
        (true, _) => "max_tokens",
        (false, true) => "end_turn",
        (false, false) => "tool_use",
    };
    let stop = json!({ "stop_reason": reason, "stop_sequence": null });
    events
        .push(json!({ "type": "message_delta", "delta": stop, "usage": usage(step.usage.output) }));
    events.push(json!({ "type": "message_stop" }));
    events
}

fn chat(model: &str, step: &Step) -> Vec<Value> {
    let id = fresh_id("chatcmpl");
    let chunk = |delta: Value, finish: Option<&str>| {
        json!({ "id": id, "object": "chat.completion.chunk", "model": model,
            "choices": [{ "index": 0, "delta": delta, "finish_reason": finish }] })
    };
    let calls = step.calls();
    let mut chunks = vec![chunk(
        json!({ "role": "assistant", "content": step.text.as_deref().unwrap_or_default() }),
        None,
    )];
    for (index, call) in calls.iter().enumerate() {
        let function = json!({ "name": call.tool, "arguments": call.input.to_string() });
        let call = json!({ "index": index, "id": fresh_id("call"), "type": "function", "function": function });
        chunks.push(chunk(json!({ "tool_calls": [call] }), None));
    }
    let reason = match (step.truncated, calls.is_empty()) {
        (true, _) => "length",
        (false, true) => "stop",
        (false, false) => "tool_calls",
    };
    let Usage {
        input,
        output,
        cached,
    } = step.usage;
    let mut last = chunk(json!({}), Some(reason));
    last["usage"] = json!({
        "prompt_tokens": input + cached,
        "prompt_tokens_details": { "cached_tokens": cached },
        "completion_tokens": output,
        "total_tokens": input + cached + output,
    });
    chunks.push(last);
    chunks
}

fn responses(model: &str, step: &Step) -> Vec<Value> {
    let text = step.text.iter().map(|text| {
        json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text, "annotations": [] }] })
    });
    let calls = step.calls().into_iter().map(|call| match call.input {
        Value::String(input) => json!({ "type": "custom_tool_call", "call_id": fresh_id("call"), "name": call.tool, "input": input }),
        input => json!({ "type": "function_call", "call_id": fresh_id("call"), "name": call.tool, "arguments": input.to_string() }),
    });
    let mut items: Vec<Value> = text.chain(calls).collect();
    let mut response = json!({ "id": fresh_id("resp"), "object": "response", "model": model });
    let mut events = vec![json!({ "type": "response.created", "response": response })];
    for (index, item) in items.iter_mut().enumerate() {
        item["id"] = fresh_id("item").into();
        item["status"] = "completed".into();
        for kind in ["response.output_item.added", "response.output_item.done"] {
            events.push(json!({ "type": kind, "output_index": index, "item": item }));
        }
    }
    let Usage {
        input,
        output,
        cached,
    } = step.usage;
    let status = if step.truncated {
        "incomplete"
    } else {
        "completed"
    };
    if step.truncated {
        response["incomplete_details"] = json!({ "reason": "max_output_tokens" });
    }
    response["status"] = status.into();
    response["output"] = items.into();
    response["usage"] = json!({
        "input_tokens": input + cached,
        "input_tokens_details": { "cached_tokens": cached },
        "output_tokens": output,
        "total_tokens": input + cached + output,
    });
    events.push(json!({ "type": format!("response.{status}"), "response": response }));
    events
}
