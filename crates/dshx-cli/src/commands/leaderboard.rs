use anyhow::Result;
use dsh_compare::leaderboard::{Entrant, Leaderboard, Query};
use dsh_evidence::event::now_ms;
use dsh_evidence::text::{UNKNOWN, money, or_unknown};
use dsh_report::Language;
use dsh_report::terminal::listing;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// Sum up how each agent has done in this project's rounds and trials
#[derive(clap::Args)]
pub struct Args {
    /// Count only what began within this time, such as 30d
    #[arg(long, value_name = "TIME")]
    since: Option<humantime::Duration>,
    /// Count those of every project, as happens outside any
    #[arg(long)]
    all_projects: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let archive = context.archive();
    let ago = |time: humantime::Duration| u64::try_from(time.as_millis()).unwrap_or(u64::MAX);
    let board = archive.leaderboard(&Query {
        project: super::list::project(archive.store(), args.all_projects)?.map(Into::into),
        since_ms: args.since.map(|time| now_ms().saturating_sub(ago(time))),
        ..Query::default()
    })?;
    board.unreadable.iter().for_each(terminal::warn);
    context.emit(&board, || page(&board))?;
    Ok(Exit::Done)
}

fn page(board: &Leaderboard) -> String {
    let t = Language::English;
    if board.agents.is_empty() {
        return t.leaderboard_empty();
    }
    let header = [
        "agent",
        "rating",
        "95% interval",
        "contests",
        "runs",
        "passed",
        "adopted",
        "spent",
    ];
    let mut lines = vec![
        listing(&header, board.agents.iter().map(row)),
        String::new(),
        format!("Rounds: {}. Trials: {}.", board.rounds, board.trials),
        t.leaderboard_hint(),
    ];
    lines.extend(board.is_thin.then(|| format!("* {}", t.leaderboard_thin())));
    lines.join("\n")
}

fn row(it: &Entrant) -> Vec<String> {
    let mark = if it.is_thin { "*" } else { "" };
    let spent = |usd| match it.unpriced_runs {
        0 => money(usd),
        runs => format!("{} + {runs} unpriced", money(usd)),
    };
    vec![
        it.agent.clone(),
        or_unknown(it.rating, |points| format!("{points:.0}")) + mark,
        or_unknown(it.ci95, |[low, high]| format!("{low:.0} to {high:.0}")),
        it.contests.to_string(),
        it.runs.to_string(),
        match it.checked {
            0 => UNKNOWN.to_owned(),
            checked => format!("{}/{checked}", it.passes),
        },
        it.adopted.to_string(),
        or_unknown(it.cost_usd, spent),
    ]
}
