//! Which of a trial's runs are missing or need a second look.

use std::collections::BTreeMap;

use dsh_evidence::record::trial::{ArmNotice, Slot, Standing};
use dsh_evidence::record::{Notice, Run, State, Trial};
use dsh_evidence::text;
use dsh_words::Noun;

use super::ENGLISH;
use crate::view::prices;

const LISTED_RUNS: usize = 12;

fn some_slots(trial: &Trial, slots: &[Slot]) -> String {
    let mut names: Vec<String> = slots
        .iter()
        .take(LISTED_RUNS)
        .map(|slot| trial.design.run_name(*slot))
        .collect();
    if let [.., last] = &slots[names.len()..] {
        names.push(format!(
            "and {} more up to {}",
            slots.len() - LISTED_RUNS,
            trial.design.run_name(*last)
        ));
    }
    names.join(", ")
}

/// The runs of one standing, a line for each cause.
pub(super) fn grouped(trial: &Trial, standing: Standing, word: &str) -> Vec<String> {
    let mut by_cause = BTreeMap::<String, Vec<Slot>>::new();
    for slot in trial
        .slots()
        .into_iter()
        .filter(|slot| trial.standing(*slot) == standing)
        .filter(|slot| standing.is_scored() || trial.is_needed(*slot))
    {
        let failure = trial.run(slot).and_then(|made| made.run.failure.as_ref());
        let cause = failure.map(|failure| format!(": {}", text::one_line(&failure.message, 300)));
        by_cause
            .entry(cause.unwrap_or_default())
            .or_default()
            .push(slot);
    }
    let mut groups: Vec<_> = by_cause.into_iter().collect();
    groups.sort_by_key(|(_, slots)| slots[0].block);
    // Providers put request ids in their errors, so there may be as many causes as runs.
    let rest: Vec<Slot> = groups
        .iter()
        .skip(LISTED_RUNS)
        .flat_map(|(_, slots)| slots.clone())
        .collect();
    groups.truncate(LISTED_RUNS);
    groups.extend((!rest.is_empty()).then(|| (", for other causes".to_owned(), rest)));
    groups
        .iter()
        .map(|(cause, slots)| format!("  {} {word}{cause}", some_slots(trial, slots)))
        .collect()
}

pub(super) fn invalidity(trial: &Trial) -> String {
    if trial.valid {
        return String::new();
    }
    let missing = trial.missing();
    let incomplete = missing.chunk_by(|a, b| a.block == b.block).count();
    let label = if trial.header.state == State::Running {
        "UNFINISHED"
    } else {
        "INVALID"
    };
    let mut lines = vec![if trial.design.is_paired() {
        let pairs = ENGLISH.t.count(trial.blocks().len(), Noun::Pair);
        format!(
            "{label}: a run is missing from {incomplete} of {pairs}. Such pairs enter no figure below."
        )
    } else {
        let (missing, planned) = (missing.len(), trial.slots().len());
        format!(
            "{label}: it lacks {missing} of its {planned} runs, so the figures below are provisional."
        )
    }];
    lines.extend(grouped(trial, Standing::Lost, "lost"));
    lines.extend(grouped(trial, Standing::Pending, "not made yet"));
    lines.join("\n")
}

pub(super) fn notes(trial: &Trial) -> String {
    let (summary, mut lines) = (&trial.summary, Vec::new());
    let tasks = summary.check.tasks.max(summary.wall_ms.tasks);
    let is_paired = trial.design.is_paired();
    if tasks > 1 && is_paired {
        lines.push(ENGLISH.t.tasks_count_once(tasks));
    }
    let unfinished = grouped(trial, Standing::Unfinished, "did not finish");
    if !unfinished.is_empty() {
        let means = if is_paired {
            ", and its pair enters no mean of time, tokens or cost"
        } else {
            ""
        };
        lines.push(format!(
            "An agent that did not finish fails the check{means}:"
        ));
        lines.extend(unfinished);
    }
    let runs_that = |holds: fn(&Run) -> bool| -> Vec<Slot> {
        trial
            .slots()
            .into_iter()
            .filter(|slot| trial.run(*slot).is_some_and(|made| holds(&made.run)))
            .collect()
    };
    let flags = [
        (
            "Passed in part or with too few tests, which counts as a failure",
            runs_that(|run| run.verdict().is_unclean()),
        ),
        (
            "Changed existing tests, runner settings or protected files",
            runs_that(|run| !run.protected_changed.is_empty()),
        ),
        ("Worktrees kept", runs_that(|run| run.tree.is_some())),
    ];
    lines.extend(
        flags
            .iter()
            .filter(|(_, slots)| !slots.is_empty())
            .map(|(flag, slots)| format!("{flag}: {}", some_slots(trial, slots))),
    );
    lines.extend(run_notices(trial));
    lines.extend(ENGLISH.trial_confinement(trial));
    match trial.runs.iter().map(|made| made.lost_runs.len()).sum() {
        0 => {}
        lost => lines.push(format!(
            "Made again after being lost to infrastructure: {}.",
            ENGLISH.t.count(lost, Noun::Run)
        )),
    }
    if trial.design.jobs > 1 {
        lines.push(format!(
            "Up to {} runs shared the machine, which blurs their times.",
            trial.design.jobs
        ));
    }
    lines.extend(spending(trial));
    lines.extend(prices::sentences(
        trial.runs.iter().map(|made| &made.run),
        ENGLISH.t,
    ));
    lines.extend(
        trial
            .warnings
            .iter()
            .map(|warning| format!("warning: {warning}")),
    );
    let notices = trial.notices.iter();
    lines.extend(notices.map(|notice| format!("warning: {}", in_a_line(notice))));
    lines.join("\n")
}

fn spending(trial: &Trial) -> Option<String> {
    let spent = text::money(trial.summary.spent_usd?);
    Some(match trial.unpriced_runs() {
        0 => format!("Spent in all: {spent}."),
        runs => format!(
            "Spent: {spent}, and an unknown sum on {}.",
            ENGLISH.t.count(runs, Noun::Run)
        ),
    })
}

fn in_a_line(notice: &Notice) -> String {
    text::one_line(&notice.to_string(), 1000)
}

/// A line for each kind of notice in each arm, with the details of its first run.
fn run_notices(trial: &Trial) -> Vec<String> {
    let line = |group: ArmNotice| {
        let arm = group.arm;
        let slots: Vec<_> = group
            .blocks
            .iter()
            .map(|&block| Slot { block, arm })
            .collect();
        let line = format!(
            "{}: {}",
            trial.design.run_name(slots[0]),
            in_a_line(group.first)
        );
        match &slots[1..] {
            [] => line,
            others => format!("{line} (likewise {})", some_slots(trial, others)),
        }
    };
    trial.run_notices().into_iter().map(line).collect()
}
