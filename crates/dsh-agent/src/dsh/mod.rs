//! DeepSeek Harness as an agent: one process for each run, driven over its stdio protocol.

mod adapter;
mod bounds;
pub(crate) mod conversation;
mod failure;
mod helper;
mod install;
mod inventory;
mod loans;
mod package;
mod prepare;
mod probe;
mod profile;
mod run;
mod sandbox;
mod scratch;
mod scratch_user;
mod user;
pub(crate) mod yaml;

pub use failure::turn_failure;
pub use inventory::{Model, Provider};
pub(crate) use prepare::{is_dsh, prepare};
pub use probe::DshProbe;
pub use sandbox::Sandbox;
pub use scratch_user::ScratchUser;
