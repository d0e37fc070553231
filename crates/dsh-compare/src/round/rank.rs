//! The order of a round's candidates.

use dsh_evidence::record::{Decider, Grade, Notice, Outcome, Round, Run};
use dsh_words::{AdoptionFact, Items, Message};

/// Whether some candidate completed and, if there is a check, has a clean pass.
pub fn has_winner(round: &Round) -> bool {
    let is_unchecked = round.procedure.check.is_none();
    let wins =
        |run: &Run| run.passed() || (is_unchecked && run.outcome == Some(Outcome::Completed));
    round.candidates.iter().any(wins)
}

/// What the evidence says against a candidate; less is better, and equal is a tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Faults {
    grade: Grade,
    is_incomplete: bool,
    is_unchanged: bool,
    /// The rivals whose new tests it fails. Counting tests would reward writing many.
    cross_failures: usize,
}

impl Faults {
    fn of(run: &Run, round: &Round) -> Self {
        let unknown = if run.passed() {
            Grade::Clean
        } else {
            Grade::Failed
        };
        Self {
            grade: run.grade.unwrap_or(unknown),
            is_incomplete: run.outcome != Some(Outcome::Completed),
            is_unchanged: run.changes.files == 0,
            cross_failures: round.cross_failures(&run.label),
        }
    }
}

/// The candidates that the evidence puts first; none if nobody passed in any way.
pub(crate) fn best_on_evidence(round: &Round) -> Vec<&Run> {
    let is_unchecked = round.procedure.check.is_none();
    let best = round
        .candidates
        .iter()
        .map(|run| Faults::of(run, round))
        .min();
    let best = best.filter(|it| it.grade != Grade::Failed || (is_unchecked && !it.is_incomplete));
    let runs = round.candidates.iter();
    runs.filter(|run| Some(Faults::of(run, round)) == best)
        .collect()
}

/// Numbers the candidates from 1. Size, cost and time are no rules: a shortcut is small and cheap.
pub(crate) fn rank(round: &mut Round) {
    let best = best_on_evidence(round);
    let is_ranked = !best.is_empty();
    // After another check, the judge may have seen only some of those that tie now.
    let order = round.current_opinion().map(|opinion| &opinion.order);
    let order = order.filter(|order| best.iter().all(|run| order.contains(&run.label)));
    let standing = |run: &Run| {
        let order = order.filter(|_| best.iter().any(|it| it.label == run.label));
        let place = order.and_then(|order| order.iter().position(|label| *label == run.label));
        (Faults::of(run, round), place)
    };
    let standings: Vec<_> = round.candidates.iter().map(standing).collect();
    for (run, own) in round.candidates.iter_mut().zip(&standings) {
        let ahead = standings.iter().filter(|other| *other < own).count();
        run.rank = is_ranked.then_some(ahead as u32 + 1);
    }
    let first = round.candidates.iter().filter(|run| run.rank == Some(1));
    round.tied = first.map(|run| run.label.clone()).collect();
    if round.tied.len() == 1 {
        round.tied.clear();
    }
    let best = standings.iter().min().filter(|_| is_ranked);
    let next = standings.iter().filter(|other| Some(*other) != best).min();
    round.decided_by = best.zip(next).map(|((best, _), (next, _))| {
        if best.grade != next.grade {
            Decider::Check
        } else if best.is_incomplete != next.is_incomplete {
            Decider::Completed
        } else if best.is_unchanged != next.is_unchanged {
            Decider::Changed
        } else if best.cross_failures != next.cross_failures {
            Decider::CrossTests
        } else {
            Decider::Judge
        }
    });
}

/// The candidate to adopt unattended: a clean pass in first place that changed something, and of
/// several the cheapest. An unknown cost is neither lower nor higher, so it leaves that to the order given.
pub(crate) fn pick_to_adopt(round: &Round) -> Option<(&Run, Option<Message>)> {
    let is_fit = |run: &&Run| run.rank == Some(1) && run.passed() && run.changes.files > 0;
    let mut fit: Vec<_> = round.candidates.iter().filter(is_fit).collect();
    let is_secret = |notice: &Notice| matches!(notice, Notice::HoldsSecret { .. });
    let is_safe = |run: &&Run| !run.notices.iter().any(is_secret);
    if fit.iter().any(is_safe) {
        fit.retain(is_safe);
    }
    if fit.len() < 2 {
        return Some((fit.first()?, None));
    }
    let labels: Vec<_> = fit.iter().map(|run| &run.label).collect();
    let tied = Items::of(&labels);
    // A weakened test is cheap to write, and passes.
    let (untouched, edited): (Vec<_>, Vec<_>) = fit
        .into_iter()
        .partition(|run| run.protected_changed.is_empty());
    let (fit, among) = match (untouched.is_empty(), edited.is_empty()) {
        (true, _) => (edited, AdoptionFact::AmongAll),
        (_, true) => (untouched, AdoptionFact::AmongAll),
        _ => (untouched, AdoptionFact::AmongUntouched),
    };
    let costs: Option<Vec<f64>> = fit.iter().map(|run| run.metrics.cost_usd).collect();
    let cheapest =
        costs.and_then(|costs| (0..costs.len()).min_by(|a, b| costs[*a].total_cmp(&costs[*b])));
    let run = fit[cheapest.unwrap_or(0)];
    let (label, among) = (run.label.clone(), among.into());
    let why = match cheapest {
        _ if fit.len() == 1 => AdoptionFact::TieLeftTestsAlone { tied, label },
        Some(_) => AdoptionFact::TieCheapest { tied, label, among },
        None => AdoptionFact::TieNamedFirst { tied, label, among },
    };
    Some((run, Some(why.into())))
}

#[cfg(test)]
mod tests {
    use dsh_evidence::record::{CheckStatus, Opinion};

    use super::*;

    fn ranked(edits: &[fn(&mut Run)]) -> Round {
        let mut round = Round::default();
        round.procedure.check = Some("test".into());
        for (label, edit) in ('a'..).zip(edits) {
            let mut run = Run {
                label: label.into(),
                outcome: Some(Outcome::Completed),
                grade: Some(Grade::Clean),
                ..Run::default()
            };
            run.check.status = CheckStatus::Passed;
            run.changes.files = 1;
            edit(&mut run);
            round.candidates.push(run);
        }
        rank(&mut round);
        round
    }

    fn ranks(round: &Round) -> Vec<u32> {
        round.candidates.iter().filter_map(|run| run.rank).collect()
    }

    fn time_out(run: &mut Run) {
        run.outcome = Some(Outcome::TimedOut);
        run.grade = None;
    }

    #[test]
    fn each_rule_outranks_the_next() {
        let round = ranked(&[
            time_out,
            |run| run.grade = Some(Grade::Failed),
            |run| run.grade = Some(Grade::OwnTestsOnly),
            |run| run.grade = Some(Grade::BaseTestsOnly),
            |run| run.changes.files = 0,
            |_| {},
        ]);
        assert_eq!(ranks(&round), [6, 5, 4, 3, 2, 1]);
        assert_eq!(
            (round.decided_by, round.tied),
            (Some(Decider::Changed), vec![])
        );
    }

    #[test]
    fn size_and_cost_break_no_tie_but_the_judge_does() {
        let mut round = ranked(&[
            |run| run.changes.added = 50,
            |run| run.metrics.cost_usd = Some(0.1),
            |run| run.grade = Some(Grade::Failed),
        ]);
        assert_eq!(ranks(&round), [1, 1, 3]);
        assert_eq!(round.tied, ["a", "b"]);
        assert_eq!(round.decided_by, Some(Decider::Check));

        round.opinion = Some(Opinion {
            order: vec!["b".into(), "a".into()],
            ..Opinion::default()
        });
        rank(&mut round);
        assert_eq!(ranks(&round), [2, 1, 3]);
        assert_eq!(
            (round.decided_by, round.tied),
            (Some(Decider::Judge), vec![])
        );
    }

    #[test]
    fn nobody_is_ranked_when_nobody_passed() {
        let round = ranked(&[time_out, |run| run.grade = Some(Grade::Failed)]);
        assert!(ranks(&round).is_empty() && round.tied.is_empty() && round.decided_by.is_none());
    }

    #[test]
    fn only_a_clean_pass_is_adopted_and_of_ties_the_cheapest() {
        let picked = |edits: &[fn(&mut Run)]| {
            pick_to_adopt(&ranked(edits)).map(|(run, _)| run.label.clone())
        };
        let dear: fn(&mut Run) = |run| run.metrics.cost_usd = Some(2.0);
        let cheap: fn(&mut Run) = |run| run.metrics.cost_usd = Some(1.0);
        let cheap_by_editing_a_test: fn(&mut Run) = |run| {
            run.metrics.cost_usd = Some(1.0);
            run.protected_changed = vec!["test.py".into()];
        };
        assert_eq!(picked(&[dear, cheap]).unwrap(), "b");
        assert_eq!(picked(&[cheap_by_editing_a_test, dear]).unwrap(), "b");
        assert_eq!(picked(&[dear, |_| {}, cheap]).unwrap(), "a");
        assert_eq!(
            picked(&[|run| run.grade = Some(Grade::OwnTestsOnly), time_out]),
            None
        );
        assert_eq!(picked(&[|run| run.changes.files = 0, time_out]), None);
    }
}
