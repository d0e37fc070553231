//! What the runs of a trial say besides their figures, gathered so that it is short at any size.

use std::mem::discriminant;

use super::{Arm, Trial};
use crate::record::{Exposure, Notice, Run, SharedConfinement, exposures};

/// The notices of one kind in one arm.
#[derive(Debug, Clone, PartialEq)]
pub struct ArmNotice<'a> {
    /// Whose runs have it.
    pub arm: Arm,
    /// As the first of those runs has it.
    pub first: &'a Notice,
    /// The numbers of their pairs.
    pub pairs: Vec<u32>,
}

impl Trial {
    /// The runs of one arm that have ended, each with its pair's number.
    pub fn runs_of(&self, arm: Arm) -> impl Iterator<Item = (u32, &Run)> {
        let pairs = self.pairs.iter();
        pairs.filter_map(move |pair| Some((pair.number, pair.run(arm)?)))
    }

    /// The notices of its runs, by arm and kind.
    pub fn run_notices(&self) -> Vec<ArmNotice<'_>> {
        let mut groups: Vec<ArmNotice> = Vec::new();
        for arm in Arm::BOTH {
            for (number, run) in self.runs_of(arm) {
                for notice in &run.notices {
                    let mut known = groups.iter_mut().filter(|group| group.arm == arm);
                    match known.find(|group| discriminant(group.first) == discriminant(notice)) {
                        Some(group) if group.pairs.last() == Some(&number) => {}
                        Some(group) => group.pairs.push(number),
                        None => groups.push(ArmNotice {
                            arm,
                            first: notice,
                            pairs: vec![number],
                        }),
                    }
                }
            }
        }
        groups
    }

    /// The confinement that all its runs had.
    pub fn shared_confinement(&self) -> Option<SharedConfinement> {
        let runs = Arm::BOTH.into_iter().flat_map(|arm| self.runs_of(arm));
        SharedConfinement::of(runs.map(|(_, run)| run))
    }

    /// The [`exposures`] of its runs, by the labels of the arms.
    pub fn exposures(&self) -> Vec<(Exposure, Vec<&str>)> {
        exposures(Arm::BOTH.into_iter().flat_map(|arm| {
            let label = self.design.arm(arm).label.as_str();
            self.runs_of(arm).map(move |(_, run)| (label, run))
        }))
    }
}
