//! Starting, resuming, extending and cancelling a trial. It outlives the page that started it.

use std::sync::Arc;

use dsh_agent::Route;
use dsh_compare::Engine;
use dsh_compare::chat::ProjectCommands;
use dsh_compare::trial::{Pace, ReadyTrial};
use dsh_evidence::record::Trial;
use dsh_evidence::text;
use dsh_words::PanelFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::form::{CommandsAnswer, TrialForm};
use super::progress::{LiveTrial, TrialChanged, TrialProgress};
use super::{Panel, fields};
use crate::features::refusal::{Waiver, waive};
use crate::frame::{Error, Result, blocking};

type EngineResult<T> = std::result::Result<T, dsh_compare::Error>;

#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct StartTrial {
    form: TrialForm,
    /// What the user said to the project's commands, once asked.
    answer: Option<CommandsAnswer>,
    waivers: Vec<Waiver>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct ResumeTrial {
    pub id: String,
    /// The SPECs of arms to add.
    arms: Vec<String>,
    /// For all its runs, the earlier ones included. Empty keeps the limit that it has.
    max_cost: String,
    waivers: Vec<Waiver>,
}

/// What a page asked for, so that it can ask again with a waiver.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", content = "asked", rename_all = "snake_case")]
pub(super) enum TrialLaunch {
    Start(Box<StartTrial>),
    Resume(ResumeTrial),
}

impl Panel {
    /// Starts the trial, or returns the commands that the user must confirm first.
    pub(super) async fn start(
        self: Arc<Self>,
        asked: StartTrial,
    ) -> Result<Option<ProjectCommands>> {
        let (panel, form, answer) = (self.clone(), asked.form.clone(), asked.answer.clone());
        // Each file is read once, so that the commands that run are those confirmed.
        let (mut request, unconfirmed) = blocking(move || {
            let project = panel.answered(&form.folder, answer)?;
            let request = panel.request(&form, &project)?;
            let unconfirmed = panel.unconfirmed(&form, &project, &request)?;
            Ok((request, unconfirmed))
        })
        .await?;
        if unconfirmed.is_none() {
            for task in &mut request.tasks {
                waive(&mut task.procedure, &asked.waivers);
            }
            let engine = self.engine(request.model.clone());
            let prepare = async move { engine.plan_trial(request).await };
            self.launch(TrialLaunch::Start(asked.into()), prepare)?;
        }
        Ok(unconfirmed)
    }

    pub(super) async fn resume(self: Arc<Self>, asked: ResumeTrial) -> Result<()> {
        let arms = fields::agents(&asked.arms)?;
        let pace = Pace {
            max_cost_usd: fields::cost_limit(&asked.max_cost)?,
            no_sandbox: (asked.waivers.iter()).any(|it| matches!(it, Waiver::Sandbox)),
            force: (asked.waivers.iter()).any(|it| matches!(it, Waiver::RunnableCheck)),
            ..Pace::default()
        };
        let (archive, id) = (self.archive(), asked.id.clone());
        let model = blocking(move || {
            require_room(&archive.trial(&id)?.1, pace.max_cost_usd)?;
            Ok(archive.trial_model(&id)?)
        })
        .await?;
        let (engine, id) = (self.engine(model), asked.id.clone());
        let prepare = async move { engine.extend_trial(&id, arms, pace).await };
        self.launch(TrialLaunch::Resume(asked), prepare)
    }

    pub(super) async fn progress(self: Arc<Self>, (): ()) -> Result<Option<TrialProgress>> {
        let live = self.trial.lock().clone();
        blocking(move || Ok(live.map(|live| live.progress(&self)))).await
    }

    pub(super) async fn cancel(self: Arc<Self>, (): ()) -> Result<()> {
        self.trial.lock().iter().for_each(|live| live.stop());
        Ok(())
    }

    /// Takes a trial that has ended off the panel.
    pub(super) async fn dismiss(self: Arc<Self>, (): ()) -> Result<()> {
        self.trial.lock().take_if(|live| live.has_ended());
        self.host.push(&TrialChanged);
        Ok(())
    }

    fn launch(
        &self,
        asked: TrialLaunch,
        prepare: impl Future<Output = EngineResult<ReadyTrial>> + Send + 'static,
    ) -> Result<()> {
        let mut slot = self.trial.lock();
        if slot.as_ref().is_some_and(|live| !live.has_ended()) {
            return Err(Error::new(PanelFact::TrialIsRunning));
        }
        let live = slot
            .insert(Arc::new(LiveTrial::new(&self.host, asked)))
            .clone();
        self.host.push(&TrialChanged);
        self.host.spawn(async move {
            let outcome = run(&live, prepare).await;
            live.end(outcome.err());
        });
        Ok(())
    }

    pub(super) fn engine(&self, model: Option<Route>) -> Engine {
        self.host.app().local_engine(&self.host.settings(), model)
    }
}

/// The engine would refuse too, but only once the field for the limit is gone from the page.
fn require_room(trial: &Trial, limit: Option<f64>) -> Result<()> {
    match (trial.summary.spent_usd, limit.or(trial.max_cost_usd)) {
        (Some(spent), Some(limit)) if limit <= spent => Err(Error::new(PanelFact::LimitIsSpent {
            spent: text::money(spent),
        })),
        _ => Ok(()),
    }
}

async fn run(
    live: &Arc<LiveTrial>,
    prepare: impl Future<Output = EngineResult<ReadyTrial>>,
) -> EngineResult<()> {
    let Some(ready) = live.cancel.run_until_cancelled(prepare).await.transpose()? else {
        return Ok(());
    };
    live.begin(ready.trial());
    let listener = live.clone();
    ready
        .run(live.cancel.clone(), move |progress| {
            listener.on_progress(progress)
        })
        .await?;
    Ok(())
}
