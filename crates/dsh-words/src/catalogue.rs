//! Everything that the libraries have to say, by area.

use serde::{Deserialize, Serialize};

use crate::wording::{Surface, Worded};
use crate::{Items, Lines, Message, Notice};

mod acp;
mod adoption;
mod advisor;
mod agent;
mod arms;
mod caveat;
mod chat;
mod consult;
mod failure;
mod git;
mod init;
mod mcp;
mod panel;
mod revision;
mod round;
mod settings;
mod store;
mod suite;
mod trial;

pub use acp::AcpFact;
pub use adoption::AdoptionFact;
pub use advisor::AdvisorFact;
pub use agent::AgentFact;
pub use arms::ArmFact;
pub use caveat::CaveatFact;
pub use chat::ChatFact;
pub use consult::ConsultFact;
pub use failure::FailureFact;
pub use git::GitFact;
pub use init::InitFact;
pub use mcp::McpFact;
pub use panel::PanelFact;
pub use revision::RevisionFact;
pub use round::RoundFact;
pub use settings::SettingFact;
pub use store::StoreFact;
pub use suite::SuiteFact;
pub use trial::TrialFact;

macro_rules! areas {
    ($($(#[$about:meta])* $area:ident($type:ty),)*) => {
        /// What happened, with the values that it takes to say so.
        #[derive(Debug, Clone, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Fact {
            $($(#[$about])* $area($type),)*
        }

        impl Worded for Fact {
            fn words(&self, surface: Surface) -> String {
                match self {
                    $(Self::$area(fact) => fact.words(surface),)*
                }
            }
        }

        $(impl From<$type> for Message {
            fn from(fact: $type) -> Self {
                Fact::$area(fact).into()
            }
        })*
    };
}

areas! {
    /// Running an agent over the Agent Client Protocol.
    Acp(AcpFact),
    /// Adopting a candidate, and taking that back.
    Adoption(AdoptionFact),
    /// Why the advisor gave no verdict.
    Advisor(AdvisorFact),
    /// Why an agent cannot run.
    Agent(AgentFact),
    /// Named agents, and how arms differ.
    Arm(ArmFact),
    /// What a reader should know of an agent.
    Caveat(CaveatFact),
    /// Rounds in a chat.
    Chat(ChatFact),
    /// Why an expert gave no answer, or what its answer lacks.
    Consult(ConsultFact),
    /// Why a run ended before its work was done.
    Failure(FailureFact),
    /// What joins other facts.
    General(GeneralFact),
    /// The repository and its worktrees.
    Git(GitFact),
    /// Finding and proving a project's check.
    Init(InitFact),
    /// Serving a host over the Model Context Protocol.
    Mcp(McpFact),
    /// What a record holds for programs to read.
    Notice(Notice),
    /// The Compare panel's forms, and deleting a record.
    Panel(PanelFact),
    /// Working with a result: checking it again, revising it, and adopting it in other ways.
    Revision(RevisionFact),
    /// Starting and running a round. A trial's runs share these.
    Round(RoundFact),
    /// Settings files and their values.
    Setting(SettingFact),
    /// Stored records and session logs.
    Store(StoreFact),
    /// Mining, proving and exporting a suite.
    Suite(SuiteFact),
    /// Planning, resuming and merging a trial.
    Trial(TrialFact),
}

facts! {
    /// What joins other facts.
    pub enum GeneralFact;

    WithHint { cause: Message, way_out: Message }
        terminal "{cause}\nhint: {way_out}"
        "{cause}\nHint: {way_out}" "{cause}\n提示：{way_out}";
    WithDetail { cause: Message, detail: Message } "{cause}\n{detail}" "{cause}\n{detail}";
    About { names: Items, cause: Message } "{names}: {cause}" "{names}：{cause}";
    CannotRead { path: String, cause: String } "cannot read {path}: {cause}" "无法读取 {path}：{cause}";
    CannotUse { path: String, cause: String } "cannot use {path}: {cause}" "无法使用 {path}：{cause}";
}
