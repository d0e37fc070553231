//! Mining a suite from a project's history. It outlives the page that started it.

mod view;

use std::path::PathBuf;
use std::sync::Arc;

use dsh_compare::chat::{ProjectCommands, Trust};
use dsh_compare::suite::MineRequest;
use dsh_compare::{Overrides, Project};
use dsh_words::PanelFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::view::MiningProgress;
pub(super) use self::view::{LiveMining, MiningChanged};
use super::form::CommandsAnswer;
use super::{Panel, fields};
use crate::frame::{Error, Result};

#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct MiningForm {
    folder: PathBuf,
    /// From the project's folder.
    file: String,
    commits: String,
    /// In place of the project's. With an empty one, mining looks for a check itself.
    check: Option<String>,
    setup: Option<String>,
    /// The SPEC of the model that writes the prompts.
    writer: Option<String>,
    /// For the writer.
    max_cost: String,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct StartMining {
    form: MiningForm,
    /// What the user said to the project's commands, once asked.
    answer: Option<CommandsAnswer>,
    /// The user does without a sandbox this time.
    is_unconfined: bool,
}

impl Panel {
    /// Starts mining, or returns the project's commands that the user must confirm first.
    /// What a stopped mining had found is not tried again.
    pub(super) async fn mine(
        self: Arc<Self>,
        asked: StartMining,
    ) -> Result<Option<ProjectCommands>> {
        let form = &asked.form;
        let mut project = self.answered(&form.folder, asked.answer.clone())?;
        project.setup.take_if(|_| form.setup.is_some());
        let request = self.mine_request(&asked, &project)?;
        let trust = Trust::new(self.host.home(), &form.folder);
        if let Some(commands) = trust.unconfirmed(&project, form.check.is_some())? {
            return Ok(Some(commands));
        }

        let mut slot = self.mining.lock();
        if slot.as_ref().is_some_and(|live| !live.has_ended()) {
            return Err(Error::new(PanelFact::MiningIsRunning));
        }
        let live = slot
            .insert(Arc::new(LiveMining::new(&self.host, asked)))
            .clone();
        let engine = self.engine(None);
        self.host.push(&MiningChanged);
        self.host.spawn(async move {
            let outcome = engine
                .mine(request, &|step| live.on_step(step), &live.cancel)
                .await;
            live.end(outcome);
        });
        Ok(None)
    }

    pub(super) async fn mining_progress(self: Arc<Self>, (): ()) -> Result<Option<MiningProgress>> {
        Ok(self.mining.lock().as_ref().map(|live| live.progress()))
    }

    pub(super) async fn stop_mining(self: Arc<Self>, (): ()) -> Result<()> {
        self.mining.lock().iter().for_each(|live| live.stop());
        Ok(())
    }

    pub(super) async fn dismiss_mining(self: Arc<Self>, (): ()) -> Result<()> {
        self.mining.lock().take_if(|live| live.has_ended());
        self.host.push(&MiningChanged);
        Ok(())
    }

    fn mine_request(&self, asked: &StartMining, project: &Project) -> Result<MineRequest> {
        let form = &asked.form;
        let mut overrides = Overrides::default();
        overrides.project.check.clone_from(&form.check);
        overrides.project.setup.clone_from(&form.setup);
        // Mining reads dshx.toml again, so the commands that were confirmed are named in full.
        let confirmed = self
            .host
            .settings()
            .compare
            .procedure(project, &overrides)?;
        overrides.project.check = Some(confirmed.check.unwrap_or_default());
        overrides.project.setup = Some(confirmed.setup.unwrap_or_default());
        overrides.project.copy = Some(confirmed.copy);
        overrides.sandbox.off = asked.is_unconfined;

        let mut request = MineRequest::new(&form.folder, form.folder.join(form.file.trim()));
        request.last = Some(fields::count(&form.commits, |text| {
            PanelFact::BadCommits { text }
        })?);
        if let Some(writer) = &form.writer {
            request.writer = Some(fields::agent(writer)?.spec);
            overrides.max_cost_usd = fields::cost_limit(&form.max_cost)?;
        }
        request.overrides = overrides;
        Ok(request)
    }
}
