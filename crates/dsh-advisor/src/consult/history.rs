//! The record of a session's consultations.

use dsh_evidence::Tokens;
use dsh_words::Message;
use serde::{Deserialize, Serialize};

use super::{AdvisorVerdict, Trigger};
use crate::Reason;

/// The oldest runs beyond this are dropped; the budget's own count is not affected.
const MAX_RUNS: usize = 200;

/// How a consultation went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorRunStatus"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RunStatus {
    /// It is waiting for its turn, or under way.
    Running,
    /// It gave a verdict.
    Answered,
    /// Its verdict came after a new request of the user's, and was only logged.
    Stale,
    /// It gave no verdict.
    Failed,
    /// The user stopped it.
    Cancelled,
    /// It did not start or could not finish within the budget.
    OverBudget,
    /// DSH or dshx ended while it ran.
    Interrupted,
}

/// What a review did to the agent's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorReview"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Review {
    /// It was let through.
    Passed,
    /// The agent was sent back.
    SentBack,
    /// The concern remains, but the rounds are used up.
    Unresolved,
    /// It was delivered without a verdict.
    Unreviewed,
}

/// A tool call or a reply of the working agent, by which its row is found in the session's log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorStepMark"))]
#[non_exhaustive]
pub struct StepMark {
    /// When it was logged, in milliseconds since the Unix epoch.
    pub time_ms: u64,
    /// The id of the call; `None` for a reply.
    pub call: Option<String>,
}

/// One consultation, or one follow-up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorRun"))]
#[non_exhaustive]
pub struct AdvisorRun {
    /// Its number in the session, from 1.
    pub number: u32,
    /// Shared by a consultation and its follow-ups, such as `c1`.
    pub consultation_id: String,
    /// The session of the agent that was advised.
    pub session: String,
    /// That agent's turn.
    pub turn: u64,
    /// The step that it is about; `None` if it is about the turn's final answer.
    #[serde(default)]
    pub step: Option<StepMark>,
    /// If it came with a branch of a chat: the session in which it took place.
    #[serde(default)]
    pub inherited_from: Option<String>,
    /// What started it.
    pub trigger: Trigger,
    /// The agent's question, if it asked.
    pub question: Option<String>,
    /// The alarm's reasons, if one called it.
    pub reasons: Vec<Reason>,
    /// The profile used.
    pub profile: Option<String>,
    /// The model, as `PROVIDER/MODEL[@EFFORT]`.
    pub route: String,
    /// The advisor's tools.
    pub tools: Vec<String>,
    /// The advisor's own session.
    pub child_session_id: Option<String>,
    /// When it began, in milliseconds since the Unix epoch.
    pub started_ms: u64,
    /// How long it took.
    pub elapsed_ms: Option<u64>,
    /// How it went.
    pub status: RunStatus,
    /// Why there is no verdict.
    #[cfg_attr(feature = "ts", ts(skip))]
    pub error: Option<Message>,
    /// The verdict.
    pub verdict: Option<AdvisorVerdict>,
    /// What came of it, if it was a review.
    pub review: Option<Review>,
    /// The advisor's tokens alone.
    pub tokens: Tokens,
    /// Their price in US dollars, if the route has one.
    pub cost_usd: Option<f64>,
}

impl AdvisorRun {
    /// Only work that is sent back goes on after its review, so any other review ends the turn.
    pub(super) fn conclude(&mut self, review: Review) {
        self.review = Some(review);
        if review != Review::SentBack {
            self.step = None;
        }
    }

    /// Whether it may have cost money that no sum holds.
    pub(super) fn is_unpriced(&self) -> bool {
        let has_worked = self.tokens.total() > Some(0)
            || self.verdict.is_some()
            || self.status == RunStatus::Interrupted;
        has_worked && self.cost_usd.is_none()
    }
}

/// The runs of a session and its subagents, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct RunLog {
    pub runs: Vec<AdvisorRun>,
}

impl RunLog {
    /// Replaces the run of that number, or numbers a new one and adds it.
    pub fn put(&mut self, run: &mut AdvisorRun) {
        if let Some(old) = self.runs.iter_mut().find(|old| old.number == run.number) {
            return old.clone_from(run);
        }
        // Repeated refusals for lack of budget are stored once for each turn.
        let refusal = |run: &AdvisorRun| {
            (run.status == RunStatus::OverBudget && run.child_session_id.is_none())
                .then(|| (run.session.clone(), run.turn, run.trigger))
        };
        if refusal(run).is_some() && self.runs.last().and_then(refusal) == refusal(run) {
            return;
        }
        run.number = self.runs.last().map_or(1, |last| last.number + 1);
        if run.consultation_id.is_empty() {
            run.consultation_id = format!("c{}", run.number);
        }
        if self.runs.len() >= MAX_RUNS {
            self.runs.remove(0);
        }
        self.runs.push(run.clone());
    }

    /// The latest run of one of this agent's consultations that can be continued.
    /// An inherited one cannot: its advisor's session belongs to the original chat.
    pub fn to_follow_up(&self, session: &str, id: &str) -> Option<&AdvisorRun> {
        self.runs.iter().rfind(|run| {
            run.session == session
                && run.child_session_id.is_some()
                && run.inherited_from.is_none()
                && (id == "last" || run.consultation_id == id)
        })
    }
}
