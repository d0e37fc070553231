//! Proving the tasks of any suite again, with no model.

use std::path::Path;
use std::sync::Arc;

use dsh_agent::CancellationToken;
use dsh_words::{Message, SuiteFact};
use dsh_worktree::{CommitId, Workspace};
use futures_util::{StreamExt, stream};
use serde::Serialize;

use super::proof::{Prover, Rejection, Verdict};
use super::workshop::Workshop;
use super::{Reason, as_text};
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::runner::Runner;
use crate::site::Era;
use crate::trial::{TaskRequest, hidden_files};

/// What came of proving a suite.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// Whether every task is valid.
    pub valid: bool,
    /// The tasks, in the suite's order.
    pub tasks: Vec<VerifiedTask>,
}

/// What came of proving one task.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct VerifiedTask {
    /// Its name.
    pub name: String,
    /// Whether its check failed on its base, and passed with its fix if it has one, every time.
    pub valid: bool,
    /// Without a fix, nothing shows that it can be solved.
    pub has_fix: bool,
    /// Why it is not valid.
    pub reason: Option<Reason>,
    /// The failing tests, or the end of the check's output.
    #[serde(serialize_with = "as_text")]
    pub detail: Option<Message>,
}

/// A task with its revisions looked up.
pub(super) struct Located {
    /// `None` for the working files.
    pub base: Option<CommitId>,
    /// The commit and its hidden files.
    pub fix: Option<(CommitId, Vec<String>)>,
    era: Era,
}

impl Located {
    pub fn of(folder: &Path, task: &TaskRequest) -> Result<Self> {
        let Some(revision) = &task.base else {
            return Ok(Self {
                base: None,
                fix: None,
                era: Era::Checkout,
            });
        };
        let workspace = Workspace::open(folder)?;
        let fix = task
            .fix
            .as_ref()
            .map(|fix| workspace.resolve(&fix.revision))
            .transpose()?;
        let base = workspace.resolve(revision)?;
        let hidden = fix
            .as_ref()
            .map(|fix| hidden_files(&workspace, task, &base, fix))
            .transpose()?;
        let era = match fix {
            Some(_) => Era::Past,
            None => match Era::of(&workspace, &base)? {
                Era::Checkout if !workspace.dirty_files()?.is_empty() => Era::Other,
                era => era,
            },
        };
        Ok(Self {
            base: Some(base),
            fix: fix.zip(hidden),
            era,
        })
    }

    pub fn commits(&self) -> impl Iterator<Item = CommitId> {
        self.base
            .iter()
            .chain(self.fix.iter().map(|(fix, _)| fix))
            .cloned()
    }
}

impl Engine {
    /// Runs each task's check three times on its base, and three times with its fix, as a trial in
    /// `folder` would. `on_task` hears of each task as it ends, and must not block.
    pub async fn verify_suite(
        &self,
        folder: &Path,
        tasks: Vec<TaskRequest>,
        jobs: Option<u32>,
        on_task: &(dyn Fn(&VerifiedTask) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Verified> {
        tasks
            .iter()
            .try_for_each(|task| Runner::validate(&task.procedure))?;
        let choice = tasks.first().map(|task| task.procedure.sandbox.clone());
        let conditions = self.conditions(&choice.unwrap_or_default()).await?;
        let (engine, folder) = (self.clone(), folder.to_owned());
        let (tasks, workshop) = blocking(move || {
            let tasks: Vec<_> = tasks
                .into_iter()
                .map(|task| (Located::of(&folder, &task), task))
                .collect();
            let commits: Vec<_> = tasks
                .iter()
                .flat_map(|(it, _)| it)
                .flat_map(Located::commits)
                .collect();
            let workshop =
                Workshop::open(&engine, &folder, conditions, &commits, engine.redactor(&[]))?;
            Ok::<_, Error>((tasks, Arc::new(workshop)))
        })
        .await?;
        // Tasks without a fix may have the network, or freeze the same working files.
        let are_past = tasks
            .iter()
            .flat_map(|(it, _)| it)
            .all(|it| it.era == Era::Past);
        let jobs = workshop.jobs(
            jobs.filter(|_| are_past).or((!are_past).then_some(1)),
            Era::Past,
        )?;

        let proofs = stream::iter(tasks).map(|(located, task)| {
            let workshop = workshop.clone();
            async move {
                let verdict = prove(workshop, located, &task, cancel).await;
                let rejection = verdict.err();
                let verified = VerifiedTask {
                    name: task.name,
                    valid: rejection.is_none(),
                    has_fix: task.fix.is_some(),
                    reason: rejection.as_ref().map(|it| it.reason),
                    detail: rejection.and_then(|it| it.detail),
                };
                if !cancel.is_cancelled() {
                    on_task(&verified);
                }
                verified
            }
        });
        let tasks: Vec<_> = proofs.buffered(jobs).collect().await;
        if cancel.is_cancelled() {
            return Err(Error::refused(SuiteFact::VerifyStopped));
        }
        Ok(Verified {
            valid: tasks.iter().all(|task| task.valid),
            tasks,
        })
    }
}

async fn prove(
    workshop: Arc<Workshop>,
    located: Result<Located>,
    task: &TaskRequest,
    cancel: &CancellationToken,
) -> Verdict {
    let procedure = task.procedure.clone();
    let check = procedure.check.clone().filter(|_| !cancel.is_cancelled());
    let check = check.ok_or(Rejection::new(Reason::NoCheck, None))?;
    let runner = blocking(move || {
        let Located { base, fix, era } = located?;
        match base.as_ref().zip(fix) {
            Some((base, (fix, hidden))) => workshop.with_fix(base, (&fix, &hidden), &procedure),
            None => workshop.without_fix(base.as_ref(), era, &procedure),
        }
    });
    let runner = runner
        .await
        .map_err(|error| Rejection::new(Reason::Unusable, error.message()))?;
    Prover::new(&runner, &check, cancel).verify().await
}
