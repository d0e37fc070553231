use bstr::ByteSlice;

use crate::git::Git;
use crate::index::Entry;
use crate::path::fields;
use crate::{Error, RepoPath, Result};

/// The files that differ between two trees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// In git's order of paths.
    pub files: Vec<FileChange>,
}

impl Changes {
    /// Lines added in all files.
    pub fn added(&self) -> u64 {
        self.files.iter().map(|file| file.added).sum()
    }

    /// Lines deleted in all files.
    pub fn deleted(&self) -> u64 {
        self.files.iter().map(|file| file.deleted).sum()
    }
}

/// How one file differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileChange {
    /// Where it is, or was if deleted.
    pub path: RepoPath,
    /// Where a renamed file was.
    pub old_path: Option<RepoPath>,
    /// What happened to it.
    pub kind: ChangeKind,
    /// Lines added; 0 for a binary file.
    pub added: u64,
    /// Lines deleted; 0 for a binary file.
    pub deleted: u64,
    /// Whether it is binary, or over 32 MiB.
    pub binary: bool,
}

/// What happened to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// It is new.
    Added,
    /// Its content, mode or type changed.
    Modified,
    /// It is gone.
    Deleted,
    /// It moved, perhaps with edits.
    Renamed,
}

impl ChangeKind {
    /// The variant's name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
            Self::Renamed => "renamed",
        }
    }
}

pub(crate) fn changes(git: &Git, from: &str, to: &str) -> Result<Changes> {
    let output = git
        .call([
            "diff-tree",
            "-r",
            "-z",
            "-M",
            "--raw",
            "--numstat",
            "--no-ext-diff",
            "--no-textconv",
            from,
            to,
        ])
        .run()?;
    parse_changes(&output).ok_or_else(|| Error::unreadable("diff-tree"))
}

/// All raw records come first, then the counts in the same order.
fn parse_changes(output: &[u8]) -> Option<Changes> {
    let mut fields = fields(output).peekable();
    let mut files = Vec::new();
    while let Some(header) = fields.next_if(|field| field.starts_with(b":")) {
        let kind = match header.rsplit_str(" ").next()?.first()? {
            b'A' => ChangeKind::Added,
            b'D' => ChangeKind::Deleted,
            b'R' => ChangeKind::Renamed,
            _ => ChangeKind::Modified,
        };
        let old_path = if kind == ChangeKind::Renamed {
            Some(RepoPath::new(fields.next()?))
        } else {
            None
        };
        files.push(FileChange {
            path: RepoPath::new(fields.next()?),
            old_path,
            kind,
            added: 0,
            deleted: 0,
            binary: false,
        });
    }
    for file in &mut files {
        let mut counts = fields
            .next()?
            .split_str("\t")
            .map(|count| count.to_str().ok()?.parse().ok());
        match (counts.next()?, counts.next()?) {
            (Some(added), Some(deleted)) => (file.added, file.deleted) = (added, deleted),
            _ => file.binary = true,
        }
        if file.old_path.is_some() {
            fields.nth(1)?;
        }
    }
    Some(Changes { files })
}

/// One path's entry on each side.
#[derive(Clone, Debug)]
pub(crate) struct TreeChange {
    pub(crate) path: RepoPath,
    pub(crate) old: Option<Entry>,
    pub(crate) new: Option<Entry>,
}

pub(crate) fn tree_changes(git: &Git, from: &str, to: &str) -> Result<Vec<TreeChange>> {
    parse_raw(
        &git.call([
            "diff-tree",
            "-r",
            "-z",
            "--raw",
            "--no-renames",
            "--ignore-submodules=none",
            from,
            to,
        ])
        .run()?,
    )
}

/// Reads `--raw -z` output that has no renames.
pub(crate) fn parse_raw(output: &[u8]) -> Result<Vec<TreeChange>> {
    let fields: Vec<_> = fields(output).collect();
    let parse = |record: &[&[u8]]| {
        let words: Vec<_> = record
            .first()?
            .to_str()
            .ok()?
            .strip_prefix(':')?
            .split(' ')
            .collect();
        let [old_mode, new_mode, old_id, new_id, _status] = words[..] else {
            return None;
        };
        Some(TreeChange {
            path: RepoPath::new(record.get(1)?),
            old: Entry::parse(old_mode, old_id),
            new: Entry::parse(new_mode, new_id),
        })
    };
    fields
        .chunks(2)
        .map(|record| parse(record).ok_or_else(|| Error::unreadable("diff")))
        .collect()
}
