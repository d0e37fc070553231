//! The records' order and projects in one file, so that finding one reads no other.
//!
//! ```text
//! dshx index 1 STAMP BYTES
//! FOLDER<tab>"PROJECT"      oldest first; without a project until the record has been read
//! ```
//!
//! It is a cache. STAMP is the time of the records' folder, which changes whenever any program adds
//! or removes a record. An index that is stale, damaged or absent is made again.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::file::write_cache;
use super::{Entry, StoreError, io_error};

const MAGIC: &str = "dshx index 1";

/// Where all is kept that can be made again from `records`.
pub(super) fn folder_of(records: &Path) -> PathBuf {
    records.with_file_name("index")
}

pub(super) struct Index {
    records: PathBuf,
    /// Zero if the rows must not be trusted next time.
    stamp: u128,
    rows: String,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    folder: &'a str,
    /// As [`quoted`] writes it, or empty.
    pub project: &'a str,
}

impl Row<'_> {
    pub fn id(&self) -> &str {
        Entry::id_in(self.folder)
    }
}

pub(super) fn quoted(project: &str) -> String {
    serde_json::Value::from(project).to_string()
}

pub(super) fn unquoted(project: &str) -> Option<String> {
    serde_json::from_str(project).ok()
}

impl Index {
    pub fn open(records: &Path) -> Result<Self, StoreError> {
        let changed = match fs::metadata(records).and_then(|folder| folder.modified()) {
            Ok(time) => time,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::empty(records)),
            Err(error) => return Err(io_error(records)(error)),
        };
        let stored = Self::read(records).unwrap_or_else(|| Self::empty(records));
        if stored.stamp == nanos(changed) && !stored.can_learn() {
            return Ok(stored);
        }
        let stamp = if is_settled(changed) {
            nanos(changed)
        } else {
            0
        };
        let fresh = stored.refreshed(stamp)?;
        if (fresh.stamp, &fresh.rows) != (stored.stamp, &stored.rows) {
            fresh.write();
        }
        Ok(fresh)
    }

    /// Newest first.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.rsplit('\n').filter_map(|line| {
            let (folder, project) = line.split_once('\t')?;
            Some(Row { folder, project })
        })
    }

    /// The folder of a row, whether or not a record was ever saved there.
    pub fn entry(&self, row: Row<'_>) -> Option<Entry> {
        Entry::at(self.records.join(row.folder), unquoted(row.project))
    }

    /// The record of a row. One that was read once counts even if its file has gone since.
    pub fn record(&self, row: Row<'_>) -> Option<Entry> {
        self.entry(row)
            .filter(|entry| entry.project().is_some() || entry.is_saved())
    }

    pub fn set_project(&mut self, ids: &[&str], project: &str) {
        let project = quoted(project);
        let mut lines: Vec<String> = Vec::new();
        for row in self.rows() {
            let is_named = ids.contains(&row.id());
            lines.push(line(
                row.folder,
                if is_named { &project } else { row.project },
            ));
        }
        self.rows = lines.into_iter().rev().collect();
        self.write();
    }

    fn empty(records: &Path) -> Self {
        Self {
            records: records.to_owned(),
            stamp: 0,
            rows: String::new(),
        }
    }

    fn read(records: &Path) -> Option<Self> {
        let mut rows = fs::read_to_string(folder_of(records).join("records")).ok()?;
        let heading: String = rows.drain(..=rows.find('\n')?).collect();
        let (stamp, bytes) = heading.strip_prefix(MAGIC)?.trim().split_once(' ')?;
        (bytes.parse() == Ok(rows.len())).then_some(Self {
            records: records.to_owned(),
            stamp: stamp.parse().ok()?,
            rows,
        })
    }

    fn write(&self) {
        let text = format!("{MAGIC} {} {}\n{}", self.stamp, self.rows.len(), self.rows);
        write_cache(&folder_of(&self.records).join("records"), text.as_bytes());
    }

    /// Whether a record that could not be read before can be now.
    fn can_learn(&self) -> bool {
        let has_unread = memchr::memmem::find(self.rows.as_bytes(), b"\t\n").is_some();
        has_unread
            && self
                .rows()
                .filter(|row| row.project.is_empty())
                .filter_map(|row| self.entry(row))
                .any(|entry| entry.header().is_ok())
    }

    /// Reads only the records whose project is not known yet.
    fn refreshed(&self, stamp: u128) -> Result<Self, StoreError> {
        let known: HashMap<&str, &str> = self
            .rows()
            .filter(|row| !row.project.is_empty())
            .map(|row| (row.folder, row.project))
            .collect();
        let items = fs::read_dir(&self.records).map_err(io_error(&self.records))?;
        let mut lines = Vec::new();
        for item in items.flatten() {
            let (name, entry) = (item.file_name(), Entry::at(item.path(), None));
            let Some((name, entry)) = name.to_str().zip(entry) else {
                continue;
            };
            let project = match known.get(name) {
                Some(project) => (*project).to_owned(),
                None => entry
                    .header()
                    .map(|header| quoted(&header.repository))
                    .unwrap_or_default(),
            };
            lines.push((entry.order(), line(name, &project)));
        }
        lines.sort();
        Ok(Self {
            records: self.records.clone(),
            stamp,
            rows: lines.into_iter().map(|(_, line)| line).collect(),
        })
    }
}

fn line(folder: &str, project: &str) -> String {
    format!("{folder}\t{project}\n")
}

pub(super) fn nanos(time: SystemTime) -> u128 {
    time.duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_nanos()
}

/// Whether a further change would get another time. Some file systems count in whole seconds.
fn is_settled(changed: SystemTime) -> bool {
    let tick = if nanos(changed).is_multiple_of(1_000_000_000) {
        Duration::from_secs(2)
    } else {
        Duration::from_millis(30)
    };
    let age = changed.elapsed().unwrap_or_else(|ahead| ahead.duration());
    age > tick
}
