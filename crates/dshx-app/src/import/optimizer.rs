//! The settings file of `dsh-capability-optimizer`.

use dsh_consult::ConsultSettings;
use dsh_consult::role::{self, RoleProblem, Roles};
use serde::Deserialize;
use serde_json::Value;

use super::{Imported, Skipped};

const BACKEND: &str = "claude-code";
const CLAUDE_PROGRAM: &str = "programs.claude";
const BACKEND_FIELDS: [&str; 9] = [
    "cliPath",
    "model",
    "fallbackModel",
    "effort",
    "timeoutMs",
    "maxTurns",
    "maxPanelRoles",
    "maxBudgetUsd",
    "extraArgs",
];

/// Reads a settings file of `dsh-capability-optimizer`, version 1 or 2; `None` if it is not one.
/// A field that cannot be used costs only itself.
pub fn from_optimizer(file: &Value) -> Option<Imported> {
    let fields = file.as_object()?;
    let known = |name: &str| fields.contains_key(name);
    // `model` and `timeoutMs` alone could as well be another plugin's.
    let is_ours = ["backends", "autoConsult", "roles"].into_iter().any(known)
        || BACKEND_FIELDS.into_iter().any(known)
            && !["provider", "mode", "scoreThreshold", "reasoningEffort"]
                .into_iter()
                .any(known);
    if !is_ours {
        return None;
    }
    let mut import = Import::default();
    if let Some(version) = file["version"].as_u64().filter(|version| *version > 2) {
        import.skip(
            "version",
            format!("version {version} is newer than 2, so nothing was read"),
        );
        return Some(import.done);
    }
    for (name, value) in fields {
        match name.as_str() {
            "version" => {}
            "autoConsult" => import.each(name, value, Import::auto_field),
            "backends" => import.each(name, value, |import, path, name, backend| match name {
                BACKEND => import.each(path, backend, Import::backend_field),
                _ => import.skip(path, "the old plugin ran only claude-code"),
            }),
            _ => import.backend_field(name, name, value),
        }
    }
    Some(import.done)
}

#[derive(Default)]
struct Import {
    done: Imported,
    /// The `[consult]` section so far, against which each new value is tried.
    section: Value,
}

impl Import {
    fn skip(&mut self, field: &str, reason: impl ToString) {
        self.done.skipped.push(Skipped {
            field: field.to_owned(),
            reason: reason.to_string(),
        });
    }

    fn each(&mut self, path: &str, table: &Value, read: impl Fn(&mut Self, &str, &str, &Value)) {
        match table.as_object() {
            Some(fields) => fields
                .iter()
                .for_each(|(name, value)| read(self, &format!("{path}.{name}"), name, value)),
            None => self.skip(path, "it is not an object"),
        }
    }

    /// Takes `value` as the setting `consult.KEY…` if the section is still valid with it.
    fn set(&mut self, field: &str, key: &[&str], value: Value) -> bool {
        let value = value
            .as_str()
            .map_or(value.clone(), |text| text.trim().into());
        if value.is_null() || value == "" {
            return false;
        }
        let mut section = self.section.clone();
        *key.iter()
            .fold(&mut section, |table, name| &mut table[name]) = value.clone();
        if let Err(error) = ConsultSettings::deserialize(&section) {
            self.skip(field, error);
            return false;
        }
        self.section = section;
        self.done
            .values
            .push((format!("consult.{}", key.join(".")), value));
        true
    }

    fn backend_field(&mut self, path: &str, name: &str, value: &Value) {
        let (key, value) = match (name, value) {
            ("model", _) => ("model", value.clone()),
            ("fallbackModel", _) => ("fallback", value.clone()),
            ("effort", _) => ("effort", word(value)),
            ("maxTurns", _) => ("max_turns", number(value)),
            ("maxPanelRoles", _) => ("max_panel_roles", number(value)),
            ("maxBudgetUsd", _) => ("max_cost_usd", number(value)),
            ("timeoutMs", _) => match number(value).as_u64() {
                Some(ms) => ("timeout", format!("{ms}ms").into()),
                None => return self.skip(path, "it is not a whole number of milliseconds"),
            },
            ("cliPath", Value::String(program)) => {
                let program = Some(program.trim()).filter(|program| !program.is_empty());
                return self
                    .done
                    .values
                    .extend(program.map(|p| (CLAUDE_PROGRAM.to_owned(), p.into())));
            }
            ("extraArgs", Value::Array(arguments)) if arguments.is_empty() => return,
            ("extraArgs", _) => return self.skip(path, "extra flags could undo the confinement"),
            ("roles", Value::Array(roles)) => return self.roles(path, roles),
            ("cliPath" | "roles", _) => return self.skip(path, "it has the wrong type"),
            _ => return self.skip(path, "there is no such setting"),
        };
        self.set(path, &[key], value);
    }

    fn roles(&mut self, path: &str, roles: &[Value]) {
        let mut names: Vec<String> = Vec::new();
        let mut disabled = Vec::new();
        for (index, role) in roles.iter().enumerate() {
            let path = format!("{path}[{index}]");
            let name = slug(role["name"].as_str().unwrap_or_default());
            if names.contains(&name) {
                self.skip(&path, RoleProblem::Duplicate(name));
            } else if self.set(&path, &["roles", &name, "enabled"], true.into()) {
                self.each(&path, role, |import, path, field, value| {
                    import.role_field(path, &name, field, value)
                });
                // Its models are Claude's, whichever expert becomes the default later.
                let own = &self.section["roles"][&name];
                if own["model"].is_string() || own["fallback"].is_string() {
                    self.set(&path, &["roles", &name, "agent"], "claude".into());
                }
                if role["enabled"] == false {
                    disabled.push((format!("{path}.enabled"), name.clone()));
                }
                names.push(name);
            }
        }
        // The old list was complete: a built-in role that is not in it had been removed.
        let removed = Roles::default().all().into_iter().map(|role| role.name);
        let removed = removed.filter(|name| !names.is_empty() && !names.contains(name));
        disabled.extend(removed.map(|name| (path.to_owned(), name)));
        // Last, because one role must be enabled at every step.
        for (path, name) in disabled {
            if self.set(&path, &["roles", &name, "enabled"], false.into()) {
                let enabled = (format!("consult.roles.{name}.enabled"), Value::Bool(true));
                self.done.values.retain(|value| *value != enabled);
            }
        }
    }

    fn role_field(&mut self, path: &str, role: &str, field: &str, value: &Value) {
        let (key, value) = match field {
            "name" => return,
            "enabled" if value.is_boolean() => return,
            "outputKind" => ("output", word(value)),
            "effort" => ("effort", word(value)),
            "systemPrompt" => ("prompt", value.clone()),
            "fallbackModel" => ("fallback", value.clone()),
            "label" | "description" | "model" | "enabled" => (field, value.clone()),
            _ => return self.skip(path, "there is no such setting"),
        };
        self.set(path, &["roles", role, key], value);
    }

    fn auto_field(&mut self, path: &str, name: &str, value: &Value) {
        let (key, value) = match (name, value) {
            ("mode", _) if word(value) == "required" => ("mode", "hard-remind".into()),
            ("mode", _) => ("mode", word(value)),
            ("capPerRole", _) => ("cap_per_role", number(value)),
            ("enabled", Value::Array(keys)) => {
                let roles = keys.iter().filter_map(|key| {
                    let role = key.as_str().and_then(|key| match key.split_once(':') {
                        Some((backend, role)) => (backend == BACKEND).then_some(role),
                        None => Some(key),
                    });
                    if role.is_none() {
                        self.skip(path, format!("{key} is not a role of claude-code"));
                    }
                    role.map(slug)
                });
                ("roles", roles.collect())
            }
            ("enabled", _) => return self.skip(path, "it is not a list"),
            _ => return self.skip(path, "there is no such setting"),
        };
        self.set(path, &["auto", key], value);
    }
}

/// One of a fixed set of words, in any letter case.
fn word(value: &Value) -> Value {
    value
        .as_str()
        .map_or_else(|| value.clone(), |text| text.trim().to_lowercase().into())
}

/// A number, also in quotes, and a whole one also as `8.0`.
fn number(value: &Value) -> Value {
    let quoted = value.as_str().and_then(|text| text.trim().parse().ok());
    match quoted.or(value.as_f64()) {
        Some(whole) if whole == whole as i64 as f64 => (whole as i64).into(),
        Some(number) if number.is_finite() => number.into(),
        _ => value.clone(),
    }
}

/// A role's name as dshx allows it: `Security review` becomes `security-review`.
fn slug(name: &str) -> String {
    let words = name
        .split(|c| !role::fits_a_name(c))
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn one_bad_field_of_an_old_file_costs_only_that_field() {
        let backend = json!({
            "cliPath": "/opt/claude", "model": " opus ", "fallbackModel": "", "effort": "ultra", "timeoutMs": 90_000.0,
            "maxTurns": -1, "maxPanelRoles": "6", "extraArgs": ["--add-dir", "/"],
            "roles": [
                { "name": "reviewer", "enabled": false },
                { "name": "安全", "outputKind": "poem", "systemPrompt": "Find holes.", "fallbackModel": "haiku" },
                { "name": "" },
                { "name": "API v2.review" },
            ],
        });
        let auto = json!({ "enabled": ["claude-code:安全", "reviewer"], "mode": "required", "capPerRole": 99 });
        let mut flat = backend.clone();
        flat["autoConsult"] = auto.clone();
        let nested =
            json!({ "version": 2, "backends": { "claude-code": backend }, "autoConsult": auto });

        for old in [flat, nested] {
            let imported = from_optimizer(&old).unwrap();
            let expected = json!({
                "programs.claude": "/opt/claude", "consult.model": "opus", "consult.timeout": "90000ms",
                "consult.max_panel_roles": 6, "consult.roles.安全.enabled": true,
                "consult.roles.安全.prompt": "Find holes.", "consult.roles.安全.fallback": "haiku",
                "consult.roles.安全.agent": "claude", "consult.roles.api-v2-review.enabled": true,
                "consult.roles.reviewer.enabled": false, "consult.roles.advisor.enabled": false,
                "consult.roles.designer.enabled": false,
                "consult.auto.roles": ["安全", "reviewer"], "consult.auto.mode": "hard-remind",
            });
            assert_eq!(Value::from_iter(imported.values), expected);
            let skipped: Vec<_> = imported
                .skipped
                .iter()
                .map(|skipped| skipped.field.trim_start_matches("backends.claude-code."))
                .collect();
            assert_eq!(
                skipped,
                [
                    "effort",
                    "maxTurns",
                    "extraArgs",
                    "roles[1].outputKind",
                    "roles[2]",
                    "autoConsult.capPerRole"
                ]
            );
        }
        assert_eq!(
            from_optimizer(&json!({ "provider": "p", "model": "m" })),
            None
        );
    }
}
