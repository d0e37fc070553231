//! Adding the plugin to a DSH profile, removing it, and finding out whether it loads.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use dsh_agent::process::{Output, Process};
use dsh_agent::{
    AgentSettings, CancellationToken, Environment, LocalAgents, NESTED_VARIABLE, NotReady,
};
use dsh_evidence::Home;
use dshx_app::self_test::{self, Report, Step};
use dshx_app::{App, Settings};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bundle::{unpack, write_if_changed};

const PACKAGE: &str = "dshx";
/// Names the versions of dshx and DSH that last passed the self-test in an installation.
const SELF_TESTED: &str = "self-tested";
const TIME_LIMIT: Duration = Duration::from_secs(180);

/// Why a profile could not be changed or booted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstallError {
    /// There is no `dsh` to run.
    #[error("cannot find `{}`; install DSH, or run `dshx config set programs.dsh PATH`", .0.display())]
    NoDsh(PathBuf),
    /// This DSH is too old, or is not DSH.
    #[error(transparent)]
    Unsupported(#[from] NotReady),
    /// `dsh plugin` needs pnpm.
    #[error("DSH needs pnpm to manage plugins; install it with `npm install -g pnpm@10`")]
    NoPnpm,
    /// The self-test found that the plugin would make ordinary turns fail.
    #[error(
        "nothing was installed, since the plugin would break your chats in DSH {version}: {cause}\n\
         Update dshx, or go back to an earlier DSH"
    )]
    BreaksChats {
        /// The version of DSH.
        version: String,
        /// How the turn failed.
        cause: String,
    },
    /// The user stopped the self-test.
    #[error("stopped; nothing was installed")]
    Stopped,
    /// The name would reach outside the profiles folder, or be read as a flag.
    #[error("`{0}` is not a profile name; try web, headless or sdk")]
    BadProfile(String),
    /// DSH did not change Desktop's profile, and printed this.
    #[error(
        "DSH could not change Desktop's plugins:\n{0}\n\
         Only Desktop's own `dsh` may, after the app was started once and quit. \
         Put that one first on PATH, or use the app's plugin manager."
    )]
    Desktop(String),
    /// DSH failed, with this output.
    #[error("DSH could not {action}:\n{output}")]
    Dsh {
        /// What it was asked to do.
        action: &'static str,
        /// What it printed.
        output: String,
    },
    /// A file could not be written, or DSH could not be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// An installed plugin.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Installed {
    /// Its folder, which all profiles link to.
    pub folder: PathBuf,
    /// What the self-test found, unless these versions had passed it before.
    pub self_test: Option<Report>,
}

/// What booting a profile showed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PluginReport {
    /// The profile that was booted.
    pub profile: String,
    /// The plugin loaded, and its sidecar answered.
    pub active: bool,
    /// What runs, or else the cause and the way out.
    pub message: String,
    /// How to start this DSH Web, if it cannot start as it is.
    pub web_fix: Option<String>,
}

/// One profile of the user's DSH.
#[derive(Debug)]
pub struct Profile {
    name: String,
    home: Home,
    dsh: PathBuf,
    environment: Environment,
    programs: AgentSettings,
}

impl Profile {
    /// The profile that DSH Desktop owns, and that no command line may boot.
    pub const DESKTOP: &str = "desktop";

    /// Finds DSH. The profile need not exist yet.
    pub fn new(name: &str, home: &Home, settings: &Settings) -> Result<Self, InstallError> {
        if !name.starts_with(char::is_alphanumeric) || name.contains(['/', '\\']) {
            return Err(InstallError::BadProfile(name.into()));
        }
        let mut environment = Environment::current();
        environment.set("DSH_HOME", home.path());
        environment.remove(NESTED_VARIABLE);
        let named = settings.programs.dsh.as_deref();
        Ok(Self {
            name: name.into(),
            home: home.clone(),
            dsh: environment
                .find_dsh(named)
                .ok_or_else(|| InstallError::NoDsh(named.unwrap_or("dsh".as_ref()).into()))?,
            programs: settings.programs.clone(),
            environment,
        })
    }

    /// Whether the profile lists the plugin, however it was added.
    pub fn has_plugin(&self) -> bool {
        let manifest = std::fs::read(self.folder().join("package.json")).unwrap_or_default();
        serde_json::from_slice::<Value>(&manifest)
            .is_ok_and(|it| it["dependencies"].get(PACKAGE).is_some())
    }

    /// Adds or updates the plugin. On a version of DSH that has not passed the self-test with this
    /// dshx, it calls `on_test` with that version, runs the test, and refuses if chats would break.
    pub async fn install(
        &self,
        cancel: &CancellationToken,
        on_test: impl FnOnce(&str),
    ) -> Result<Installed, InstallError> {
        let version = self.require_supported_dsh().await?;
        self.require_pnpm()?;
        let self_test = self.test_once(version, cancel, on_test).await?;
        let folder = unpack(&self.home.state().join("plugin"))?;
        self.manage(
            "add the plugin",
            "add",
            &format!("link:{}", folder.display()),
        )
        .await?;
        Ok(Installed { folder, self_test })
    }

    async fn test_once(
        &self,
        version: String,
        cancel: &CancellationToken,
        on_test: impl FnOnce(&str),
    ) -> Result<Option<Report>, InstallError> {
        let mark = self.home.state().join(SELF_TESTED);
        let versions = format!("dshx {} on DSH {version}\n", env!("CARGO_PKG_VERSION"));
        if std::fs::read_to_string(&mark).is_ok_and(|tested| tested == versions) {
            return Ok(None);
        }
        on_test(&version);
        let app = App::new(self.home.clone(), unpack);
        let report = self_test::run(&app, &self.agents(), &Step::ALL, cancel).await?;
        if cancel.is_cancelled() {
            return Err(InstallError::Stopped);
        }
        let plain_turn = report.steps.iter().find(|it| it.step == Step::PlainTurn);
        if let Some(turn) = plain_turn.filter(|_| report.breaks_chats) {
            let cause = turn.message.clone();
            return Err(InstallError::BreaksChats { version, cause });
        }
        if report.passed() {
            write_if_changed(&mark, &versions)?;
        }
        Ok(Some(report))
    }

    /// Removes the plugin but not its settings and records. Returns whether it was there.
    pub async fn remove(&self) -> Result<bool, InstallError> {
        if !self.has_plugin() {
            return Ok(false);
        }
        self.require_pnpm()?;
        self.manage("remove the plugin", "remove", PACKAGE).await?;
        Ok(true)
    }

    /// Boots the profile, without a model request or a stored session, and asks the plugin how it is.
    ///
    /// DSH itself only warns when a plugin fails to load.
    pub async fn probe(&self) -> Result<PluginReport, InstallError> {
        #[derive(Deserialize)]
        struct Probe {
            plugin: Option<Status>,
            needs_web_fix: bool,
        }
        #[derive(Deserialize)]
        struct Status {
            kind: String,
            message: String,
        }

        self.require_supported_dsh().await?;
        let scratch = tempfile::tempdir()?;
        let [probe, patch, report, sessions] =
            ["probe.mjs", "patch.yml", "report.json", "sessions"]
                .map(|name| scratch.path().join(name));
        let rows = json!([
            // Booting with it would move the settings of DSH 0.1 into this one profile.
            { "id": "settings", "disabled": true },
            { "id": "session-title-llm", "disabled": true },
            // These would end DSH at once, as its input is closed.
            { "id": "sdk-app-startup", "disabled": true },
            { "id": "sdk-jsonrpc-server", "disabled": true },
            { "id": "session-persistence-jsonl", "config": { "root": sessions } },
            { "insert": [{ "id": "dshx-probe", "name": "./probe.mjs", "config": { "report": report } }] },
        ]);
        std::fs::write(probe, include_str!("install/probe.mjs"))?;
        std::fs::write(&patch, rows.to_string())?;
        let boot = self
            .dsh()
            .args(["--profile", &self.name, "--patch"])
            .arg(&patch);
        let boot = boot.args(self.quiet_arguments()).cwd(scratch.path());
        let output = boot.run(&CancellationToken::new()).await?;

        let found = serde_json::from_slice(&std::fs::read(report).unwrap_or_default());
        let Probe {
            plugin,
            needs_web_fix,
        } = found.map_err(|_| failed("boot the profile", &output))?;
        let install = format!("run `dshx plugin install --profile {}`", self.name);
        Ok(PluginReport {
            profile: self.name.clone(),
            active: plugin
                .as_ref()
                .is_some_and(|status| status.kind == "active"),
            message: match plugin {
                Some(status) => status.message,
                None if self.has_plugin() => {
                    format!(
                        "the plugin did not load; {install}. DSH said:\n{}",
                        output.stdout.text().trim()
                    )
                }
                None => format!("the plugin is not installed; {install}"),
            },
            web_fix: needs_web_fix.then(|| self.web_fix_advice()).transpose()?,
        })
    }

    /// The command that starts this profile with the fix that DSH Web from PyPI needs.
    pub fn launcher(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Command, InstallError> {
        let others = self.environment.get("NODE_OPTIONS").unwrap_or_default();
        let options = format!("{} {}", self.web_fix()?, others.to_string_lossy());
        let mut command = Command::new(&self.dsh);
        command.args(["--profile", &self.name]).args(arguments);
        command
            .env("DSH_HOME", self.home.path())
            .env("NODE_OPTIONS", options.trim());
        Ok(command)
    }

    /// Writes the fix and returns the Node option that loads it.
    fn web_fix(&self) -> io::Result<String> {
        let path = self.home.state().join("web-fix.cjs");
        write_if_changed(&path, include_str!("install/web-fix.cjs"))?;
        Ok(format!("--require {}", json!(path.to_string_lossy())))
    }

    fn web_fix_advice(&self) -> io::Result<String> {
        Ok(format!(
            "this build of DSH Web cannot start without a fix; start it with `dshx plugin web`, \
             or with NODE_OPTIONS='{}'",
            self.web_fix()?
        ))
    }

    /// What the profile's app needs in order to boot without opening a browser or asking for a task.
    fn quiet_arguments(&self) -> &'static [&'static str] {
        let manifest =
            std::fs::read_to_string(self.folder().join("package.json")).unwrap_or_default();
        if self.name == "web" || manifest.contains("/dsh-web-app") {
            &["--no-open", "--port", "0"]
        } else if self.name == "headless" || manifest.contains("/dsh-headless") {
            &["probe"]
        } else {
            &[]
        }
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("profiles").join(&self.name)
    }

    /// DSH 0.1 ignores the range of versions that a plugin asks for.
    async fn require_supported_dsh(&self) -> Result<String, NotReady> {
        self.agents().dsh_version().await
    }

    fn agents(&self) -> LocalAgents {
        LocalAgents::new(self.programs.clone(), self.environment.clone())
    }

    /// Desktop brings its own.
    fn require_pnpm(&self) -> Result<(), InstallError> {
        let is_there = self.name == Self::DESKTOP || self.environment.find("pnpm").is_some();
        is_there.then_some(()).ok_or(InstallError::NoPnpm)
    }

    fn dsh(&self) -> Process {
        Process::new(&self.dsh)
            .environment(&self.environment)
            .timeout(TIME_LIMIT)
            .interleaved()
    }

    async fn manage(
        &self,
        action: &'static str,
        verb: &str,
        package: &str,
    ) -> Result<(), InstallError> {
        let process = self
            .dsh()
            .args(["plugin", "--profile", &self.name, verb, package]);
        let output = process.run(&CancellationToken::new()).await?;
        if output.succeeded() {
            Ok(())
        } else if self.name == Self::DESKTOP {
            Err(InstallError::Desktop(output.explain(&output.stdout.text())))
        } else {
            Err(failed(action, &output))
        }
    }
}

fn failed(action: &'static str, output: &Output) -> InstallError {
    InstallError::Dsh {
        action,
        output: output.explain(&output.stdout.text()),
    }
}
