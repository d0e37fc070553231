//! A result's error and warnings are strings in JSON. The facts behind them word them for a page.

use dsh_words::{Language, Message};
use serde::{Deserialize, Serialize};

use super::Consultation;

/// The messages behind a result's strings.
#[derive(Debug, Clone, Default)]
pub(crate) struct Facts(Vec<Message>);

impl Facts {
    /// Keeps the message, and returns its text.
    pub fn keep(&mut self, message: impl Into<Message>) -> String {
        let message = message.into();
        let text = message.to_string();
        self.0.push(message);
        text
    }

    /// The message that has this text.
    pub fn behind(&self, text: &str) -> Message {
        let kept = self.0.iter().find(|message| *message == text);
        kept.cloned().unwrap_or_else(|| text.into())
    }
}

/// Results are compared by their strings, so one that was stored equals itself.
impl PartialEq for Facts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// An error or a warning as a page shows it. A chat's card is logged once, and read in either language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PageWords {
    /// The string that these words replace.
    pub text: String,
    /// In English.
    pub en: String,
    /// In Chinese.
    pub zh: String,
}

impl Consultation {
    /// Adds [`Consultation::page_words`]. What another program said has none.
    #[must_use]
    pub fn for_page(mut self) -> Self {
        let texts = self.error.iter().chain(&self.meta.warnings);
        let messages = texts.map(|text| self.facts.behind(text));
        let words = messages
            .filter(|message| message.fact().is_some())
            .map(|message| PageWords {
                en: message.on_page(Language::English),
                zh: message.on_page(Language::Chinese),
                text: message.into(),
            });
        self.page_words = Some(words.collect());
        self
    }
}
