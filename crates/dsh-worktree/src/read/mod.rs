//! Reads stored commits: git2 where it can, and the git executable where it cannot.

#[cfg(feature = "zip")]
mod archive;
mod changes;
mod objects;
mod search;
mod stored;

use std::ffi::OsString;
use std::io::Write;

use bstr::ByteSlice;

pub use changes::{ChangeKind, Changes, FileChange};
pub(crate) use changes::{TreeChange, changes, parse_raw, tree_changes};
use objects::Objects;
pub(crate) use objects::small_blobs;
pub use stored::StoredFiles;

use crate::git::Git;
use crate::{Base, CommitId, Error, Globs, RepoPath, Repository, Result};

/// A unified diff for display. Secrets in it are not masked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffText {
    /// The diff, with invalid UTF-8 replaced.
    pub text: String,
    /// Whether it was cut. The cut is at the end of a line.
    pub truncated: bool,
}

impl DiffText {
    fn bounded(bytes: &[u8], max_bytes: usize) -> Self {
        let mut text = String::from_utf8_lossy(bytes).into_owned();
        let truncated = text.len() > max_bytes;
        if truncated {
            text.truncate(
                text.as_bytes()[..max_bytes]
                    .rfind_byte(b'\n')
                    .map_or(0, |end| end + 1),
            );
        }
        Self { text, truncated }
    }
}

const PATCH: [&str; 5] = ["diff-tree", "-r", "-p", "--no-ext-diff", "--no-textconv"];

impl Base {
    /// Those of `patterns` that match none of its files.
    pub fn unmatched<'a>(&self, patterns: &'a [String]) -> Result<Vec<&'a str>> {
        if patterns.is_empty() {
            return Ok(Vec::new());
        }
        let files = Objects::open(self.repository()).files(&self.commit)?;
        let mut unmatched = Vec::new();
        for pattern in patterns {
            let globs = Globs::new(&[pattern])?;
            let prefix = &self.origin.prefix;
            if !files.iter().any(|(path, _)| globs.covers(path, prefix)) {
                unmatched.push(pattern.as_str());
            }
        }
        Ok(unmatched)
    }
}

impl Repository {
    /// The files that differ between two commits, with line counts.
    pub fn changes(&self, from: &CommitId, to: &CommitId) -> Result<Changes> {
        changes(&self.git(), from.as_str(), to.as_str())
    }

    /// Writes a patch with which `git apply` turns `from` into exactly `to`.
    pub fn write_patch(&self, from: &CommitId, to: &CommitId, out: &mut dyn Write) -> Result<()> {
        let options = [
            "--binary",
            "--full-index",
            "--no-renames",
            "--ignore-submodules=none",
            from.as_str(),
            to.as_str(),
        ];
        self.git().call(PATCH).args(options).stream(out)
    }

    /// A diff of at most `max_bytes`, of all files or of the file or folder `path`.
    ///
    /// `path` is written as [`RepoPath`] displays it. A renamed file is found by either name.
    pub fn diff(
        &self,
        from: &CommitId,
        to: &CommitId,
        path: Option<&str>,
        max_bytes: usize,
    ) -> Result<DiffText> {
        let mut paths = Vec::new();
        if let Some(wanted) = path {
            let folder = RepoPath::from(wanted);
            for file in self.changes(from, to)?.files {
                let names: Vec<_> = std::iter::once(file.path).chain(file.old_path).collect();
                if names
                    .iter()
                    .any(|name| name.strip(&folder).is_some() || name.to_string() == wanted)
                {
                    paths.extend(names);
                }
            }
            if paths.is_empty() {
                return Ok(DiffText::bounded(b"", max_bytes));
            }
        }
        match Objects::open(self).diff(from, to, &paths, max_bytes) {
            Some(bytes) => Ok(DiffText::bounded(&bytes, max_bytes)),
            None => diff_text(&self.git(), from.as_str(), to.as_str(), &paths, max_bytes),
        }
    }

    /// Writes one file as a checkout would: LFS content, not its pointer. A link gives its target.
    ///
    /// # Errors
    /// [`Error::NoSuchFile`] if the commit has no file at `path`.
    pub fn write_file(&self, commit: &CommitId, path: &str, out: &mut dyn Write) -> Result<()> {
        let objects = Objects::open(self);
        let mut files = objects.files(commit)?;
        let exact = files
            .iter()
            .position(|(name, _)| name.as_bytes() == path.as_bytes());
        let found = exact.or_else(|| files.iter().position(|(name, _)| name.to_string() == path));
        let file = found
            .map(|at| files.swap_remove(at))
            .filter(|(_, entry)| !entry.is_submodule());
        let file = file.ok_or_else(|| Error::NoSuchFile {
            path: path.to_owned(),
        })?;
        objects
            .converted(commit, std::slice::from_ref(&file))?
            .write(&file, out)
    }
}

pub(crate) fn diff_text(
    git: &Git,
    from: &str,
    to: &str,
    paths: &[RepoPath],
    max_bytes: usize,
) -> Result<DiffText> {
    let pathspecs = paths.iter().map(RepoPath::pathspec);
    diff_matching(git, from, to, pathspecs, max_bytes)
}

pub(crate) fn diff_text_without(
    git: &Git,
    from: &str,
    to: &str,
    paths: &[RepoPath],
    max_bytes: usize,
) -> Result<DiffText> {
    let pathspecs = paths.iter().map(|path| {
        let mut pathspec = OsString::from(":(top,literal,exclude)");
        pathspec.push(path.as_bytes().to_os_str_lossy());
        pathspec
    });
    diff_matching(git, from, to, pathspecs, max_bytes)
}

fn diff_matching(
    git: &Git,
    from: &str,
    to: &str,
    pathspecs: impl Iterator<Item = OsString>,
    max_bytes: usize,
) -> Result<DiffText> {
    let call = git.call(PATCH).args(["-M", from, to, "--"]).args(pathspecs);
    Ok(DiffText::bounded(
        &call.head(max_bytes.saturating_add(1))?,
        max_bytes,
    ))
}
