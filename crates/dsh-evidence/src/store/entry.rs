//! One record's folder, and the lock that its writer holds.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::file::write_cache;
use super::index::{self, Index};
use super::{StoreError, io_error, packed, read_json, read_packed, write_packed};
use crate::record::{Header, Kind, State, VERSION};

const RECORD: &str = "record.json";
const LOCK: &str = "lock";
/// Begins the name of a folder that is being deleted.
pub(super) const REMOVED: &str = "removed-";

/// A stored record. Its folder is named `TIME-KIND-ID`, so ordering records reads no file.
/// If the clock was behind an earlier record, `+ORDER` follows, which takes the time's place.
#[derive(Debug, Clone)]
pub struct Entry {
    folder: PathBuf,
    created_ms: u64,
    order: u64,
    kind: Kind,
    id: String,
    project: Option<String>,
}

impl Entry {
    pub(super) fn new(store: &Path, created_ms: u64, order: u64, kind: Kind, id: String) -> Self {
        let mut name = format!("{created_ms}-{kind}-{id}");
        if order != created_ms {
            name += &format!("+{order}");
        }
        Self {
            folder: store.join(name),
            created_ms,
            order,
            kind,
            id,
            project: None,
        }
    }

    pub(super) fn at(folder: PathBuf, project: Option<String>) -> Option<Self> {
        let name = folder.file_name()?.to_str()?;
        let mut parts = name.splitn(3, '-');
        let created_ms = parts.next()?.parse().ok()?;
        let kind = serde_json::from_value(parts.next()?.into()).ok()?;
        let order = match parts.next()?.split_once('+') {
            Some((_, order)) => order.parse().ok()?,
            None => created_ms,
        };
        Some(Self {
            id: Self::id_in(name).to_owned(),
            folder,
            created_ms,
            order,
            kind,
            project,
        })
    }

    pub(super) fn id_in(name: &str) -> &str {
        let rest = name.splitn(3, '-').nth(2).unwrap_or_default();
        rest.split('+').next().unwrap_or(rest)
    }

    /// Greater for a record that began later, whatever the clock said.
    pub(super) fn order(&self) -> u64 {
        self.order
    }

    /// The root of the folder that it ran on, as the index remembers it. That outlasts damage.
    pub fn project(&self) -> Option<&str> {
        self.project.as_deref()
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

    /// The home that it is stored in.
    pub fn home(&self) -> crate::Home {
        // Up from HOME/dshx/records/FOLDER.
        crate::Home::at(self.folder.ancestors().nth(3).unwrap_or(&self.folder))
    }

    /// The record as it was last saved. See [`Entry::header`] for its true state.
    pub fn load<T: DeserializeOwned>(&self) -> Result<T, StoreError> {
        read_packed(&self.folder.join(RECORD), VERSION)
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

    /// What `summarize` gives. It is kept in the index until the record changes.
    pub fn summary<T: Serialize + DeserializeOwned>(
        &self,
        summarize: impl FnOnce() -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        #[derive(Serialize, Deserialize)]
        struct Cached<T> {
            version: u32,
            stamp: String,
            summary: T,
        }
        let Some(stamp) = self.stamp().filter(|_| !self.is_locked()) else {
            return summarize();
        };
        let file = self.summary_file();
        if let Ok(cached) = read_json::<Cached<T>>(&file, VERSION)
            && cached.stamp == stamp
        {
            return Ok(cached.summary);
        }
        let cached = Cached {
            version: VERSION,
            stamp,
            summary: summarize()?,
        };
        write_cache(&file, &serde_json::to_vec(&cached).unwrap_or_default());
        Ok(cached.summary)
    }

    /// Changes with the record, with a trial's runs, and with the release that sums them up.
    fn stamp(&self) -> Option<String> {
        let record = packed::metadata(&self.folder.join(RECORD))?;
        let runs = (self.kind == Kind::Trial).then(|| self.folder.join("runs"));
        let runs = runs.and_then(|folder| folder.metadata().ok()?.modified().ok());
        Some(format!(
            "{} {} {} {}",
            env!("CARGO_PKG_VERSION"),
            record.len(),
            index::nanos(record.modified().ok()?),
            runs.map_or(0, index::nanos)
        ))
    }

    fn summary_file(&self) -> PathBuf {
        index::folder_of(self.records()).join(format!("{}.json", self.id))
    }

    fn records(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    pub(super) fn is_saved(&self) -> bool {
        packed::metadata(&self.folder.join(RECORD)).is_some()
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
        let is_first = !self.entry.is_saved();
        write_packed(&self.entry.folder.join(RECORD), record)?;
        let _ = fs::remove_file(self.entry.summary_file());
        if is_first {
            // The index learns the project now, in case the record is damaged later.
            let _ = Index::open(self.entry.records());
        }
        Ok(())
    }

    /// Deletes the record and all in its folder.
    pub fn remove(self) -> Result<(), StoreError> {
        let folder = &self.entry.folder;
        let _ = fs::remove_file(self.entry.summary_file());
        // One rename unlists it, so that a crash cannot leave a listed record without its parts.
        // A full disk or Windows may refuse that.
        let doomed = folder.with_file_name(format!("{REMOVED}{}", self.entry.id));
        let renamed = fs::rename(folder, &doomed).is_ok();
        match fs::remove_dir_all(if renamed { &doomed } else { folder }) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(io_error(folder)(error)),
            _ => Ok(()),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A child between fork and exec shares the descriptor, and would hold the lock on.
        let _ = self.file.unlock();
    }
}
