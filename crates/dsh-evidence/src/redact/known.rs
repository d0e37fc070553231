//! The exact secret values that a run was given.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::assignment::{is_path, is_placeholder};
use super::names::{holds_credential, is_description, is_secret_name, is_upper_case};
use super::{Found, KNOWN_SECRET, assignment, rules};

/// Larger files are data, not settings, and are not searched for secrets.
const MAX_FILE_LEN: usize = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct KnownValues {
    values: BTreeSet<String>,
    /// Built at the first search, so that adding many files stays cheap.
    finder: OnceLock<AhoCorasick>,
}

impl KnownValues {
    pub(super) fn add(&mut self, value: &str) {
        let value = value.trim();
        let is_word = value.chars().all(|c| c.is_ascii_alphabetic());
        if value.len() < if is_word { 8 } else { 6 } {
            return;
        }
        self.finder.take();
        self.values.insert(value.to_owned());
        // Tool arguments are JSON text, in which quotes and newlines are escaped.
        let quoted = Value::from(value).to_string();
        self.values.insert(quoted[1..quoted.len() - 1].to_owned());
        // A tool that numbers or indents lines shows a key's lines apart.
        let lines = value.lines().map(str::trim);
        let telling = lines.filter(|line| line.len() >= 16 && !line.starts_with("-----"));
        self.values.extend(telling.map(str::to_owned));
    }

    pub(super) fn add_variable(&mut self, name: &str, value: &str) {
        if is_secret_name(name) {
            self.add_setting(value);
        }
        self.add_shaped(value);
    }

    pub(super) fn add_file(&mut self, contents: &[u8]) {
        if contents.len() > MAX_FILE_LEN {
            return;
        }
        let text = encoding_rs::UTF_8.decode(contents).0;
        if text.contains('\0') {
            return;
        }
        self.add_shaped(&text);
        if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(&text) {
            return self.add_json("", &json);
        }
        let mut named = Vec::new();
        assignment::find(&text, &mut named);
        for secret in named {
            self.add(&text[secret.range]);
        }
        text.split(['\n', '\r'])
            .for_each(|line| self.add_line(line));
        let token = text.trim();
        if token.len() >= 12 && !token.contains(char::is_whitespace) && !token.contains('=') {
            self.add_setting(token);
        }
    }

    fn add_json(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) => self.add_variable(name, text),
            Value::Array(items) => items.iter().for_each(|item| self.add_json(name, item)),
            Value::Object(fields) => fields.iter().for_each(|(key, v)| self.add_json(key, v)),
            _ => {}
        }
    }

    /// One line of `.env`, YAML or INI.
    fn add_line(&mut self, line: &str) {
        let Some((left, value)) = line.split_once(['=', ':']) else {
            return;
        };
        // The last word skips `export`, a list's dash and a comment sign.
        let name = left.split_whitespace().next_back().unwrap_or_default();
        let is_variable = line[left.len()..].starts_with('=') && is_upper_case(name);
        let value = value.trim();
        let quoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.rsplit_once(quote));
        let value = quoted.or(value.split_once(" #")).map_or(value, |(v, _)| v);
        // A variable in an ignored file is private unless its name or form says otherwise.
        let is_opaque = value.len() >= 12 && !value.contains(' ') && !value.contains("://");
        let is_code = !is_variable && quoted.is_none() && value.contains(['(', ' ']);
        if (holds_credential(name) && !is_code)
            || (is_variable && is_opaque && !is_description(name))
        {
            self.add_setting(value);
        }
    }

    fn add_setting(&mut self, value: &str) {
        if !is_path(value) && !is_placeholder(value) {
            self.add(value);
        }
    }

    /// Adds what the pattern rules find, such as the password in `DATABASE_URL`.
    fn add_shaped(&mut self, text: &str) {
        let mut found = Vec::new();
        rules::find(text, &mut found);
        for Found { range, kind } in found {
            let secret = &text[range];
            let password = rules::url_password(secret).filter(|_| kind == rules::CREDENTIAL_URL);
            self.add(password.unwrap_or(secret));
        }
    }

    pub(super) fn find(&self, text: &str, found: &mut Vec<Found>) {
        if self.values.is_empty() {
            return;
        }
        let finder = self.finder.get_or_init(|| {
            AhoCorasick::new(&self.values).expect("secrets are far smaller than 2 GB")
        });
        for secret in finder.find_overlapping_iter(text) {
            match found.last_mut() {
                Some(last) if last.kind == KNOWN_SECRET && secret.start() < last.range.end => {
                    last.range = last.range.start.min(secret.start())..secret.end();
                }
                _ => found.push(Found {
                    range: secret.range(),
                    kind: KNOWN_SECRET,
                }),
            }
        }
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
