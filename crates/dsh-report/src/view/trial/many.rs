//! The page of a trial with more than two arms, which shows runs and not pairs.

use dsh_evidence::record::trial::TrialRun;
use dsh_evidence::text::one_line;
use dsh_words::Noun;
use serde::Serialize;

use super::View;
use crate::view::arms::{Arms, verdict};
use crate::view::{Fact, Group, Page, Pill, Tone, Who, dotted};

#[derive(Serialize)]
pub struct RunRow {
    /// What the grid's mark leads to.
    id: String,
    name: String,
    who: Who,
    status: Pill,
    facts: Vec<Fact>,
}

impl<'a> View<'a> {
    pub(super) fn many(&self) -> Page<'a> {
        let (t, trial) = (self.t, self.trial);
        let runs = |count: u32| t.count(count as usize, Noun::Run);
        let made: u32 = trial.arms.iter().map(|arm| arm.runs).sum();
        let lost: u32 = trial.arms.iter().map(|arm| arm.tally.lost).sum();
        let unfinished: u32 = trial.arms.iter().map(|arm| arm.tally.unfinished).sum();
        let planned = made as usize + trial.missing().len();
        let (tone, headline) = if lost > 0 && self.has_ended() {
            (Tone::Bad, t.arms_invalid(runs(lost)))
        } else {
            (Tone::Plain, verdict::headline(trial, t))
        };
        let gaps = [
            (lost > 0).then(|| t.runs_lost_advice(&trial.header.id)),
            (!trial.valid).then(|| t.runs_partial(made, planned)),
            (unfinished > 0).then(|| t.runs_unfinished(runs(unfinished))),
        ];
        let group = |made: &'a TrialRun| Group {
            runs: vec![(self.who(made.slot.arm).clone(), &made.run)],
            ..Group::default()
        };
        let cautions = verdict::too_few(trial, t).or_else(|| verdict::cheapest_at_top(trial, t));
        Page {
            tone,
            headline,
            findings: gaps
                .into_iter()
                .flatten()
                .chain(verdict::findings(trial, t))
                .collect(),
            cautions: cautions
                .filter(|_| self.unchecked().is_none())
                .into_iter()
                .collect(),
            arms: Some(Arms::of(trial, t)),
            runs: trial.runs.iter().map(|made| self.run_row(made)).collect(),
            groups: trial.runs.iter().map(group).collect(),
            ..Page::default()
        }
    }

    fn run_row(&self, made: &TrialRun) -> RunRow {
        let design = &self.trial.design;
        let task = (design.tasks.len() > 1).then(|| one_line(&made.task, 80));
        RunRow {
            id: format!("run-{}", made.slot.key()),
            name: dotted([Some(self.t.in_run(design.run_name(made.slot))), task]),
            who: self.who(made.slot.arm).clone(),
            status: Pill::of_run(&made.run, self.t),
            facts: self.run_facts(made),
        }
    }
}
