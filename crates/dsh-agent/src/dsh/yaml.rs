//! DSH's YAML, in which a value tagged `!!js` is an expression for DSH to evaluate.

use std::path::Path;
use std::{fs, io};

use serde_norway::Value;

/// The parser drops unknown `!!` tags but keeps local ones, so this one stands in meanwhile.
const EXPRESSION: (&str, &str) = ("!!js", "!dshx-js");

/// Reads a file; one that does not exist is null.
pub(crate) fn read(path: &Path) -> io::Result<Value> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Value::Null),
        other => other?,
    };
    let text = encoding_rs::UTF_8
        .decode(&bytes)
        .0
        .replace(EXPRESSION.0, EXPRESSION.1);
    serde_norway::from_str(&text).map_err(io::Error::other)
}

/// Calls `visit` with every string in `value`, and the key that it stands under.
pub(crate) fn strings<'a>(
    key: &'a str,
    value: &'a Value,
    visit: &mut impl FnMut(&'a str, &'a str),
) {
    match value {
        Value::String(text) => visit(key, text),
        Value::Sequence(items) => items.iter().for_each(|item| strings(key, item, visit)),
        Value::Mapping(fields) => fields
            .iter()
            .for_each(|(key, field)| strings(key.as_str().unwrap_or_default(), field, visit)),
        Value::Tagged(tagged) => strings(key, &tagged.value, visit),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
