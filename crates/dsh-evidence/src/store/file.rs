//! Private files that are either whole or absent.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{StoreError, io_error};

/// Creates a folder and its missing parents, closed to other users.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file for appending, and creates it closed to other users.
pub(super) fn open_private(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

/// Replaces a private file in one step, so that a crash or a full disk leaves the old one.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    create_private_dir(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Replaces a private file that can be made again, so it is not synced and may fail to be written.
pub(super) fn write_cache(path: &Path, content: &[u8]) {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        create_private_dir(folder)?;
        hide_from_git(folder);
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content)?;
        io::Result::Ok(file.persist(path)?)
    };
    let _ = write();
}

/// A DSH home may lie inside a repository, as in CI, which our files must not make dirty.
pub(super) fn hide_from_git(folder: &Path) {
    let ignore = folder.join(".gitignore");
    if !ignore.exists() {
        // Only tidiness depends on it.
        let _ = write_atomically(&ignore, b"*\n");
    }
}

/// Writes `value` as JSON with [`write_atomically`].
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), StoreError> {
    let json = serde_json::to_vec(value).map_err(io::Error::from);
    json.and_then(|json| write_atomically(path, &json))
        .map_err(io_error(path))
}

/// Reads a JSON object, and refuses it if its `version` is above `newest`.
pub fn read_json<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T, StoreError> {
    parse_json(path, &fs::read(path).map_err(io_error(path))?, newest)
}

pub(super) fn parse_json<T: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
    newest: u32,
) -> Result<T, StoreError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let damaged = |cause| StoreError::Damaged {
        path: path.to_owned(),
        cause,
    };
    let Versioned { version } = serde_json::from_slice(bytes).map_err(damaged)?;
    if version > newest {
        return Err(StoreError::Newer {
            path: path.to_owned(),
            version,
        });
    }
    serde_json::from_slice(bytes).map_err(damaged)
}
