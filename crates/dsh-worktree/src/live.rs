//! Reads the files of a work tree into an index of our own.
//!
//! `git add -A` would do most of this, but it runs git inside submodules, with their settings, and
//! it stores a nested repository as a pointer.

use std::collections::HashSet;
use std::fs::Metadata;

use crate::files::{self, Kind};
use crate::git::Git;
use crate::index::Index;
use crate::path::fields;
use crate::{Error, RepoPath, Result, Unsupported};

/// More untracked files than this are dependencies or data, not source.
pub(crate) const MAX_UNTRACKED_FILES: usize = 200_000;

/// What a walk over untracked paths found.
#[derive(Default)]
pub(crate) struct Untracked {
    pub(crate) files: Vec<(RepoPath, Metadata)>,
    /// Ignored files and the topmost ignored folders.
    pub(crate) ignored: Vec<RepoPath>,
    /// What the caller's rule turned down.
    pub(crate) left_out: Vec<RepoPath>,
    /// Pipes, sockets and names that git refuses.
    pub(crate) unstorable: Vec<RepoPath>,
}

impl Untracked {
    pub(crate) fn paths(&self) -> Vec<RepoPath> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Walks down from `level`, through nested repositories too, but not into ignored folders.
    pub(crate) fn walk(
        git: &Git,
        mut level: Vec<(RepoPath, Metadata)>,
        leave_out: &dyn Fn(&RepoPath, &Metadata) -> bool,
    ) -> Result<Self> {
        let root = git.folder();
        let mut found = Self::default();
        while !level.is_empty() {
            level.retain(|(path, _)| path.name() != b".git");
            level.sort_by(|a, b| a.0.cmp(&b.0));
            let ignored = ignored(git, level.iter().map(|(path, _)| path))?;
            let mut next = Vec::new();
            for (path, metadata) in level {
                let kind = Kind::of(&metadata);
                if ignored.contains(&path) {
                    found.ignored.push(path);
                } else if kind == Kind::Special || git_refuses(&path, kind) {
                    found.unstorable.push(path);
                } else if leave_out(&path, &metadata) {
                    found.left_out.push(path);
                } else if kind == Kind::Folder {
                    next.extend(files::children(root, &path)?);
                } else {
                    found.files.push((path, metadata));
                }
                if found.files.len() + next.len() > MAX_UNTRACKED_FILES {
                    let reason = Unsupported::TooManyUntracked(MAX_UNTRACKED_FILES);
                    return Err(Error::unsupported(root, reason));
                }
            }
            level = next;
        }
        Ok(found)
    }

    /// All under `scope` that `index` does not have.
    pub(crate) fn find(
        index: &Index,
        scope: &RepoPath,
        leave_out: &dyn Fn(&RepoPath, &Metadata) -> bool,
    ) -> Result<Self> {
        let git = index.git();
        let list = git.call([
            "ls-files",
            "-z",
            "--others",
            "--exclude-standard",
            "--directory",
            "--",
        ]);
        let mut tops = Vec::new();
        for path in fields(&list.arg(scope.pathspec()).run()?).map(RepoPath::new) {
            if scope.strip(&path).is_some() {
                tops.extend(files::children(git.folder(), scope)?);
            } else if let Some(metadata) = files::inspect(git.folder(), &path) {
                tops.push((path, metadata));
            }
        }
        Self::walk(git, tops, leave_out)
    }
}

/// `nohup dshx` writes its own output into the user's folder. Untracked, that is none of their work.
pub(crate) fn is_nohup_log(path: &RepoPath) -> bool {
    path.name() == b"nohup.out"
}

/// Names that could pass for git's own on some file system.
pub(crate) fn git_refuses(path: &RepoPath, kind: Kind) -> bool {
    let name = String::from_utf8_lossy(path.name()).to_ascii_lowercase();
    name.split('\\')
        .map(|part| {
            part.split(':')
                .next()
                .unwrap_or(part)
                .trim_end_matches([' ', '.'])
        })
        .any(|part| {
            matches!(part, ".git" | "git~1") || (kind == Kind::Link && part == ".gitmodules")
        })
}

/// Those of `paths` that the ignore rules match.
pub(crate) fn ignored<'a>(
    git: &Git,
    paths: impl Iterator<Item = &'a RepoPath>,
) -> Result<HashSet<RepoPath>> {
    // "./" keeps a leading colon from being read as pathspec magic.
    let input: Vec<u8> = paths
        .flat_map(|path| [b"./", path.as_bytes(), b"\0"].concat())
        .collect();
    if input.is_empty() {
        return Ok(HashSet::new());
    }
    let (_, output) = git
        .call(["check-ignore", "--no-index", "-z", "--stdin"])
        .input(input)
        .ask()?;
    Ok(fields(&output)
        .map(|path| RepoPath::new(path.strip_prefix(b"./").unwrap_or(path)))
        .collect())
}

/// Drops `assume-unchanged` and `skip-worktree`, which hide edits. Files that a sparse checkout
/// left out keep theirs.
pub(crate) fn reveal_hidden_edits(index: &Index) -> Result<()> {
    let root = index.git().folder();
    let edits: Vec<_> = index
        .entries()?
        .into_iter()
        .filter(|(path, staged)| {
            if staged.skip_worktree {
                files::kind(root, path).is_some()
            } else {
                staged.assume_unchanged
            }
        })
        .map(|(path, staged)| (path, Some(staged.entry)))
        .collect();
    index.edit(&edits)
}

/// Removes from `index` the files under `scope` that are gone, and returns those that may differ.
pub(crate) fn edited(index: &Index, scope: &RepoPath) -> Result<Vec<(RepoPath, Metadata)>> {
    let list = index.git().call([
        "diff-files",
        "-z",
        "--raw",
        "--no-abbrev",
        "--ignore-submodules=dirty",
        "--",
    ]);
    let (mut present, mut gone) = (Vec::new(), Vec::new());
    for change in crate::read::parse_raw(&list.arg(scope.pathspec()).run()?)? {
        let was_submodule = change.old.is_some_and(|entry| entry.is_submodule());
        match files::inspect(index.git().folder(), &change.path) {
            Some(found) if Kind::of(&found).is_blob() || (found.is_dir() && was_submodule) => {
                present.push((change.path, found))
            }
            _ => gone.push(change.path),
        }
    }
    index.update(&gone, &["--force-remove"])?;
    Ok(present)
}

/// Brings `index` up to date with the whole work tree, and returns what `leave_out` turned down.
pub(crate) fn stage_all(
    index: &Index,
    leave_out: &dyn Fn(&RepoPath, &Metadata) -> bool,
) -> Result<Vec<RepoPath>> {
    let all = RepoPath::default();
    let mut paths: Vec<_> = edited(index, &all)?
        .into_iter()
        .map(|(path, _)| path)
        .collect();
    let mut untracked = Untracked::find(index, &all, leave_out)?;
    untracked.files.retain(|(path, _)| !is_nohup_log(path));
    paths.extend(untracked.paths());
    index.add(&paths)?;
    Ok(untracked.left_out)
}
