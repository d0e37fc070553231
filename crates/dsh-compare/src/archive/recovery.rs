//! Completing a record from git, when dshx died between changing the one and the other.

use std::fs;
use std::path::PathBuf;

use dsh_evidence::record::{
    Adoption, AdoptionKind, Changes, CheckStatus, Failure, FailureKind, Notice, Outcome, Phase,
    Round, Run, State,
};
use dsh_evidence::store::{Entry, Lock, StoreError, create_private_dir, write_json};
use dsh_words::RoundFact;
use dsh_worktree::{CommitId, Repository, Workspace};

use super::meanwhile::{self, Hold};
use super::{Archive, adopted, commit_id, repository, workspace};
use crate::engine::pool;
use crate::error::{Result, some_of};
use crate::round::{pin_of, rank};
use crate::runner::{MAX_LISTED_FILES, changes_for_display};
use crate::secrets::{files_with_secrets, last_commit};

impl Archive {
    /// Mends what killed processes left: it finishes their adoptions and undos, captures the work
    /// in their trees, and deletes those, as they may hold copied secrets. It also finds the
    /// records of a repository that was moved here. With nothing to mend, it reads no record.
    ///
    /// What cannot be mended now stays for the next call; a command on that round tells why.
    pub fn recover(&self) {
        let _ = self.follow_new_moves();
        for pointer in fs::read_dir(self.pointers())
            .into_iter()
            .flatten()
            .flatten()
        {
            let _ = self.settle_pointer(&pointer);
        }
        let _ = pool(&self.home).sweep();
        self.rescue();
    }

    /// Completes the round that a pointer names, and then deletes the pointer.
    fn settle_pointer(&self, pointer: &fs::DirEntry) -> Result<()> {
        // Held to the end, so that the pointer of a change that begins meanwhile is not deleted.
        let _lock = match self.store.with_ids(|id| pointer.file_name() == id)?.pop() {
            Some(entry) if entry.is_locked() => return Ok(()),
            Some(entry) => {
                let lock = entry.lock()?;
                let _ = load_locked(&lock);
                if is_changing(&entry) {
                    return Ok(());
                }
                Some(lock)
            }
            None => None,
        };
        let _ = fs::remove_file(pointer.path());
        Ok(())
    }

    /// Names the rounds that have a [`marker`], so that finding them needs no search.
    fn pointers(&self) -> PathBuf {
        self.store.index_folder().join("changing")
    }

    /// Runs an adoption or undo and saves its round, such that [`load`] can finish the record after
    /// a crash. `intended` is the adoption, as far as it is known beforehand.
    pub(super) fn change<T>(
        &self,
        hold: &Hold,
        round: &mut Round,
        intended: Option<&Adoption>,
        act: impl FnOnce(&mut Round) -> Result<T>,
    ) -> Result<T> {
        let (pointer, marker) = (
            self.pointers().join(hold.entry().id()),
            marker(hold.entry()),
        );
        // Not through a temporary file, which `recover` would delete as a pointer to nothing.
        let pointed = create_private_dir(&self.pointers()).and_then(|()| fs::write(&pointer, []));
        pointed.map_err(|cause| StoreError::Io {
            path: pointer.clone(),
            cause,
        })?;
        write_json(&marker, &intended)?;
        let value = act(round)?;
        // Git has changed, which is what counts. If the disk is full, the marker stays for `load`.
        if hold.save(round).is_ok() {
            let _ = fs::remove_file(marker);
            let _ = fs::remove_file(pointer);
        }
        Ok(value)
    }
}

/// Present from before an adoption or undo touches git until the record has caught up.
fn marker(entry: &Entry) -> PathBuf {
    entry.folder().join("changing")
}

pub(super) fn is_changing(entry: &Entry) -> bool {
    marker(entry).exists()
}

/// The true state of a round. What had to be recovered is saved, if the disk allows.
pub(super) fn load(entry: &Entry) -> Result<Round> {
    let has_writer = entry.is_locked();
    let mut round: Round = entry.load()?;
    if has_writer {
        meanwhile::read(entry, &mut round);
        return Ok(round);
    }
    if round.header.state != State::Running && !is_changing(entry) && !meanwhile::is_pending(entry)
    {
        return Ok(round);
    }
    load_locked(&entry.lock()?)
}

pub(super) fn load_locked(lock: &Lock) -> Result<Round> {
    let entry = lock.entry();
    let mut stored: Round = entry.load()?;
    let mut round = stored.clone();
    // Also a second time: the git of a killed dshx may pin a capture after the first.
    let was_interrupted = matches!(round.header.state, State::Running | State::Interrupted);
    if was_interrupted {
        close_runs(&mut round, entry);
    }
    if (stored.header.state == State::Running || meanwhile::is_pending(entry))
        && meanwhile::settle(lock, &mut round, |_| {}).is_ok()
    {
        stored = round.clone();
    }
    let caught_up = is_changing(entry) && read_adoption(&mut round, entry).is_ok();
    let is_saved = round == stored || lock.save(&round).is_ok();
    if is_saved && caught_up {
        let _ = fs::remove_file(marker(entry));
    }
    Ok(round)
}

fn close_runs(round: &mut Round, entry: &Entry) {
    let has_check = round.procedure.check.is_some();
    let lost_something = |run: &Run| {
        let is_unchecked =
            run.outcome == Some(Outcome::Completed) && run.check.status == CheckStatus::NotRun;
        run.turns.last().is_none_or(|turn| turn.outcome.is_none())
            || (run.phase != Phase::Done && has_check && is_unchecked)
    };
    // A recheck, or a follow-up that had not begun, leaves the round as it was.
    let earlier = round
        .ended_as
        .filter(|_| !round.candidates.iter().any(lost_something));
    round.end_as(earlier.unwrap_or(State::Interrupted));
    round.is_cross_testing = false;
    for index in 0..round.candidates.len() {
        // Without its repository the round can still be shown.
        if round.candidates[index].turns.len() > 1 {
            close_later_turn(round, index);
            continue;
        }
        if round.candidates[index].capture.is_none() {
            let _ = find_capture(round, index, entry);
        }
        let run = &mut round.candidates[index];
        let was_at_work = run.phase != Phase::Done && run.turns.is_empty();
        if was_at_work && (run.outcome.is_none() || run.capture.is_none()) {
            if run.outcome.is_none() {
                // The saved time ends at its last event, and nobody saw how long it went on.
                run.metrics.wall_ms = None;
            }
            run.outcome = Some(Outcome::Cancelled);
            run.failure = Some(Failure::new(FailureKind::Harness, RoundFact::EndedUnsaved));
        }
        run.phase = Phase::Done;
        run.record_first_turn();
    }
    rank(round);
}

/// The candidate's earlier result stands, and the turn gets whatever was captured of it.
fn close_later_turn(round: &mut Round, index: usize) {
    let run = &round.candidates[index];
    let pin = pin_of(run, run.turns.len());
    let pinned = || {
        repository(round)
            .ok()?
            .pinned(&round.header.id, &pin)
            .ok()?
    };
    let is_uncaptured = run.turns.last().is_some_and(|turn| turn.capture.is_none());
    let capture = is_uncaptured.then(pinned).flatten();
    let run = &mut round.candidates[index];
    run.phase = Phase::Done;
    if let Some(turn) = run.turns.last_mut() {
        turn.capture = turn.capture.take().or(capture.map(|it| it.to_string()));
        if turn.outcome.is_none() {
            turn.outcome = Some(Outcome::Cancelled);
            turn.failure = Some(Failure::new(FailureKind::Harness, RoundFact::EndedUnsaved));
        }
    }
}

fn find_capture(round: &mut Round, index: usize, entry: &Entry) -> Result<()> {
    let label = &round.candidates[index].label;
    match repository(round)?.pinned(&round.header.id, label)? {
        Some(capture) => describe_capture(round, index, &capture, entry),
        None => Ok(()),
    }
}

/// Makes a commit that no runner has described the work of the candidate at `index`.
pub(super) fn describe_capture(
    round: &mut Round,
    index: usize,
    capture: &CommitId,
    entry: &Entry,
) -> Result<()> {
    let (repository, base) = (repository(round)?, commit_id(&round.base)?);
    let run = &mut round.candidates[index];
    run.capture = Some(capture.to_string());
    run.changes = recovered_changes(entry, &repository, &base, capture, &round.copied)?;
    let redactor = super::secrets::of_run(entry, &round.copied);
    let committed = last_commit(&repository, &base, !round.uncommitted.is_empty())?;
    let holding = files_with_secrets(&repository, &committed, capture, &redactor)?;
    run.notices
        .retain(|it| !matches!(it, Notice::HoldsSecret { .. } | Notice::IgnoredFiles { .. }));
    if !holding.is_empty() {
        let files = some_of(&holding, MAX_LISTED_FILES);
        run.notices.push(Notice::HoldsSecret { files });
    }
    run.notices.extend(recovered_notice(&repository, capture));
    Ok(())
}

/// Names the ignored files that were kept beside a capture whose process is gone.
pub(crate) fn recovered_notice(repository: &Repository, capture: &CommitId) -> Option<Notice> {
    let extras = repository.extras_of(capture).ok()??;
    let paths: Vec<_> = repository.files(&extras).ok()?.paths().cloned().collect();
    let files = some_of(&paths, MAX_LISTED_FILES);
    Some(Notice::IgnoredFiles { files })
}

/// Describes a capture whose process is gone.
pub(crate) fn recovered_changes(
    entry: &Entry,
    repository: &Repository,
    base: &CommitId,
    capture: &CommitId,
    copied: &[String],
) -> Result<Changes> {
    let redactor = super::secrets::of_run(entry, copied);
    changes_for_display(repository, base, capture, &redactor)
}

/// Learns from git how far the adoption or undo came whose [`marker`] is left.
pub(super) fn read_adoption(round: &mut Round, entry: &Entry) -> Result<()> {
    let workspace = workspace(round)?;
    adopted::forget_dropped(round);
    let marked = fs::read(marker(entry)).unwrap_or_default();
    let intended = match serde_json::from_slice::<Option<Adoption>>(&marked) {
        Ok(intended) => intended,
        Err(_) if round.adoption.is_none() => adoption_in_git(round, &workspace, entry)?,
        Err(_) => None,
    };
    let Some(mut adoption) = intended else {
        return Ok(());
    };
    let (id, taken) = (&round.header.id, adopted::taken(&adoption)?);
    let commit = match adoption.kind {
        AdoptionKind::Commit => workspace.repository().adopted_as(id, &taken)?,
        AdoptionKind::Branch => {
            let branch = adoption.branch.as_deref();
            workspace
                .repository()
                .adopted_aside_as(id, &taken, branch)?
        }
        AdoptionKind::Uncommitted => None,
        // It changes nothing but the record.
        AdoptionKind::Reply => return Ok(()),
    };
    if let Some(commit) = &commit {
        adoption.previous_head = workspace.repository().parent(commit)?.to_string();
        adoption.commit = Some(commit.to_string());
    }
    let is_known = round
        .adoptions()
        .any(|it| (&it.taken, &it.commit) == (&adoption.taken, &adoption.commit));
    let has_happened = match &commit {
        Some(commit) => workspace.follow(commit, None)?.as_ref() == Some(commit),
        None => adoption.kind == AdoptionKind::Uncommitted && workspace.is_applied(id, &taken)?,
    };
    if has_happened && !is_known {
        round.set_adoption(Some(adoption));
    }
    Ok(())
}

/// The whole adoption that git's refs tell of, for a marker that says nothing.
fn adoption_in_git(
    round: &Round,
    workspace: &Workspace,
    entry: &Entry,
) -> Result<Option<Adoption>> {
    let Some((capture, _)) = workspace.adopted(&round.header.id)? else {
        return Ok(None);
    };
    let is_its = |run: &&Run| {
        let edited = workspace
            .repository()
            .pinned_edits(&round.header.id, &run.label);
        run.capture.as_deref() == Some(capture.as_str())
            || edited.ok().flatten().as_ref() == Some(&capture)
    };
    let run = round.candidates.iter().find(is_its);
    Ok(Some(Adoption {
        label: run.map(|run| run.label.clone()).unwrap_or_default(),
        branch: workspace.branch()?,
        capture: Some(capture.to_string()),
        taken: Some(capture.to_string()),
        adopted_ms: marked_ms(entry).unwrap_or_else(dsh_evidence::event::now_ms),
        ..Adoption::default()
    }))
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
