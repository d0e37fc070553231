//! What a summary shows, as data that any language can put into words.

use serde::{Deserialize, Serialize};

/// What a summary shows and cannot show. It names a direction, never a winner.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Reading {
    /// What the data show.
    pub finding: Finding,
    /// What the interval and the test count as one observation.
    pub unit: Unit,
    /// How many such observations there are.
    pub units: usize,
    /// About how many would settle an open finding.
    pub needed: Option<Needed>,
    /// What the data cannot show.
    pub caveats: Vec<Caveat>,
}

/// What the data show about the candidate, at the 5% level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "StatsFinding"))]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// No pair has a value for both arms.
    NoData,
    /// One pair cannot tell a difference from chance.
    OnePair,
    /// Every unit is a tie. That is no proof that the arms are equal.
    Tied,
    /// Chance could explain the difference.
    Unclear,
    /// The candidate's value, or pass rate, is lower.
    Lower,
    /// The candidate's value, or pass rate, is higher.
    Higher,
}

/// What counts as one independent observation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// Each pair, as all are on one task.
    Pair,
    /// Each task, with its repeats averaged.
    Task,
}

/// What decided how many units there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    /// Their number was set ahead.
    Fixed,
    /// A rule stopped on seeing them, so intervals must be confidence sequences.
    Stopped,
}

/// The size of a new trial with an 80% chance to show a difference.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Needed {
    /// Pairs, or tasks where the task is the unit.
    pub units: usize,
    /// The difference that it would show: in the measure's own unit, or 0 to 1 for pass rates.
    pub delta: f64,
    /// Whether `delta` is the size observed. If that is too small to pursue, `delta` is 10% of the
    /// baseline, or 10 points of pass rate.
    pub observed: bool,
}

/// A limit on what may be concluded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Caveat {
    /// All pairs are on one task, so they say nothing of other tasks.
    OneTask,
    /// Under six units: no pass/fail result at all could reach the 5% level.
    TooFewToTest,
    /// Every delta is the same, so there is no spread to make an interval from, and the p-value is the sign test's.
    NoVariance,
    /// A few large deltas dominate, and the interval may cover less than 95%.
    Skewed,
    /// The candidate wins on most tasks but loses on average, or the reverse.
    TasksDisagree,
}

impl Reading {
    /// A reading that has only what follows from the number of pairs and tasks.
    pub(crate) fn open(units: &crate::pair::Units) -> Self {
        let finding = match units.len() {
            0 => Finding::NoData,
            1 => Finding::OnePair,
            _ if units.deltas.iter().all(|delta| *delta == 0.0) => Finding::Tied,
            _ => Finding::Unclear,
        };
        let caveats = if units.tasks == 1 {
            vec![Caveat::OneTask]
        } else {
            Vec::new()
        };
        Self {
            finding,
            unit: units.unit(),
            units: units.len(),
            needed: None,
            caveats,
        }
    }

    /// Names a direction if the test rejects equality, and says whether it did.
    pub(crate) fn settle(&mut self, p_value: f64, higher: bool) -> bool {
        let settled = p_value < crate::distributions::ALPHA;
        if settled {
            self.finding = if higher {
                Finding::Higher
            } else {
                Finding::Lower
            };
            self.needed = None;
        } else if matches!(self.finding, Finding::Higher | Finding::Lower) {
            self.finding = Finding::Unclear;
        }
        settled
    }
}
