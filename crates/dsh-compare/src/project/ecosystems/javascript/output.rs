//! What tape and other TAP producers, node:test, Jest, Vitest, Mocha, AVA and Bun print.

use crate::project::output::{Counter, Tally, number};
use crate::project::pattern;

#[derive(Default)]
pub(super) struct Counts {
    tally: Tally,
    /// TAP's test points since the last summary, for producers that print none.
    points: Tally,
    has_plan: bool,
    /// TAP streams that have begun, and have not yet said how many tests they hold.
    open_streams: u64,
    /// tape's current test, which its assertions do not name.
    tape_test: String,
    /// The summary that is being read, a line for each count.
    summary: Option<Summary>,
    /// Whether node:test is repeating its failures, without the suites around them.
    in_node_failures: bool,
    in_mocha_failures: bool,
    /// The tests ticked since the last summary. AVA does not count them once one has failed.
    ticks: u64,
    /// The lines so far of a failing Mocha test's name.
    mocha_name: Option<String>,
}

#[derive(Default)]
struct Summary {
    passed: u64,
    failed: u64,
    skipped: u64,
}

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        // pnpm, Turborepo, Lerna and Yarn put the package in front of each line.
        let prefix = pattern!(r"^(\S+ test[\w:-]*|\S+:test[\w:-]*|@[\w./-]+|\[[@\w./-]+\]): ");
        let line = prefix
            .find(line)
            .map_or(line, |prefix| &line[prefix.end()..]);
        if !self.read_summary(line) && !self.read_tap(line) {
            self.read_counts(line);
            self.read_failure(line);
        }
    }

    fn finish(mut self: Box<Self>) -> Tally {
        self.end_summary();
        self.end_points();
        self.tally.add_unfinished(self.open_streams);
        self.tally
    }
}

impl Counts {
    fn read_summary(&mut self, line: &str) -> bool {
        let count = pattern!(r"^[#ℹ] (tests|suites|pass|fail|cancelled|skip|skipped|todo) +(\d+)$");
        let Some(found) = count.captures(line) else {
            return false;
        };
        if &found[1] == "tests" {
            self.end_summary();
            self.summary = Some(Summary::default());
            self.points = Tally::default();
            self.has_plan = false;
            self.in_node_failures = false;
            self.ticks = 0;
        }
        let Some(summary) = &mut self.summary else {
            return true;
        };
        let count = number(&found[2]);
        match &found[1] {
            "pass" => summary.passed = count,
            "fail" | "cancelled" => summary.failed = summary.failed.saturating_add(count),
            "skipped" | "todo" => summary.skipped = summary.skipped.saturating_add(count),
            // tape counts these as passes too.
            "skip" => {
                summary.passed = summary.passed.saturating_sub(count);
                summary.skipped = count;
            }
            _ => {}
        }
        true
    }

    fn end_summary(&mut self) {
        if let Some(summary) = self.summary.take() {
            self.tally
                .add(summary.passed, summary.failed, summary.skipped);
        }
    }

    fn end_points(&mut self) {
        let points = std::mem::take(&mut self.points);
        if std::mem::take(&mut self.has_plan) {
            self.tally.absorb(points);
        }
    }

    fn read_tap(&mut self, line: &str) -> bool {
        let point = pattern!(r"^(\s*)(not )?ok \d+(?: -)? ?(.*?)( ?# (?i:skip|todo).*)?$");
        if let Some(found) = point.captures(line) {
            let (skipped, failed) = (found.get(4).is_some(), found.get(2).is_some());
            if failed && !skipped {
                self.note_if_no_test(&found[3]);
                match self.tape_test.as_str() {
                    "" => self.tally.name_failure(&found[3]),
                    test => self.tally.name_failure(&format!("{test}: {}", &found[3])),
                }
            }
            match (skipped, failed) {
                _ if !found[1].is_empty() => {}
                (true, _) => self.points.add(0, 0, 1),
                (false, true) => self.points.add(0, 1, 0),
                (false, false) => self.points.add(1, 0, 0),
            }
        } else if line.starts_with("TAP version ") {
            self.open_streams += 1;
            self.end_points();
        } else if pattern!(r"^1\.\.\d+").is_match(line) {
            self.has_plan = true;
            self.open_streams = self.open_streams.saturating_sub(1);
        } else if line == "    operator: fail" {
            // Once the code is right, tape does not get to this `t.fail()`.
            self.tally.note_extra_failures(1);
        } else if let Some(comment) = line.strip_prefix("# ") {
            self.tape_test.clear();
            if !comment.starts_with("Subtest") {
                self.tape_test.push_str(comment);
            }
        } else {
            return false;
        }
        true
    }

    fn read_counts(&mut self, line: &str) {
        let jest_or_vitest =
            pattern!(r"^(?:Tests: +(\d+ .*total)| +Tests {2}(\d+ .*\(\d+\)|no tests))$");
        let one_count = pattern!(
            r"^ {2}(\d+) (?:(passing) \(\w+\)|(failing|pending)|tests? (passed|failed|skipped|todo)|(known) failures?|(uncaught) exceptions?)$|^ +(\d+) (pass|fail|skip|todo)$"
        );
        if let Some(found) = jest_or_vitest.captures(line) {
            self.tally.add_list(&found[0]);
        } else if line.starts_with("  ✔ ") {
            self.ticks += 1;
        } else if let Some(found) = one_count.captures(line) {
            let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
            let count = parts.next().map_or(0, number);
            let kind = parts.next().unwrap_or("");
            self.in_mocha_failures = kind == "failing";
            let ticks = std::mem::take(&mut self.ticks);
            if kind == "failed" {
                self.tally.add(ticks, 0, 0);
            }
            if kind == "uncaught" {
                self.tally.note_extra_failures(count);
            }
            match kind {
                "passing" | "passed" | "pass" => self.tally.add(count, 0, 0),
                "failing" | "failed" | "fail" | "uncaught" => self.tally.add(0, count, 0),
                _ => self.tally.add(0, 0, count),
            }
        }
    }

    fn read_failure(&mut self, line: &str) {
        let failure = pattern!(
            r"^ {2}● (.+)$|^ FAIL {2}(.+ > .+)$|^ {2}[✘✖] \[fail\]: (.+?)(?: Test failed via .*| Error thrown in test| Rejected promise returned by test)?$|^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$"
        );
        if let Some(found) = failure.captures(line) {
            let name = found
                .iter()
                .skip(1)
                .flatten()
                .next()
                .map_or("", |name| name.as_str());
            if name != "Console" {
                self.tally.name_failure(name);
            }
        } else if line == "✖ failing tests:" {
            self.in_node_failures = true;
        } else if let Some(found) = pattern!(r"^✖ (.+) \([\d.]+ms\)$")
            .captures(line)
            .filter(|_| self.in_node_failures)
        {
            self.note_if_no_test(&found[1]);
            self.tally.name_failure(&found[1]);
        } else if self.in_mocha_failures {
            self.read_mocha_name(line);
        }
    }

    /// node:test counts a file that fails outside its tests, and Mocha a hook.
    fn note_if_no_test(&mut self, name: &str) {
        let no_test = pattern!(
            r#"^\S+\.[cm]?[jt]sx?$|"(before|after) (all|each)" hook|^Uncaught error outside"#
        );
        if no_test.is_match(name) {
            self.tally.note_extra_failures(1);
        }
    }

    /// Mocha gives each suite of a name a line, and ends the name with a colon.
    fn read_mocha_name(&mut self, line: &str) {
        let name = match (
            pattern!(r"^ {2}\d+\) (.+)").captures(line),
            self.mocha_name.take(),
        ) {
            (Some(found), _) => found[1].to_owned(),
            (None, Some(start)) if line.starts_with("       ") => {
                format!("{start} {}", line.trim())
            }
            _ => return,
        };
        match name.strip_suffix(':') {
            Some(name) => {
                self.note_if_no_test(name);
                self.tally.name_failure(name);
            }
            None => self.mocha_name = Some(name).filter(|name| name.len() < 1000),
        }
    }
}
