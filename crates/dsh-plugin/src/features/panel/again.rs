//! A stored round or trial as a filled form, so that the user sees its cost before it runs again.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use dsh_evidence::record::{AgentIdentity, Kind, Procedure, Round, Trial};

use super::Panel;
use super::form::{TaskSource, TrialForm};
use crate::frame::{Result, blocking};

impl Panel {
    pub(super) async fn again(self: Arc<Self>, id: String) -> Result<TrialForm> {
        blocking(move || {
            Ok(match self.host.store().find(&id)?.kind() {
                Kind::Round => of_round(self.open_round(&id)?),
                Kind::Trial => of_trial(self.archive().trial(&id)?.1),
            })
        })
        .await
    }
}

/// It starts from the round's base, since an adopted result would leave nothing to do.
fn of_round(round: Round) -> TrialForm {
    let tasks = TaskSource::Prompt {
        prompt: round.prompt,
        base: round.base,
    };
    let runs = round.candidates.iter();
    TrialForm {
        model: shared_model(runs.clone().flat_map(|run| &run.identity)),
        arms: runs.map(|run| spec(&run.label, &run.agent)).collect(),
        ..form(
            &round.header.repository,
            &round.folder,
            tasks,
            &round.procedure,
        )
    }
}

fn of_trial(trial: Trial) -> TrialForm {
    let design = &trial.design;
    let tasks = match &design.tasks[..] {
        [task] if task.fix.is_none() => TaskSource::Prompt {
            prompt: task.prompt.clone(),
            base: (task.source_commit.clone())
                .filter(|_| !task.has_uncommitted_work)
                .unwrap_or_default(),
        },
        _ => TaskSource::Trial {
            id: trial.header.id.clone(),
        },
    };
    let procedure = match (&tasks, design.tasks.first()) {
        (TaskSource::Prompt { .. }, Some(task)) => task.procedure.clone(),
        _ => Procedure::default(),
    };
    // With `without`, each arm that the user gave is followed by its twin.
    let twins = if design.without.is_empty() { 1 } else { 2 };
    let arms = design.arms.iter().step_by(twins);
    TrialForm {
        model: shared_model(arms.clone().flat_map(|arm| &arm.identity)),
        arms: arms.map(|arm| spec(&arm.label, &arm.agent)).collect(),
        without: design.without.clone(),
        stop_early: design.stop_early,
        repeats: design.repeats.to_string(),
        jobs: design.jobs.to_string(),
        max_cost: trial
            .max_cost_usd
            .map(|usd| usd.to_string())
            .unwrap_or_default(),
        ..form(&trial.header.repository, &design.folder, tasks, &procedure)
    }
}

fn form(root: &str, folder: &str, tasks: TaskSource, procedure: &Procedure) -> TrialForm {
    let is_prompt = matches!(tasks, TaskSource::Prompt { .. });
    let command = |text: &Option<String>| is_prompt.then(|| text.clone().unwrap_or_default());
    let timeout = Duration::from_millis(procedure.timeout_ms);
    TrialForm {
        folder: Path::new(root).join(folder).components().collect(),
        model: String::new(),
        arms: Vec::new(),
        without: Vec::new(),
        stop_early: false,
        check: command(&procedure.check),
        setup: command(&procedure.setup),
        protect: is_prompt.then(|| procedure.protect.clone()),
        timeout: match timeout.is_zero() {
            true => String::new(),
            false => humantime::format_duration(timeout).to_string(),
        },
        tasks,
        repeats: "1".into(),
        jobs: "1".into(),
        max_cost: String::new(),
    }
}

/// The route of the presets and plugins among these agents; empty if there are none.
fn shared_model<'a>(mut agents: impl Iterator<Item = &'a AgentIdentity>) -> String {
    let route = agents.find_map(|it| {
        it.variant.as_ref()?;
        Some(format!("{}/{}", it.provider.as_ref()?, it.model.as_ref()?))
    });
    route.unwrap_or_default()
}

/// Keeps a label that the user chose. The others are given again in the same way.
fn spec(label: &str, agent: &str) -> String {
    match label.len() == 1 || [agent, "with"].contains(&label) {
        true => agent.to_owned(),
        false => format!("{label}={agent}"),
    }
}
