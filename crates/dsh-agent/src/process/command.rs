//! A process as the system starts it: its words, folder and variables.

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

pub(super) fn command_for(process: &mut Process) -> Command {
    let sandbox = process.sandbox.as_ref();
    let mut command = match (&process.program, sandbox) {
        (Program::Executable(program), _) => Command::new(program),
        (Program::Shell(line), Some(sandbox)) => platform::shell(&sandbox.translate(line)),
        (Program::Shell(line), None) => platform::shell(line),
    };
    command.args(&process.args);
    let folder = process.cwd.as_deref().unwrap_or(".".as_ref());
    let folder = std::path::absolute(folder).unwrap_or_default();
    if let Some([wrapper, options @ ..]) = sandbox.map(|it| it.prefix(&folder)).as_deref() {
        let inner = command.into_std();
        command = Command::new(wrapper);
        command
            .args(options)
            .arg(inner.get_program())
            .args(inner.get_args());
    }

    let mut environment = process
        .environment
        .take()
        .unwrap_or_else(Environment::current);
    for name in GIT_LOCAL_VARIABLES {
        environment.remove(name);
    }
    if process.cwd.is_some() {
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

/// The folder may exist only inside the sandbox.
fn outside(sandbox: Option<&Sandbox>, folder: &std::path::Path) -> PathBuf {
    sandbox
        .and_then(|sandbox| sandbox.source_of(folder))
        .filter(|source| source.is_dir())
        .unwrap_or_else(|| folder.to_owned())
}
