//! What the web client shows of a round, ready to display.

use serde::Serialize;

use crate::Language;
use crate::view::checks::exposures;
use crate::view::diff;
use crate::view::ranking::{Conclusion, Ranking, is_winner};
use dsh_evidence::record::{CheckVerdict, Place, Round, Run};
use dsh_evidence::{Span, text};

pub use crate::view::cross::{CrossCell, CrossGrid, CrossRow};
pub use crate::view::diff::{DiffLine, DiffLineKind};
pub use crate::view::figures::Figures;
pub use crate::view::turns::{TurnView, remarks as turn_remarks};

const GIST_CHARS: usize = 200;

/// Who is first in a round, with the labels in capitals as on the cards.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Ruling {
    /// Who is first and by which rule, or why nobody is.
    pub ranking: String,
    /// Why first place is no proof of good work.
    pub caution: Option<String>,
    /// Where the confinement was less than full, or not the same for all.
    pub exposures: Vec<String>,
}

impl Ruling {
    /// `None` while the round runs.
    pub fn of(round: &Round, t: Language) -> Option<Self> {
        let mut round = round.clone();
        for run in &mut round.candidates {
            run.label = run.label.to_uppercase();
        }
        let ranking = Ranking::of(&round);
        let caution = match ranking.conclusion {
            Conclusion::Running => return None,
            Conclusion::Unchecked => Some(t.caution_unchecked()),
            Conclusion::NoCleanPass => Some(t.caution_unclean()),
            Conclusion::NoneCompleted | Conclusion::CheckDidNotRun | Conclusion::Passed => None,
        };
        Some(Self {
            ranking: ranking.sentence("", t),
            caution: caution.filter(|_| !ranking.leaders.is_empty()),
            exposures: exposures(&round.exposures(), t),
        })
    }
}

/// What a candidate's card shows besides its record.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CandidateView {
    /// What its checks show.
    pub verdict: CheckVerdict,
    /// `None` if nobody is ranked.
    pub place: Option<Place>,
    /// It is in first place with a clean pass.
    pub is_winner: bool,
    /// What it took.
    pub figures: Figures,
    /// One for each span of its timeline.
    pub spans: Vec<SpanView>,
}

impl CandidateView {
    /// The view of `run`, a candidate of `round`.
    pub fn of(run: &Run, round: &Round) -> Self {
        Self {
            verdict: run.verdict(),
            place: round.place(run),
            is_winner: is_winner(run),
            figures: Figures::of(&run.metrics),
            spans: run.timeline.iter().map(SpanView::of).collect(),
        }
    }
}

/// A request or a tool call, in one line.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SpanView {
    /// The argument that says most about it.
    pub gist: String,
    /// `None` until it ends.
    pub time: Option<String>,
}

impl SpanView {
    fn of(span: &Span) -> Self {
        let elapsed = span.end_ms.map(|end| end.saturating_sub(span.start_ms));
        Self {
            gist: text::one_line(&span.gist(), GIST_CHARS),
            time: elapsed.map(text::duration),
        }
    }
}

/// The numbered lines of a diff in git's form, with control characters made visible.
pub fn diff_lines(diff: &str) -> Vec<DiffLine> {
    let diff = text::terminal(diff);
    let files = diff::files(&diff, &[]).into_iter();
    files.flat_map(|file| file.lines).collect()
}

/// One file of a diff.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DiffFile {
    /// Its path.
    pub path: String,
    /// Its lines, as [`diff_lines`] gives them.
    pub lines: Vec<DiffLine>,
}

/// The files of a diff in git's form.
pub fn diff_files(diff: &str) -> Vec<DiffFile> {
    let diff = text::terminal(diff);
    let files = diff::files(&diff, &[]).into_iter().map(|file| DiffFile {
        path: file.path.to_owned(),
        lines: file.lines,
    });
    files.collect()
}
