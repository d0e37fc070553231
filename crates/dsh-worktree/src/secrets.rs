//! Finding the files of a folder that probably hold secrets.

use std::path::{Path, PathBuf};

use crate::exclusions::{is_dependency_folder, is_likely_secret};
use crate::{RepoPath, files};

/// The files and folders under `root` that look like secrets, such as `.env` or a private key,
/// whether git tracks them or not. Dependency folders and build caches are not searched.
pub fn likely_secrets(root: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = vec![RepoPath::default()];
    while let Some(folder) = pending.pop() {
        // A folder that we cannot list, an agent cannot list either.
        for (path, metadata) in files::children(root, &folder).unwrap_or_default() {
            if metadata.is_dir() && (path.name() == b".git" || is_dependency_folder(root, &path)) {
                continue;
            }
            if is_likely_secret(root, &path) {
                found.push(path.under(root));
            } else if metadata.is_dir() {
                pending.push(path);
            }
        }
    }
    found.sort();
    found
}
