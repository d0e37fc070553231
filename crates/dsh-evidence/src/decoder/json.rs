//! JSON that is decoded only as far as it is wanted.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Any JSON value, borrowed as it was written; absent and null are alike.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Raw<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Raw<'a> {
    /// The JSON text, escapes and quotes included.
    pub fn json(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    pub fn is(self, word: &str) -> bool {
        self.json()
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            == Some(word)
    }

    pub fn has_text(self) -> bool {
        self.json().len() > 2 && self.json().starts_with('"')
    }

    /// The string, if it is one.
    pub fn string(self) -> Option<String> {
        let json = Some(self.json()).filter(|json| json.starts_with('"'))?;
        // As bytes, since JavaScript writes half a surrogate pair where it cuts an emoji.
        serde_json::Deserializer::from_str(json)
            .deserialize_bytes(Lossy)
            .ok()
    }

    pub fn text(self) -> String {
        self.string().unwrap_or_default()
    }

    /// The value as a `T`, if it has that shape.
    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    /// A count or a time, which JavaScript may write with a fraction.
    pub fn number(self) -> Option<u64> {
        let json = self.0?.get();
        json.parse()
            .ok()
            .or_else(|| json.parse::<f64>().ok().map(|number| number as u64))
    }
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        // Inside a string, a byte order mark is content.
        let (text, _) = encoding_rs::UTF_8.decode_without_bom_handling(bytes);
        Ok(text.into_owned())
    }
}

/// What is kept of the items of a list, which are not kept themselves.
pub(super) trait Fold<'de>: Default {
    type Item: Deserialize<'de>;

    fn push(&mut self, item: Self::Item);
}

/// A list, folded as it is read; null is an empty one.
#[derive(Default)]
pub(super) struct Folded<F>(pub F);

impl<'de, F: Fold<'de>> Deserialize<'de> for Folded<F> {
    fn deserialize<D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        list.deserialize_any(Self::default())
    }
}

impl<'de, F: Fold<'de>> Visitor<'de> for Folded<F> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut items: S) -> Result<Self, S::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
        }
        Ok(self)
    }
}
