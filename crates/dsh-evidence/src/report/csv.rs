//! Raw figures: a row for each pair of a trial, or else for each run. Unknown is an empty cell.

use super::view::trial::delta;
use super::{Report, ReportError, Subject, render_error};
use crate::record::Run;
use crate::record::trial::{Arm, Measure, Trial};
use crate::text::csv_cell;

type Column = (&'static str, fn(&Run) -> String);

const COLUMNS: [Column; 21] = [
    ("agent", |run| run.agent.clone()),
    ("outcome", |run| cell(run.outcome)),
    ("check", |run| run.check.status.to_string()),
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
    ("files", |run| run.changes.files.to_string()),
    ("added", |run| run.changes.added.to_string()),
    ("deleted", |run| run.changes.deleted.to_string()),
    ("protected_changed", |run| run.protected_changed.join(" ")),
    ("failure", |run| {
        cell(run.failure.as_ref().map(|failure| &failure.message))
    }),
    ("session_ids", |run| run.session_ids.join(" ")),
];

const DELTAS: [(&str, Measure); 3] = [
    ("delta_wall_ms", Measure::WallMs),
    ("delta_tokens", Measure::Tokens),
    ("delta_cost_usd", Measure::CostUsd),
];

pub fn render(report: &Report) -> Result<String, ReportError> {
    let rows = match report.subject() {
        Subject::Round(round) => run_rows(&round.candidates),
        Subject::Sessions(both) => run_rows([&both.baseline.run, &both.candidate.run]),
        Subject::Trial(trial) => pair_rows(trial, report),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|text| csv_cell(text).into_owned());
        writer.write_record(cells).map_err(render_error)?;
    }
    String::from_utf8(writer.into_inner().map_err(render_error)?).map_err(render_error)
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn run_rows<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Vec<String>> {
    let header = ["label", "rank"]
        .into_iter()
        .chain(COLUMNS.map(|(name, _)| name));
    let row = |run: &Run| {
        let figures = COLUMNS.map(|(_, figure)| figure(run));
        [run.label.clone(), cell(run.rank)]
            .into_iter()
            .chain(figures)
            .collect()
    };
    let header = header.map(str::to_owned).collect();
    [header]
        .into_iter()
        .chain(runs.into_iter().map(row))
        .collect()
}

fn pair_rows(trial: &Trial, report: &Report) -> Vec<Vec<String>> {
    let mut header = ["pair", "task", "first"].map(str::to_owned).to_vec();
    header.extend(
        COLUMNS
            .iter()
            .flat_map(|(name, _)| Arm::BOTH.map(|arm| format!("{arm}_{name}"))),
    );
    header.extend(DELTAS.map(|(name, _)| name.to_owned()));
    let rows = trial.pairs.iter().enumerate().map(|(index, pair)| {
        let mut row = vec![
            pair.number.to_string(),
            pair.task.clone(),
            pair.first.to_string(),
        ];
        row.extend(
            COLUMNS
                .iter()
                .flat_map(|(_, figure)| Arm::BOTH.map(|arm| cell(pair.run(arm).map(figure)))),
        );
        row.extend(DELTAS.map(|(_, measure)| cell(delta(trial, report, index, measure))));
        row
    });
    [header].into_iter().chain(rows).collect()
}
