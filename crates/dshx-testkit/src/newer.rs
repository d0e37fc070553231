//! The real DSH, made to behave as its later releases do.
//!
//! A small DSH plugin makes the changes, and a `dsh` that wraps the real one adds that plugin to
//! every profile it starts. This shows that dshx copes with a change as DSH documents it. It does
//! not show that dshx works on the release itself.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::{env, fs};

use serde::Serialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::folders::{scratch, write};
use crate::{TestHome, tools};

/// One way in which a later DSH differs from the pinned one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Change {
    /// 0.2.2: `system-prompt/assemble` has no `tools`, and ignores those that a listener returns.
    AssemblyWithoutTools,
    /// 0.2.2: `tools.presentAs` is gone.
    NoPresentAs,
    /// 0.2.2: a branch of a chat has no `parentSession`.
    BranchesWithoutParent,
    /// 0.2.2: `agents.create` ignores a plugin's `parentAgent`.
    NoParentAgent,
    /// 0.2.2: the `sdk` profile has the rows `tool-ask-user`, `tool-schedule` and `present`.
    AttendedTools,
    /// 0.2.3: a session writes only below its working directory, or below what
    /// `sandboxPolicy.registerWritableRoot` named for it.
    MovingWriteBoundary,
    /// 0.2.3: `connection.requestRejection` is gone.
    NoRequestRejection,
    /// 0.2.3: a subagent's task is an `agent-message`, after a block that names the sender.
    TaskAsAgentMessage,
    /// After 0.2.2: side chats. Plugins see a session `side-of-ID` as one of the session `ID`.
    SideChats,
    /// 0.2.3: `tools.getAll` replaces `tools.schemas`.
    NoSchemas,
    /// 0.2.3: there is a tool `apply_patch`. This one only adds a file, and has no sandbox.
    ApplyPatch,
    /// DSH tells this version to `--version` and to plugins.
    Version(&'static str),
    /// Plugins find nothing at `SERVICE.MEMBER`, such as `tools.guard`.
    Missing(&'static str),
    /// `SERVICE.MEMBER` throws when a plugin calls it.
    Throwing(&'static str),
}

impl Change {
    /// Every documented change together, under a version that dshx was not tested with.
    pub const ALL: &[Self] = &[
        Self::AssemblyWithoutTools,
        Self::NoPresentAs,
        Self::BranchesWithoutParent,
        Self::NoParentAgent,
        Self::AttendedTools,
        Self::MovingWriteBoundary,
        Self::NoRequestRejection,
        Self::TaskAsAgentMessage,
        Self::SideChats,
        Self::NoSchemas,
        Self::Version("0.4.0-rc.1"),
    ];
}

/// A `dsh` with some changes. It is removed on drop.
#[derive(Debug)]
pub struct NewerDsh {
    folder: TempDir,
}

impl NewerDsh {
    /// Writes the wrapper and its plugin.
    pub fn new(changes: &[Change]) -> Self {
        let newer = Self { folder: scratch() };
        let folder = newer.folder.path();
        write(&newer.program(), include_str!("newer/dsh.sh"));
        fs::set_permissions(newer.program(), fs::Permissions::from_mode(0o755))
            .and_then(|()| symlink(tools::dsh(), folder.join("real-dsh")))
            .expect("a wrapper of dsh");
        write(
            &folder.join("simulation.mjs"),
            include_str!("newer/simulation.mjs"),
        );
        for change in changes {
            if let Change::Version(version) = change {
                write(&folder.join("version"), format!("{version}\n"));
            }
        }

        let plugin = json!({ "id": "dshx-simulation", "name": "./simulation.mjs", "config": { "changes": changes } });
        let mut rows = vec![
            json!({ "insert": [plugin] }),
            // Whatever uses tools then starts after the simulation.
            json!({ "id": "tools", "inject": ["dshxSimulation"] }),
        ];
        write(&folder.join("any.yml"), json!(rows).to_string());
        if changes.contains(&Change::AttendedTools) {
            rows.push(attended_tools());
        }
        write(&folder.join("sdk.yml"), json!(rows).to_string());
        newer
    }

    /// The same, first on the `PATH` of `home`.
    pub fn install(home: &mut TestHome, changes: &[Change]) -> Self {
        let newer = Self::new(changes);
        let variables = home.env();
        let path = variables.iter().find(|(name, _)| name == "PATH");
        let others = path
            .into_iter()
            .flat_map(|(_, path)| env::split_paths(path));
        let folders = [newer.folder.path().join("bin")].into_iter().chain(others);
        home.set("PATH", env::join_paths(folders).expect("a PATH"));
        newer
    }

    /// The wrapper, which takes the arguments of `dsh`. `--profile NAME` must come first.
    pub fn program(&self) -> PathBuf {
        self.folder.path().join("bin/dsh")
    }
}

fn attended_tools() -> Value {
    json!({ "insert": [
        { "id": "tool-ask-user", "name": "@deepseek-ai/dsh-tool-ask-user" },
        { "id": "tool-schedule", "name": "@deepseek-ai/dsh-tool-schedule" },
        { "id": "present", "name": "@deepseek-ai/dsh-tool-present" },
    ] })
}
