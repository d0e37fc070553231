//! File operations that never follow a symbolic link.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::error::At;
use crate::{RepoPath, Result, platform};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Link,
    Folder,
    /// A pipe, socket or device.
    Special,
}

impl Kind {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        match metadata.file_type() {
            kind if kind.is_file() => Self::File,
            kind if kind.is_symlink() => Self::Link,
            kind if kind.is_dir() => Self::Folder,
            _ => Self::Special,
        }
    }

    /// Whether git stores it as a blob.
    pub(crate) fn is_blob(self) -> bool {
        matches!(self, Self::File | Self::Link)
    }
}

/// Metadata that changes whenever a file does.
pub(crate) type Stamp = [u64; 5];

pub(crate) fn stamp(metadata: &Metadata) -> Stamp {
    let mode = u64::from(platform::mode(metadata));
    if metadata.is_dir() {
        return [mode, 0, 0, 0, 0];
    }
    let modified = metadata
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    [
        mode,
        metadata.len(),
        platform::inode(metadata),
        platform::changed_at(metadata).cast_unsigned(),
        modified.unwrap_or_default().as_nanos() as u64,
    ]
}

pub(crate) fn stamp_of(path: &Path) -> Option<Stamp> {
    fs::symlink_metadata(path).ok().as_ref().map(stamp)
}

/// What is at `path`, if every step to it is a real folder.
pub(crate) fn inspect(root: &Path, path: &RepoPath) -> Option<Metadata> {
    let is_folder = |parent: RepoPath| {
        fs::symlink_metadata(parent.under(root)).is_ok_and(|found| found.is_dir())
    };
    path.parents()
        .all(is_folder)
        .then(|| fs::symlink_metadata(path.under(root)).ok())?
}

pub(crate) fn kind(root: &Path, path: &RepoPath) -> Option<Kind> {
    inspect(root, path).as_ref().map(Kind::of)
}

/// The entries of a folder. Those that vanish meanwhile are left out.
pub(crate) fn children(root: &Path, folder: &RepoPath) -> Result<Vec<(RepoPath, Metadata)>> {
    let full = folder.under(root);
    let Some(entries) = unless_absent(fs::read_dir(&full)).at(&full)? else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry.at(&full)?;
        if let Some(metadata) = unless_absent(entry.metadata()).at(&full)? {
            found.push((folder.join(entry.file_name().as_encoded_bytes()), metadata));
        }
    }
    Ok(found)
}

pub(crate) fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Removes whatever is there, read-only folders included.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let Some(metadata) = unless_absent(fs::symlink_metadata(path)).at(path)? else {
        return Ok(());
    };
    if !metadata.is_dir() {
        return unless_absent(fs::remove_file(path)).map(drop).at(path);
    }
    if fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }
    platform::grant_access(path, &metadata).at(path)?;
    for (child, _) in children(path, &RepoPath::default())? {
        remove(&child.under(path))?;
    }
    unless_absent(fs::remove_dir(path)).map(drop).at(path)
}

pub(crate) fn create_parent(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), |parent| fs::create_dir_all(parent).at(parent))
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, content).at(path)
}

/// Writes a file that readers see whole or not at all.
pub(crate) fn write_whole(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let partial = path.with_extension(format!("{:x}", fastrand::u64(..)));
    write(&partial, content)?;
    fs::rename(&partial, path).at(path)
}

/// Copies a file with its mode, or a link as a link.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    match fs::read_link(from) {
        Ok(target) => platform::symlink(&target, to).at(to),
        Err(_) => fs::copy(from, to).map(drop).at(to),
    }
}

/// The bytes of a file, or the target of a link.
pub(crate) fn content(path: &Path) -> Result<Vec<u8>> {
    match fs::read_link(path) {
        Ok(target) => Ok(target.into_os_string().into_encoded_bytes()),
        Err(_) => fs::read(path).at(path),
    }
}

pub(crate) fn set_modified(path: &Path, time: SystemTime) -> Result<()> {
    File::options()
        .write(true)
        .open(path)
        .and_then(|file| file.set_modified(time))
        .at(path)
}

pub(crate) fn open_lock(path: &Path) -> Result<File> {
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .at(path)
}

pub(crate) fn temp_dir_in(folder: &Path) -> Result<tempfile::TempDir> {
    tempfile::Builder::new()
        .prefix("dshx-")
        .tempdir_in(folder)
        .at(folder)
}

pub(crate) fn temp_dir() -> Result<tempfile::TempDir> {
    let folder = std::env::temp_dir();
    let temp = temp_dir_in(&std::path::absolute(&folder).at(&folder)?)?;
    platform::make_private(temp.path()).at(temp.path())?;
    Ok(temp)
}

/// Whether git would store the same for both: kind, executable bit and content.
pub(crate) fn same(a: &Path, b: &Path) -> bool {
    let shape = |path: &Path| {
        let found = fs::symlink_metadata(path).ok()?;
        Some((
            Kind::of(&found),
            found.len(),
            platform::mode(&found) & 0o100,
        ))
    };
    let hash = |path: &Path| git2::Oid::hash_file(git2::ObjectType::Blob, path).ok();
    match shape(a).filter(|&first| Some(first) == shape(b)) {
        Some((Kind::File, ..)) => hash(a).is_some_and(|first| Some(first) == hash(b)),
        Some((Kind::Link, ..)) => fs::read_link(a).ok() == fs::read_link(b).ok(),
        _ => false,
    }
}
