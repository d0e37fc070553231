//! A fact, together with the terminal's words for it.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::wording::{Surface, Worded};
use crate::{Fact, GeneralFact, Language};

/// An error or a warning. As a string it is the terminal's words, which JSON output has too.
/// To act on it, match on [`Message::fact`].
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Message {
    text: String,
    /// Its words for the terminal are always `text`.
    fact: Option<Box<Fact>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Both { text: String, fact: Value },
}

impl Message {
    /// What git, the system or another program said. It reads the same in every language.
    pub fn verbatim(text: impl ToString) -> Self {
        text.to_string().into()
    }

    /// The fact, unless it is text from elsewhere or from a release that stored none.
    pub fn fact(&self) -> Option<&Fact> {
        self.fact.as_deref()
    }

    /// The words for a page in a browser.
    pub fn on_page(&self, language: Language) -> String {
        self.as_sentence(self.words(Surface::Page(language)))
    }

    /// The words for a report. It is read away from DSH Web too, so its English names the terminal's flags.
    pub fn in_report(&self, language: Language) -> String {
        match language {
            Language::English => self.as_sentence(self.text.clone()),
            Language::Chinese => self.on_page(language),
        }
    }

    fn as_sentence(&self, mut words: String) -> String {
        // A name, such as a path or dshx's own, keeps its letter case.
        let starts_with_name = || {
            let chinese = self.words(Surface::Page(Language::Chinese));
            chinese.as_bytes().first() == words.as_bytes().first()
        };
        if !starts_with_name()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        words
    }

    /// The same, followed by a way out.
    pub fn with_hint(self, hint: impl Into<Self>) -> Self {
        let way_out = hint.into();
        Self::from(GeneralFact::WithHint {
            cause: self,
            way_out,
        })
    }

    /// Passes its text and every string of its fact through `edit`, such as a mask or a cut.
    /// If the two then disagree the fact is dropped, so it never holds what the text has lost.
    pub fn edited(&self, edit: &dyn Fn(&str) -> String) -> Self {
        let text = edit(&self.text);
        if text == self.text {
            return self.clone();
        }
        let mut fact = self.stored_fact();
        edit_strings(&mut fact, edit);
        Self::restore(text, fact)
    }

    /// The fact as JSON, to be stored beside the text; null if there is none.
    pub fn stored_fact(&self) -> Value {
        serde_json::to_value(&self.fact).unwrap_or_default()
    }

    /// The message with this text. It gets the fact only if this release words that fact the same,
    /// so facts can change from release to release, and stored text still opens.
    pub fn restore(text: String, fact: Value) -> Self {
        let fact = serde_json::from_value::<Box<Fact>>(fact).ok();
        Self {
            fact: fact.filter(|fact| fact.words(Surface::Terminal) == text),
            text,
        }
    }
}

fn edit_strings(value: &mut Value, edit: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = edit(text),
        Value::Array(items) => items.iter_mut().for_each(|it| edit_strings(it, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|it| edit_strings(it, edit)),
        _ => {}
    }
}

impl Worded for Message {
    fn words(&self, surface: Surface) -> String {
        match &self.fact {
            Some(fact) if surface != Surface::Terminal => fact.words(surface),
            _ => self.text.clone(),
        }
    }
}

impl From<Fact> for Message {
    fn from(fact: Fact) -> Self {
        Self {
            text: fact.words(Surface::Terminal),
            fact: Some(Box::new(fact)),
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, fact: None }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Cow<'_, str>> for Message {
    fn from(text: Cow<'_, str>) -> Self {
        text.into_owned().into()
    }
}

impl From<Message> for String {
    fn from(message: Message) -> Self {
        message.text
    }
}

impl From<Stored> for Message {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => text.into(),
            Stored::Both { text, fact } => Self::restore(text, fact),
        }
    }
}

impl From<Message> for Stored {
    fn from(message: Message) -> Self {
        match message.stored_fact() {
            Value::Null => Self::Text(message.text),
            fact => Self::Both {
                text: message.text,
                fact,
            },
        }
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for Message {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Message {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.text, formatter)
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, formatter)
    }
}

impl std::error::Error for Message {}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Message {
    fn eq(&self, other: &T) -> bool {
        self.text == other.as_ref()
    }
}

impl Eq for Message {}

impl Ord for Message {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl PartialOrd for Message {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{AdoptionFact, Items, Notice, RoundFact};

    fn unprepared(cause: &str) -> Message {
        let cause = RoundFact::ConflictMarkers {
            files: Items::of(&[cause]),
        };
        RoundFact::TreeNotPrepared {
            cause: cause.into(),
        }
        .into()
    }

    #[test]
    fn each_surface_gets_its_own_way_out() {
        let refusal = Message::from(AdoptionFact::HoldsSecret {
            id: "r1".into(),
            label: "a".into(),
            notice: Notice::HoldsSecret {
                files: (1..=10).map(|n| n.to_string()).collect(),
            }
            .into(),
        });

        assert!(refusal.contains("7, 8, and 2 more\nhint: "), "{refusal}");
        assert!(refusal.ends_with("`dshx adopt r1 a --allow-secrets`"));
        let english = refusal.on_page(Language::English);
        assert!(english.starts_with("Candidate a was not"), "{english}");
        assert!(english.ends_with("“Commit it with the secret”"));
        let chinese = refusal.on_page(Language::Chinese);
        assert!(chinese.contains("7、8，另有 2 项\n提示："), "{chinese}");
        assert!(!chinese.contains("secret"), "{chinese}");
    }

    #[test]
    fn a_page_keeps_the_letter_case_of_names_and_of_foreign_text() {
        let ended = Message::from(RoundFact::EndedUnsaved);
        assert!(ended.on_page(Language::English).starts_with("dshx "));
        let foreign = Message::verbatim("npm failed");
        assert_eq!(foreign.on_page(Language::English), "npm failed");
        assert_eq!(foreign.on_page(Language::Chinese), "npm failed");
    }

    #[test]
    fn a_report_has_the_terminals_english_as_a_sentence() {
        let refusal = Message::from(RoundFact::OfflineUnconfined);
        let english = refusal.in_report(Language::English);
        assert!(english.starts_with("Only the sandbox") && english.contains("--no-sandbox"));
        let foreign = Message::verbatim("npm failed");
        assert_eq!(foreign.in_report(Language::English), "npm failed");
    }

    #[test]
    fn a_mask_reaches_nested_facts() {
        let masked = unprepared("hunter2.txt").edited(&|text| text.replace("hunter2", "***"));

        let stored = serde_json::to_string(&masked).unwrap();
        assert!(!stored.contains("hunter2"), "{stored}");
        let read: Message = serde_json::from_str(&stored).unwrap();
        assert!(
            read.on_page(Language::Chinese)
                .ends_with("冲突标记：***.txt")
        );
    }

    #[test]
    fn a_fact_never_keeps_what_its_text_has_lost() {
        let by_context = |text: &str| text.replace("markers in hunter2", "markers in ***");
        let cut = |text: &str| text.chars().take(20).collect();

        for edit in [&by_context as &dyn Fn(&str) -> String, &cut] {
            let edited = unprepared("hunter2").edited(edit);
            assert!(!edited.on_page(Language::Chinese).contains("hunter2"));
            assert!(!serde_json::to_string(&edited).unwrap().contains("hunter2"));
        }
    }

    #[test]
    fn text_of_another_release_opens_without_its_fact() {
        let unknown = json!({"text": "old words", "fact": {"round": "since_removed"}});
        let reworded = json!({"text": "old words", "fact": {"round": "ended_unsaved"}});

        for stored in [json!("old words"), unknown, reworded] {
            let message: Message = serde_json::from_value(stored).unwrap();
            assert_eq!(message.on_page(Language::Chinese), "old words");
        }
    }
}
