//! Finds the user's work that a transition would destroy.

use std::collections::BTreeSet;
use std::path::Path;

use super::transition::Position;
use crate::files::{self, Kind};
use crate::index::{Edit, Index};
use crate::read::TreeChange;
use crate::{RepoPath, Result, Workspace, live};

impl Workspace {
    /// The paths whose files are not what `expected` says.
    pub(super) fn differing(
        &self,
        expected: &[Edit],
        position: &Position,
        scratch: &Path,
    ) -> Result<Vec<RepoPath>> {
        let (mut differing, mut present, mut unexpected) = (Vec::new(), Vec::new(), Vec::new());
        for edit @ (path, entry) in expected {
            match (
                entry,
                files::kind(&self.root, path).is_some_and(Kind::is_blob),
            ) {
                (Some(entry), _) if entry.is_submodule() => {}
                (Some(_), true) => present.push(edit.clone()),
                (Some(_), false) if !position.is_sparse(&self.root, path) => {
                    differing.push(path.clone())
                }
                (None, true) => unexpected.push(path.clone()),
                _ => {}
            }
        }
        // A file that was only taken out of the index, and is ignored now, is rightly still there.
        let ignored = live::ignored(&self.git(), unexpected.iter())?;
        differing.extend(
            unexpected
                .into_iter()
                .filter(|path| !ignored.contains(path)),
        );
        if !present.is_empty() {
            let file = scratch.join("probe");
            files::remove(&file)?;
            let index = Index::at(&self.git(), file);
            index.edit(&present)?;
            index.update(
                &present
                    .iter()
                    .map(|(path, _)| path.clone())
                    .collect::<Vec<_>>(),
                &["--info-only", "--remove"],
            )?;
            let actual = index.entries()?;
            let changed = present.into_iter().filter(|(path, entry)| {
                actual.get(path).map(|staged| &staged.entry) != entry.as_ref()
            });
            differing.extend(changed.map(|(path, _)| path));
        }
        differing.sort();
        Ok(differing)
    }

    /// Untracked files, ignored ones too, that lie where new files or their folders must go.
    pub(super) fn in_the_way(&self, changes: &[TreeChange]) -> Result<Vec<RepoPath>> {
        let removed: BTreeSet<_> = changes
            .iter()
            .filter(|change| change.new.is_none())
            .map(|change| &change.path)
            .collect();
        // Where names ignore case, a file that is renamed by case alone is in its own way.
        let is_removed_twin = |path: &RepoPath| {
            let stamp = files::stamp_of(&path.under(&self.root));
            removed.iter().any(|old| {
                old.as_bytes().eq_ignore_ascii_case(path.as_bytes())
                    && files::stamp_of(&old.under(&self.root)) == stamp
            })
        };
        let mut obstacles = BTreeSet::new();
        for change in changes {
            let Some(new) = &change.new else { continue };
            let replaces_file = change.old.as_ref().is_some_and(|old| !old.is_submodule());
            if replaces_file || new.is_submodule() {
                continue;
            }
            let is_no_folder = |parent: &RepoPath| {
                files::kind(&self.root, parent).is_some_and(|kind| kind != Kind::Folder)
            };
            obstacles.extend(
                change
                    .path
                    .parents()
                    .filter(is_no_folder)
                    .filter(|parent| !removed.contains(parent)),
            );
            let mut pending: Vec<_> = files::inspect(&self.root, &change.path)
                .map(|found| (change.path.clone(), found))
                .into_iter()
                .collect();
            while let Some((path, found)) = pending.pop() {
                if found.is_dir() {
                    pending.extend(files::children(&self.root, &path)?);
                } else if !removed.contains(&path) && !is_removed_twin(&path) {
                    obstacles.insert(path);
                }
            }
        }
        Ok(obstacles.into_iter().collect())
    }
}
