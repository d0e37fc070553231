//! Serde's errors hold only text, so the fact behind a refused value travels beside them.

use std::cell::Cell;

use crate::Message;

thread_local! {
    static REFUSAL: Cell<Option<Message>> = const { Cell::new(None) };
}

/// The text for serde's error, with which a type refuses a value. [`catch_refusal`] gets the fact.
pub fn refuse_value(why: impl Into<Message>) -> String {
    let why = why.into();
    let text = why.to_string();
    REFUSAL.set(Some(why));
    text
}

/// Runs `deserialize`. Its error is the last value that was refused, or else serde's own text.
pub fn catch_refusal<T>(deserialize: impl FnOnce() -> Result<T, String>) -> Result<T, Message> {
    REFUSAL.set(None);
    deserialize().map_err(|text| REFUSAL.take().unwrap_or(text.into()))
}
