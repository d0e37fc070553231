//! A model can write `dshx.toml`, and its commands get copied secrets and the network. So the plugin runs
//! them only once the user has confirmed that very text, for that folder.

use std::path::{Path, PathBuf};

use dsh_consult::state::StateFile;
use dsh_evidence::Home;
use serde::{Deserialize, Serialize};

use super::{Chat, Setup, VERSION};
use crate::Project;
use crate::error::Result;

const MAX_REMEMBERED: usize = 1000;

/// What a project's `dshx.toml` would have us do with the user's rights.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ProjectCommands {
    /// The command that prepares each tree.
    pub setup: Option<String>,
    /// The command that checks each result.
    pub check: Option<String>,
    /// The ignored files that each tree gets.
    pub copy: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Confirmed {
    /// Oldest first.
    projects: Vec<(PathBuf, ProjectCommands)>,
}

/// The project commands that the user has allowed in one folder.
#[derive(Debug, Clone)]
pub struct Trust {
    folder: PathBuf,
    file: StateFile<Confirmed>,
}

impl Trust {
    /// What is allowed in `folder`.
    pub fn new(home: &Home, folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            file: StateFile::new(home.state().join("confirmed"), "projects", VERSION),
        }
    }

    /// What a run would take from `project` that the user has not confirmed.
    pub fn unconfirmed(
        &self,
        project: &Project,
        has_own_check: bool,
    ) -> Result<Option<ProjectCommands>> {
        let command = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let wanted = ProjectCommands {
            setup: command(&project.setup),
            check: command(&project.check).filter(|_| !has_own_check),
            copy: project.copy.clone().unwrap_or_default(),
        };
        let covers = |(folder, known): &(PathBuf, ProjectCommands)| {
            *folder == self.folder
                && (&known.setup, &known.copy) == (&wanted.setup, &wanted.copy)
                && (wanted.check.is_none() || known.check == wanted.check)
        };
        let is_confirmed =
            wanted == ProjectCommands::default() || self.file.read()?.projects.iter().any(covers);
        Ok((!is_confirmed).then_some(wanted))
    }

    /// Remembers that the user saw these commands and allowed them in this folder.
    pub fn confirm(&self, commands: ProjectCommands) -> Result<()> {
        let entry = (self.folder.clone(), commands);
        Ok(self.file.update(|Confirmed { projects }| {
            projects.retain(|known| *known != entry);
            projects.push(entry);
            projects.drain(..projects.len().saturating_sub(MAX_REMEMBERED));
        })?)
    }
}

impl Chat {
    /// What the next round would take from `project` that the user has not confirmed.
    pub fn unconfirmed(&self, project: &Project) -> Result<Option<ProjectCommands>> {
        self.unconfirmed_with(&self.setup()?, project)
    }

    /// The same, for a round with this setup.
    pub fn unconfirmed_with(
        &self,
        setup: &Setup,
        project: &Project,
    ) -> Result<Option<ProjectCommands>> {
        Trust::new(&self.home, &self.folder).unconfirmed(project, setup.check.is_some())
    }

    /// Remembers that the user allowed these commands in the chat's folder.
    pub fn confirm(&self, commands: ProjectCommands) -> Result<()> {
        Trust::new(&self.home, &self.folder).confirm(commands)
    }
}

impl Project {
    /// The project without anything that needs confirming.
    #[must_use]
    pub fn without_commands(self) -> Self {
        Self {
            protect: self.protect,
            ..Self::default()
        }
    }
}
