use std::collections::HashSet;
use std::path::PathBuf;

use super::{Manifest, Tree};
use crate::files::{self, Kind};
use crate::{RepoPath, Result};

/// A tree after copying and setup.
#[derive(Debug)]
pub(super) struct Prepared {
    pub(super) manifest: Manifest,
    /// Copies of the tracked files that setup edited.
    pub(super) saved: HashSet<RepoPath>,
    pub(super) folder: PathBuf,
}

impl Tree {
    /// Marks all that differs from the base now as the work of the setup, which no capture holds.
    pub fn mark_prepared(&mut self) -> Result<()> {
        let delta = self.checkout.compare(&self.root)?;
        let added = self.sort_added(&delta)?;
        let is_blob = |path: &RepoPath| files::kind(&self.root, path).is_some_and(Kind::is_blob);
        let ignored_folders = added.ignored.into_iter().filter(|path| !is_blob(path));
        let saved: HashSet<_> = delta
            .touched
            .into_iter()
            .map(|(path, _)| path)
            .filter(is_blob)
            .collect();
        let folder = self.scratch("prepared")?;
        for path in &saved {
            files::copy(&path.under(&self.root), &path.under(&folder))?;
        }
        let manifest = Manifest::scan(&self.root, ignored_folders.collect())?;
        self.moment()?;
        self.prepared = Some(Prepared {
            manifest,
            saved,
            folder,
        });
        Ok(())
    }

    /// Whether copying or setup put this file there.
    pub(super) fn was_brought(&self, path: &RepoPath) -> bool {
        let start = self.start();
        (start.has_file(path) && !self.checkout.has_file(path)) || start.is_closed(path)
    }

    /// Our copy of the file as the setup left it.
    pub(super) fn prepared_copy(&self, path: &RepoPath) -> Option<PathBuf> {
        self.prepared
            .as_ref()
            .filter(|prepared| prepared.saved.contains(path))
            .map(|prepared| path.under(&prepared.folder))
    }
}
