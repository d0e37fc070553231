//! Where tasks are proved: under the very conditions that a trial will give them.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use dsh_evidence::record::Procedure;
use dsh_evidence::redact::Redactor;
use dsh_words::{Message, TrialFact};
use dsh_worktree::{Base, CommitId, Frozen};

use crate::engine::Engine;
use crate::error::{Error, Result, of_git};
use crate::runner::Runner;
use crate::site::{Conditions, Era, Ground, Hideouts};

const USUAL_JOBS: usize = 4;
const MAX_JOBS: u32 = 64;

pub(super) struct Workshop {
    engine: Engine,
    pub conditions: Arc<Conditions>,
    pub hideouts: Arc<Hideouts>,
    frozen: Frozen,
    bases: HashMap<CommitId, std::result::Result<Base, Message>>,
    redactor: Redactor,
}

impl Workshop {
    /// Copies these commits into a scratch folder. Nothing is written to the user's repository.
    pub fn open(
        engine: &Engine,
        folder: &Path,
        conditions: Conditions,
        commits: &[CommitId],
        redactor: Redactor,
    ) -> Result<Self> {
        let mut frozen = Frozen::create(folder, &conditions.scratch.path().join("source"))?;
        let bases = match commits {
            [] => HashMap::new(),
            _ => frozen.freeze_shared(commits)?,
        };
        let worded = |(commit, base): (_, dsh_worktree::Result<_>)| {
            (commit, base.map_err(|error| of_git(&error)))
        };
        Ok(Self {
            engine: engine.clone(),
            hideouts: Hideouts::find(folder, Vec::new(), &conditions)?,
            conditions: Arc::new(conditions),
            frozen,
            bases: bases.into_iter().map(worded).collect(),
            redactor,
        })
    }

    /// How many tasks to prove at once. Offline and confined, checks share no port and no file.
    pub fn jobs(&self, asked: Option<u32>, era: Era) -> Result<usize> {
        let conditions = &self.conditions;
        let are_apart = conditions.backend.has_mounts()
            && !conditions.check_network(era)
            && conditions.allow_write.is_empty();
        match asked {
            Some(jobs @ 1..=MAX_JOBS) => Ok(jobs as usize),
            Some(_) => Err(Error::invalid(TrialFact::JobCount { most: MAX_JOBS })),
            None if are_apart || self.engine.settings.parallel_checks => {
                let cores = std::thread::available_parallelism();
                Ok(cores.map_or(1, NonZeroUsize::get).min(USUAL_JOBS))
            }
            None => Ok(1),
        }
    }

    /// The runner of a task that `fix` solves.
    pub fn with_fix(
        &self,
        base: &CommitId,
        (fix, hidden): (&CommitId, &[String]),
        procedure: &Procedure,
    ) -> Result<Runner> {
        let answer = (self.base(fix)?.commit().clone(), hidden);
        let conditions = self.conditions.clone();
        let ground = Ground::with_answer(
            self.base(base)?,
            answer,
            &self.hideouts,
            conditions,
            procedure,
        )?;
        self.runner(ground, procedure)
    }

    /// The runner of any other task: on a commit, or on the working files.
    pub fn without_fix(
        &self,
        base: Option<&CommitId>,
        era: Era,
        procedure: &Procedure,
    ) -> Result<Runner> {
        let base = match base {
            Some(commit) => self.base(commit)?,
            None => self.frozen.freeze(None)?,
        };
        self.runner(
            Ground::new(base, era, self.conditions.clone(), procedure)?,
            procedure,
        )
    }

    fn base(&self, commit: &CommitId) -> Result<Base> {
        let rev = commit.to_string();
        let base = self
            .bases
            .get(commit)
            .ok_or(dsh_worktree::Error::UnknownRevision { rev })?;
        base.clone().map_err(Error::Refused)
    }

    fn runner(&self, ground: Ground, procedure: &Procedure) -> Result<Runner> {
        let (ground, redactor) = (Arc::new(ground), self.redactor.clone());
        Runner::new(
            &self.engine,
            "suite",
            ground,
            procedure.clone(),
            redactor,
            false,
        )
    }
}
