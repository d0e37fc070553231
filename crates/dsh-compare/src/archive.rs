//! Stored rounds and trials, after their worktrees are gone.

mod adoption;
mod export;
mod recovery;
mod retention;
mod secrets;

use std::path::Path;

use dsh_evidence::Home;
use dsh_evidence::record::{Header, Kind, Round, Run, State};
use dsh_evidence::store::{Entry, Lock, Store};
use dsh_worktree::{CommitId, Repository};
use serde::Serialize;

pub use adoption::Undone;
pub use export::Export;
pub use retention::Cleaned;

use crate::error::{Error, Result, in_a_line};

/// Reads, adopts and removes stored rounds. Its calls block on git and the disk.
/// An id may be a prefix, or `last`.
#[derive(Debug, Clone)]
pub struct Archive {
    home: Home,
    store: Store,
}

/// The stored rounds and trials.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// Newest first.
    pub records: Vec<Header>,
    /// Why each of the others could not be read.
    pub unreadable: Vec<String>,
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

    /// Every record. One that cannot be read hides no other.
    pub fn list(&self) -> Result<Listing> {
        let mut listing = Listing::default();
        for entry in self.store.entries()? {
            if recovery::is_changing(&entry) {
                // Finishes a killed adoption or undo. A command on that round tells why if it cannot.
                let _ = recovery::load(&entry);
            }
            match entry.header() {
                Ok(header) => listing.records.push(header),
                Err(error) => listing.unreadable.push(error.to_string()),
            }
        }
        Ok(listing)
    }

    /// A round as it stands, with whatever a killed dshx did not get to record.
    pub fn round(&self, id: &str) -> Result<Round> {
        recovery::load(&self.round_entry(id)?)
    }

    /// The adopted rounds whose commit is part of `base`, oldest first.
    pub(crate) fn adopted_in(
        &self,
        repository: &Repository,
        base: &CommitId,
    ) -> Result<Vec<Round>> {
        let mut rounds = Vec::new();
        for round in self.adopted_rounds()? {
            if let Some(adoption) = &round.adoption
                && repository.is_ancestor(&commit_id(&adoption.commit)?, base)?
            {
                rounds.push(round);
            }
        }
        Ok(rounds)
    }

    /// In the order of their adoption.
    fn adopted_rounds(&self) -> Result<Vec<Round>> {
        let entries = self.store.entries()?;
        let touched = entries.iter().filter(|entry| {
            recovery::is_changing(entry)
                || entry
                    .header()
                    .is_ok_and(|header| header.state == State::Adopted)
        });
        let rounds = touched.filter_map(|entry| recovery::load(entry).ok());
        let mut rounds: Vec<Round> = rounds.filter(|round| round.adoption.is_some()).collect();
        rounds.sort_by_key(|round| round.adoption.as_ref().map(|adoption| adoption.adopted_ms));
        Ok(rounds)
    }

    fn round_entry(&self, id: &str) -> Result<Entry> {
        let entry = self.store.find(id)?;
        match entry.kind() {
            Kind::Round => Ok(entry),
            kind => Err(Error::Refused(format!(
                "{} is a {kind}, not a round; `dshx list` shows the rounds",
                entry.id()
            ))),
        }
    }

    fn lock_round(&self, id: &str) -> Result<(Lock, Round)> {
        let lock = self.round_entry(id)?.lock()?;
        let round = recovery::load_locked(&lock)?;
        let Header {
            id: found,
            repository,
            ..
        } = &round.header;
        let is_elsewhere = |here: &Path| here != Path::new(repository);
        if id.trim().eq_ignore_ascii_case("last")
            && self.store.repository_nearby().is_some_and(is_elsewhere)
        {
            return Err(Error::Refused(format!(
                "this repository has no round; the last one ran in {repository}\nhint: if you mean that one, name it by its id, {found}"
            )));
        }
        Ok((lock, round))
    }
}

/// A candidate, by its label in any letter case, and the commit that holds its work.
fn captured<'a>(round: &'a Round, label: &str) -> Result<(&'a Run, CommitId)> {
    let id = &round.header.id;
    let same_letters = || {
        round
            .candidates
            .iter()
            .find(|run| run.label.eq_ignore_ascii_case(label))
    };
    let run = round
        .candidate(label)
        .or_else(same_letters)
        .ok_or_else(|| {
            let labels: Vec<_> = round.candidates.iter().map(|run| &run.label).collect();
            Error::Refused(format!(
                "round {id} has no candidate `{label}`; it has {}",
                in_a_line(&labels)
            ))
        })?;
    if round.header.state == State::Discarded {
        return Err(Error::Refused(format!(
            "round {id} was discarded, and its candidates' work with it"
        )));
    }
    let capture = run.capture.as_deref().ok_or_else(|| {
        let reason = run
            .failure
            .as_ref()
            .map_or("it is still at work", |failure| &failure.message);
        Error::Refused(format!(
            "candidate {label} of round {id} has no captured work: {reason}"
        ))
    })?;
    Ok((run, commit_id(capture)?))
}

pub(crate) fn commit_id(stored: &str) -> Result<CommitId> {
    stored
        .parse()
        .map_err(|_| Error::Refused(format!("the record is damaged: `{stored}` is no commit id")))
}

fn repository(round: &Round) -> Result<Repository> {
    Repository::open(Path::new(&round.objects)).map_err(|error| {
        Error::Refused(format!(
            "the work of round {} is in the repository at {}, which cannot be opened: {error}\nhint: if you moved it, move it back",
            round.header.id, round.header.repository
        ))
    })
}
