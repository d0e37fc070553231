//! The runs that a trial has yet to begin, and the two reasons to drop some.

use std::collections::{BTreeMap, VecDeque};

use dsh_evidence::record::trial::Slot;
use dsh_evidence::record::{FailureKind, Trial};
use dsh_stats::Race;
use dsh_words::{ArmFact, Message};

pub(super) struct Queue {
    waiting: VecDeque<Slot>,
    race: Option<Race>,
    /// The runs that were dropped, by the arm that was refused.
    refused: BTreeMap<usize, usize>,
}

impl Queue {
    pub fn of(trial: &Trial) -> Self {
        Self {
            waiting: trial.missing().into(),
            race: trial.race(),
            refused: BTreeMap::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn pop(&mut self) -> Option<Slot> {
        self.waiting.pop_front()
    }

    /// Drops the runs that the one in `slot` has made futile or needless.
    pub fn learn(&mut self, trial: &Trial, slot: Slot) {
        let failure = trial.run(slot).and_then(|made| made.run.failure.as_ref());
        if failure
            .is_some_and(|it| matches!(it.kind, FailureKind::Auth | FailureKind::UnknownModel))
        {
            let before = self.len();
            self.waiting.retain(|other| other.arm != slot.arm);
            *self.refused.entry(slot.arm).or_default() += before - self.waiting.len();
        }
        let Some(race) = &mut self.race else { return };
        let before = race.units();
        trial.advance(race);
        if race.units() > before {
            self.waiting.retain(|slot| {
                let last = trial.design.last_block(race, slot.arm);
                last.is_none_or(|last| slot.block <= last)
            });
        }
    }

    /// Says which arms were stopped after a refusal.
    pub fn warnings(&self, trial: &Trial) -> Vec<Message> {
        let stopped = self.refused.iter().filter(|(_, runs)| **runs > 0);
        let warn = |(arm, runs): (&usize, &usize)| {
            let (label, runs) = (trial.design.arm_name(*arm), *runs);
            ArmFact::ArmStopped { label, runs }.into()
        };
        stopped.map(warn).collect()
    }
}
