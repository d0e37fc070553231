//! The user's variables, and where they keep keys and reach daemons.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::sandbox::real;
use crate::{Backend, Sandbox};

/// Keys, logins and what has been typed, from the home folder.
const PRIVATE_AT_HOME: &str = "\
    .dsh .claude .claude.json .claude.json.backup .codex .gemini .qwen .config/claude .config/anthropic \
    .config/github-copilot .config/opencode .local/share/opencode .aider.conf.yml .env .envrc \
    .copilot .cursor .config/cursor .config/goose .kimi \
    .ssh .gnupg .password-store .local/share/keyrings Library/Keychains .config/op .config/sops .1password \
    .aws .azure .config/gcloud .gsutil .boto .s3cfg .oci .aliyun .tccli .kube .docker .config/containers/auth.json \
    .config/doctl .config/hcloud .config/rclone .config/.wrangler .fly .pulumi/credentials.json .databrickscfg \
    .terraformrc .terraform.d/credentials.tfrc.json .vault-token .kaggle \
    .netrc .git-credentials .config/git/credentials .config/gh .config/glab-cli .config/hub \
    .pgpass .my.cnf .mylogin.cnf .pypirc .config/pypoetry/auth.toml .gem/credentials .m2/settings-security.xml \
    .cargo/credentials .cargo/credentials.toml .cache/huggingface/token .cache/huggingface/stored_tokens \
    .bash_history .zsh_history .local/share/fish/fish_history .psql_history .mysql_history \
    .mozilla .config/google-chrome .config/chromium \
    .colima .lima .orbstack .rd";

/// Variables that move one of those elsewhere, or name a daemon's socket.
const PRIVATE_VARIABLES: &str = "\
    DSH_HOME CLAUDE_CONFIG_DIR CODEX_HOME QWEN_HOME GNUPGHOME AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE \
    AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG \
    DOCKER_CONFIG GH_CONFIG_DIR NETRC PGPASSFILE XDG_RUNTIME_DIR SSH_AUTH_SOCK";

/// The start of some of those paths, and the variable that stands for it.
const MOVABLE: [(&str, &str); 3] = [
    (".config/", "XDG_CONFIG_HOME"),
    (".local/share/", "XDG_DATA_HOME"),
    (".cargo/", "CARGO_HOME"),
];

/// What programs need of `/run`, which is otherwise full of daemons' sockets.
const NEEDED_IN_RUN: [&str; 4] = [
    "/run/current-system",
    "/run/opengl-driver",
    "/run/media",
    "/run/wrappers",
];

/// The environment of the user whom a sandbox protects.
#[derive(Clone, Default)]
pub struct User {
    variables: BTreeMap<OsString, OsString>,
}

impl User {
    /// The user with these variables.
    pub fn new<K: AsRef<OsStr>, V: AsRef<OsStr>>(
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        let own = |(name, value): (K, V)| (name.as_ref().into(), value.as_ref().into());
        Self {
            variables: variables.into_iter().map(own).collect(),
        }
    }

    /// The value of a variable; an empty one counts as unset.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let value = self.variables.get(OsStr::new(name))?;
        (!value.is_empty()).then_some(value)
    }

    /// The absolute paths in a variable, which may be a list.
    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        std::env::split_paths(self.variable(name).unwrap_or_default())
            .filter(|path| path.is_absolute())
            .collect()
    }

    /// The home folder.
    pub fn home(&self) -> Option<&Path> {
        self.variable("HOME")
            .or(self.variable("USERPROFILE"))
            .map(Path::new)
    }

    /// Where this user may have keys, logins and daemons' sockets.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for name in PRIVATE_AT_HOME.split_whitespace() {
            paths.extend(self.home().map(|home| home.join(name)));
            for (usual, variable) in MOVABLE {
                let moved = self.paths(variable).pop().zip(name.strip_prefix(usual));
                paths.extend(moved.map(|(folder, rest)| folder.join(rest)));
            }
        }
        for name in PRIVATE_VARIABLES.split_whitespace() {
            paths.extend(self.paths(name));
        }
        let gemini = self.paths("GEMINI_CLI_HOME").pop();
        paths.extend(gemini.map(|home| home.join(".gemini")));
        for name in ["DOCKER_HOST", "CONTAINER_HOST"] {
            let address = self.variable(name).and_then(OsStr::to_str);
            paths.extend(
                address
                    .and_then(|it| it.strip_prefix("unix://"))
                    .map(Into::into),
            );
        }
        // Such a variable is sometimes set to `/dev/null`, or to the home folder itself.
        paths.retain(|path| {
            !path.starts_with("/dev") && self.home().is_none_or(|home| !home.starts_with(path))
        });
        paths
    }
}

/// Names only: the values include keys.
impl std::fmt::Debug for User {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.variables.keys()).finish()
    }
}

impl Sandbox {
    /// Hides the user's keys and logins, and the sockets of daemons such as Docker.
    pub fn protect(&mut self, user: &User) -> &mut Self {
        for path in user.private_paths() {
            self.hide(path);
        }
        if matches!(self.backend, Backend::Bubblewrap { .. }) {
            self.hides_sockets = true;
            self.hide("/run");
            for path in NEEDED_IN_RUN.map(Path::new) {
                self.mount(path, path, false);
            }
            // It is often a link into `/run`.
            self.allow_read("/etc/resolv.conf");
        }
        self
    }

    /// Gives commands a folder for temporary files, made in `scratch`. With bubblewrap it takes the
    /// place of `/tmp`, where only the user's home and programs stay readable.
    pub fn private_temp(&mut self, user: &User, scratch: &Path) -> io::Result<&mut Self> {
        let folder = scratch.join("tmp");
        fs::create_dir_all(&folder)?;
        if !matches!(self.backend, Backend::Bubblewrap { .. }) {
            let folder = real(&folder);
            self.set_variable("TMPDIR", Some(folder.as_os_str()));
            return Ok(self.allow_write(folder));
        }
        let tmp = real("/tmp".as_ref());
        self.mount(&folder, &tmp, true)
            .set_variable("TMPDIR", Some(tmp.as_os_str()));
        let programs = user.paths("PATH").into_iter();
        for path in programs.chain(user.home().map(Into::into)) {
            self.keep_from_temp(&path);
        }
        Ok(self)
    }

    /// Keeps readable the files in `/tmp` that a command line of the user's names, such as a script.
    pub fn keep_named_in(&mut self, command: &str) -> &mut Self {
        for path in crate::blame::paths_in(command) {
            self.keep_from_temp(&path);
        }
        self
    }

    /// Keeps a file or folder of the real `/tmp` readable. Any other path is left as it is.
    pub fn keep_from_temp(&mut self, path: &Path) -> &mut Self {
        let (path, tmp) = (real(path), real("/tmp".as_ref()));
        if path != tmp && path.exists() && self.rule_for(&path).is_some_and(|(at, _)| *at == tmp) {
            self.mount(&path, &path, false);
        }
        self
    }
}
