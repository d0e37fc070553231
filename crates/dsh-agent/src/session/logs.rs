//! Where each program logs a session, so that a caller can keep the log with its own files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use dsh_evidence::store::create_private_dir;
use walkdir::WalkDir;

use super::Session;
use crate::Environment;

/// A folder in which a program keeps logs, `depth` steps down, under names that hold their ids.
struct LogFolder {
    path: PathBuf,
    depth: usize,
}

impl Session {
    /// Moves its log into `shelf`, and so out of the list of the user's own sessions, where
    /// `claude --continue` would find it first. DSH's logs stay, for `dshx inspect` to read.
    pub fn shelve(&self, environment: &Environment, shelf: &Path) -> io::Result<()> {
        let Some(folder) = self.vendor_folder(environment) else {
            return Ok(());
        };
        for log in folder.logs_of(&self.id) {
            copy_files(&log, &folder.path, shelf)?;
            remove(&log)?;
        }
        Ok(())
    }

    /// Copies the log from `shelf` to where its program looks for it.
    pub fn unshelve(&self, environment: &Environment, shelf: &Path) -> io::Result<()> {
        match self.vendor_folder(environment) {
            Some(folder) if shelf.is_dir() => copy_files(shelf, shelf, &folder.path),
            _ => Ok(()),
        }
    }

    /// Deletes what is logged of it outside any shelf, and of the `subagents` that it started.
    /// The log of a chat's child session belongs to that chat, and stays.
    pub fn delete_logs(&self, environment: &Environment, subagents: &[String]) -> io::Result<()> {
        let of_dsh = environment.dsh_home().map(|home| LogFolder {
            path: home.join("sessions"),
            depth: 2,
        });
        let of_dsh = of_dsh.filter(|_| self.keeper.as_deref() == Some("dsh"));
        let Some(folder) = of_dsh.or_else(|| self.vendor_folder(environment)) else {
            return Ok(());
        };
        let ids = subagents.iter().chain([&self.id]);
        ids.flat_map(|id| folder.logs_of(id))
            .try_for_each(|log| remove(&log))
    }

    fn vendor_folder(&self, environment: &Environment) -> Option<LogFolder> {
        let (variable, name, logs, depth) = match self.keeper.as_deref()? {
            "claude" => ("CLAUDE_CONFIG_DIR", ".claude", "projects", 2),
            "codex" => ("CODEX_HOME", ".codex", "sessions", 4),
            _ => return None,
        };
        let get = |variable| environment.get(variable).map(Path::new);
        let usual = get("HOME").or(get("USERPROFILE")).map(|it| it.join(name));
        let path = get(variable).map(Path::to_owned).or(usual)?.join(logs);
        Some(LogFolder { path, depth })
    }
}

impl LogFolder {
    fn logs_of(&self, id: &str) -> Vec<PathBuf> {
        // A short id could be part of the name of somebody else's log.
        const UUID_LENGTH: usize = 36;
        let is_it = |path: &PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            stem == id || (id.len() >= UUID_LENGTH && stem.ends_with(id))
        };
        let walk = WalkDir::new(&self.path).min_depth(self.depth);
        let found = walk.max_depth(self.depth).into_iter().flatten();
        found.map(|it| it.into_path()).filter(is_it).collect()
    }
}

/// Gives each file at or below `path` the place below `to` that it has below `from`.
fn copy_files(path: &Path, from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(path) {
        let entry = entry?;
        if let (true, Ok(inside)) = (entry.file_type().is_file(), entry.path().strip_prefix(from)) {
            let target = to.join(inside);
            target.parent().map_or(Ok(()), create_private_dir)?;
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    }
}
