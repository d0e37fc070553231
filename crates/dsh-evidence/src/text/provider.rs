//! A provider's error, as a person would want to read it.

use serde_json::Value;

/// Puts the sentence that a JSON body holds in place of that body. Other text stays as it is.
///
/// ```
/// use dsh_evidence::text::without_json;
///
/// let refusal = r#"401 {"type":"error","error":{"type":"auth","message":"Bad key"}} (retried)"#;
/// assert_eq!(without_json(refusal), "401 Bad key (retried)");
/// assert_eq!(without_json(r#"429: [{"error":"Slow down"}]"#), "429: Slow down");
/// assert_eq!(without_json(r#"400 {"code":7}"#), r#"400 {"code":7}"#);
/// assert_eq!(without_json("no {name} here"), "no {name} here");
/// ```
pub fn without_json(error: &str) -> String {
    let plain = || {
        let object = error.find('{')?;
        let before = error[..object].trim_end().strip_suffix('[');
        let (before, rest) = error.split_at(before.map_or(object, str::len));
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let body = values.next()?.ok()?;
        let after = &rest[values.byte_offset()..];
        // A gateway may quote the body that it got in its own.
        Some(format!("{before}{}{after}", without_json(sentence(&body)?)))
    };
    plain().unwrap_or_else(|| error.to_owned())
}

fn sentence(body: &Value) -> Option<&str> {
    match body {
        Value::String(text) => Some(text.trim()).filter(|text| !text.is_empty()),
        Value::Array(items) => items.iter().find_map(sentence),
        Value::Object(fields) => ["message", "error", "errors", "detail", "msg"]
            .into_iter()
            .find_map(|name| sentence(fields.get(name)?)),
        _ => None,
    }
}
