//! Stored rounds and trials, after their worktrees are gone.

mod adopted;
mod adoption;
mod compaction;
mod edits;
mod export;
mod listing;
pub(crate) mod meanwhile;
mod moves;
mod recovery;
mod retention;
mod secrets;
mod trees;
mod undo;

use std::path::Path;

use dsh_evidence::Home;
use dsh_evidence::record::{Kind, Round, Run, State};
use dsh_evidence::store::{Entry, Lock, Store};
use dsh_words::{AdoptionFact, Items, RevisionFact, StoreFact};
use dsh_worktree::{Base, CommitId, Repository, Workspace};

pub use adoption::{AdoptOptions, AdoptTarget};
pub use export::Export;
pub use listing::{AgentSummary, Listing, Summary};
pub(crate) use recovery::{recovered_changes, recovered_notice};
pub use retention::{Cleaned, Retention};
pub(crate) use trees::name_kept_tree;
pub use undo::Undone;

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
            store: self.store.clone().near(&self.in_checkout(folder)),
            ..self
        }
    }

    /// The store behind it.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// A round as it stands: with whatever a killed dshx did not get to record, with the edits in
    /// its open folders, and without an adoption that the user has since reset or reverted.
    pub fn round(&self, id: &str) -> Result<Round> {
        self.rescue();
        let entry = self.round_entry(id)?;
        let mut round = recovery::load(&entry).map_err(|error| explain_damage(&entry, error))?;
        if self.has_news_in_trees(&entry, &round)
            && let Ok(lock) = entry.lock()
        {
            round = recovery::load_locked(&lock)?;
            self.take_in_edits(&lock, &mut round);
        }
        let notes = adopted::forget_dropped(&mut round);
        round.warnings.extend(notes);
        Ok(round)
    }

    /// The id of the round or trial that a command may change, where `id` may be its start or `last`.
    pub fn id_to_change(&self, id: &str) -> Result<String> {
        let _ = self.follow_moves();
        let entry = self.store.find(id)?;
        self.refuse_last_elsewhere(id, entry.id(), entry.project().map(Path::new))?;
        Ok(entry.id().to_owned())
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
        self.take_in_edits(&lock, &mut round);
        adopted::forget_dropped(&mut round);
        Ok((lock, round))
    }

    /// Locks a round that still has its candidates' work.
    pub(crate) fn lock_undiscarded(&self, id: &str) -> Result<(Lock, Round)> {
        let (lock, round) = self.lock_round(id)?;
        match round.header.state {
            State::Discarded => Err(discarded(&round)),
            _ => Ok((lock, round)),
        }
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
pub(crate) fn candidate<'a>(round: &'a Round, label: &str) -> Result<&'a Run> {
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

/// Reads `LABEL` or `LABEL@TURN` as the index of a candidate and the number of a turn. A label
/// alone means the turn that is its result.
pub(crate) fn turn_named(round: &Round, name: &str) -> Result<(usize, usize)> {
    let (label, number) = name
        .split_once('@')
        .map_or((name, None), |(label, it)| (label, Some(it)));
    let run = candidate(round, label)?;
    let index = round.candidates.iter().position(|it| it.label == run.label);
    let number = match number {
        None => Some(run.standing_turn()),
        Some(text) => text
            .parse()
            .ok()
            .filter(|number| run.turn(*number).is_some()),
    };
    index.zip(number).ok_or_else(|| {
        let (name, turns) = (name.to_owned(), run.turns.len());
        Error::refused(RevisionFact::NoSuchTurn { name, turns })
    })
}

/// The commit that holds a candidate's work up to the end of this turn.
pub(crate) fn capture_of(round: &Round, run: &Run, turn: usize) -> Result<CommitId> {
    let (capture, failure) = match run.turn(turn).filter(|_| turn != run.standing_turn()) {
        Some(turn) => (&turn.capture, &turn.failure),
        None => (&run.capture, &run.failure),
    };
    commit_id(capture.as_ref().ok_or_else(|| {
        let reason = failure.as_ref().map(|failure| failure.message.clone());
        Error::refused(AdoptionFact::NoCapture {
            id: round.header.id.clone(),
            label: run.label.clone(),
            reason: reason.unwrap_or(AdoptionFact::StillAtWork.into()),
        })
    })?)
}

/// The base of a stored round, for further trees.
pub(crate) fn stored_base(round: &Round) -> Result<Base> {
    repository(round)?;
    let base = commit_id(&round.base)?;
    Ok(workspace(round)?.stored_base(&round.header.id, &base, &round.folder)?)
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
