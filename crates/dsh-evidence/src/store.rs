//! Records on disk: private to the user, written atomically, and locked while they change.

mod entry;
mod file;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub use entry::{Entry, Lock};
pub use file::{create_private_dir, read_json, write_atomically, write_json};

use crate::Home;
use crate::event::now_ms;
use crate::record::{Header, Kind, VERSION};

/// A record could not be found, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// No record has this id.
    #[error("no stored round or trial matches `{0}`; `dshx list` shows them")]
    NotFound(String),
    /// Several ids begin this way.
    #[error("`{prefix}` could be {}; give more of the id", ids.join(" or "))]
    Ambiguous {
        /// What was asked for.
        prefix: String,
        /// The ids that match.
        ids: Vec<String>,
    },
    /// Another process is running this record.
    #[error("{0} is still running; wait for it, or stop it where it was started")]
    Running(String),
    /// A later release wrote the file.
    #[error("{} has format {version}, which is newer than this dshx reads; update dshx", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format.
        version: u32,
    },
    /// The file is not what we wrote.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where and how.
        cause: serde_json::Error,
    },
    /// The disk refused.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
}

fn io_error(path: &Path) -> impl FnOnce(std::io::Error) -> StoreError {
    move |cause| StoreError::Io {
        path: path.to_owned(),
        cause,
    }
}

/// The rounds and trials of one DSH home.
#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
    near: Option<PathBuf>,
}

impl Store {
    /// The store of `home`. Nothing is created until a record is.
    pub fn new(home: &Home) -> Self {
        Self {
            folder: home.state().join("records"),
            near: None,
        }
    }

    /// Makes `last` mean the newest record of the repository that holds `folder`, if it has one.
    pub fn near(self, folder: &Path) -> Self {
        Self {
            near: Some(folder.to_owned()),
            ..self
        }
    }

    /// Reserves a record, which counts as running until the lock is dropped.
    /// It is listed once it has been saved.
    pub fn create(&self, kind: Kind) -> Result<(Lock, Header), StoreError> {
        let mut id = uuid::Uuid::new_v4().simple().to_string();
        id.truncate(10);
        let entry = Entry::new(&self.folder, now_ms(), kind, id);
        create_private_dir(entry.folder()).map_err(io_error(entry.folder()))?;
        self.hide_from_git();
        let header = Header {
            version: VERSION,
            id: entry.id().to_owned(),
            kind,
            created_ms: entry.created_ms(),
            dshx_version: env!("CARGO_PKG_VERSION").to_owned(),
            ..Header::default()
        };
        Ok((entry.lock()?, header))
    }

    /// Every record, newest first, without reading any.
    pub fn entries(&self) -> Result<Vec<Entry>, StoreError> {
        let mut entries = self.folders()?;
        entries.retain(Entry::is_saved);
        entries.sort_by(|a, b| (b.created_ms(), b.id()).cmp(&(a.created_ms(), a.id())));
        Ok(entries)
    }

    /// The record with this id or prefix of an id; `last` is the newest.
    pub fn find(&self, id: &str) -> Result<Entry, StoreError> {
        let prefix = id.trim().to_ascii_lowercase();
        let mut entries = self.entries()?;
        if prefix == "last" {
            entries.drain(..self.newest_nearby(&entries).unwrap_or(0));
            entries.truncate(1);
        } else {
            entries.retain(|entry| !prefix.is_empty() && entry.id().starts_with(&prefix));
        }
        if entries.len() > 1 {
            let ids = entries
                .iter()
                .take(5)
                .map(|entry| entry.id().to_owned())
                .collect();
            return Err(StoreError::Ambiguous { prefix, ids });
        }
        entries
            .pop()
            .ok_or_else(|| StoreError::NotFound(id.to_owned()))
    }

    /// Deletes the folders of records whose process died before their first save,
    /// or half-way through their removal.
    pub fn sweep(&self) -> Result<(), StoreError> {
        // A younger folder may be one whose creator has not taken the lock yet.
        const GRACE_MS: u64 = 60_000;
        for entry in self.folders()? {
            if !entry.is_saved() && entry.created_ms() + GRACE_MS < now_ms() && !entry.is_locked() {
                entry.lock()?.remove()?;
            }
        }
        Ok(())
    }

    /// A DSH home may lie inside a repository, as in CI, which our files must not make dirty.
    fn hide_from_git(&self) {
        let ignore = self.folder.join(".gitignore");
        if !ignore.exists() {
            // Only tidiness depends on it.
            let _ = write_atomically(&ignore, b"*\n");
        }
    }

    /// The repository that holds the folder given to [`Store::near`].
    pub fn repository_nearby(&self) -> Option<&Path> {
        let mut folders = self.near.as_deref()?.ancestors();
        folders.find(|folder| folder.join(".git").exists())
    }

    fn newest_nearby(&self, entries: &[Entry]) -> Option<usize> {
        let root = self.repository_nearby().or(self.near.as_deref())?;
        entries.iter().position(|entry| {
            entry
                .header()
                .is_ok_and(|header| Path::new(&header.repository) == root)
        })
    }

    fn folders(&self) -> Result<Vec<Entry>, StoreError> {
        match fs::read_dir(&self.folder) {
            Ok(items) => Ok(items
                .flatten()
                .filter_map(|item| Entry::at(item.path()))
                .collect()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(io_error(&self.folder)(error)),
        }
    }
}
