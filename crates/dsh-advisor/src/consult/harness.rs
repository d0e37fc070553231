//! What the advisor needs of the program that runs the agents.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use dsh_agent::{Agent, Route};
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Event, Prices};
use serde_json::Value;

use super::AdvisorSettings;
use crate::Language;

/// An agent that can be advised: the user's own, or one of its subagents. Never an advisor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Caller {
    /// Its session.
    pub session: String,
    /// The user's session, which holds the policy, the budget and the history.
    pub root: String,
    /// Its workspace.
    pub folder: PathBuf,
    /// 0 for the main agent.
    pub depth: u32,
    /// A subagent's description.
    pub label: Option<String>,
}

impl Caller {
    /// The main agent of a session.
    pub fn new(session: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        let session = session.into();
        Caller {
            root: session.clone(),
            session,
            folder: folder.into(),
            depth: 0,
            label: None,
        }
    }

    pub(super) fn is_main(&self) -> bool {
        self.session == self.root
    }
}

/// A message for the working agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// What the model reads.
    pub text: String,
    /// One line for the user.
    pub summary: String,
    /// It comes from a review of the finished work, so no other reminder to get one is needed.
    pub is_review: bool,
}

/// Serves [`Tool::for_advisor`](super::Tool::for_advisor). Either text goes back to the advisor.
pub type VerdictSink = Box<dyn Fn(Value) -> Result<String, String> + Send + Sync>;

/// How an advisor is to be set up.
#[non_exhaustive]
pub struct AdvisorSetup {
    /// The session of the agent that it advises.
    pub parent: String,
    /// Its name in lists of sessions.
    pub label: String,
    /// Its model.
    pub route: Route,
    /// The only tools that it may have, beside the one for its verdict.
    pub tools: Vec<String>,
    /// Takes the arguments of the verdict tool.
    pub verdict: VerdictSink,
}

/// An advisor. It must take turns in a [`Session`](dsh_agent::Session), under that session's id.
#[async_trait]
pub trait AdvisorAgent: Agent {
    /// Replaces its tools, also in the middle of a run.
    async fn allow(&self, tools: Vec<String>);
}

/// The program that runs the agents.
#[async_trait]
pub trait Harness: Send + Sync + 'static {
    /// The settings in force.
    fn settings(&self) -> AdvisorSettings;

    /// The prices in force.
    fn prices(&self) -> Prices;

    /// Masks all that leaves an agent's session or is stored, with the secrets that are known now.
    fn redactor(&self) -> Redactor;

    /// The user's language.
    fn language(&self) -> Language;

    /// A session's events so far.
    async fn history(&self, session: &str) -> Result<Vec<Event>, String>;

    /// The names of a session's tools.
    async fn tools(&self, session: &str) -> Vec<String>;

    /// An advisor, not yet started.
    fn advisor(&self, setup: AdvisorSetup) -> Arc<dyn AdvisorAgent>;

    /// Gives advice to an agent that did not wait for it, waking it if need be.
    async fn steer(&self, session: &str, advice: Advice);

    /// What [`Advisor::status`](super::Advisor::status) gives for this root session has changed.
    fn changed(&self, root: &str);
}
