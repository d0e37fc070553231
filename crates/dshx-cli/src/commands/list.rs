use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Result;
use dsh_compare::{AgentSummary, Summary};
use dsh_evidence::record::Kind;
use dsh_evidence::store::Store;
use dsh_evidence::text;
use dsh_report::terminal::{listing, local_time};

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

const ROWS: usize = 30;
/// More agents than this do not fit in a row.
const MOST_NAMED: usize = 5;

/// List this project's rounds and trials, newest first
#[derive(clap::Args)]
pub struct Args {
    /// List those of every project, as happens outside any
    #[arg(long)]
    all_projects: bool,
    /// List at most this many [default: 30, or all with --json]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let archive = context.archive();
    let store = archive.store();
    let project = project(store, args.all_projects)?;
    let usual = if context.json { usize::MAX } else { ROWS };
    let found = archive.summaries(project, args.limit.map_or(usual, NonZeroUsize::get))?;
    found.unreadable.iter().for_each(terminal::warn);
    let has_others = found.records.is_empty() && !store.newest(1)?.is_empty();
    context.emit(&found.records, || match &found.records[..] {
        [] if has_others && project.is_some() => {
            "This project has no records; `dshx list --all-projects` shows the others.".to_owned()
        }
        [] => "Nothing is stored yet; `dshx compare` runs a round.".to_owned(),
        records => table(records, project.is_none()),
    })?;
    if found.has_older && !context.json {
        terminal::note("There are older records; `--limit N` shows more.");
    }
    Ok(Exit::Done)
}

/// The root of the current project; `None` for all projects, as outside any.
pub(super) fn project(store: &Store, all_projects: bool) -> Result<Option<&Path>> {
    let project = store.project_nearby().filter(|_| !all_projects);
    if let (None, Some(folder)) = (store.repository_nearby(), project) {
        // A folder without git is a project only if something ran in it.
        let newest = store.newest_of(folder, 1)?;
        return Ok(project.filter(|_| newest.iter().any(|entry| entry.project().is_some())));
    }
    Ok(project)
}

fn table(records: &[Summary], names_project: bool) -> String {
    let mut header = vec![
        "id", "kind", "state", "began", "agents", "result", "cost", "size", "title",
    ];
    header.extend(names_project.then_some("project"));
    let row = |record: &Summary| {
        let header = &record.header;
        let state = match &record.adopted {
            Some(label) => format!("{} {label}", header.state),
            None => header.state.to_string(),
        };
        let mut row = vec![
            header.id.clone(),
            header.kind.to_string(),
            state,
            local_time(header.created_ms),
            agents(&record.agents),
            result(record),
            text::or_unknown(record.cost_usd, text::money),
            size(record.size_bytes),
            text::one_line(&header.title, 40),
        ];
        let project = Path::new(&header.repository).file_name();
        row.extend(names_project.then(|| project.unwrap_or_default().display().to_string()));
        row
    };
    listing(&header, records.iter().map(row))
}

/// Each agent gets an equal share of the column, and a route is known by its model.
fn agents(agents: &[AgentSummary]) -> String {
    const WIDTH: usize = 44;
    let width = (WIDTH / agents.len().max(1)).max(10);
    let name = |it: &AgentSummary| match it.agent.split_once('/') {
        Some((provider, model)) if !provider.contains(':') => text::one_line(model, width),
        _ => text::one_line(&it.agent, width),
    };
    let shown = if agents.len() > MOST_NAMED {
        MOST_NAMED - 1
    } else {
        MOST_NAMED
    };
    let mut names: Vec<_> = agents.iter().take(shown).map(name).collect();
    names.extend((agents.len() > shown).then(|| format!("+{}", agents.len() - shown)));
    names.join(", ")
}

fn result(record: &Summary) -> String {
    let has_check = record.agents.iter().any(|agent| agent.passes.is_some());
    let verb = if has_check { "passed" } else { "completed" };
    let count = |agent: &AgentSummary| agent.passes.unwrap_or(agent.completed);
    if record.header.kind == Kind::Trial {
        let share = |arm: &AgentSummary| format!("{}/{}", count(arm), arm.runs);
        if record.agents.len() > MOST_NAMED {
            let mut arms: Vec<_> = record.agents.iter().collect();
            arms.sort_by(|a, b| (count(a) * b.runs).cmp(&(count(b) * a.runs)));
            return format!(
                "{} to {} {verb}",
                share(arms[0]),
                share(arms[arms.len() - 1])
            );
        }
        let shares: Vec<_> = record.agents.iter().map(share).collect();
        return format!("{} {verb}", shares.join(" vs "));
    }
    let good = record.agents.iter().filter(|agent| count(agent) > 0);
    let labels: Vec<_> = good.map(|agent| agent.label.as_str()).collect();
    match labels.len() {
        0 => format!("none {verb}"),
        all if all == record.agents.len() => format!("all {verb}"),
        _ => format!("{} {verb}", labels.join(", ")),
    }
}

pub(super) fn size(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}
