//! Turns cells into numbers or pass/fail, deciding once for the whole file how they are spelled.

use super::rows::Row;
use super::{Options, Pairs, ReadError};
use crate::Pair;

const MISSING: &[&str] = &[
    "",
    "-",
    "–",
    "—",
    "?",
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "none",
    "nil",
    "\\n",
    "unknown",
    "not_run",
    "not-run",
    "skipped",
    "inf",
    "+inf",
    "-inf",
    "infinity",
    "-infinity",
    "#div/0!",
    "#value!",
    "#num!",
];
const PASS: &[&str] = &[
    "pass", "passed", "true", "t", "yes", "y", "ok", "success", "✓", "✔", "✅", "通过", "是",
];
const FAIL: &[&str] = &[
    "fail",
    "failed",
    "false",
    "f",
    "no",
    "n",
    "failure",
    "timed_out",
    "✗",
    "✘",
    "❌",
    "失败",
    "否",
];

fn among(words: &[&str], cell: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub(super) fn is_missing(cell: &str) -> bool {
    among(MISSING, cell)
}

pub(super) fn is_verdict_word(cell: &str) -> bool {
    among(PASS, cell) || among(FAIL, cell)
}

fn cells(rows: &[Row]) -> impl Iterator<Item = (u64, &str)> {
    rows.iter()
        .flat_map(|row| row.values.iter().map(|value| (row.line, value.as_str())))
}

pub(super) fn interpret(
    rows: Vec<Row>,
    separator: u8,
    options: &Options,
) -> Result<Pairs, ReadError> {
    let has_words = cells(&rows).any(|(_, cell)| is_verdict_word(cell));
    let all_bits = !rows.is_empty() && cells(&rows).all(|(_, cell)| verdict(cell).is_some());
    if !options.numbers && (has_words || all_bits) {
        let problem =
            |cell: &str| format!("{cell:?} is neither pass nor fail, as other values are");
        return convert(rows, |cell| verdict(cell).ok_or_else(|| problem(cell))).map(Pairs::Passes);
    }
    let decimal = match options.decimal {
        Some(mark) => mark,
        None => decimal_mark(&rows, separator)?,
    };
    let mut first_unit = None;
    let number = |cell: &str| {
        let spelled = Spelled::of(cell);
        let value = spelled.value(decimal).ok_or_else(|| match spelled.readings() {
            [None, None] => format!("{cell:?} is neither a number nor pass or fail"),
            _ => format!("{cell:?} is not a number with the decimal mark `{decimal}`, which this file uses"),
        })?;
        let (unit, example) =
            first_unit.get_or_insert_with(|| (spelled.unit.clone(), cell.to_owned()));
        if *unit != spelled.unit {
            return Err(format!(
                "{cell:?} and {example:?} have different units; write plain numbers"
            ));
        }
        Ok(value)
    };
    convert(rows, number).map(Pairs::Numbers)
}

fn convert<T>(
    rows: Vec<Row>,
    mut value: impl FnMut(&str) -> Result<T, String>,
) -> Result<Vec<Pair<T>>, ReadError> {
    rows.into_iter()
        .map(|row| {
            let [baseline, candidate] = row
                .values
                .map(|cell| value(&cell).map_err(|problem| ReadError::at(row.line, problem)));
            Ok(Pair::on(row.task, baseline?, candidate?))
        })
        .collect()
}

fn verdict(cell: &str) -> Option<bool> {
    let is = |words, digits: [&str; 3]| among(words, cell) || digits.contains(&cell);
    if is(PASS, ["1", "1.0", "1,0"]) {
        Some(true)
    } else {
        is(FAIL, ["0", "0.0", "0,0"]).then_some(false)
    }
}

/// The first value that only one mark can read decides for the file.
fn decimal_mark(rows: &[Row], separator: u8) -> Result<char, ReadError> {
    let mut ambiguous = None;
    for (line, cell) in cells(rows) {
        match Spelled::of(cell).readings() {
            [Some(_), None] => return Ok('.'),
            [None, Some(_)] => return Ok(','),
            // Whoever separates with commas writes 1.234 with a decimal point.
            [point, comma] if point != comma && (separator != b',' || cell.contains(',')) => {
                ambiguous.get_or_insert(ReadError::AmbiguousDecimal {
                    line,
                    value: cell.to_owned(),
                });
            }
            _ => {}
        }
    }
    ambiguous.map_or(Ok('.'), Err)
}

/// A number taken apart: `-$1,234.5` has a sign, the unit `$` and digits.
struct Spelled {
    negative: bool,
    unit: String,
    digits: String,
}

impl Spelled {
    fn of(cell: &str) -> Self {
        let in_parentheses = cell
            .strip_prefix('(')
            .and_then(|cell| cell.strip_suffix(')'));
        let cell = in_parentheses.unwrap_or(cell);
        let rest = cell.trim_start_matches(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        let digits = rest.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.');
        let (before, after) = (&cell[..cell.len() - rest.len()], &rest[digits.len()..]);
        let is_minus = |c: char| matches!(c, '-' | '−' | '–');
        let around = || before.chars().chain(after.chars());
        let unit: String = around()
            .filter(|c| !is_minus(*c) && *c != '+' && !c.is_whitespace())
            .collect();
        let signs =
            around().filter(|c| is_minus(*c)).count() + usize::from(in_parentheses.is_some());
        // `<5` and `~5` are not 5.
        let plain = signs <= 1
            && unit
                .chars()
                .all(|c| c.is_alphabetic() || "$€£¥￥₹%/".contains(c));
        Self {
            negative: signs == 1,
            unit,
            digits: if plain {
                digits.to_owned()
            } else {
                String::new()
            },
        }
    }

    fn readings(&self) -> [Option<f64>; 2] {
        ['.', ','].map(|decimal| self.value(decimal))
    }

    fn value(&self, decimal: char) -> Option<f64> {
        let (mantissa, exponent) = self
            .digits
            .split_once(['e', 'E'])
            .unwrap_or((&self.digits, "0"));
        let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
        let groups: Vec<&str> = whole
            .split(|c: char| c.is_whitespace() || ".,'’_".contains(c))
            .collect();
        let well_grouped = match groups.as_slice() {
            // Groups of two in the middle are the Indian way: 12,34,567.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && middle.iter().all(|group| (2..=3).contains(&group.len()))
                    && last.len() == 3
            }
            _ => true,
        };
        let value: f64 = format!("{}.{fraction}e{exponent}", groups.concat())
            .parse()
            .ok()?;
        (well_grouped && value.is_finite()).then_some(if self.negative { -value } else { value })
    }
}
