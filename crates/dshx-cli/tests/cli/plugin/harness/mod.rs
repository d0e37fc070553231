//! A user with a repository, scripted routes and the plugin linked into every profile.

mod sdk;
mod web;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, fs, thread};

use dshx_testkit::{DUMMY_KEY, KEY_VARIABLE, ScriptedModel, TestHome, TestRepo, checkout, tools};
use serde_json::{Value, json};

pub use self::sdk::Sdk;
pub use self::web::Web;
use crate::support::{Ran, dshx};

const PATIENCE: Duration = Duration::from_secs(300);

pub struct Harness {
    pub model: ScriptedModel,
    pub home: TestHome,
    /// Holds `a.txt`. DSH Web opens it as its workspace.
    pub repo: TestRepo,
}

pub fn bundle() -> PathBuf {
    checkout().join("crates/dsh-plugin/bundle")
}

impl Harness {
    /// The script's models are routes `scripted/MODEL`, and the first is the default.
    pub fn new(script: Value) -> Self {
        let mut harness = Self::without_plugin(script);
        harness.put_on_path(Path::new(env!("CARGO_BIN_EXE_dshx")).parent().unwrap());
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
        Self { model, home, repo }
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
        let mut command = self.home.command(tools::dsh());
        command.current_dir(self.repo.path());
        command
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

/// A program that answers in lines, and is ended when dropped.
struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        let piped = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = channel();
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        // Through `eprintln!`, so that it shows only for a failed test.
        thread::spawn(|| {
            BufReader::new(stderr)
                .lines()
                .map_while(Result::ok)
                .for_each(|line| eprintln!("{line}"))
        });
        Self { child, lines }
    }

    fn line(&self) -> String {
        self.lines
            .recv_timeout(PATIENCE)
            .expect("another line of output")
    }

    fn send(&mut self, message: Value) {
        use std::io::Write;
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    /// The sidecar of this DSH, if one runs.
    fn sidecar(&self) -> Option<u32> {
        let mut pgrep = Command::new("pgrep");
        let found = pgrep
            .args(["-P", &self.child.id().to_string(), "-f", "plugin serve"])
            .output()
            .unwrap();
        String::from_utf8_lossy(&found.stdout).trim().parse().ok()
    }

    fn end(&mut self, with: &str) {
        if self.child.try_wait().unwrap().is_none() {
            signal(self.child.id(), with);
            self.child.wait().unwrap();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.end("TERM");
    }
}

pub fn signal(pid: u32, name: &str) {
    Command::new("kill")
        .args(["-s", name, &pid.to_string()])
        .status()
        .unwrap();
}
