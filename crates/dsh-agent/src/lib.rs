//! Run DeepSeek Harness (DSH), Claude Code, Codex, an ACP agent or any command as a bounded [`Agent`].
//!
//! A [`Spec`] names an agent. An [`AgentFactory`], such as [`LocalAgents`], turns specs into
//! agents and finds what would stop them before any model is paid. An agent takes a [`Task`],
//! sends events as it works and returns how it [`Finished`]. It states its [`Capabilities`],
//! takes turns in a [`Session`] and spends from a [`Budget`]. The [`process`] module, which
//! bounds every process tree involved, is useful alone.
//!
//! ```
//! use std::sync::Arc;
//!
//! use dsh_agent::{Access, AgentFactory, AgentSettings, Environment, LocalAgents, Task};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let factory = LocalAgents::new(AgentSettings::default(), Environment::current());
//! // Or "deepseek-official/deepseek-flash", "claude:opus@high", "preset:minimal", …
//! let prepared = factory.prepare(&["cmd:sort".parse()?], Access::Write).await?;
//!
//! let task = Task::new(".", "pear\napple\n", Access::Write);
//! let finished = prepared.agents[0].run(task, Arc::new(|event| println!("{event:?}"))).await;
//! assert!(finished.reply.starts_with("apple"));
//! # Ok(()) }
//! ```

mod acp;
mod agent;
mod budget;
mod capabilities;
mod claude;
mod codex;
mod command;
mod definition;
mod dsh;
mod environment;
mod factory;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod keys;
mod masking;
mod platform;
mod prices;
pub mod process;
mod reader;
mod scratch_user;
mod session;
mod spec;
mod usage_file;
mod vendor;
mod yaml;

pub use acp::KnownAgent;
pub use agent::{Access, Agent, EventSink, Finished, Limits, NotReady, Prepared, Task};
pub use budget::Budget;
pub use capabilities::{Capabilities, Reading, UsageReports};
pub use definition::{Definition, Files, GivenFile, identity};
pub use dsh::{DshProbe, Model, Provider, Sandbox, turn_failure};
pub use dsh_sandbox as sandbox;
pub use environment::Environment;
pub use factory::{AgentFactory, AgentSettings, LocalAgents};
pub use masking::redactor;
pub use prices::listed_prices;
pub use scratch_user::ScratchUser;
pub use session::{Session, SessionError};
pub use spec::{LabelledSpec, Route, Spec, SpecError, assign_labels};
pub use tokio_util::sync::CancellationToken;

/// Set to `1` in every agent's environment, so that the dshx plugin stays inert there.
pub const NESTED_VARIABLE: &str = "DSHX_NESTED";
/// Set in a `set:` arm, in place of [`NESTED_VARIABLE`], to a JSON object of settings.
pub const SET_VARIABLE: &str = "DSHX_SET";
