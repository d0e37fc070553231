//! The folder that trees live in.
//!
//! ```text
//! busy/NAME/        a tree in use, or kept
//! busy/NAME.lock    locked while a process uses it
//! busy/NAME.kept    in place of the lock, for a kept tree
//! idle/TIME-KEY-NAME/
//! ```
//!
//! A tree changes state by one rename, so processes need no common lock. A busy tree whose lock is
//! free belonged to a killed process. No other work gets its name, as an agent may still be
//! writing there. It is deleted, unless it holds work to rescue: see [`Pool::left`].

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::error::At;
use crate::tree::{forget_work, is_uncaptured};
use crate::{Base, Error, LeftTree, RepoPath, Result, Tree, Unsupported, files, platform};

/// The work tree's name inside its slot.
pub(crate) const TREE: &str = "tree";

/// A bounded set of trees that any number of processes share and reuse.
#[derive(Clone, Debug)]
pub struct Pool {
    folder: PathBuf,
    capacity: usize,
}

impl Pool {
    /// A pool in `folder`, which is made on first use. It holds up to ten idle trees.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            folder: std::path::absolute(&folder).unwrap_or(folder),
            capacity: 10,
        }
    }

    /// Sets how many idle trees stay, for all repositories together. The oldest go first.
    #[must_use]
    pub fn with_capacity(mut self, idle_trees: usize) -> Self {
        self.capacity = idle_trees;
        self
    }

    /// A tree with exactly the files of `base`. Several threads may ask at once.
    pub fn checkout(&self, base: &Base) -> Result<Tree> {
        self.checkout_at(base, None)
    }

    /// The same, at the root of an earlier tree of this pool if nothing is there now.
    pub fn checkout_at(&self, base: &Base, earlier: Option<&Path>) -> Result<Tree> {
        // What cannot be deleted yet is no reason to fail this checkout.
        self.sweep().ok();
        let key = base.origin.pool_key();
        for name in self
            .names("idle")?
            .iter()
            .rev()
            .filter(|name| name.contains(&key))
        {
            if let Some(slot) = self.claim(name, earlier)? {
                // A doubtful tree is dropped, and with it deleted.
                if let Ok(tree) = Tree::recycle(slot, base) {
                    return Ok(tree);
                }
                break;
            }
        }
        Tree::create(self.reserve_at(earlier)?, base)
    }

    /// An empty folder on the pool's disk. It goes when it is dropped, or with the next sweep after a kill.
    pub fn scratch(&self) -> Result<Scratch> {
        let slot = self.reserve()?;
        fs::create_dir(&slot.folder).at(&slot.folder)?;
        Ok(Scratch(slot))
    }

    /// The [assigned](Tree::assign) trees that are kept, or whose process died before the capture.
    pub fn left(&self) -> Result<Vec<LeftTree>> {
        let mut left = Vec::new();
        for name in self.names("busy")? {
            let folder = self.folder.join("busy").join(&name);
            let is_kept = || folder.with_extension("kept").exists();
            if name.contains('.') || !(is_kept() || is_uncaptured(&folder) && is_free(&folder)) {
                continue;
            }
            match LeftTree::at(self, &folder) {
                Some(tree) => left.push(tree),
                // A power cut may have emptied its note. The files are the user's to look at.
                None if is_uncaptured(&folder) && !is_kept() => mark_kept(&folder)?,
                None => {}
            }
        }
        Ok(left)
    }

    /// Deletes the trees of killed processes that hold no work to rescue, and says how many.
    pub fn sweep(&self) -> Result<usize> {
        // One that cannot be deleted must not keep the others there.
        let busy = self.folder.join("busy");
        let names = self.names("busy")?;
        let results: Vec<_> = names
            .iter()
            .map(|name| remove_abandoned(&busy.join(name)))
            .collect();
        results
            .into_iter()
            .map(|removed| removed.map(usize::from))
            .sum()
    }

    /// Deletes all trees that are neither in use nor kept, and says how many.
    pub fn empty(&self) -> Result<usize> {
        Ok(self.trim(0)? + self.sweep()?)
    }

    /// The roots of the kept trees.
    pub fn kept(&self) -> Result<Vec<PathBuf>> {
        let names = self.names("busy")?;
        let roots = names
            .iter()
            .filter_map(|name| name.strip_suffix(".kept"))
            .map(|name| self.folder.join("busy").join(name).join(TREE));
        Ok(roots
            .filter_map(|root| dunce::canonicalize(root).ok())
            .collect())
    }

    /// Deletes a kept tree. Repeating it is harmless.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if `root` exists and is not a kept tree of this pool.
    pub fn remove_kept(&self, root: &Path) -> Result<()> {
        let Some(folder) = root
            .parent()
            .and_then(|folder| dunce::canonicalize(folder).ok())
        else {
            return Ok(());
        };
        let marker = folder.with_extension("kept");
        if folder.parent()
            != dunce::canonicalize(self.folder.join("busy"))
                .ok()
                .as_deref()
            || !marker.exists()
        {
            return Err(Error::unsupported(root, Unsupported::NotKept));
        }
        remove_left(&folder)
    }

    /// Sorted, which for idle trees is oldest first.
    fn names(&self, state: &str) -> Result<Vec<String>> {
        let entries = files::children(&self.folder.join(state), &RepoPath::default())?;
        let mut names: Vec<_> = entries.iter().map(|(name, _)| name.to_string()).collect();
        names.sort();
        Ok(names)
    }

    fn reserve(&self) -> Result<Slot> {
        let busy = self.folder.join("busy");
        platform::create_private_dir(&busy).at(&busy)?;
        // The pool may lie inside a repository, such as a home folder under git.
        let rules = self.folder.join(".gitignore");
        if !rules.exists() {
            files::write_whole(&rules, "*\n")?;
        }
        let folder = dunce::canonicalize(&busy).at(&busy)?.join(random_name());
        let lock_file = folder.with_extension("lock");
        let lock = files::open_lock(&lock_file)?;
        lock.lock().at(&lock_file)?;
        Ok(Slot {
            pool: self.clone(),
            folder,
            _lock: Some(lock),
            kept: false,
        })
    }

    fn reserve_at(&self, earlier: Option<&Path>) -> Result<Slot> {
        let free_slot = || {
            let folder = earlier.filter(|root| root.ends_with(TREE))?.parent()?;
            let busy = dunce::canonicalize(self.folder.join("busy")).ok()?;
            let is_free = || !folder.exists() && !folder.with_extension("kept").exists();
            if folder.parent()? != busy || !is_free() {
                return None;
            }
            let lock = files::open_lock(&folder.with_extension("lock")).ok()?;
            (lock.try_lock().is_ok() && is_free()).then(|| Slot {
                pool: self.clone(),
                folder: folder.to_owned(),
                _lock: Some(lock),
                kept: false,
            })
        };
        free_slot().map_or_else(|| self.reserve(), Ok)
    }

    /// `None` if another process was quicker.
    fn claim(&self, idle_name: &str, earlier: Option<&Path>) -> Result<Option<Slot>> {
        let slot = self.reserve_at(earlier)?;
        Ok(
            fs::rename(self.folder.join("idle").join(idle_name), &slot.folder)
                .is_ok()
                .then_some(slot),
        )
    }

    fn trim(&self, capacity: usize) -> Result<usize> {
        let (mut removed, busy) = (0, self.folder.join("busy"));
        for name in self.names("idle")?.iter().rev().skip(capacity) {
            platform::create_private_dir(&busy).at(&busy)?;
            // Without a lock file it is as if abandoned, and a full disk needs no room for one.
            let doomed = busy.join(random_name());
            if fs::rename(self.folder.join("idle").join(name), &doomed).is_ok() {
                files::remove(&doomed)?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}

/// A folder from [`Pool::scratch`].
#[derive(Debug)]
pub struct Scratch(Slot);

impl Scratch {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0.folder
    }
}

fn random_name() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}

/// Whether no process is using the tree in this folder of `busy/`.
fn is_free(folder: &Path) -> bool {
    match File::open(folder.with_extension("lock")) {
        Ok(lock) => lock.try_lock_shared().is_ok(),
        Err(error) => error.kind() == ErrorKind::NotFound,
    }
}

/// A rename, since that works on a full disk.
pub(crate) fn mark_kept(folder: &Path) -> Result<()> {
    let (lock, marker) = (folder.with_extension("lock"), folder.with_extension("kept"));
    match files::unless_absent(fs::rename(lock, &marker)).at(folder)? {
        None if !marker.exists() => files::write(&marker, ""),
        _ => Ok(()),
    }
}

/// Deletes a tree that no process is using, with whatever it holds.
pub(crate) fn remove_left(folder: &Path) -> Result<()> {
    forget_work(folder)?;
    files::remove(&folder.with_extension("kept"))?;
    // From here on a sweep finishes the job.
    files::remove(folder)?;
    files::remove(&folder.with_extension("lock"))
}

/// Deletes an entry of `busy/` that no process owns, and says whether it was a tree.
fn remove_abandoned(path: &Path) -> Result<bool> {
    let (folder, lock_file) = (path.with_extension(""), path.with_extension("lock"));
    let is_kept = || path.with_extension("kept").exists() || is_uncaptured(&folder);
    // A new lock file is unlocked for an instant, before its folder exists.
    let age = || fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
    let is_stray = path != folder
        && !folder.exists()
        && age().is_some_and(|age| age > Duration::from_secs(60));
    if !is_stray && (path != folder || is_kept()) {
        return Ok(false);
    }
    let lock = files::unless_absent(File::open(&lock_file)).at(&lock_file)?;
    if lock.as_ref().is_some_and(|lock| lock.try_lock().is_err()) || (!is_stray && is_kept()) {
        return Ok(false);
    }
    let was_tree = folder.exists();
    files::remove(path)?;
    files::remove(&lock_file)?;
    Ok(was_tree)
}

/// A busy folder that this process owns. Dropping it deletes what is still there, unless that is
/// work to rescue.
#[derive(Debug)]
pub(crate) struct Slot {
    pool: Pool,
    pub(crate) folder: PathBuf,
    _lock: Option<File>,
    kept: bool,
}

impl Slot {
    /// The folder of a tree that another process left, which dropping this does not delete.
    pub(crate) fn borrowed(pool: &Pool, folder: &Path) -> Self {
        Self {
            pool: pool.clone(),
            folder: folder.to_owned(),
            _lock: None,
            kept: true,
        }
    }

    pub(crate) fn keep(&mut self) -> Result<()> {
        self.kept = true;
        mark_kept(&self.folder)
    }

    pub(crate) fn make_idle(&self, key: &str) -> Result<()> {
        let idle = self.pool.folder.join("idle");
        platform::create_private_dir(&idle).at(&idle)?;
        let time = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis();
        let name = self.folder.file_name().unwrap_or_default().display();
        fs::rename(&self.folder, idle.join(format!("{time:015}-{key}-{name}"))).at(&self.folder)?;
        self.pool.trim(self.pool.capacity).map(drop)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // On failure the lock file stays, and a later sweep tries again.
        if !self.kept && !is_uncaptured(&self.folder) && files::remove(&self.folder).is_ok() {
            files::remove(&self.folder.with_extension("lock")).ok();
        }
    }
}
