//! The part of the user's Codex settings that chooses the account and the model.
//!
//! The file as a whole must be ignored, because the trust that it gives a repository starts that
//! repository's MCP servers outside the sandbox.

use toml::{Table, Value};

use crate::Environment;

const CARRIED_OVER: [&str; 12] = [
    "analytics",
    "chatgpt_base_url",
    "cli_auth_credentials_store",
    "feedback",
    "forced_login_method",
    "model",
    "model_catalog_json",
    "model_context_window",
    "model_provider",
    "model_reasoning_effort",
    "openai_base_url",
    "windows",
];
/// How a candidate finds its instructions.
const INSTRUCTIONS: [&str; 4] = [
    "developer_instructions",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
    "project_root_markers",
];
/// The keys of a provider that every Codex knows.
const PLAIN_PROVIDER_KEYS: [&str; 7] = [
    "base_url",
    "env_http_headers",
    "env_key",
    "name",
    "query_params",
    "requires_openai_auth",
    "wire_api",
];

/// The user's settings for a candidate's instructions.
pub(super) fn instructions(user: &Table) -> Table {
    let mut settings = user.clone();
    settings.retain(|name, _| INSTRUCTIONS.contains(&name));
    settings
}

/// The table of the chosen provider.
pub(super) fn provider(settings: &Table) -> Option<&Table> {
    let id = settings.get("model_provider")?.as_str()?;
    settings.get("model_providers")?.get(id)?.as_table()
}

/// The settings with which to ask Codex for keys that it does not know, if there may be any. The
/// texts of those keys are left out, as one may be a secret.
pub(super) fn doubtful(settings: &Table) -> Option<Table> {
    let is_plain = |key: &str| PLAIN_PROVIDER_KEYS.contains(&key);
    if provider(settings)?.keys().all(|key| is_plain(key)) {
        return None;
    }
    let mut settings = settings.clone();
    let providers = settings.get_mut("model_providers")?.as_table_mut()?;
    let keys = providers
        .iter_mut()
        .filter_map(|(_, provider)| provider.as_table_mut());
    for (key, value) in keys.flat_map(Table::iter_mut) {
        if value.is_str() && !is_plain(key) {
            *value = "".into();
        }
    }
    Some(settings)
}

/// Removes the key that Codex refuses in `error`. Returns whether there was one.
pub(super) fn remove_refused(settings: &mut Table, error: &str) -> bool {
    let named = error.split_once("unknown configuration field `");
    let Some((path, _)) = named.and_then(|(_, rest)| rest.split_once('`')) else {
        return false;
    };
    remove(settings, path)
}

/// In `path`, `*` stands for a name of the user's.
fn remove(table: &mut Table, path: &str) -> bool {
    if table.remove(path).is_some() {
        return true;
    }
    let Some((first, rest)) = path.split_once('.') else {
        return false;
    };
    let named = table
        .iter_mut()
        .filter(|(name, _)| first == "*" || *name == first);
    named
        .filter_map(|(_, value)| value.as_table_mut())
        .any(|inner| remove(inner, rest))
}

/// Why Codex could not confine its commands on Windows. Its other mode cannot limit reading.
pub(super) fn windows_refusal(settings: &Table) -> Option<&'static str> {
    let mode = settings
        .get("windows")
        .and_then(|it| it.get("sandbox")?.as_str());
    mode.is_none_or(|mode| mode == "unelevated").then_some(
        "on Windows, Codex can be confined only with `sandbox = \"elevated\"` under `[windows]` in \
         its config.toml; start `codex` once to set that up, or run dshx in WSL 2",
    )
}

/// The settings to pass on. Their secrets move into `environment` and `secrets`, since any user
/// of the machine can read a command line.
pub(super) fn carry_over(
    mut user: Table,
    environment: &mut Environment,
    secrets: &mut Vec<String>,
) -> Table {
    let profile = user.get("profile").and_then(Value::as_str);
    if let Some(profile) = profile.and_then(|name| user.get("profiles")?.get(name)?.as_table()) {
        user.extend(profile.clone());
    }
    let mut hide = |secret: Value| {
        let name = format!("DSHX_CODEX_SECRET_{}", secrets.len());
        let secret = secret.as_str().unwrap_or_default();
        environment.set(&name, secret);
        secrets.push(secret.to_owned());
        Value::from(name)
    };
    let id = user
        .get("model_provider")
        .and_then(Value::as_str)
        .map(str::to_owned);
    let provider = id
        .as_ref()
        .and_then(|id| user.get("model_providers")?.get(id)?.as_table().cloned());
    user.retain(|name, _| CARRIED_OVER.contains(&name));
    if let (Some(id), Some(mut provider)) = (id, provider) {
        if let Some(token) = provider.remove("experimental_bearer_token") {
            provider.entry("env_key").or_insert_with(|| hide(token));
        }
        if let Some(Value::Table(headers)) = provider.remove("http_headers")
            && let Value::Table(named) = provider
                .entry("env_http_headers")
                .or_insert(Table::new().into())
        {
            named.extend(
                headers
                    .into_iter()
                    .map(|(header, value)| (header, hide(value))),
            );
        }
        user.insert(
            "model_providers".into(),
            Table::from_iter([(id, provider.into())]).into(),
        );
    }
    user
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_needs_a_sandbox_that_can_limit_reading() {
        let is_refused = |user: &str| {
            let (mut environment, mut secrets) = (Environment::default(), Vec::new());
            let settings = carry_over(user.parse().unwrap(), &mut environment, &mut secrets);
            windows_refusal(&settings).is_some()
        };
        assert!(is_refused("") && is_refused("[windows]\nsandbox = 'unelevated'"));
        assert!(!is_refused("[windows]\nsandbox = 'elevated'"));
    }
}
