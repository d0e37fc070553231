//! A trial before it runs, and its result, in English.

mod notes;

use dsh_evidence::record::trial::{PAIR, Standing};
use dsh_evidence::record::{CheckVerdict, Run, State, Trial};
use dsh_evidence::text;
use dsh_words::{Language, Noun};

use self::notes::{grouped, invalidity, notes};
use super::statistics::{self, Amount, Statistics};
use super::{Terminal, listing};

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
    let mut size = ENGLISH.t.count(design.repeats as usize, Noun::Pair);
    if design.tasks.len() > 1 {
        size += &format!(" on each of {} tasks", design.tasks.len());
    }
    if trial.shard.is_some() {
        size = format!(
            "{} of the trial's {}",
            ENGLISH.t.count(trial.blocks().len(), Noun::Pair),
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
        ENGLISH.t.count(trial.slots().len(), Noun::Run),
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
            format!("Next: dshx report {id} -o trial.html, or dshx show {id} 1:candidate")
        }
    }
}
