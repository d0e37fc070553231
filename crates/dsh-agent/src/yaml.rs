//! DSH's YAML, in which a value tagged `!!js` is an expression for DSH to evaluate.

use std::path::Path;
use std::{fs, io};

use dsh_words::AgentFact;
use serde_norway::Value;

use crate::NotReady;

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

/// Writes a patch: a list of rows.
pub(crate) fn write(path: &Path, rows: &[Value]) -> io::Result<()> {
    let text = serde_norway::to_string(rows).map_err(io::Error::other)?;
    fs::write(path, text.replace(EXPRESSION.1, EXPRESSION.0))
}

/// The rows of a patch file; none if it does not exist.
pub(crate) fn read_patch(path: &Path) -> Result<Vec<Value>, NotReady> {
    let problem = match read(path) {
        Ok(Value::Sequence(rows)) => return Ok(rows),
        Ok(Value::Null) => return Ok(Vec::new()),
        Ok(_) => "it is not a list of rows".into(),
        Err(error) => error.to_string(),
    };
    Err(NotReady::new(AgentFact::PatchUnreadable {
        path: path.display().to_string(),
        cause: problem.to_string(),
    }))
}

/// The entries that a row of a patch inserts.
pub(crate) fn inserted(row: &Value) -> &[Value] {
    row["insert"].as_sequence().map_or(&[], Vec::as_slice)
}

pub(crate) fn from_json(value: serde_json::Value) -> Value {
    serde_norway::to_value(value).unwrap_or_default()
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
