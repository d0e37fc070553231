//! The exact secret values that a run was given.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::value::{is_ordinary, is_password_like};
use super::{Found, KNOWN_SECRET, nearby};

const SHORTEST: usize = 6;
/// How much of a value that a cut left is looked for.
const MAX_FRAGMENT_LEN: usize = 256;

#[derive(Clone, Default)]
pub(super) struct KnownValues {
    values: BTreeSet<String>,
    /// Values such as `postgres`, which are masked only where they are given as a password.
    words: BTreeSet<String>,
    /// Built at the first search, so that adding many files stays cheap.
    index: OnceLock<Index>,
}

#[derive(Clone)]
struct Index {
    /// Finds `values`, and after them `words`.
    finder: AhoCorasick,
    /// `values`, each from its end.
    reversed: BTreeSet<Vec<u8>>,
}

impl KnownValues {
    pub(super) fn add(&mut self, value: &str) {
        let value = value.trim();
        if value.len() < SHORTEST {
            return;
        }
        self.index.take();
        if is_ordinary(value) {
            self.words.insert(value.to_owned());
            return;
        }
        self.values.insert(value.to_owned());
        // Tool arguments are JSON text, in which quotes and newlines are escaped.
        let quoted = Value::from(value).to_string();
        self.values.insert(quoted[1..quoted.len() - 1].to_owned());
        // A tool that numbers or indents lines shows a key's lines apart.
        let lines = value.lines().map(str::trim);
        let telling = lines.filter(|line| line.len() >= 16 && !line.contains([' ', '\t']));
        self.values.extend(telling.map(str::to_owned));
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(String::as_str)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty() && self.words.is_empty()
    }

    /// `None` while there is nothing to find.
    fn index(&self) -> Option<&Index> {
        let build = || Index {
            finder: AhoCorasick::new(self.values.iter().chain(&self.words))
                .expect("secrets are far smaller than 2 GB"),
            reversed: (self.values().map(|value| value.bytes().rev().collect())).collect(),
        };
        (!self.is_empty()).then(|| self.index.get_or_init(build))
    }

    /// Finds whole values, and words that are given as a password.
    pub(super) fn find_whole(&self, content: &[u8]) -> Vec<Range<usize>> {
        let index = self.index().into_iter();
        let all = index.flat_map(|index| index.finder.find_overlapping_iter(content));
        let is_given = |word: Range<usize>| {
            let before = &content[word.start.saturating_sub(nearby::REACH)..word.start];
            let after = &content[word.end..content.len().min(word.end + 1)];
            nearby::is_given_as_secret(
                &String::from_utf8_lossy(before),
                &String::from_utf8_lossy(after),
            )
        };
        let values =
            all.filter(|it| it.pattern().as_usize() < self.values.len() || is_given(it.range()));
        values.map(|secret| secret.range()).collect()
    }

    /// Finds values, what a cut left of them, and words that are given as a password.
    pub(super) fn find(&self, text: &str, found: &mut Vec<Found>) {
        let Some(index) = self.index() else { return };
        let first = found.len();
        for secret in index.finder.find_overlapping_iter(text) {
            let is_word = secret.pattern().as_usize() >= self.values.len();
            if is_word
                && !nearby::is_given_as_secret(&text[..secret.start()], &text[secret.end()..])
            {
                continue;
            }
            match found[first..].last_mut() {
                Some(last) if secret.start() < last.range.end => {
                    last.range = last.range.start.min(secret.start())..secret.end();
                }
                _ => found.push(Found::new(secret.range(), KNOWN_SECRET)),
            }
        }
        for (at, mark) in text.match_indices("…").chain(text.match_indices("...")) {
            let fragments = [
                self.begun_before(&text[..at]),
                index.ended_after(text, at + mark.len()),
            ];
            found.extend(
                fragments
                    .into_iter()
                    .flatten()
                    .map(|range| Found::new(range, KNOWN_SECRET)),
            );
        }
    }

    /// The start of a value, at the end of a text that was cut there.
    pub(super) fn begun_before(&self, text: &str) -> Option<Range<usize>> {
        let text = text
            .strip_suffix(['[', '(', '<'])
            .unwrap_or(text)
            .trim_end();
        if text.ends_with('.') {
            return None;
        }
        let near = text.bytes().rev().take(MAX_FRAGMENT_LEN);
        let word = text.len() - near.take_while(u8::is_ascii_graphic).count();
        let is_start = |at: &usize| *at == word || !text.as_bytes()[at - 1].is_ascii_alphanumeric();
        let begins_value = |at: &usize| {
            let fragment = &text[*at..];
            let from = (Bound::Included(fragment), Bound::Unbounded);
            let next = self.values.range::<str, _>(from).next();
            next.is_some_and(|value| value.starts_with(fragment)) && is_password_like(fragment)
        };
        let start = (word..text.len()).filter(is_start).find(begins_value)?;
        Some(start..text.len())
    }

    /// The length of the longest end of `text` that begins a value.
    pub(super) fn begun_len(&self, text: &str) -> usize {
        let begun = self.splits().filter(|(start, _)| text.ends_with(start));
        begun.map(|(start, _)| start.len()).max().unwrap_or(0)
    }

    /// The length of the longest start of `text` that ends a value.
    pub(super) fn ended_len(&self, text: &str) -> usize {
        let ended = self.splits().filter(|(_, end)| text.starts_with(end));
        ended.map(|(_, end)| end.len()).max().unwrap_or(0)
    }

    /// Every way to cut a value in two.
    fn splits(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values
            .iter()
            .flat_map(|value| value.char_indices().map(|(at, _)| value.split_at(at)))
    }
}

impl Index {
    /// The end of a value, just after a cut at `cut`.
    fn ended_after(&self, text: &str, cut: usize) -> Option<Range<usize>> {
        let rest = &text[cut..];
        let rest = rest
            .strip_prefix([']', ')', '>'])
            .unwrap_or(rest)
            .trim_start();
        let near = rest.bytes().take(MAX_FRAGMENT_LEN);
        let mut reversed: Vec<u8> = near
            .take_while(|b| b.is_ascii_graphic() && *b != b'.')
            .collect();
        reversed.reverse();
        let is_end = |len: &usize| !rest[*len..].starts_with(|c: char| c.is_ascii_alphanumeric());
        let ends_value = |len: &usize| {
            let fragment = &reversed[reversed.len() - len..];
            let next = self.reversed.range(fragment.to_vec()..).next();
            next.is_some_and(|value| value.starts_with(fragment)) && is_password_like(&rest[..*len])
        };
        let len = (SHORTEST..=reversed.len())
            .rev()
            .filter(is_end)
            .find(ends_value)?;
        let start = text.len() - rest.len();
        Some(start..start + len)
    }
}
