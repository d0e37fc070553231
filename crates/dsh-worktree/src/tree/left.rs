//! Trees that outlive their process: those of a killed one, and those kept for the user.
//!
//! [`Tree::assign`] leaves all that a capture needs beside the tree. The note's name says whether
//! the work is in a capture yet, so that changing it needs no room on the disk.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Manifest, Prepared, Tree};
use crate::error::At;
use crate::files::{self, Stamp};
use crate::pool::{self, Slot, TREE};
use crate::repository::{capture_ref, edits_ref};
use crate::{
    Base, CommitId, Error, Moment, OmissionReason, Pool, RepoPath, Result, Unsupported, platform,
    read,
};

const VERSION: u32 = 1;
const UNCAPTURED: &str = "uncaptured.json";
const CAPTURED: &str = "captured.json";
/// The manifest, and the copies, of a prepared tree.
const PREPARED_MANIFEST: &str = "prepared-manifest";
const PREPARED_FILES: &str = "prepared";

#[derive(Debug, Serialize, Deserialize)]
struct Note {
    version: u32,
    id: String,
    name: String,
    base: String,
    agent_index: Option<Stamp>,
    prepared: Option<PreparedNote>,
}

#[derive(Debug, Serialize, Deserialize)]
struct PreparedNote {
    closed: Vec<Vec<u8>>,
    saved: Vec<Vec<u8>>,
}

fn to_bytes(paths: &HashSet<RepoPath>) -> Vec<Vec<u8>> {
    paths.iter().map(|path| path.as_bytes().to_vec()).collect()
}

fn from_bytes(paths: &[Vec<u8>]) -> HashSet<RepoPath> {
    paths.iter().map(|path| RepoPath::new(path)).collect()
}

/// Whether the tree in this folder of the pool was assigned, and holds work that no capture has.
pub(crate) fn is_uncaptured(folder: &Path) -> bool {
    folder.join(UNCAPTURED).exists()
}

/// Makes sure that a half-deleted tree is never taken for an agent's work.
pub(crate) fn forget_work(folder: &Path) -> Result<()> {
    files::remove(&folder.join(UNCAPTURED))?;
    files::remove(&folder.join(CAPTURED))
}

impl Tree {
    /// Notes on the disk that the work here is for [`Tree::capture`] with this `id` and `name`.
    /// Call it once the tree is prepared, before the agent starts.
    ///
    /// If the process dies or drops the tree before that capture, the tree stays for [`Pool::left`].
    pub fn assign(&mut self, id: &str, name: &str) -> Result<()> {
        let (manifest, copies) = (self.beside(PREPARED_MANIFEST), self.beside(PREPARED_FILES));
        let mut note = Note {
            version: VERSION,
            id: id.to_owned(),
            name: name.to_owned(),
            base: self.base.commit.to_string(),
            agent_index: self.agent_index,
            prepared: None,
        };
        if let Some(prepared) = &mut self.prepared {
            prepared.manifest.save(&manifest)?;
            // A kept tree loses its scratch folder.
            files::unless_absent(fs::rename(&prepared.folder, &copies)).at(&copies)?;
            prepared.folder = copies;
            note.prepared = Some(PreparedNote {
                closed: to_bytes(&prepared.manifest.closed),
                saved: to_bytes(&prepared.saved),
            });
        }
        let file = self.beside(UNCAPTURED);
        let json = serde_json::to_vec(&note).map_err(Into::into).at(&file)?;
        files::write_whole(&file, json)
    }

    /// Keeps a tree that holds only captured work, for [`LeftTree::edits`], and returns its root.
    pub fn keep_as(mut self, id: &str, name: &str) -> Result<PathBuf> {
        self.assign(id, name)?;
        self.note_captured();
        self.keep()
    }

    pub(super) fn note_captured(&self) {
        // A tree that was never assigned has no note.
        fs::rename(self.beside(UNCAPTURED), self.beside(CAPTURED)).ok();
    }
}

/// An [assigned](Tree::assign) tree that no process is using.
#[derive(Debug)]
pub struct LeftTree {
    pool: Pool,
    folder: PathBuf,
    note: Note,
    base: CommitId,
}

/// What the user has done in a kept tree.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Edits {
    /// The agent's work with the edits, as one commit on the base; `None` if that is the capture.
    pub commit: Option<CommitId>,
    /// Edited files that no commit can hold, such as ignored or copied ones.
    pub left_out: Vec<RepoPath>,
}

impl LeftTree {
    /// `None` without a note that this release can read.
    pub(crate) fn at(pool: &Pool, folder: &Path) -> Option<Self> {
        let json = fs::read(folder.join(UNCAPTURED)).or_else(|_| fs::read(folder.join(CAPTURED)));
        let note: Note = serde_json::from_slice(&json.ok()?).ok()?;
        (note.version <= VERSION).then_some(Self {
            pool: pool.clone(),
            folder: dunce::canonicalize(folder).ok()?,
            base: note.base.parse().ok()?,
            note,
        })
    }

    /// The id that it was assigned.
    pub fn id(&self) -> &str {
        &self.note.id
    }

    /// The name that it was assigned.
    pub fn name(&self) -> &str {
        &self.note.name
    }

    /// The commit that it is a checkout of.
    pub fn base(&self) -> &CommitId {
        &self.base
    }

    /// The top of the tree.
    pub fn root(&self) -> PathBuf {
        self.folder.join(TREE)
    }

    /// Whether it stays until [`Pool::remove_kept`].
    pub fn is_kept(&self) -> bool {
        self.marker().exists()
    }

    /// Whether it holds work that no capture has.
    pub fn is_uncaptured(&self) -> bool {
        is_uncaptured(&self.folder)
    }

    /// Whether its process died before the capture, and nothing has been done about that yet.
    pub fn needs_rescue(&self) -> bool {
        self.is_uncaptured() && !self.is_kept()
    }

    /// Makes the capture that its process did not get to, and deletes the tree. The tree is kept
    /// instead if that fails, or if the capture cannot hold all the work.
    pub fn rescue(&self, base: &Base) -> Result<CommitId> {
        self.rescue_with(base, |_, _| {})
    }

    /// Like [`LeftTree::rescue`]. While the tree is still there, `last_look` gets the capture and
    /// the moment at which the tree was assigned.
    pub fn rescue_with(
        &self,
        base: &Base,
        last_look: impl FnOnce(&CommitId, Moment),
    ) -> Result<CommitId> {
        let captured = self.reopen(base).and_then(|(tree, _lock)| {
            let name = capture_ref(self.id(), self.name());
            let stored = tree.store(&name, None)?;
            if let Some(assigned) = changed_at(&self.folder.join(UNCAPTURED)) {
                last_look(&stored.commit, Moment(assigned));
            }
            if !stored.loses_work {
                tree.note_captured();
            }
            Ok(stored.commit)
        });
        if self.is_uncaptured() {
            self.keep()?;
        } else {
            self.remove()?;
        }
        captured
    }

    /// Stores what has changed since `capture`, for [`Repository::pinned_edits`](crate::Repository::pinned_edits).
    /// The same files give the same commit again.
    pub fn edits(&self, base: &Base, capture: Option<&CommitId>) -> Result<Edits> {
        let (mut tree, _lock) = self.reopen(base)?;
        capture.map(|capture| tree.carry(capture)).transpose()?;
        let stored = tree.store(&edits_ref(self.id(), self.name()), capture)?;
        let kept_at = changed_at(&self.marker());
        let is_new_file = |path: &RepoPath| {
            files::inspect(&tree.root, path).is_some_and(|found| {
                !found.is_dir() && Some(platform::changed_at(&found)) > kept_at
            })
        };
        let left_out = stored.omitted.into_iter().filter(|omitted| {
            omitted.reason == OmissionReason::Submodule || is_new_file(&omitted.path)
        });
        Ok(Edits {
            commit: Some(stored.commit).filter(|commit| Some(commit) != capture),
            left_out: left_out.map(|omitted| omitted.path).collect(),
        })
    }

    /// Whether a file of it looks like a secret, by its name or by how it starts.
    pub fn is_likely_secret(&self, path: &RepoPath) -> bool {
        crate::exclusions::is_likely_secret(&self.root(), path)
    }

    /// Turns its files from those of the commit `from` into those of `to`. Other files stay.
    pub fn update(&self, base: &Base, from: &CommitId, to: &CommitId) -> Result<()> {
        let (mut tree, _lock) = self.reopen(base)?;
        let changes = read::tree_changes(&base.repository().git(), from.as_str(), to.as_str())?;
        let paths: Vec<_> = changes.into_iter().map(|change| change.path).collect();
        tree.apply(to, &paths)
    }

    /// Leaves it where it is, until [`Pool::remove_kept`].
    pub fn keep(&self) -> Result<()> {
        pool::mark_kept(&self.folder)
    }

    /// Deletes it, with whatever it holds.
    pub fn remove(&self) -> Result<()> {
        pool::remove_left(&self.folder)
    }

    fn marker(&self) -> PathBuf {
        self.folder.with_extension("kept")
    }

    /// The tree as its process knew it, and a lock that keeps other readers out.
    fn reopen(&self, base: &Base) -> Result<(Tree, File)> {
        if base.commit != self.base {
            return Err(Error::unsupported(&self.root(), Unsupported::OtherBase));
        }
        let manifest = self.folder.join("manifest");
        let lock = File::open(&manifest).at(&manifest)?;
        if cfg!(unix) {
            // Windows would refuse to read a locked file.
            lock.lock().at(&manifest)?;
        }
        let mut tree = Tree::new(Slot::borrowed(&self.pool, &self.folder), base);
        tree.checkout = Manifest::load(&manifest)?;
        tree.agent_index = self.note.agent_index;
        if let Some(note) = &self.note.prepared {
            let mut manifest = Manifest::load(&tree.beside(PREPARED_MANIFEST))?;
            manifest.closed = from_bytes(&note.closed);
            tree.prepared = Some(Prepared {
                manifest,
                saved: from_bytes(&note.saved),
                folder: tree.beside(PREPARED_FILES),
            });
        }
        Ok((tree, lock))
    }
}

fn changed_at(path: &Path) -> Option<i64> {
    fs::symlink_metadata(path)
        .ok()
        .as_ref()
        .map(platform::changed_at)
}

impl Pool {
    /// Whether any file of a kept tree has changed since it was kept. It goes by the times of
    /// files, and so also serves for a tree that was never [assigned](Tree::assign).
    pub fn is_touched(&self, root: &Path) -> Result<bool> {
        let Some(kept_at) = root
            .parent()
            .and_then(|folder| changed_at(&folder.with_extension("kept")))
        else {
            return Ok(false);
        };
        let is_newer = |found: &Metadata| platform::changed_at(found) > kept_at;
        let mut pending = vec![RepoPath::default()];
        while let Some(folder) = pending.pop() {
            for (path, found) in files::children(root, &folder)? {
                if path.name() == b".git" {
                    continue;
                }
                if is_newer(&found) {
                    return Ok(true);
                }
                pending.extend(found.is_dir().then_some(path));
            }
        }
        Ok(changed_at(root) > Some(kept_at))
    }

    /// Whether a kept tree was assigned, and holds work that could not be captured.
    pub fn is_uncaptured(&self, root: &Path) -> bool {
        root.parent().is_some_and(is_uncaptured)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_of_format_1_is_read_and_a_later_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let read = |version: u32| {
            let base = "1".repeat(40);
            let sample = format!(
                r#"{{"version":{version},"id":"r","name":"a","base":"{base}","agent_index":[1,2,3,4,5],"prepared":{{"closed":[[110]],"saved":[]}}}}"#
            );
            fs::write(folder.path().join(UNCAPTURED), sample).unwrap();
            LeftTree::at(&Pool::new(folder.path()), folder.path())
        };
        let tree = read(1).unwrap();
        assert_eq!((tree.id(), tree.name()), ("r", "a"));
        assert_eq!(tree.note.prepared.unwrap().closed, [b"n"]);
        assert!(read(2).is_none());
    }
}
