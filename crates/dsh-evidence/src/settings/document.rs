//! Edits to a TOML text that keep its comments.

use std::marker::PhantomData;
use std::str::FromStr;

use dsh_words::{Message, SettingFact, catch_refusal};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

use super::{spelling, version};

/// What to do with one setting.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Set it as a person types it: `3`, `true`, `npm test`, `a,b` or `["a", "b"]`.
    Text(String),
    /// Set it to exactly this value. Null unsets it.
    Json(serde_json::Value),
    /// Go back to the default.
    Unset,
}

pub(super) struct Document<T> {
    toml: DocumentMut,
    content: PhantomData<T>,
}

impl<T: DeserializeOwned + JsonSchema> Document<T> {
    pub fn parse(text: &str) -> Result<Self, Message> {
        let mut toml = text.parse::<DocumentMut>().map_err(Message::verbatim)?;
        spelling::correct::<T>(toml.as_item_mut());
        let found = toml.get("version").and_then(Item::as_integer);
        catch_refusal(|| version::refuse_other::<T>(found))?;
        Ok(Self {
            toml,
            content: PhantomData,
        })
    }

    pub fn text(&self) -> String {
        self.toml.to_string()
    }

    /// The content, or an error that quotes the line.
    pub fn value(&self) -> Result<T, Message> {
        toml::from_str(&self.text()).map_err(Message::verbatim)
    }

    /// Why the content is not valid, without a line: for edits that are in no file yet.
    pub fn check(&self) -> Result<(), Message> {
        catch_refusal(|| match toml::from_str::<T>(&self.text()) {
            Ok(_) => Ok(()),
            Err(error) => Err(error.message().to_owned()),
        })
    }

    pub fn apply(&mut self, path: &[String], change: &Change) -> Result<(), Message> {
        let (name, parents) = path.split_last().ok_or(SettingFact::Unnamed)?;
        let mut item = match change {
            Change::Text(text) => Item::Value(typed(text, &spelling::types_at::<T>(path))?),
            Change::Json(json) => from_json(json).map_or(Item::None, Item::Value),
            Change::Unset => Item::None,
        };
        // Serde would refuse it in the words of Rust's types.
        if let Some(value) = item.as_integer()
            && let Some(least) = spelling::minimum_at::<T>(path).filter(|least| value < *least)
        {
            let (value, least) = (value.to_string(), least.to_string());
            return Err(SettingFact::TooSmall { value, least }.into());
        }
        let mut table: &mut dyn TableLike = self.toml.as_table_mut();
        for parent in parents {
            let mut section = Table::new();
            section.set_implicit(true);
            let child = table.entry(parent).or_insert(Item::Table(section));
            table = child.as_table_like_mut().ok_or(SettingFact::NotATable {
                name: parent.clone(),
            })?;
        }
        if let (Some(old), Some(new)) = (
            table.get(name).and_then(Item::as_value),
            item.as_value_mut(),
        ) {
            *new.decor_mut() = old.decor().clone();
        }
        match (item, table.get_mut(name)) {
            (Item::None, _) => drop(table.remove(name)),
            (item, Some(old)) => *old = item,
            (item, None) => drop(table.insert(name, item)),
        }
        spelling::correct::<T>(self.toml.as_item_mut());
        Ok(())
    }
}

/// Reads typed text as the JSON Schema `types` of its setting ask.
fn typed(text: &str, types: &[String]) -> Result<Value, Message> {
    let takes = |wanted: &str| types.iter().any(|found| found == wanted);
    let literal = text.trim().parse::<Value>().ok();
    Ok(match literal {
        Some(list @ Value::Array(_)) if takes("array") => list,
        _ if takes("array") => text
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .collect(),
        _ if takes("boolean") => match text.trim().to_lowercase().as_str() {
            "true" | "on" | "yes" => true.into(),
            "false" | "off" | "no" => false.into(),
            _ => text.into(),
        },
        _ if takes("string") => text.into(),
        Some(number @ Value::Integer(_)) if takes("integer") || takes("number") => number,
        Some(number @ Value::Float(_)) if takes("number") => number,
        _ if takes("number") => {
            number::<f64>(text).ok_or(SettingFact::NotANumber { text: text.into() })?
        }
        _ if takes("integer") => {
            number::<i64>(text).ok_or(SettingFact::NotAWholeNumber { text: text.into() })?
        }
        Some(table @ Value::InlineTable(_)) => table,
        _ if takes("object") => {
            return Err(SettingFact::IsASection.into());
        }
        literal => literal.unwrap_or_else(|| text.into()),
    })
}

/// A number that people write and TOML does not take: `.5`, `07`, or a Chinese keyboard's `０。５`.
fn number<N: FromStr + Into<Value>>(text: &str) -> Option<Value> {
    let plain = |c| match c {
        '０'..='９' => char::from_digit(c as u32 - '０' as u32, 10),
        '。' | '．' => Some('.'),
        _ => Some(c),
    };
    let text: String = text.trim().chars().filter_map(plain).collect();
    text.parse::<N>().ok().map(Into::into)
}

fn from_json(json: &serde_json::Value) -> Option<Value> {
    use serde_json::Value as Json;
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number
            .as_i64()
            .map(Value::from)
            .or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().filter_map(from_json).collect(),
        Json::Object(fields) => fields
            .iter()
            .filter_map(|(name, field)| Some((name.as_str(), from_json(field)?)))
            .collect(),
    })
}

/// Splits a dotted key. A route such as `local/gpt-4.1` stays whole without quotes.
pub(super) fn split_key(key: &str) -> Vec<String> {
    if let Ok(keys) = Key::parse(key) {
        return keys.iter().map(|key| key.get().to_owned()).collect();
    }
    let mut names: Vec<String> = Vec::new();
    let mut parts = key.split('.').filter(|part| !part.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let is_field =
            parts.peek().is_none() && part.chars().all(|c| c.is_alphabetic() || c == '_');
        match names.last_mut() {
            Some(route) if route.contains('/') && !is_field => *route = format!("{route}.{part}"),
            _ => names.push(part.to_owned()),
        }
    }
    names
}
