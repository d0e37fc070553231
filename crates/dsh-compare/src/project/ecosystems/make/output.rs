//! What the runners behind a Makefile print: CTest, GoogleTest and prove.

use crate::project::output::{Counter, Tally, number};
use crate::project::pattern;

#[derive(Default)]
pub(super) struct Counts {
    ctest: Tally,
    google: Tally,
    prove: Tally,
    /// The failures that prove has listed, while its total is awaited.
    prove_failed: u64,
}

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        let ctest =
            pattern!(r"^ *\d+/\d+ Test +#\d+: (\S+) \.*(?: +|\*\*\*)(\w+(?: Run \(Disabled)?)");
        let google = pattern!(r"^\[ +(OK|FAILED|SKIPPED) +\] (\S+?),? .*?\(\d+ ms\)$");
        if let Some(found) = ctest.captures(line) {
            add(&mut self.ctest, &found[1], &found[2]);
        } else if let Some(found) = google.captures(line) {
            add(&mut self.google, &found[2], &found[1]);
        } else if let Some(found) = pattern!(r"^(\S+) +\(Wstat: .* Failed: (\d+)\)$").captures(line)
        {
            self.prove.name_failure(&found[1]);
            self.prove_failed = self.prove_failed.saturating_add(number(&found[2]));
        } else if let Some(found) = pattern!(r"^Files=\d+, Tests=(\d+), ").captures(line) {
            let failed = std::mem::take(&mut self.prove_failed);
            self.prove
                .add(number(&found[1]).saturating_sub(failed), failed, 0);
        }
    }

    fn finish(self: Box<Self>) -> Tally {
        // CTest quotes the output of a failing program, whose tests must not count twice.
        let mut total = match self.ctest.is_counted() {
            true => self.ctest,
            false => self.google,
        };
        total.absorb(self.prove);
        total
    }
}

fn add(tally: &mut Tally, name: &str, result: &str) {
    match result {
        "Passed" | "OK" => tally.add(1, 0, 0),
        "Skipped" | "SKIPPED" | "Not Run (Disabled" => tally.add(0, 0, 1),
        _ => {
            tally.add(0, 1, 0);
            tally.name_failure(name);
        }
    }
}
