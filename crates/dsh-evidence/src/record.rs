//! The versioned records that the terminal, reports and the web client all render.

mod adoption;
mod confinement;
mod conversation;
mod identity;
mod messages;
mod migrate;
mod round;
mod run;
pub mod trial;
mod turn;
mod verdict;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use adoption::{Adoption, AdoptionKind};
pub use confinement::{Confined, Confinement, Exposure, SandboxKind, SharedConfinement, exposures};
pub use conversation::{Prompt, RouteShare};
pub use dsh_words::Notice;
pub use identity::AgentIdentity;
pub use messages::{Notes, Warnings};
pub use round::{CrossCheck, Decider, Opinion, Procedure, Round, SandboxChoice};
pub use run::{
    Changes, Check, CheckStatus, Failure, FailureKind, FileChange, Grade, Outcome, Phase, Run,
    TestCounts,
};
pub use trial::Trial;
pub use turn::Turn;
pub use verdict::{CheckVerdict, Place};

/// The format of the records that this release writes.
pub const VERSION: u32 = 2;

/// What a record holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// One prompt given to several candidates.
    #[default]
    Round,
    /// Arms that each run on the same tasks, equally often.
    Trial,
}

/// How far a record has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Agents or checks are at work.
    #[default]
    Running,
    /// Every run has ended.
    Finished,
    /// The user stopped it. What had been done is kept.
    Cancelled,
    /// dshx died while it ran. What had been captured is kept.
    Interrupted,
    /// A trial ran to its end, and some of its runs had no fair chance.
    Invalid,
    /// A trial reached its cap on money. What had been done is kept.
    CostLimit,
    /// One candidate became a commit.
    Adopted,
    /// The user dropped it.
    Discarded,
}

/// The fields that every record has at its top level.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Header {
    /// The record's format.
    #[serde(deserialize_with = "migrate::version")]
    pub version: u32,
    /// Its id.
    pub id: String,
    /// What it holds.
    pub kind: Kind,
    /// How far it has come.
    pub state: State,
    /// When it began, in milliseconds since the Unix epoch.
    pub created_ms: u64,
    /// The start of the prompt, or the suite's name.
    pub title: String,
    /// The root of the folder that it ran on.
    pub repository: String,
    /// The release that wrote it.
    pub dshx_version: String,
}

macro_rules! display_as_json_word {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.serialize(formatter)
            }
        }
    )*};
}
display_as_json_word!(
    Kind,
    State,
    Outcome,
    Phase,
    CheckStatus,
    Grade,
    Decider,
    SandboxKind,
    Confined
);
