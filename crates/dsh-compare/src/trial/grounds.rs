//! What the runs of each task stand on.

use std::collections::HashMap;
use std::sync::Arc;

use dsh_evidence::record::Trial;
use dsh_evidence::record::trial::TrialTask;
use dsh_worktree::{Base, Workspace};

use super::mined::Answers;
use super::plan::Plan;
use crate::Project;
use crate::archive::commit_id;
use crate::error::Result;
use crate::site::{Conditions, Era, Ground};

/// One ground for each task, of which `bases` are the bases. Tasks that are alike share one.
pub(super) fn lay(
    trial: &mut Trial,
    plan: &Plan,
    bases: Vec<Base>,
    conditions: &Arc<Conditions>,
) -> Result<Vec<Arc<Ground>>> {
    let workspace = Workspace::open(&plan.folder).ok();
    let is_dirty = workspace
        .as_ref()
        .is_some_and(|it| it.dirty_files().is_ok_and(|files| !files.is_empty()));
    let answers = Answers::open(&trial.design, plan, &bases, conditions)?;
    let mut known = HashMap::new();
    let mut grounds: Vec<Arc<Ground>> = Vec::new();
    for ((task, asked), base) in trial.design.tasks.iter().zip(&plan.tasks).zip(bases) {
        let procedure = &asked.procedure;
        let key = (
            &task.base,
            &task.revision,
            &procedure.setup,
            &procedure.check,
            (&task.fix, &task.hidden, &procedure.copy),
        );
        let ground = match known.get(&key) {
            Some(index) => Arc::clone(&grounds[*index]),
            None => {
                known.insert(key, grounds.len());
                Arc::new(match answers.as_ref().filter(|_| task.fix.is_some()) {
                    Some(answers) => answers.ground(task, base, procedure)?,
                    None => {
                        let era = era_of(task, workspace.as_ref(), is_dirty);
                        Ground::new(base, era, conditions.clone(), procedure)?
                    }
                })
            }
        };
        grounds.push(ground);
    }
    let withheld = grounds.iter().find_map(|ground| ground.notice());
    let not_allowed = Project::not_allowed(&plan.folder, conditions);
    trial.notices = not_allowed.into_iter().chain(withheld).collect();
    Ok(grounds)
}

/// By the time that a trial is resumed, the checkout may have moved on from its base.
fn era_of(task: &TrialTask, workspace: Option<&Workspace>, is_dirty: bool) -> Era {
    let source = task
        .source_commit
        .as_deref()
        .and_then(|id| commit_id(id).ok());
    let Some((workspace, source)) = workspace.zip(source) else {
        return Era::Checkout;
    };
    match Era::of(workspace, &source) {
        Ok(Era::Checkout) if is_dirty && task.revision.is_some() => Era::Other,
        era => era.unwrap_or(Era::Other),
    }
}
