//! The tasks of a stored trial, for a new one.

use dsh_words::PanelFact;

use super::TrialRequest;
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::{Archive, CompareSettings, Overrides, Project};

impl Archive {
    /// Gives `request` a trial's tasks as they were, on the commits that they had. The sandbox is today's, since what
    /// the user waived or allowed held for that trial alone. `overrides` may give another time limit.
    pub fn repeat_tasks(
        &self,
        id: &str,
        request: &mut TrialRequest,
        settings: &CompareSettings,
        overrides: &Overrides,
    ) -> Result<()> {
        let (entry, trial) = self.trial(id)?;
        let plan = Plan::load(&entry).map_err(|error| {
            Error::refused(PanelFact::TasksLost {
                id: entry.id().into(),
                cause: error.message(),
            })
        })?;
        let today = settings.procedure(&Project::default(), overrides)?;
        request.title = Some(trial.header.title);
        request.is_suite = true;
        request.suite_agents = plan.suite_agents;
        request.tasks = plan.tasks;
        for (task, then) in request.tasks.iter_mut().zip(trial.design.tasks) {
            if !then.has_uncommitted_work && then.source_commit.is_some() {
                task.base = then.source_commit;
            }
            task.procedure.sandbox = today.sandbox.clone();
            task.procedure.force = today.force;
            if overrides.timeout.is_some() {
                task.procedure.timeout_ms = today.timeout_ms;
            }
        }
        Ok(())
    }
}
