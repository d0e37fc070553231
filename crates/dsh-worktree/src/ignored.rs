//! What the user's checkout has besides the files of a base: dependencies, caches, generated files.

use std::collections::HashSet;
use std::fs::Metadata;

use crate::exclusions::{is_dependency_folder, is_likely_secret, is_repository};
use crate::live::Untracked;
use crate::{Base, RepoPath, Result, files};

impl Base {
    /// The ignored files and topmost ignored folders of the user's checkout, and its dependency
    /// folders even if git does not ignore them. Likely secrets are left out, but not those inside a folder.
    pub fn ignored_in_checkout(&self) -> Result<Vec<RepoPath>> {
        let root = &self.origin.root;
        let stored = self.repository().files(&self.commit)?;
        let known: HashSet<&RepoPath> = stored.paths().collect();
        let mut folders: HashSet<RepoPath> = stored.paths().flat_map(RepoPath::parents).collect();
        folders.insert(RepoPath::default());
        let mut tops = Vec::new();
        for folder in &folders {
            // Through a link, the children would be those of another folder.
            if folder.is_root() || files::kind(root, folder) == Some(files::Kind::Folder) {
                let children = files::children(root, folder)?.into_iter();
                tops.extend(
                    children.filter(|(path, _)| !known.contains(path) && !folders.contains(path)),
                );
            }
        }
        if tops.iter().all(|(path, _)| path.name() == b".git") {
            return Ok(Vec::new());
        }
        let is_whole = |path: &RepoPath, found: &Metadata| {
            !found.is_file() && (is_dependency_folder(root, path) || is_repository(root, path))
        };
        let found = Untracked::walk(&self.origin.git().work_tree(root), tops, &is_whole)?;
        let mut paths = found.left_out;
        paths.retain(|path| is_dependency_folder(root, path));
        paths.extend(found.ignored);
        paths.retain(|path| !is_likely_secret(root, path));
        paths.sort();
        Ok(paths)
    }
}
