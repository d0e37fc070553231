//! One prompt given to several candidates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Adoption, Check, CheckStatus, Header, Notice, Run, State, Warnings};

/// A round, as it is stored and shown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Round {
    /// Its id, state and time.
    #[serde(flatten)]
    pub header: Header,
    /// What the user asked, masked.
    pub prompt: String,
    /// The folder that the agents started in, from the repository's root.
    pub folder: String,
    /// The git directory that holds the base and the captures.
    pub objects: String,
    /// The commit that every candidate began from.
    pub base: String,
    /// The files whose uncommitted changes are part of `base`.
    pub uncommitted: Vec<String>,
    /// How each candidate was prepared, bounded and checked.
    pub procedure: Procedure,
    /// The files that were copied into each tree, whose secrets are masked.
    pub copied: Vec<String>,
    /// The check on the untouched base.
    pub base_check: Check,
    /// The candidates, in the order given.
    #[serde(deserialize_with = "super::migrate::candidates")]
    pub candidates: Vec<Run>,
    /// The candidates' new tests, run on the base and on each other's work.
    #[serde(default)]
    pub cross_checks: Vec<CrossCheck>,
    /// Those tests are being run.
    #[serde(default)]
    pub is_cross_testing: bool,
    /// The labels that share first place; empty if there is a clear winner, or nobody is ranked.
    #[serde(default)]
    pub tied: Vec<String>,
    /// The rule that put first place ahead of the next; `None` if all tie or nobody is ranked.
    #[serde(default)]
    pub decided_by: Option<Decider>,
    /// A judge's view of the candidates that tie on checks.
    pub opinion: Option<Opinion>,
    /// What was adopted last.
    pub adoption: Option<Adoption>,
    /// What was adopted before that, oldest first.
    #[serde(default)]
    pub earlier_adoptions: Vec<Adoption>,
    /// The state that it had before it was adopted or taken up again.
    #[serde(default)]
    pub ended_as: Option<State>,
    /// The adopted rounds whose requests and replies the candidates were told.
    pub continues: Vec<String>,
    /// The DSH session whose chat it belongs to.
    pub session_id: Option<String>,
    /// What a reader should know, such as a check that already passed.
    #[serde(flatten)]
    pub warnings: Warnings,
    /// More that a reader should know, as values.
    #[serde(default)]
    pub notices: Vec<Notice>,
}

/// One candidate's new tests, run on other work than its own.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CrossCheck {
    /// The label of the candidate that wrote the tests.
    pub tests_of: String,
    /// The label of the candidate that they ran on, or `base`.
    pub on: String,
    /// What came of them. It is `not_run` where none of them could load.
    pub status: CheckStatus,
    /// The first of them that failed. On a candidate, only those that fail on the base too.
    #[serde(default)]
    pub failing: Vec<String>,
    /// The first of those that were left out, as they need their author's own names, wording or source.
    #[serde(default)]
    pub left_out: Vec<String>,
}

impl CrossCheck {
    /// What `on` says for the base.
    pub const BASE: &str = "base";

    /// Whether the tests found fault with what they ran on.
    pub fn counts_against(&self) -> bool {
        matches!(self.status, CheckStatus::Failed | CheckStatus::TimedOut)
    }
}

/// The rules of the ranking. Each breaks the ties of those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Decider {
    /// The better [`Grade`](super::Grade).
    Check,
    /// It completed.
    Completed,
    /// It changed something.
    Changed,
    /// It fails the new tests of fewer of its rivals.
    CrossTests,
    /// The judge's order.
    Judge,
}

impl Round {
    /// The candidate with this label.
    pub fn candidate(&self, label: &str) -> Option<&Run> {
        self.candidates.iter().find(|run| run.label == label)
    }

    /// The judge's view, unless the candidates have changed since.
    pub fn current_opinion(&self) -> Option<&Opinion> {
        self.opinion.as_ref().filter(|it| !it.is_outdated)
    }

    /// Drops what was found by holding the candidates against each other, as one has changed.
    pub fn forget_comparisons(&mut self) {
        self.cross_checks.clear();
        if let Some(opinion) = &mut self.opinion {
            opinion.is_outdated = true;
        }
    }

    /// How many of the others' sets of tests this candidate fails.
    pub fn cross_failures(&self, label: &str) -> usize {
        let cells = self.cross_checks.iter().filter(|cell| cell.on == label);
        cells.filter(|cell| cell.counts_against()).count()
    }

    /// The candidate ranked first; of several that tie, the first given.
    pub fn leader(&self) -> Option<&Run> {
        self.candidates.iter().find(|run| run.rank == Some(1))
    }
}

/// How a run is prepared, bounded and checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Procedure {
    /// The command that tells good work from bad.
    pub check: Option<String>,
    /// Globs of the files that go back to the base's version for the check.
    pub protect: Vec<String>,
    /// The command that prepares each tree.
    pub setup: Option<String>,
    /// Globs of the ignored files that are copied into each tree.
    pub copy: Vec<String>,
    /// The time that each agent has.
    pub timeout_ms: u64,
    /// The time that each setup and each check has.
    pub check_timeout_ms: u64,
    /// The US dollars after which an agent is stopped.
    pub max_cost_usd: Option<f64>,
    /// What the user chose for the sandbox.
    #[serde(default)]
    pub sandbox: SandboxChoice,
    /// Go on even if the check on the base says that the runs can show nothing.
    #[serde(default)]
    pub force: bool,
}

/// The user's changes to the default sandbox.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct SandboxChoice {
    /// Run without one.
    pub off: bool,
    /// Whether commands have the network; `None` leaves it to the agents and the base.
    pub network: Option<bool>,
    /// Further paths to read.
    pub allow_read: Vec<String>,
    /// Further paths to write.
    pub allow_write: Vec<String>,
}

/// A judge's ranking. It is an opinion, not a measurement.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Opinion {
    /// The judge, as a SPEC.
    pub judge: String,
    /// Labels, best first; empty if the judge failed.
    pub order: Vec<String>,
    /// Its reasons, or why it failed.
    pub reasons: String,
    /// What the judge cost, over all the times that it was asked.
    pub cost_usd: Option<f64>,
    /// A candidate has changed since, so it bears on no rank.
    #[serde(default)]
    pub is_outdated: bool,
}
