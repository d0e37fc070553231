//! A trial before it runs, and its result, in English.

mod arms;
mod notes;

use dsh_evidence::record::trial::{PAIR, Slot, Standing};
use dsh_evidence::record::{AgentIdentity, CheckVerdict, Run, State, Trial};
use dsh_evidence::text;
use dsh_words::{Language, Noun};

use self::notes::{grouped, invalidity, notes};
use super::statistics::{self, Amount, Statistics};
use super::{Terminal, listing};
use crate::view::trial::early_stop;

const ENGLISH: Terminal = Terminal {
    t: Language::English,
    width: None,
};

/// Past this many, the raw pairs are left to the JSON and the reports.
const LISTED_PAIRS: usize = 20;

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
    let width = design
        .arms
        .iter()
        .map(|arm| arm.label.chars().count())
        .max()
        .unwrap_or(0);
    for (arm, setup) in design.arms.iter().enumerate() {
        let route = match (
            &setup.route,
            setup.identity.as_ref().and_then(AgentIdentity::behind_name),
        ) {
            (_, Some(agent)) => format!(" ({})", text::one_line(&agent, 100)),
            (Some(route), _) if !setup.agent.starts_with(route) => format!(" on {route}"),
            _ => String::new(),
        };
        let (label, agent) = (&setup.label, text::one_line(&setup.name(), 100));
        lines.push(if design.is_paired() {
            format!("  {:9}  {label}={agent}{route}", design.arm_name(arm))
        } else {
            format!("  {label:width$}  {agent}{route}")
        });
    }
    lines.join("\n")
}

/// What a new trial is about to do.
pub fn announcement(trial: &Trial) -> String {
    let design = &trial.design;
    let blocks = |count: usize| match design.arms.len() {
        2 => ENGLISH.t.count(count, Noun::Pair),
        arms => format!("{arms} arms × {count}"),
    };
    let mut size = blocks(design.repeats as usize);
    if design.tasks.len() > 1 {
        size += &format!(" on each of {} tasks", design.tasks.len());
    }
    if trial.shard.is_some() {
        size = format!(
            "{} of the trial's {}",
            blocks(trial.blocks().len()),
            design.total_blocks()
        );
    }
    let cap = trial
        .max_cost_usd
        .map(|cap| format!(", stopping at {}", text::money(cap)))
        .unwrap_or_default();
    format!(
        "{}\nIt will make {}{} ({size}), {} at a time{cap}.",
        heading(trial, ""),
        if design.stop_early { "at most " } else { "" },
        ENGLISH.t.count(trial.slots().len(), Noun::Run),
        design.jobs
    )
}

/// Which runs a resumed trial is about to make, and why.
pub fn resumption(trial: &Trial) -> String {
    let open = trial.missing().len();
    let mut lines = vec![
        heading(trial, ""),
        format!(
            "It will make {} of its {}:",
            ENGLISH.t.count(open, Noun::Run),
            trial.slots().len()
        ),
    ];
    lines.extend(grouped(trial, Standing::Lost, "lost"));
    lines.extend(grouped(trial, Standing::Pending, "not made yet"));
    lines.join("\n")
}

/// All that is known of a trial, and the next step.
pub fn result(trial: &Trial) -> String {
    let state = match trial.header.state {
        State::Finished if trial.stopped_early => " (stopped early)".to_owned(),
        State::Finished => String::new(),
        State::CostLimit => " (reached its cost limit)".to_owned(),
        state => format!(" ({state})"),
    };
    let gates = trial.gates.iter().map(statistics::gate);
    let stop = early_stop(trial, ENGLISH.t).unwrap_or_default();
    let mut sections = vec![heading(trial, &state), invalidity(trial), stop];
    if trial.design.is_paired() {
        sections.extend([
            pairs(trial),
            tasks(trial),
            figures(trial),
            arms::for_two(trial),
        ]);
    } else {
        sections.extend(arms::sections(trial));
    }
    sections.push(notes(trial));
    let sections = sections
        .into_iter()
        .chain([gates.collect::<Vec<_>>().join("\n"), next_step(trial)]);
    sections
        .filter(|section| !section.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// A run in a few words: `check passed, 10/10 tests, 12s, 8.1k tokens`.
pub fn brief(run: &Run) -> String {
    let result = match Standing::of(run) {
        Standing::Lost | Standing::Pending => return "lost".to_owned(),
        Standing::Completed if run.verdict() == CheckVerdict::NotRun => ENGLISH.outcome(run),
        Standing::Completed if run.verdict().is_unclean() => {
            format!("check {}", ENGLISH.verdict(run))
        }
        Standing::Completed => format!("check {}", run.check.status).replace('_', " "),
        Standing::Unfinished => format!("agent {}", ENGLISH.outcome(run)),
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
    let mut pairs = trial.blocks();
    pairs.retain(|pair| !(trial.stopped_early && pair.runs().is_empty()));
    if pairs.len() > LISTED_PAIRS {
        return String::new();
    }
    let has_tasks = trial.design.tasks.len() > 1;
    let rows = pairs.into_iter().map(|pair| {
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
    let mut statistics = Statistics::default();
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
            let run = trial.design.run_name(Slot { block: 1, arm: 1 });
            format!("Next: dshx report {id} -o trial.html, or dshx show {id} {run}")
        }
    }
}
