//! One agent in one tree: prepare, work, capture, protect, check, release.

mod capture;
mod command;
mod work;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dsh_agent::{Agent, CancellationToken};
use dsh_evidence::record::{
    Check, CheckStatus, Failure, FailureKind, Outcome, Phase, Procedure, Run,
};
use dsh_evidence::redact::Redactor;
use dsh_worktree::{Base, Globs, Tree};
use tokio::sync::Semaphore;

pub(crate) use capture::changes_for_display;
pub(crate) use command::base_check_warning;

use crate::engine::{Engine, blocking, pool};
use crate::error::{Error, Result, in_a_line};

/// Files of secrets are small; a copied database need not be read.
const MAX_SECRET_FILE_BYTES: u64 = 1 << 20;

/// The most files that a record names in one list.
pub(crate) const MAX_LISTED_FILES: usize = 1_000;

/// Sees a run each time it changes. It must not block.
pub(crate) type Observer = Arc<dyn Fn(&Run) + Send + Sync>;

/// One agent's turn.
pub(crate) struct Job {
    /// The run so far: its label and agent.
    pub run: Run,
    pub agent: Arc<dyn Agent>,
    pub prompt: String,
    /// The name of its capture, unique within the record.
    pub pin: String,
    pub cancel: CancellationToken,
}

/// Runs agents from one base under one procedure.
pub(crate) struct Runner {
    engine: Engine,
    record_id: String,
    base: Base,
    procedure: Procedure,
    protected: Globs,
    copied: Globs,
    keep_trees: bool,
    /// Learns the secrets of the copied files when the first tree is prepared.
    redactor: Mutex<Redactor>,
    copied_files: OnceLock<Vec<String>>,
    check_slots: Arc<Semaphore>,
}

impl Runner {
    /// Refuses a procedure that cannot work. Call it before anything is created.
    pub fn validate(procedure: &Procedure) -> Result<()> {
        globs(&procedure.protect)
            .and(globs(&procedure.copy))
            .map(drop)
    }

    pub fn new(
        engine: &Engine,
        record_id: &str,
        base: Base,
        procedure: Procedure,
        redactor: Redactor,
        keep_trees: bool,
    ) -> Result<Self> {
        let slots = if engine.settings.parallel_checks {
            Semaphore::MAX_PERMITS
        } else {
            1
        };
        Ok(Self {
            engine: engine.clone(),
            record_id: record_id.to_owned(),
            base,
            protected: globs(&procedure.protect)?,
            copied: globs(&procedure.copy)?,
            procedure,
            keep_trees,
            redactor: Mutex::new(redactor),
            copied_files: OnceLock::new(),
            check_slots: Arc::new(Semaphore::new(slots)),
        })
    }

    /// Makes this runner's checks wait for those of `other`, as they wait for each other.
    pub fn take_turns_with(&mut self, other: &Self) {
        self.check_slots = other.check_slots.clone();
    }

    /// Masks the secrets of the environment, the agents and the files copied so far.
    pub fn redactor(&self) -> Redactor {
        lock(&self.redactor).clone()
    }

    /// Takes a job to its end. Whatever goes wrong is in the run, and costs only that run.
    pub async fn run(&self, mut job: Job, observer: Observer) -> Run {
        match self.prepare_for(&job).await {
            Ok(tree) => {
                self.work(&mut job, &tree, &observer).await;
                let tree = self.capture(&mut job, tree, &observer).await;
                self.check(&mut job, &tree, &observer).await;
                if tree.is_disk_full() {
                    blame_full_disk(&mut job.run);
                }
                self.let_go(tree, &mut job.run).await;
            }
            Err(failure) => {
                let is_cancelled = failure.kind == FailureKind::Cancelled;
                job.run.outcome = Some(if is_cancelled {
                    Outcome::Cancelled
                } else {
                    Outcome::Failed
                });
                job.run.failure = Some(failure);
            }
        }
        job.run.phase = Phase::Done;
        observer(&job.run);
        job.run
    }

    /// Runs the check on a prepared tree that no agent has touched.
    pub async fn check_base(&self, cancel: &CancellationToken) -> Check {
        let Some(command) = &self.procedure.check else {
            return Check::default();
        };
        match self.prepare(cancel).await {
            Ok(tree) => {
                let check = self.run_check(command, &tree, cancel).await;
                blocking(move || drop(tree)).await;
                check
            }
            Err(failure) => command::not_run(failure.message),
        }
    }

    /// A prepared tree whose work is rescued if this process dies.
    async fn prepare_for(&self, job: &Job) -> std::result::Result<Tree, Failure> {
        let mut tree = self.prepare(&job.cancel).await?;
        let (id, pin) = (self.record_id.clone(), job.pin.clone());
        blocking(move || tree.assign(&id, &pin).map(|()| tree))
            .await
            .map_err(unprepared)
    }

    async fn prepare(&self, cancel: &CancellationToken) -> std::result::Result<Tree, Failure> {
        let (pool, base, copied) = (
            pool(&self.engine.home),
            self.base.clone(),
            self.copied.clone(),
        );
        let checkout = blocking(move || {
            let mut tree = pool.checkout(&base)?;
            let originals = tree.copy(&copied)?;
            Ok((tree, originals))
        });
        let (mut tree, originals) = checkout.await.map_err(unprepared)?;
        self.learn_secrets(&originals);
        if let Some(command) = &self.procedure.setup {
            let setup = self.run_command(command, &tree, cancel).await;
            if setup.status != CheckStatus::Passed && !cancel.is_cancelled() {
                blocking(move || drop(tree)).await;
                return Err(Failure::new(
                    FailureKind::Harness,
                    command::setup_failure(&setup),
                ));
            }
        }
        if cancel.is_cancelled() {
            blocking(move || drop(tree)).await;
            return Err(Failure::new(
                FailureKind::Cancelled,
                "stopped before it began",
            ));
        }
        if self.procedure.setup.is_none() && originals.is_empty() {
            return Ok(tree);
        }
        let protected = self.protected.clone();
        blocking(move || tree.mark_prepared(&protected).map(|()| tree))
            .await
            .map_err(unprepared)
    }

    fn learn_secrets(&self, files: &[PathBuf]) {
        self.copied_files.get_or_init(|| {
            let redactor = with_secrets_of(self.redactor(), files);
            *lock(&self.redactor) = redactor;
            files
                .iter()
                .take(MAX_LISTED_FILES)
                .map(|path| path.display().to_string())
                .collect()
        });
    }

    /// The user's files that were copied into the trees.
    pub fn copied_files(&self) -> Vec<String> {
        self.copied_files.get().cloned().unwrap_or_default()
    }

    /// Says so once a tree has been prepared, if the patterns to copy found nothing.
    pub fn uncopied_warning(&self) -> Option<String> {
        let patterns = &self.procedure.copy;
        (!patterns.is_empty() && self.copied_files.get()?.is_empty()).then(|| {
            format!(
                "--copy found no file that the base lacks: {}",
                in_a_line(patterns)
            )
        })
    }

    async fn check(&self, job: &mut Job, tree: &Tree, observer: &Observer) {
        let run = &mut job.run;
        if let (Some(command), Some(Outcome::Completed)) = (&self.procedure.check, run.outcome) {
            run.phase = Phase::Checking;
            observer(run);
            run.check = self.run_check(command, tree, &job.cancel).await;
        }
    }

    async fn let_go(&self, tree: Tree, run: &mut Run) {
        let keep = self.keep_trees;
        let kept = blocking(move || {
            if keep {
                tree.keep().map(Some)
            } else {
                tree.release()
            }
        });
        match kept.await {
            Ok(Some(root)) => {
                run.tree = Some(root.display().to_string());
                run.tree_has_unsaved_work |= !keep;
            }
            Ok(None) => {}
            Err(error) => run
                .warnings
                .push(format!("its tree could not be cleared away: {error}")),
        }
        if let (true, Some(root)) = (run.tree_has_unsaved_work, &run.tree) {
            run.warnings.push(format!(
                "its tree holds work that no capture has, and is kept at {root}"
            ));
        }
    }
}

/// What failed on a full disk says nothing about the agent, and what passed may be cut short.
fn blame_full_disk(run: &mut Run) {
    let has_lost = match &run.failure {
        Some(failure) => failure.kind == FailureKind::Agent,
        None => run.check.status == CheckStatus::Failed,
    };
    let message = "the disk is full where its tree is; free some space and run it again";
    if has_lost {
        run.failure = Some(Failure::new(FailureKind::Harness, message));
    } else {
        run.warnings.push(message.into());
    }
}

/// Adds the secrets in `files` to a redactor.
pub(crate) fn with_secrets_of(redactor: Redactor, files: &[impl AsRef<Path>]) -> Redactor {
    let is_small = |path: &&Path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() <= MAX_SECRET_FILE_BYTES)
    };
    let contents = files
        .iter()
        .map(AsRef::as_ref)
        .filter(is_small)
        .filter_map(|path| std::fs::read(path).ok());
    contents.fold(redactor, |redactor, bytes| redactor.with_file(&bytes))
}

/// A mistyped pattern would leave the tests open to every candidate.
pub(crate) fn unprotected_warning(base: &Base, procedure: &Procedure) -> Result<Option<String>> {
    let unmatched = base.unmatched(&procedure.protect)?;
    Ok((!unmatched.is_empty()).then(|| {
        format!(
            "--protect matches no file of the base, and so guards no existing test: {}",
            in_a_line(&unmatched)
        )
    }))
}

fn globs(patterns: &[String]) -> Result<Globs> {
    Globs::new(patterns).map_err(|error| Error::Invalid(error.to_string()))
}

fn unprepared(error: dsh_worktree::Error) -> Failure {
    Failure::new(
        FailureKind::Harness,
        format!("its tree could not be prepared: {}", Error::from(error)),
    )
}

/// Every value behind these locks is whole at all times, so a panic elsewhere spoils none.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
