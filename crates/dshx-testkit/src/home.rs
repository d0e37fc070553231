//! A scratch user: home folder, DSH home and a cleared environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use tempfile::{NamedTempFile, TempDir};

use crate::folders::{scratch, write};
use crate::{ScriptedModel, tools};

/// The provider id under which the scripted models are saved.
pub const PROVIDER: &str = "scripted";
/// The name under which that provider's key is saved.
pub const KEY_VARIABLE: &str = "SCRIPTED_API_KEY";
/// That key. It opens nothing, and is distinctive enough to search records for.
pub const DUMMY_KEY: &str = "dummy-0f3a9c71e5b2d846";

const QUIET: [&str; 6] = [
    "DSH_TELEMETRY_DISABLED",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_AUTOUPDATER",
    "GIT_CONFIG_NOSYSTEM",
];

/// A user who exists for one test, with telemetry off and the pinned tools on `PATH`.
#[derive(Debug)]
pub struct TestHome {
    folder: TempDir,
    variables: BTreeMap<OsString, OsString>,
}

impl Default for TestHome {
    fn default() -> Self {
        Self::new()
    }
}

impl TestHome {
    /// A user who has never started DSH.
    pub fn new() -> Self {
        let mut home = Self {
            folder: scratch(),
            variables: BTreeMap::new(),
        };
        // Codex refuses to work when HOME is inside TMPDIR.
        let temporary = home.folder.path().join("tmp");
        for (name, folder) in [
            ("HOME", home.path()),
            ("DSH_HOME", home.dsh_home()),
            ("TMPDIR", temporary),
        ] {
            fs::create_dir_all(&folder).expect("a scratch home");
            home.set(name, folder);
        }
        home.set("PATH", tools::path())
            .set("LANG", "C.UTF-8")
            .set("npm_config_update_notifier", "false");
        for name in QUIET {
            home.set(name, "1");
        }
        home
    }

    /// A user who saved the script's models in DSH Web, as routes `scripted/MODEL`.
    ///
    /// `deepseek-official` and Claude Code are pointed at the script too, by environment.
    pub fn with_model(model: &ScriptedModel) -> Self {
        let mut home = Self::new();
        save_routes(&home.dsh_home(), model.url(), &model.models());
        home.set("DEEPSEEK_BASE_URL", model.url())
            .set("DEEPSEEK_API_KEY", DUMMY_KEY)
            .set("ANTHROPIC_BASE_URL", model.url())
            .set("ANTHROPIC_API_KEY", DUMMY_KEY);
        home
    }

    /// The user's home folder.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// The user's `DSH_HOME`.
    pub fn dsh_home(&self) -> PathBuf {
        self.path().join(".dsh")
    }

    /// Writes a file under the DSH home, making its folders.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        write(&self.dsh_home().join(path), content);
    }

    /// Sets a variable for the programs started from now on.
    pub fn set(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables
            .insert(name.as_ref().into(), value.as_ref().into());
        self
    }

    /// Removes a variable for the programs started from now on.
    pub fn unset(&mut self, name: impl AsRef<OsStr>) -> &mut Self {
        self.variables.remove(name.as_ref());
        self
    }

    /// The user's whole environment.
    pub fn env(&self) -> Vec<(OsString, OsString)> {
        self.variables.clone().into_iter().collect()
    }

    /// A command with that environment and no other.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.variables)
            .current_dir(self.path());
        command
    }
}

/// Saves a provider, its key and a default model (the first) where DSH Web saves them.
pub fn save_routes(dsh_home: &Path, url: &str, models: &[String]) {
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
    write(&dsh_home.join("profiles/web/cordis.patch.yml"), patch);

    // DSH refuses credentials that others can read; a temporary file is private from the start.
    let mut file = NamedTempFile::new_in(dsh_home).expect("a credentials file");
    writeln!(file, "version: 1\nrefs:\n  {KEY_VARIABLE}: {DUMMY_KEY}")
        .expect("written credentials");
    file.persist(dsh_home.join(".credentials.yaml"))
        .expect("saved credentials");
}
