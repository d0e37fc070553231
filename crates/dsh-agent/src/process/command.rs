//! A process as the system starts it: its words, folder and variables.

use std::ffi::OsString;
use std::path::PathBuf;

use dsh_sandbox::Sandbox;
use tokio::process::Command;

use super::{Process, Program};
use crate::{Environment, platform};

/// What `git rev-parse --local-env-vars` lists, except the user's own configuration. Inherited
/// from a hook, they would aim a child's git at the user's repository instead of its own folder.
const GIT_LOCAL_VARIABLES: [&str; 14] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// The words that confine it, for the files and sockets that there are to hide right now.
pub(super) fn prefix_for(process: &Process) -> Vec<OsString> {
    let sandbox = process.sandbox.as_ref();
    sandbox.map_or_else(Vec::new, |it| it.prefix(&folder_of(process)))
}

pub(super) fn command_for(process: &Process, prefix: &[OsString]) -> Command {
    let sandbox = process.sandbox.as_ref();
    let mut command = match (&process.program, sandbox) {
        (Program::Executable(program), _) => Command::new(program),
        (Program::Shell(line), Some(sandbox)) => platform::shell(&sandbox.translate(line)),
        (Program::Shell(line), None) => platform::shell(line),
    };
    command.args(&process.args);
    if let [wrapper, options @ ..] = prefix {
        let inner = command.into_std();
        command = Command::new(wrapper);
        command
            .args(options)
            .arg(inner.get_program())
            .args(inner.get_args());
    }

    let mut environment = process
        .environment
        .clone()
        .unwrap_or_else(Environment::current);
    for name in GIT_LOCAL_VARIABLES {
        environment.remove(name);
    }
    if process.cwd.is_some() {
        let folder = folder_of(process);
        command.current_dir(outside(sandbox, &folder));
        // Some programs believe `PWD` over the system.
        environment.set("PWD", folder);
    }
    let own = process.overrides.iter();
    let own = own.map(|(name, value)| (name.as_os_str(), value.as_deref()));
    for (name, value) in sandbox.into_iter().flat_map(Sandbox::variables).chain(own) {
        match value {
            Some(value) => environment.set(name, value),
            None => environment.remove(name),
        }
    }
    command.env_clear().envs(environment.iter());
    command
}

fn folder_of(process: &Process) -> PathBuf {
    let folder = process.cwd.as_deref().unwrap_or(".".as_ref());
    std::path::absolute(folder).unwrap_or_default()
}

/// The folder may exist only inside the sandbox.
fn outside(sandbox: Option<&Sandbox>, folder: &std::path::Path) -> PathBuf {
    sandbox
        .and_then(|sandbox| sandbox.source_of(folder))
        .filter(|source| source.is_dir())
        .unwrap_or_else(|| folder.to_owned())
}
