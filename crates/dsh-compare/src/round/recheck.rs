//! Another check on a round's stored work.

use dsh_words::{Fact, RevisionFact, RoundFact};

use super::live::{Action, Launch, Step};
use super::reopen::Reopened;
use super::start::try_base;
use super::{LiveRound, Reopen};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::runner::unprotected_warning;

impl Engine {
    /// Checks the base and every turn of every candidate again, and ranks them anew. No model is asked.
    ///
    /// The record changes only at the end. If it is stopped, [`LiveRound::finish`] gives an error.
    pub async fn recheck(&self, request: Reopen) -> Result<LiveRound> {
        let prepare = |reopened| self.prepare_recheck(reopened, &request);
        self.take_up(&request.id, prepare).await
    }

    async fn prepare_recheck(&self, reopened: Reopened, request: &Reopen) -> Result<Launch> {
        let Reopened { lock, round, plan } = reopened;
        let cancel = request.cancel.child_token();
        let mut stored = round.procedure.clone();
        // That the first check could not run on the base says nothing of another.
        stored.force &= request.overrides.project.check.is_none();
        let procedure = request.overrides.on_top_of(&stored)?;
        if procedure.check.is_none() {
            let id = round.header.id.clone();
            return Err(Error::invalid(RevisionFact::NoCheckToRun { id }));
        }
        let runner = self
            .runner_for(&round, &plan, procedure.clone(), &[])
            .await?;

        let mut rechecked = round.clone();
        rechecked.cross_checks.clear();
        rechecked.warnings.retain(|warning| {
            !matches!(
                warning.fact(),
                Some(Fact::Round(RoundFact::NothingProtected { .. }))
            )
        });
        let unprotected = unprotected_warning(&runner.ground().base, &procedure)?;
        rechecked.warnings.extend(unprotected);
        rechecked.procedure = procedure;
        // Doing without the sandbox once must not let a later agent out of it.
        rechecked.procedure.sandbox.off = stored.sandbox.off;
        let tried = try_base(&runner, &mut rechecked, &cancel).await;
        if cancel.is_cancelled() {
            return Err(Error::refused(RevisionFact::RecheckStopped));
        }
        tried?;

        let check = |index| Step {
            index,
            action: Action::Check,
        };
        Ok(Launch {
            steps: (0..round.candidates.len()).map(check).collect(),
            lock,
            round,
            runner,
            rechecked: Some(rechecked),
            cross_tests: plan.cross_tests,
            judge: None,
            cancel,
        })
    }
}
