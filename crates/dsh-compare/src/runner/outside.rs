//! What an agent wrote outside its commit: ignored files and, without a sandbox, the user's checkout.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use dsh_worktree::{Base, CommitId, LeftTree, Moment, RepoPath, likely_secrets};

use crate::error::Result;
use crate::project::is_litter;
use crate::site::Site;

/// More files than this in one dependency folder are an install, not an edit.
const MAX_DEPENDENCY_EDITS: usize = 5;
const MAX_KEPT_FILES: usize = 200;
const MAX_KEPT_BYTES: u64 = 8 << 20;

/// Finds the ignored files that were written since `began`, and keeps them beside the capture.
pub(super) fn keep_ignored_files(
    site: &Site,
    base: &Base,
    began: Moment,
    capture: &CommitId,
    name: (&str, &str),
) -> Result<Vec<RepoPath>> {
    let written = site.written_since(began, &|path| path.name() == b"__pycache__");
    keep_uncaptured(written, site.tree.root(), base, capture, name)
}

/// The same for the tree of a killed run, without its edits in mounted dependencies.
pub(crate) fn rescue_ignored_files(
    tree: &LeftTree,
    base: &Base,
    began: Moment,
    capture: &CommitId,
) -> Result<Vec<RepoPath>> {
    let root = tree.root();
    let skip = |path: &RepoPath| matches!(path.name(), b".git" | b"__pycache__");
    let changes = began.changes_in(&root, &skip).into_iter();
    let files = changes.filter(|(_, found)| found.is_file());
    let written = files.map(|(path, _)| (path.clone(), path.under(&root)));
    let name = (tree.id(), tree.name());
    keep_uncaptured(written.collect(), &root, base, capture, name)
}

fn keep_uncaptured(
    mut written: Vec<(RepoPath, PathBuf)>,
    root: &Path,
    base: &Base,
    capture: &CommitId,
    (id, name): (&str, &str),
) -> Result<Vec<RepoPath>> {
    if written.is_empty() {
        return Ok(Vec::new());
    }
    let stored = base.repository().files(capture)?;
    let submodules: HashSet<_> = stored.submodules().collect();
    written.retain(|(path, _)| {
        !stored.has(path)
            && !is_litter(&path.to_string())
            && !path.parents().any(|parent| submodules.contains(&parent))
    });
    drop_installs(&mut written);
    if written.is_empty() {
        return Ok(Vec::new());
    }
    let names = written.iter().map(|(path, _)| path.clone()).collect();
    // A copied `.env` that it edited must not reach the repository's objects.
    let secrets = likely_secrets(root);
    written.retain(|(_, file)| {
        !secrets.iter().any(|secret| file.starts_with(secret))
            && file.metadata().is_ok_and(|it| it.len() <= MAX_KEPT_BYTES)
    });
    written.truncate(MAX_KEPT_FILES);
    if !written.is_empty() {
        base.repository().pin_extras(id, name, &written)?;
    }
    Ok(names)
}

fn drop_installs(written: &mut Vec<(RepoPath, PathBuf)>) {
    let environments: HashSet<_> = written
        .iter()
        .flat_map(|(path, _)| path.parents().find(|it| it.name() == b"site-packages"))
        // It is `lib/python3.x/site-packages` in its environment, whose `bin` an install fills too.
        .filter_map(|packages| {
            packages
                .parents()
                .collect::<Vec<_>>()
                .into_iter()
                .nth_back(2)
        })
        .collect();
    let top = |path: &RepoPath| {
        path.parents()
            .find(|it| it.name() == b"node_modules" || environments.contains(it))
    };
    let is_install_record = |path: &RepoPath| {
        [&b"INSTALLER"[..], b".package-lock.json", b".modules.yaml"].contains(&path.name())
    };
    let mut weights = HashMap::<RepoPath, usize>::new();
    for (path, _) in written.iter() {
        if let Some(top) = top(path) {
            let weight = if is_install_record(path) {
                MAX_DEPENDENCY_EDITS + 1
            } else {
                1
            };
            *weights.entry(top).or_default() += weight;
        }
    }
    written.retain(|(path, _)| top(path).is_none_or(|top| weights[&top] <= MAX_DEPENDENCY_EDITS));
}

/// What has changed in the user's checkout since `began`. `ours` is dshx's own folder, which may lie in it.
pub(super) fn changes_in_checkout(checkout: &Path, ours: &Path, began: Moment) -> Vec<RepoPath> {
    // The rest of `.git` changes with every capture.
    let watched = [".git/config", ".git/HEAD", ".git/hooks", ".git/refs/heads"];
    let skip = |path: &RepoPath| {
        let name = path.to_string();
        let is_watched = watched
            .iter()
            .any(|it| name.starts_with(it) || it.starts_with(&name));
        (name.starts_with(".git/") && !is_watched) || path.under(checkout) == ours
    };
    let changes = began.changes_in(checkout, &skip);
    // A folder with no changed entry has lost one.
    let mut explained: HashSet<_> = changes
        .iter()
        .map(|(path, _)| path.parents().last().unwrap_or_default())
        .collect();
    if changes.iter().all(|(path, _)| {
        path.parents().next().is_some() || matches!(path.as_bytes(), b"" | b".git")
    }) {
        explained.remove(&RepoPath::default());
    }
    let changed = changes.into_iter().map(|(path, _)| path);
    changed
        .filter(|path| {
            !explained.contains(path) && !matches!(path.as_bytes(), b".git" | b".git/refs")
        })
        .map(|path| {
            if path.as_bytes().is_empty() {
                ".".into()
            } else {
                path
            }
        })
        .collect()
}
