//! Records on disk: private to the user, written atomically, and locked while they change.

mod entry;
mod file;
mod index;
mod packed;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use entry::REMOVED;
pub use entry::{Entry, Lock};
pub use file::{create_private_dir, read_json, write_atomically, write_json};
use index::{Index, Row};
pub use packed::{read_packed, write_packed};

use dsh_words::{GeneralFact, Message, StoreFact};

use crate::Home;
use crate::event::now_ms;
use crate::record::{Header, Kind, VERSION};

/// A record could not be found, read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum StoreError {
    /// No record has this id.
    NotFound(String),
    /// Several ids begin this way.
    Ambiguous {
        /// What was asked for.
        prefix: String,
        /// The ids that match.
        ids: Vec<String>,
    },
    /// Another process is running this record.
    Running(String),
    /// A later release wrote the file.
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format.
        version: u32,
    },
    /// The file is not what we wrote.
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where and how.
        cause: serde_json::Error,
    },
    /// The disk refused.
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
}

impl StoreError {
    /// The cause and the way out, as a fact.
    pub fn message(&self) -> Message {
        match self {
            Self::NotFound(id) => StoreFact::NotFound { id: id.clone() }.into(),
            Self::Ambiguous { prefix, ids } => Message::from(StoreFact::Ambiguous {
                prefix: prefix.clone(),
                ids: ids.join(" or "),
            }),
            Self::Running(id) => StoreFact::Running { id: id.clone() }.into(),
            Self::Newer { path, version } => Message::from(StoreFact::Newer {
                path: path.display().to_string(),
                version: *version,
            }),
            Self::Damaged { path, cause } => Message::from(StoreFact::Damaged {
                path: path.display().to_string(),
                cause: cause.to_string(),
            }),
            Self::Io { path, cause } => Message::from(GeneralFact::CannotUse {
                path: path.display().to_string(),
                cause: cause.to_string(),
            }),
        }
    }

    /// The file does not exist.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == ErrorKind::NotFound)
    }

    /// The file is damaged or gone, so trying again cannot help.
    pub fn is_damage(&self) -> bool {
        self.is_absent() || matches!(self, Self::Damaged { .. })
    }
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
        let index = Index::open(&self.folder)?;
        let newest = index.rows().find_map(|row| index.entry(row));
        let earliest = newest.map_or(0, |entry| entry.order().saturating_add(1));
        let now = now_ms();
        let entry = Entry::new(&self.folder, now, now.max(earliest), kind, id);
        create_private_dir(entry.folder()).map_err(io_error(entry.folder()))?;
        file::hide_from_git(&self.folder);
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
        self.select(usize::MAX, |_| true)
    }

    /// The newest `limit` records of all projects.
    pub fn newest(&self, limit: usize) -> Result<Vec<Entry>, StoreError> {
        self.select(limit, |_| true)
    }

    /// The newest `limit` records of one project. One that was never readable may be any project's.
    pub fn newest_of(&self, project: &Path, limit: usize) -> Result<Vec<Entry>, StoreError> {
        let project = index::quoted(&project.to_string_lossy());
        self.select(limit, |row| {
            row.project == project || row.project.is_empty()
        })
    }

    /// The records whose id `is_wanted`, newest first.
    pub fn with_ids(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Entry>, StoreError> {
        self.select(usize::MAX, |row| is_wanted(row.id()))
    }

    /// The record with this id or prefix of an id. `last` is the one that began last, whatever the
    /// clock said, and also if it is damaged.
    pub fn find(&self, id: &str) -> Result<Entry, StoreError> {
        let prefix = id.trim().to_ascii_lowercase();
        let mut entries = match prefix.as_str() {
            "last" => self.last()?,
            "" => Vec::new(),
            _ => self.select(5, |row| row.id().starts_with(&prefix))?,
        };
        if entries.len() > 1 {
            let ids = entries.iter().map(|entry| entry.id().to_owned()).collect();
            return Err(StoreError::Ambiguous { prefix, ids });
        }
        entries
            .pop()
            .ok_or_else(|| StoreError::NotFound(id.to_owned()))
    }

    fn last(&self) -> Result<Vec<Entry>, StoreError> {
        let nearby = self.project_nearby().map(|root| self.newest_of(root, 1));
        match nearby.transpose()? {
            Some(entries) if !entries.is_empty() => Ok(entries),
            _ => self.newest(1),
        }
    }

    /// The root of every folder that a record ran on.
    pub fn projects(&self) -> Result<Vec<String>, StoreError> {
        let index = Index::open(&self.folder)?;
        let mut projects: Vec<&str> = index.rows().map(|row| row.project).collect();
        // Most follow one of their own project, which leaves little to sort.
        projects.dedup();
        let projects = BTreeSet::from_iter(projects);
        Ok(projects.into_iter().filter_map(index::unquoted).collect())
    }

    /// Tells the index that these records were saved with another `repository`.
    pub fn set_project(&self, ids: &[&str], project: &str) -> Result<(), StoreError> {
        Index::open(&self.folder)?.set_project(ids, project);
        Ok(())
    }

    /// A folder for what can be made again from the records. Deleting it loses nothing.
    pub fn index_folder(&self) -> PathBuf {
        index::folder_of(&self.folder)
    }

    /// Deletes the folders of records whose process died before their first save,
    /// or half-way through their removal.
    pub fn sweep(&self) -> Result<(), StoreError> {
        // A younger folder may be one whose creator has not taken the lock yet.
        const GRACE_MS: u64 = 60_000;
        let index = Index::open(&self.folder)?;
        let unread = index.rows().filter(|row| row.project.is_empty());
        for entry in unread.filter_map(|row| index.entry(row)) {
            let is_old = entry.created_ms().abs_diff(now_ms()) > GRACE_MS;
            if !entry.is_saved() && is_old && !entry.is_locked() {
                entry.lock()?.remove()?;
            }
        }
        for item in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if item.file_name().to_string_lossy().starts_with(REMOVED) {
                // Its remover may still be at it.
                let _ = fs::remove_dir_all(item.path());
            }
        }
        Ok(())
    }

    /// The repository that holds the folder given to [`Store::near`].
    pub fn repository_nearby(&self) -> Option<&Path> {
        let mut folders = self.near.as_deref()?.ancestors();
        folders.find(|folder| folder.join(".git").exists())
    }

    /// That repository, or without one the folder itself.
    pub fn project_nearby(&self) -> Option<&Path> {
        self.repository_nearby().or(self.near.as_deref())
    }

    fn select(
        &self,
        limit: usize,
        is_wanted: impl Fn(&Row<'_>) -> bool,
    ) -> Result<Vec<Entry>, StoreError> {
        let index = Index::open(&self.folder)?;
        let rows = index.rows().filter(is_wanted);
        Ok(rows
            .filter_map(|row| index.record(row))
            .take(limit)
            .collect())
    }
}
