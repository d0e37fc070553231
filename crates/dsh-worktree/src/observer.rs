//! Watches a folder in which a model works.
//!
//! Its git settings are the model's to write, so the files are read through a git directory of our
//! own, which has a copy of the index, borrows the objects and turns every filter off.

use std::fmt;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempDir;

use crate::exclusions::{is_dependency_folder, is_likely_secret, refuse_home};
use crate::git::Git;
use crate::index::{Entry, Index};
use crate::live::{self, Untracked};
use crate::{Changes, Error, RepoPath, Result, Workspace, files, git_dir, read};

/// A larger file is represented by its size and time.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// Takes snapshots and diffs of a live folder, git or not, without changing it.
///
/// It runs no hook, file monitor or filter, and sees nothing outside the folder. Untracked
/// dependency folders are skipped. Files over 8 MiB appear with a note in place of their content,
/// and likely secrets are listed as changed but left out of the text.
#[derive(Debug)]
pub struct Observer {
    workspace: Option<Workspace>,
    git: Git,
    scope: RepoPath,
    /// Our git directory. The lock guards the index in it.
    store: Mutex<TempDir>,
}

/// A folder's content at one time: two are equal if the content is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot(String);

impl fmt::Display for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// How a live folder differs from an earlier state. Paths are relative to that folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorkspaceDiff {
    /// All changed files, also those that the text does not reach.
    pub changes: Changes,
    /// A unified diff, for display. Secrets in it are not masked.
    pub text: String,
    /// Whether the text was cut.
    pub truncated: bool,
    /// The likely secrets, which the text leaves out.
    pub secrets: Vec<RepoPath>,
    /// The files for which the text may have only a note, since they are over 8 MiB.
    pub oversized: Vec<RepoPath>,
    /// The state that the diff starts from.
    pub start: Snapshot,
    /// The state that the diff leads to.
    pub snapshot: Snapshot,
}

impl Observer {
    /// Starts watching `folder`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a home folder without git.
    pub fn open(folder: &Path) -> Result<Self> {
        let store = files::temp_dir()?;
        let git_dir = store.path();
        let (workspace, root, scope) = match Workspace::locate(folder) {
            Ok(workspace) => {
                let (mut settings, id_length) = both(
                    || git_dir::conversion_settings(&workspace.git()),
                    || workspace.id_length(),
                )?;
                settings.retain(|(key, _)| {
                    key.starts_with("core.") && !key.ends_with("file") && !key.contains("sparse")
                });
                git_dir::create(git_dir, id_length, &settings)?;
                git_dir::borrow_objects(&git_dir.join("objects"), &workspace.repository.objects())?;
                let (root, scope) = (workspace.root.clone(), workspace.prefix.clone());
                (Some(workspace), root, scope)
            }
            Err(Error::NotARepository { folder }) => {
                refuse_home(&folder)?;
                git_dir::create(git_dir, 40, &[])?;
                (None, folder, RepoPath::default())
            }
            Err(error) => return Err(error),
        };
        // This file outranks every `.gitattributes`. A model could mark a file as binary there, to
        // keep it from a reviewer.
        files::write(&git_dir.join("info/attributes"), "* -filter !diff\n")?;
        let git = Git::at(git_dir)
            .work_tree(&root)
            .offline()
            .config("core.compression", "1")
            .config("core.fsync", "none");
        Ok(Self {
            workspace,
            git,
            scope,
            store: Mutex::new(store),
        })
    }

    /// The folder that it watches.
    pub fn folder(&self) -> PathBuf {
        self.scope.under(self.git.folder())
    }

    /// The repository that the folder is in, if any.
    pub fn workspace(&self) -> Option<&Workspace> {
        self.workspace.as_ref()
    }

    /// The first `max_bytes` of a file as it was in a snapshot of this observer.
    pub fn read(&self, snapshot: &Snapshot, path: &str, max_bytes: usize) -> Option<Vec<u8>> {
        let name = format!("{snapshot}:{path}");
        self.git
            .call(["cat-file", "blob", &name])
            .head(max_bytes)
            .ok()
    }

    /// Whether there is a commit to compare with. Without one, every file counts as new.
    pub fn has_head(&self) -> bool {
        self.workspace
            .as_ref()
            .is_some_and(|workspace| matches!(workspace.head(), Ok(Some(_))))
    }

    /// Records the content now. Only files that differ from git's index are read.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let store = self.store.lock();
        let index = self.fresh_index(store.path())?;
        let root = self.git.folder();
        let (edited, untracked) = both(
            || live::edited(&index, &self.scope),
            || {
                Untracked::find(&index, &self.scope, &|path, found| {
                    found.is_dir()
                        && (is_dependency_folder(root, path) || is_likely_secret(root, path))
                })
            },
        )?;
        let (mut stored, mut noted) = (Vec::new(), Vec::new());
        let found = edited
            .into_iter()
            .map(|file| (file, false))
            .chain(untracked.files.into_iter().map(|file| (file, true)));
        for ((path, metadata), is_new) in found {
            // Without git, the index is ours from last time, so "tracked" says nothing.
            if (is_new || self.workspace.is_none())
                && metadata.is_file()
                && is_likely_secret(root, &path)
            {
                noted.push((path, Some(self.note("likely secret", &metadata)?)));
            } else if metadata.len() > MAX_FILE_BYTES {
                noted.push((path, Some(self.note("large file", &metadata)?)));
            } else {
                stored.push(path);
            }
        }
        index.add(&stored)?;
        index.edit(&noted)?;
        let tree = index.call(["write-tree", "--missing-ok"])?.line()?;
        if self.scope.is_root() {
            return Ok(Snapshot(tree));
        }
        self.in_scope(Some(&tree)).map(Snapshot)
    }

    /// The content of the commit at which HEAD left `rev`, such as `main`.
    ///
    /// # Errors
    /// [`Error::UnknownRevision`] if there is no such commit, or it shares no history with HEAD.
    pub fn fork_point(&self, rev: &str) -> Result<Snapshot> {
        let unknown = || Error::UnknownRevision {
            rev: rev.to_owned(),
        };
        let workspace = self.workspace.as_ref().ok_or_else(unknown)?;
        let (other, head) = (workspace.resolve(rev)?, workspace.resolve("HEAD")?);
        let git = workspace.git();
        let common = git
            .call(["merge-base", other.as_str(), head.as_str()])
            .optional_line()?;
        self.in_scope(Some(&common.ok_or_else(unknown)?))
            .map(Snapshot)
    }

    /// The changes since a snapshot of this observer, or else since HEAD, new files included.
    pub fn diff(&self, since: Option<&Snapshot>, max_bytes: usize) -> Result<WorkspaceDiff> {
        let start = || match since {
            Some(earlier) => Ok(earlier.0.clone()),
            None => {
                let head = self
                    .workspace
                    .as_ref()
                    .map(Workspace::head)
                    .transpose()?
                    .flatten();
                self.in_scope(head.as_ref().map(|head| head.as_str()))
            }
        };
        let (from, snapshot) = both(start, || self.snapshot())?;
        let (changes, mut diff) = both(
            || read::changes(&self.git, &from, &snapshot.0),
            || read::diff_text(&self.git, &from, &snapshot.0, &[], max_bytes),
        )?;
        let secrets = self.secrets_among(&changes);
        if !secrets.is_empty() {
            diff = read::diff_text_without(&self.git, &from, &snapshot.0, &secrets, max_bytes)?;
        }
        let folder = self.folder();
        let is_oversized = |path: &&RepoPath| {
            let found = path.under(&folder).symlink_metadata();
            found.is_ok_and(|found| found.len() > MAX_FILE_BYTES)
        };
        let paths = changes.files.iter().map(|file| &file.path);
        Ok(WorkspaceDiff {
            oversized: paths.filter(is_oversized).cloned().collect(),
            secrets,
            start: Snapshot(from),
            changes,
            text: diff.text,
            truncated: diff.truncated,
            snapshot,
        })
    }

    /// Both names of each changed file of which either is a likely secret, or lies in one.
    fn secrets_among(&self, changes: &Changes) -> Vec<RepoPath> {
        let folder = self.folder();
        let is_secret = |path: &RepoPath| {
            let is_secret_folder =
                |it: RepoPath| it.name().starts_with(b".") && is_likely_secret(&folder, &it);
            is_likely_secret(&folder, path) || path.parents().any(is_secret_folder)
        };
        let files = changes.files.iter();
        files
            .map(|file| std::iter::once(&file.path).chain(&file.old_path))
            .filter(|names| names.clone().any(is_secret))
            .flatten()
            .cloned()
            .collect()
    }

    fn fresh_index(&self, store: &Path) -> Result<Index> {
        let file = store.join("index");
        let Some(workspace) = &self.workspace else {
            return Ok(Index::at(&self.git, file));
        };
        git_dir::inherit(workspace.repository.path(), store, &["info/exclude"])?;
        for (shared, _) in files::children(&workspace.git_dir, &RepoPath::default())? {
            if shared.name().starts_with(b"sharedindex.") {
                git_dir::inherit(&workspace.git_dir, store, &[&shared.to_string()])?;
            }
        }
        let index = Index::copy_of(&self.git, file, &workspace.index_file())?;
        live::reveal_hidden_edits(&index)?;
        // A file in conflict outside the folder would keep git from writing any tree.
        let unmerged: Vec<_> = index
            .entries()?
            .into_iter()
            .filter(|(_, staged)| staged.unmerged)
            .map(|(path, staged)| (path, Some(staged.entry)))
            .collect();
        index.edit(&unmerged)?;
        Ok(index)
    }

    fn note(&self, what: &str, metadata: &Metadata) -> Result<Entry> {
        let [_, size, _, _, modified] = files::stamp(metadata);
        let text = format!("({what}, not shown: {size} bytes, time {modified})\n");
        let id = self
            .git
            .call(["hash-object", "-w", "--stdin"])
            .input(text)
            .line()?;
        Ok(Entry {
            mode: Entry::FILE,
            id,
        })
    }

    /// The part of a tree or commit that lies in the folder, which may be the empty tree.
    fn in_scope(&self, tree: Option<&str>) -> Result<String> {
        if let Some(tree) = tree {
            let mut name = std::ffi::OsString::from(format!("{tree}:"));
            name.push(self.scope.to_path());
            if let Some(found) = self
                .git
                .call(["rev-parse", "--verify", "--quiet"])
                .arg(name)
                .optional_line()?
            {
                return Ok(found);
            }
        }
        self.git.call(["mktree"]).line()
    }
}

/// Starting git one call after another is most of what a review adds to the expert's own time.
fn both<A: Send, B>(
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<B>,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        let first = first
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((first?, second?))
    })
}
