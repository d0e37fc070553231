//! A model that words a task from its tests, as a user who had met their failure would.

use std::sync::Arc;
use std::time::Duration;

use dsh_agent::{Access, Agent, Budget, CancellationToken, Spec, Task};
use dsh_evidence::record::{Failure, FailureKind, Procedure};
use dsh_evidence::redact::Redactor;
use dsh_evidence::{Prices, text};
use dsh_words::{Items, Message, SuiteFact};

use super::MineRequest;
use super::workshop::Workshop;
use crate::engine::Engine;
use crate::error::{Error, Result};

const INSTRUCTIONS: &str = "Write the statement of a programming task. Below are changes to a project's tests, and \
how those tests fail today. A developer who will never see the tests must be able to make them pass from your \
statement alone. Describe the behaviour that is wanted, as an issue would: what is wrong or missing, and what should \
happen, with the edge cases that the tests hold it to. Name exactly every function, type, option, file and message \
that the tests rely on. Do not mention or quote the tests, and do not guess at an implementation. Your folder is \
empty, so use no tools. Reply with the statement and nothing else.";

pub(super) struct Writer {
    spec: Spec,
    agent: Arc<dyn Agent>,
    budget: Budget,
    prices: Prices,
    procedure: Procedure,
    redactor: Redactor,
    /// The tasks that it failed on.
    unwritten: Vec<String>,
    failure: Option<Failure>,
}

impl Writer {
    /// Refuses a writer that could not run, before any check is.
    pub async fn prepare(
        engine: &Engine,
        request: &MineRequest,
        procedure: &Procedure,
    ) -> Result<Option<Self>> {
        let Some(spec) = &request.writer else {
            return Ok(None);
        };
        let prepared = engine
            .agents
            .prepare(std::slice::from_ref(spec), Access::ReadOnly)
            .await;
        let prepared = prepared.map_err(|it| {
            Error::refused(SuiteFact::WriterCannotRun {
                cause: it.message(),
            })
        })?;
        let Some(agent) = prepared.agents.first() else {
            return Ok(None);
        };
        if procedure.max_cost_usd.is_some() {
            engine.require_price(spec, agent.as_ref())?;
        }
        let budget = Budget::new(procedure.max_cost_usd, None, |_| {
            Failure::new(FailureKind::Budget, SuiteFact::WriterSpent)
        });
        Ok(Some(Self {
            spec: spec.clone(),
            agent: budget.bind(agent.clone()),
            budget,
            prices: engine.prices.clone(),
            procedure: procedure.clone(),
            redactor: engine.redactor(&prepared.agents),
            unwritten: Vec::new(),
            failure: None,
        }))
    }

    pub fn spec(&self) -> String {
        self.spec.to_string()
    }

    pub fn spent_usd(&self) -> Option<f64> {
        self.budget.spent_usd()
    }

    /// `None` if it failed. After a refused key it is asked no more.
    pub async fn write(
        &mut self,
        name: &str,
        brief: String,
        workshop: &Workshop,
        cancel: &CancellationToken,
    ) -> Option<String> {
        let is_over = |it: &Failure| matches!(it.kind, FailureKind::Auth | FailureKind::Budget);
        if !self.failure.as_ref().is_some_and(is_over) {
            match self.ask(brief, workshop, cancel).await {
                Ok(statement) => return Some(statement),
                Err(failure) => self.failure = Some(failure),
            }
        }
        self.unwritten.push(name.to_owned());
        None
    }

    async fn ask(
        &self,
        brief: String,
        workshop: &Workshop,
        cancel: &CancellationToken,
    ) -> std::result::Result<String, Failure> {
        let folder = tempfile::tempdir()
            .map_err(|error| Failure::new(FailureKind::Harness, Message::verbatim(error)))?;
        let mut task = Task::new(
            folder.path(),
            format!("{INSTRUCTIONS}\n\n{brief}"),
            Access::ReadOnly,
        );
        task.hidden = workshop.hideouts.paths().to_vec();
        task.sandbox_choice = self.procedure.sandbox.clone();
        task.limits.timeout = Duration::from_millis(self.procedure.timeout_ms);
        task.prices.clone_from(&self.prices);
        task.cancel = cancel.child_token();
        let finished = self.agent.run(task, Arc::new(|_| {})).await;
        match (finished.failure, finished.reply.trim()) {
            (Some(failure), _) => Err(failure),
            (None, "") => Err(Failure::new(
                FailureKind::Agent,
                SuiteFact::WriterSaidNothing,
            )),
            (None, reply) => Ok(self.redactor.mask(reply).into_owned()),
        }
    }

    pub fn into_warning(self) -> Option<Message> {
        let cause = self
            .failure?
            .message
            .edited(&|it| text::ends(&self.redactor, it, 600));
        let names = Items::of(&self.unwritten);
        Some(SuiteFact::WriterFailed { names, cause }.into())
    }
}
