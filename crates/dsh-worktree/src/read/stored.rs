//! The files of one commit, for callers that look into a few of them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::objects::{MAX_BLOB_BYTES, Objects};
use crate::index::{Entry, Index};
use crate::path::fields;
use crate::repository::capture_ref;
use crate::{CommitId, RepoPath, Repository, Result, files};

/// The files of a commit, as git stores them.
pub struct StoredFiles {
    objects: Objects,
    entries: BTreeMap<RepoPath, Entry>,
}

impl StoredFiles {
    /// Their paths, in order, submodules included.
    pub fn paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.entries.keys()
    }

    /// Whether the commit has a file or submodule at this path.
    pub fn has(&self, path: &RepoPath) -> bool {
        self.entries.contains_key(path)
    }

    /// The paths of the submodules.
    pub fn submodules(&self) -> impl Iterator<Item = &RepoPath> {
        let entries = self.entries.iter();
        entries.filter_map(|(path, entry)| entry.is_submodule().then_some(path))
    }

    pub(crate) fn has_links(&self) -> bool {
        self.entries.values().any(|it| it.mode == Entry::LINK)
    }

    /// The paths that differ from `other`: added, changed or deleted.
    pub fn changed_from(&self, other: &Self) -> Vec<RepoPath> {
        let differs = |path: &&RepoPath| self.entries.get(*path) != other.entries.get(*path);
        let deleted = other.paths().filter(|path| !self.has(path));
        self.paths()
            .filter(differs)
            .chain(deleted)
            .cloned()
            .collect()
    }

    /// The content of a file of up to 8 MiB.
    pub fn read(&self, path: &RepoPath) -> Option<Vec<u8>> {
        let entry = self.entries.get(path).filter(|it| !it.is_submodule())?;
        if let Some(blob) = self.objects.small_blob(&entry.id) {
            return Some(blob.content().to_vec());
        }
        let read = self.objects.git.call(["cat-file", "blob", &entry.id]);
        let content = read.head(MAX_BLOB_BYTES + 1).ok()?;
        (content.len() <= MAX_BLOB_BYTES).then_some(content)
    }
}

impl Repository {
    /// The files of a commit.
    pub fn files(&self, commit: &CommitId) -> Result<StoredFiles> {
        let objects = Objects::open(self);
        Ok(StoredFiles {
            entries: objects.files(commit)?.into_iter().collect(),
            objects,
        })
    }

    /// Keeps files that the capture `id`, `name` lacks, each given by its path and where it is now.
    /// [`Repository::extras_of`] then has them in a commit of their own.
    pub fn pin_extras(&self, id: &str, name: &str, extras: &[(RepoPath, PathBuf)]) -> Result<()> {
        let Some(capture) = self.pinned(id, name)? else {
            return Ok(());
        };
        let scratch = files::temp_dir()?;
        let store = || {
            let hash = self.git().call(["hash-object", "-w", "--no-filters", "--"]);
            let mut ids = hash.args(extras.iter().map(|(_, file)| file)).run()?;
            ids.iter_mut()
                .filter(|it| **it == b'\n')
                .for_each(|it| *it = 0);
            let entries = fields(&ids).map(|id| Entry {
                mode: Entry::FILE,
                id: String::from_utf8_lossy(id).into_owned(),
            });
            let paths = extras.iter().map(|(path, _)| path.clone());
            let git = self.git().work_tree(scratch.path());
            let index = Index::at(&git, scratch.path().join("index"));
            index.edit(&paths.zip(entries.map(Some)).collect::<Vec<_>>())?;
            self.commit(&index.write_tree()?, &capture, "Ignored files")
        };
        self.pin(&extras_ref(id, name), &capture, store).map(drop)
    }

    /// The commit that [`Repository::pin_extras`] stored for a capture, if it did.
    pub fn extras_of(&self, capture: &CommitId) -> Result<Option<CommitId>> {
        let list = [
            "for-each-ref",
            "--format=%(parent) %(objectname)",
            "refs/dshx/**/*+ignored",
        ];
        let listed = self.git().call(list).run()?;
        let listed = String::from_utf8_lossy(&listed);
        let mut found = listed
            .lines()
            .filter_map(|line| line.strip_prefix(capture.as_str()));
        found.next().map(|id| id.trim().parse()).transpose()
    }
}

/// No escaped name holds a `+`.
fn extras_ref(id: &str, name: &str) -> String {
    capture_ref(id, name) + "+ignored"
}
