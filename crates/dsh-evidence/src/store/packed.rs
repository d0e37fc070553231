//! JSON files that are compressed once they are large: `NAME.json`, or else `NAME.json.zst`.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::parse_json;
use super::{StoreError, io_error, write_atomically};

/// A smaller file would save a few blocks at most, and stays readable as it is.
const PACK_FROM_BYTES: usize = 16 << 10;

fn packed(path: &Path) -> PathBuf {
    path.with_added_extension("zst")
}

/// Of the file that holds `path` now.
pub(super) fn metadata(path: &Path) -> Option<fs::Metadata> {
    path.metadata().or_else(|_| packed(path).metadata()).ok()
}

/// Like [`write_json`](super::write_json), but compresses a large value.
pub fn write_packed(path: &Path, value: &impl Serialize) -> Result<(), StoreError> {
    let write = || {
        let json = serde_json::to_vec(value)?;
        // The plain file counts while both exist, so a crash leaves the old value or the new one.
        if json.len() < PACK_FROM_BYTES {
            write_atomically(path, &json)?;
            return remove(&packed(path));
        }
        let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
        encoder.include_checksum(true)?;
        encoder.write_all(&json)?;
        write_atomically(&packed(path), &encoder.finish()?)?;
        remove(path)
    };
    write().map_err(io_error(path))
}

/// Like [`read_json`](super::read_json), for what [`write_packed`] wrote.
pub fn read_packed<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T, StoreError> {
    match super::read_json(path, newest) {
        Err(error) if error.is_absent() => {}
        plain => return plain,
    }
    let file = packed(path);
    let bytes = match fs::read(&file) {
        // A writer may have gone back to the plain file meanwhile.
        Err(error) if error.kind() == ErrorKind::NotFound => return super::read_json(path, newest),
        other => other.map_err(io_error(&file))?,
    };
    let json = zstd::decode_all(&bytes[..]).map_err(|cause| StoreError::Damaged {
        path: file.clone(),
        cause: serde_json::Error::io(cause),
    })?;
    parse_json(&file, &json, newest)
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
