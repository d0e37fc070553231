//! The part of the user's Codex settings that chooses the account and the model.
//!
//! The file as a whole must be ignored, because the trust that it gives a repository starts that
//! repository's MCP servers outside the sandbox.

use toml::{Table, Value};

use crate::Environment;

const CARRIED_OVER: [&str; 11] = [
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
];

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
