//! What the runs of a trial say besides their figures, gathered so that it is short at any size.

use std::mem::discriminant;

use super::Trial;
use crate::record::{Exposure, Notice, Run, SharedConfinement, exposures};

/// The notices of one kind in one arm.
#[derive(Debug, Clone, PartialEq)]
pub struct ArmNotice<'a> {
    /// The index of the arm whose runs have it.
    pub arm: usize,
    /// As the first of those runs has it.
    pub first: &'a Notice,
    /// The numbers of their blocks.
    pub blocks: Vec<u32>,
}

impl Trial {
    /// The runs of one arm that have ended, each with its block's number.
    pub fn runs_of(&self, arm: usize) -> impl Iterator<Item = (u32, &Run)> {
        let own = self.runs.iter().filter(move |made| made.slot.arm == arm);
        own.map(|made| (made.slot.block, &made.run))
    }

    /// The notices of its runs, by arm and kind.
    pub fn run_notices(&self) -> Vec<ArmNotice<'_>> {
        let mut groups: Vec<ArmNotice> = Vec::new();
        for arm in 0..self.design.arms.len() {
            for (number, run) in self.runs_of(arm) {
                for notice in &run.notices {
                    let mut known = groups.iter_mut().filter(|group| group.arm == arm);
                    match known.find(|group| discriminant(group.first) == discriminant(notice)) {
                        Some(group) if group.blocks.last() == Some(&number) => {}
                        Some(group) => group.blocks.push(number),
                        None => groups.push(ArmNotice {
                            arm,
                            first: notice,
                            blocks: vec![number],
                        }),
                    }
                }
            }
        }
        groups
    }

    /// The confinement that all its runs had.
    pub fn shared_confinement(&self) -> Option<SharedConfinement> {
        SharedConfinement::of(self.runs.iter().map(|made| &made.run))
    }

    /// The [`exposures`] of its runs, by the labels of the arms.
    pub fn exposures(&self) -> Vec<(Exposure, Vec<&str>)> {
        exposures(
            self.design
                .arms
                .iter()
                .enumerate()
                .flat_map(|(arm, setup)| {
                    let label = setup.label.as_str();
                    self.runs_of(arm).map(move |(_, run)| (label, run))
                }),
        )
    }
}
