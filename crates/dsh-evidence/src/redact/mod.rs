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
mod calls;
mod colour;
mod columns;
mod commands;
mod fingerprints;
mod home;
mod known;
mod lists;
mod names;
mod nearby;
mod pem;
mod repeats;
mod rules;
mod sources;
mod tokens;
mod value;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use dsh_words::Message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Home;
pub(crate) use colour::Uncoloured;
use home::Homes;
use known::KnownValues;
pub use names::is_secret_name;
use repeats::Notes;
use sources::Source;

const MARKER_START: &str = "[REDACTED:";
const KNOWN_SECRET: &str = "known_secret";
const NAMED_CREDENTIAL: &str = "named_credential";
const PRIVATE_KEY: &str = "private_key";
const RANDOM_TOKEN: &str = "random_token";
const VENDOR_TOKEN: &str = "vendor_token";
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
    remembered: Option<Arc<fingerprints::Finder>>,
    notes: Option<Notes>,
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

impl Found {
    fn new(range: Range<usize>, kind: &'static str) -> Self {
        Self { range, kind }
    }

    /// Of overlapping matches, the least vague names them all.
    fn vagueness(&self) -> u8 {
        match self.kind {
            RANDOM_TOKEN => 4,
            NAMED_CREDENTIAL => 3,
            VENDOR_TOKEN => 2,
            KNOWN_SECRET => 1,
            _ => 0,
        }
    }

    /// The secret itself: of a login in a URL, only the password.
    fn value<'t>(&self, text: &'t str) -> &'t str {
        let secret = &text[self.range.clone()];
        let password = rules::url_password(secret).filter(|_| self.kind == rules::CREDENTIAL_URL);
        password.unwrap_or(secret)
    }
}

impl Redactor {
    /// For text that leaves the machine: every pattern rule, and anybody's home folder.
    pub fn new() -> Self {
        Self::exact().with_rules().with_any_home()
    }

    /// For stored display text: only the values that it is given.
    pub fn exact() -> Self {
        Self::default()
    }

    /// Adds what text needs that leaves the machine: the pattern rules, and home folders.
    #[must_use]
    pub fn for_sharing(self) -> Self {
        let redactor = self.with_rules().with_any_home();
        match std::env::home_dir() {
            Some(home) => redactor.with_home(&home),
            None => redactor,
        }
    }

    /// Turns the pattern rules on, leaving home paths as they are.
    #[must_use]
    pub fn with_rules(mut self) -> Self {
        self.rules = true;
        self
    }

    /// Also masks what looks like anybody's home folder.
    #[must_use]
    pub fn with_any_home(mut self) -> Self {
        self.homes.add_any();
        self
    }

    /// Also masks this home folder, wherever it is.
    #[must_use]
    pub fn with_home(mut self, home: &Path) -> Self {
        self.homes.add(home);
        self
    }

    /// Leaves home paths as they are.
    #[must_use]
    pub fn without_homes(mut self) -> Self {
        self.homes = Homes::default();
        self
    }

    /// Masks the home paths that `other` masks.
    #[must_use]
    pub fn with_homes_of(mut self, other: &Self) -> Self {
        self.homes = other.homes.clone();
        self
    }

    /// Also masks these values. One that is also an ordinary word, such as `postgres`, is masked
    /// only where it is given as a password, and one of under 6 bytes not at all.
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
        self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        let mut source = Source::default();
        for (name, value) in variables {
            source.add_variable(
                &name.as_ref().to_string_lossy(),
                &value.as_ref().to_string_lossy(),
            );
        }
        self.with_values(source.into_secrets())
    }

    /// Also masks the secrets in a file's contents: `.env`, JSON, YAML, INI, a key or a bare token.
    #[must_use]
    pub fn with_file(self, contents: &[u8]) -> Self {
        let mut source = Source::default();
        source.add_file(contents);
        self.with_values(source.into_secrets())
    }

    /// Also masks the values that were [remembered](Self::remember) in `home`.
    #[must_use]
    pub fn with_remembered(mut self, home: &Home) -> Self {
        self.remembered = fingerprints::Finder::of(home).map(Arc::new);
        self
    }

    /// Stores keyed hashes of the known values in `home`, by which they can be masked once their source is gone.
    pub fn remember(&self, home: &Home) -> std::io::Result<()> {
        if self.known.is_empty() {
            return Ok(());
        }
        fingerprints::remember(home, &self.known)
    }

    /// Where a file's content has known or remembered values whole, in no order.
    pub fn find_known(&self, content: &[u8]) -> Vec<Range<usize>> {
        let mut places = self.known.find_whole(content);
        if let Some(remembered) = &self.remembered {
            places.extend(remembered.find_whole(content));
        }
        places
    }

    /// Where a text has secrets, in order.
    pub fn find(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let secrets = self.find_secrets(text).into_iter();
        secrets.map(|secret| secret.range)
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

    /// Masks a message's text and its fact.
    pub fn mask_message(&self, message: &Message) -> Message {
        message.edited(&|text| self.mask(text).into_owned())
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
            Value::String(text) if self.rules && assignment::is_secret_field(key, text) => {
                let masked = self.mask(text);
                if !masked.contains(MARKER_START) && assignment::is_secret_field(key, &masked) {
                    self.note(text);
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
        let mut found = self.find_each(text);
        if let Some(plain) = Uncoloured::of(text) {
            let hidden = self.find_each(&plain.text).into_iter();
            found.extend(hidden.map(|it| Found::new(plain.in_coloured(&it.range), it.kind)));
        }
        found.sort_by_key(|secret| secret.range.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
                if next.vagueness() < kept.vagueness() {
                    kept.kind = next.kind;
                }
            }
            overlaps
        });
        found
    }

    fn find_each(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        if self.rules {
            found = find_by_rules(text);
            found.retain(|secret| !value::is_example(secret.value(text)));
            found
                .iter()
                .for_each(|secret| self.note(secret.value(text)));
        }
        self.known.find(text, &mut found);
        if let Some(remembered) = &self.remembered {
            remembered.find(text, &mut found);
        }
        found
    }

    /// Where a known value begins, in a text that another program may have cut in the middle of it.
    pub(crate) fn cut_value_start(&self, text: &str) -> Option<usize> {
        self.known.begun_before(text).map(|range| range.start)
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

/// Secrets that need no name.
fn find_by_shape(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    pem::find(text, &mut found);
    rules::find(text, &mut found);
    tokens::find(text, &mut found);
    found
}

fn find_by_rules(text: &str) -> Vec<Found> {
    let mut found = find_by_shape(text);
    assignment::find(text, &mut found);
    calls::find(text, &mut found);
    columns::find(text, &mut found);
    commands::find(text, &mut found);
    lists::find(text, &mut found);
    nearby::find_in_prose(text, &mut found);
    found
}

/// Where the markers in a text are.
pub(crate) fn marker_places(text: &str) -> impl Iterator<Item = Range<usize>> {
    markers(text).map(|marker| marker.range)
}

fn marker(kind: &str) -> String {
    format!("{MARKER_START}{kind}]")
}

/// The markers already in a text. Only our own kinds count, so a secret cannot pose as one.
fn markers(text: &str) -> impl Iterator<Item = Found> {
    memchr::memmem::find_iter(text.as_bytes(), MARKER_START).filter_map(|start| {
        let rest = &text[start + MARKER_START.len()..];
        let kind = [
            KNOWN_SECRET,
            NAMED_CREDENTIAL,
            PRIVATE_KEY,
            RANDOM_TOKEN,
            VENDOR_TOKEN,
            HOME_PATH,
        ]
        .into_iter()
        .chain(rules::kinds())
        .find(|kind| rest.strip_prefix(kind).is_some_and(|r| r.starts_with(']')))?;
        let range = start..start + MARKER_START.len() + kind.len() + 1;
        Some(Found { range, kind })
    })
}
