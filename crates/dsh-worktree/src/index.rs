//! An index file of our own, for building trees without touching anyone else's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;

use crate::error::At;
use crate::git::{Call, Git};
use crate::path::{fields, joined};
use crate::{Error, RepoPath, Result, files};

/// A file's mode and object, in a tree or an index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) mode: u32,
    pub(crate) id: String,
}

impl Entry {
    pub(crate) const FILE: u32 = 0o100_644;
    pub(crate) const EXECUTABLE: u32 = 0o100_755;
    pub(crate) const LINK: u32 = 0o120_000;
    pub(crate) const SUBMODULE: u32 = 0o160_000;

    /// `None` for mode 0, by which git means "absent".
    pub(crate) fn parse(mode: &str, id: &str) -> Option<Self> {
        let mode = u32::from_str_radix(mode, 8)
            .ok()
            .filter(|&mode| mode != 0)?;
        Some(Self {
            mode,
            id: id.to_owned(),
        })
    }

    pub(crate) fn is_submodule(&self) -> bool {
        self.mode == Self::SUBMODULE
    }
}

/// An index entry with its flags.
#[derive(Debug)]
pub(crate) struct Staged {
    pub(crate) entry: Entry,
    pub(crate) skip_worktree: bool,
    pub(crate) assume_unchanged: bool,
    pub(crate) unmerged: bool,
}

/// The entry that a path should get; `None` removes it.
pub(crate) type Edit = (RepoPath, Option<Entry>);

pub(crate) struct Index {
    git: Git,
    file: PathBuf,
    settled: bool,
}

impl Index {
    /// The index in `file`, which is empty if there is no such file.
    pub(crate) fn at(git: &Git, file: PathBuf) -> Self {
        Self {
            git: git.clone().env("GIT_INDEX_FILE", &file),
            file,
            settled: false,
        }
    }

    pub(crate) fn of_tree(git: &Git, file: PathBuf, tree: &str) -> Result<Self> {
        let index = Self::at(git, file);
        index.git.call(["read-tree", tree]).run()?;
        Ok(index)
    }

    pub(crate) fn copy_of(git: &Git, file: PathBuf, original: &Path) -> Result<Self> {
        copy_index(original, &file)?;
        Ok(Self::at(git, file))
    }

    /// Stops git from rereading files that are as new as the index, which after a checkout is all
    /// of them. The caller must know by other means which files changed.
    pub(crate) fn settled(mut self) -> Self {
        self.settled = true;
        self
    }

    pub(crate) fn git(&self) -> &Git {
        &self.git
    }

    pub(crate) fn call<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Result<Call> {
        if self.settled && self.file.exists() {
            files::set_modified(&self.file, SystemTime::now() + Duration::from_secs(86_400))?;
        }
        Ok(self.git.call(args))
    }

    pub(crate) fn entries(&self) -> Result<BTreeMap<RepoPath, Staged>> {
        let output = self.git.call(["ls-files", "-z", "--stage", "-v"]).run()?;
        parse_entries(&output)
    }

    /// Sets entries. They get no file times, so git will read those files again.
    pub(crate) fn edit(&self, edits: &[Edit]) -> Result<()> {
        let Some(id_length) = self.id_length(edits)? else {
            return Ok(());
        };
        self.call(["update-index", "-z", "--index-info"])?
            .input(index_info(edits, id_length))
            .run()
            .map(drop)
    }

    fn id_length(&self, edits: &[Edit]) -> Result<Option<usize>> {
        if edits.is_empty() {
            return Ok(None);
        }
        if let Some(entry) = edits.iter().find_map(|(_, entry)| entry.as_ref()) {
            return Ok(Some(entry.id.len()));
        }
        Ok(Some(
            self.git.call(["hash-object", "--stdin"]).line()?.len(),
        ))
    }

    /// Stores these files of the work tree, whatever the ignore rules say.
    pub(crate) fn add(&self, paths: &[RepoPath]) -> Result<()> {
        self.update(paths, &["--add", "--remove", "--replace"])
    }

    /// Runs `update-index` with `options` on each path.
    pub(crate) fn update(&self, paths: &[RepoPath], options: &[&str]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        self.call(["update-index"])?
            .args(options)
            .args(["-z", "--stdin"])
            .input(joined(paths))
            .run()
            .map(drop)
    }

    pub(crate) fn write_tree(&self) -> Result<String> {
        self.call(["write-tree"])?.line()
    }

    /// Writes these files under the empty folder `into`. As it holds no `.gitattributes`, those
    /// of this index decide the conversions.
    pub(crate) fn extract(&self, paths: &[RepoPath], into: &Path) -> Result<()> {
        fs::create_dir_all(into).at(into)?;
        if paths.is_empty() {
            return Ok(());
        }
        let git = self.git.clone().work_tree(into);
        git.call(["checkout-index", "-f", "-z", "--stdin"])
            .input(joined(paths))
            .foreground()
            .run()
            .map(drop)
    }
}

pub(crate) fn parse_entries(output: &[u8]) -> Result<BTreeMap<RepoPath, Staged>> {
    let parse = |record: &[u8]| {
        let (header, path) = record.split_once_str("\t")?;
        let mut words = header.to_str().ok()?.split(' ');
        let tag = words.next()?;
        let staged = Staged {
            entry: Entry::parse(words.next()?, words.next()?)?,
            skip_worktree: tag.eq_ignore_ascii_case("s"),
            assume_unchanged: tag.starts_with(char::is_lowercase),
            unmerged: words.next()? != "0",
        };
        Some((RepoPath::new(path), staged))
    };
    fields(output)
        .map(|record| parse(record).ok_or_else(|| Error::unreadable("ls-files")))
        .collect()
}

/// Input for `update-index -z --index-info`, removals first so that files and folders can swap.
pub(crate) fn index_info(edits: &[Edit], id_length: usize) -> Vec<u8> {
    let absent = Entry {
        mode: 0,
        id: "0".repeat(id_length),
    };
    let (removals, others): (Vec<_>, Vec<_>) = edits.iter().partition(|(_, entry)| entry.is_none());
    let mut input = Vec::new();
    for (path, entry) in removals.into_iter().chain(others) {
        let Entry { mode, id } = entry.as_ref().unwrap_or(&absent);
        input.extend(
            [
                format!("{mode:o} {id}\t").as_bytes(),
                path.as_bytes(),
                b"\0",
            ]
            .concat(),
        );
    }
    input
}

/// Copies an index file, if there is one.
pub(crate) fn copy_index(original: &Path, copy: &Path) -> Result<()> {
    files::remove(copy)?;
    if !original.is_file() {
        return Ok(());
    }
    let mut source = File::open(original).at(original)?;
    let mut target = File::create(copy).at(copy)?;
    io::copy(&mut source, &mut target).at(copy)?;
    // Git compares each entry's mtime with the index file's own to spot edits made just after
    // checkout. A newer stamp on the copy would hide them.
    target
        .set_modified(
            source
                .metadata()
                .and_then(|found| found.modified())
                .at(original)?,
        )
        .at(copy)
}
