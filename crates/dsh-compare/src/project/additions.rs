//! Whether a change to a test file only adds tests.
//!
//! This decides what is called tampering. The verdict does not rest on it: the check runs on the
//! base's version of the file either way.

use std::collections::BTreeSet;
use std::iter::successors;
use std::time::{Duration, Instant};

use similar::{Algorithm, capture_diff_slices_deadline};

use super::files::extension;
use super::pattern;

/// After this the diff gets coarser, and a huge rewritten file counts as changed.
const DIFF_TIME: Duration = Duration::from_secs(2);
/// By how many lines a difference is moved, at most.
const MAX_SHIFT: usize = 20;

pub(super) fn only_adds(path: &str, before: &str, after: &str) -> bool {
    let is_code =
        pattern!(r"^(py|[cm]?[jt]sx?|rs|go|java|kts?|groovy|scala|rb|c|cc|cpp|h|sh|bats)$")
            .is_match(extension(path));
    if !is_code {
        return only_adds_data(path, before, after);
    }
    let is_python = extension(path) == "py";
    let old = code_lines(before, is_python);
    let new = code_lines(after, is_python);
    // Outside Python, indentation means nothing.
    let key = |line: &&str| match is_python {
        true => line.to_string(),
        false => line.trim_start().to_owned(),
    };
    let old_keys: Vec<_> = old.iter().map(key).collect();
    let new_keys: Vec<_> = new.iter().map(key).collect();
    let keeps_all = hunks(&old_keys, &new_keys).all(|(removed, added)| {
        let is_kept = |line: &&str| is_kept(line, &new[added.clone()]);
        old[removed].iter().all(is_kept)
            && placements(&new_keys, added).any(|added| !disables_tests(&new[added]))
    });
    keeps_all && !(is_python && redefines(&old, &new))
}

/// Whether `after` opens more tests than `before`.
pub(super) fn has_more_tests(before: &str, after: &str) -> bool {
    let test =
        pattern!(r"\bassert|\bexpect\(|\b(def|fn|func) [tT]est|#\[test\]|@Test\b|\b(it|test)\(");
    test.find_iter(after).count() > test.find_iter(before).count()
}

fn only_adds_data(path: &str, before: &str, after: &str) -> bool {
    // One more line of expected output changes a test; one more row of cases adds one.
    let is_expectation = pattern!(r"(?i)golden|expect|snap|\.(out|stdout|stderr)$").is_match(path);
    let snapshots = |text| {
        pattern!(r"(?m)^(exports\[|# name: )")
            .find_iter(text)
            .count()
    };
    let lines = |text: &str| -> Vec<String> {
        let lines = text.lines().map(|line| line.trim_end_matches(','));
        lines.map(str::to_owned).collect()
    };
    let (old, new) = (lines(before), lines(after));
    old == new
        || hunks(&old, &new).all(|(removed, _)| removed.is_empty())
            && (!is_expectation || snapshots(after) > snapshots(before))
}

type Lines = std::ops::Range<usize>;

/// The removed and the added lines of each difference.
fn hunks(old: &[String], new: &[String]) -> impl Iterator<Item = (Lines, Lines)> {
    let deadline = Some(Instant::now() + DIFF_TIME);
    capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline)
        .into_iter()
        .filter(|op| op.tag() != similar::DiffTag::Equal)
        .map(|op| (op.old_range(), op.new_range()))
}

/// The ranges that `added` could just as well be. A new test that starts like the one after it
/// may come out of the diff with that one's first lines at its end.
fn placements(lines: &[String], added: Lines) -> impl Iterator<Item = Lines> {
    let up = successors(Some(added.clone()), |at| {
        let can_move = at.start > 0 && lines[at.start - 1] == lines[at.end - 1];
        can_move.then(|| at.start - 1..at.end - 1)
    });
    let down = successors(Some(added), |at| {
        let can_move = at.end < lines.len() && lines[at.start] == lines[at.end];
        can_move.then(|| at.start + 1..at.end + 1)
    });
    up.take(MAX_SHIFT).chain(down.skip(1).take(MAX_SHIFT))
}

/// The lines that do something, without the commas that a longer list adds.
fn code_lines(text: &str, is_python: bool) -> Vec<&str> {
    let is_comment = |line: &str| match is_python {
        true => line.starts_with('#'),
        false => line.starts_with("//") && !line.starts_with("//go:"),
    };
    text.lines()
        .map(|line| line.trim_end().trim_end_matches(','))
        .filter(|line| !line.is_empty() && !is_comment(line.trim_start()))
        .collect()
}

/// Whether a line that was replaced lives on in `added`, with more in it.
fn is_kept(line: &str, added: &[&str]) -> bool {
    let import = pattern!(r"^\s*(import|from|(pub )?use)\b|^\s*(const|let|var) \{.*\} = require\(");
    if import.is_match(line) {
        let words = |text| pattern!(r"\w+").find_iter(text).map(|word| word.as_str());
        let now: BTreeSet<_> = added.iter().flat_map(|line| words(line)).collect();
        return words(line).all(|word| now.contains(word));
    }
    let plan = pattern!(r"^\s*\w+\.plan\((\d+)\);?$");
    let planned = |line| plan.captures(line)?[1].parse::<u32>().ok();
    if let Some(count) = planned(line) {
        return added.iter().any(|line| planned(line) > Some(count));
    }
    // One more case in `parametrize("n", [1, 2])` or `for n in [1, 2]`.
    let lists_cases = pattern!(r"parametrize\(|\.each\(|^\s*for\b").is_match(line);
    lists_cases
        && line.rfind(']').is_some_and(|end| {
            let (start, end) = line.split_at(end);
            added.iter().any(|longer| {
                let rest = longer.strip_prefix(start);
                rest.is_some_and(|rest| rest.starts_with(',') && rest.ends_with(end))
            })
        })
}

/// Whether added lines can stop the tests around them from running or failing.
fn disables_tests(added: &[&str]) -> bool {
    let whole_file = pattern!(
        r"\b(it|test|describe|suite|context|tape|t)\.only\b|^\s*(fit|fdescribe)\(|^pytestmark\b|^__test__\b|^//go:build|^#!\[cfg\(|^(process|sys|os)\._?exit\(|^exit\b|^(?:\w+\.)+\w+ = |macro_rules! assert"
    );
    let marks_next_test = pattern!(
        r"^\s*(@[\w.]*(?i:skip|xfail|expectedFailure|Disabled|Ignore)|#\[(ignore|should_panic|cfg\())"
    );
    let leaves_test = pattern!(
        r"^\s*(return\b|continue\b|try:|if \(?(?i:false|0)\b)|\b(?i:skip|skipTest|skipNow|skipf|xfail|_?exit)\(|\bassume(True|False)\("
    );
    let opens_function = pattern!(r"\b(def|fn|func|function|class|void|fun|mod)\b|=>|\|\s*\{$");
    let indent = |line: &str| line.len() - line.trim_start().len();

    let last_function = added.iter().rposition(|line| opens_function.is_match(line));
    let mut function_indent = None;
    for (at, line) in added.iter().enumerate() {
        if opens_function.is_match(line) {
            function_indent = Some(indent(line).min(function_indent.unwrap_or(usize::MAX)));
        }
        let in_new_function = opens_function.is_match(line)
            || function_indent.is_some_and(|outer| indent(line) > outer);
        let disables = match marks_next_test.is_match(line) {
            true => last_function.is_none_or(|function| function < at),
            false => whole_file.is_match(line) || leaves_test.is_match(line) && !in_new_function,
        };
        if disables {
            return true;
        }
    }
    leaves_comment_open(added)
}

fn leaves_comment_open(added: &[&str]) -> bool {
    let opened = added
        .iter()
        .rposition(|line| line.trim_start().starts_with("/*"));
    let quotes: usize = added
        .iter()
        .map(|line| line.matches("\"\"\"").count())
        .sum();
    quotes % 2 == 1 || opened.is_some_and(|at| !added[at..].iter().any(|line| line.contains("*/")))
}

/// Whether a Python test now has a namesake, which replaces it.
fn redefines(old: &[&str], new: &[&str]) -> bool {
    let repeats = |lines: &[&str]| {
        let definition = pattern!(r"^(\s*)(?:async )?(?:def (test\w*)|class (\w+))");
        let mut class = String::new();
        let mut seen = BTreeSet::new();
        let mut repeats = 0;
        for found in lines.iter().filter_map(|line| definition.captures(line)) {
            let at_top = found[1].is_empty();
            let name = match (found.get(2), at_top) {
                (Some(test), true) => test.as_str().to_owned(),
                (Some(test), false) => format!("{class}.{}", test.as_str()),
                (None, true) => {
                    class = found[3].to_owned();
                    class.clone()
                }
                (None, false) => continue,
            };
            repeats += usize::from(!seen.insert(name));
        }
        repeats
    };
    repeats(new) > repeats(old)
}
