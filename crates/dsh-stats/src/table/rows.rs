//! Finds the header and cuts the lines below it into the cells that matter.

use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use super::cells::is_verdict_word;
use super::{Options, ReadError};

pub(super) const HEADER_WITHIN: usize = 100;
/// A space comes last: it also occurs inside cells.
const SEPARATORS: [u8; 5] = *b",;\t| ";
const END: &str = "end";
const SUMMARY_LABELS: [&str; 12] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "avg",
    "median",
    "合计",
    "总计",
    "平均",
];

pub(super) struct Row {
    pub line: u64,
    pub task: String,
    /// The baseline's cell, then the candidate's.
    pub values: [String; 2],
    /// Its first cell, if that is a word such as `total`.
    summary_label: Option<String>,
}

struct Columns {
    header: Vec<String>,
    values: [usize; 2],
    task: Option<usize>,
}

/// Returns the separator too, as it hints at the decimal mark.
pub(super) fn split(text: &str, options: &Options) -> Result<(u8, Vec<Row>), ReadError> {
    // The parser counts only line feeds, and skips blank lines without a trace.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut offset = 0;
    for (line, header) in (1..).zip(text.split_inclusive('\n').take(HEADER_WITHIN)) {
        offset += header.len();
        for separator in SEPARATORS {
            let Some((_, names)) = records(header, separator).next() else {
                continue;
            };
            if let Some(columns) = Columns::named(&names, line, options)? {
                return Ok((separator, columns.rows(&text[offset..], line, separator)?));
            }
        }
    }
    let columns = [
        Some(&options.baseline),
        Some(&options.candidate),
        options.task.as_ref(),
    ];
    Err(ReadError::NoHeader {
        columns: columns
            .into_iter()
            .flatten()
            .map(|name| format!("`{name}`"))
            .collect(),
    })
}

/// Each record with its first line, counted from 1.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // A flexible reader of valid text in memory has no way to fail.
    reader.into_records().flatten().map(move |record| {
        let cells = record
            .iter()
            .filter(|cell| separator != b' ' || !cell.is_empty());
        (first_line(text, &record), cells.map(unwrap_cell).collect())
    })
}

fn first_line(text: &str, record: &StringRecord) -> u64 {
    record.position().map_or(1, |start| {
        let blank = text
            .as_bytes()
            .iter()
            .skip(start.byte() as usize)
            .take_while(|byte| **byte == b'\n');
        start.line() + blank.count() as u64
    })
}

/// Removes padding, quotes that follow padding, and the marks that make a spreadsheet keep text.
fn unwrap_cell(cell: &str) -> String {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let quoted = |text: &'_ str, quote| {
        Some(
            text.strip_prefix(quote)?
                .strip_suffix(quote)?
                .trim()
                .to_owned(),
        )
    };
    quoted(cell.strip_prefix('=').unwrap_or(cell), '"')
        .or_else(|| quoted(cell, '\''))
        .unwrap_or_else(|| cell.strip_prefix('\'').unwrap_or(cell).to_owned())
}

/// A column's name without letter case, a leading `#` or a unit: `# Baseline (ms)` is `baseline`.
fn bare_name(cell: &str) -> String {
    let name = cell.split(['(', '[']).next().unwrap_or(cell);
    name.trim_matches(|c: char| c.is_whitespace() || matches!(c, '#' | ':' | '*'))
        .to_lowercase()
}

impl Columns {
    fn named(header: &[String], line: u64, options: &Options) -> Result<Option<Self>, ReadError> {
        let places = |name: &str| -> Vec<usize> {
            let matching = |same: &dyn Fn(&str) -> bool| {
                (0..header.len())
                    .filter(|at| same(&header[*at]))
                    .collect::<Vec<_>>()
            };
            let name = name.trim().to_lowercase();
            let exact = matching(&|cell| cell.to_lowercase() == name);
            if exact.is_empty() {
                matching(&|cell| bare_name(cell) == name)
            } else {
                exact
            }
        };
        let names = [
            &*options.baseline,
            &*options.candidate,
            options.task.as_deref().unwrap_or("task"),
        ];
        let found = names.map(places);
        let [baseline, candidate, task] = found.each_ref().map(|places| places.first().copied());
        let (Some(baseline), Some(candidate)) = (baseline, candidate) else {
            return Ok(None);
        };
        if task.is_none() && options.task.is_some() {
            return Ok(None);
        }
        if let Some((name, _)) = names
            .iter()
            .zip(&found)
            .find(|(_, places)| places.len() > 1)
        {
            return Err(ReadError::at(
                line,
                format!("two columns are named `{name}`; rename one"),
            ));
        }
        Ok(Some(Self {
            header: header.to_vec(),
            values: [baseline, candidate],
            task,
        }))
    }

    fn rows(&self, body: &str, header_line: u64, separator: u8) -> Result<Vec<Row>, ReadError> {
        // An open quote silently swallows all that follows it, this last line included.
        let body = format!("{body}\n{END}");
        let mut records = records(&body, separator).peekable();
        let mut rows = Vec::new();
        while let Some((below, cells)) = records.next() {
            let line = header_line + below;
            if records.peek().is_some() {
                rows.extend(self.row(line, &cells)?);
            } else if cells != [END] {
                return Err(ReadError::at(line, "a quote is never closed"));
            }
        }
        refuse_summaries(&rows)?;
        Ok(rows)
    }

    fn row(&self, line: u64, cells: &[String]) -> Result<Option<Row>, ReadError> {
        let cell = |at: usize| cells.get(at).map_or("", String::as_str);
        let values = self.values.map(cell);
        let is_rule = |cell: &String| {
            cell.chars()
                .all(|c| matches!(c, '-' | '=' | ':' | '+' | '`'))
        };
        let repeats_header = self
            .values
            .iter()
            .all(|at| cell(*at).eq_ignore_ascii_case(&self.header[*at]));
        // `#12` may well name a task.
        let is_comment = cell(0).starts_with("# ") || cell(0) == "#";
        if cells.iter().all(is_rule) || repeats_header || is_comment {
            return Ok(None);
        }
        if cells
            .iter()
            .skip(self.header.len())
            .any(|cell| !cell.is_empty())
        {
            let (has, expected) = (cells.len(), self.header.len());
            let problem = format!(
                "{has} cells under a header of {expected}; put quotes around a value that holds the separator"
            );
            return Err(ReadError::at(line, problem));
        }
        let label = cells
            .iter()
            .find(|cell| !cell.is_empty())
            .map_or(String::new(), |cell| bare_name(cell));
        let task = self.task.map_or("", cell);
        if self.task.is_some() && task.is_empty() && values.iter().all(|value| !value.is_empty()) {
            return Err(ReadError::at(
                line,
                "the task is empty; name it on every row, or remove the column",
            ));
        }
        if task.contains(char::REPLACEMENT_CHARACTER) {
            // Different tasks could decay into one name and be averaged together.
            return Err(ReadError::at(
                line,
                "the task's name is not UTF-8; save the file as CSV UTF-8",
            ));
        }
        Ok(Some(Row {
            line,
            task: task_key(task),
            summary_label: Some(label).filter(|label| SUMMARY_LABELS.contains(&label.as_str())),
            values: values.map(str::to_owned),
        }))
    }
}

/// Two spellings of one name would count as two tasks, and narrow the interval.
fn task_key(name: &str) -> String {
    let name = name.nfkc().collect::<String>().to_lowercase();
    let words: Vec<_> = name.trim_end_matches('.').split_whitespace().collect();
    words.join(" ")
}

/// A task may well be named `sum`. Unlike a summary, it repeats or says pass or fail.
fn refuse_summaries(rows: &[Row]) -> Result<(), ReadError> {
    for alike in rows.chunk_by(|a, b| a.summary_label == b.summary_label) {
        if let [row] = alike
            && let Some(label) = &row.summary_label
            && !row.values.iter().any(|value| is_verdict_word(value))
        {
            let problem = format!(
                "{label:?} looks like a summary of other rows, not a pair; remove the row or rename it"
            );
            return Err(ReadError::at(row.line, problem));
        }
    }
    Ok(())
}
