//! Completing a record from git, when dshx died between changing the one and the other.

use std::fs;
use std::path::PathBuf;

use dsh_evidence::record::{
    Adoption, Changes, Failure, FailureKind, Notes, Notice, Outcome, Phase, Round, State,
};
use dsh_evidence::store::{Entry, Lock, StoreError, write_atomically};
use dsh_words::RoundFact;
use dsh_worktree::{CommitId, Repository};

use super::{Archive, commit_id, repository, workspace};
use crate::engine::pool;
use crate::error::{Result, some_of};
use crate::round::rank;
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
            let entries = self.store.with_ids(|id| pointer.file_name() == id);
            let is_settled = |entry: &Entry| {
                let _ = load(entry);
                !entry.is_locked() && !is_changing(entry)
            };
            if entries.is_ok_and(|entries| entries.iter().all(is_settled)) {
                let _ = fs::remove_file(pointer.path());
            }
        }
        let _ = pool(&self.home).sweep();
        self.rescue();
    }

    /// Names the rounds that have a [`marker`], so that finding them needs no search.
    fn pointers(&self) -> PathBuf {
        self.store.index_folder().join("changing")
    }

    /// Runs an adoption or undo and saves its round, such that [`load`] can finish the record after a crash.
    pub(super) fn change<T>(
        &self,
        lock: &Lock,
        round: &mut Round,
        act: impl FnOnce(&mut Round) -> Result<T>,
    ) -> Result<T> {
        let files = [
            self.pointers().join(lock.entry().id()),
            marker(lock.entry()),
        ];
        for path in &files {
            write_atomically(path, b"").map_err(|cause| StoreError::Io {
                path: path.clone(),
                cause,
            })?;
        }
        let value = act(round)?;
        // Git has changed, which is what counts. If the disk is full, the marker stays for `load`.
        if lock.save(round).is_ok() {
            files
                .iter()
                .rev()
                .for_each(|path| _ = fs::remove_file(path));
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
    let round: Round = entry.load()?;
    if has_writer || (round.header.state != State::Running && !is_changing(entry)) {
        return Ok(round);
    }
    load_locked(&entry.lock()?)
}

pub(super) fn load_locked(lock: &Lock) -> Result<Round> {
    let stored: Round = lock.entry().load()?;
    let mut round = stored.clone();
    // Also a second time: the git of a killed dshx may pin a capture after the first.
    let was_interrupted = matches!(round.header.state, State::Running | State::Interrupted);
    if was_interrupted {
        close_runs(&mut round, lock.entry());
    }
    let caught_up = is_changing(lock.entry()) && read_adoption(&mut round, lock.entry()).is_ok();
    let is_saved = round == stored || lock.save(&round).is_ok();
    if is_saved && caught_up {
        let _ = fs::remove_file(marker(lock.entry()));
    }
    Ok(round)
}

fn close_runs(round: &mut Round, entry: &Entry) {
    round.header.state = State::Interrupted;
    for index in 0..round.candidates.len() {
        if round.candidates[index].capture.is_none() {
            // Without its repository the round can still be shown.
            let _ = find_capture(round, index, entry);
        }
        let run = &mut round.candidates[index];
        if run.phase != Phase::Done && (run.outcome.is_none() || run.capture.is_none()) {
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

fn find_capture(round: &mut Round, index: usize, entry: &Entry) -> Result<()> {
    let repository = repository(round)?;
    let run = &mut round.candidates[index];
    if let Some(capture) = repository.pinned(&round.header.id, &run.label)? {
        run.capture = Some(capture.to_string());
        let base = commit_id(&round.base)?;
        run.changes = recovered_changes(entry, &repository, &base, &capture, &round.copied)?;
        let redactor = super::secrets::of_run(entry, &round.copied);
        let committed = last_commit(&repository, &base, !round.uncommitted.is_empty())?;
        let holding = files_with_secrets(&repository, &committed, &capture, &redactor)?;
        if !holding.is_empty() {
            let files = some_of(&holding, MAX_LISTED_FILES);
            run.notices.push(Notice::HoldsSecret { files });
        }
        run.notices.extend(recovered_notice(&repository, &capture));
    }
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

fn read_adoption(round: &mut Round, entry: &Entry) -> Result<()> {
    let (workspace, id) = (workspace(round)?, &round.header.id);
    if let Some(known) = &round.adoption
        && workspace
            .follow(&commit_id(&known.commit)?, None)?
            .is_some()
    {
        return Ok(());
    }
    let Some((capture, commit)) = workspace.adopted(id)? else {
        if round.adoption.is_some() {
            round.set_adoption(None);
        }
        return Ok(());
    };
    let mut label = String::new();
    for run in &round.candidates {
        if run.capture.as_deref() == Some(capture.as_str())
            || workspace
                .repository()
                .pinned_edits(id, &run.label)?
                .as_ref()
                == Some(&capture)
        {
            label.clone_from(&run.label);
            break;
        }
    }
    let adoption = Adoption {
        label,
        commit: commit.to_string(),
        previous_head: workspace.resolve(&format!("{commit}^"))?.to_string(),
        branch: workspace.branch()?,
        adopted_ms: marked_ms(entry).unwrap_or_else(dsh_evidence::event::now_ms),
        notes: Notes::default(),
    };
    round.set_adoption(Some(adoption));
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
