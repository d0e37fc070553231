//! The tools that a host offers to its model, in a form that belongs to no host.

use std::sync::Arc;

use dsh_agent::AgentFactory;
use dsh_consult::Caller;
use dsh_consult::grounding::{CheckOutput, Grounding};
use dsh_consult::status::Queue;
use dsh_consult::tools::{self, Call, Card, Catalog};
use dsh_evidence::Event;
use serde_json::{Value, json};

use crate::{App, Settings};

/// A tool as a model is offered it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// Its name.
    pub name: &'static str,
    /// When and how to use it.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
    /// Whether several calls may run at once.
    pub is_parallel: bool,
}

impl From<dsh_advisor::consult::Tool> for Definition {
    fn from(tool: dsh_advisor::consult::Tool) -> Self {
        Self {
            name: tool.name,
            description: tool.description.into(),
            parameters: tool.parameters,
            is_parallel: false,
        }
    }
}

/// `consult_expert`, `consult_panel` and `consult_roles`, with the roles that are enabled.
pub fn for_consultation(settings: &Settings) -> Vec<Definition> {
    let define = |tool: tools::Definition| Definition {
        name: tool.name,
        description: tool.description,
        parameters: tool.parameters,
        is_parallel: true,
    };
    tools::definitions(&settings.consult).map(define).into()
}

/// `consult_advisor` and `advisor_obligation`, or none while the advisor is off.
pub fn for_escalation(settings: &Settings) -> Vec<Definition> {
    if !settings.advisor.is_active() {
        return Vec::new();
    }
    let tools = dsh_advisor::consult::Tool::for_agent();
    tools.map(Definition::from).into()
}

/// A model's call of one of the tools [for consultation](for_consultation).
#[derive(Debug)]
pub struct ConsultCall {
    /// `None` lists the roles.
    question: Option<Call>,
}

/// The answer to a [`ConsultCall`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What the model reads. A failure is a result too, with `"ok": false`.
    pub result: Value,
    /// What a chat shows, if experts were asked.
    pub card: Option<Card>,
}

impl ConsultCall {
    /// Bad arguments become the call's result.
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self {
            question: (tool != tools::ROLES).then(|| Call::new(tool, arguments)),
        }
    }

    /// Whether it asks a reviewer, who needs the caller's [grounding](Caller::grounding).
    pub fn is_review(&self, settings: &Settings) -> bool {
        let question = self.question.as_ref();
        question.is_some_and(|call| call.is_review(&settings.consult))
    }

    /// Makes the call. Experts come from `agents`, and report their progress to `queue`.
    pub async fn answer(
        self,
        app: &App,
        settings: &Settings,
        agents: Arc<dyn AgentFactory>,
        queue: Arc<Queue>,
        caller: &Caller,
    ) -> Answer {
        let Some(call) = self.question else {
            return Answer {
                result: json!(Catalog::new(&settings.consult)),
                card: None,
            };
        };
        let consultant = app.consultant(settings, agents).queue(queue);
        let reply = call.run(&consultant, caller).await;
        Answer {
            result: reply.result,
            card: Some(reply.card),
        }
    }
}

/// What a session's events give a reviewer: the last check that the agent ran.
pub fn grounding_of(events: &[Event]) -> Grounding {
    let is_check = |command: &str| !dsh_advisor::shell::classify(command).checks.is_empty();
    let mut grounding = Grounding::default();
    grounding.check = CheckOutput::last_of(events, is_check);
    grounding
}
