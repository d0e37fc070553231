//! Adopting from a round that is running. Its process holds the record, so what the user takes
//! meanwhile is kept in a file beside it, until that process or the next one takes it in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use dsh_evidence::record::{Adoption, Round, State};
use dsh_evidence::store::{Entry, Lock, StoreError, read_json, write_json};
use serde::{Deserialize, Serialize};

use super::{Archive, adopted, recovery};
use crate::error::{Error, Result};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Decisions {
    version: u32,
    /// All of the round's adoptions, in place of those in its record.
    adoptions: Vec<Adoption>,
}

/// The right to change what is adopted of a round.
pub(super) enum Hold {
    Record(Lock),
    Beside { entry: Entry, _lock: File },
}

impl Hold {
    pub fn entry(&self) -> &Entry {
        match self {
            Self::Record(lock) => lock.entry(),
            Self::Beside { entry, .. } => entry,
        }
    }

    pub fn save(&self, round: &Round) -> std::result::Result<(), StoreError> {
        let decisions = || Decisions {
            version: VERSION,
            adoptions: round.adoptions().cloned().collect(),
        };
        match self {
            Self::Record(lock) => lock.save(round),
            Self::Beside { entry, .. } => write_json(&file(entry), &decisions()),
        }
    }
}

impl Archive {
    pub(super) fn hold_round(&self, id: &str) -> Result<(Hold, Round)> {
        loop {
            match self.lock_round(id) {
                Err(Error::Store(StoreError::Running(_))) => {}
                locked => return locked.map(|(lock, round)| (Hold::Record(lock), round)),
            }
            let entry = self.round_entry(id)?;
            let lock = lock(&entry)?;
            // From here on its process cannot end it. If it already has, the record is free.
            if entry.header()?.state == State::Running {
                let mut round: Round = entry.load()?;
                self.refuse_last_elsewhere(
                    id,
                    entry.id(),
                    Some(Path::new(&round.header.repository)),
                )?;
                read(&entry, &mut round);
                if recovery::is_changing(&entry) {
                    recovery::read_adoption(&mut round, &entry)?;
                }
                adopted::forget_dropped(&mut round);
                return Ok((Hold::Beside { entry, _lock: lock }, round));
            }
        }
    }
}

/// Gives `round` what was decided meanwhile, and says whether that changed it.
pub(crate) fn read(entry: &Entry, round: &mut Round) -> bool {
    let Ok(Decisions { adoptions, .. }) = read_json(&file(entry), VERSION) else {
        return false;
    };
    let differs = !round.adoptions().eq(&adoptions);
    round.set_adoptions(adoptions);
    differs
}

/// Takes in what was decided meanwhile, lets `finish` complete the round, and saves it.
pub(crate) fn settle(
    lock: &Lock,
    round: &mut Round,
    finish: impl FnOnce(&mut Round),
) -> Result<()> {
    let entry = lock.entry();
    let _no_adoption = self::lock(entry)?;
    read(entry, round);
    finish(round);
    lock.save(round)?;
    // If it stays, it says the same as the record, and goes before the next change.
    let _ = fs::remove_file(file(entry));
    Ok(())
}

pub(super) fn is_pending(entry: &Entry) -> bool {
    file(entry).exists()
}

fn file(entry: &Entry) -> PathBuf {
    entry.folder().join("meanwhile.json")
}

fn lock(entry: &Entry) -> std::result::Result<File, StoreError> {
    let path = entry.folder().join("meanwhile.lock");
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let opened = options.create(true).append(true).open(&path);
    let locked = opened.and_then(|file| file.lock().map(|()| file));
    locked.map_err(|cause| StoreError::Io { path, cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decisions_of_format_1_are_read() {
        let sample = r#"{"version":1,"adoptions":[{"label":"a","kind":"branch","commit":"c","previous_head":"p","branch":"try","paths":[],"turn":null,"capture":"w","taken":"w","adopted_ms":1,"notes":[]}]}"#;

        let decisions: Decisions = serde_json::from_str(sample).unwrap();

        assert_eq!(decisions.adoptions[0].branch.as_deref(), Some("try"));
    }
}
