//! A trial before it runs, and its result.

mod live;

use std::collections::BTreeMap;

use dsh_evidence::record::trial::{ArmNotice, PAIR, Slot, Standing};
use dsh_evidence::record::{CheckVerdict, Notice, Run, State, Trial};
use dsh_evidence::text;
use dsh_report::terminal::listing;

pub use live::Screen;

use super::renderer;
use crate::statistics::{self, Amount, Statistics};

/// Past this many, the raw pairs are left to the JSON and the reports.
const LISTED_PAIRS: usize = 20;
const LISTED_RUNS: usize = 12;

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn heading(trial: &Trial, state: &str) -> String {
    let design = &trial.design;
    let shard = trial
        .shard
        .map(|shard| format!(", shard {shard}"))
        .unwrap_or_default();
    let mut lines = vec![format!(
        "Trial {}{shard}{state}: {}",
        trial.header.id, trial.header.title
    )];
    for (arm, setup) in design.arms.iter().enumerate() {
        let route = setup
            .route
            .as_ref()
            .filter(|route| !setup.agent.starts_with(*route));
        let route = route
            .map(|route| format!(" on {route}"))
            .unwrap_or_default();
        lines.push(format!(
            "  {:9}  {}={}{route}",
            design.arm_name(arm),
            setup.label,
            text::one_line(&setup.agent, 100)
        ));
    }
    lines.join("\n")
}

/// What a new trial is about to do.
pub fn announcement(trial: &Trial) -> String {
    let design = &trial.design;
    let mut size = count(design.repeats as usize, "pair");
    if design.tasks.len() > 1 {
        size += &format!(" on each of {} tasks", design.tasks.len());
    }
    if trial.shard.is_some() {
        size = format!(
            "{} of the trial's {}",
            count(trial.blocks().len(), "pair"),
            design.total_blocks()
        );
    }
    let cap = trial
        .max_cost_usd
        .map(|cap| format!(", stopping at {}", text::money(cap)))
        .unwrap_or_default();
    format!(
        "{}\nIt will make {} ({size}), {} at a time{cap}.",
        heading(trial, ""),
        count(trial.slots().len(), "run"),
        design.jobs
    )
}

/// Which runs a resumed trial is about to make, and why.
pub fn resumption(trial: &Trial) -> String {
    let open = trial
        .slots()
        .into_iter()
        .filter(|slot| !trial.standing(*slot).is_scored())
        .count();
    let mut lines = vec![
        heading(trial, ""),
        format!(
            "It will make {} of its {}:",
            count(open, "run"),
            trial.slots().len()
        ),
    ];
    lines.extend(grouped(trial, Standing::Lost, "lost"));
    lines.extend(grouped(trial, Standing::Pending, "not made yet"));
    lines.join("\n")
}

pub fn result(trial: &Trial) -> String {
    let state = if trial.header.state == State::Finished {
        String::new()
    } else {
        format!(" ({})", trial.header.state)
    };
    let gates = trial.gates.iter().map(statistics::gate);
    let sections = [
        heading(trial, &state),
        invalidity(trial),
        pairs(trial),
        tasks(trial),
        figures(trial),
        notes(trial),
    ];
    let sections = sections
        .into_iter()
        .chain([gates.collect::<Vec<_>>().join("\n"), next_step(trial)]);
    sections
        .filter(|section| !section.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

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
fn grouped(trial: &Trial, standing: Standing, word: &str) -> Vec<String> {
    let mut by_cause = BTreeMap::<String, Vec<Slot>>::new();
    for slot in trial
        .slots()
        .into_iter()
        .filter(|slot| trial.standing(*slot) == standing)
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

fn invalidity(trial: &Trial) -> String {
    if trial.valid {
        return String::new();
    }
    let incomplete = trial
        .blocks()
        .into_iter()
        .filter(|pair| !pair.is_scored())
        .count();
    let label = if trial.header.state == State::Running {
        "UNFINISHED"
    } else {
        "INVALID"
    };
    let mut lines = vec![format!(
        "{label}: a run is missing from {incomplete} of {}. Such pairs enter no figure below.",
        count(trial.blocks().len(), "pair")
    )];
    lines.extend(grouped(trial, Standing::Lost, "lost"));
    lines.extend(grouped(trial, Standing::Pending, "not made yet"));
    lines.join("\n")
}

/// A run in a few words: `check passed, 10/10 tests, 12s, 8.1k tokens`.
fn brief(run: &Run) -> String {
    let result = match Standing::of(run) {
        Standing::Lost | Standing::Pending => return "lost".to_owned(),
        Standing::Completed if run.verdict() == CheckVerdict::NotRun => renderer().outcome(run),
        Standing::Completed if run.verdict().is_unclean() => {
            format!("check {}", renderer().verdict(run))
        }
        Standing::Completed => format!("check {}", run.check.status).replace('_', " "),
        Standing::Unfinished => format!("agent {}", renderer().outcome(run)),
    };
    let metrics = &run.metrics;
    let tokens = metrics
        .tokens
        .total()
        .map(|total| format!("{} tokens", text::tokens(total)));
    let parts = [
        Some(result),
        run.check
            .tests
            .map(|tests| format!("{}/{} tests", tests.passed, tests.ran())),
        metrics.wall_ms.map(text::duration),
        tokens,
        metrics.cost_usd.map(text::money),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn pairs(trial: &Trial) -> String {
    if trial.blocks().len() > LISTED_PAIRS {
        return String::new();
    }
    let has_tasks = trial.design.tasks.len() > 1;
    let rows = trial.blocks().into_iter().map(|pair| {
        let name = if has_tasks {
            format!("{} {}", pair.number, pair.task.name)
        } else {
            pair.number.to_string()
        };
        let [baseline, candidate] = PAIR.map(|arm| text::or_unknown(pair.run(arm), brief));
        vec![
            name,
            trial.design.arm_name(pair.first()),
            baseline,
            candidate,
        ]
    });
    listing(&["pair", "first", "baseline", "candidate"], rows)
}

fn tasks(trial: &Trial) -> String {
    if trial.design.tasks.len() < 2 || trial.summary.check.pairs == 0 {
        return String::new();
    }
    let rows = trial.summary.tasks.iter().map(|task| {
        let passes = |passes| {
            text::or_unknown((task.pairs > 0).then_some(passes), |passes| {
                format!("{passes}/{}", task.pairs)
            })
        };
        vec![
            task.task.clone(),
            passes(task.baseline_passes),
            passes(task.candidate_passes),
        ]
    });
    listing(&["task", "baseline passes", "candidate passes"], rows)
}

fn figures(trial: &Trial) -> String {
    let summary = &trial.summary;
    if summary.check.pairs + summary.wall_ms.pairs == 0 {
        return "No pair gives a figure.".to_owned();
    }
    let time: Amount = |ms| {
        if ms < 10.0 {
            format!("{ms:.1}ms")
        } else {
            text::duration(ms.round() as u64)
        }
    };
    let tokens: Amount = |tokens| text::tokens(tokens.round() as u64);
    let mut statistics = Statistics::new();
    if summary.check.pairs > 0 {
        statistics.passes("check", &summary.check);
    }
    statistics.numbers("time", &summary.wall_ms, time);
    if summary.tokens.pairs > 0 {
        statistics.numbers("tokens", &summary.tokens, tokens);
        let kinds = [
            ("  uncached", &summary.input_tokens),
            ("  cached", &summary.cached_tokens),
            ("  output", &summary.output_tokens),
        ];
        kinds
            .iter()
            .filter(|(_, kind)| kind.pairs > 0)
            .for_each(|(name, kind)| statistics.detail(name, kind, tokens));
    }
    if summary.cost_usd.pairs > 0 {
        statistics.numbers("cost", &summary.cost_usd, text::money);
    }
    statistics.text()
}

fn notes(trial: &Trial) -> String {
    let (summary, mut lines) = (&trial.summary, Vec::new());
    let tasks = summary.check.tasks.max(summary.wall_ms.tasks);
    if tasks > 1 {
        lines.push(format!(
            "Each of the {tasks} tasks counts once, however often it ran."
        ));
    }
    let unfinished = grouped(trial, Standing::Unfinished, "did not finish");
    if !unfinished.is_empty() {
        lines.push("An agent that did not finish fails the check, and its pair enters no mean of time, tokens or cost:".into());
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
    lines.extend(renderer().trial_confinement(trial));
    match trial.runs.iter().map(|made| made.lost_runs.len()).sum() {
        0 => {}
        lost => lines.push(format!(
            "Made again after being lost to infrastructure: {}.",
            count(lost, "run")
        )),
    }
    if trial.design.jobs > 1 {
        lines.push(format!(
            "Up to {} runs shared the machine, which blurs their times.",
            trial.design.jobs
        ));
    }
    lines.extend(
        summary
            .spent_usd
            .map(|spent| format!("Spent in all: {}.", text::money(spent))),
    );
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

fn next_step(trial: &Trial) -> String {
    let id = &trial.header.id;
    let is_spent = trial
        .summary
        .spent_usd
        .zip(trial.max_cost_usd)
        .is_some_and(|(spent, cap)| spent >= cap);
    match (trial.valid, trial.shard) {
        _ if trial.header.state == State::Running => String::new(),
        (false, _) if !trial.merged_from.is_empty() => {
            "Next: run or resume those shards, then merge again.".to_owned()
        }
        (false, _) if is_spent => {
            format!("It reached --max-cost. Next: dshx resume {id} --max-cost USD")
        }
        (false, _) => format!("Next: dshx resume {id}"),
        (true, Some(_)) => {
            format!("These figures are one shard's. Next: dshx merge {id} OTHER_SHARD…")
        }
        (true, None) => {
            format!("Next: dshx report {id} -o trial.html, or dshx show {id} 1:candidate")
        }
    }
}
