//! Masking secrets and home paths in text and in decoded JSON.
//!
//! ```
//! use dsh_evidence::redact::Redactor;
//!
//! let redactor = Redactor::new().with_values(["correct-horse-42"]);
//! assert_eq!(
//!     redactor.mask("cd /home/ada/app && login correct-horse-42"),
//!     "cd ~/app && login [REDACTED:known_secret]",
//! );
//! assert_eq!(redactor.mask("password = input()"), "password = input()");
//! ```

mod assignment;
mod home;
mod known;
mod names;
mod rules;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use home::Homes;
use known::KnownValues;
pub use names::is_secret_name;

const MARKER_START: &str = "[REDACTED:";
const KNOWN_SECRET: &str = "known_secret";
const NAMED_CREDENTIAL: &str = "named_credential";
const PRIVATE_KEY: &str = "private_key";
const HOME_PATH: &str = "home_path";

/// Masking one match can expose another beside it. Text that still does so
/// after this many passes is masked whole, which keeps the time linear.
const MAX_PASSES: usize = 6;

/// Replaces each secret with `[REDACTED:<kind>]` and each home folder with `~`.
///
/// Masking twice equals masking once, and takes time linear in the text.
/// Clones share their tables. The default masks nothing until it is given values.
#[derive(Clone, Default)]
pub struct Redactor {
    rules: bool,
    homes: Homes,
    known: Arc<KnownValues>,
}

/// How many values were masked, by kind. Zero does not prove that a text holds no secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Counts(BTreeMap<String, u64>);

/// A secret's place in a text.
struct Found {
    range: Range<usize>,
    kind: &'static str,
}

impl Redactor {
    /// For text that leaves the machine: every pattern rule, and anybody's home folder.
    pub fn new() -> Self {
        Self {
            rules: true,
            homes: Homes::any(),
            known: Arc::default(),
        }
    }

    /// For stored display text: only the values that it is given.
    pub fn exact() -> Self {
        Self::default()
    }

    /// Turns the pattern rules on, leaving home paths as they are.
    #[must_use]
    pub fn with_rules(mut self) -> Self {
        self.rules = true;
        self
    }

    /// Also masks this home folder, wherever it is.
    #[must_use]
    pub fn with_home(mut self, home: &Path) -> Self {
        self.homes.add(home);
        self
    }

    /// Leaves home paths as they are.
    #[cfg(all(feature = "report", feature = "session"))]
    pub(crate) fn without_homes(mut self) -> Self {
        self.homes = Homes::default();
        self
    }

    /// Also masks these values. Those too short to tell from ordinary words are ignored.
    #[must_use]
    pub fn with_values(mut self, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known = Arc::make_mut(&mut self.known);
        for value in values {
            known.add(value.as_ref());
        }
        self
    }

    /// Also masks the values of variables with secret names, and passwords inside URLs.
    #[must_use]
    pub fn with_env(
        mut self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        let known = Arc::make_mut(&mut self.known);
        for (name, value) in variables {
            known.add_variable(
                &name.as_ref().to_string_lossy(),
                &value.as_ref().to_string_lossy(),
            );
        }
        self
    }

    /// Also masks the secrets in a file's contents: `.env`, JSON, YAML, INI, a key or a bare token.
    #[must_use]
    pub fn with_file(mut self, contents: &[u8]) -> Self {
        Arc::make_mut(&mut self.known).add_file(contents);
        self
    }

    /// Masks a text.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.mask_counting(text, &mut Counts::default())
    }

    /// Masks a text and adds to `counts`. Markers left by an earlier masking count too.
    pub fn mask_counting<'t>(&self, text: &'t str, counts: &mut Counts) -> Cow<'t, str> {
        let mut masked = String::new();
        let mut copied = 0;
        let mut start = 0;
        let mut markers = markers(text);
        loop {
            let marker = markers.next();
            let end = marker.as_ref().map_or(text.len(), |m| m.range.start);
            if let Cow::Owned(part) = self.mask_part(&text[start..end], 1, counts) {
                masked.push_str(&text[copied..start]);
                masked.push_str(&part);
                copied = end;
            }
            let Some(marker) = marker else { break };
            counts.add(marker.kind, 1);
            start = marker.range.end;
        }
        if copied == 0 {
            return Cow::Borrowed(text);
        }
        Cow::Owned(masked + &text[copied..])
    }

    /// Masks every string of a decoded value, keys included, so the result is always valid JSON.
    /// With the rules on, a string under a key such as `api_key` is masked whole.
    pub fn mask_json(&self, value: &mut Value) -> Counts {
        let mut counts = Counts::default();
        self.mask_value(value, &mut counts);
        counts
    }

    fn mask_value(&self, value: &mut Value, counts: &mut Counts) {
        match value {
            Value::String(text) => self.mask_in_place(text, counts),
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.mask_value(item, counts)),
            Value::Object(fields) => {
                for (mut key, mut field) in std::mem::take(fields) {
                    self.mask_in_place(&mut key, counts);
                    self.mask_field(&key, &mut field, counts);
                    fields.insert(key, field);
                }
            }
            _ => {}
        }
    }

    fn mask_field(&self, key: &str, field: &mut Value, counts: &mut Counts) {
        match field {
            Value::String(text) if self.rules && names::holds_credential(key) => {
                let is_literal =
                    |text: &str| !text.contains(MARKER_START) && assignment::is_literal(key, text);
                if is_literal(&self.mask(text)) {
                    *text = marker(NAMED_CREDENTIAL);
                }
                self.mask_in_place(text, counts);
            }
            _ => self.mask_value(field, counts),
        }
    }

    fn mask_in_place(&self, text: &mut String, counts: &mut Counts) {
        if let Cow::Owned(masked) = self.mask_counting(text, counts) {
            *text = masked;
        }
    }

    /// Masks text without markers. Whatever stays was searched on its own and
    /// found clean, just as a later masking will search it: hence idempotence.
    fn mask_part<'t>(&self, text: &'t str, pass: usize, counts: &mut Counts) -> Cow<'t, str> {
        let secrets = self.find_secrets(text);
        let give_up = |counts: &mut Counts, kind| {
            counts.add(kind, 1);
            Cow::Owned(marker(kind))
        };
        let Some(first) = secrets.first() else {
            return match self.homes.shorten(text) {
                None => Cow::Borrowed(text),
                Some(_) if pass == MAX_PASSES => give_up(counts, HOME_PATH),
                Some((shortened, homes)) => {
                    counts.add(HOME_PATH, homes);
                    Cow::Owned(self.mask_part(&shortened, pass + 1, counts).into_owned())
                }
            };
        };
        if pass == MAX_PASSES {
            return give_up(counts, first.kind);
        }
        let mut masked = String::with_capacity(text.len());
        let mut start = 0;
        for secret in secrets {
            masked.push_str(&self.mask_part(&text[start..secret.range.start], pass + 1, counts));
            masked.push_str(&marker(secret.kind));
            counts.add(secret.kind, 1);
            start = secret.range.end;
        }
        masked.push_str(&self.mask_part(&text[start..], pass + 1, counts));
        Cow::Owned(masked)
    }

    /// The secrets in order. Overlapping ones are joined, so that no part of either stays.
    fn find_secrets(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        if self.rules {
            rules::find(text, &mut found);
        }
        self.known.find(text, &mut found);
        if self.rules {
            assignment::find(text, &mut found);
        }
        // The sort is stable: at one place, the most specific kind names the match.
        found.sort_by_key(|secret| secret.range.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
            }
            overlaps
        });
        found
    }

    /// The length of the longest end of `text` that begins a known value.
    pub(crate) fn begun_value_len(&self, text: &str) -> usize {
        self.known.begun_len(text)
    }

    /// The length of the longest start of `text` that ends a known value.
    pub(crate) fn ended_value_len(&self, text: &str) -> usize {
        self.known.ended_len(text)
    }
}

// Written out, so that a logged redactor does not print the secrets it holds.
impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Redactor")
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}

impl Counts {
    /// The number of masked values of all kinds.
    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// Each kind that was seen, with its count, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(kind, count)| (kind.as_str(), *count))
    }

    fn add(&mut self, kind: &str, count: u64) {
        *self.0.entry(kind.to_owned()).or_default() += count;
    }
}

fn marker(kind: &str) -> String {
    format!("{MARKER_START}{kind}]")
}

/// The markers already in a text. Only our own kinds count, so a secret cannot pose as one.
fn markers(text: &str) -> impl Iterator<Item = Found> {
    memchr::memmem::find_iter(text.as_bytes(), MARKER_START).filter_map(|start| {
        let rest = &text[start + MARKER_START.len()..];
        let kind = [KNOWN_SECRET, NAMED_CREDENTIAL, PRIVATE_KEY, HOME_PATH]
            .into_iter()
            .chain(rules::kinds())
            .find(|kind| rest.strip_prefix(kind).is_some_and(|r| r.starts_with(']')))?;
        let range = start..start + MARKER_START.len() + kind.len() + 1;
        Some(Found { range, kind })
    })
}
