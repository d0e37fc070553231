//! DeepSeek Harness as an agent: one process for each run, driven over its stdio protocol.

pub(crate) mod conversation;
mod failure;
mod install;
mod inventory;
mod package;
mod prepare;
mod probe;
mod profile;
mod run;
mod sandbox;
mod scratch;
mod user;
pub(crate) mod yaml;

pub use failure::turn_failure;
pub use inventory::{Model, Provider};
pub(crate) use prepare::{is_dsh, prepare};
pub use probe::DshProbe;
pub use sandbox::Sandbox;
