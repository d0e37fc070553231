//! One run of a trial: in its cell of the grid, and opened.

use std::sync::Arc;

use dsh_evidence::record::trial::{Slot, Standing};
use dsh_evidence::record::{Check, CheckVerdict, Confinement, Outcome, Phase, Run, TestCounts};
use dsh_evidence::{SpanKind, text};
use dsh_report::web::{self, DiffFile};
use dsh_words::TrialFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::features::panel::Panel;
use crate::frame::{Error, Language, Result, blocking};

const MAX_ACTIVITY_CHARS: usize = 160;
const MAX_FAILING: usize = 3;

#[derive(Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "TrialRunState")]
pub(in crate::features::panel) enum RunState {
    Waiting,
    Working {
        phase: Phase,
        tool_calls: u64,
        /// Its latest tool call.
        activity: String,
    },
    Saved {
        standing: Standing,
        is_stopped: bool,
        verdict: CheckVerdict,
        wall_ms: Option<u64>,
        /// `None` in a large grid.
        facts: Option<Box<RunFacts>>,
    },
}

#[derive(Clone, PartialEq, Serialize, TS)]
#[ts(rename = "TrialRunFacts")]
pub(in crate::features::panel) struct RunFacts {
    check: TrialCheck,
    own_check: Option<TrialCheck>,
    confinement: Option<Confinement>,
    warnings: Vec<String>,
    failure: Option<String>,
    /// Its session, if DSH has it.
    session: Option<String>,
}

/// A check without its output, since every answer carries all runs.
#[derive(Clone, PartialEq, Serialize, TS)]
struct TrialCheck {
    tests: Option<TestCounts>,
    exit_code: Option<i32>,
    /// The first of them.
    failing: Vec<String>,
}

#[derive(Deserialize, TS)]
pub(in crate::features::panel) struct TrialRunRef {
    id: String,
    block: u32,
    arm: usize,
}

#[derive(Serialize, TS)]
pub(in crate::features::panel) struct OpenedRun {
    state: RunState,
    prompt: String,
    reply: String,
    tokens: Option<u64>,
    cost_usd: Option<f64>,
    tool_calls: Option<u64>,
    files: Vec<DiffFile>,
    is_diff_cut: bool,
    check_output: String,
}

impl Panel {
    pub(in crate::features::panel) async fn run(
        self: Arc<Self>,
        asked: TrialRunRef,
    ) -> Result<OpenedRun> {
        blocking(move || {
            let (entry, trial) = self.archive().trial(&asked.id)?;
            let (block, arm) = (asked.block, asked.arm);
            let slot = Slot { block, arm };
            let (Some(made), Some(task)) =
                (trial.load_run(&entry, slot)?, trial.design.task(block))
            else {
                let run = trial.design.run_name(slot);
                return Err(Error::new(TrialFact::RunNotMade { run }));
            };
            let (run, language) = (made.run, self.host.language());
            Ok(OpenedRun {
                state: RunState::saved(&run, true, language),
                prompt: task.prompt.clone(),
                tokens: run.metrics.tokens.total(),
                cost_usd: run.metrics.cost_usd,
                tool_calls: run.metrics.tool_calls,
                files: web::diff_files(&run.changes.diff),
                is_diff_cut: run.changes.diff_truncated,
                check_output: text::terminal(&run.check.message().on_page(language)).to_string(),
                reply: run.reply,
            })
        })
        .await
    }
}

impl RunState {
    pub fn working(run: &Run) -> Self {
        let mut spans = run.timeline.iter();
        let call = spans.rfind(|span| span.kind == SpanKind::Tool);
        let activity = call.map(|call| format!("{} {}", call.name, call.gist()));
        Self::Working {
            phase: run.phase,
            tool_calls: run.metrics.tool_calls.unwrap_or(0),
            activity: text::one_line(&activity.unwrap_or_default(), MAX_ACTIVITY_CHARS),
        }
    }

    pub fn saved(run: &Run, with_facts: bool, language: Language) -> Self {
        Self::Saved {
            standing: Standing::of(run),
            is_stopped: run.outcome == Some(Outcome::Cancelled),
            verdict: run.verdict(),
            wall_ms: run.metrics.wall_ms,
            facts: with_facts.then(|| RunFacts::of(run, language).into()),
        }
    }
}

impl RunFacts {
    fn of(run: &Run, language: Language) -> Self {
        let failure = run.failure.as_ref();
        let session = run.session_ids.first();
        Self {
            check: TrialCheck::of(&run.check),
            own_check: run.own_check.as_ref().map(TrialCheck::of),
            confinement: run.confinement.clone(),
            warnings: run.warnings.on_page(&run.notices, language),
            failure: failure.map(|failure| failure.message.on_page(language)),
            session: session
                .filter(|id| dsh_evidence::session::is_run_of_dshx(id))
                .cloned(),
        }
    }
}

impl TrialCheck {
    fn of(check: &Check) -> Self {
        Self {
            tests: check.tests,
            exit_code: check.exit_code,
            failing: check.first_failing(MAX_FAILING).0.to_vec(),
        }
    }
}
