//! DSH Web, and a Chromium that runs the steps in `crates/dsh-plugin/web/browser`.

use std::fs;

use dshx_testkit::{checkout, tools};
use serde_json::{Value, json};

use super::{Harness, Running};
use crate::support::command;

pub struct Web<'a> {
    harness: &'a Harness,
    browser: Running,
    dsh: Running,
    /// With the token that signs a browser in.
    pub url: String,
}

impl Harness {
    /// Starts DSH Web with the repository as its workspace, and opens it in English.
    pub fn web(&self) -> Web<'_> {
        let mut driver = self.home.command("node");
        driver.arg(checkout().join("crates/dsh-plugin/web/browser/driver.mjs"));
        driver.env("DSHX_NODE_MODULES", tools::node_modules());
        driver.env("DSHX_SCREENSHOTS", checkout().join("target/screenshots"));
        driver.envs(std::env::var_os("DSHX_CHROMIUM").map(|path| ("DSHX_CHROMIUM", path)));
        // Chromium's socket path must be short.
        let browser = Running::start(driver.env_remove("TMPDIR"));

        // On its first start DSH Web opens this folder, in place of asking for one.
        let parent = self.home.path().join("documents/deepseek-harness");
        if fs::create_dir_all(&parent).is_ok() && !parent.join("default-workspace").exists() {
            std::os::unix::fs::symlink(self.repo.path(), parent.join("default-workspace")).unwrap();
        }
        let (dsh, url) = self.start_web("0");
        let mut web = Web {
            harness: self,
            browser,
            dsh,
            url,
        };
        web.step("driver", "start", json!({ "url": web.url }));
        web
    }

    fn start_web(&self, port: &str) -> (Running, String) {
        let config = json!({ "documentsDirectory": self.home.path().join("documents") });
        let patch = self.patch(
            "web",
            json!([{ "id": "workspace-controller", "config": config }]),
        );
        let arguments = [
            "plugin",
            "web",
            "--patch",
            patch.to_str().unwrap(),
            "--no-open",
            "--port",
            port,
        ];
        let dsh = Running::start(&mut command(&self.home, self.repo.path(), &arguments));
        loop {
            if let Some(url) = dsh.line().strip_prefix("dsh web: ") {
                let url = url.split_whitespace().next().unwrap().to_owned();
                return (dsh, url);
            }
        }
    }
}

impl Web<'_> {
    /// Runs `name(ui, args)` of `browser/FILE.mjs`, and returns its result.
    #[track_caller]
    pub fn step(&mut self, file: &str, name: &str, args: Value) -> Value {
        self.browser
            .send(json!({ "file": file, "name": name, "args": args }));
        let mut answer: Value = serde_json::from_str(&self.browser.line()).unwrap();
        if let Some(error) = answer["error"].as_str() {
            panic!("{file}.{name}: {error}");
        }
        answer["result"].take()
    }

    /// Stops DSH, starts it on the same port and reloads the page.
    pub fn restart(&mut self) {
        self.dsh.end("TERM");
        let port = self.url.split([':', '/']).nth(4).unwrap();
        (self.dsh, self.url) = self.harness.start_web(port);
        self.step("driver", "start", json!({ "url": self.url }));
    }

    /// Ends DSH with SIGKILL. [`Web::restart`] starts it again.
    pub fn kill(&mut self) {
        self.dsh.end("KILL");
    }

    pub fn sidecar(&self) -> Option<u32> {
        self.dsh.sidecar()
    }
}
