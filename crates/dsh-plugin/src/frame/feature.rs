//! The seam between the frame and a feature.

use async_trait::async_trait;
use dsh_evidence::Event;

use super::{
    Api, Command, Error, HookContext, Note, Prompt, Result, Session, Step, Subscription, Tool,
    ToolOutput, ToolUse, TurnEnding,
};

/// One job of the plugin. A hook is called only where [`Feature::subscribe`] asked for it.
#[async_trait]
pub(crate) trait Feature: Send + Sync + 'static {
    /// Declares the web client's calls, downloads and pushes.
    fn api(_api: &mut Api<Self>)
    where
        Self: Sized,
    {
    }

    /// Asked again whenever the settings change.
    fn tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    /// Asked again whenever the settings change.
    fn commands(&self) -> Vec<Command> {
        Vec::new()
    }

    /// Asked when a session opens, when the settings change, and on `Host::refresh`.
    async fn subscribe(&self, _session: &Session) -> Subscription {
        Subscription::default()
    }

    /// An error becomes the tool's error result.
    async fn tool(&self, _context: &HookContext, call: ToolUse) -> Result<ToolOutput> {
        Err(Error::new(format!("{} is not available", call.name)))
    }

    async fn command(&self, _context: &HookContext, name: &str, _input: &str) -> Result<String> {
        Err(Error::new(format!("/{name} is not available")))
    }

    /// Called in the log's order and before any later hook, so it must be quick.
    fn event(&self, _session: &Session, _event: &Event) {}

    /// Returns the reason to deny the call.
    async fn pre_execute(&self, _context: &HookContext, _call: &ToolUse) -> Option<String> {
        None
    }

    /// Returns context for this model request.
    async fn pre_step(&self, _context: &HookContext, _step: &Step) -> Option<Note> {
        None
    }

    /// Returns what sends the agent back. Features later in the registry are then not asked.
    async fn turn_stopping(&self, _context: &HookContext, _stop: &TurnEnding) -> Option<Note> {
        None
    }

    /// Returns the turn's reply, or `None` to let the model answer. An error becomes the reply.
    async fn take_over(&self, _context: &HookContext, _prompt: Prompt) -> Result<Option<String>> {
        Ok(None)
    }

    /// The user stopped a turn that was taken over. It comes before that turn's `cancel` fires.
    fn stopped(&self, _session: &str) {}

    /// The session left DSH's memory. It may open again.
    fn closed(&self, _session: &Session) {}
}
