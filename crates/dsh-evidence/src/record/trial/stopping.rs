//! Which runs a trial that may stop early still needs. It follows from the runs alone, so a
//! resumed trial stops where an unbroken one would have.

use dsh_stats::Race;

use super::{Design, Measure, Slot, Trial};

impl Design {
    /// The blocks that statistics count as one: a task's repeats, or on a single task each block.
    fn blocks_per_unit(&self) -> u32 {
        if self.tasks.len() > 1 {
            self.repeats.max(1)
        } else {
            1
        }
    }

    /// The independent observations that it plans: its tasks, or the repeats of its only task.
    pub fn units(&self) -> usize {
        self.block_numbers(None).len() / self.blocks_per_unit() as usize
    }

    /// The last block in which `race` needs this arm, if it has stopped the arm.
    pub fn last_block(&self, race: &Race, arm: usize) -> Option<u32> {
        Some(race.stopped_after(arm)? as u32 * self.blocks_per_unit())
    }
}

impl Trial {
    /// The stopping rule, as far as the runs take it. There is none if no result could be clear.
    pub fn race(&self) -> Option<Race> {
        let (arms, units) = (self.design.arms.len(), self.design.units());
        (self.design.stop_early && Race::can_settle(arms, units)).then(|| {
            let mut race = Race::new(arms, units);
            self.advance(&mut race);
            race
        })
    }

    /// Gives `race` the units that have become whole, in their order and up to the first gap.
    pub fn advance(&self, race: &mut Race) {
        while let Some(rates) = self.next_rates(race) {
            race.push(&rates);
        }
    }

    fn next_rates(&self, race: &Race) -> Option<Vec<f64>> {
        let size = self.design.blocks_per_unit();
        let before = race.units() as u32 * size;
        let rate = |arm| {
            if !race.is_running(arm) {
                return Some(0.0);
            }
            let numbers = before + 1..=before + size;
            let passes = numbers.map(|number| self.block(number)?.value(arm, Measure::Check));
            Some(passes.sum::<Option<f64>>()? / f64::from(size))
        };
        let arms = 0..self.design.arms.len();
        arms.clone().find(|arm| race.is_running(*arm))?;
        arms.map(rate).collect()
    }

    /// Whether the verdict rests on the run in this slot, as all do unless the trial stops early.
    pub fn is_needed(&self, slot: Slot) -> bool {
        let last = self.arms.get(slot.arm).and_then(|arm| arm.stopped_after);
        last.is_none_or(|last| slot.block <= last)
    }

    /// The runs that are needed and are not data yet, in the order of running.
    pub fn missing(&self) -> Vec<Slot> {
        let mut slots = self.slots();
        slots.retain(|slot| self.is_needed(*slot) && !self.standing(*slot).is_scored());
        slots
    }
}
