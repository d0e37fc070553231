//! What a round comes to. Reports, the terminal and the chat all word this one conclusion.

use crate::Language;
use dsh_evidence::record::{CheckVerdict, Decider, Outcome, Round, Run, State};

/// The best that can be said of any candidate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Conclusion {
    Running,
    NoneCompleted,
    /// The round has no check.
    Unchecked,
    /// It has one, which ran on no candidate.
    CheckDidNotRun,
    NoCleanPass,
    Passed,
}

pub struct Ranking<'a> {
    pub conclusion: Conclusion,
    /// The labels in first place; none if nobody is ranked.
    pub leaders: Vec<&'a str>,
    pub completed: usize,
    pub passed: usize,
    /// A check exited with 0 for a candidate that still has no pass.
    pub has_unclean: bool,
    /// The round has one candidate.
    pub is_alone: bool,
    decided_by: Option<Decider>,
}

impl<'a> Ranking<'a> {
    pub fn of(round: &'a Round) -> Self {
        let count =
            |holds: fn(&Run) -> bool| round.candidates.iter().filter(|run| holds(run)).count();
        let completed = count(|run| run.outcome == Some(Outcome::Completed));
        let passed = count(Run::passed);
        let conclusion = if round.header.state == State::Running {
            Conclusion::Running
        } else if completed == 0 {
            Conclusion::NoneCompleted
        } else if round.procedure.check.is_none() {
            Conclusion::Unchecked
        } else if count(|run| run.verdict() != CheckVerdict::NotRun) == 0 {
            Conclusion::CheckDidNotRun
        } else if passed == 0 {
            Conclusion::NoCleanPass
        } else {
            Conclusion::Passed
        };
        Self {
            conclusion,
            leaders: round.leaders().into_iter().map(|run| &*run.label).collect(),
            completed,
            passed,
            has_unclean: count(|run| run.verdict().is_unclean()) > 0,
            is_alone: round.candidates.len() == 1,
            decided_by: round.decided_by,
        }
    }

    /// The rule that put first place ahead of the rest.
    pub fn rule(&self, t: Language) -> Option<&'static str> {
        let labels = t.labels();
        Some(match self.decided_by? {
            Decider::Check => labels.rule_check,
            Decider::Completed => labels.rule_completed,
            Decider::Changed => labels.rule_changed,
            Decider::CrossTests => labels.rule_cross_tests,
            Decider::Judge => labels.rule_judge,
        })
    }

    /// Such as `a, b and c`.
    pub fn leader_labels(&self, t: Language) -> String {
        match self.leaders.split_last() {
            Some((last, others)) if !others.is_empty() => t.and(t.items(others, 0), last),
            _ => t.items(&self.leaders, 0),
        }
    }

    /// Who is first and by which rule, or why nobody is. `result` says how the leaders did.
    pub fn sentence(&self, result: &str, t: Language) -> String {
        let labels = self.leader_labels(t);
        match (self.leaders.len(), self.rule(t)) {
            (0, _) => t.so_nobody_ranked(match self.conclusion {
                Conclusion::NoneCompleted => t.none_completed(),
                Conclusion::CheckDidNotRun => t.check_did_not_run(),
                Conclusion::NoCleanPass => t.none_passed(),
                Conclusion::Running | Conclusion::Unchecked | Conclusion::Passed => t.not_ended(),
            }),
            _ if self.is_alone => t.only_candidate(labels, result),
            (1, Some(rule)) => t.first_by_rule(labels, result, rule),
            (1, None) => t.first_by_unknown_rule(labels, result),
            (_, Some(rule)) => t.tie_by_rule(labels, result, rule),
            (_, None) => t.tie_of_all(labels, result),
        }
    }
}

/// It is in first place with a clean pass.
pub fn is_winner(run: &Run) -> bool {
    run.rank == Some(1) && run.passed()
}
