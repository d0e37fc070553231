//! What a feature is built on. A feature implements [`Feature`], talks to DSH through its
//! [`Host`], and never sees the wire or the shim.

mod ability;
mod agents;
mod api;
mod child;
mod confinement;
mod dispatch;
mod error;
mod feature;
mod host;
mod offer;
mod open_session;
mod registry;
mod rpc;
mod server;
mod session;
#[cfg(test)]
mod tests;
mod typescript;

pub(crate) use ability::Ability;
pub(crate) use api::{Api, Download, Push};
pub(crate) use async_trait::async_trait;
pub(crate) use child::ChildSession;
pub(crate) use dsh_words::Language;
pub(crate) use error::{Error, Result};
pub(crate) use feature::Feature;
pub(crate) use host::{Host, Routes, SettingsChanged, ToolInfo};
pub(crate) use offer::{Command, Note, Subscription, Tool, ToolOutput};
pub(crate) use registry::Registry;
pub use server::serve;
pub(crate) use session::{HookContext, Prompt, Session, Step, ToolUse, TurnEnding};
pub use typescript::typescript;

/// Runs git or file work off the threads that answer DSH's hooks.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await?
}
