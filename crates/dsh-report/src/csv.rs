//! Raw figures: a row for each pair of a trial with two arms, or else for each run. Unknown is an empty cell.

use super::view::trial::delta;
use super::{Report, ReportError, Subject, render_error};
use dsh_evidence::record::trial::{Design, Measure, PAIR, Trial};
use dsh_evidence::record::{CheckStatus, Round, Run};
use dsh_evidence::text::csv_cell;

type Column = (&'static str, fn(&Run) -> String);

const COLUMNS: [Column; 21] = [
    ("agent", |run| run.agent.clone()),
    ("outcome", |run| cell(run.outcome)),
    ("check", |run| clean_status(run).to_string()),
    ("wall_ms", |run| cell(run.metrics.wall_ms)),
    ("tokens", |run| cell(run.metrics.tokens.total())),
    ("cost_usd", |run| cell(run.metrics.cost_usd)),
    ("input_tokens", |run| cell(run.metrics.tokens.input)),
    ("cached_tokens", |run| cell(run.metrics.tokens.cached)),
    ("cache_write_tokens", |run| {
        cell(run.metrics.tokens.cache_write)
    }),
    ("output_tokens", |run| cell(run.metrics.tokens.output)),
    ("steps", |run| cell(run.metrics.steps)),
    ("tool_calls", |run| cell(run.metrics.tool_calls)),
    ("tool_errors", |run| cell(run.metrics.tool_errors)),
    ("command_failures", |run| cell(run.metrics.command_failures)),
    ("retries", |run| cell(run.metrics.retries)),
    ("files", |run| changed(run, run.changes.files)),
    ("added", |run| changed(run, run.changes.added)),
    ("deleted", |run| changed(run, run.changes.deleted)),
    ("protected_changed", |run| run.protected_changed.join(" ")),
    ("failure", |run| {
        cell(run.failure.as_ref().map(|failure| &failure.message))
    }),
    ("session_ids", |run| run.session_ids.join(" ")),
];

/// These stand last in a row, so that a sheet which goes by position finds the others in place.
const VERDICT_COLUMNS: [Column; 10] = [
    ("grade", |run| cell(run.grade)),
    ("own_check", |run| {
        cell(run.own_check.as_ref().map(|own| own.status))
    }),
    ("tests_passed", |run| {
        cell(run.check.tests.map(|it| it.passed))
    }),
    ("tests_failed", |run| {
        cell(run.check.tests.map(|it| it.failed))
    }),
    ("tests_skipped", |run| {
        cell(run.check.tests.map(|it| it.skipped))
    }),
    ("failing", |run| lines(&run.check.failing)),
    ("notices", |run| lines(&run.notices)),
    ("sandbox", |run| {
        cell(run.confinement.as_ref().map(|it| it.sandbox))
    }),
    ("agent_confined", |run| {
        cell(run.confinement.as_ref().map(|it| it.agent))
    }),
    ("network", |run| {
        cell(run.confinement.as_ref().map(|it| it.network))
    }),
];

const DELTAS: [(&str, Measure); 3] = [
    ("delta_wall_ms", Measure::WallMs),
    ("delta_tokens", Measure::Tokens),
    ("delta_cost_usd", Measure::CostUsd),
];

pub fn render(report: &Report) -> Result<String, ReportError> {
    let rows = match report.subject() {
        Subject::Round(round) => run_rows(&round.candidates, Some(round)),
        Subject::Sessions(both) => run_rows([&both.baseline.run, &both.candidate.run], None),
        Subject::Trial(trial) if trial.design.is_paired() => pair_rows(trial, report),
        Subject::Trial(trial) => arm_rows(trial),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|text| csv_cell(text).into_owned());
        writer.write_record(cells).map_err(render_error)?;
    }
    String::from_utf8(writer.into_inner().map_err(render_error)?).map_err(render_error)
}

fn changed(run: &Run, count: u64) -> String {
    cell(Some(count).filter(|_| !run.changes.is_unknown()))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn lines(items: &[impl ToString]) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    items.join("\n")
}

/// Whoever counts `passed` in this column must count clean passes alone.
fn clean_status(run: &Run) -> CheckStatus {
    if run.verdict().is_unclean() {
        CheckStatus::Failed
    } else {
        run.check.status
    }
}

fn run_rows<'a>(
    runs: impl IntoIterator<Item = &'a Run>,
    round: Option<&Round>,
) -> Vec<Vec<String>> {
    let columns = || COLUMNS.iter().chain(&VERDICT_COLUMNS);
    let header = ["label", "rank"]
        .into_iter()
        .chain(columns().map(|(name, _)| *name))
        .chain(["tied", "decided_by", "turns", "cross_tests_failed"]);
    let row = |run: &Run| {
        let place = round.and_then(|round| round.place(run));
        let decider = round.and_then(|round| round.decided_by.filter(|_| run.rank == Some(1)));
        let was_tested = |round: &&Round| round.cross_checks.iter().any(|it| it.on == run.label);
        let cross_failures = round
            .filter(was_tested)
            .map(|it| it.cross_failures(&run.label));
        [run.label.clone(), cell(place.map(|place| place.rank))]
            .into_iter()
            .chain(columns().map(|(_, figure)| figure(run)))
            .chain([cell(place.map(|place| place.is_tied)), cell(decider)])
            .chain([cell(round.map(|_| run.turns.len())), cell(cross_failures)])
            .collect()
    };
    let header = header.map(str::to_owned).collect();
    [header]
        .into_iter()
        .chain(runs.into_iter().map(row))
        .collect()
}

fn arm_rows(trial: &Trial) -> Vec<Vec<String>> {
    let columns = || COLUMNS.iter().chain(&VERDICT_COLUMNS);
    let header = ["block", "task", "repeat", "arm"]
        .into_iter()
        .chain(columns().map(|(name, _)| *name));
    let rows = trial.runs.iter().map(|made| {
        let place = [
            made.slot.block.to_string(),
            made.task.clone(),
            made.repeat.to_string(),
            made.arm.clone(),
        ];
        place
            .into_iter()
            .chain(columns().map(|(_, figure)| figure(&made.run)))
            .collect()
    });
    [header.map(str::to_owned).collect()]
        .into_iter()
        .chain(rows)
        .collect()
}

fn pair_rows(trial: &Trial, report: &Report) -> Vec<Vec<String>> {
    let names = |(name, _): Column| PAIR.map(|arm| format!("{}_{name}", Design::arm_key(arm)));
    let mut header = ["pair", "task", "first"].map(str::to_owned).to_vec();
    header.extend(COLUMNS.into_iter().flat_map(names));
    header.extend(DELTAS.map(|(name, _)| name.to_owned()));
    header.extend(VERDICT_COLUMNS.into_iter().flat_map(names));
    let rows = trial.blocks().into_iter().map(|pair| {
        let cells = |(_, figure): Column| PAIR.map(|arm| cell(pair.run(arm).map(figure)));
        let mut row = vec![
            pair.number.to_string(),
            pair.task.name.clone(),
            Design::arm_key(pair.first()),
        ];
        row.extend(COLUMNS.into_iter().flat_map(cells));
        row.extend(DELTAS.map(|(_, measure)| cell(delta(pair, report, measure))));
        row.extend(VERDICT_COLUMNS.into_iter().flat_map(cells));
        row
    });
    [header].into_iter().chain(rows).collect()
}
