//! The user's history, and the other places on this machine that hold it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use bstr::ByteSlice;

use crate::index::Index;
use crate::path::fields;
use crate::{CommitId, Error, RepoPath, Repository, Result, Workspace, files, git_dir};

const LOG: [&str; 4] = [
    "rev-list",
    "--no-commit-header",
    "--encoding=UTF-8",
    "--format=%x00%H %P%n%B",
];

/// A commit of the user's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedCommit {
    /// Its id.
    pub id: CommitId,
    /// Empty for the first commit, and at the edge of a shallow clone.
    pub parents: Vec<CommitId>,
    /// Its whole message. Secrets in it are not masked.
    pub message: String,
}

impl Workspace {
    /// HEAD and its first parents, newest first. In a subfolder, only those that change it.
    pub fn history(&self, most: usize, since: Option<SystemTime>) -> Result<Vec<LoggedCommit>> {
        let seconds = since.map(|time| time.duration_since(UNIX_EPOCH).unwrap_or_default());
        let log = self.git().call(LOG).arg("--first-parent");
        let log = log
            .arg(format!("--max-count={most}"))
            .args(seconds.map(|it| format!("--max-age={}", it.as_secs())))
            .args(["HEAD", "--"])
            .args((!self.prefix.is_root()).then(|| self.prefix.pathspec()));
        parse_log(&log.run()?)
    }

    /// The newest `most` commits that a merge brought in, oldest first and without merges.
    pub fn merged_by(&self, merge: &LoggedCommit, most: usize) -> Result<Vec<LoggedCommit>> {
        let [first, _, ..] = &merge.parents[..] else {
            return Ok(Vec::new());
        };
        let log = self.git().call(LOG).args(["--no-merges", "--reverse"]);
        let log = log.arg(format!("--max-count={most}"));
        parse_log(&log.args([&format!("{first}..{}", merge.id), "--"]).run()?)
    }

    /// Whether the clone lacks the older part of its history.
    pub fn is_shallow(&self) -> bool {
        self.repository.path().join("shallow").is_file()
    }

    /// The folders that git knows to hold this history or files of it: the git directory, all
    /// worktrees, the lenders of objects, and remotes on this machine.
    pub fn known_copies(&self) -> Result<Vec<PathBuf>> {
        let git = self.git();
        let mut folders = vec![self.repository.path().to_owned()];
        let worktrees = git.call(["worktree", "list", "--porcelain", "-z"]).run()?;
        let worktrees = fields(&worktrees).filter_map(|line| line.strip_prefix(b"worktree "));
        folders.extend(worktrees.map(|path| path.to_path_lossy().into_owned()));

        let remotes = ["config", "-z", "--get-regexp", r"^remote\..*url$"];
        for (_, url) in git_dir::parse_settings(&git.call(remotes).ask()?.1) {
            let path = self.root.join(url.trim_start_matches("file://"));
            folders.extend([path.with_added_extension("git"), path]);
        }
        let objects = self.repository.objects();
        let lenders = fs::read_to_string(objects.join("info/alternates")).unwrap_or_default();
        folders.extend(lenders.lines().map(|line| objects.join(line).join("..")));

        let real = folders.iter().filter_map(|it| dunce::canonicalize(it).ok());
        let with_files = |folder: PathBuf| match folder.parent() {
            Some(top) if folder.ends_with(".git") => top.to_owned(),
            _ => folder,
        };
        let mut folders: Vec<_> = real.map(with_files).collect();
        folders.sort();
        folders.dedup();
        Ok(folders)
    }
}

impl Repository {
    /// Writes these files of `commit` into `folder`, as a checkout would. Submodules are left out.
    pub fn write_files(&self, commit: &CommitId, paths: &[RepoPath], folder: &Path) -> Result<()> {
        let scratch = files::temp_dir()?;
        let git = self.git().work_tree(scratch.path());
        let index = Index::of_tree(&git, scratch.path().join("index"), commit.as_str())?;
        let entries = index.entries()?;
        let is_file = |path: &&RepoPath| {
            entries
                .get(*path)
                .is_some_and(|it| !it.entry.is_submodule())
        };
        let paths: Vec<_> = paths.iter().filter(is_file).cloned().collect();
        index.extract(&paths, folder)
    }
}

fn parse_log(output: &[u8]) -> Result<Vec<LoggedCommit>> {
    let parse = |record: &[u8]| {
        let record = String::from_utf8_lossy(record);
        let (ids, message) = record.split_once('\n')?;
        let mut ids = ids.split_whitespace().map(|id| id.parse().ok());
        Some(LoggedCommit {
            id: ids.next()??,
            parents: ids.collect::<Option<_>>()?,
            message: message.trim().to_owned(),
        })
    };
    fields(output)
        .map(|record| parse(record).ok_or_else(|| Error::unreadable("rev-list")))
        .collect()
}
