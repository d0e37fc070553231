//! The form for a trial, as a request.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dsh_compare::chat::{ProjectCommands, Trust};
use dsh_compare::trial::{Suite, TaskRequest, TrialRequest};
use dsh_compare::{Overrides, Project};
use dsh_evidence::record::Procedure;
use dsh_words::PanelFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Panel, fields};
use crate::frame::Result;

/// Numbers come as they were typed, so that a refusal can name their field.
#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct TrialForm {
    pub folder: PathBuf,
    /// The `PROVIDER/MODEL[@EFFORT]` of presets and plugins.
    pub model: String,
    /// Each a SPEC, such as `preset:standard`.
    pub arms: Vec<String>,
    /// Globs of files. Each arm then runs both with and without them.
    pub without: Vec<String>,
    pub tasks: TaskSource,
    /// In place of the project's. An empty one means none.
    pub check: Option<String>,
    pub setup: Option<String>,
    pub protect: Option<Vec<String>>,
    pub timeout: String,
    pub repeats: String,
    pub jobs: String,
    pub max_cost: String,
    pub stop_early: bool,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum TaskSource {
    Prompt {
        prompt: String,
        /// A revision; empty for the working files.
        base: String,
    },
    Suite {
        /// From the project's folder.
        file: String,
    },
    /// Those of a stored trial.
    Trial { id: String },
}

/// What the user said to the commands that a file of the project asks for.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum CommandsAnswer {
    Allow { commands: ProjectCommands },
    Skip,
}

impl Panel {
    /// What a trial in this folder does where the form says nothing.
    pub(super) async fn project(self: Arc<Self>, folder: PathBuf) -> Result<Procedure> {
        let project = fields::project(&folder)?;
        let settings = self.host.settings();
        Ok(settings
            .compare
            .procedure(&project, &Overrides::default())?)
    }

    /// The folder's project, after the user's answer to its commands.
    pub(super) fn answered(
        &self,
        folder: &Path,
        answer: Option<CommandsAnswer>,
    ) -> Result<Project> {
        let project = fields::project(folder)?;
        match answer {
            Some(CommandsAnswer::Allow { commands }) => {
                Trust::new(self.host.home(), folder).confirm(commands)?;
            }
            Some(CommandsAnswer::Skip) => return Ok(project.without_commands()),
            None => {}
        }
        Ok(project)
    }

    pub(super) fn request(&self, form: &TrialForm, project: &Project) -> Result<TrialRequest> {
        let arms = fields::agents(&form.arms)?;
        let without = form.without.iter().filter_map(|glob| fields::filled(glob));
        let without: Vec<_> = without.map(str::to_owned).collect();
        let repeats = match (arms.len(), without.is_empty(), &form.tasks) {
            (2, true, TaskSource::Prompt { .. }) | (1, false, TaskSource::Prompt { .. }) => {
                fields::count(&form.repeats, |text| PanelFact::BadPairs { text })
            }
            _ => fields::count(&form.repeats, |text| PanelFact::BadRepeats { text }),
        }?;
        let mut request = TrialRequest::new(&form.folder, Vec::new(), arms, repeats);
        request.without = without;
        request.stop_early = form.stop_early;
        request.model = fields::model(&form.model)?;
        request.pace.jobs = Some(fields::count(&form.jobs, |text| PanelFact::BadJobs {
            text,
        })?);
        request.pace.max_cost_usd = fields::cost_limit(&form.max_cost)?;
        self.add_tasks(&mut request, form, project)?;
        Ok(request)
    }

    fn add_tasks(
        &self,
        request: &mut TrialRequest,
        form: &TrialForm,
        project: &Project,
    ) -> Result<()> {
        let settings = self.host.settings();
        let mut overrides = Overrides::default();
        overrides.timeout = fields::time_limit(&form.timeout)?;
        match &form.tasks {
            TaskSource::Prompt { prompt, base } => {
                overrides.project.check.clone_from(&form.check);
                overrides.project.setup.clone_from(&form.setup);
                overrides.project.protect.clone_from(&form.protect);
                let procedure = settings.compare.procedure(project, &overrides)?;
                let mut task = TaskRequest::new(prompt, procedure);
                task.base = fields::filled(base).map(str::to_owned);
                request.tasks = vec![task];
            }
            TaskSource::Suite { file } => {
                let suite = Suite::load(&form.folder.join(file.trim()))?;
                request.tasks = suite.tasks(&settings.compare, project, &overrides, None)?;
                request.title = suite.name().map(str::to_owned);
                request.suite_agents = suite.agents();
                request.is_suite = true;
            }
            TaskSource::Trial { id } => {
                let archive = self.archive();
                archive.repeat_tasks(id, request, &settings.compare, &overrides)?;
            }
        }
        Ok(())
    }

    /// The commands of `request` that came from a file, unless the user has allowed them here.
    pub(super) fn unconfirmed(
        &self,
        form: &TrialForm,
        project: &Project,
        request: &TrialRequest,
    ) -> Result<Option<ProjectCommands>> {
        let mut from_files = project.clone();
        let mut has_own_check = false;
        match form.tasks {
            TaskSource::Prompt { .. } => {
                from_files.setup.take_if(|_| form.setup.is_some());
                has_own_check = form.check.is_some();
            }
            TaskSource::Suite { .. } | TaskSource::Trial { .. } => {
                let procedures = || request.tasks.iter().map(|task| &task.procedure);
                from_files.check = Some(distinct(procedures().flat_map(|it| &it.check)).join("\n"));
                from_files.setup = Some(distinct(procedures().flat_map(|it| &it.setup)).join("\n"));
                from_files.copy = Some(distinct(procedures().flat_map(|it| &it.copy)));
            }
        }
        let trust = Trust::new(self.host.home(), &form.folder);
        Ok(trust.unconfirmed(&from_files, has_own_check)?)
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    BTreeSet::from_iter(texts).into_iter().cloned().collect()
}
