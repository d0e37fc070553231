//! Two sessions, figure by figure.

use serde::Serialize;
use serde::ser::Serializer;

use super::{Session, Summary};
use crate::record::{Changes, Run};

/// One figure of two sessions. Differences are candidate minus baseline.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Delta {
    /// The first session's.
    pub baseline: Option<f64>,
    /// The second session's.
    pub candidate: Option<f64>,
    /// The difference, if both are known.
    pub absolute: Option<f64>,
    /// The difference as a percentage of a baseline above zero.
    pub percent: Option<f64>,
}

/// Two recorded sessions, subagents included. They have no check, so there is no winner.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The first session.
    pub baseline: Side,
    /// The second session.
    pub candidate: Side,
    /// By the figure's name, in the order of display.
    #[serde(serialize_with = "as_object")]
    pub deltas: Vec<(&'static str, Delta)>,
    /// What the changes leave out.
    pub note: &'static str,
}

/// One session of a [`Comparison`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// Its figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// What `write` and `edit` changed.
    pub changes: Changes,
}

fn as_object<S: Serializer>(deltas: &[(&str, Delta)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(deltas.iter().copied())
}

fn figures(run: &Run) -> [(&'static str, Option<f64>); 14] {
    let (metrics, tokens) = (&run.metrics, &run.metrics.tokens);
    let known_files = Some(run.changes.files).filter(|_| !run.changes.is_unknown());
    let count = |name, count: Option<u64>| (name, count.map(|count| count as f64));
    [
        count("wall_ms", metrics.wall_ms),
        count("tokens", tokens.total()),
        count("input_tokens", tokens.input),
        count("cached_tokens", tokens.cached),
        count("cache_write_tokens", tokens.cache_write),
        count("output_tokens", tokens.output),
        count("reasoning_tokens", tokens.reasoning),
        ("cost_usd", metrics.cost_usd),
        count("steps", metrics.steps),
        count("tool_calls", metrics.tool_calls),
        count("retries", metrics.retries),
        count("tool_errors", metrics.tool_errors),
        count("command_failures", metrics.command_failures),
        count("files_edited", known_files),
    ]
}

impl Comparison {
    /// Compares two loaded sessions.
    pub fn new(baseline: Session, candidate: Session) -> Self {
        let pairs = figures(&baseline.run)
            .into_iter()
            .zip(figures(&candidate.run));
        let deltas = pairs.map(|((name, baseline), (_, candidate))| {
            let absolute = candidate
                .zip(baseline)
                .map(|(candidate, baseline)| candidate - baseline);
            let percent = absolute
                .zip(baseline.filter(|&base| base > 0.0))
                .map(|(change, base)| 100.0 * change / base);
            (
                name,
                Delta {
                    baseline,
                    candidate,
                    absolute,
                    percent,
                },
            )
        });
        let side = |session: Session| Side {
            summary: session.summary,
            changes: session.run.changes,
        };
        Self {
            deltas: deltas.collect(),
            baseline: side(baseline),
            candidate: side(candidate),
            note: "Changes are those of the write and edit tools. Edits made through the shell are not among them.",
        }
    }
}
