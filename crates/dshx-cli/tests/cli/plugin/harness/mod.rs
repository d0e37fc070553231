//! A user with a repository, scripted routes and the plugin linked into every profile.

mod scenarios;
mod sdk;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use dshx_testkit::newer::{Change, NewerDsh};
pub use dshx_testkit::web::Web;
use dshx_testkit::{DUMMY_KEY, KEY_VARIABLE, ScriptedModel, TestHome, TestRepo, checkout, tools};
pub(crate) use scenarios::browser_tests;
use serde_json::{Value, json};

use crate::support::{Ran, dshx};

pub const DSHX: &str = env!("CARGO_BIN_EXE_dshx");

pub struct Harness {
    pub model: ScriptedModel,
    pub home: TestHome,
    /// Holds `a.txt`. DSH Web opens it as its workspace.
    pub repo: TestRepo,
    newer: Option<NewerDsh>,
}

pub fn bundle() -> PathBuf {
    checkout().join("crates/dsh-plugin/bundle")
}

impl Harness {
    /// The script's models are routes `scripted/MODEL`, and the first is the default.
    pub fn new(script: Value) -> Self {
        let mut harness = Self::without_plugin(script);
        harness.put_on_path(Path::new(DSHX).parent().unwrap());
        // What `dsh plugin add link:…` leaves, without its two seconds. The install tests run that.
        for (profile, app) in [
            ("web", "web-app"),
            ("sdk", "sdk-app"),
            ("headless", "headless"),
        ] {
            let manifest = json!({
                "private": true,
                "dependencies": { "dshx": format!("link:{}", bundle().display()) },
                "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-base", format!("@deepseek-ai/dsh-{app}"), "dshx"] } },
            });
            let folder = harness.home.dsh_home().join("profiles").join(profile);
            fs::create_dir_all(folder.join("node_modules")).unwrap();
            fs::write(folder.join("package.json"), manifest.to_string()).unwrap();
            std::os::unix::fs::symlink(bundle(), folder.join("node_modules/dshx")).unwrap();
        }
        harness
    }

    pub fn without_plugin(script: Value) -> Self {
        let model = ScriptedModel::start(script);
        let mut home = TestHome::with_model(&model);
        // The headless profile reads no saved credentials.
        home.set(KEY_VARIABLE, DUMMY_KEY);
        let routes = fs::read(home.dsh_home().join("profiles/web/cordis.patch.yml")).unwrap();
        home.write("profiles/sdk/cordis.patch.yml", &routes);
        home.write("profiles/headless/cordis.patch.yml", &routes);
        let repo = TestRepo::with_files([("a.txt", "one\n")]);
        Self {
            model,
            home,
            repo,
            newer: None,
        }
    }

    /// Makes every DSH that is started from now on behave as a later release.
    pub fn upgrade(&mut self, changes: &[Change]) {
        self.newer = Some(NewerDsh::install(&mut self.home, changes));
        // The plugin waits for no service, and would otherwise start before the changes are made.
        let row = json!({ "id": "dshx", "inject": ["dshxSimulation"] });
        for profile in ["web", "sdk"] {
            let link = format!("profiles/{profile}/node_modules/dshx");
            if self.home.dsh_home().join(link).exists() {
                self.add_row(profile, &row);
            }
        }
    }

    /// Adds a row to a profile's patch.
    pub fn add_row(&self, profile: &str, row: &Value) {
        let path = format!("profiles/{profile}/cordis.patch.yml");
        let patch = fs::read_to_string(self.home.dsh_home().join(&path)).unwrap();
        self.home.write(path, format!("{patch}- {row}\n"));
    }

    /// Switches on the comparison of these models in a session that is not open yet.
    pub fn compare_in(&self, session: &str, models: &[&str], check: Option<&str>) {
        let routes: Vec<_> = models.iter().map(|it| format!("scripted/{it}")).collect();
        let setup = json!({ "enabled": true, "routes": routes, "check": check });
        let chat = json!({ "version": 1, "data": { "setup": setup } });
        self.home
            .write(format!("dshx/chats/{session}.json"), chat.to_string());
    }

    pub fn put_on_path(&mut self, folder: &Path) {
        let path = tools::path();
        let folders = [folder.to_owned()]
            .into_iter()
            .chain(env::split_paths(&path));
        self.home.set("PATH", env::join_paths(folders).unwrap());
    }

    /// `dshx ARGS` in the repository.
    pub fn dshx(&self, args: &[&str]) -> Ran {
        dshx(&self.home, self.repo.path(), args)
    }

    pub fn config(&self, key: &str, value: &str) {
        self.dshx(&["config", "set", key, value]).exits(0);
    }

    /// `dsh` in the repository.
    pub fn dsh(&self) -> Command {
        let program = self
            .newer
            .as_ref()
            .map_or_else(tools::dsh, NewerDsh::program);
        let mut command = self.home.command(program);
        command.current_dir(self.repo.path());
        command
    }

    /// DSH Web with the repository as its workspace, open in Chromium.
    pub fn web(&self) -> Web<'_> {
        Web::start(Path::new(DSHX), &self.home, &self.repo)
    }

    /// One turn of `scripted/MODEL` in the headless profile.
    pub fn headless(&self, model: &str, prompt: &str) -> Ran {
        let row = json!({ "id": "agent-default-model", "config": { "provider": "scripted", "model": model } });
        let patch = self.patch("headless", json!([row]));
        let mut dsh = self.dsh();
        dsh.args(["--profile", "headless", "--patch"])
            .arg(patch)
            .arg(prompt);
        dsh.output().unwrap().into()
    }

    fn patch(&self, name: &str, rows: Value) -> PathBuf {
        let path = self.home.path().join(format!("{name}.yml"));
        fs::write(&path, rows.to_string()).unwrap();
        path
    }
}
