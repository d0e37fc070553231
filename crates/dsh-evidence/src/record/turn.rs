//! The steps by which a run's work came about.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AgentIdentity, CheckStatus, Failure, Grade, Outcome, Run, TestCounts};
use crate::Metrics;

/// One step of a run, which was captured and checked by itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "RunTurn"))]
#[serde(default)]
pub struct Turn {
    /// The follow-up that began it, masked; `None` for the record's own prompt.
    pub prompt: Option<String>,
    /// The agent that worked, as a SPEC.
    pub agent: Option<String>,
    /// Who worked, where that is known.
    pub identity: Option<AgentIdentity>,
    /// The user edited the files, and no agent ran.
    pub by_hand: bool,
    /// When it began, in milliseconds since the Unix epoch.
    pub started_ms: Option<u64>,
    /// How the agent ended; `None` while it works.
    pub outcome: Option<Outcome>,
    /// Why it did not complete.
    pub failure: Option<Failure>,
    /// The agent's last words; `None` in the turn whose words are the run's `reply`.
    pub reply: Option<String>,
    /// The commit that holds all the work up to its end.
    pub capture: Option<String>,
    /// What came of the check on that commit.
    pub check: CheckStatus,
    /// What the test runner counted.
    pub tests: Option<TestCounts>,
    /// What its checks amount to.
    pub grade: Option<Grade>,
    /// What this turn alone took.
    pub metrics: Metrics,
    /// The sessions that it was logged in, the agent's own first.
    pub session_ids: Vec<String>,
}

impl Run {
    /// Lists the turn of a run that has ended and was never revised, from the run's own fields.
    pub fn record_first_turn(&mut self) {
        if self.outcome.is_none() || self.turns.len() > 1 {
            return;
        }
        self.turns = vec![self.as_turn()];
    }

    /// A run of one turn, as that turn.
    pub fn as_turn(&self) -> Turn {
        Turn {
            agent: Some(self.agent.clone()),
            identity: self.identity.clone(),
            started_ms: self.started_ms,
            outcome: self.outcome,
            failure: self.failure.clone(),
            capture: self.capture.clone(),
            check: self.check.status,
            tests: self.check.tests,
            grade: self.grade,
            metrics: self.metrics.clone(),
            session_ids: self.session_ids.clone(),
            ..Turn::default()
        }
    }

    /// The number, from 1, of the turn whose work and verdict are the run's. It is the last, unless
    /// a follow-up did not complete.
    pub fn standing_turn(&self) -> usize {
        let stands = |turn: &Turn| turn.capture == self.capture && turn.outcome == self.outcome;
        self.turns.iter().rposition(stands).unwrap_or(0) + 1
    }

    /// The turn with this number, from 1.
    pub fn turn(&self, number: usize) -> Option<&Turn> {
        self.turns.get(number.checked_sub(1)?)
    }

    /// What users call that turn, such as `a@2`.
    pub fn turn_name(&self, number: usize) -> String {
        format!("{}@{number}", self.label)
    }

    /// Whether its work ends in edits of the user's that no check has seen.
    pub fn has_unchecked_edits(&self) -> bool {
        let standing = self.turn(self.standing_turn());
        standing.is_some_and(|turn| turn.by_hand && turn.check == CheckStatus::NotRun)
    }
}
