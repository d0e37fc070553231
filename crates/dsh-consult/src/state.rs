//! Small versioned JSON files that survive restarts and concurrent writers.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::platform;

/// Why a state file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// The file or its folder could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is not what dshx wrote.
    #[error("{} is damaged ({cause}); delete it to start afresh", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: serde_json::Error,
    },
    /// A later release wrote the file.
    #[error("{} has format version {found}, newer than {known}; update dshx", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its version.
        found: u32,
        /// The newest version this release reads.
        known: u32,
    },
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    data: T,
}

/// One `T` kept in a file of its own.
#[derive(Debug, Clone)]
pub struct StateFile<T> {
    dir: PathBuf,
    path: PathBuf,
    version: u32,
    content: PhantomData<fn() -> T>,
}

impl<T: Serialize + DeserializeOwned> StateFile<T> {
    /// The file for `key`, such as a session id, in `dir`. Any key stays inside `dir`.
    pub fn new(dir: impl Into<PathBuf>, key: &str, version: u32) -> Self {
        let mut name = String::new();
        for byte in key.bytes() {
            if byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_') {
                name.push(char::from(byte));
            } else {
                let _ = write!(name, "%{byte:02x}");
            }
        }
        let dir = dir.into();
        Self {
            path: dir.join(name + ".json"),
            dir,
            version,
            content: PhantomData,
        }
    }

    pub(crate) fn load(&self) -> Result<Option<T>, StateError> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|cause| self.io(cause))?,
        };
        let damaged = |cause| StateError::Damaged {
            path: self.path.clone(),
            cause,
        };
        let found = serde_json::from_slice::<Stored<IgnoredAny>>(&bytes)
            .map_err(damaged)?
            .version;
        if found > self.version {
            return Err(StateError::Newer {
                path: self.path.clone(),
                found,
                known: self.version,
            });
        }
        Ok(Some(
            serde_json::from_slice::<Stored<T>>(&bytes)
                .map_err(damaged)?
                .data,
        ))
    }

    pub(crate) fn save(&self, data: &T) -> Result<(), StateError> {
        let write = || {
            platform::create_private_dir(&self.dir)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.dir)?;
            file.write_all(&serde_json::to_vec(&Stored {
                version: self.version,
                data,
            })?)?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            Ok(())
        };
        write().map_err(|cause| self.io(cause))
    }

    fn io(&self, cause: io::Error) -> StateError {
        StateError::Io {
            path: self.path.clone(),
            cause,
        }
    }
}

impl<T: Serialize + DeserializeOwned + Default> StateFile<T> {
    /// The stored value, or the default if there is none yet.
    pub fn read(&self) -> Result<T, StateError> {
        Ok(self.load()?.unwrap_or_default())
    }

    /// Changes the value under a lock that other threads and processes respect.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R, StateError> {
        let _lock = lock(&self.dir).map_err(|cause| self.io(cause))?;
        let mut value = self.read()?;
        let result = change(&mut value);
        self.save(&value)?;
        Ok(result)
    }
}

// The data file is replaced on each write, so the lock cannot be on it.
fn lock(dir: &Path) -> io::Result<File> {
    platform::create_private_dir(dir)?;
    let file = File::create(dir.join(".lock"))?;
    file.lock()?;
    Ok(file)
}
