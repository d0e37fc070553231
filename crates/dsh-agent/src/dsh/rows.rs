//! The few rows that a run needs, until `dsh_evidence` has its decoder.

use dsh_evidence::event::*;
use serde_json::Value;

pub struct Decoder;

impl Decoder {
    pub fn new() -> Self {
        Self
    }
    pub fn decode(&mut self, row: &[u8]) -> Result<Vec<Event>, serde_json::Error> {
        let v: Value = serde_json::from_slice(row)?;
        let d = &v["data"];
        let text = |m: &Value| {
            m["content"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|b| b["type"] == "text")
                .filter_map(|b| b["text"].as_str())
                .collect::<String>()
        };
        let s = |v: &Value| v.as_str().map(String::from);
        let k = match v["type"].as_str().unwrap_or("") {
            "turn/start" => vec![EventKind::TurnStart],
            "step/start" => vec![EventKind::StepStart],
            "turn/end" => {
                let mut e = TurnEnd::default();
                e.reason = s(&d["reason"]["kind"]).unwrap_or_default();
                e.code = s(&d["reason"]["error"]["code"]);
                e.message = s(&d["reason"]["error"]["message"]);
                vec![EventKind::TurnEnd(e)]
            }
            "assistant/message" => {
                let mut m = Message::default();
                m.text = text(&d["message"]);
                let mut t = dsh_evidence::Tokens::default();
                t.input = d["usage"]["inputTokens"].as_u64();
                t.output = d["usage"]["outputTokens"].as_u64();
                vec![EventKind::Usage(t), EventKind::Message(m)]
            }
            "tool/result" => {
                let mut r = ToolResult::default();
                r.output = text(&d["message"]);
                r.is_error = d["message"]["isError"] == true;
                vec![EventKind::ToolResult(r)]
            }
            _ => vec![],
        };
        Ok(k.into_iter().map(Event::now).collect())
    }
}
