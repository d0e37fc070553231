//! Taking up a stored round again, on the base and under the conditions that it had.

use std::sync::Arc;

use dsh_agent::{Agent, CancellationToken};
use dsh_evidence::record::{Procedure, Round};
use dsh_evidence::store::Lock;
use dsh_words::RevisionFact;

use super::LiveRound;
use super::live::Launch;
use super::plan::Plan;
use crate::Overrides;
use crate::archive::stored_base;
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::runner::Runner;
use crate::secrets::is_masked;
use crate::site::Ground;

/// A stored round or trial to take up again.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Reopen {
    /// Its id, or the start of that.
    pub id: String,
    /// Options in place of those that it had. Only a recheck takes another check, setup or globs.
    pub overrides: Overrides,
    /// Stops it, also while it is starting.
    pub cancel: CancellationToken,
}

impl Reopen {
    /// With the options that it had.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            overrides: Overrides::default(),
            cancel: CancellationToken::new(),
        }
    }
}

/// A round that this process has locked, and that others see as running.
pub(super) struct Reopened {
    pub lock: Lock,
    pub round: Round,
    pub plan: Plan,
}

impl Engine {
    /// Locks the round and runs what `prepare` makes of it. A refusal leaves the round as it was.
    pub(super) async fn take_up<F: Future<Output = Result<Launch>>>(
        &self,
        id: &str,
        prepare: impl FnOnce(Reopened) -> F,
    ) -> Result<LiveRound> {
        let (archive, asked) = (self.archive(), id.to_owned());
        let reopened = blocking(move || {
            let (lock, mut round) = archive.lock_undiscarded(&asked)?;
            let plan = Plan::load(lock.entry(), &round)?;
            round.reopen();
            lock.save(&round)?;
            Ok::<_, Error>(Reopened { lock, round, plan })
        });
        let reopened = reopened.await?;
        let id = reopened.round.header.id.clone();
        match prepare(reopened).await {
            Ok(launch) => Ok(LiveRound::spawn(self.clone(), launch)),
            Err(refusal) => {
                // As after a kill, reading it gives it back the state that it had.
                let archive = self.archive();
                let _ = blocking(move || archive.round(&id)).await;
                Err(refusal)
            }
        }
    }

    pub(super) async fn runner_for(
        &self,
        round: &Round,
        plan: &Plan,
        procedure: Procedure,
        agents: &[Arc<dyn Agent>],
    ) -> Result<Runner> {
        require_exact(&round.header.id, &procedure)?;
        Runner::validate(&procedure)?;
        let conditions = self.conditions(&procedure.sandbox).await?;
        let conditions = conditions.offline_if(plan.had_offline_agent).among(agents);
        let (engine, round, era) = (self.clone(), round.clone(), plan.era);
        let redactor = self.redactor(agents);
        blocking(move || {
            let ground = Ground::new(stored_base(&round)?, era, conditions, &procedure)?;
            let id = &round.header.id;
            Runner::new(&engine, id, Arc::new(ground), procedure, redactor, false)
        })
        .await
    }
}

/// Refuses commands that were stored with a mask in them, and so would not run as they did.
pub(crate) fn require_exact(id: &str, procedure: &Procedure) -> Result<()> {
    let mut commands = procedure.check.iter().chain(&procedure.setup);
    match commands.any(|command| is_masked(command)) {
        true => Err(Error::refused(RevisionFact::CommandHeldSecret {
            id: id.into(),
        })),
        false => Ok(()),
    }
}
