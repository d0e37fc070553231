//! The tasks of a stored trial, for a new one.

use dsh_words::PanelFact;

use super::TaskRequest;
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::{Archive, CompareSettings, Overrides, Project};

impl Archive {
    /// A trial's tasks as they were, on the commits that they had. The sandbox is today's, since what
    /// the user waived or allowed held for that trial alone. `overrides` may give another time limit.
    pub fn tasks_to_repeat(
        &self,
        id: &str,
        settings: &CompareSettings,
        overrides: &Overrides,
    ) -> Result<Vec<TaskRequest>> {
        let (entry, trial) = self.trial(id)?;
        let plan = Plan::load(&entry).map_err(|error| {
            Error::refused(PanelFact::TasksLost {
                id: entry.id().into(),
                cause: error.message(),
            })
        })?;
        let today = settings.procedure(&Project::default(), overrides)?;
        let mut tasks = plan.tasks;
        for (task, then) in tasks.iter_mut().zip(trial.design.tasks) {
            if !then.has_uncommitted_work && then.source_commit.is_some() {
                task.base = then.source_commit;
            }
            task.procedure.sandbox = today.sandbox.clone();
            task.procedure.force = today.force;
            if overrides.timeout.is_some() {
                task.procedure.timeout_ms = today.timeout_ms;
            }
        }
        Ok(tasks)
    }
}
