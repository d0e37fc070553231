//! The zip that DSH Web exports: a session's log, with its descendants' below it.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use zip::ZipArchive;
use zip::result::ZipResult;

use super::log::generation;

type Archive = ZipArchive<BufReader<File>>;

/// One log of a zip. All of them share the zip's index, which is read once.
#[derive(Debug, Clone)]
pub(super) struct Member {
    archive: Arc<Mutex<Archive>>,
    pub name: String,
}

impl Member {
    /// The session's own log, if the zip has any.
    pub fn top(file: BufReader<File>) -> ZipResult<Option<Self>> {
        let archive = ZipArchive::new(file)?;
        // The shortest path is the top one, also in a zip that was unpacked and packed again.
        let name = (logs(&archive).into_iter()).min_by_key(|name| name.matches('/').count());
        let archive = Arc::new(Mutex::new(archive));
        Ok(name.map(|name| Self { archive, name }))
    }

    pub fn siblings(&self) -> impl Iterator<Item = Self> {
        let names = logs(&self.archive());
        let others = names.into_iter().filter(|name| *name != self.name);
        others.map(|name| Self {
            archive: Arc::clone(&self.archive),
            name,
        })
    }

    /// Its unpacked size, as the zip states it.
    pub fn len(&self) -> u64 {
        (self.archive().by_name(&self.name)).map_or(0, |member| member.size())
    }

    pub fn archive(&self) -> MutexGuard<'_, Archive> {
        self.archive.lock()
    }
}

/// Of each folder, the newest generation.
fn logs(archive: &Archive) -> Vec<String> {
    let mut newest = std::collections::BTreeMap::new();
    for name in archive.file_names().flatten() {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", &name));
        if let Some(generation) = generation(file) {
            let found = (generation, name.to_string());
            let kept: &mut (u32, String) = newest.entry(folder.to_owned()).or_default();
            *kept = found.max(std::mem::take(kept));
        }
    }
    newest.into_values().map(|(_, name)| name).collect()
}
