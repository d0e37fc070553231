//! JUnit XML, which Gradle and Maven always write and most runners can.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::files::{decode, file_name};
use super::output::{Tally, TestResults};
use super::pattern;

/// A report is parsed in memory, so a larger one is left out.
const MAX_REPORT_BYTES: u64 = 32 << 20;

/// Whether a file that a check wrote is worth handing to [`read_junit`].
pub fn may_be_junit(path: &str) -> bool {
    let report = pattern!(r"(?i)junit|xunit|test|report|result");
    // Gradle and Maven copy test resources into the build folder.
    let copy = pattern!(r"(^|/)(node_modules|site-packages|test-classes|resources)/");
    file_name(path).to_ascii_lowercase().ends_with(".xml")
        && report.is_match(path)
        && !copy.is_match(path)
}

/// Adds up the test cases of these files. `None` if none of them is a JUnit report.
pub fn read_junit(reports: &[PathBuf]) -> Option<TestResults> {
    let mut tally = Tally::default();
    for text in reports.iter().filter_map(|path| read(path)) {
        let Ok(document) = roxmltree::Document::parse(&text) else {
            continue;
        };
        let root = document.root_element();
        if !matches!(root.tag_name().name(), "testsuite" | "testsuites") {
            continue;
        }
        tally.add(0, 0, 0);
        for case in root
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
        {
            let has = |tag| case.children().any(|child| child.has_tag_name(tag));
            if has("failure") || has("error") {
                tally.add(0, 1, 0);
                let parts = ["classname", "name"].map(|key| case.attribute(key).unwrap_or(""));
                if is_no_test(parts[0], parts[1]) {
                    tally.note_extra_failures(1);
                }
                tally.name_failure(parts.join(".").trim_matches('.'));
            } else if has("skipped") {
                tally.add(0, 0, 1);
            } else {
                tally.add(1, 0, 0);
            }
        }
    }
    tally.finish()
}

/// Whether a failing case stands for a class's own setup or teardown, or a file that did not load.
pub(super) fn is_no_test(class: &str, name: &str) -> bool {
    name == class
        || matches!(
            name,
            "" | "classMethod" | "executionError" | "initializationError"
        )
}

fn read(path: &Path) -> Option<String> {
    // A check made this file: a link could lead out of its tree, and a pipe would never end.
    if !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).ok()?;
    file.take(MAX_REPORT_BYTES).read_to_end(&mut bytes).ok()?;
    Some(decode(&bytes))
}
