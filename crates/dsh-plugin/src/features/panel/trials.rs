//! Starting, resuming and cancelling a trial. It outlives the page that started it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dsh_agent::Route;
use dsh_compare::chat::{ProjectCommands, Trust};
use dsh_compare::trial::{Pace, ReadyTrial, TaskRequest, TrialRequest};
use dsh_compare::{Engine, Overrides, Project};
use dsh_evidence::record::Procedure;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Panel;
use super::progress::{LiveTrial, TrialChanged, TrialProgress};
use crate::features::refusal::{Waiver, waive};
use crate::frame::{Error, Language, Result, blocking};

type EngineResult<T> = std::result::Result<T, dsh_compare::Error>;

#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct TrialForm {
    folder: PathBuf,
    /// `PROVIDER/MODEL[@EFFORT]`.
    model: String,
    /// A SPEC, such as `preset:standard`.
    baseline: String,
    candidate: String,
    prompt: String,
    /// In place of the project's. An empty one means none.
    check: Option<String>,
    protect: Option<Vec<String>>,
    pairs: u32,
    max_cost_usd: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct StartTrial {
    form: TrialForm,
    /// What the user said to the project's commands, once asked.
    answer: Option<CommandsAnswer>,
    waivers: Vec<Waiver>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum CommandsAnswer {
    Allow { commands: ProjectCommands },
    Skip,
}

impl Panel {
    /// What a trial in this folder does where the form says nothing.
    pub(super) async fn project(self: Arc<Self>, folder: PathBuf) -> Result<Procedure> {
        let project = self.read_project(&folder)?;
        let settings = self.host.settings();
        Ok(settings
            .compare
            .procedure(&project, &Overrides::default())?)
    }

    /// Starts the trial, or returns the project's commands that the user must confirm first.
    pub(super) async fn start(
        self: Arc<Self>,
        asked: StartTrial,
    ) -> Result<Option<ProjectCommands>> {
        let StartTrial {
            form,
            answer,
            waivers,
        } = asked.clone();
        // Read the file once, so that the commands that run are those confirmed.
        let mut project = self.read_project(&form.folder)?;
        let trust = Trust::new(self.host.home(), &form.folder);
        match answer {
            Some(CommandsAnswer::Allow { commands }) => trust.confirm(commands)?,
            Some(CommandsAnswer::Skip) => project = project.without_commands(),
            None => {}
        }
        if let Some(commands) = trust.unconfirmed(&project, form.check.is_some())? {
            return Ok(Some(commands));
        }

        let mut overrides = Overrides::default();
        overrides.project.check = form.check;
        overrides.project.protect = form.protect;
        let mut procedure = self
            .host
            .settings()
            .compare
            .procedure(&project, &overrides)?;
        waive(&mut procedure, &waivers);
        let tasks = vec![TaskRequest::new(form.prompt, procedure)];
        let arms = vec![form.baseline.parse()?, form.candidate.parse()?];
        let mut request = TrialRequest::new(form.folder, tasks, arms, form.pairs);
        request.model = Some(form.model.parse()?);
        request.pace.max_cost_usd = form.max_cost_usd;
        let engine = self.engine(request.model.clone());
        self.launch(Some(asked), async move { engine.plan_trial(request).await })?;
        Ok(None)
    }

    pub(super) async fn resume(self: Arc<Self>, id: String) -> Result<()> {
        let (archive, stored) = (self.archive(), id.clone());
        let model = blocking(move || Ok(archive.trial_model(&stored)?)).await?;
        let engine = self.engine(model);
        self.launch(None, async move {
            engine.resume_trial(&id, Pace::default()).await
        })
    }

    pub(super) async fn progress(self: Arc<Self>, (): ()) -> Result<Option<TrialProgress>> {
        Ok(self.trial.lock().as_ref().map(|live| live.progress()))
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
        asked: Option<StartTrial>,
        prepare: impl Future<Output = EngineResult<ReadyTrial>> + Send + 'static,
    ) -> Result<()> {
        let mut slot = self.trial.lock();
        if slot.as_ref().is_some_and(|live| !live.has_ended()) {
            return Err(Error::new(match self.host.language() {
                Language::English => "A trial is running. Wait for it, or cancel it.",
                Language::Chinese => "已有试验在运行。请等待它结束，或先取消。",
            }));
        }
        let live = slot.insert(Arc::new(LiveTrial::new(&self.host))).clone();
        self.host.push(&TrialChanged);
        self.host.spawn(async move {
            let outcome = run(&live, prepare).await;
            live.end(outcome.err(), asked);
        });
        Ok(())
    }

    fn engine(&self, model: Option<Route>) -> Engine {
        self.host.app().local_engine(&self.host.settings(), model)
    }

    fn read_project(&self, folder: &Path) -> Result<Project> {
        if !(folder.is_absolute() && folder.is_dir()) {
            return Err(Error::new(match self.host.language() {
                Language::English => "There is no such folder. Give its full path.",
                Language::Chinese => "没有这个文件夹。请填写完整路径。",
            }));
        }
        Ok(Project::load(folder)?)
    }
}

async fn run(
    live: &Arc<LiveTrial>,
    prepare: impl Future<Output = EngineResult<ReadyTrial>>,
) -> EngineResult<()> {
    let Some(ready) = live.cancel.run_until_cancelled(prepare).await.transpose()? else {
        return Ok(());
    };
    live.begin(&ready);
    let listener = live.clone();
    ready
        .run(live.cancel.clone(), move |progress| {
            listener.on_progress(progress)
        })
        .await?;
    Ok(())
}
