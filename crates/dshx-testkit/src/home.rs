//! A scratch user: home folder, DSH home and a cleared environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use dsh_scripted::{DUMMY_KEY, KEY_VARIABLE, PROVIDER};
use tempfile::TempDir;

use crate::folders::{scratch, write};
use crate::{ScriptedModel, tools};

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
    dsh_scripted::save_routes(dsh_home, url, models).expect("saved routes");
}
