//! Completing a record from git, when dshx died between changing the one and the other.

use std::path::{Path, PathBuf};

use dsh_evidence::record::{Adoption, Failure, FailureKind, Outcome, Phase, Round, State};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::{Entry, Lock, StoreError};
use dsh_worktree::Workspace;

use super::{Archive, commit_id, repository};
use crate::engine::pool;
use crate::error::Result;
use crate::round::rank;
use crate::runner::{changes_for_display, with_secrets_of};

impl Archive {
    /// Finishes the adoptions and undos of killed processes, and deletes their trees, which may
    /// hold copied secrets. It reads no record when there are none.
    ///
    /// What cannot be mended now stays for the next call; a command on that round tells why.
    pub fn recover(&self) {
        for entry in self.store.entries().unwrap_or_default() {
            if is_changing(&entry) {
                let _ = load(&entry);
            }
        }
        let _ = pool(&self.home).sweep();
    }
}

/// Present from before an adoption or undo touches git until the record has caught up.
fn marker(entry: &Entry) -> PathBuf {
    entry.folder().join("changing")
}

pub(super) fn is_changing(entry: &Entry) -> bool {
    marker(entry).exists()
}

/// Runs an adoption or undo and saves its round, such that [`load`] can make up for a crash.
pub(super) fn change<T>(
    lock: &Lock,
    round: &mut Round,
    act: impl FnOnce(&mut Round) -> Result<T>,
) -> Result<T> {
    let marker = marker(lock.entry());
    dsh_evidence::store::write_atomically(&marker, b"").map_err(|cause| StoreError::Io {
        path: marker.clone(),
        cause,
    })?;
    let value = act(round)?;
    // Git has changed, which is what counts. If the disk is full, the marker stays for `load`.
    if lock.save(round).is_ok() {
        let _ = std::fs::remove_file(marker);
    }
    Ok(value)
}

/// The true state of a round. What had to be recovered is saved, if the disk allows.
pub(super) fn load(entry: &Entry) -> Result<Round> {
    let has_writer = entry.is_locked();
    let round: Round = entry.load()?;
    if has_writer || (round.header.state != State::Running && !is_changing(entry)) {
        return Ok(round);
    }
    load_locked(&entry.lock()?)
}

pub(super) fn load_locked(lock: &Lock) -> Result<Round> {
    let mut round: Round = lock.entry().load()?;
    // Also a second time: the git of a killed dshx may pin a capture after the first.
    let was_interrupted = matches!(round.header.state, State::Running | State::Interrupted);
    if was_interrupted {
        close_runs(&mut round);
    }
    let caught_up = is_changing(lock.entry()) && read_adoption(&mut round, lock.entry()).is_ok();
    let is_saved = (was_interrupted || caught_up) && lock.save(&round).is_ok();
    if is_saved && caught_up {
        let _ = std::fs::remove_file(marker(lock.entry()));
    }
    Ok(round)
}

fn close_runs(round: &mut Round) {
    round.header.state = State::Interrupted;
    for index in 0..round.candidates.len() {
        if round.candidates[index].capture.is_none() {
            // Without its repository the round can still be shown.
            let _ = find_capture(round, index);
        }
        let run = &mut round.candidates[index];
        if run.phase != Phase::Done && (run.outcome.is_none() || run.capture.is_none()) {
            run.outcome = Some(Outcome::Cancelled);
            run.failure = Some(Failure::new(
                FailureKind::Harness,
                "dshx ended before this candidate's result was saved",
            ));
        }
        run.phase = Phase::Done;
    }
    rank(round);
}

fn find_capture(round: &mut Round, index: usize) -> Result<()> {
    let repository = repository(round)?;
    let run = &mut round.candidates[index];
    if let Some(capture) = repository.pinned(&round.header.id, &run.label)? {
        run.capture = Some(capture.to_string());
        // The run's own environment is gone, so the general rules stand in for its secrets.
        let redactor = with_secrets_of(Redactor::new(), &round.copied);
        run.changes =
            changes_for_display(&repository, &commit_id(&round.base)?, &capture, &redactor)?;
    }
    Ok(())
}

fn read_adoption(round: &mut Round, entry: &Entry) -> Result<()> {
    let workspace = Workspace::open(Path::new(&round.header.repository))?;
    match workspace.adopted(&round.header.id)? {
        Some((capture, commit)) if round.adoption.is_none() => {
            let capture = Some(capture.to_string());
            let run = round.candidates.iter().find(|run| run.capture == capture);
            let mut adoption = Adoption::default();
            adoption.label = run.map(|run| run.label.clone()).unwrap_or_default();
            adoption.commit = commit.to_string();
            adoption.previous_head = workspace.resolve(&format!("{commit}^"))?.to_string();
            adoption.branch = workspace.branch()?;
            adoption.adopted_ms = marked_ms(entry).unwrap_or_else(dsh_evidence::event::now_ms);
            round.set_adoption(Some(adoption));
        }
        None if round.adoption.is_some() => round.set_adoption(None),
        _ => {}
    }
    Ok(())
}

fn marked_ms(entry: &Entry) -> Option<u64> {
    let marked = marker(entry).metadata().ok()?.modified().ok()?;
    Some(
        marked
            .duration_since(std::time::UNIX_EPOCH)
            .ok()?
            .as_millis() as u64,
    )
}
