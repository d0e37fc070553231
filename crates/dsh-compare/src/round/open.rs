//! A folder with a candidate's files, for the user to run and edit.

use std::path::{Path, PathBuf};

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Procedure, Round, State};
use dsh_evidence::store::StoreError;
use dsh_words::{Message, RevisionFact};

use super::plan::Plan;
use super::start::stopped;
use crate::archive::{candidate, capture_of};
use crate::engine::{Engine, blocking, pool};
use crate::error::{Error, Result};

/// What [`Engine::open_candidate`] gives.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OpenFolder {
    /// The folder in it that the round's agents started in.
    pub path: PathBuf,
    /// What to know before running it.
    pub notes: Vec<Message>,
}

impl Engine {
    /// A folder with a candidate's files and the user's dependencies; the same one each time.
    ///
    /// What the user edits there becomes a turn when the round is next read. Later turns of agents
    /// reach the folder too.
    pub async fn open_candidate(
        &self,
        id: &str,
        label: &str,
        cancel: &CancellationToken,
    ) -> Result<OpenFolder> {
        let (archive, id) = (self.archive(), id.to_owned());
        let (round, plan) = blocking(move || {
            let round = archive.round(&id)?;
            let plan = Plan::load(&archive.store().find(&round.header.id)?, &round)?;
            Ok::<_, Error>((round, plan))
        })
        .await?;
        let run = candidate(&round, label)?;
        if let Some(root) = run.tree.as_ref().map(Path::new).filter(|it| it.is_dir()) {
            return Ok(folder(&round, root, Vec::new()));
        }
        if round.header.state == State::Running {
            return Err(StoreError::Running(round.header.id.clone()).into());
        }
        let capture = capture_of(&round, run, run.standing_turn())?;
        let procedure = Procedure {
            check: None,
            ..round.procedure.clone()
        };
        let runner = self.runner_for(&round, &plan, procedure, &[]).await?;
        // Under the name of a turn, a folder that was killed half-way would be rescued in its place.
        let name = format!("{}@open", run.label);
        let laid_out = runner.lay_out(capture.clone(), name, cancel).await;
        let (root, notes) = laid_out.map_err(|failure| {
            let (label, cause) = (run.label.clone(), failure.message);
            Error::refused(RevisionFact::NotOpened { label, cause })
        })?;

        let (archive, pool) = (self.archive(), pool(&self.home));
        let (id, label) = (round.header.id.clone(), run.label.clone());
        let is_stopped = cancel.is_cancelled();
        let root = blocking(move || {
            let given = match is_stopped {
                true => Err(stopped()),
                false => archive.give_tree(&id, &label, &root, &capture),
            };
            if given.as_ref().ok() != Some(&root) {
                pool.remove_kept(&root)?;
            }
            given
        });
        Ok(folder(&round, &root.await?, notes))
    }
}

fn folder(round: &Round, root: &Path, notes: Vec<Message>) -> OpenFolder {
    let inside =
        Some(root.join(&round.folder)).filter(|it| !round.folder.is_empty() && it.is_dir());
    OpenFolder {
        path: inside.unwrap_or_else(|| root.to_owned()),
        notes,
    }
}
