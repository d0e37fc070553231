//! Readings in plain English.

use crate::{Caveat, Finding, NumberSummary, PassSummary, Reading, Unit};

impl NumberSummary {
    /// The finding and what would settle it, in English. `amount` writes a value that is not
    /// negative, with its unit. Caveats are worded apart, as several measures often share them.
    pub fn explain(&self, amount: impl Fn(f64) -> String) -> String {
        let reading = &self.reading;
        let Some(delta) = self.mean_delta else {
            return NO_DATA.to_owned();
        };
        let size = format!("{} {}", amount(delta.abs()), direction(delta));
        let range = match self.ci95 {
            Some([low, high]) if low < high => {
                format!("; the data fit {}", range(low, high, &amount))
            }
            _ => String::new(),
        };
        let finding = match reading.finding {
            Finding::NoData => NO_DATA.to_owned(),
            Finding::OnePair if delta == 0.0 => format!("The arms tied. {ONE_PAIR}"),
            Finding::OnePair => format!("The candidate was {size}. {ONE_PAIR}"),
            Finding::Tied => format!(
                "The arms tied in all {}.",
                count(reading.units, reading.unit)
            ),
            Finding::Unclear if delta == 0.0 => format!("The arms were level on average{range}."),
            Finding::Unclear => {
                format!("The candidate was {size} on average, which chance could explain{range}.")
            }
            Finding::Lower | Finding::Higher => {
                format!("The candidate was {size} on average, more than chance explains{range}.")
            }
        };
        finding + &advice(reading, &amount)
    }
}

impl PassSummary {
    /// The finding and what would settle it, in English.
    pub fn explain(&self) -> String {
        let reading = &self.reading;
        let Some([low, high]) = self.ci95 else {
            return NO_DATA.to_owned();
        };
        let points = |rate: f64| match format!("{:.0}", 100.0 * rate).as_str() {
            "1" => "1 point".to_owned(),
            "0" if rate > 0.0 => "under 1 point".to_owned(),
            rounded => format!("{rounded} points"),
        };
        let range = format!("the data fit a pass rate {}", range(low, high, &points));
        let score = format!(
            "The candidate was ahead in {} and behind in {} of {}",
            self.candidate_ahead,
            self.baseline_ahead,
            count(reading.units, reading.unit)
        );
        let finding = match reading.finding {
            Finding::NoData => NO_DATA.to_owned(),
            Finding::OnePair => ONE_PAIR.to_owned(),
            Finding::Tied => format!(
                "The arms tied in all {}, which does not prove them equal; {range}.",
                count(reading.units, reading.unit)
            ),
            Finding::Unclear => format!("{score}, which chance could explain; {range}."),
            Finding::Lower | Finding::Higher => {
                format!("{score}, more than chance explains; {range}.")
            }
        };
        finding + &advice(reading, &points)
    }
}

impl Caveat {
    /// The caveat as an English sentence.
    pub fn explain(self) -> &'static str {
        match self {
            Self::OneTask => "All pairs are on one task, so they say nothing about other tasks.",
            Self::TooFewToTest => {
                "No difference in pass rate can be shown with under 6 pairs of one task, or under 6 tasks of several."
            }
            Self::NoVariance => {
                "Every delta is the same, so there is no spread to make an interval from, and the p-value is the sign test's."
            }
            Self::Skewed => {
                "A few large deltas dominate, so the interval may be too short; see the median too."
            }
            Self::TasksDisagree => {
                "The arm that is ahead on most tasks is behind on average; look at each task."
            }
        }
    }
}

const NO_DATA: &str = "No pair has a value for both arms.";
const ONE_PAIR: &str = "One pair cannot tell a difference from chance.";

fn direction(delta: f64) -> &'static str {
    if delta < 0.0 { "lower" } else { "higher" }
}

fn range(low: f64, high: f64, amount: &impl Fn(f64) -> String) -> String {
    let end = |value: f64| {
        if value == 0.0 {
            "equal".to_owned()
        } else {
            format!("{} {}", amount(value.abs()), direction(value))
        }
    };
    format!("anywhere from {} to {}", end(low), end(high))
}

fn count(units: usize, unit: Unit) -> String {
    let noun = match unit {
        Unit::Pair => "pair",
        Unit::Task => "task",
    };
    format!("{units} {noun}{}", if units == 1 { "" } else { "s" })
}

fn advice(reading: &Reading, amount: &impl Fn(f64) -> String) -> String {
    let Some(needed) = reading.needed else {
        return String::new();
    };
    let size = count(needed.units, reading.unit);
    if needed.observed {
        format!(" If the difference is as large as it looks, about {size} would settle it.")
    } else {
        format!(
            " About {size} would show a difference of {}.",
            amount(needed.delta)
        )
    }
}
