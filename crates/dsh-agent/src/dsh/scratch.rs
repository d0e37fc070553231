//! Folders that last as long as one start of DSH, or one installed plugin.
//!
//! They lie in the user's DSH home, because DSH lets a model write to the system's temporary
//! folder, and what is written here runs outside the sandbox.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dsh_evidence::store::create_private_dir;
use tempfile::{NamedTempFile, TempDir};
use walkdir::WalkDir;

use super::adapter::file;
use crate::platform::{link, make_private};

pub(super) const PREFIX: &str = "dshx-scratch-";
const LOCK: &str = "in-use.lock";

/// Removed on drop. One whose owner was killed is removed when the next is made.
pub(crate) struct Scratch {
    // Fields drop in this order, and Windows cannot remove an open file.
    _lock: File,
    folder: TempDir,
    _home: Option<RemovedIfEmpty>,
}

impl Drop for Scratch {
    fn drop(&mut self) {
        keep_logs(self.path());
    }
}

/// A home that did not exist before is not left behind either.
struct RemovedIfEmpty(PathBuf);

impl Drop for RemovedIfEmpty {
    fn drop(&mut self) {
        fs::remove_dir(&self.0).ok();
    }
}

impl Scratch {
    pub fn new(home: &Path, home_is_new: bool) -> io::Result<Self> {
        sweep(home);
        let folder = loop {
            fs::create_dir_all(home)?;
            match tempfile::Builder::new().prefix(PREFIX).tempdir_in(home) {
                // Another scratch folder has just taken the empty home with it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => break result?,
            }
        };
        make_private(folder.path())?;
        // Locked before it gets its name, so that no sweep finds it free.
        let lock = NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let lock = lock.persist(folder.path().join(LOCK))?;
        Ok(Self {
            _lock: lock,
            folder,
            _home: home_is_new.then(|| RemovedIfEmpty(home.into())),
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn sweep(home: &Path) {
    for entry in fs::read_dir(home).into_iter().flatten().flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if ours && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            keep_logs(&entry.path());
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

/// Moves what a confined DSH logged to the user's home, where a file can only grow.
fn keep_logs(scratch: &Path) {
    for name in file::LOGS {
        let entries = WalkDir::new(scratch.join(name)).follow_root_links(false);
        // A hidden folder holds a database, which cannot be merged with the user's.
        let entries = entries
            .into_iter()
            .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        for entry in entries.flatten().filter(|it| it.file_type().is_file()) {
            if let (Ok(inside), Some(home)) = (entry.path().strip_prefix(scratch), scratch.parent())
            {
                move_new(entry.path(), &home.join(inside)).ok();
            }
        }
    }
}

fn move_new(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), create_private_dir)?;
    if !to.exists() {
        return fs::rename(from, to).or_else(|_| fs::copy(from, to).map(drop));
    }
    // The log of a continued session, where it could not be a hard link.
    if fs::metadata(from)?.len() > fs::metadata(to)?.len()
        && let Some(added) = fs::read(from)?.strip_prefix(&fs::read(to)?[..])
    {
        File::options().append(true).open(to)?.write_all(added)?;
    }
    Ok(())
}

/// Gives `to` the files of `from`, if that exists, except the `skipped` paths within it.
///
/// A link to the whole folder would not do: DSH lends its own packages only to plugins that
/// really lie inside the profile.
pub(super) fn replicate(from: &Path, to: &Path, skipped: &[impl AsRef<Path>]) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    let skipped: Vec<_> = skipped.iter().map(|path| from.join(path)).collect();
    for entry in WalkDir::new(from)
        .into_iter()
        .filter_entry(|entry| !skipped.iter().any(|path| path == entry.path()))
    {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() || entry.depth() == 0 {
            fs::create_dir_all(target)?;
        } else if entry.path_is_symlink() {
            if let Ok(real) = fs::canonicalize(entry.path()) {
                link(&real, &target)?;
            }
        } else if fs::hard_link(entry.path(), &target).is_err() && !target.exists() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
