//! DSH Web, and a Chromium that runs the steps in `crates/dsh-plugin/web/browser`.

pub mod kills;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{Running, TestHome, TestRepo, checkout, tools};

/// DSH Web with a page open on it. Both end when it is dropped.
pub struct Web<'a> {
    home: &'a TestHome,
    dshx: PathBuf,
    browser: Running,
    dsh: Running,
    /// With the token that signs a browser in.
    pub url: String,
}

impl<'a> Web<'a> {
    /// Starts DSH Web through `dshx`, with the repository as its workspace, and opens it in English.
    pub fn start(dshx: &Path, home: &'a TestHome, repo: &TestRepo) -> Self {
        let mut driver = home.command("node");
        driver.arg(checkout().join("crates/dsh-plugin/web/browser/driver.mjs"));
        driver.env("DSHX_NODE_MODULES", tools::node_modules());
        driver.env("DSHX_SCREENSHOTS", checkout().join("target/screenshots"));
        driver.envs(std::env::var_os("DSHX_CHROMIUM").map(|path| ("DSHX_CHROMIUM", path)));
        // Chromium's socket path must be short.
        let browser = Running::start(driver.env_remove("TMPDIR"));

        // On its first start DSH Web opens this folder, in place of asking for one.
        let documents = home.path().join("documents");
        let workspace = documents.join("deepseek-harness/default-workspace");
        if !workspace.exists() {
            fs::create_dir_all(documents.join("deepseek-harness"))
                .and_then(|()| std::os::unix::fs::symlink(repo.path(), workspace))
                .expect("a workspace");
        }
        let config = json!({ "documentsDirectory": documents });
        let rows = json!([{ "id": "workspace-controller", "config": config }]);
        home.write("web.yml", rows.to_string());

        let (dsh, url) = start_dsh(dshx, home, "0");
        let mut web = Self {
            home,
            dshx: dshx.into(),
            browser,
            dsh,
            url,
        };
        web.step("driver", "start", json!({ "url": web.url }));
        web
    }

    /// Runs `name(ui, args)` of `browser/FILE.mjs`, and returns its result.
    #[track_caller]
    pub fn step(&mut self, file: &str, name: &str, args: Value) -> Value {
        self.browser
            .send(json!({ "file": file, "name": name, "args": args }));
        let mut answer: Value = serde_json::from_str(&self.browser.line()).expect("an answer");
        if let Some(error) = answer["error"].as_str() {
            panic!("{file}.{name}: {error}");
        }
        answer["result"].take()
    }

    /// Stops DSH, starts it on the same port and reloads the page.
    pub fn restart(&mut self) {
        self.dsh.end("TERM");
        let port = self.url.split([':', '/']).nth(4).expect("a port");
        (self.dsh, self.url) = start_dsh(&self.dshx, self.home, port);
        self.step("driver", "start", json!({ "url": self.url }));
    }

    /// Ends DSH with SIGKILL. [`Web::restart`] starts it again.
    pub fn kill(&mut self) {
        self.dsh.end("KILL");
    }

    /// The process id of the sidecar, if one runs.
    pub fn sidecar(&self) -> Option<u32> {
        self.dsh.sidecar()
    }
}

fn start_dsh(dshx: &Path, home: &TestHome, port: &str) -> (Running, String) {
    let mut command = home.command(dshx);
    command.args(["plugin", "web", "--patch"]);
    command.arg(home.dsh_home().join("web.yml"));
    let dsh = Running::start(command.args(["--no-open", "--port", port]));
    loop {
        let line = dsh.line();
        let url = line.strip_prefix("dsh web: ");
        if let Some(url) = url.and_then(|rest| rest.split_whitespace().next()) {
            return (dsh, url.to_owned());
        }
    }
}
