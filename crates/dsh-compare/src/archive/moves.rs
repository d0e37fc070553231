//! Records follow their repository when it is moved, or when their linked worktree is removed.
//!
//! A repository is known by the refs that its rounds left in it, wherever it is now, or by the
//! commit that its last trial began on.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use dsh_evidence::record::{Kind, State, Trial};
use dsh_evidence::store::{Entry, create_private_dir, write_atomically};
use dsh_worktree::Workspace;
use serde_json::Value;

use super::Archive;
use crate::error::Result;

impl Archive {
    /// [`Archive::follow_moves`], unless it last ran in this repository and nothing has gone since.
    pub(super) fn follow_new_moves(&self) -> Result<()> {
        let Some(root) = self.store.repository_nearby() else {
            return Ok(());
        };
        // One file for all repositories, as one may be moved away, get records there, and come back.
        let seen = self.store.index_folder().join("seen");
        let note = |gone: String| format!("{root:?} {gone}");
        let Some(gone) = self.what_has_gone(root)? else {
            let _ = fs::remove_file(&seen);
            return Ok(());
        };
        if fs::read_to_string(&seen).is_ok_and(|before| before == note(gone)) {
            return Ok(());
        }
        self.follow_moves()?;
        // Without it, the next command only looks again.
        let gone = self.what_has_gone(root)?.unwrap_or_default();
        let _ = write_atomically(&seen, note(gone).as_bytes());
        Ok(())
    }

    /// A text that changes when a project vanishes. `None` if all records are of `root`.
    fn what_has_gone(&self, root: &Path) -> Result<Option<String>> {
        let mut others = self.store.projects()?;
        others.retain(|project| Path::new(project) != root);
        let owed = self.unreleased().metadata().and_then(|it| it.modified());
        if others.is_empty() && owed.is_err() {
            return Ok(None);
        }
        others.retain(|project| !is_repository(project));
        Ok(Some(format!("{others:?} {:?}", owed.ok())))
    }

    /// Gives the repository nearby the records that it holds the work of, and that have no other.
    pub(super) fn follow_moves(&self) -> Result<()> {
        let Some(root) = self.store.repository_nearby() else {
            return Ok(());
        };
        if self.what_has_gone(root)?.is_none() {
            return Ok(());
        }
        let here = Workspace::open(root)?;
        let ids = here.repository().ids()?;
        for id in ids.iter().filter(|id| self.unreleased().join(id).exists()) {
            here.repository().unpin(id)?;
            let _ = fs::remove_file(self.unreleased().join(id));
        }
        let held = self.store.with_ids(|id| ids.contains(id))?;
        let mut homes: HashSet<&str> = held.iter().filter_map(Entry::project).collect();
        let projects = self.store.projects()?;
        let gone = projects.iter().filter(|home| !Path::new(home).exists());
        homes.extend(
            gone.map(String::as_str)
                .filter(|home| self.has_trial_of(home, &here)),
        );
        homes.retain(|home| Path::new(home) != here.root());
        for home in homes {
            let strays = self.strays(home, &here, &ids)?;
            let moved = strays.iter().map(|entry| move_record(entry, home, &here));
            let outcomes: Vec<Result<&str>> = moved.collect();
            let moved: Vec<&str> = outcomes.iter().flatten().copied().collect();
            self.store
                .set_project(&moved, &here.root().to_string_lossy())?;
            outcomes.into_iter().try_for_each(|it| it.map(drop))?;
        }
        Ok(())
    }

    /// Whether the last trial of `home` began on a commit that is `here`.
    fn has_trial_of(&self, home: &str, here: &Workspace) -> bool {
        let commit = || {
            let entries = self.store.newest_of(Path::new(home), usize::MAX).ok()?;
            let is_trial =
                |entry: &&Entry| entry.kind() == Kind::Trial && entry.project().is_some();
            let trial: Trial = entries.iter().find(is_trial)?.load().ok()?;
            trial.design.tasks.into_iter().next()?.source_commit
        };
        commit().is_some_and(|commit| here.resolve(&commit).is_ok())
    }

    /// The records of `home` that belong `here` now.
    fn strays(&self, home: &str, here: &Workspace, ids: &HashSet<String>) -> Result<Vec<Entry>> {
        let mut entries = self.store.newest_of(Path::new(home), usize::MAX)?;
        entries.retain(|entry| entry.project().is_some());
        if !is_repository(home) {
            let has_no_refs = |entry: &Entry| {
                entry.kind() == Kind::Trial
                    || entry.header().is_ok_and(|it| it.state == State::Discarded)
            };
            entries.retain(|entry| ids.contains(entry.id()) || has_no_refs(entry));
            return Ok(entries);
        }
        // Another worktree or a copy keeps its records, and a new clone in the old place has none.
        let still_there = match Workspace::open(Path::new(home)) {
            Ok(there) if there.repository().path() != here.repository().path() => {
                there.repository().ids()?
            }
            _ => return Ok(Vec::new()),
        };
        entries.retain(|entry| ids.contains(entry.id()) && !still_there.contains(entry.id()));
        Ok(entries)
    }

    /// Notes that the refs of `id` must go, once its repository is found.
    pub(super) fn release_later(&self, id: &str) {
        // On a full disk they stay, which costs only their room.
        let folder = self.unreleased();
        let _ = create_private_dir(&folder).and_then(|()| fs::write(folder.join(id), ""));
    }

    fn unreleased(&self) -> PathBuf {
        self.home.state().join("unreleased")
    }
}

fn is_repository(root: &str) -> bool {
    Path::new(root).join(".git").exists()
}

/// Changes only the paths, and so keeps whatever else the record holds.
fn move_record<'a>(entry: &'a Entry, from: &str, to: &Workspace) -> Result<&'a str> {
    let lock = entry.lock()?;
    let mut record: Value = match entry.load() {
        Err(error) if error.is_damage() => return Ok(entry.id()),
        other => other?,
    };
    let text = |path: &Path| Value::from(path.to_string_lossy());
    for (name, value) in record.as_object_mut().into_iter().flatten() {
        match (name.as_str(), value) {
            ("repository", value) => *value = text(to.root()),
            ("objects", value) => *value = text(to.repository().path()),
            ("copied", Value::Array(files)) => {
                for file in files {
                    let path = Path::new(file.as_str().unwrap_or_default());
                    if let Ok(inside) = path.strip_prefix(from) {
                        *file = text(&to.root().join(inside));
                    }
                }
            }
            _ => {}
        }
    }
    lock.save(&record)?;
    Ok(entry.id())
}
