//! The secrets in an agent's own files, and the one change to them that a run may make.

use std::fs;
use std::path::{Path, PathBuf};

use dsh_evidence::event::now_ms;
use dsh_evidence::store::write_atomically;
use serde_json::{Map, Value};

use crate::keys::dotenv;
use crate::vendor::real;

const LARGEST_FILE: u64 = 256 << 10;
/// Agents renew a token some minutes before it expires.
const EARLIEST_RENEWAL_MS: f64 = 600_000.0;
const SHORTEST_SECRET: usize = 12;

/// A file of the user's with a token that expires, and the copy that a run got.
///
/// Renewing a token can end the old one, so a renewal that stayed in the copy would log the user out.
pub(super) struct Login {
    path: PathBuf,
    copy: PathBuf,
    lent: Value,
}

impl Login {
    pub fn new(path: &Path, copy: &Path) -> Option<Self> {
        let lent = read(copy).filter(has_expiry)?;
        Some(Self {
            path: real(path),
            copy: copy.to_owned(),
            lent,
        })
    }

    pub fn is_at(&self, copy: &Path) -> bool {
        self.copy == copy
    }

    pub fn return_if_renewed(&self) {
        // The agent may have put a link in its place.
        if real(&self.copy) == self.copy
            && let Some(now) = read(&self.copy).filter(|now| *now != self.lent)
            && is_renewal(&self.lent, &now, now_ms() as f64)
            && read_as(&self.path, &self.copy).as_ref() == Some(&self.lent)
            && let Err(error) =
                fs::read(&self.copy).and_then(|it| write_atomically(&self.path, &it))
        {
            tracing::warn!(%error, "a renewed login was not saved");
        }
    }
}

fn read(file: &Path) -> Option<Value> {
    read_as(file, file)
}

/// Reads a small file in the format that the ending of `name` tells.
fn read_as(file: &Path, name: &Path) -> Option<Value> {
    let found = fs::metadata(file).ok()?;
    if !found.is_file() || found.len() > LARGEST_FILE {
        return None;
    }
    let text = || crate::vendor::read_settings(file);
    match name.extension()?.to_str()? {
        "json" | "jsonc" => serde_json::from_str(&text()?).ok(),
        "yaml" | "yml" => serde_norway::from_str(&text()?).ok(),
        _ => None,
    }
}

fn expiry_ms(fields: &Map<String, Value>) -> Option<f64> {
    let times = fields.iter().filter(|(name, _)| name.starts_with("expir"));
    let time = times
        .filter_map(|(_, time)| time.as_f64())
        .reduce(f64::max)?;
    // A count of seconds would reach this only in the year 5138.
    Some(if time < 1e11 { time * 1e3 } else { time })
}

fn has_expiry(value: &Value) -> bool {
    let fields = value.as_object();
    fields.is_some_and(|it| expiry_ms(it).is_some() || it.values().any(has_expiry))
}

/// Whether all that changed is tokens that were due, each for one that lasts longer.
fn is_renewal(old: &Value, new: &Value, now_ms: f64) -> bool {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return old == new;
    };
    let is_due = expiry_ms(old).is_some_and(|time| time < now_ms + EARLIEST_RENEWAL_MS);
    let was_renewed = is_due && expiry_ms(new) > expiry_ms(old);
    old.keys().chain(new.keys()).all(|name| {
        let (was, is) = (old.get(name), new.get(name));
        let is_token = ["access", "refresh", "token", "expir"]
            .iter()
            .any(|word| name.to_ascii_lowercase().contains(word));
        let is_plain =
            is.is_some_and(|it| it.is_number() || it.as_str().is_some_and(|it| !it.is_empty()));
        was_renewed && is_token && is_plain
            || was
                .zip(is)
                .is_some_and(|(was, is)| is_renewal(was, is, now_ms))
    })
}

/// The keys and tokens in one of an agent's files.
pub(super) fn secrets_in(file: &Path) -> Vec<String> {
    let mut named = Vec::new();
    if file.ends_with(".env") {
        named = dotenv(file);
    } else if let Some(value) = read(file) {
        collect("", &value, &mut named);
    }
    let is_secret = |(name, value): &(String, String)| {
        let name = name.to_ascii_lowercase();
        let endings = ["key", "token", "secret", "access", "refresh"];
        // Settings often name a variable or a file in place of the key.
        let is_reference = value.starts_with(['$', '{'])
            || value
                .bytes()
                .all(|it| it.is_ascii_uppercase() || it == b'_');
        endings.iter().any(|it| name.ends_with(it))
            && value.len() >= SHORTEST_SECRET
            && !value.contains(' ')
            && !is_reference
    };
    let secrets = named.into_iter().filter(is_secret);
    secrets.map(|(_, value)| value).collect()
}

fn collect(name: &str, value: &Value, named: &mut Vec<(String, String)>) {
    match value {
        Value::String(text) => named.push((name.into(), text.clone())),
        Value::Array(items) => items.iter().for_each(|it| collect("", it, named)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, it)| collect(name, it, named)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_token_that_was_due_may_change() {
        let file = |expires: u64, access: &str, url: &str, key: &str| {
            json!({
                "a": { "type": "oauth", "access": access, "expires": expires, "url": url },
                "b": { "type": "api", "key": key },
            })
        };
        let (now, past, later) = (2e12, 1_999_000_000_000, 2_000_003_600_000);
        let due = file(past, "old", "u", "k");

        assert!(is_renewal(&due, &file(later, "new", "u", "k"), now));
        for damaged in [
            file(past, "new", "u", "k"),
            file(later, "", "u", "k"),
            file(later, "new", "elsewhere", "k"),
            file(later, "new", "u", "other"),
            json!({}),
        ] {
            assert!(!is_renewal(&due, &damaged, now), "{damaged}");
        }
        let fresh = file(later, "old", "u", "k");
        assert!(!is_renewal(&fresh, &file(later + 1, "new", "u", "k"), now));
    }
}
