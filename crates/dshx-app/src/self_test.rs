//! Proves that dshx works with the user's own DSH, against a scripted model on loopback.
//!
//! It needs no key, reads none of the user's DSH settings and leaves nothing behind.

mod advisor;
mod candidate;
mod expert;
mod fixture;
mod plain_turn;

use std::time::Instant;

use dsh_agent::{CancellationToken, LocalAgents, NotReady};
use futures_util::future::join_all;
use serde::Serialize;

use self::fixture::{Fault, Fixture};
use crate::App;

/// One thing that the self-test tries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// An ordinary turn of a chat, with the plugin loaded.
    PlainTurn,
    /// An agent that changes its tree, and nothing else.
    Candidate,
    /// An agent that reads its workspace, and nothing else.
    Expert,
    /// A consultation of the advisor from a chat.
    Advisor,
}

impl Step {
    /// Every step.
    pub const ALL: [Self; 4] = [
        Self::PlainTurn,
        Self::Candidate,
        Self::Expert,
        Self::Advisor,
    ];

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::PlainTurn => "plain_turn",
            Self::Candidate => "candidate",
            Self::Expert => "expert",
            Self::Advisor => "advisor",
        }
    }
}

/// What the self-test found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of the DSH that was tested.
    pub dsh_version: String,
    /// One for each step that was asked for, in that order.
    pub steps: Vec<StepReport>,
    /// A plain turn fails with the plugin, and ends well without it.
    pub breaks_chats: bool,
}

impl Report {
    /// Whether every step passed.
    pub fn passed(&self) -> bool {
        self.steps.iter().all(|step| step.passed)
    }
}

/// How one step went.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StepReport {
    /// Which.
    pub step: Step,
    /// Whether all that it tries worked.
    pub passed: bool,
    /// What was seen to work, or what did not.
    pub message: String,
    /// How long it took, while the other steps ran too.
    pub duration_ms: u64,
}

/// Runs the steps at once, on the `dsh` and with the variables of `agents`.
///
/// The plugin under test is the one in the running executable, which must therefore be `dshx`.
/// Fails if DSH is missing or too old, or if no scratch folder can be made.
pub async fn run(
    app: &App,
    agents: &LocalAgents,
    steps: &[Step],
    cancel: &CancellationToken,
) -> Result<Report, NotReady> {
    let fixture = Fixture::new(app, agents, cancel)?;
    let dsh_version = fixture.user.agents().dsh_version().await?;
    let mut report = Report {
        dsh_version,
        steps: Vec::new(),
        breaks_chats: false,
    };
    let timed = steps.iter().map(async |&step| {
        let started = Instant::now();
        (step, try_step(&fixture, step).await, started.elapsed())
    });
    for (step, outcome, duration) in join_all(timed).await {
        report.breaks_chats |= matches!(outcome, Err(Fault::BreaksChats(_)));
        report.steps.push(StepReport {
            step,
            passed: outcome.is_ok(),
            message: outcome.map_or_else(|fault| fault.to_string(), String::from),
            duration_ms: duration.as_millis().try_into().unwrap_or(u64::MAX),
        });
    }
    Ok(report)
}

async fn try_step(fixture: &Fixture, step: Step) -> Result<&'static str, Fault> {
    match step {
        Step::PlainTurn => plain_turn::run(fixture).await,
        Step::Candidate => candidate::run(fixture).await,
        Step::Expert => expert::run(fixture).await,
        Step::Advisor => advisor::run(fixture).await,
    }
}
