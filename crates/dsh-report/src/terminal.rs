//! Rounds, runs, trials and sessions as text for a terminal.
//!
//! This is for the user's own eyes, so nothing is masked beyond what the records mask. The text
//! may hold a model's control characters: print it through [`dsh_evidence::text::terminal`].

mod checks;
mod revisions;
mod round;
mod run;
#[cfg(feature = "session")]
mod session;
pub mod statistics;
pub mod trial;

use comfy_table::{ContentArrangement, Table, presets};

use crate::Language;
use dsh_evidence::text;

/// Writes records in one language and for one width.
#[derive(Debug, Clone, Copy)]
pub struct Terminal {
    t: Language,
    width: Option<u16>,
}

/// The cells of one line of a table.
type Cells = Vec<String>;

impl Terminal {
    /// `width` is in columns. With `None`, as for a pipe, a table grows with its content.
    pub fn new(language: Language, width: Option<u16>) -> Self {
        Self { t: language, width }
    }

    /// As wide as the terminal on stdout, if there is one.
    pub fn of_stdout(language: Language) -> Self {
        Self::new(language, Table::new().width())
    }

    /// A framed table that wraps its cells to the width.
    fn framed(self, header: Cells, rows: impl IntoIterator<Item = Cells>) -> String {
        // Cells are made safe first, as escape codes would count towards a column's width.
        let safe = |row: Cells| -> Cells {
            let cells = row.iter();
            cells
                .map(|cell| text::terminal(cell).replace('\t', "  "))
                .collect()
        };
        let width = self.width.unwrap_or(120.max(header.len() as u16 * 24));
        let mut table = Table::new();
        table
            .load_style(presets::UTF8_FULL_CONDENSED)
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(width)
            .set_header(safe(header))
            .add_rows(rows.into_iter().map(safe));
        table.to_string()
    }
}

/// Plain columns, one line a row.
pub fn listing(header: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header.iter().map(AsRef::as_ref));
    for row in rows {
        table.add_row(row.iter().map(|cell| text::one_line(cell, 80)));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}

/// Indents text of a model or a command, so that no line of it can pass for ours.
pub fn quoted(text: &str) -> String {
    let lines = text.trim_end().lines();
    lines.map(|line| format!("  {line}\n")).collect()
}

/// A commit id as git abbreviates it.
pub fn short(commit: &str) -> &str {
    commit.get(..8).unwrap_or(commit)
}

/// Such as `2026-03-09 14:05`, in the system's time zone.
pub fn local_time(epoch_ms: u64) -> String {
    let time = i64::try_from(epoch_ms)
        .ok()
        .and_then(|ms| jiff::Timestamp::from_millisecond(ms).ok());
    text::or_unknown(time, |time| {
        time.to_zoned_datetime(jiff::tz::TimeZone::system())
            .strftime("%F %R")
            .to_string()
    })
}

/// A label of the reports, as the name of a row or column.
fn name(label: &str) -> String {
    label.to_lowercase()
}

/// A figure with `-` for its minus sign, so that scripts can read it.
fn ascii_minus(figure: &str) -> String {
    figure.replace('−', "-")
}
