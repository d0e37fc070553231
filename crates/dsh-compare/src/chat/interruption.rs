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
            let is_standing = run.standing_turn() == run.turns.len();
            let last = run.turns.last_mut().filter(|_| labels.contains(&run.label));
            if let Some(turn) = last.filter(|turn| turn.outcome == Some(Outcome::Cancelled)) {
                turn.failure = Some(Failure::new(FailureKind::Harness, ChatFact::EndedWithDsh));
                if is_standing {
                    run.failure.clone_from(&turn.failure);
                }
            }
        }
        if round.header.state != State::Discarded {
            round.end_as(State::Interrupted);
        }
        Ok(lock.save(&round)?)
    }
}
