//! What Codex's commands and file tools may do, as settings with one of its permission profiles.

use std::path::{Path, PathBuf};

use toml::Table;

use crate::Task;
use crate::vendor::{Bounds, Layers, real};

const PROFILE: &str = "dshx";

/// `--sandbox read-only` would let an expert read the whole disk.
pub(super) fn of_expert(task: &Task, installation: &Path, hidden: &[PathBuf]) -> Table {
    let mut files = Table::from_iter([(":minimal".to_owned(), "read".into())]);
    for folder in [&real(&task.root), installation] {
        files.insert(folder.display().to_string(), "read".into());
    }
    for path in hidden {
        files.insert(literal(&real(path)), "deny".into());
    }
    let mut settings = profile(files, Table::new());
    settings.insert("shell_environment_policy.inherit".into(), "core".into());
    settings
}

/// `state` is Codex's own folder.
pub(super) fn of_candidate(task: &Task, bounds: &Bounds, state: Option<&Path>) -> Table {
    if bounds.layers == Layers::None {
        return Table::from_iter([("sandbox_mode".to_owned(), "danger-full-access".into())]);
    }
    let mut files = Table::from_iter([(":root".to_owned(), "read".into())]);
    // Its `apply_patch` command is a link in there.
    let helpers = state.map(|folder| real(folder).join("tmp"));
    for path in bounds.readable().into_iter().chain(helpers) {
        files.insert(path.display().to_string(), "read".into());
    }
    // Codex would keep `.git` read-only, where other agents can stage and stash.
    let git = task.root.join(".git");
    let git = bounds
        .outside(&git)
        .filter(|found| found.is_dir())
        .map(|_| git);
    for path in bounds.writable().into_iter().chain(git) {
        files.insert(path.display().to_string(), "write".into());
    }
    for path in bounds.hidden() {
        files.insert(literal(&path), "deny".into());
    }

    let mut network = Table::from_iter([("enabled".to_owned(), true.into())]);
    let is_offline = !bounds.for_commands().has_network();
    if is_offline {
        // Switched off, its network forbids listening too. A proxy that allows no host does not.
        network.insert("allow_local_binding".into(), true.into());
        // Tests use sockets of their own, and the outer sandbox has hidden the daemons'.
        let is_nested = bounds.layers == Layers::Nested;
        network.insert(
            "dangerously_allow_all_unix_sockets".into(),
            is_nested.into(),
        );
    }
    let mut settings = profile(files, network);
    settings.insert("features.network_proxy".into(), is_offline.into());
    settings
}

fn profile(files: Table, network: Table) -> Table {
    Table::from_iter([
        ("default_permissions".to_owned(), PROFILE.into()),
        (format!("permissions.{PROFILE}.filesystem"), files.into()),
        (format!("permissions.{PROFILE}.network"), network.into()),
    ])
}

/// Codex reads a denied path as a pattern, so `app/[id]/.env` would not match itself.
fn literal(path: &Path) -> String {
    let escape = |character| match character {
        '*' | '?' | '[' | ']' => format!("[{character}]"),
        _ => character.to_string(),
    };
    path.to_string_lossy().chars().map(escape).collect()
}
