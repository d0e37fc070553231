//! DeepSeek Harness as an agent: one process for each run, driven over its stdio protocol.

mod adapter;
mod bounds;
pub(crate) mod conversation;
mod failure;
mod helper;
mod install;
mod inventory;
mod loans;
mod options;
mod package;
mod prepare;
mod probe;
mod profile;
mod run;
mod sandbox;
mod scratch;
mod user;

pub(crate) use adapter::UNPACK_VARIABLE;
pub use failure::turn_failure;
pub use inventory::{Model, Provider};
pub(crate) use options::{Bundle, Options};
pub(crate) use prepare::{chat, is_dsh, prepare};
pub use probe::DshProbe;
pub(crate) use probe::{probe, version};
pub use sandbox::Sandbox;
pub(crate) use scratch::Scratch;
pub(crate) use user::UserSetup;
