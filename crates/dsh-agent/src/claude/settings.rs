//! The part of the user's and the project's Claude Code settings that is passed on.
//!
//! `--restricted` drops all settings files, since they can start programs and widen rights.

use std::path::Path;

use dsh_evidence::redact::is_secret_name;
use serde_json::{Map, Value};

use crate::Environment;
use crate::vendor::{read_settings, real};

/// Commands of the user's that get a key.
const HELPERS: [&str; 4] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
];
const CHOICES: [&str; 4] = ["forceLoginMethod", "model", "modelOverrides", "effortLevel"];
const PROJECT_FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

#[derive(Default)]
pub(super) struct UserSettings {
    /// Those that choose the account and the model.
    pub carried_over: Map<String, Value>,
    pub deny: Vec<String>,
    pub secrets: Vec<String>,
}

impl UserSettings {
    /// Reads those in `folder`. Their variables move into `environment`.
    pub fn read(folder: &Path, environment: &mut Environment) -> Self {
        let mut settings = parse(&folder.join("settings.json"));
        let mut secrets = Vec::new();
        let variables = settings.get("env").and_then(Value::as_object);
        for (name, value) in variables.into_iter().flatten() {
            let value = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            environment.set(name, &value);
            secrets.extend(is_secret_name(name).then_some(value));
        }
        let deny = deny_rules(&settings, folder, None);
        settings.retain(|name, _| HELPERS.contains(&&**name) || CHOICES.contains(&&**name));
        Self {
            carried_over: settings,
            deny,
            secrets,
        }
    }

    pub fn helpers(&self) -> impl Iterator<Item = &str> {
        HELPERS
            .iter()
            .filter_map(|name| self.carried_over.get(*name)?.as_str())
    }
}

/// The `permissions.deny` rules of the project at `folder`, whose files `locate` finds.
pub(super) fn project_deny_rules(
    folder: &Path,
    locate: impl Fn(&Path) -> Option<std::path::PathBuf>,
) -> Vec<String> {
    let files = PROJECT_FILES.iter();
    files
        .filter_map(|name| locate(&folder.join(name)))
        .flat_map(|file| deny_rules(&parse(&file), folder, Some(folder)))
        .collect()
}

/// Rules that keep the file tools from a file or folder, by its own name and through links.
pub(super) fn rules_hiding(path: &Path) -> Vec<String> {
    let mut rules = vec![pattern(path), pattern(&real(path))];
    rules.dedup();
    let rules = rules.iter();
    rules.map(|pattern| format!("Read({pattern})")).collect()
}

fn parse(file: &Path) -> Map<String, Value> {
    serde_json::from_str(&read_settings(file).unwrap_or_default()).unwrap_or_default()
}

/// A pattern `/x` starts at `anchor`, which a rule loses when it moves to another file. A relative
/// one starts at the working folder, which may be below the `project` that it was written for.
fn deny_rules(settings: &Map<String, Value>, anchor: &Path, project: Option<&Path>) -> Vec<String> {
    let listed = settings
        .get("permissions")
        .and_then(|it| it["deny"].as_array());
    let mut rules = Vec::new();
    for rule in listed.into_iter().flatten().filter_map(Value::as_str) {
        let file_rule = (rule.split_once('('))
            .filter(|(tool, _)| ["Read", "Edit", "Write", "Glob", "Grep"].contains(tool))
            .filter(|(_, path)| !path.starts_with("//") && !path.starts_with('~'));
        match file_rule {
            Some((tool, path)) if path.starts_with('/') => {
                rules.push(format!("{tool}({}{path}", pattern(anchor)));
            }
            Some((tool, path)) => {
                rules.push(rule.to_owned());
                let path = path.trim_start_matches("./");
                rules.extend(project.map(|root| format!("{tool}({}/{path}", pattern(root))));
            }
            None => rules.push(rule.to_owned()),
        }
    }
    rules
}

/// An absolute path as a pattern that matches only itself. Windows' `C:\a` is `//c/a`.
fn pattern(path: &Path) -> String {
    let mut text = path.to_string_lossy().into_owned();
    if cfg!(windows)
        && let Some((drive, rest)) = text.split_once(':')
    {
        text = format!("/{}{}", drive.to_lowercase(), rest.replace('\\', "/"));
    }
    let mut pattern = String::from("/");
    for character in text.chars() {
        if r"\*?[]".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}
