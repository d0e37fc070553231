//! What confines the commands of a DSH agent.

use std::path::Path;

use dsh_sandbox::Backend;
use dsh_words::{CaveatFact, Message};
use serde::Serialize;

use super::inventory::OwnSandbox;
use crate::{Access, Environment, Task};

pub(super) const MODE_VARIABLE: &str = "DSH_PERMISSION_MODE";
const FULL_ACCESS: &str = "danger-full-access";

/// DSH's own sandbox on this machine. It confines a run whose task brings none.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "state", content = "program")]
#[non_exhaustive]
pub enum Sandbox {
    /// This program does.
    Working(String),
    /// Landlock does, which DSH falls back to on Linux. It gives commands no `/tmp` of their own.
    Fallback,
    /// The user switched it off.
    Off,
    /// Nothing works here, so DSH refuses every command.
    Missing,
    /// This DSH does not tell.
    Unknown,
}

impl Sandbox {
    pub(super) fn of(own: Option<&OwnSandbox>, environment: &Environment) -> Self {
        let program = own.and_then(|own| own.program.as_deref());
        match program.and_then(|program| Path::new(program).file_name()?.to_str()) {
            _ if environment
                .get(MODE_VARIABLE)
                .is_some_and(|mode| mode == FULL_ACCESS) =>
            {
                Self::Off
            }
            None if own.is_none() => Self::Unknown,
            None => Self::Missing,
            Some(name) if name.contains("landlock") => Self::Fallback,
            Some(name) => Self::Working(name.into()),
        }
    }

    /// What is wrong and the way out, unless it is [`Working`](Self::Working).
    pub fn advice(&self) -> Option<Message> {
        let (variable, value) = (MODE_VARIABLE.into(), FULL_ACCESS.into());
        Some(Message::from(match self {
            Self::Working(_) => return None,
            Self::Fallback => CaveatFact::DshUsesLandlock,
            Self::Unknown => CaveatFact::DshSandboxUnknown,
            Self::Off => CaveatFact::DshSandboxOff { variable, value },
            Self::Missing => CaveatFact::DshSandboxMissing { variable, value },
        }))
    }
}

/// Which sandbox confines a run.
pub(super) enum Confiner {
    /// The task's sandbox, in place of DSH's own.
    Ours(dsh_sandbox::Sandbox),
    /// DSH's own sandbox.
    Own,
    /// The user asked for no sandbox.
    Nothing,
}

impl Confiner {
    pub fn of(task: &Task, own: &Sandbox) -> Self {
        match task.sandbox.clone() {
            Some(sandbox) if *sandbox.backend() == Backend::Unconfined => Self::Nothing,
            Some(mut sandbox) => {
                for path in &task.hidden {
                    sandbox.hide(path);
                }
                Self::Ours(sandbox)
            }
            None if *own == Sandbox::Off => Self::Nothing,
            None => Self::Own,
        }
    }

    /// DSH's name for that access.
    pub fn mode(&self, access: Access) -> &'static str {
        match (access, self) {
            (Access::ReadOnly, _) => "read-only",
            (Access::Write, Self::Nothing) => FULL_ACCESS,
            (Access::Write, _) => "workspace-write",
        }
    }
}
