//! Reviews as a gate for a pull request: whether it may pass, as Markdown or SARIF.

mod markdown;
mod sarif;

use std::path::Path;

use serde::Serialize;

use crate::answer::{Envelope, Finding, Located, Severity, Verdict};
use crate::location::{Locator, Place};
use crate::outcome::Consultation;

/// What a gate decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Every reviewer read the whole change, and found nothing severe enough.
    Passed,
    /// A finding is at least as severe as the gate allows.
    Failed,
    /// There is no such finding, but a reviewer gave no answer, could not tell, or did not read everything.
    Incomplete,
}

/// The reviews of one change.
#[derive(Debug)]
pub struct Gate<'a> {
    reviews: &'a [Consultation],
    fail_on: Severity,
    /// Worst first.
    findings: Vec<Placed<'a>>,
}

#[derive(Debug)]
struct Placed<'a> {
    finding: &'a Finding,
    role: &'a str,
    /// Its file, with the line only if the file has it.
    place: Option<Place>,
}

impl<'a> Gate<'a> {
    /// A gate that fails on a finding of `fail_on` or worse.
    pub fn new(reviews: &'a [Consultation], fail_on: Severity, workspace: &Path) -> Self {
        let locator = Locator::new(workspace, &[]);
        let mut findings = Vec::new();
        for review in reviews {
            for finding in review.envelope.iter().flat_map(Envelope::findings) {
                let (located, place) = locator.locate(&finding.location);
                let has_line = |line: &u64| *line > 0 && located == Located::Found;
                let place = place.map(|Place { path, line }| Place {
                    path,
                    line: line.filter(has_line),
                });
                findings.push(Placed {
                    finding,
                    role: &review.role,
                    place,
                });
            }
        }
        findings.sort_by_key(|placed| placed.finding.severity);
        Self {
            reviews,
            fail_on,
            findings,
        }
    }

    /// What it decides.
    pub fn decision(&self) -> Decision {
        if self.failing() > 0 {
            Decision::Failed
        } else if self.gaps().is_empty() {
            Decision::Passed
        } else {
            Decision::Incomplete
        }
    }

    /// The decision and its reason, in one line.
    pub fn headline(&self) -> String {
        let (fail_on, count) = (self.fail_on, self.failing());
        match self.decision() {
            Decision::Passed => format!("The review passes: no finding is {fail_on} or worse."),
            Decision::Failed if count == 1 => {
                format!("The review fails: 1 finding is {fail_on} or worse.")
            }
            Decision::Failed => {
                format!("The review fails: {count} findings are {fail_on} or worse.")
            }
            Decision::Incomplete => "The review is incomplete, so it does not pass.".into(),
        }
    }

    fn failing(&self) -> usize {
        let severities = self.findings.iter().map(|placed| placed.finding.severity);
        severities
            .filter(|severity| *severity <= self.fail_on)
            .count()
    }

    /// Why the reviews do not vouch for the whole change.
    fn gaps(&self) -> Vec<String> {
        let gap_of = |review: &Consultation| {
            let unread = review.meta.coverage.as_ref().and_then(|it| it.gap(true));
            let gap = match &review.envelope {
                Some(Envelope::Reviewer(answer)) => unread.or_else(|| {
                    (answer.verdict == Verdict::Uncertain).then(|| "It could not tell.".into())
                })?,
                Some(_) => "It is no reviewer.".into(),
                None => format!("No answer: {}", review.error.as_deref().unwrap_or_default()),
            };
            Some(format!("{}: {gap}", review.role))
        };
        match self.reviews {
            [] => vec!["Nobody was asked.".into()],
            reviews => reviews.iter().filter_map(gap_of).collect(),
        }
    }
}
