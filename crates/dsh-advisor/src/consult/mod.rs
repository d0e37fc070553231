//! Calling a stronger model for a working agent.
//!
//! An [`Advisor`] decides everything: when to consult, with which tools, at what cost, and what
//! the agent is told. The program that runs the agents implements [`Harness`] and calls
//! [`Advisor::observe`] with each event, [`Advisor::before_step`] before each model request and
//! [`Advisor::before_finish`] when a turn is about to end.

mod activity;
mod advisor;
mod branch;
mod calls;
mod case;
mod change;
mod commands;
mod consultation;
mod harness;
mod history;
mod obligations;
mod policy;
mod report;
mod settings;
mod status;
mod store;
mod tools;
mod triggers;
mod turns;
mod verdict;
mod watch;
mod workspace;

pub use advisor::{Advisor, Interest};
pub use commands::{CommandError, SlashCommand};
pub use harness::{Advice, AdvisorAgent, AdvisorSetup, Caller, Harness, VerdictSink};
pub use history::{AdvisorRun, Review, RunStatus, StepMark};
pub use obligations::{Obligation, ObligationState};
pub use policy::{InForce, Origin, Policy};
pub use settings::{
    AdvisorSettings, Coverage, Mode, ModeOverrides, Profile, ToolPolicy, Trigger, Wait,
};
pub use status::{ProfileStatus, Status, ToolStatus, TriggerStatus};
pub use tools::Tool;
pub use verdict::{AdvisorVerdict, ChangeMade, Evidence, Severity};

/// An enum's name as settings, commands and JSON spell it.
fn word(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}
