//! Calling a stronger model for a stuck agent.

mod settings;
mod verdict;

pub use settings::{
    AdvisorSettings, Coverage, Mode, Overrides, Profile, ToolPolicy, Trigger, Wait,
};
pub use verdict::Severity;
