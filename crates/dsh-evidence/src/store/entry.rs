//! One record's folder, and the lock that its writer holds.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{StoreError, io_error, read_json, write_json};
use crate::record::{Header, Kind, State, VERSION};

const RECORD: &str = "record.json";
const LOCK: &str = "lock";

/// A stored record. Its folder is named `TIME-KIND-ID`, so finding one reads no file.
#[derive(Debug, Clone)]
pub struct Entry {
    folder: PathBuf,
    created_ms: u64,
    kind: Kind,
    id: String,
}

impl Entry {
    pub(super) fn new(store: &Path, created_ms: u64, kind: Kind, id: String) -> Self {
        let folder = store.join(format!("{created_ms}-{kind}-{id}"));
        Self {
            folder,
            created_ms,
            kind,
            id,
        }
    }

    pub(super) fn at(folder: PathBuf) -> Option<Self> {
        let mut parts = folder.file_name()?.to_str()?.splitn(3, '-');
        let created_ms = parts.next()?.parse().ok()?;
        let kind = serde_json::from_value(parts.next()?.into()).ok()?;
        let id = parts.next()?.to_owned();
        Some(Self {
            folder,
            created_ms,
            kind,
            id,
        })
    }

    /// The record's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// When it began, in milliseconds since the Unix epoch.
    pub fn created_ms(&self) -> u64 {
        self.created_ms
    }

    /// Its folder, where the holder of the lock may keep further files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The record as it was last saved. See [`Entry::header`] for its true state.
    pub fn load<T: DeserializeOwned>(&self) -> Result<T, StoreError> {
        read_json(&self.folder.join(RECORD), VERSION)
    }

    /// The record's header, [`State::Interrupted`] if its writer has died.
    pub fn header(&self) -> Result<Header, StoreError> {
        // The lock is read first: a writer saves its last state before it lets go.
        let has_writer = self.is_locked();
        let mut header: Header = self.load()?;
        if header.state == State::Running && !has_writer {
            header.state = State::Interrupted;
        }
        Ok(header)
    }

    /// Whether some process is running or changing the record.
    pub fn is_locked(&self) -> bool {
        File::open(self.folder.join(LOCK))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Takes the right to change the record. Waits for a short change by another
    /// process, but refuses a record that is running.
    pub fn lock(&self) -> Result<Lock, StoreError> {
        let path = self.folder.join(LOCK);
        let file = super::file::open_private(&path).map_err(io_error(&path))?;
        if self
            .header()
            .is_ok_and(|header| header.state == State::Running)
        {
            return Err(StoreError::Running(self.id.clone()));
        }
        file.lock().map_err(io_error(&path))?;
        Ok(Lock {
            entry: self.clone(),
            file,
        })
    }

    pub(super) fn is_saved(&self) -> bool {
        self.folder.join(RECORD).exists()
    }
}

/// The right to change one record. The system releases it if the process dies.
#[derive(Debug)]
#[must_use]
pub struct Lock {
    entry: Entry,
    file: File,
}

impl Lock {
    /// The locked record.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// Replaces the record. `record` must flatten a [`Header`].
    pub fn save(&self, record: &impl Serialize) -> Result<(), StoreError> {
        write_json(&self.entry.folder.join(RECORD), record)
    }

    /// Deletes the record and all in its folder.
    pub fn remove(self) -> Result<(), StoreError> {
        let folder = &self.entry.folder;
        // The record goes first, so that a crash cannot leave a listed record without its parts.
        match fs::remove_file(folder.join(RECORD)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => fs::remove_dir_all(folder),
        }
        .map_err(io_error(folder))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A child between fork and exec shares the descriptor, and would hold the lock on.
        let _ = self.file.unlock();
    }
}
