//! What comes before the prompt: open or load a session, and choose its mode and model.

use dsh_evidence::record::FailureKind;
use dsh_evidence::{Event, EventKind};
use dsh_words::AcpFact;
use serde_json::{Value, json};

use super::{Awaited, Conversation, PROTOCOL};
use crate::acp::choices::{Choice, readable};
use crate::acp::known::Accounting;
use crate::acp::updates::Updates;
use crate::vendor::text;

impl Conversation<'_> {
    pub(super) fn initialized(&mut self, result: &Value) {
        if let Some(version) = result["protocolVersion"]
            .as_u64()
            .filter(|it| *it > PROTOCOL)
        {
            let (name, version) = (self.failures.name(), version.to_string());
            return self.fail(FailureKind::Start, AcpFact::OtherProtocol { name, version });
        }
        self.agent = text(&result["agentInfo"]["name"]).into();
        let (past, can) = (&self.opening.past, &result["agentCapabilities"]);
        let method = match &can["sessionCapabilities"]["resume"] {
            _ if past.turns.is_empty() || past.agent != self.agent => None,
            Value::Null | Value::Bool(false) => {
                (can["loadSession"] == true).then_some("session/load")
            }
            _ => Some("session/resume"),
        };
        let Some(method) = method else {
            return self.ask_for_session();
        };
        let mut params = self.place();
        params["sessionId"] = past.id.as_str().into();
        self.request(Awaited::Load, method, params);
    }

    fn place(&self) -> Value {
        let folder = std::path::absolute(&self.task.folder).unwrap_or_default();
        json!({ "cwd": folder.to_string_lossy(), "mcpServers": [] })
    }

    pub(super) fn ask_for_session(&mut self) {
        self.request(Awaited::New, "session/new", self.place());
    }

    pub(super) fn opened(&mut self, session: String, result: &Value) {
        let name = self.failures.name();
        if session.is_empty() {
            let detail = "no sessionId".into();
            return self.fail(FailureKind::Start, AcpFact::NoSession { name, detail });
        }
        self.session = session;
        if let Some(wanted) = self.opening.traits.and_then(|it| it.mode)
            && let Some(modes) = Choice::of(result, "mode")
            && let Some(mode) = modes.find(wanted)
        {
            self.choose(Awaited::Mode, &modes, mode);
        }
        let models = Choice::of(result, "model");
        self.finished.model = match (self.opening.model.clone(), models) {
            (None, models) => models.and_then(|it| it.current()),
            (Some(model), _) if self.opening.is_model_chosen => Some(model),
            // Not every agent lists its models again, and the session has kept the choice.
            (Some(model), None) if self.is_loaded => Some(model),
            (Some(_), None) => {
                return self.fail(FailureKind::UnknownModel, AcpFact::NoChoiceOfModel { name });
            }
            (Some(model), Some(models)) => {
                let Some(value) = models.find(&model) else {
                    let known = models.listed();
                    let fact = AcpFact::NoSuchModel { name, model, known };
                    return self.fail(FailureKind::UnknownModel, fact);
                };
                self.choose(Awaited::Model, &models, value);
                Some(readable(value))
            }
        };
        self.go_on();
    }

    fn choose(&mut self, awaited: Awaited, choice: &Choice, value: &str) {
        if !choice.is_at(value) {
            let (method, params) = choice.request(&self.session, value);
            self.choices.push_back((awaited, method, params));
        }
    }

    /// Sends the next choice, or else the prompt.
    pub(super) fn go_on(&mut self) {
        if let Some((awaited, method, params)) = self.choices.pop_front() {
            return self.request(awaited, method, params);
        }
        let accounting = Accounting::of(&self.agent);
        if accounting == Accounting::TokensOfEachRequest
            && let Some(model) = &self.finished.model
        {
            (self.events)(Event::now(EventKind::Route(format!("qwen/{model}"))));
        }
        self.updates = Some(Updates::begin(accounting));
        let prompt = self.prompt();
        self.send_prompt(&prompt);
    }

    pub(super) fn send_prompt(&mut self, prompt: &str) {
        let blocks = json!([{ "type": "text", "text": prompt }]);
        let params = json!({ "sessionId": self.session, "prompt": blocks });
        self.request(Awaited::Prompt, "session/prompt", params);
        self.signals.prompted.cancel();
    }

    fn prompt(&mut self) -> String {
        let mut parts = Vec::new();
        if !self.is_loaded {
            parts.extend(self.task.instructions.clone());
            if !self.opening.past.turns.is_empty() {
                parts.push(self.opening.past.retold());
                self.finished.warn(AcpFact::Retold);
            }
        }
        // At the very start, these would make it one of the agent's own commands.
        if parts.is_empty() && self.task.prompt.trim_start().starts_with(['/', '$', '!']) {
            parts.push("The request:".into());
        }
        parts.push(self.task.prompt.clone());
        parts.join("\n\n")
    }
}
