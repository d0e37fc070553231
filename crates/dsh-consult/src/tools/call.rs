//! One call of `consult_expert` or `consult_panel`, and what the model and the chat get from it.

use dsh_evidence::text;
use dsh_words::Message;
use serde::Serialize;
use serde_json::{Value, json};

use super::{GUIDANCE, PANEL, parse};
use crate::answer::OutputKind;
use crate::consultant::Consultant;
use crate::outcome::{Consultation, Fault};
use crate::panel::{Agreement, Panel};
use crate::request::{Caller, Request, Seat};
use crate::settings::ConsultSettings;

const CARD_QUESTION_CHARS: usize = 400;
const NO_ANSWER: &str = "There is no answer, so nothing was reviewed or approved.";

/// A model's call, with its arguments validated.
#[derive(Debug)]
pub struct Call {
    is_panel: bool,
    role: String,
    question: String,
    asked: Result<(Vec<Seat>, Request), String>,
}

/// The outcome of a [`Call`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The tool's result. It holds the expert's words once, in `envelope`.
    pub result: Value,
    /// What the chat shows.
    pub card: Card,
}

/// What the chat shows of a call. The model does not read it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultCard"))]
#[non_exhaustive]
pub struct Card {
    /// The start of the question, masked.
    pub question: String,
    /// Each member's result, or the refusal.
    pub answers: Vec<Consultation>,
    /// How several answers relate.
    pub agreement: Option<Agreement>,
}

impl Call {
    /// A call of the tool with this name. Bad arguments become its result.
    pub fn new(tool: &str, arguments: Value) -> Self {
        let given = |name: &str| arguments[name].as_str().unwrap_or_default().to_owned();
        Self {
            is_panel: tool == PANEL,
            role: given("role"),
            question: given("question"),
            asked: parse(tool, arguments),
        }
    }

    /// Whether it asks a reviewer, who needs the caller's [grounding](Caller::grounding).
    pub fn is_review(&self, settings: &ConsultSettings) -> bool {
        let seats = self.asked.iter().flat_map(|(seats, _)| seats);
        let mut roles = seats.filter_map(|seat| settings.roles.find(&seat.role).ok());
        roles.any(|role| role.output == OutputKind::Reviewer)
    }

    /// Makes the call.
    pub async fn run(self, consultant: &Consultant, caller: &Caller) -> Reply {
        let refusal =
            |error: Message| Consultation::refused(&self.role, Fault::InvalidRequest, error);
        let (mut result, agreement);
        let answers: Vec<_>;
        if self.is_panel {
            let panel = match &self.asked {
                Ok((seats, request)) => consultant.panel(seats, request, caller).await,
                Err(error) => Panel::refused(error.as_str()),
            };
            result = json!(panel);
            result["answers"] = panel.answers.iter().map(for_model).collect();
            agreement = (panel.answers.len() > 1).then_some(panel.agreement);
            let refused = panel.error.map(|it| refusal(panel.facts.behind(&it)));
            answers = panel.answers.into_iter().chain(refused).collect();
        } else {
            let answer = match &self.asked {
                Ok((seats, request)) => consultant.expert(&seats[0], request, caller).await,
                Err(error) => refusal(error.as_str().into()),
            };
            result = for_model(&answer);
            agreement = None;
            answers = vec![answer];
        }
        result["guidance"] = if result["ok"] == true {
            GUIDANCE
        } else {
            NO_ANSWER
        }
        .into();
        let question = text::one_line(
            &consultant.context.redactor.mask(&self.question),
            CARD_QUESTION_CHARS,
        );
        Reply {
            result,
            card: Card {
                question,
                answers: answers.into_iter().map(Consultation::for_page).collect(),
                agreement,
            },
        }
    }
}

/// Leaves the expert's words in JSON strings only, where the model cannot take them for ours: the
/// expert has read files that anyone may have written.
fn for_model(answer: &Consultation) -> Value {
    let mut result = json!(answer);
    if let Some(envelope) = &answer.envelope {
        let verdict = envelope.verdict();
        result["answer"] =
            format!("The verdict is {verdict}. The expert's words are in `envelope`.").into();
    }
    result
}
