//! The scripted model as a provider of DSH.

use std::fs;
use std::io::{self, Write as _};
use std::path::Path;

use serde_json::json;
use tempfile::NamedTempFile;

/// The provider id under which the scripted models are saved.
pub const PROVIDER: &str = "scripted";
/// The name under which that provider's key is saved.
pub const KEY_VARIABLE: &str = "SCRIPTED_API_KEY";
/// That key. It opens nothing, and is distinctive enough to search records for.
pub const DUMMY_KEY: &str = "dummy-0f3a9c71e5b2d846";

/// Saves a provider, its key and a default model (the first) where DSH Web saves them.
///
/// It replaces the settings and keys of that home, so give it a scratch one.
pub fn save_routes(dsh_home: &Path, url: &str, models: &[String]) -> io::Result<()> {
    let efforts = json!({ "low": "low", "medium": "medium", "high": "high" });
    let listed: Vec<_> = models
        .iter()
        .map(|id| json!({ "id": id, "reasoningEfforts": efforts }))
        .collect();
    let provider = json!({
        "api": "openai-completions",
        "baseURL": format!("{url}/v1"),
        "apiKeyEnv": KEY_VARIABLE,
        // DSH's own five retries would make each scripted outage last 17 seconds.
        "retryPolicy": { "mode": "normal", "maxRetries": 1 },
        "models": listed,
    });
    let mut patch =
        format!("- id: llm-pi-ai\n  config:\n    providers:\n      {PROVIDER}: {provider}\n");
    if let Some(model) = models.first() {
        let default = json!({ "provider": PROVIDER, "model": model });
        patch += &format!("- id: agent-default-model\n  config: {default}\n");
    }
    let profile = dsh_home.join("profiles/web");
    fs::create_dir_all(&profile)?;
    fs::write(profile.join("cordis.patch.yml"), patch)?;

    // DSH refuses credentials that others can read; a temporary file is private from the start.
    let mut file = NamedTempFile::new_in(dsh_home)?;
    writeln!(file, "version: 1\nrefs:\n  {KEY_VARIABLE}: {DUMMY_KEY}")?;
    file.persist(dsh_home.join(".credentials.yaml"))?;
    Ok(())
}
