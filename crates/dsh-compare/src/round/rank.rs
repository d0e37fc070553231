//! The order of a round's candidates.

use dsh_evidence::record::{Outcome, Round, Run};

/// The rules of the ranking. Each breaks the ties of those before it.
pub const RANKING_RULES: &str = "check passed, completed, protected files untouched, changed something, \
judge's order, fewer changed lines, lower cost, first label";

/// Whether some candidate completed and, if there is a check, passed it.
pub fn has_winner(round: &Round) -> bool {
    let is_unchecked = round.procedure.check.is_none();
    let wins =
        |run: &Run| run.passed() || (is_unchecked && run.outcome == Some(Outcome::Completed));
    round.candidates.iter().any(wins)
}

/// What the evidence says against a candidate; less is better, and equal is a tie on checks.
pub(crate) fn faults(run: &Run) -> [bool; 4] {
    [
        !run.passed(),
        run.outcome != Some(Outcome::Completed),
        !run.protected_changed.is_empty(),
        run.changes.files == 0,
    ]
}

/// Numbers the candidates from 1. Time is no rule: candidates that share a machine slow each other.
pub(crate) fn rank(round: &mut Round) {
    let judged = round
        .opinion
        .as_ref()
        .map_or(&[][..], |opinion| &opinion.order);
    let runs = &round.candidates;
    let evidence = |run: &Run| {
        let place = judged.iter().position(|label| *label == run.label);
        (
            faults(run),
            place.unwrap_or(usize::MAX),
            run.changes.added + run.changes.deleted,
        )
    };
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.sort_by_key(|&index| evidence(&runs[index]));
    for tie in order.chunk_by_mut(|&a, &b| evidence(&runs[a]) == evidence(&runs[b])) {
        // An unknown cost is neither lower nor higher, so it leaves the tie to the labels.
        if tie
            .iter()
            .all(|&index| runs[index].metrics.cost_usd.is_some())
        {
            let cost = |index: usize| runs[index].metrics.cost_usd.unwrap_or_default();
            tie.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        }
    }
    for (place, index) in (1..).zip(order) {
        round.candidates[index].rank = Some(place);
    }
}

#[cfg(test)]
mod tests {
    use dsh_evidence::record::CheckStatus;

    use super::*;

    fn ranks(edits: &[fn(&mut Run)]) -> Vec<u32> {
        let mut round = Round::default();
        for edit in edits {
            let mut run = Run::default();
            run.outcome = Some(Outcome::Completed);
            run.check.status = CheckStatus::Passed;
            (run.changes.files, run.changes.added) = (1, 5);
            edit(&mut run);
            round.candidates.push(run);
        }
        rank(&mut round);
        round.candidates.iter().filter_map(|run| run.rank).collect()
    }

    #[test]
    fn each_rule_outranks_the_next() {
        let ranks = ranks(&[
            |run| (run.outcome, run.check.status) = (Some(Outcome::TimedOut), CheckStatus::NotRun),
            |run| (run.check.status, run.changes.added) = (CheckStatus::Failed, 1),
            |run| (run.protected_changed, run.changes.added) = (vec!["test.js".into()], 1),
            |run| (run.changes.files, run.changes.added) = (0, 0),
            |run| (run.changes.added, run.metrics.cost_usd) = (50, Some(0.1)),
            |run| run.metrics.cost_usd = Some(2.0),
            |run| run.metrics.cost_usd = Some(1.0),
        ]);
        assert_eq!(ranks, [7, 6, 5, 4, 3, 2, 1]);
    }

    #[test]
    fn an_unknown_cost_leaves_a_tie_to_the_first_label() {
        let ranks = ranks(&[
            |run| run.metrics.cost_usd = Some(2.0),
            |_| {},
            |run| run.metrics.cost_usd = Some(1.0),
        ]);
        assert_eq!(ranks, [1, 2, 3]);
    }
}
