//! The one runner: every call of the git executable goes through [`Git`].

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;

use crate::error::At;
use crate::{Error, Result, platform};

/// The variables that tie git to one repository, as `git rev-parse --local-env-vars` lists them.
///
/// Remove them for every process that runs in a tree. Inherited from a hook, they send its git
/// commands to the user's index and branch.
pub const GIT_ENV: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// Variables that change what plumbing reads or prints.
const MEANING_ENV: &[&str] = &[
    "GIT_ATTR_SOURCE",
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
];

const HOOKS_OFF: (&str, &str) = ("core.hooksPath", "/dev/null");

const OVERRIDES: &[(&str, &str)] = &[
    HOOKS_OFF,
    ("core.fsmonitor", "false"),
    ("core.ignoreStat", "false"),
    ("core.splitIndex", "false"),
    ("core.safecrlf", "false"),
    ("core.quotePath", "false"),
    // Larger files are streamed and count as binary.
    ("core.bigFileThreshold", "32m"),
    // The user's own git may hold these locks for a moment.
    ("core.filesRefLockTimeout", "3000"),
    ("core.packedRefsTimeout", "10000"),
    ("diff.suppressBlankEmpty", "false"),
    ("gc.auto", "0"),
    ("i18n.commitEncoding", "UTF-8"),
    ("index.sparse", "false"),
    ("maintenance.auto", "false"),
    ("submodule.recurse", "false"),
];

/// The version of the git executable on `PATH`, such as `2.47.3`.
///
/// # Errors
/// [`Error::GitMissing`], or [`Error::GitTooOld`] before 2.38, which brought merging without a worktree.
pub fn git_version() -> Result<String> {
    let line = Git::new(Path::new(".")).call(["version"]).line()?;
    let version = line.trim_start_matches("git version ").to_owned();
    let numbers: Vec<u32> = version
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect();
    if numbers.as_slice() < [2, 38].as_slice() {
        return Err(Error::GitTooOld { version });
    }
    Ok(version)
}

/// Where and with which settings git runs.
#[derive(Clone, Debug)]
pub(crate) struct Git {
    folder: PathBuf,
    env: Vec<(&'static str, OsString)>,
    config: Vec<(String, String)>,
}

impl Git {
    /// Git finds the repository from `folder`.
    pub(crate) fn new(folder: &Path) -> Self {
        let config = OVERRIDES
            .iter()
            .map(|&(key, value)| (key.into(), value.into()))
            .collect();
        Self {
            folder: folder.to_owned(),
            env: Vec::new(),
            config,
        }
    }

    /// Git uses this git directory and searches for none.
    pub(crate) fn at(git_dir: &Path) -> Self {
        Self::new(git_dir).env("GIT_DIR", git_dir)
    }

    pub(crate) fn work_tree(mut self, root: &Path) -> Self {
        root.clone_into(&mut self.folder);
        self.env("GIT_WORK_TREE", root)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name, value.as_ref().to_owned()));
        self
    }

    pub(crate) fn config(mut self, key: &str, value: &str) -> Self {
        self.config.push((key.to_owned(), value.to_owned()));
        self
    }

    /// For asking where the user's hooks are; never for a command that runs them.
    pub(crate) fn seeing_hooks(mut self) -> Self {
        self.config.retain(|(key, _)| key != HOOKS_OFF.0);
        self
    }

    /// For a git directory that a model could write: its settings cannot start a fetch.
    pub(crate) fn offline(self) -> Self {
        self.env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none")
    }

    pub(crate) fn call<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Call {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(args);
        for name in GIT_ENV.iter().chain(MEANING_ENV) {
            command.env_remove(name);
        }
        command
            .env("LC_ALL", "C")
            .env("GIT_FLUSH", "0")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_CONFIG_COUNT", self.config.len().to_string())
            .envs(self.env.iter().map(|(name, value)| (name, value)));
        for (index, (key, value)) in self.config.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Call {
            command,
            input: Vec::new(),
            foreground: false,
            limit: None,
        }
    }
}

/// One git command, not yet run.
#[must_use]
pub(crate) struct Call {
    command: Command,
    input: Vec<u8>,
    foreground: bool,
    limit: Option<Duration>,
}

impl Call {
    pub(crate) fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub(crate) fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = bytes.into();
        self.command.stdin(Stdio::piped());
        self
    }

    /// Lets the command ask for a passphrase. Others run detached, so that Ctrl-C cannot cut a
    /// capture short.
    pub(crate) fn foreground(mut self) -> Self {
        self.foreground = true;
        self
    }

    /// For files that a model could have replaced by a pipe, which git would wait on for ever.
    pub(crate) fn limit(mut self, limit: Duration) -> Self {
        self.limit = Some(limit);
        self
    }

    /// Shares a held lock with the command, so that it lasts until git ends even if we are killed.
    pub(crate) fn holding(mut self, lock: &File) -> Self {
        if let Ok(shared) = lock.try_clone() {
            self.command.stdin(shared);
        }
        self
    }

    /// The output of a command that must succeed.
    pub(crate) fn run(self) -> Result<Vec<u8>> {
        self.collect(&[0]).map(|(_, output)| output)
    }

    /// The output of a command that prints one line.
    pub(crate) fn line(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run()?).trim_end().to_owned())
    }

    /// For commands that say "no" by exit status 1: the answer and the output.
    pub(crate) fn ask(self) -> Result<(bool, Vec<u8>)> {
        self.collect(&[0, 1])
            .map(|(status, output)| (status == 0, output))
    }

    /// The line printed, or `None` on exit status 1.
    pub(crate) fn optional_line(self) -> Result<Option<String>> {
        let (found, output) = self.ask()?;
        Ok(found.then(|| String::from_utf8_lossy(&output).trim_end().to_owned()))
    }

    /// The first `max_bytes` of the output; the command is ended there.
    pub(crate) fn head(self, max_bytes: usize) -> Result<Vec<u8>> {
        let mut output = Vec::new();
        let result = self.execute(&[0], |stdout| {
            stdout
                .take(max_bytes as u64)
                .read_to_end(&mut output)
                .map(drop)
        });
        if output.len() < max_bytes {
            result?;
        }
        Ok(output)
    }

    pub(crate) fn stream(self, out: &mut dyn Write) -> Result<()> {
        self.execute(&[0], |stdout| io::copy(stdout, out).map(drop))
            .map(drop)
    }

    fn collect(self, accepted: &[i32]) -> Result<(i32, Vec<u8>)> {
        let mut output = Vec::new();
        let status = self.execute(accepted, |stdout| stdout.read_to_end(&mut output).map(drop))?;
        Ok((status, output))
    }

    fn execute(
        mut self,
        accepted: &[i32],
        read: impl FnOnce(&mut dyn Read) -> io::Result<()>,
    ) -> Result<i32> {
        // Later arguments can hold a commit message, and so a prompt.
        let command = self.command.get_args().next().unwrap_or_default();
        let span = tracing::debug_span!("git", ?command, status = tracing::field::Empty).entered();
        if !self.foreground {
            platform::detach(&mut self.command);
        }
        let folder = self
            .command
            .get_current_dir()
            .unwrap_or(Path::new("."))
            .to_owned();
        let mut child = match self.command.spawn() {
            Ok(child) => child,
            Err(cause) if folder.is_dir() => return Err(Error::GitMissing(cause)),
            Err(cause) => return Err(cause).at(&folder),
        };
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (done, finished) = mpsc::channel::<()>();
        let mut message = Vec::new();
        let copied = thread::scope(|scope| {
            if let Some(mut stdin) = stdin {
                let input = &self.input;
                // A command that stops reading explains itself through its exit status.
                scope.spawn(move || stdin.write_all(input).ok());
            }
            if let Some(mut stderr) = stderr {
                let message = &mut message;
                scope.spawn(move || {
                    stderr.by_ref().take(8192).read_to_end(message).ok();
                    io::copy(&mut stderr, &mut io::sink()).ok();
                });
            }
            if let Some(limit) = self.limit {
                let child = &mut child;
                scope.spawn(move || {
                    // In steps, so that a pause of this process uses up only one of them.
                    const STEPS: u32 = 20;
                    let is_late = |_| {
                        finished.recv_timeout(limit / STEPS) == Err(mpsc::RecvTimeoutError::Timeout)
                    };
                    if (0..STEPS).all(is_late) {
                        child.kill().ok();
                    }
                });
            }
            let copied = stdout.map_or(Ok(()), |mut stdout| read(&mut stdout));
            drop(done);
            copied
        });
        let status = child.wait().at(&folder)?;
        span.record("status", status.code());
        copied.map_err(Error::Output)?;
        status
            .code()
            .filter(|code| accepted.contains(code))
            .ok_or_else(|| {
                let message = String::from_utf8_lossy(message.trim())
                    .replace("fatal: ", "")
                    .replace("error: ", "");
                // Git often says only "unable to write".
                let git_dir = self.command.get_envs().find(|(name, _)| *name == "GIT_DIR");
                let git_dir = git_dir.and_then(|(_, value)| value).map(Path::new);
                // It may have filled a scratch folder on another disk, and cleared it again.
                let says_so = ["Out of diskspace", "No space left"]
                    .iter()
                    .any(|words| message.contains(words));
                let is_disk_full = says_so
                    || platform::is_disk_full(&folder)
                    || git_dir.is_some_and(platform::is_disk_full);
                Error::Git {
                    command: self
                        .command
                        .get_args()
                        .next()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into_owned(),
                    message: if message.is_empty() {
                        status.to_string()
                    } else {
                        message
                    },
                    is_disk_full,
                }
            })
    }
}
