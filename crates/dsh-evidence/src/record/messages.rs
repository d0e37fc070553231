//! How records hold messages. The documented fields have the terminal's words, as strings. The facts
//! behind them are in fields beside those, which only dshx reads, to word them for a page.

use dsh_words::{Language, Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Check, Failure, FailureKind, Notice, Round, Run};

/// Defines a list of messages, to be flattened into its record as two fields.
macro_rules! messages {
    ($(#[$about:meta])* $list:ident, $stored:ident = $stored_name:literal, $texts:ident, $facts:ident) => {
        $(#[$about])*
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[serde(from = $stored_name, into = $stored_name)]
        #[schemars(!from, !into, description = "")]
        pub struct $list {
            $(#[$about])*
            #[schemars(with = "Vec<String>")]
            #[cfg_attr(feature = "ts", ts(as = "Vec<String>"))]
            $texts: Vec<Message>,
        }

        #[derive(Serialize, Deserialize)]
        struct $stored {
            $texts: Vec<String>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            $facts: Vec<Value>,
        }

        impl From<$stored> for $list {
            fn from(stored: $stored) -> Self {
                let mut facts = stored.$facts.into_iter();
                let restore = |text| Message::restore(text, facts.next().unwrap_or_default());
                stored.$texts.into_iter().map(restore).collect()
            }
        }

        impl From<$list> for $stored {
            fn from(list: $list) -> Self {
                let mut facts: Vec<Value> = list.iter().map(Message::stored_fact).collect();
                if facts.iter().all(Value::is_null) {
                    facts.clear();
                }
                Self {
                    $texts: list.$texts.into_iter().map(String::from).collect(),
                    $facts: facts,
                }
            }
        }

        impl $list {
            /// Adds one.
            pub fn push(&mut self, message: impl Into<Message>) {
                self.$texts.push(message.into());
            }

            /// Adds several.
            pub fn extend(&mut self, messages: impl IntoIterator<Item = impl Into<Message>>) {
                self.$texts.extend(messages.into_iter().map(Into::into));
            }
        }

        impl<T: Into<Message>> FromIterator<T> for $list {
            fn from_iter<I: IntoIterator<Item = T>>(messages: I) -> Self {
                Self {
                    $texts: messages.into_iter().map(Into::into).collect(),
                }
            }
        }

        impl std::ops::Deref for $list {
            type Target = Vec<Message>;

            fn deref(&self) -> &Vec<Message> {
                &self.$texts
            }
        }

        impl std::ops::DerefMut for $list {
            fn deref_mut(&mut self) -> &mut Vec<Message> {
                &mut self.$texts
            }
        }
    };
}

messages! {
    /// What a reader should know, such as a check that already passed.
    Warnings, StoredWarnings = "StoredWarnings", warnings, warning_facts
}

messages! {
    /// What the user should know, such as uncommitted work that went in too.
    Notes, StoredNotes = "StoredNotes", notes, note_facts
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredFailure {
    kind: FailureKind,
    message: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    fact: Value,
}

impl From<StoredFailure> for Failure {
    fn from(stored: StoredFailure) -> Self {
        Self::new(stored.kind, Message::restore(stored.message, stored.fact))
    }
}

impl From<Failure> for StoredFailure {
    fn from(failure: Failure) -> Self {
        Self {
            kind: failure.kind,
            fact: failure.message.stored_fact(),
            message: failure.message.into(),
        }
    }
}

impl Check {
    /// Its output. Where dshx wrote that, to say why it did not run, the message has the fact.
    pub fn message(&self) -> Message {
        let own = self.why_not_run.clone().filter(|why| *why == self.output);
        own.unwrap_or_else(|| self.output.as_str().into())
    }

    /// Puts dshx's own words in the place of its output.
    pub fn explain(&mut self, why_not_run: impl Into<Message>) {
        let why_not_run = why_not_run.into();
        self.output = why_not_run.to_string();
        self.why_not_run = Some(why_not_run);
    }

    fn word_for_page(&mut self, language: Language) {
        self.output = self.message().on_page(language);
        self.why_not_run = None;
    }
}

impl Warnings {
    /// A page's words for `notices` and then for these, each said once.
    pub fn on_page(&self, notices: &[Notice], language: Language) -> Vec<String> {
        let notices = notices.iter().cloned().map(Message::from);
        let mut all = Vec::new();
        for message in notices.chain(self.iter().cloned()) {
            let words = message.on_page(language);
            if !all.contains(&words) {
                all.push(words);
            }
        }
        all
    }
}

impl Round {
    /// Gives all its messages a page's words, and tells its notices among its warnings.
    /// The result is for showing, not for storing.
    pub fn word_for_page(&mut self, language: Language) {
        self.warnings = Warnings::from_iter(self.warnings.on_page(&self.notices, language));
        self.base_check.word_for_page(language);
        for adoption in self.earlier_adoptions.iter_mut().chain(&mut self.adoption) {
            let notes = adoption.notes.iter();
            adoption.notes = notes.map(|note| note.on_page(language)).collect();
        }
        for run in &mut self.candidates {
            run.word_for_page(language);
        }
    }
}

impl Run {
    /// As [`Round::word_for_page`].
    pub fn word_for_page(&mut self, language: Language) {
        self.warnings = Warnings::from_iter(self.warnings.on_page(&self.notices, language));
        let of_turns = self.turns.iter_mut().flat_map(|turn| &mut turn.failure);
        for failure in self.failure.iter_mut().chain(of_turns) {
            failure.message = failure.message.on_page(language).into();
        }
        for check in self.own_check.iter_mut().chain([&mut self.check]) {
            check.word_for_page(language);
        }
    }
}

#[cfg(test)]
mod tests {
    use dsh_words::{AdoptionFact, RoundFact};
    use serde_json::json;

    use super::*;
    use crate::record::Adoption;

    fn round() -> Round {
        let mut run = Run {
            failure: Some(Failure::new(FailureKind::Harness, RoundFact::SetupTimedOut)),
            notices: vec![Notice::SandboxRefusedNetwork],
            ..Run::default()
        };
        run.check.explain(RoundFact::SetupTimedOut);
        let mut round = Round {
            candidates: vec![run],
            ..Round::default()
        };
        round.warnings.push("from an earlier release");
        round.warnings.push(RoundFact::BaseCheckTimedOut);
        round.adoption = Some(Adoption {
            notes: Notes::from_iter([AdoptionFact::Detached]),
            ..Adoption::default()
        });
        round
    }

    #[test]
    fn json_has_the_terminals_words_as_strings() {
        let json = json!(round());

        assert_eq!(
            json["warnings"],
            json!([
                "from an earlier release",
                "the check runs out of time on the untouched base; raise --check-timeout"
            ])
        );
        assert_eq!(
            json["adoption"]["notes"],
            json!(["HEAD is detached, so the commit is on no branch"])
        );
        assert_eq!(
            json["candidates"][0]["failure"]["message"],
            "the setup command ran out of time; raise --check-timeout"
        );
    }

    #[test]
    fn a_stored_round_is_worded_for_a_page() {
        let stored = serde_json::to_string(&round()).unwrap();

        for (language, field, network) in [
            (Language::English, "Time for each check", "“Network”"),
            (Language::Chinese, "每次检查和准备的时限", "“网络”"),
        ] {
            let mut round: Round = serde_json::from_str(&stored).unwrap();
            round.word_for_page(language);

            let shown = serde_json::to_string(&round).unwrap();
            assert!(!shown.contains("--"), "{shown}");
            assert_eq!(shown.matches(field).count(), 3, "{shown}");
            assert_eq!(round.warnings[0], "from an earlier release");
            assert!(round.candidates[0].warnings[0].contains(network));
            let is_chinese = !round.adoption.unwrap().notes[0].is_ascii();
            assert_eq!(is_chinese, language == Language::Chinese);
        }
    }
}
