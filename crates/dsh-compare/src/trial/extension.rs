//! Arms that were added to a stored trial, and taking them out again if they could not work.

use dsh_evidence::record::trial::TrialRun;
use dsh_evidence::record::{Failure, FailureKind, Trial};
use dsh_evidence::store::Lock;
use dsh_words::{ArmFact, Items, Message};

use super::plan::Plan;
use crate::error::Result;

/// A trial as it was before arms were added.
pub(super) struct Unextended {
    pub trial: Trial,
    pub plan: Plan,
}

impl Unextended {
    /// Says why, if the added arms failed without a result, a change or a cost. Left in, a mistyped
    /// model would keep the trial invalid for good.
    pub fn in_vain(&self, now: &Trial) -> Option<Message> {
        let first_added = self.trial.design.arms.len();
        let added = now.runs.iter().filter(|made| made.slot.arm >= first_added);
        let is_nothing = |made: &TrialRun| {
            !now.standing(made.slot).is_scored()
                && made.run.changes.files == 0
                && made.costs().all(|usd| usd == 0.0)
        };
        let is_fault = |it: &&Failure| it.kind != FailureKind::Cancelled;
        let mut failures = added.clone().filter_map(|made| made.run.failure.as_ref());
        let failure = failures.find(is_fault)?;
        let arms = &now.design.arms[first_added..];
        let labels = Items::of(&arms.iter().map(|arm| &arm.label).collect::<Vec<_>>());
        let cause = failure.message.clone();
        added
            .clone()
            .all(is_nothing)
            .then(|| ArmFact::NotAdded { labels, cause }.into())
    }

    /// Stores it in place of `now`.
    pub fn restore(&self, now: &Trial, lock: &Lock) -> Result<()> {
        now.remove_runs_from_arm(self.trial.design.arms.len(), lock)?;
        self.trial.save(lock)?;
        self.plan.save(lock)
    }
}
