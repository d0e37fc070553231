//! Stored rounds and trials, after their worktrees are gone.

mod adopted;
mod adoption;
mod compaction;
mod export;
mod listing;
mod moves;
mod recovery;
mod retention;
mod secrets;
mod trees;

use std::path::Path;

use dsh_evidence::Home;
use dsh_evidence::record::{Kind, Round, Run, State};
use dsh_evidence::store::{Entry, Lock, Store};
use dsh_words::{AdoptionFact, Items, StoreFact};
use dsh_worktree::{CommitId, Repository, Workspace};

pub use adoption::{AdoptOptions, Undone};
pub use export::Export;
pub use listing::{AgentSummary, Listing, Summary};
pub(crate) use recovery::{recovered_changes, recovered_notice};
pub use retention::{Cleaned, Retention};
pub(crate) use trees::name_kept_tree;

use crate::error::{Error, Result};

/// Reads, adopts and removes stored rounds. Its calls block on git and the disk.
/// An id may be a prefix, or `last`.
#[derive(Debug, Clone)]
pub struct Archive {
    home: Home,
    store: Store,
}

impl Archive {
    /// The archive of `home`.
    pub fn new(home: &Home) -> Self {
        Self {
            home: home.clone(),
            store: Store::new(home),
        }
    }

    /// Makes `last` mean the newest record of the repository that holds `folder`, if it has one.
    pub fn near(self, folder: &Path) -> Self {
        Self {
            store: self.store.near(folder),
            ..self
        }
    }

    /// The store behind it.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// A round as it stands: with whatever a killed dshx did not get to record, and without an
    /// adoption that the user has since reset or reverted.
    pub fn round(&self, id: &str) -> Result<Round> {
        self.rescue();
        let entry = self.round_entry(id)?;
        let mut round = recovery::load(&entry).map_err(|error| explain_damage(&entry, error))?;
        if adopted::is_dropped(&round) {
            let note = round
                .adoption
                .as_ref()
                .map(|adoption| AdoptionFact::Dropped {
                    label: adoption.label.clone(),
                    commit: adoption.commit.get(..10).unwrap_or_default().into(),
                });
            round.warnings.extend(note);
            round.set_adoption(None);
        }
        Ok(round)
    }

    fn round_entry(&self, id: &str) -> Result<Entry> {
        let entry = self.store.find(id)?;
        match entry.kind() {
            Kind::Round => Ok(entry),
            _ => Err(Error::refused(StoreFact::NotARound {
                id: entry.id().into(),
            })),
        }
    }

    fn lock_round(&self, id: &str) -> Result<(Lock, Round)> {
        // If the round's repository cannot be found, what needs it says so.
        let _ = self.follow_moves();
        self.rescue();
        let entry = self.round_entry(id)?;
        let lock = entry.lock()?;
        let mut round =
            recovery::load_locked(&lock).map_err(|error| explain_damage(&entry, error))?;
        self.refuse_last_elsewhere(id, entry.id(), Some(Path::new(&round.header.repository)))?;
        if adopted::is_dropped(&round) {
            round.set_adoption(None);
        }
        Ok((lock, round))
    }

    /// `last` must not change a record of another project than the one nearby.
    fn refuse_last_elsewhere(&self, asked: &str, id: &str, project: Option<&Path>) -> Result<()> {
        let here = self.store.repository_nearby();
        if !asked.trim().eq_ignore_ascii_case("last") || here.is_none() || here == project {
            return Ok(());
        }
        let id = id.to_owned();
        Err(Error::refused(match project {
            Some(root) => StoreFact::LastIsElsewhere {
                id,
                path: root.display().to_string(),
            },
            None => StoreFact::LastIsDamaged { id },
        }))
    }
}

/// Adds the way out to the error of a record that cannot be read.
pub(crate) fn explain_damage(entry: &Entry, error: Error) -> Error {
    if !matches!(&error, Error::Store(cause) if cause.is_damage()) {
        return error;
    }
    let (id, cause) = (entry.id().to_owned(), error.message());
    Error::refused(match entry.kind() {
        Kind::Round => StoreFact::DamagedRound { id, cause },
        _ => StoreFact::DamagedTrial { id, cause },
    })
}

/// A candidate whose work may still exist, by its label in any letter case.
fn candidate<'a>(round: &'a Round, label: &str) -> Result<&'a Run> {
    let same_letters = || {
        let mut runs = round.candidates.iter();
        runs.find(|run| run.label.eq_ignore_ascii_case(label))
    };
    let Some(run) = round.candidate(label).or_else(same_letters) else {
        let labels: Vec<_> = round.candidates.iter().map(|run| &run.label).collect();
        return Err(Error::refused(AdoptionFact::NoSuchCandidate {
            id: round.header.id.clone(),
            label: label.into(),
            labels: Items::of(&labels),
        }));
    };
    if round.header.state == State::Discarded {
        return Err(discarded(round));
    }
    Ok(run)
}

fn discarded(round: &Round) -> Error {
    Error::refused(AdoptionFact::Discarded {
        id: round.header.id.clone(),
    })
}

pub(crate) fn commit_id(stored: &str) -> Result<CommitId> {
    stored.parse().map_err(|_| {
        Error::refused(StoreFact::NoCommitId {
            text: stored.into(),
        })
    })
}

/// Where a round's base and captures are.
fn repository(round: &Round) -> Result<Repository> {
    let holds_round = |repository: &Repository| {
        // A new clone may have taken the place of a repository that was moved.
        round.header.state == State::Discarded
            || repository.has_id(&round.header.id).unwrap_or(true)
    };
    let recorded = Repository::open(Path::new(&round.objects)).ok();
    // A linked worktree can stay where it is while its repository moves.
    let current = || Some(workspace(round).ok()?.repository().clone()).filter(holds_round);
    recorded
        .filter(holds_round)
        .or_else(current)
        .ok_or_else(|| gone(round))
}

/// The checkout that a round ran in, or that has taken its place.
fn workspace(round: &Round) -> Result<Workspace> {
    let root = Path::new(&round.header.repository);
    if !root.join(".git").exists() {
        return Err(gone(round));
    }
    Ok(Workspace::open(root)?)
}

fn gone(round: &Round) -> Error {
    Error::refused(AdoptionFact::RepositoryGone {
        id: round.header.id.clone(),
        path: round.header.repository.clone(),
    })
}
