use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::Tree;
use crate::error::At;
use crate::files::{self, Kind};
use crate::index::Index;
use crate::{Globs, RepoPath, Result, live};

impl Tree {
    /// Puts the protected files back as they were before the agent, and returns those that it had
    /// changed, added or deleted.
    ///
    /// New ignored files among them, such as compiled caches, are removed too, but not returned.
    pub fn restore_protected(&mut self, protected: &Globs) -> Result<Vec<RepoPath>> {
        if protected.is_empty() {
            return Ok(Vec::new());
        }
        let is_protected = |path: &RepoPath| protected.covers(path, &self.base.origin.prefix);
        let start = self.start();
        let delta = start.compare(&self.root)?;
        let added = self.sort_added(&delta)?;

        let mut changed = BTreeSet::new();
        // A new link can stand for a folder, and so bring protected files of its own.
        let brings_protected = |path: &RepoPath| {
            protected.names(&path.join(b"*"), &self.base.origin.prefix)
                && path.under(&self.root).is_dir()
        };
        for path in added
            .paths()
            .into_iter()
            .chain(added.unstorable)
            .filter(|path| is_protected(path) || brings_protected(path))
        {
            files::remove(&path.under(&self.root))?;
            changed.insert(path);
        }
        let staged = self.agent_entries();
        let ignored: Vec<_> = added.ignored.into_iter().filter(is_protected).collect();
        if delta
            .touched
            .iter()
            .any(|(path, _)| path.name() == b".gitignore")
        {
            changed.extend(self.not_ignored_by_base(&ignored)?);
        }
        for path in ignored {
            files::remove(&path.under(&self.root))?;
            changed.extend(
                staged
                    .keys()
                    .filter(|forced| forced.strip(&path).is_some())
                    .cloned(),
            );
        }

        let touched = delta
            .touched
            .into_iter()
            .map(|(path, _)| path)
            .chain(delta.missing);
        let touched: Vec<_> = touched
            .filter(|path| start.has_file(path) && is_protected(path))
            .collect();
        let from_base: Vec<_> = touched
            .iter()
            .filter(|path| self.checkout.has_file(path))
            .cloned()
            .collect();
        let originals = self.base_files(&from_base)?;
        for path in touched {
            let original = self
                .prepared_copy(&path)
                .unwrap_or_else(|| path.under(&originals));
            let target = path.under(&self.root);
            if files::kind(&self.root, &path).is_some() && files::same(&original, &target) {
                continue;
            }
            if fs::symlink_metadata(&original).is_ok() {
                self.clear_way(&path)?;
                files::copy(&original, &target)?;
            }
            changed.insert(path);
        }
        Ok(changed.into_iter().collect())
    }

    /// Those of `paths` that the agent hid by editing the ignore rules.
    fn not_ignored_by_base(&self, paths: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let folders = paths
            .iter()
            .flat_map(RepoPath::parents)
            .chain([RepoPath::default()]);
        let rules: BTreeSet<_> = folders
            .map(|folder| folder.join(b".gitignore"))
            .filter(|file| self.checkout.has_file(file))
            .collect();
        let base = self.base_files(&Vec::from_iter(rules))?;
        for path in paths
            .iter()
            .filter(|path| files::kind(&self.root, path) == Some(Kind::Folder))
        {
            fs::create_dir_all(path.under(&base)).at(&base)?;
        }
        let ignored = live::ignored(&self.git.clone().work_tree(&base), paths.iter())?;
        Ok(paths
            .iter()
            .filter(|path| !ignored.contains(*path))
            .cloned()
            .collect())
    }

    /// A folder with these files as the base has them.
    pub(super) fn base_files(&self, paths: &[RepoPath]) -> Result<PathBuf> {
        let folder = self.scratch("base")?;
        Index::at(&self.git, self.beside("index")).extract(paths, &folder)?;
        Ok(folder)
    }

    /// Removes what is at `path`, and any link above it, so that a write stays inside the tree.
    fn clear_way(&self, path: &RepoPath) -> Result<()> {
        for parent in path.parents() {
            if files::kind(&self.root, &parent) != Some(Kind::Folder) {
                let folder = parent.under(&self.root);
                files::remove(&folder)?;
                fs::create_dir(&folder).at(&folder)?;
            }
        }
        files::remove(&path.under(&self.root))
    }
}
