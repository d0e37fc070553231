//! A trial's runs, seen by the repeat of a task that they share.

use super::design::running_order;
use super::{LostRun, Measure, Slot, Standing, Trial, TrialRun, TrialTask};
use crate::record::{CheckStatus, Run};

/// One repeat of one task, with a slot for each arm. With two arms it is a pair.
/// Arms are named by their index in the design.
#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    /// Its place in the whole design, from 1.
    pub number: u32,
    /// What its runs are given.
    pub task: &'a TrialTask,
    arms: usize,
    runs: &'a [TrialRun],
}

impl Trial {
    /// Every block that this record is to run, in the order of running.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let numbers = self.design.block_numbers(self.shard);
        numbers.filter_map(|number| self.block(number)).collect()
    }

    /// The block with this number, if this record is to run it.
    pub fn block(&self, number: u32) -> Option<Block<'_>> {
        if !self.design.block_numbers(self.shard).contains(&number) {
            return None;
        }
        let start = self.runs.partition_point(|run| run.slot.block < number);
        let end = self.runs.partition_point(|run| run.slot.block <= number);
        Some(Block {
            number,
            task: self.design.task(number)?,
            arms: self.design.arms.len(),
            runs: self.runs.get(start..end)?,
        })
    }

    /// The slot of every run that this record is to make, in the order of running.
    pub fn slots(&self) -> Vec<Slot> {
        self.blocks().into_iter().flat_map(Block::slots).collect()
    }
}

impl<'a> Block<'a> {
    /// One arm's run, if it has ended.
    pub fn run(self, arm: usize) -> Option<&'a Run> {
        let made = self.runs.iter().find(|made| made.slot.arm == arm)?;
        Some(&made.run)
    }

    /// The runs that have ended, in the order of the arms.
    pub fn runs(self) -> &'a [TrialRun] {
        self.runs
    }

    /// The runs that were lost and run again, each with its arm.
    pub fn lost_runs(self) -> impl Iterator<Item = (usize, &'a LostRun)> {
        self.runs
            .iter()
            .flat_map(|made| made.lost_runs.iter().map(|lost| (made.slot.arm, lost)))
    }

    /// How one arm's run counts.
    pub fn standing(self, arm: usize) -> Standing {
        self.run(arm).map_or(Standing::Pending, Standing::of)
    }

    /// Whether the run of any arm counts this way.
    pub fn has(self, standing: Standing) -> bool {
        (0..self.arms).any(|arm| self.standing(arm) == standing)
    }

    /// Whether every arm's run is data, good or bad.
    pub fn is_scored(self) -> bool {
        (0..self.arms).all(|arm| self.standing(arm).is_scored())
    }

    /// Its slots, in the order of running.
    pub fn slots(self) -> impl Iterator<Item = Slot> {
        let block = self.number;
        running_order(self.arms, block).map(move |arm| Slot { block, arm })
    }

    /// The arm that goes first.
    pub fn first(self) -> usize {
        self.slots().next().map_or(0, |slot| slot.arm)
    }

    /// One arm's value, if its run enters that measure's statistics.
    pub fn value(self, arm: usize, measure: Measure) -> Option<f64> {
        let counts = match measure {
            Measure::Check => self.standing(arm).is_scored() && self.is_checked(),
            _ => self.standing(arm) == Standing::Completed,
        };
        measure.of(self.run(arm).filter(|_| counts)?)
    }

    /// The values of two arms, if both enter that measure's statistics.
    pub fn values(self, [a, b]: [usize; 2], measure: Measure) -> Option<[f64; 2]> {
        Some([self.value(a, measure)?, self.value(b, measure)?])
    }

    /// An imported trial may have results of a check that it does not name.
    fn is_checked(self) -> bool {
        let has_result = |made: &TrialRun| made.run.check.status != CheckStatus::NotRun;
        self.task.procedure.check.is_some() || self.runs.iter().any(has_result)
    }
}
