//! A round that ended because DSH did. The engine sees only that it was cancelled.

use dsh_evidence::record::{Failure, FailureKind, Outcome, Round, State};
use dsh_words::ChatFact;

use super::Chat;
use crate::error::Result;

impl Chat {
    /// Records that DSH, and not the user, ended these candidates of a saved round.
    pub fn mark_interrupted(&self, id: &str, labels: &[String]) -> Result<()> {
        let lock = self.archive.store().find(id)?.lock()?;
        let mut round: Round = lock.entry().load()?;
        for run in &mut round.candidates {
            if labels.contains(&run.label) && run.outcome == Some(Outcome::Cancelled) {
                run.failure = Some(Failure::new(FailureKind::Harness, ChatFact::EndedWithDsh));
            }
        }
        if !super::is_decided(&round) {
            round.header.state = State::Interrupted;
        }
        Ok(lock.save(&round)?)
    }
}
