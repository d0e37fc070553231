//! A task's sandbox and hidden files, in the form in which the shim holds a child to them.

use std::path::{Path, PathBuf};

use dsh_agent::sandbox::{Backend, Sandbox, User};
use dsh_agent::{Access, Environment, Task};
use dsh_evidence::record::Confined;
use serde::Serialize;
use tempfile::TempDir;
use ts_rs::TS;

use super::{Error, Result};

/// Hidden from file tools: they run in DSH's process, where `/proc/self` shows DSH's keys.
const PROCESS_FOLDERS: [&str; 2] = ["/proc", "/dev"];

/// DSH picks each command's working folder, and entering the sandbox resets it. These restore it.
const REMEMBER_FOLDER: &str = r#"export DSHX_FOLDER="$PWD"; exec "$@""#;
const RETURN_TO_FOLDER: &str = r#"cd "$DSHX_FOLDER" && unset DSHX_FOLDER OLDPWD && exec "$@""#;

/// What file tools may do at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
enum Right {
    None,
    Read,
    Write,
}

/// It holds for all below the path that has no rule of its own.
#[derive(Debug, Serialize, TS)]
struct PathRule {
    path: PathBuf,
    right: Right,
}

/// How a child's commands are started: see [`Confinement::launcher`].
#[derive(Debug, Serialize, TS)]
struct ChildSandbox {
    /// Ours takes the place of DSH's. If not, it only sets variables inside DSH's.
    confines: bool,
    network: bool,
}

/// What the shim is told of a child's confinement.
#[derive(Debug, Serialize, TS)]
pub(super) struct ChildLimits {
    paths: Vec<PathRule>,
    /// For a path that no rule covers.
    elsewhere: Right,
    sandbox: Option<ChildSandbox>,
}

pub(super) struct Confinement {
    root: PathBuf,
    /// What file tools may do in the root, and where no rule says otherwise.
    inside: Right,
    elsewhere: Right,
    hidden: Vec<PathBuf>,
    /// `None` where DSH's own sandbox and variables serve.
    sandbox: Option<Sandbox>,
    _scratch: Option<TempDir>,
}

impl Confinement {
    /// For a candidate, which has all of its preset's tools and the sandbox that its task gives it.
    pub fn of_candidate(task: &Task) -> Self {
        let sandbox = task.sandbox.clone().filter(|_| cfg!(unix));
        let mut confinement = Self::new(task, sandbox, Vec::new());
        confinement.elsewhere = match confinement.enforced() {
            Some(_) => Right::Read,
            // DSH's own sandbox still holds its writing to the root.
            None => Right::Write,
        };
        confinement
    }

    /// For an expert or advisor with these tools, in the user's own workspace. Its file tools stay
    /// in there. It fails if a tool runs commands and there is no sandbox to hide files from them.
    pub fn of_expert(task: &Task, tools: &[String]) -> Result<Self> {
        let user = User::new(std::env::vars_os());
        // The workspace can be the home folder, or lie in a folder that is private itself.
        let mut keys = user.private_paths();
        keys.retain(|path| !task.root.starts_with(path));
        let Some(tool) = tools.iter().find(|tool| runs_commands(tool)) else {
            return Ok(Self::new(task, None, keys));
        };
        let scratch = tempfile::tempdir()?;
        let backend = Backend::probe(&user, scratch.path()).map_err(|cause| {
            Error::new(format!(
                "`{tool}` could read your secret files, as {cause}; turn that tool off"
            ))
        })?;
        let mut sandbox = Sandbox::new(backend);
        sandbox.protect(&user).private_temp(&user, scratch.path())?;
        match task.access {
            Access::Write => sandbox.allow_write(&task.root),
            _ => sandbox.allow_read(&task.root),
        };
        Ok(Self {
            _scratch: Some(scratch),
            ..Self::new(task, Some(sandbox), keys)
        })
    }

    fn new(task: &Task, mut sandbox: Option<Sandbox>, mut hidden: Vec<PathBuf>) -> Self {
        for path in task.hidden.iter().map(|path| task.root.join(path)) {
            if let Some(sandbox) = &mut sandbox {
                sandbox.hide(&path);
            }
            hidden.push(path);
        }
        Self {
            root: task.root.clone(),
            inside: match task.access {
                Access::Write => Right::Write,
                _ => Right::Read,
            },
            elsewhere: Right::None,
            hidden,
            sandbox,
            _scratch: None,
        }
    }

    /// Unsets, for its commands, every variable that is not in `kept`. DSH itself drops only
    /// those whose names look secret.
    pub fn keep_only(&mut self, kept: &Environment) {
        let Some(sandbox) = &mut self.sandbox else {
            return;
        };
        for (name, _) in std::env::vars_os() {
            if kept.get(&name).is_none() && sandbox.variables().all(|(set, _)| set != name) {
                sandbox.set_variable(&name.to_string_lossy(), None);
            }
        }
    }

    pub fn limits(&self) -> ChildLimits {
        let mut paths = Vec::new();
        let mut add = |path: PathBuf, right| paths.push(PathRule { path, right });
        add(self.root.clone(), self.inside);
        if let Some(sandbox) = self.enforced().filter(|_| self.elsewhere != Right::None) {
            let ruled = [sandbox.hidden(), sandbox.readable(), sandbox.writable()];
            for path in ruled.concat() {
                let right = right_at(sandbox, &path);
                add(path, right);
            }
            for path in PROCESS_FOLDERS {
                add(path.into(), Right::None);
            }
        }
        for path in &self.hidden {
            add(path.clone(), Right::None);
        }
        ChildLimits {
            paths,
            elsewhere: self.elsewhere,
            sandbox: self.sandbox.as_ref().map(|sandbox| ChildSandbox {
                confines: self.enforced().is_some(),
                network: sandbox.has_network(),
            }),
        }
    }

    /// The arguments that go before a command to confine it. Call it for each command, since the
    /// files and sockets to hide change.
    pub fn launcher(&self) -> Vec<String> {
        let Some(sandbox) = &self.sandbox else {
            return Vec::new();
        };
        let shell = |script: &str| ["/bin/sh", "-c", script, "sh"].map(String::from);
        let mut prefix = sandbox.prefix(&self.root);
        if matches!(sandbox.backend(), Backend::Bubblewrap { .. }) {
            // DSH ends a command by its process group, which the sandbox's processes have left.
            prefix.insert(1, "--die-with-parent".into());
        }
        let mut words = Vec::from(shell(REMEMBER_FOLDER));
        words.extend(prefix.iter().map(|word| word.to_string_lossy().into()));
        words.extend(shell(RETURN_TO_FOLDER));
        words.push("/usr/bin/env".into());
        // `env` takes its options first.
        for (name, _) in sandbox.variables().filter(|(_, value)| value.is_none()) {
            words.extend(["-u".into(), name.to_string_lossy().into()]);
        }
        for (name, value) in sandbox.variables() {
            words.extend(value.map(|value| format!("{}={}", name.display(), value.display())));
        }
        words
    }

    /// How far a child that ran with these limits was confined.
    pub fn level(&self) -> Confined {
        match self.elsewhere {
            Right::Write => Confined::WritesOnly,
            _ => Confined::Fully,
        }
    }

    fn enforced(&self) -> Option<&Sandbox> {
        let sandbox = self.sandbox.as_ref();
        sandbox.filter(|sandbox| *sandbox.backend() != Backend::Unconfined)
    }
}

fn runs_commands(tool: &str) -> bool {
    matches!(tool, "bash" | "pwsh") || tool.starts_with("terminal_")
}

fn right_at(sandbox: &Sandbox, path: &Path) -> Right {
    // Where commands see another folder, as at `/tmp`, file tools would get the real one.
    if sandbox.source_of(path).as_deref() != Some(path) {
        Right::None
    } else if sandbox.can_write(path) {
        Right::Write
    } else {
        Right::Read
    }
}
