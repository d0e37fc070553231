//! What pytest and unittest print.

use crate::project::output::{Counter, Tally, number};
use crate::project::pattern;

#[derive(Default)]
pub(super) struct Counts {
    tally: Tally,
    /// unittest's total, while the line that divides it is awaited.
    ran: Option<u64>,
    /// Inside pytest's report of failures, which quotes what the tests printed.
    in_report: bool,
    /// pytest sessions that have begun and not ended.
    open_sessions: u64,
}

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        let summary = pattern!(
            r"^(?:=+ )?((?:\d+ [a-z ]+, )*\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun|subtests \w+)|no tests ran) in [\d.]+ ?s"
        );
        if pattern!(r"^=+ test session starts =+$").is_match(line) {
            self.open_sessions += 1;
        } else if pattern!(r"^=+ .* in [\d.]+ ?s.* =+$|^Results \([\d.]+s").is_match(line) {
            self.open_sessions = self.open_sessions.saturating_sub(1);
        }
        if pattern!(r"^_+ ERROR (at teardown of|collecting) |^SUBFAIL").is_match(line) {
            self.tally.note_extra_failures(1);
        }
        if pattern!(r"^=+ (FAILURES|ERRORS) =+$").is_match(line) {
            self.in_report = true;
        } else if line.contains("= short test summary info =") {
            self.in_report = false;
        } else if let Some(found) = summary.captures(line) {
            self.tally.add_list(&found[1]);
            self.in_report = false;
        } else if self.in_report {
            // unittest's counts, printed by a test, are not the check's.
        } else if let Some(found) = pattern!(r"^Ran (\d+) tests? in [\d.]+s$").captures(line) {
            self.ran = Some(number(&found[1]));
        } else if let Some(ran) = self
            .ran
            .take_if(|_| pattern!(r"^(OK|FAILED|NO TESTS RAN)( \(|$)").is_match(line))
        {
            self.add_unittest(ran, line);
        } else if let Some(found) = pattern!(
            r"^(?:FAILED|ERROR|SUBFAIL.*?[)\]]) (\S+\.\w+(?:::[^\[]+?(?:\[.*?\])?)?)(?: - .*)?$"
        )
        .captures(line)
        {
            self.tally.name_failure(&found[1]);
        } else if let Some(found) = pattern!(r"^(?:FAIL|ERROR): (\w+) \(([\w.]+)\)").captures(line)
        {
            // Before Python 3.11 the brackets held only the class.
            match found[2].ends_with(&found[1]) {
                true => self.tally.name_failure(&found[2]),
                false => self
                    .tally
                    .name_failure(&format!("{}.{}", &found[2], &found[1])),
            }
        }
    }

    fn finish(mut self: Box<Self>) -> Tally {
        self.tally.add_unfinished(self.open_sessions);
        self.tally
    }
}

impl Counts {
    fn add_unittest(&mut self, ran: u64, verdict: &str) {
        let (mut failed, mut skipped) = (0_u64, 0_u64);
        for found in pattern!(r"([a-z][a-z ]*)=(\d+)").captures_iter(verdict) {
            match &found[1] {
                "skipped" | "expected failures" => {
                    skipped = skipped.saturating_add(number(&found[2]))
                }
                _ => failed = failed.saturating_add(number(&found[2])),
            }
        }
        // Each failing subtest is a failure, but their test ran once.
        let failed = failed.min(ran.saturating_sub(skipped).max(1));
        self.tally.add(
            ran.saturating_sub(failed).saturating_sub(skipped),
            failed,
            skipped,
        );
    }
}
