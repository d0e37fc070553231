//! How much of a change a reviewer was shown.

use serde::{Deserialize, Serialize};

const NAMED_FILES: usize = 10;

/// The parts of a diff that were reviewed, and the files that were not.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ReviewCoverage"))]
#[non_exhaustive]
pub struct Coverage {
    /// The parts that got an answer.
    pub parts: usize,
    /// The changed files whose diff the reviewer did not see whole.
    pub unread: Vec<UnreadFile>,
}

/// A changed file that was not reviewed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct UnreadFile {
    /// Its path in the workspace.
    pub path: String,
    /// Why not.
    pub why: Unread,
}

/// Why a file was not reviewed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unread {
    /// It is a picture, font, sound or film.
    Media,
    /// It is likely a secret.
    Secret,
    /// It is some other binary file.
    Binary,
    /// It does not fit the parts that a review may have.
    TooLarge,
    /// Its part got no answer.
    NoAnswer,
    /// Some of its new code was masked along with a secret.
    Masked,
}

impl Coverage {
    /// Names the unread files that keep a review from passing. Outside a gate, a secret file is
    /// usually the author's own `.env`, and no part of the change.
    pub(crate) fn gap(&self, is_gate: bool) -> Option<String> {
        let counts = |why| why != Unread::Media && (is_gate || why != Unread::Secret);
        Some(format!("Not reviewed: {}.", self.names(counts)?))
    }

    pub(super) fn note(&self) -> Option<String> {
        Some(format!(
            "the reviewer was not shown {}",
            self.names(|_| true)?
        ))
    }

    fn names(&self, counts: impl Fn(Unread) -> bool) -> Option<String> {
        let files: Vec<_> = self.unread.iter().filter(|file| counts(file.why)).collect();
        let named = files
            .iter()
            .take(NAMED_FILES)
            .map(|UnreadFile { path, why }| {
                let why = match why {
                    Unread::Media => "a picture or the like",
                    Unread::Secret => "a likely secret",
                    Unread::Binary => "binary",
                    Unread::TooLarge => "too large",
                    Unread::NoAnswer => "its part got no answer",
                    Unread::Masked => "code in it was masked as a secret",
                };
                format!("{path} ({why})")
            });
        let more =
            (files.len() > NAMED_FILES).then(|| format!("{} more", files.len() - NAMED_FILES));
        let names: Vec<String> = named.chain(more).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}
