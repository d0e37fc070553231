//! Finding the files of a folder that probably hold secrets.

use std::path::{Path, PathBuf};

use crate::exclusions::{is_dependency_folder, is_likely_secret};
use crate::git::Git;
use crate::{RepoPath, Workspace, files};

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

/// The git directory of the repository around `folder`, if one of `files` in that folder can be had
/// from it: staged, stashed or ever committed. Where git cannot tell, it is taken to hold them.
pub fn git_folder_holding(folder: &Path, files: &[PathBuf]) -> Option<PathBuf> {
    if files.is_empty() {
        return None;
    }
    let workspace = Workspace::locate(folder).ok()?;
    let git = Git::new(folder).offline();
    let names = files.iter().filter_map(|it| it.strip_prefix(folder).ok());
    let finds = |search: &[&str]| {
        let call = git.call(["--literal-pathspecs"]).args(search).arg("--");
        let found = call.args(names.clone()).run();
        !found.is_ok_and(|found| found.is_empty())
    };
    let history = ["rev-list", "-1", "--all", "--reflog", "--full-history"];
    (finds(&["ls-files"]) || finds(&history)).then(|| workspace.repository().path().to_owned())
}
