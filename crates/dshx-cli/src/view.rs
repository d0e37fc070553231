//! Records as text for people.

pub mod consult;
pub mod init;
mod live;
mod round;
mod run;
pub mod session;
pub mod trial;
mod verdict;

use comfy_table::{ContentArrangement, Table, presets};
use dsh_evidence::text;

pub use live::follow;
pub use round::{adoption, round};
pub use run::run_in_full;

pub const SPEC_HELP: &str = "A SPEC is one of:
  PROVIDER/MODEL[@EFFORT]     DSH on that route (`dshx doctor` lists yours)
  preset:NAME, plugin:PACKAGE, patch:FILE, set:KEY=VALUE
                              DSH on --model, varied in that one way
  claude[:MODEL][@EFFORT], codex[:MODEL][@EFFORT]
  cmd:COMMAND                 a shell command, with the prompt on stdin";

/// A commit id as git abbreviates it.
pub fn short(commit: &str) -> &str {
    commit.get(..8).unwrap_or(commit)
}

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

/// Plain columns, one line a row.
pub fn listing(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    for row in rows {
        table.add_row(row.iter().map(|cell| text::one_line(cell, 80)));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}

/// A framed table that wraps its cells to the terminal's width.
pub fn framed(header: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // Cells are made safe first, as escape codes would count towards a column's width.
    let safe = |row: Vec<String>| {
        row.iter()
            .map(|cell| text::terminal(cell).replace('\t', "  "))
            .collect::<Vec<_>>()
    };
    let columns = header.len() as u16;
    let mut table = Table::new();
    table
        .load_style(presets::UTF8_FULL_CONDENSED)
        .set_content_arrangement(ContentArrangement::Dynamic);
    table
        .set_header(safe(header))
        .add_rows(rows.into_iter().map(safe));
    if table.width().is_none() {
        table.set_width(120.max(columns * 24));
    }
    table.to_string()
}

/// How many columns of at least `column_width` fit the terminal.
pub fn columns_that_fit(column_width: u16) -> usize {
    Table::new()
        .width()
        .map_or(usize::MAX, |width| usize::from(width / column_width))
}
