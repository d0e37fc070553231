//! The three tools: their names, parameters and results.

use dsh_consult::contract::{self, Contract, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::AdvisorVerdict;
use super::obligations::Request;

/// A tool to offer to a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tool {
    /// Its name.
    pub name: &'static str,
    /// What the model is told about it.
    pub description: &'static str,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

impl Tool {
    /// The name of the tool that [`Advisor::consult`](super::Advisor::consult) serves.
    pub const CONSULT: &'static str = "consult_advisor";
    /// The name of the tool that [`Advisor::obligation`](super::Advisor::obligation) serves.
    pub const OBLIGATION: &'static str = "advisor_obligation";

    /// The tools for the working agent.
    pub fn for_agent() -> [Tool; 2] {
        [
            Tool {
                name: Tool::CONSULT,
                description: "Ask a stronger model for advice when you are stuck or face a costly decision. It gets your recent work and the workspace diff, and can read the files. Each call costs the user money.",
                parameters: contract::schema::<Question>(),
            },
            Tool {
                name: Tool::OBLIGATION,
                description: "List or annotate open items. A failed check opens one, and only a later pass of that check closes it.",
                parameters: contract::schema::<Request>(),
            },
        ]
    }

    /// `advisor_verdict`, which only the advisor has.
    pub fn for_advisor() -> Tool {
        Tool {
            name: "advisor_verdict",
            description: "Give your verdict, then end your turn. It is all that the agent will see.",
            parameters: contract::schema::<AdvisorVerdict>(),
        }
    }
}

// Unknown fields are refused, so an agent that asks for `tools` or a `model` learns that it cannot.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    /// What you need to know.
    pub question: Text,
    /// What the work is for.
    pub goal: Option<String>,
    /// What you think is going on.
    pub current_hypothesis: Option<String>,
    /// The choice you face.
    pub decision_needed: Option<String>,
    /// What you have observed.
    #[serde(default)]
    pub evidence: Vec<String>,
    /// What you tried that did not work.
    #[serde(default)]
    pub failed_attempts: Vec<String>,
    /// What you tried, as free text.
    pub attempts: Option<String>,
    /// Anything else that matters.
    pub context: Option<String>,
    /// To follow up: the id of one of your earlier consultations, or `last`.
    pub consultation_id: Option<String>,
    /// The profile to ask. Your first consultation fixes it.
    pub advisor_profile: Option<String>,
}

impl Contract for Question {
    fn upgrade(arguments: &mut Value) {
        // Models fill optional fields with nothing.
        if let Some(fields) = arguments.as_object_mut() {
            fields.retain(|name, value| name == "question" || !(value.is_null() || *value == ""));
        }
    }
}

/// Whether `consult_advisor` got a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Availability {
    Ok,
    /// It is off, out of budget or out of reach.
    Unavailable,
    /// The call was wrong, or the advisor gave no verdict.
    Error,
}

/// The result of `consult_advisor`.
#[derive(Debug, Serialize)]
pub(super) struct Answer {
    pub status: Availability,
    #[serde(flatten)]
    pub verdict: Option<AdvisorVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub consultation_id: Option<String>,
    pub child_session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advisor_profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities: Option<Vec<String>>,
}

impl Answer {
    pub fn without_run(status: Availability, message: impl ToString) -> Self {
        Answer {
            status,
            verdict: None,
            message: Some(message.to_string()),
            consultation_id: None,
            child_session_id: None,
            advisor_profile: None,
            model: None,
            capabilities: None,
        }
    }
}
