//! Which values of an environment or a settings file are secrets.

use serde_json::Value;

use super::names::{holds_credential, is_description, is_secret_name, is_upper_case};
use super::value::{is_password_like, is_path, is_placeholder, is_token};
use super::{find_by_rules, find_by_shape};

/// Larger files are data, not settings, and are not searched for secrets.
const MAX_FILE_LEN: usize = 1 << 20;

/// The secrets of one source, as it is read.
#[derive(Default)]
pub(super) struct Source {
    secrets: Vec<String>,
    /// Names of users, hosts and databases. A password that repeats one is a local default.
    settings: Vec<String>,
}

impl Source {
    pub(super) fn into_secrets(mut self) -> Vec<String> {
        self.settings.sort();
        self.secrets
            .retain(|secret| is_token(secret) || self.settings.binary_search(secret).is_err());
        self.secrets
    }

    pub(super) fn add_variable(&mut self, name: &str, value: &str) {
        if is_secret_name(name) {
            self.add_setting(value);
        } else if is_description(name) {
            self.settings.push(value.to_owned());
        }
        // Such as the password in `DATABASE_URL`.
        let shaped = find_by_shape(value);
        (self.secrets).extend(shaped.iter().map(|found| found.value(value).to_owned()));
    }

    pub(super) fn add_file(&mut self, contents: &[u8]) {
        if contents.len() > MAX_FILE_LEN {
            return;
        }
        let text = encoding_rs::UTF_8.decode(contents).0;
        if text.contains('\0') {
            return;
        }
        let found = find_by_rules(&text);
        (self.secrets).extend(found.iter().map(|found| found.value(&text).to_owned()));
        if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(&text) {
            return self.add_json("", &json);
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
        let is_code = !is_variable && quoted.is_none() && value.contains(['(', ' ']);
        if is_description(name) {
            self.settings.push(value.to_owned());
        } else if (holds_credential(name) && !is_code) || (is_variable && is_opaque(name, value)) {
            self.add_setting(value);
        }
    }

    fn add_setting(&mut self, value: &str) {
        if !is_path(value) && !is_placeholder(value) {
            self.secrets.push(value.to_owned());
        }
    }
}

/// A variable in an ignored file is private unless it reads like a name, an address or a version.
fn is_opaque(name: &str, value: &str) -> bool {
    let is_name = value.contains(['-', '_', '.', '/', ':', ',']);
    let is_public = name.contains("PUBLIC") || name.contains("PUBLISHABLE");
    let is_private = is_token(value) || (value.len() >= 12 && !is_name && is_password_like(value));
    is_private && !is_public && !value.contains(' ') && !value.contains("://")
}
