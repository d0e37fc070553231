//! Putting a capture's files into a fresh tree, so that a check sees the commit and nothing else.

use std::fs;

use super::Tree;
use crate::error::At;
use crate::files::{self, Kind};
use crate::index::Index;
use crate::{CommitId, RepoPath, Result, read};

impl Tree {
    /// Gives `paths` the content that they have in `commit`, and removes those that it lacks.
    /// The files are new, so no build cache takes them as built.
    ///
    /// Other files stay: a path that one of them is in the way of is left out.
    pub fn apply(&mut self, commit: &CommitId, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let index = Index::of_tree(&self.git, self.scratch("applied-index")?, commit.as_str())?;
        let entries = index.entries()?;
        for path in paths {
            if files::kind(&self.root, path).is_some_and(Kind::is_blob) {
                files::remove(&path.under(&self.root))?;
                // A folder that stayed empty could pass for a package that the commit has deleted.
                let parents: Vec<_> = path.parents().collect();
                for parent in parents.iter().rev() {
                    fs::remove_dir(parent.under(&self.root)).ok();
                }
            }
        }
        let is_file = |path: &&RepoPath| {
            let staged = entries.get(*path);
            staged.is_some_and(|staged| !staged.entry.is_submodule())
        };
        let wanted: Vec<_> = paths.iter().filter(is_file).cloned().collect();
        let extracted = self.scratch("applied")?;
        index.extract(&wanted, &extracted)?;
        for path in wanted {
            if self.has_room_for(&path) {
                let target = path.under(&self.root);
                files::create_parent(&target)?;
                fs::rename(path.under(&extracted), &target).at(&target)?;
            }
        }
        if self.has_room_for(&self.base.origin.prefix) {
            fs::create_dir_all(&self.folder).at(&self.folder)?;
        }
        Ok(())
    }

    /// Gives a prepared tree all the work of an earlier capture, so that its own capture has it too.
    pub fn go_on_from(&mut self, capture: &CommitId) -> Result<()> {
        let changed = self.carry(capture)?;
        self.apply(capture, &changed)
    }

    /// Notes the files that `capture` adds to the base, and returns all that it changes.
    pub(super) fn carry(&mut self, capture: &CommitId) -> Result<Vec<RepoPath>> {
        let git = self.base.repository().git();
        let changes = read::tree_changes(&git, self.base.commit().as_str(), capture.as_str())?;
        let added = changes.iter().filter(|change| change.old.is_none());
        self.carried = added.map(|change| change.path.clone()).collect();
        Ok(changes.into_iter().map(|change| change.path).collect())
    }

    /// Writes one file, never through a link. A file that is there keeps its mode.
    pub fn write(&mut self, path: &RepoPath, content: &[u8]) -> Result<()> {
        let target = path.under(&self.root);
        if files::kind(&self.root, path) == Some(Kind::Link) {
            files::remove(&target)?;
        }
        if files::kind(&self.root, path) == Some(Kind::File) || self.has_room_for(path) {
            files::write(&target, content)?;
        }
        Ok(())
    }

    /// Whether nothing is at `path`, and nothing but folders above it.
    pub fn has_room_for(&self, path: &RepoPath) -> bool {
        let is_open =
            |parent: RepoPath| files::kind(&self.root, &parent).is_none_or(|it| it == Kind::Folder);
        path.parents().all(is_open) && files::kind(&self.root, path).is_none()
    }
}
