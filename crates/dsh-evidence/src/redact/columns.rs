//! Secrets that are named by the head of their column: in Markdown, CSV, a database's output and SQL.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::holds_credential;
use super::value::{is_password_like, is_token};
use super::{Found, NAMED_CREDENTIAL};

/// A longer line is no head of a table.
const MAX_HEAD_LEN: usize = 400;

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    const NAMES: [&str; 9] = [
        "assw", "ASSW", "ecret", "oken", "Key", "_key", "I key", "密码", "密钥",
    ];
    if NAMES.iter().any(|name| text.contains(name)) {
        find_in_tables(text, found);
        find_in_inserts(text, found);
    }
}

/// The columns of a table, and which of them hold secrets.
struct Head {
    separator: char,
    is_secret: Vec<bool>,
}

impl Head {
    fn of(text: &str, line: Range<usize>, separator: char) -> Option<Self> {
        if line.len() > MAX_HEAD_LEN || !text[line.clone()].contains(separator) {
            return None;
        }
        let names: Vec<_> = cells(text, line, separator).map(|it| &text[it]).collect();
        let is_name = |name: &&str| {
            name.chars()
                .all(|c| c.is_alphanumeric() || " _-".contains(c))
        };
        // A list of arguments in code ends in a comma; a row of CSV does not.
        let is_code = separator == ',' && names.contains(&"");
        if is_code || !names.iter().all(is_name) {
            return None;
        }
        let holds = |name: &&str| name.split(' ').count() <= 3 && holds_credential(name);
        let is_secret: Vec<_> = names.iter().map(holds).collect();
        is_secret.contains(&true).then_some(Self {
            separator,
            is_secret,
        })
    }

    /// False if `row` is no row of this table.
    fn read(&self, text: &str, row: Range<usize>, found: &mut Vec<Found>) -> bool {
        let cells: Vec<_> = cells(text, row, self.separator).collect();
        if cells.len() != self.is_secret.len() {
            return false;
        }
        for (cell, &is_secret) in cells.into_iter().zip(&self.is_secret) {
            let value = &text[cell.clone()];
            if is_secret && (is_password_like(value) || is_token(value)) {
                found.push(Found::new(cell, NAMED_CREDENTIAL));
            }
        }
        true
    }
}

/// The cells of a row, without their padding, their quotes or a diff's mark.
fn cells(text: &str, row: Range<usize>, separator: char) -> impl Iterator<Item = Range<usize>> {
    let is_padding = |c: char| c.is_whitespace() || "\"'`*\\".contains(c);
    let line = text[row.clone()].trim_start_matches(['+', '-']);
    let mut next = row.end - line.len();
    line.split(separator).map(move |cell| {
        let start = next + cell.len() - cell.trim_start_matches(is_padding).len();
        next += cell.len() + separator.len_utf8();
        start..start + cell.trim_matches(is_padding).len()
    })
}

fn find_in_tables(text: &str, found: &mut Vec<Found>) {
    let (mut head, mut end): (Option<Head>, _) = (None, 0);
    for line in text.split_inclusive('\n') {
        let row = end..end + line.trim_end().len();
        end += line.len();
        let is_rule = line.contains("--") && line.chars().all(|c| "+-|: \r\n".contains(c));
        if !is_rule
            && !head
                .as_ref()
                .is_some_and(|it| it.read(text, row.clone(), found))
        {
            head = (['|', ',', '\t'].into_iter()).find_map(|it| Head::of(text, row.clone(), it));
        }
    }
}

fn find_in_inserts(text: &str, found: &mut Vec<Found>) {
    static INSERT: LazyLock<Regex> = LazyLock::new(|| {
        let row = r"\((?:[^()\n]|\(\))*\)";
        Regex::new(&format!(
            r"\(([^()]*)\)[ \r\n+]*(?:VALUES|values)((?:[ ,\r\n+]*{row})+)"
        ))
        .expect("a tested pattern")
    });
    if !text.contains("VALUES") && !text.contains("values") {
        return;
    }
    for insert in INSERT.captures_iter(text) {
        let (Some(names), Some(rows)) = (insert.get(1), insert.get(2)) else {
            continue;
        };
        let Some(head) = Head::of(text, names.range(), ',') else {
            continue;
        };
        let (mut depth, mut start) = (0, 0);
        for (at, mark) in rows.as_str().match_indices(['(', ')']) {
            let at = rows.start() + at;
            depth += if mark == "(" { 1 } else { -1 };
            match (mark, depth) {
                ("(", 1) => start = at + 1,
                (")", 0) => _ = head.read(text, start..at, found),
                _ => {}
            }
        }
    }
}
