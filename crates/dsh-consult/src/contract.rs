//! Output contracts: Rust types whose schema goes to the model and whose rules are checked here.
//!
//! ```
//! use dsh_consult::contract::{self, Contract, Text};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! #[serde(deny_unknown_fields)]
//! struct Title {
//!     title: Text,
//! }
//! impl Contract for Title {}
//!
//! let answer: Title = contract::parse("Sure:\n```json\n{\"title\": \"Fix login\"}\n```")?;
//! assert_eq!(&*answer.title, "Fix login");
//! assert!(contract::parse::<Title>(r#"{"title": ""}"#).is_err());
//! # Ok::<(), contract::Violation>(())
//! ```

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many broken rules a [`Violation`] names.
const MAX_PROBLEMS: usize = 12;
/// How many `{` of a reply are tried as the start of the answer.
const MAX_STARTS: usize = 64;

/// The shape that an answer must have.
pub trait Contract: DeserializeOwned + JsonSchema {
    /// Rewrites older spellings before validation.
    fn upgrade(_answer: &mut Value) {}

    /// Checks the rules that span several fields, and says which one is broken.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// Why an answer was not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// There was only white space.
    #[error("the answer is empty")]
    Empty,
    /// There was text, but no JSON object in it.
    #[error("the answer holds no JSON object")]
    NotJson,
    /// The object breaks these rules.
    #[error("{}", .0.join("; "))]
    Broken(Vec<String>),
}

/// A string that is not blank.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "NonBlankText"))]
#[serde(try_from = "String")]
pub struct Text(String);

impl TryFrom<String> for Text {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() {
            Err("a string is blank")
        } else {
            Ok(Self(text))
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl JsonSchema for Text {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "minLength": 1 })
    }
}

/// The JSON Schema of `T` in the dialect that every backend takes: no `$ref`, no `$schema`
/// (Claude Code rejects it), and plain `enum`s (OpenAI's strict mode has no `oneOf`).
pub fn schema<T: JsonSchema>() -> Value {
    let mut schema = SchemaSettings::draft07()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(flatten_constants))
        .into_generator()
        .into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

fn flatten_constants(schema: &mut Schema) {
    let constants: Option<Vec<Value>> = schema
        .get("oneOf")
        .and_then(Value::as_array)
        .and_then(|variants| variants.iter().map(|v| v.get("const").cloned()).collect());
    if let Some(constants) = constants {
        schema.remove("oneOf");
        schema.insert("type".into(), "string".into());
        schema.insert("enum".into(), constants.into());
    }
}

/// Validates `value` against the schema and the rules of `T`.
pub fn from_value<T: Contract>(mut value: Value) -> Result<T, Violation> {
    let broken = |problem: String| Violation::Broken(vec![problem]);
    T::upgrade(&mut value);
    let validator = jsonschema::draft7::new(&schema::<T>()).map_err(|e| broken(e.to_string()))?;
    let problems: Vec<String> = validator
        .iter_errors(&value)
        .take(MAX_PROBLEMS)
        .map(
            |error| match error.instance_path().as_str().trim_start_matches('/') {
                "" => error.masked().to_string(),
                path => format!("{path}: {}", error.masked()),
            },
        )
        .collect();
    if !problems.is_empty() {
        return Err(Violation::Broken(problems));
    }
    let answer: T = serde_json::from_value(value).map_err(|e| broken(e.to_string()))?;
    answer.check().map_err(broken)?;
    Ok(answer)
}

/// Reads a model's reply: bare JSON, or JSON with a code fence or prose around it.
pub fn parse<T: Contract>(reply: &str) -> Result<T, Violation> {
    if reply.trim().is_empty() {
        return Err(Violation::Empty);
    }
    // The last object is the answer. An earlier one may be a draft, or a quotation of evidence
    // that was written to look like a verdict.
    last_object(reply).map_or(Err(Violation::NotJson), from_value)
}

fn last_object(mut rest: &str) -> Option<Value> {
    let mut last = None;
    for _ in 0..MAX_STARTS {
        let Some(start) = rest.find('{') else {
            return last;
        };
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let length = match values.next() {
            Some(Ok(value)) => {
                last = Some(value);
                values.byte_offset()
            }
            // An answer that breaks off must not be stood in for by anything before or inside it.
            Some(Err(error)) if error.is_eof() => return None,
            _ => 1,
        };
        rest = &rest[start + length..];
    }
    last.filter(|_| !rest.contains('{'))
}
