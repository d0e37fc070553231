//! One agent's work on one prompt: a candidate of a round, or a run of a trial.

use dsh_words::Message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::messages::StoredFailure;
use super::trial::Standing;
use super::{AgentIdentity, Confinement, Notice, Turn, Warnings};
use crate::redact::Redactor;
use crate::{Metrics, PriceSource, Span};

/// A candidate, or one run of a trial's arm.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Run {
    /// Its name within the record.
    pub label: String,
    /// The agent, as a SPEC.
    pub agent: String,
    /// The agent in parts; `None` where it is unknown or hidden.
    #[serde(default)]
    pub identity: Option<AgentIdentity>,
    /// The model that answered, where the agent tells.
    pub model: Option<String>,
    /// What it is doing.
    pub phase: Phase,
    /// How the agent ended; `None` until it has.
    pub outcome: Option<Outcome>,
    /// Why it did not complete.
    pub failure: Option<Failure>,
    /// When the agent started, in milliseconds since the Unix epoch.
    pub started_ms: Option<u64>,
    /// The agent's last words, masked and cut.
    pub reply: String,
    /// The check on its capture, under the base's tests and runner settings.
    pub check: Check,
    /// The check on its capture as it is; `None` if it changed no test or runner setting.
    #[serde(default)]
    pub own_check: Option<Check>,
    /// What the two checks amount to; `None` until they have run, and in records from before grades.
    #[serde(default)]
    pub grade: Option<Grade>,
    /// What it changed.
    pub changes: Changes,
    /// The subjects of the commits that the agent made itself; their changes are in `changes`.
    pub commits: Vec<String>,
    /// The existing tests, runner settings and protected files that it changed.
    pub protected_changed: Vec<String>,
    /// What it took over all its turns, subagents included.
    pub metrics: Metrics,
    /// Where the price behind its cost came from; `None` if that or the cost is unknown.
    #[serde(default)]
    pub price_source: Option<PriceSource>,
    /// Its place in a round, from 1. Candidates that tie share one, and nobody has one if nobody passed.
    pub rank: Option<u32>,
    /// The commit that holds its work, byte for byte.
    pub capture: Option<String>,
    /// Its turns, oldest first; empty until the first has ended.
    #[serde(default)]
    pub turns: Vec<Turn>,
    /// Its requests and tool calls.
    pub timeline: Vec<Span>,
    /// Spans that did not fit in `timeline`.
    pub timeline_omitted: u64,
    /// The sessions that the agent logged, its own first.
    pub session_ids: Vec<String>,
    /// What a reader should know, such as work that a commit cannot hold.
    #[serde(flatten)]
    pub warnings: Warnings,
    /// More that a reader should know, as values.
    #[serde(default)]
    pub notices: Vec<Notice>,
    /// What confined it; `None` if it never began, and in records from before the sandbox.
    #[serde(default)]
    pub confinement: Option<Confinement>,
    /// Its worktree, if that was kept.
    pub tree: Option<String>,
    /// The capture whose files `tree` was last given or seen to have, if not the first turn's.
    #[serde(default)]
    pub tree_capture: Option<String>,
    /// `tree` holds work that `capture` lacks, so only its owner should remove it.
    pub tree_has_unsaved_work: bool,
}

impl Run {
    /// Masks what the user typed to name its agents, and to follow up.
    pub fn mask_agent(&mut self, redactor: &Redactor) {
        self.agent = redactor.mask(&self.agent).into_owned();
        for turn in &mut self.turns {
            for text in turn.agent.iter_mut().chain(&mut turn.prompt) {
                *text = redactor.mask(text).into_owned();
            }
        }
        let of_turns = self.turns.iter_mut().flat_map(|turn| &mut turn.identity);
        for identity in self.identity.iter_mut().chain(of_turns) {
            identity.mask(redactor);
        }
    }

    /// It did work at a cost that is unknown, and so is in no sum.
    pub fn is_unpriced(&self) -> bool {
        let has_worked = Standing::of(self).is_scored() || self.metrics.tokens.total() > Some(0);
        has_worked && self.metrics.cost_usd.is_none()
    }

    /// It completed, and has a clean pass.
    pub fn passed(&self) -> bool {
        self.outcome == Some(Outcome::Completed)
            && self.check.status == CheckStatus::Passed
            && self.grade.is_none_or(|grade| grade == Grade::Clean)
    }
}

/// What a run's checks amount to, best first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// It passes under the base's tests and under its own, and runs no fewer tests than the base.
    Clean,
    /// It passes all of the base's tests, but its own fail or are fewer.
    BaseTestsOnly,
    /// It passes only with its own changes to tests or runner settings, which may be right.
    OwnTestsOnly,
    /// It fails, or passes only by running fewer tests.
    Failed,
}

/// The stages of a [`Run`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Its tree is being made and set up.
    #[default]
    Preparing,
    /// The agent is at work.
    Running,
    /// Its work is being stored.
    Capturing,
    /// The check is running.
    Checking,
    /// Nothing more will happen.
    Done,
}

/// How an agent ended. It says nothing of the quality of its work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It stopped by itself.
    #[default]
    Completed,
    /// It could not go on; see [`Failure`].
    Failed,
    /// Its time ran out.
    TimedOut,
    /// The user stopped it.
    Cancelled,
}

/// Why an agent did not complete.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(from = "StoredFailure", into = "StoredFailure")]
#[schemars(!from, !into)]
pub struct Failure {
    /// The cause, for programs.
    pub kind: FailureKind,
    /// The cause and the way out, for people.
    #[schemars(with = "String")]
    #[cfg_attr(feature = "ts", ts(as = "String"))]
    pub message: Message,
}

impl Failure {
    /// A failure of this kind. Of a provider's JSON, only the sentence is kept.
    pub fn new(kind: FailureKind, message: impl Into<Message>) -> Self {
        use FailureKind::{Auth, Overloaded, Provider, RateLimit, UnknownModel};
        let mut message = message.into();
        if matches!(
            kind,
            Auth | RateLimit | UnknownModel | Overloaded | Provider
        ) {
            message = message.edited(&crate::text::without_json);
        }
        Self { kind, message }
    }
}

/// The causes of a [`Failure`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The agent worked and gave up, as a command that exits with an error does.
    #[default]
    Agent,
    /// It ran out of time.
    Timeout,
    /// It ran out of tokens, turns or room for output.
    Limit,
    /// It passed its cap on money.
    Budget,
    /// The user stopped it.
    Cancelled,
    /// Its program is missing, or crashed before it did any work.
    Start,
    /// The provider refused the credentials, or there are none.
    Auth,
    /// The provider kept refusing for rate or quota.
    RateLimit,
    /// The provider does not know the model.
    UnknownModel,
    /// The provider is overloaded.
    Overloaded,
    /// The provider could not be reached, or failed in another way.
    Provider,
    /// Its tree could not be prepared or captured, or dshx died.
    Harness,
}

impl FailureKind {
    /// The agent had no fair chance, so the run is missing data rather than a loss.
    pub fn is_infrastructure(self) -> bool {
        !matches!(
            self,
            Self::Agent | Self::Timeout | Self::Limit | Self::Budget
        )
    }
}

/// The result of a check command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Check {
    /// What came of it.
    pub status: CheckStatus,
    /// The command's status, if it exited.
    pub exit_code: Option<i32>,
    /// How long it ran.
    pub duration_ms: Option<u64>,
    /// Its stdout and stderr, masked and cut in the middle; or why it did not run.
    pub output: String,
    /// `output` with its fact, where dshx wrote it; see [`Check::message`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub why_not_run: Option<Message>,
    /// What the test runner counted; `None` if it gave no counts.
    #[serde(default)]
    pub tests: Option<TestCounts>,
    /// The names of the first tests that failed.
    #[serde(default)]
    pub failing: Vec<String>,
    /// How many of the failures are no tests of their own, such as a failed teardown or subtest.
    #[serde(default)]
    pub extra_failures: u64,
    /// It ran a task's hidden tests in place of the base's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub has_hidden_tests: bool,
}

/// What a test runner counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TestCounts {
    /// Tests that passed.
    pub passed: u64,
    /// Tests that failed or broke.
    pub failed: u64,
    /// Tests that were left out.
    pub skipped: u64,
}

impl TestCounts {
    /// The tests that ran.
    pub fn ran(self) -> u64 {
        self.passed.saturating_add(self.failed)
    }
}

/// What came of a [`Check`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    /// It exited with 0, after the runner had run its tests.
    Passed,
    /// It ended in any other way.
    Failed,
    /// Its time ran out.
    TimedOut,
    /// There is no check, nothing to run it on, or it could not run.
    #[default]
    NotRun,
}

/// How a capture differs from its base.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Changes {
    /// Files changed.
    pub files: u64,
    /// Lines added.
    pub added: u64,
    /// Lines deleted.
    pub deleted: u64,
    /// The first of those files.
    pub paths: Vec<FileChange>,
    /// A unified diff for display, masked and cut. The exact patch is in the capture.
    pub diff: String,
    /// `diff` was cut.
    pub diff_truncated: bool,
    /// These are the edits that a session logged, and it also ran commands, whose edits no log has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub is_partial: bool,
}

impl Changes {
    /// Nothing was logged, yet something may have changed.
    pub fn is_unknown(&self) -> bool {
        self.is_partial && self.files == 0
    }
}

/// One changed file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FileChange {
    /// Its path from the repository's root.
    pub path: String,
    /// `added`, `modified`, `deleted` or `renamed`.
    pub status: String,
    /// Lines added; `None` for a binary file.
    pub added: Option<u64>,
    /// Lines deleted; `None` for a binary file.
    pub deleted: Option<u64>,
}
