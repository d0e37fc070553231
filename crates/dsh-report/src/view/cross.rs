//! The grid of cross-tests.

use serde::Serialize;

use super::Tone;
use crate::Language;
use dsh_evidence::record::{CheckStatus, CrossCheck, Round};
use dsh_evidence::text::one_line;

/// Each one's new tests, on the base and on its rivals.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CrossGrid {
    /// What it shows, and which tests count.
    pub caption: String,
    /// The headings: the base first, then each candidate that took part.
    pub columns: Vec<String>,
    /// One for each that wrote tests.
    pub rows: Vec<CrossRow>,
}

/// One author's tests.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CrossRow {
    /// The author's label.
    pub tests_of: String,
    /// The row's heading.
    pub heading: String,
    /// One for each column.
    pub cells: Vec<CrossCell>,
}

/// Those tests on one candidate, or on the base.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CrossCell {
    /// `None` on their author, and where they were not tried.
    pub status: Option<CheckStatus>,
    /// A word or two.
    pub text: String,
    /// The tests that failed or were left out.
    pub detail: Option<String>,
    /// `good` or `bad` for the candidate of its column, or else `plain`.
    #[cfg_attr(feature = "ts", ts(as = "String"))]
    pub(crate) tone: Tone,
}

impl CrossGrid {
    /// `None` if no cross-test ran.
    pub fn of(round: &Round, t: Language) -> Option<Self> {
        let cells = &round.cross_checks;
        let labels = round.candidates.iter().map(|run| run.label.as_str());
        let is_author = |label: &&str| cells.iter().any(|it| it.tests_of == *label);
        let took_part = |label: &&str| is_author(label) || cells.iter().any(|it| it.on == *label);
        let columns: Vec<&str> = labels.clone().filter(took_part).collect();
        let row = |author: &str| {
            let cell = |on: &str| match cells.iter().find(|it| it.tests_of == author && it.on == on)
            {
                Some(cell) => CrossCell::of(cell, t),
                None => CrossCell {
                    status: None,
                    text: if on == author {
                        t.cross_own()
                    } else {
                        t.cross_skipped()
                    },
                    detail: None,
                    tone: Tone::Plain,
                },
            };
            CrossRow {
                tests_of: author.to_owned(),
                heading: t.cross_tests_of(author),
                cells: [CrossCheck::BASE]
                    .iter()
                    .chain(&columns)
                    .map(|on| cell(on))
                    .collect(),
            }
        };
        let headings = columns.iter().map(|label| t.cross_on(label));
        (!cells.is_empty()).then(|| Self {
            caption: t.cross_caption(),
            columns: [t.cross_on_base()].into_iter().chain(headings).collect(),
            rows: labels.filter(is_author).map(row).collect(),
        })
    }
}

impl CrossCell {
    fn of(cell: &CrossCheck, t: Language) -> Self {
        let is_base = cell.on == CrossCheck::BASE;
        let (text, tone) = match cell.status {
            CheckStatus::Passed if is_base => (t.cross_pass_on_base(), Tone::Plain),
            CheckStatus::Passed => (t.cross_pass(), Tone::Good),
            CheckStatus::Failed => (t.cross_fail(), Tone::Bad),
            CheckStatus::TimedOut => (t.cross_time_out(), Tone::Bad),
            CheckStatus::NotRun => (t.cross_cannot_run(), Tone::Plain),
        };
        let names =
            |names: &[String]| (!names.is_empty()).then(|| one_line(&t.some_of(names), 300));
        let failing = names(&cell.failing)
            .filter(|_| !is_base)
            .map(|it| t.failing_line(it));
        let left_out = names(&cell.left_out).map(|it| t.cross_left_out(it));
        Self {
            status: Some(cell.status),
            text,
            detail: failing
                .into_iter()
                .chain(left_out)
                .reduce(|first, next| t.clauses(first, next)),
            tone: if is_base { Tone::Plain } else { tone },
        }
    }
}
