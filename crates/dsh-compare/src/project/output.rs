//! Reading a check's output.

use std::borrow::Cow;

use super::ecosystems::ECOSYSTEMS;
use super::pattern;

/// How many failing tests are named.
const MAX_FAILING: usize = 100;
/// No summary is longer, and no name is kept beyond it.
const MAX_LINE_BYTES: usize = 1000;

/// The tests that a check ran.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TestResults {
    /// Tests that passed.
    pub passed: u64,
    /// Tests that failed or met an error.
    pub failed: u64,
    /// Tests that were skipped, ignored, deselected, left to do or expected to fail.
    pub skipped: u64,
    /// Those among `failed` that are no tests of their own, such as a failed teardown or subtest.
    /// A run in which everything passes counts that many fewer.
    pub extra_failures: u64,
    /// The names of the first hundred failing tests.
    pub failing: Vec<String>,
}

/// Counts that are being added up.
#[derive(Default)]
pub(super) struct Tally {
    results: TestResults,
    /// Whether a runner gave counts, even if all were zero.
    counted: bool,
}

impl Tally {
    pub fn add(&mut self, passed: u64, failed: u64, skipped: u64) {
        let results = &mut self.results;
        results.passed = results.passed.saturating_add(passed);
        results.failed = results.failed.saturating_add(failed);
        results.skipped = results.skipped.saturating_add(skipped);
        self.counted = true;
    }

    /// Adds a list such as `1 failed, 2 passed`.
    pub fn add_list(&mut self, list: &str) {
        self.add(0, 0, 0);
        for found in pattern!(r"(\d+) ([a-z]+)").captures_iter(list) {
            let count = number(&found[1]);
            match &found[2] {
                "passed" | "xpassed" => self.add(count, 0, 0),
                "failed" | "error" | "errors" | "timed" | "exec" => self.add(0, count, 0),
                "skipped" | "ignored" | "xfailed" | "deselected" | "todo" | "pending"
                | "expected" => self.add(0, 0, count),
                _ => {}
            }
        }
    }

    pub fn name_failure(&mut self, name: &str) {
        let failing = &mut self.results.failing;
        let name = cut(name.trim());
        if failing.len() < MAX_FAILING && !failing.iter().any(|known| known == name) {
            failing.push(name.to_owned());
        }
    }

    /// Notes that so many of the failures are no tests of their own.
    pub fn note_extra_failures(&mut self, count: u64) {
        self.results.extra_failures = self.results.extra_failures.saturating_add(count);
    }

    /// Counts tests that a runner started and never reported on, as when the code under test exits.
    pub fn add_unfinished(&mut self, count: u64) {
        if count > 0 {
            self.add(0, count, 0);
            // Some of them may be tests that the runner would have skipped.
            self.note_extra_failures(count);
            self.name_failure("(the runner ended before its summary)");
        }
    }

    /// Takes over another tally. Names without counts are dropped: no runner printed them.
    pub fn absorb(&mut self, other: Self) {
        let Some(results) = other.finish() else {
            return;
        };
        self.add(results.passed, results.failed, results.skipped);
        self.note_extra_failures(results.extra_failures);
        for name in results.failing.iter().filter(|_| results.failed > 0) {
            self.name_failure(name);
        }
    }

    pub fn is_counted(&self) -> bool {
        self.counted
    }

    pub fn finish(mut self) -> Option<TestResults> {
        self.results.extra_failures = self.results.extra_failures.min(self.results.failed);
        self.counted.then_some(self.results)
    }
}

pub(super) fn number(digits: &str) -> u64 {
    digits.parse().unwrap_or(0)
}

/// Reads the output of one ecosystem's runners.
pub(super) trait Counter: Send + Sync {
    /// Takes a line that has no colour codes and no white space at its end.
    fn push(&mut self, line: &str);
    fn finish(self: Box<Self>) -> Tally;
}

/// Reads counts and failing names from a check's output, in bounded memory.
///
/// The counts of several runners, and of several runs of one, are added up.
pub struct TestReader {
    counters: Vec<Box<dyn Counter>>,
}

impl Default for TestReader {
    fn default() -> Self {
        let ecosystems = ECOSYSTEMS.iter();
        Self {
            counters: ecosystems
                .filter_map(|ecosystem| ecosystem.counter())
                .collect(),
        }
    }
}

impl TestReader {
    /// Takes the next line of standard output or standard error.
    pub fn push_line(&mut self, line: &str) {
        let line = plain(line);
        if !line.is_empty() {
            for counter in &mut self.counters {
                counter.push(cut(&line));
            }
        }
    }

    /// The totals, or `None` if no runner printed counts.
    pub fn finish(self) -> Option<TestResults> {
        let mut total = Tally::default();
        for counter in self.counters {
            total.absorb(counter.finish());
        }
        total.finish()
    }
}

/// A line as a terminal would leave it.
fn plain(line: &str) -> Cow<'_, str> {
    let line = line.trim_end();
    let line = line.rsplit('\r').next().unwrap_or(line);
    match pattern!(r"\x1b(\[[0-9;?]*[ -/]*[@-~]|\(B|\][^\x07\x1b]*(\x07|\x1b\\))")
        .replace_all(line, "")
    {
        Cow::Owned(line) => Cow::Owned(line.trim_end().to_owned()),
        unchanged => unchanged,
    }
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_LINE_BYTES)]
}

/// Whether a failed check never got to a test, for a reason that no change to the source is to
/// blame for: a missing runner, script or target, a usage error, or no tests to run.
///
/// A compile error or a failing import of the project's own code is not such a reason.
pub fn cannot_run(exit_code: Option<i32>, output: &str) -> bool {
    let mut reader = TestReader::default();
    output.lines().for_each(|line| reader.push_line(line));
    let ran_tests = reader
        .finish()
        .is_some_and(|tests| tests.passed > 0 || tests.failed > 0);
    if ran_tests || matches!(exit_code, None | Some(0)) {
        return false;
    }
    // A missing `./tool` may be what the task asks for, so only programs on the PATH count.
    let no_program = pattern!(
        r"^(\S*sh: (line )?(\d+: )?|g?make(\[\d+\])?: )[^\s/]+: ((command )?not found|No such file or directory)$|^zsh:.* command not found: |^\S*env: .*: No such file or directory$|^\S*sh: .*(?i:syntax error)|: bad interpreter: |^\S*sh: .*(\.?venv|node_modules)/\S+: (not found|No such file)"
    );
    let names_a_path = pattern!(r"/\S*: (not found|No such file|Permission denied)|cannot open");
    if matches!(exit_code, Some(126 | 127)) && !names_a_path.is_match(output) {
        return true;
    }
    let missing_runner_script = pattern!(
        r"^\S*sh: .*\b(gradlew|mvnw|[\w-]*(test|check)[\w-]*(\.sh)?)(: (not found|No such file|Permission denied))"
    );
    output.lines().map(plain).any(|line| {
        let line = cut(&line);
        no_program.is_match(line) && !pattern!(r"^\S+\.sh: ").is_match(line)
            || no_program.is_match(line) && exit_code == Some(127)
            || missing_runner_script.is_match(line)
            || ECOSYSTEMS
                .iter()
                .any(|ecosystem| ecosystem.cannot_run(line))
    })
}
