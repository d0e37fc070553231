//! A run's confinement, in two layers. DSH runs in the outer one, with its key and its home. Its
//! commands and file tools get the inner one, which lacks those.

use std::path::{Path, PathBuf};

use dsh_sandbox::{Backend, Sandbox, User};
use serde_json::{Value, json};

use super::install::Install;
use crate::keys::{Keys, dotenv};

/// Where providers without a key of their own find a login, from the home folder.
const LOGINS: [&str; 9] = [
    ".aws",
    ".azure",
    ".claude",
    ".claude.json",
    ".codex",
    ".config/gcloud",
    ".config/github-copilot",
    ".gemini",
    ".qwen",
];
const LOGIN_VARIABLES: [&str; 8] = [
    "AWS_CONFIG_FILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AZURE_CONFIG_DIR",
    "CLAUDE_CONFIG_DIR",
    "CLOUDSDK_CONFIG",
    "CODEX_HOME",
    "GOOGLE_APPLICATION_CREDENTIALS",
];
/// Through these, a file tool would read DSH's own variables and open files.
const OF_PROCESS: [&str; 2] = ["/proc", "/dev"];

pub(super) struct Bounds<'a> {
    dsh: &'a Install,
    /// The scratch home.
    home: PathBuf,
    outer: Sandbox,
    commands: Sandbox,
    /// What DSH has beyond its commands.
    own: Vec<PathBuf>,
    /// Links in the scratch home that commands may follow.
    links: Vec<PathBuf>,
}

impl<'a> Bounds<'a> {
    pub fn new(sandbox: &Sandbox, dsh: &'a Install, home: &Path) -> Self {
        let home = real(home);
        let mut outer = sandbox.for_harness();
        outer.mount(&home, &home, true);
        for file in dsh.environment.get("NODE_EXTRA_CA_CERTS").iter() {
            outer.keep_from_temp(file.as_ref());
        }
        let mut own = vec![home.clone()];
        // The user may keep it outside their DSH home.
        let credentials = real(&dsh.user.credentials());
        if sandbox.can_read(&credentials) {
            own.push(credentials);
        }
        Self {
            dsh,
            outer,
            commands: sandbox.clone(),
            own,
            links: Vec::new(),
            home,
        }
    }

    /// Lets DSH, but not its commands, read a path that the sandbox may hide.
    pub fn lend(&mut self, path: &Path) {
        let path = real(path);
        if !is_seen(&self.outer, &path) {
            self.lend_as(&path, false);
        }
    }

    /// Lets DSH, but not its commands, change a path.
    pub fn lend_to_write(&mut self, path: &Path) {
        self.lend_as(&real(path), true);
    }

    fn lend_as(&mut self, path: &Path, writable: bool) {
        if !path.exists() {
            return;
        }
        self.outer.mount(path, path, writable);
        // What the user has allowed stays allowed, but no more than that.
        if !self.commands.can_read(path) || writable && !self.commands.can_write(path) {
            self.own.push(path.to_owned());
        }
    }

    /// The logins of clouds and of other agents. They are the real ones, since a login that was
    /// renewed in a copy would sign the user out.
    pub fn lend_logins(&mut self) {
        let user = User::new(self.dsh.environment.iter());
        let at_home = LOGINS
            .iter()
            .filter_map(|name| Some(user.home()?.join(name)));
        for path in at_home.chain(LOGIN_VARIABLES.iter().flat_map(|name| user.paths(name))) {
            self.lend_as(&real(&path), path.is_dir());
        }
    }

    /// Hides a path from DSH that lies in a lent folder.
    pub fn withhold(&mut self, path: &Path) {
        self.outer.hide(path);
    }

    /// Keeps DSH from changing a folder of its home.
    pub fn freeze(&mut self, folder: &Path) {
        self.outer.mount(folder, &real(folder), false);
    }

    /// Lets commands read what a link in the scratch home leads to.
    pub fn share_link(&mut self, name: &str) {
        let link = self.home.join(name);
        if link.exists() {
            self.share(&real(&link));
            self.links.push(link);
        }
    }

    fn share(&mut self, path: &Path) {
        self.outer.mount(path, path, false);
        self.commands.mount(path, path, false);
    }

    /// Lends a file or folder, and returns the path at which DSH finds it. That is another one if
    /// its own is taken, as the checkout's is by the run's tree.
    pub fn bring(&mut self, path: &Path) -> std::io::Result<PathBuf> {
        let path = real(path);
        if self.outer.source_of(&path).is_none_or(|it| it == path) {
            self.lend(&path);
            return Ok(path);
        }
        let folder = tempfile::tempdir_in(&self.home)?.keep();
        let at = folder.join(path.file_name().unwrap_or_default());
        self.outer.mount(&path, &at, false);
        Ok(at)
    }

    /// Keeps DSH's own files readable wherever they are, and unchanged even in a writable cache.
    /// Returns the path by which to start it.
    pub fn program(&mut self) -> PathBuf {
        let (found, file) = (&self.dsh.program, real(&self.dsh.program));
        let is_top = |folder: &&Path| {
            folder.ends_with("node_modules") || folder.join("pyvenv.cfg").is_file()
        };
        let installation = file.ancestors().filter(is_top).last().unwrap_or(&file);
        // Among the project's own dependencies it must stay writable, like the rest of them.
        let is_in_cache = self.commands.can_write(installation)
            && installation
                .parent()
                .is_some_and(|parent| is_seen(&self.commands, parent));
        if is_in_cache || !exists_in(&self.commands, installation) {
            self.share(installation);
        }
        // A launcher may depend on the name by which it is called.
        if exists_in(&self.outer, found) {
            found.clone()
        } else {
            file
        }
    }

    /// The sandbox that DSH runs in.
    pub fn outer(&self) -> &Sandbox {
        &self.outer
    }

    /// What `plugins/confine.mjs` needs to make the inner layer. Commands do not get `variables`.
    pub fn inner(&self, variables: &[&str]) -> Value {
        let mut inner = self.commands.inside_harness(&self.own);
        if matches!(inner.backend(), Backend::Bubblewrap { .. }) {
            for link in &self.links {
                inner.mount(link, link, false);
            }
        }
        let prefix = inner.prefix(Path::new(""));
        let mut hidden = [self.commands.hidden(), self.own.clone()].concat();
        hidden.extend(OF_PROCESS.map(PathBuf::from));
        let shown = [self.commands.readable(), self.commands.writable()].concat();

        let environment = &self.dsh.environment;
        let mut keyless = environment.clone();
        Keys::of(environment).remove_from(&mut keyless);
        let names = environment.iter().map(|(name, _)| name);
        let mut withheld = texts(names.filter(|name| keyless.get(name) != environment.get(name)));
        withheld.extend(texts(self.dsh.user.key_names().values()));
        withheld.extend(texts(variables));
        // DSH loads its key file into its own variables, under whatever names it has.
        let loaded = dotenv(&self.dsh.user.home.join(".env")).into_iter();
        let loaded = loaded.map(|(name, _)| name);
        withheld.extend(loaded.filter(|name| environment.get(name).is_none()));
        json!({
            "files": { "hidden": texts(hidden), "shown": texts(shown) },
            "commands": { "prefix": texts(prefix), "withheld": withheld },
            "network": self.commands.has_network(),
        })
    }
}

/// Whether the path means inside the sandbox what it means outside.
fn is_seen(sandbox: &Sandbox, path: &Path) -> bool {
    sandbox.source_of(path).is_some_and(|source| source == path)
}

fn exists_in(sandbox: &Sandbox, path: &Path) -> bool {
    sandbox.source_of(path).is_some_and(|it| it.exists())
}

pub(super) fn texts(words: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>) -> Vec<String> {
    let texts = words.into_iter();
    texts
        .map(|word| word.as_ref().to_string_lossy().into_owned())
        .collect()
}

fn real(path: &Path) -> PathBuf {
    std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
