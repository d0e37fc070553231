//! Recorded sessions.

use super::{Cells, Terminal, ascii_minus, listing, local_time, name};
use crate::view::figures::{Figure, Row, Scale};
use dsh_evidence::Metrics;
use dsh_evidence::record::RouteShare;
use dsh_evidence::session::{self, Comparison, Listed, Summary};
use dsh_evidence::text::{one_line, or_unknown};

const OF_ONE: [Figure; 19] = [
    Figure::Time,
    Figure::ModelTime,
    Figure::ToolTime,
    Figure::Turns,
    Figure::Steps,
    Figure::Retries,
    Figure::ToolCalls,
    Figure::ToolErrors,
    Figure::CommandFailures,
    Figure::InputTokens,
    Figure::CachedTokens,
    Figure::CacheWriteTokens,
    Figure::OutputTokens,
    Figure::ReasoningTokens,
    Figure::CompactionTokens,
    Figure::CacheHit,
    Figure::FirstToken,
    Figure::DecodeRate,
    Figure::Cost,
];

const OF_TWO: [Figure; 13] = [
    Figure::Time,
    Figure::Tokens,
    Figure::InputTokens,
    Figure::CachedTokens,
    Figure::CacheWriteTokens,
    Figure::OutputTokens,
    Figure::ReasoningTokens,
    Figure::Cost,
    Figure::Steps,
    Figure::ToolCalls,
    Figure::Retries,
    Figure::ToolErrors,
    Figure::CommandFailures,
];

impl Terminal {
    /// The figures of a session, alone and with its subagents.
    pub fn session(self, summary: &Summary) -> String {
        let (t, own) = (self.t, &summary.own);
        let mut header = vec![String::new(), t.this_session()];
        let mut columns = vec![&own.metrics];
        if !summary.subagents.is_empty() {
            header.push(t.with_subagents());
            columns.push(&summary.total);
        }
        let figures = OF_ONE.into_iter().filter_map(|figure| {
            let mut row = self.figure_row(figure, &columns)?;
            if figure == Figure::ReasoningTokens {
                row.name = t.row_reasoning_part();
            }
            Some(cells(row))
        });
        let rows = [self.outcomes(&columns)].into_iter().chain(figures);
        let mut page = self.introduction(own) + &self.framed(header, rows) + "\n";
        for subagent in &summary.subagents {
            let count = |count: Option<u64>| or_unknown(count, |count| count.to_string());
            let (id, metrics) = (one_line(&subagent.header.id, 200), &subagent.metrics);
            page += &t.subagent_line(id, count(metrics.steps), count(metrics.tokens.total()));
            page += "\n";
        }
        let replies = own.routes.iter().map(|share| share.replies).sum::<u64>();
        for share in own.routes.iter().filter(|_| own.routes.len() > 1) {
            let tokens = or_unknown(share.tokens, |count| count.to_string());
            page += &t.share_of_model(one_line(&share.route, 200), share.replies, replies, tokens);
            page += "\n";
        }
        let is_unpriced = |share: &&RouteShare| share.tokens.is_some() && share.cost_usd.is_none();
        for share in own.routes.iter().filter(is_unpriced) {
            page += &(t.set_prices(one_line(&share.route, 200)) + "\n");
        }
        page
    }

    /// The figures of two sessions, and their differences.
    pub fn two_sessions(self, comparison: &Comparison) -> String {
        let (t, sides) = (self.t, [&comparison.baseline, &comparison.candidate]);
        let columns = sides.map(|side| &side.summary.total);
        let files =
            sides.map(|side| (!side.changes.is_unknown()).then_some(side.changes.files as f64));
        let rows = OF_TWO
            .into_iter()
            .filter_map(|figure| self.figure_row(figure, &columns))
            .chain(Row::of(t.row_files_edited(), Scale::Count, &files, t))
            .map(|row| {
                let delta = ascii_minus(&row.delta);
                [cells(row), vec![delta]].concat()
            });
        let outcomes = [self.outcomes(&columns), vec![String::new()]].concat();
        let header = ["", "A", "B", "B - A"].map(str::to_owned).into();
        let table = self.framed(header, [outcomes].into_iter().chain(rows));
        let [a, b] = sides.map(|side| self.introduction(&side.summary.own));
        format!("A {a}B {b}{table}\n{}", t.what_sessions_include())
    }

    /// One line for each session.
    pub fn session_list(self, sessions: &[Listed]) -> String {
        let (t, labels) = (self.t, self.t.labels());
        if sessions.is_empty() {
            return t.no_session_matches();
        }
        let rows = sessions.iter().map(|listed| {
            let header = &listed.header;
            let folder = header.cwd.as_deref().unwrap_or_default();
            let project = folder.rsplit(['/', '\\']).next();
            let title = listed.title.as_deref().unwrap_or_default();
            vec![
                header.id.clone(),
                local_time(header.created_ms),
                project.unwrap_or_default().to_owned(),
                listed.route.clone().unwrap_or_default(),
                match header.is_subagent() {
                    true => format!("({}) {title}", labels.subagent),
                    false => title.to_owned(),
                },
            ]
        });
        let header = [
            "id".to_owned(),
            t.column_began(),
            t.column_project(),
            t.column_route(),
            t.column_title(),
        ];
        listing(&header, rows)
    }

    fn introduction(self, session: &session::Figures) -> String {
        let (t, header) = (self.t, &session.header);
        let facts = [
            Some(local_time(header.created_ms)),
            session.models(),
            header.cwd.clone(),
        ];
        let facts: Vec<_> = facts.iter().flatten().map(|it| one_line(it, 200)).collect();
        let title = session.title.clone().unwrap_or_else(|| t.no_title());
        let heading = t.about(one_line(&header.id, 200), one_line(&title, 100));
        let mut text = format!("{heading}\n  {}\n", t.items(&facts, 0));
        if let Some(error) = &session.error {
            let what = match session.metrics.turns {
                Some(2..) => t.last_turn_failed(),
                _ => t.status_failed(),
            };
            text += &format!("  {}\n", t.about(what, one_line(error, 400)));
        }
        text
    }

    fn outcomes(self, columns: &[&Metrics]) -> Cells {
        let outcomes = columns
            .iter()
            .map(|it| it.outcome.clone().unwrap_or_default());
        let name = match columns.iter().any(|metrics| metrics.turns > Some(1)) {
            true => self.t.last_turn(),
            false => name(self.t.labels().outcome),
        };
        [name].into_iter().chain(outcomes).collect()
    }

    /// Tokens are given in full here, so that they can be checked against a bill.
    fn figure_row(self, figure: Figure, columns: &[&Metrics]) -> Option<Row> {
        let t = self.t;
        let name = match figure {
            Figure::InputTokens => t.row_input_tokens(),
            Figure::CachedTokens => t.row_cached_tokens(),
            Figure::CacheWriteTokens => t.row_cache_write_tokens(),
            Figure::OutputTokens => t.row_output_tokens(),
            Figure::ReasoningTokens => t.row_reasoning_tokens(),
            Figure::DecodeRate => t.row_decode_rate(),
            other => name(other.label(t)),
        };
        let scale = match figure.scale() {
            Scale::Tokens => Scale::Count,
            other => other,
        };
        let values: Vec<_> = columns.iter().map(|metrics| figure.of(metrics)).collect();
        let mut row = Row::of(name, scale, &values, t)?;
        if figure == Figure::DecodeRate {
            for (cell, value) in row.cells.iter_mut().zip(values) {
                if value.is_some() {
                    cell.text = t.tokens_per_second(&cell.text);
                }
            }
        }
        Some(row)
    }
}

fn cells(row: Row) -> Cells {
    let values = row.cells.into_iter().map(|cell| cell.text);
    [row.name].into_iter().chain(values).collect()
}
