#![doc = include_str!("../README.md")]

mod archive;
pub mod chat;
mod engine;
mod error;
mod experiment;
pub mod init;
mod judge;
pub mod leaderboard;
mod procedure;
pub mod project;
mod rehearsal;
mod round;
mod runner;
mod secrets;
mod site;
pub mod suite;
pub mod trial;

pub use archive::{
    AdoptOptions, AdoptTarget, AgentSummary, Archive, Cleaned, Export, Listing, Retention, Summary,
    Undone,
};
pub use engine::Engine;
pub use error::{Error, why_no_sandbox};
pub use procedure::{CompareSettings, Overrides, Project};
pub use rehearsal::Rehearsal;
pub use round::{
    Dirty, FollowUp, History, LiveRound, OpenFolder, Reopen, RoundRequest, Stopper, can_resume,
    could_not_work, has_winner,
};
