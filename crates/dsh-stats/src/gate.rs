//! Conditions on a summary that a user states ahead of a trial.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Finding, NumberSummary, PassSummary};

/// Either kind of summary.
#[derive(Debug, Clone, Copy)]
pub enum Summary<'a> {
    /// A measurement, of which less is better.
    Numbers(&'a NumberSummary),
    /// Pass rates, of which more is better.
    Passes(&'a PassSummary),
}

/// A condition under which a comparison fails.
///
/// | Form | Trips when |
/// |---|---|
/// | `MEASURE worse` | the test shows a lower pass rate, or a higher measurement |
/// | `MEASURE not-better` | the test does not show the opposite |
/// | `MEASURE[.FIGURE] OP NUMBER[%]` | the comparison holds; `OP` is `<`, `<=`, `>` or `>=` |
///
/// A figure is `delta` (the default), `median`, `low` or `high` (the ends of the interval), `p`,
/// `baseline` or `candidate`. `%` means percent of the baseline's mean, or points of pass rate.
/// The caller gives meaning to the measure's name.
///
/// ```
/// use dsh_stats::{Gate, NumberSummary, Pair, Summary};
///
/// let tokens = NumberSummary::of(&[(100.0, 130.0), (200.0, 220.0)].map(Pair::from));
/// let gate: Gate = "tokens > 10%".parse()?;
/// assert!(gate.judge(Some(Summary::Numbers(&tokens))).failed);
/// # Ok::<(), dsh_stats::GateError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Gate {
    text: String,
    measure: String,
    rule: Rule,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    Worse,
    NotBetter,
    Threshold {
        figure: Figure,
        above: bool,
        or_equal: bool,
        limit: f64,
        percent: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Figure {
    Delta,
    Median,
    Low,
    High,
    P,
    Baseline,
    Candidate,
}

/// A gate that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot read the condition {text:?}: {problem}")]
pub struct GateError {
    text: String,
    problem: &'static str,
}

/// What became of a gate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GateOutcome {
    /// The condition as the user wrote it.
    pub condition: String,
    /// Whether it tripped. A gate that the data cannot decide fails, so that CI never passes blind.
    pub failed: bool,
    /// The figure that decided it, in percent if the condition is; for `worse` and `not-better`
    /// the p-value. Absent if the data do not give that figure.
    pub value: Option<f64>,
    /// The arm that was held against the baseline, where there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arm: Option<String>,
}

impl Gate {
    /// The name of the measure in lower case, or empty if the condition starts without one.
    pub fn measure(&self) -> &str {
        &self.measure
    }

    /// Applies the gate to its measure's summary, if there is one.
    pub fn judge(&self, summary: Option<Summary<'_>>) -> GateOutcome {
        let decided = summary.and_then(|summary| self.decide(summary));
        GateOutcome {
            condition: self.text.clone(),
            failed: decided.is_none_or(|(failed, _)| failed),
            value: decided.map(|(_, value)| value),
            arm: None,
        }
    }

    fn decide(&self, summary: Summary<'_>) -> Option<(bool, f64)> {
        let (finding, better, worse) = match summary {
            Summary::Numbers(numbers) => (numbers.reading.finding, Finding::Lower, Finding::Higher),
            Summary::Passes(passes) => (passes.reading.finding, Finding::Higher, Finding::Lower),
        };
        match self.rule {
            Rule::Worse => Some((finding == worse, Figure::P.of(summary)?)),
            Rule::NotBetter => Some((finding != better, Figure::P.of(summary)?)),
            Rule::Threshold {
                figure,
                above,
                or_equal,
                limit,
                percent,
            } => {
                let value = figure.of(summary)?;
                let value = match summary {
                    Summary::Numbers(numbers) if percent && figure != Figure::P => {
                        numbers.percent_of_baseline(value)?
                    }
                    _ if percent => 100.0 * value,
                    _ => value,
                };
                // 7 of 100 is 7.000000000000001%, and must not trip `> 7%`.
                let equal = (value - limit).abs() <= 1e-12 * limit.abs();
                Some((
                    if equal {
                        or_equal
                    } else {
                        (value > limit) == above
                    },
                    value,
                ))
            }
        }
    }
}

impl Figure {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "" | "delta" | "mean" | "mean_delta" => Self::Delta,
            "median" | "median_delta" => Self::Median,
            "low" | "ci95.low" => Self::Low,
            "high" | "ci95.high" => Self::High,
            "p" | "p_value" => Self::P,
            "baseline" => Self::Baseline,
            "candidate" => Self::Candidate,
            _ => return None,
        })
    }

    fn of(self, summary: Summary<'_>) -> Option<f64> {
        let (delta, median, ci95, p, baseline, candidate) = match summary {
            Summary::Numbers(s) => (
                s.mean_delta,
                s.median_delta,
                s.ci95,
                s.p_value,
                s.baseline.mean,
                s.candidate.mean,
            ),
            Summary::Passes(s) => (
                s.mean_delta,
                None,
                s.ci95,
                s.p_value,
                s.baseline.rate,
                s.candidate.rate,
            ),
        };
        match self {
            Self::Delta => delta,
            Self::Median => median,
            Self::Low => ci95.map(|[low, _]| low),
            Self::High => ci95.map(|[_, high]| high),
            Self::P => p,
            Self::Baseline => baseline,
            Self::Candidate => candidate,
        }
    }
}

impl FromStr for Gate {
    type Err = GateError;

    fn from_str(text: &str) -> Result<Self, GateError> {
        let text = text.trim();
        let (measure, rule) = parse(&text.to_lowercase()).map_err(|problem| GateError {
            text: text.to_owned(),
            problem,
        })?;
        Ok(Self {
            text: text.to_owned(),
            measure,
            rule,
        })
    }
}

fn parse(text: &str) -> Result<(String, Rule), &'static str> {
    let Some((subject, limit)) = text.split_once(['<', '>']) else {
        let (measure, rule) = [
            ("not-better", Rule::NotBetter),
            ("not better", Rule::NotBetter),
            ("worse", Rule::Worse),
        ]
        .into_iter()
        .find_map(|(word, rule)| Some((text.strip_suffix(word)?, rule)))
        .ok_or("write it like `check worse`, `check not-better` or `tokens > 10%`")?;
        return Ok((
            measure.trim_end_matches([' ', ':', '.', '=']).to_owned(),
            rule,
        ));
    };
    let subject = subject.trim();
    let (measure, figure) = match (Figure::named(subject), subject.split_once('.')) {
        (Some(figure), _) => ("", Some(figure)),
        (None, Some((measure, figure))) => (measure, Figure::named(figure)),
        (None, None) => (subject, Some(Figure::Delta)),
    };
    let number = limit.strip_prefix('=').unwrap_or(limit).trim();
    let digits = number.strip_suffix('%').unwrap_or(number).trim_end();
    let rule = Rule::Threshold {
        figure: figure
            .ok_or("the figure must be delta, median, low, high, p, baseline or candidate")?,
        above: text.contains('>'),
        or_equal: limit.starts_with('='),
        limit: (digits.parse().ok().filter(|limit: &f64| limit.is_finite()))
            .ok_or("the limit must be a number such as 0.05, -200 or 10%")?,
        percent: number.ends_with('%'),
    };
    Ok((measure.to_owned(), rule))
}

impl fmt::Display for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
