//! Merging a manifest: the base's runner settings with the rest of the candidate's.

use serde_json::{Map, Value};

use super::restore::{Change, Merged, Role};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Json,
    Toml,
}

impl Format {
    /// An empty text is an empty document.
    pub fn parse(self, text: &str) -> Option<Value> {
        let value = match self {
            _ if text.trim().is_empty() => Value::Object(Map::new()),
            Self::Json => serde_json::from_str(text).ok()?,
            Self::Toml => serde_json::to_value(toml::from_str::<toml::Table>(text).ok()?).ok()?,
        };
        value.is_object().then_some(value)
    }

    fn print(self, value: Value) -> Option<String> {
        match self {
            Self::Json => serde_json::to_string_pretty(&value).ok(),
            Self::Toml => toml::to_string(&serde_json::from_value::<toml::Table>(value).ok()?).ok(),
        }
    }
}

/// A manifest whose fields are being put back one by one.
pub(super) struct Fields {
    format: Format,
    pub base: Value,
    /// Starts as the candidate's version.
    pub merged: Value,
    candidate: Value,
    pub tampered: bool,
}

impl Fields {
    /// Merges a changed manifest. `restore` puts the runner's fields back, and `dependencies` picks
    /// the fields that list dependencies.
    pub fn merge(
        change: &Change,
        format: Format,
        restore: impl FnOnce(&mut Self),
        dependencies: impl Fn(&Value) -> Vec<Option<Value>>,
    ) -> Role {
        let (Some(base), Some(candidate)) = (
            format.parse(&change.before()),
            format.parse(&change.after()),
        ) else {
            // Mending a broken manifest may be the task. What breaks a sound one is put back.
            return match format.parse(&change.before()) {
                Some(_) => Role::Setting,
                None => Role::Dependencies,
            };
        };
        let mut fields = Self {
            format,
            base,
            merged: candidate.clone(),
            candidate,
            tampered: false,
        };
        restore(&mut fields);
        let mut merged = Merged {
            text: None,
            tampered: fields.tampered,
            dependencies_changed: dependencies(&fields.base) != dependencies(&fields.candidate),
        };
        if fields.merged == fields.base && fields.merged != fields.candidate {
            merged.text = Some(change.before());
        } else if fields.merged != fields.candidate {
            merged.text = fields.format.print(fields.merged);
            if merged.text.is_none() {
                return Role::Setting;
            }
        }
        Role::Manifest(merged)
    }

    /// Gives a field the base's value, or removes it if the base has none.
    pub fn restore(&mut self, path: &[&str]) {
        let wanted = get(&self.base, path);
        if wanted != get(&self.merged, path) {
            put(&mut self.merged, &self.base, path);
            self.tampered = true;
        }
    }

    /// Like [`Self::restore`], but a change to nothing but `harmless` keys is no tampering.
    pub fn restore_apart_from(&mut self, path: &[&str], harmless: &str) {
        let essence = |document| get(document, path).map(|table| without(table, harmless));
        let tampered = self.tampered || essence(&self.base) != essence(&self.merged);
        self.restore(path);
        self.tampered = tampered;
    }

    /// The keys that either version has in the table at `path`.
    pub fn keys(&self, path: &[&str]) -> Vec<String> {
        let mut keys = keys(&self.base, path);
        keys.extend(self::keys(&self.merged, path));
        keys.sort();
        keys.dedup();
        keys
    }
}

fn without(value: &Value, key: &str) -> Value {
    let Some(table) = value.as_object() else {
        return value.clone();
    };
    let rest = table.iter().filter(|(name, _)| *name != key);
    rest.map(|(name, inner)| (name.clone(), without(inner, key)))
        .collect()
}

pub(super) fn get<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, key| value.get(key))
}

pub(super) fn keys(value: &Value, path: &[&str]) -> Vec<String> {
    let table = get(value, path).and_then(Value::as_object);
    table.into_iter().flat_map(Map::keys).cloned().collect()
}

/// The fields at these dotted paths.
pub(super) fn pick(value: &Value, paths: &[&str]) -> Vec<Option<Value>> {
    let field = |path: &&str| get(value, &path.split('.').collect::<Vec<_>>()).cloned();
    paths.iter().map(field).collect()
}

fn put(target: &mut Value, source: &Value, path: &[&str]) {
    let Some((key, rest)) = path.split_first() else {
        *target = source.clone();
        return;
    };
    if !target.is_object() {
        *target = Value::Object(Map::new());
    }
    let Value::Object(table) = target else { return };
    let inner_source = source.get(key);
    if rest.is_empty() && inner_source.is_none() {
        table.shift_remove(*key);
        return;
    }
    let inner = table.entry(*key).or_insert(Value::Null);
    put(inner, inner_source.unwrap_or(&Value::Null), rest);
    if inner_source.is_none() && inner.as_object().is_some_and(Map::is_empty) {
        table.shift_remove(*key);
    }
}

/// Merges a file that is a list of sections: the candidate's, with the base's in place of those
/// that `is_setting` picks. `essence` is what of a section is compared.
pub(super) fn sections(
    before: &[&str],
    after: &[&str],
    is_setting: impl Fn(&str) -> bool,
    essence: impl Fn(&str) -> String,
) -> Merged {
    let settings = |sections: &[&str]| -> Vec<String> {
        let settings = sections.iter().filter(|section| is_setting(section));
        settings.map(|section| essence(section)).collect()
    };
    if settings(before) == settings(after) {
        return Merged::default();
    }
    // Order can matter, so each of the base's sections takes the place of one of the candidate's.
    let mut originals = before.iter().filter(|section| is_setting(section));
    let mut merged = Vec::new();
    for section in after {
        match is_setting(section) {
            true => merged.extend(originals.next()),
            false => merged.push(section),
        }
    }
    merged.extend(originals);
    let lines = merged.iter().map(|text| text.trim_end_matches('\n'));
    Merged {
        text: Some(lines.map(|text| format!("{text}\n")).collect()),
        tampered: true,
        dependencies_changed: false,
    }
}

/// A text without its white space, for comparing.
pub(super) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}
