//! Small versioned JSON files that survive restarts and concurrent writers.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

/// Why a state file could not be used.
pub use dsh_evidence::store::StoreError as StateError;
use dsh_evidence::store::{create_private_dir, read_json, write_json};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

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

    /// The files in `dir` whose keys are plain, as session ids are, each with its key.
    pub fn all(dir: &Path, version: u32) -> impl Iterator<Item = (String, Self)> {
        let entries = fs::read_dir(dir).into_iter().flatten().flatten();
        entries.filter_map(move |entry| {
            let name = entry.file_name();
            let key = name.to_str()?.strip_suffix(".json")?;
            let file = Self::new(dir, key, version);
            (file.path == entry.path()).then(|| (key.to_owned(), file))
        })
    }

    /// Whether anything has been stored.
    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub(crate) fn load(&self) -> Result<Option<T>, StateError> {
        match read_json::<Stored<T>>(&self.path, self.version) {
            Err(StateError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
                Ok(None)
            }
            stored => Ok(Some(stored?.data)),
        }
    }

    pub(crate) fn save(&self, data: &T) -> Result<(), StateError> {
        write_json(
            &self.path,
            &Stored {
                version: self.version,
                data,
            },
        )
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
    create_private_dir(dir)?;
    let file = File::create(dir.join(".lock"))?;
    file.lock()?;
    Ok(file)
}
