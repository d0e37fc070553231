//! One agent in one tree: prepare, work, capture, release, check.

mod capture;
mod check;
mod command;
mod commit_files;
mod cross;
mod grade;
mod hidden;
mod later;
mod outside;
mod session;
mod terms;
mod work;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dsh_agent::{Agent, CancellationToken};
use dsh_evidence::record::{
    Confined, Failure, FailureKind, Notice, Outcome, Phase, Procedure, Run,
};
use dsh_evidence::redact::Redactor;
use dsh_words::{Items, Message, RoundFact};
use dsh_worktree::{Base, Globs, Moment, Tree};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

pub(crate) use capture::{changes_for_display, masked_diff};
pub(crate) use check::Variant;
pub(crate) use command::{base_check_warning, end_of_output};
pub(crate) use commit_files::CommitFiles;
use grade::Baseline;
pub(crate) use hidden::{Stand, Subject};
pub(crate) use later::{TurnSetup, forget_checks};
pub(crate) use outside::rescue_ignored_files;
pub(crate) use session::{Conversation, Shelf};

use crate::engine::{Engine, blocking, pool};
use crate::error::{Error, Result, of_git, some_of};
use crate::secrets::{with_secrets_of, withheld_files};
use crate::site::{Ground, Site};

/// The most files that a record names in one list.
pub(crate) const MAX_LISTED_FILES: usize = 1_000;

/// Sees a run each time it changes. It must not block.
pub(crate) type Observer = Arc<dyn Fn(&Run) + Send + Sync>;

/// One run to make.
pub(crate) struct Job {
    /// The run so far: its label and agent.
    pub run: Run,
    pub agent: Arc<dyn Agent>,
    pub prompt: String,
    /// The name of its capture, unique within the record.
    pub pin: String,
    pub cancel: CancellationToken,
    pub turn: TurnSetup,
}

/// Runs agents from one base under one procedure.
pub(crate) struct Runner {
    engine: Engine,
    record_id: String,
    ground: Arc<Ground>,
    baseline: OnceLock<Baseline>,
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
        ground: Arc<Ground>,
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
            ground,
            baseline: OnceLock::new(),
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

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Masks the secrets of the environment, the agents and the files copied so far.
    pub fn redactor(&self) -> Redactor {
        self.redactor.lock().clone()
    }

    /// Takes a job to its end. Whatever goes wrong is in the run, and costs only that run.
    #[tracing::instrument(skip_all, fields(label = ?job.run.label))]
    pub async fn run(&self, mut job: Job, observer: Observer) -> Run {
        match self.prepare_for(&job).await {
            Ok((site, began)) => {
                self.work(&mut job, &site, &observer).await;
                let site = self.capture(&mut job, site, began, &observer).await;
                if site.tree.is_disk_full() {
                    blame_full_disk(&mut job.run);
                }
                self.let_go(site.tree, &mut job.run).await;
                self.check(&mut job.run, &job.cancel, &observer).await;
                self.watch_checkout(&mut job.run, began).await;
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
        job.run.record_first_turn();
        observer(&job.run);
        job.run
    }

    /// A site that is set up for the agent, and the moment from which all changes are the agent's.
    #[tracing::instrument(name = "prepare", skip_all)]
    async fn prepare_for(&self, job: &Job) -> std::result::Result<(Site, Moment), Failure> {
        let earlier = self.variant_of(job.turn.from.clone()).await?;
        let may_mount = job.agent.capabilities().enters_sandbox;
        let mut site = self
            .open_site_at(earlier.clone(), may_mount, job.turn.root())
            .await?;
        // The follow-up may be to mend the very change that breaks the setup.
        let mut failure = (self.set_up(&site, &earlier, &job.cancel).await)
            .filter(|_| earlier.taken.is_none())
            .map(|cause| Failure::new(FailureKind::Harness, cause));
        if job.cancel.is_cancelled() {
            failure = Some(Failure::new(
                FailureKind::Cancelled,
                RoundFact::StoppedBeforeRun,
            ));
        }
        let (id, pin) = (self.record_id.clone(), job.pin.clone());
        let (ground, agent) = (self.ground.clone(), job.agent.clone());
        let is_changed = self.procedure.setup.is_some() || self.ground.has_loans();
        blocking(move || {
            failure.map_or(Ok(()), Err)?;
            ground.seal_for_agent(&mut site).map_err(unprepared)?;
            if let Some(definition) = agent.definition() {
                ground.vary(&mut site, definition).map_err(unprepared)?;
            }
            if is_changed || agent.definition().is_some() {
                site.tree.mark_prepared().map_err(unprepared)?;
            }
            later::hand_over(&mut site.tree, &ground.base, &earlier).map_err(unprepared)?;
            // From here on, its work is rescued if this process dies.
            site.tree.assign(&id, &pin).map_err(unprepared)?;
            let began = site.tree.moment().map_err(unprepared)?;
            later::restore_ignored_files(&mut site.tree, &ground.base, &earlier);
            Ok((site, began))
        })
        .await
    }

    async fn open_site(
        &self,
        variant: Variant,
        may_mount: bool,
    ) -> std::result::Result<Site, Failure> {
        self.open_site_at(variant, may_mount, None).await
    }

    async fn open_site_at(
        &self,
        variant: Variant,
        may_mount: bool,
        root: Option<PathBuf>,
    ) -> std::result::Result<Site, Failure> {
        let (pool, ground, copied) = (
            pool(&self.engine.home),
            self.ground.clone(),
            self.copied.clone(),
        );
        let opened = blocking(move || {
            let mut tree = pool.checkout_at(&ground.base, root.as_deref())?;
            let originals = tree.copy(&copied)?;
            for (capture, paths) in variant.taken.iter().chain(&variant.tests) {
                tree.apply(capture, paths)?;
            }
            for (path, content) in &variant.written {
                tree.write(path, content)?;
            }
            Ok::<_, Error>((ground.site(tree, may_mount)?, originals))
        });
        let (site, originals) = opened.await.map_err(unprepared)?;
        self.learn_secrets(&originals, site.tree.root());
        Ok(site)
    }

    /// Without a sandbox, nothing kept the agent or its checks out of the user's own files.
    async fn watch_checkout(&self, run: &mut Run, began: Moment) {
        let is_free = run
            .confinement
            .as_ref()
            .is_some_and(|it| it.agent == Confined::No);
        if self.ground.conditions.is_confined() && !is_free {
            return;
        }
        let ground = self.ground.clone();
        let changed = blocking(move || {
            outside::changes_in_checkout(ground.base.checkout(), &ground.conditions.dsh_home, began)
        });
        let files = some_of(&changed.await, MAX_LISTED_FILES);
        if !files.is_empty() {
            run.notices.push(Notice::CheckoutChanged { files });
        }
    }

    fn learn_secrets(&self, files: &[PathBuf], tree: &Path) {
        self.copied_files.get_or_init(|| {
            // The user may have pasted their values into a file that the run does get.
            let withheld = withheld_files(self.ground.base.checkout(), tree);
            let redactor = with_secrets_of(self.redactor(), &[files, &withheld].concat());
            // If the disk refuses, the run still has the values, and so do the files until they change.
            let _ = redactor.remember(&self.engine.home);
            *self.redactor.lock() = redactor;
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
    pub fn uncopied_warning(&self) -> Option<Message> {
        let patterns = &self.procedure.copy;
        (!patterns.is_empty() && self.copied_files.get()?.is_empty()).then(|| {
            Message::from(RoundFact::NothingCopied {
                patterns: Items::of(patterns),
            })
        })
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
            Err(error) => run.warnings.push(RoundFact::TreeNotCleared {
                cause: of_git(&error),
            }),
        }
        if let (true, Some(root)) = (run.tree_has_unsaved_work, &run.tree) {
            run.warnings
                .push(RoundFact::TreeKept { path: root.clone() });
        }
    }
}

/// What failed on a full disk says nothing about the agent, and what passed may be cut short.
fn blame_full_disk(run: &mut Run) {
    let has_lost = |failure: &Failure| failure.kind == FailureKind::Agent;
    if run.failure.as_ref().is_some_and(has_lost) {
        run.failure = Some(Failure::new(FailureKind::Harness, RoundFact::DiskFull));
    } else {
        run.warnings.push(RoundFact::DiskFull);
    }
}

/// A mistyped pattern would leave the tests open to every candidate.
pub(crate) fn unprotected_warning(base: &Base, procedure: &Procedure) -> Result<Option<Message>> {
    let unmatched = base.unmatched(&procedure.protect)?;
    Ok((!unmatched.is_empty()).then(|| {
        Message::from(RoundFact::NothingProtected {
            patterns: Items::of(&unmatched),
        })
    }))
}

fn globs(patterns: &[String]) -> Result<Globs> {
    Globs::new(patterns).map_err(|error| Error::Invalid(of_git(&error)))
}

fn unprepared(error: impl Into<Error>) -> Failure {
    Failure::new(
        FailureKind::Harness,
        RoundFact::TreeNotPrepared {
            cause: error.into().message(),
        },
    )
}
