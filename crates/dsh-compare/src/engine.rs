//! What rounds and trials both need from their frontend.

use std::sync::Arc;

use dsh_agent::{Agent, AgentFactory, Budget, Spec};
use dsh_evidence::record::SandboxChoice;
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Home, Prices};
use dsh_words::RoundFact;
use dsh_worktree::Pool;

use crate::error::{Error, Result};
use crate::site::Conditions;
use crate::{Archive, CompareSettings};

/// Starts rounds and trials.
#[derive(Clone)]
pub struct Engine {
    pub(crate) home: Home,
    pub(crate) settings: CompareSettings,
    pub(crate) prices: Prices,
    pub(crate) agents: Arc<dyn AgentFactory>,
}

impl Engine {
    /// An engine that stores its records in `home` and gets its agents from `agents`.
    pub fn new(
        home: Home,
        settings: CompareSettings,
        prices: Prices,
        agents: Arc<dyn AgentFactory>,
    ) -> Self {
        Self {
            home,
            settings,
            prices,
            agents,
        }
    }

    pub(crate) fn archive(&self) -> Archive {
        Archive::new(&self.home)
    }

    /// Finds the sandbox, or refuses.
    pub(crate) async fn conditions(&self, choice: &SandboxChoice) -> Result<Conditions> {
        let (engine, choice) = (self.clone(), choice.clone());
        blocking(move || Conditions::find(&engine, &choice)).await
    }

    /// Masks the secret values that these agents are given.
    pub(crate) fn redactor(&self, agents: &[Arc<dyn Agent>]) -> Redactor {
        let own = agents.iter().flat_map(|agent| agent.secrets());
        dsh_agent::redactor(&self.home).with_values(own.chain(self.agents.secrets()))
    }

    /// Refuses a cap on money that could not be enforced for this agent.
    pub(crate) fn require_price(&self, spec: &Spec, agent: &dyn Agent) -> Result<()> {
        if Budget::can_count(agent, &self.prices) {
            return Ok(());
        }
        Err(Error::refused(match agent.route() {
            Some(route) => RoundFact::NoPrice { route },
            None => RoundFact::NoModelToPrice {
                spec: spec.to_string(),
            },
        }))
    }
}

pub(crate) fn pool(home: &Home) -> Pool {
    Pool::new(home.state().join("trees"))
}

/// Runs git and file work off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let span = tracing::Span::current();
    match tokio::task::spawn_blocking(move || span.in_scope(work)).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this future.
        Err(_) => std::future::pending().await,
    }
}
