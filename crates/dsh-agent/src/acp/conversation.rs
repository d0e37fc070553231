//! The JSON-RPC exchange of one turn: open or load a session, choose the model, send the prompt.

use std::collections::VecDeque;

use dsh_evidence::event::TurnEnd;
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_words::AcpFact;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::choices::{Choice, items, readable};
use super::failure::Failures;
use super::known::{Accounting, Traits};
use super::memory::Past;
use super::updates::{REPLY_LIMIT, Updates};
use crate::process::{Ending, LINE_LIMIT, Output};
use crate::session::{Totals, since};
use crate::vendor::text;
use crate::{Access, EventSink, Finished, Task};

const PROTOCOL: u64 = 1;
const NO_SUCH_METHOD: i64 = -32_601;
/// What we send an agent in answers. It may not be reading them, and then they pile up.
const MOST_ANSWERED_MIB: usize = 16;
/// opencode runs the calls of one reply as they come, so each can look like a step. It is told the
/// limit, and stopped only if it seems far past it.
const OPENCODE_CALLS_PER_STEP: u32 = 4;

/// Many agents end their turn at a refused call, and wait for the user to say what to do instead.
const AFTER_REFUSAL: &str =
    "That call is not allowed here. Go on without it, and finish the request.";
const MOST_REMINDERS: u32 = 3;

/// What is asked of the agent, besides the task.
pub(super) struct Opening {
    pub traits: Option<&'static Traits>,
    pub model: Option<String>,
    /// The command line has chosen the model already.
    pub is_model_chosen: bool,
    pub past: Past,
    pub has_network: bool,
}

/// The request of ours that the agent is to answer next.
#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Initialize,
    Load,
    New,
    Mode,
    Model,
    Prompt,
    Nothing,
}

/// What whoever supervises the agent waits for.
#[derive(Clone, Default)]
pub(super) struct Signals {
    pub prompted: CancellationToken,
    /// The agent has been asked to end its turn.
    pub stopping: CancellationToken,
    /// Its input is closed, which tells it to exit.
    pub closed: CancellationToken,
}

pub(super) struct Conversation<'a> {
    task: &'a Task,
    events: EventSink,
    opening: Opening,
    failures: Failures,
    input: Option<UnboundedSender<Vec<u8>>>,
    pub signals: Signals,
    awaited: Awaited,
    last_id: u64,
    /// The requests that choose a mode or a model, still to be sent.
    choices: VecDeque<(Awaited, &'static str, Value)>,
    agent: String,
    session: String,
    is_loaded: bool,
    updates: Option<Updates>,
    answered_bytes: usize,
    /// A call was refused since the last prompt.
    has_refused: bool,
    reminders: u32,
    finished: Finished,
}

impl<'a> Conversation<'a> {
    pub fn open(
        task: &'a Task,
        opening: Opening,
        input: UnboundedSender<Vec<u8>>,
        events: EventSink,
    ) -> Self {
        let mut conversation = Self {
            task,
            events,
            failures: Failures(opening.traits),
            opening,
            input: Some(input),
            signals: Signals::default(),
            awaited: Awaited::Nothing,
            last_id: 0,
            choices: VecDeque::new(),
            agent: String::new(),
            session: String::new(),
            is_loaded: false,
            updates: None,
            answered_bytes: 0,
            has_refused: false,
            reminders: 0,
            finished: Finished::default(),
        };
        // We offer no files and no terminal, so all that it does is done inside its sandbox.
        let params = json!({
            "protocolVersion": PROTOCOL,
            "clientCapabilities": { "fs": { "readTextFile": false, "writeTextFile": false }, "terminal": false },
            "clientInfo": { "name": "dshx", "version": env!("CARGO_PKG_VERSION") },
        });
        conversation.request(Awaited::Initialize, "initialize", params);
        conversation
    }

    /// Takes one line of the agent's output. Agents print other things too, also before a message.
    pub fn read_line(&mut self, line: &[u8]) {
        let start = memchr::memchr(b'{', line).unwrap_or(0);
        let Ok(message) = serde_json::from_str::<Value>(&String::from_utf8_lossy(&line[start..]))
        else {
            return;
        };
        let (params, id) = (
            &message["params"],
            message.get("id").filter(|id| !id.is_null()),
        );
        match (message["method"].as_str(), id) {
            (Some("session/update"), _) => self.updated(params),
            (Some(method), Some(id)) => self.answer(id, method, params),
            (None, Some(id)) if id.as_u64().or(text(id).parse().ok()) == Some(self.last_id) => {
                match (message.get("result"), &message["error"]) {
                    (Some(result), Value::Null) => self.answered(result),
                    (None, Value::Null) => {}
                    (_, error) => self.refused(error),
                }
            }
            _ => {}
        }
        self.pass_events_on();
    }

    /// Ends the run for this reason, unless it has ended. The agent may still report its cost.
    pub fn stop(&mut self, failure: Failure) {
        if self.awaited == Awaited::Nothing || self.signals.stopping.is_cancelled() {
            return;
        }
        self.finished.failure = Some(failure);
        self.signals.stopping.cancel();
        if self.awaited == Awaited::Prompt {
            self.send(
                json!({ "method": "session/cancel", "params": { "sessionId": self.session } }),
            );
        } else {
            self.close();
        }
    }

    pub fn close(&mut self) {
        self.awaited = Awaited::Nothing;
        self.input = None;
        self.end_turn();
        self.signals.closed.cancel();
    }

    fn send(&self, mut message: Value) -> usize {
        message["jsonrpc"] = "2.0".into();
        let line = format!("{message}\n").into_bytes();
        let length = line.len();
        self.input.as_ref().map(|input| input.send(line));
        length
    }

    fn request(&mut self, awaited: Awaited, method: &str, params: Value) {
        self.awaited = awaited;
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
    }

    fn answered(&mut self, result: &Value) {
        match self.awaited {
            Awaited::Initialize => self.initialized(result),
            Awaited::Load => {
                self.is_loaded = true;
                self.opened(self.opening.past.id.clone(), result);
            }
            Awaited::New => self.opened(text(&result["sessionId"]).into(), result),
            Awaited::Mode | Awaited::Model => self.go_on(),
            Awaited::Prompt => self.turn_ended(text(&result["stopReason"])),
            Awaited::Nothing => {}
        }
    }

    fn turn_ended(&mut self, reason: &str) {
        let is_waiting = std::mem::take(&mut self.has_refused)
            && matches!(reason, "end_turn" | "cancelled")
            && !self.signals.stopping.is_cancelled()
            && !self.updates.as_ref().is_some_and(Updates::has_spoken);
        if is_waiting && self.reminders < MOST_REMINDERS {
            self.reminders += 1;
            return self.send_prompt(AFTER_REFUSAL);
        }
        self.end(self.failures.of_stop(reason));
    }

    fn refused(&mut self, error: &Value) {
        let otherwise = match self.awaited {
            Awaited::Load => return self.ask_for_session(),
            Awaited::Mode => return self.go_on(),
            Awaited::Nothing => return,
            Awaited::Initialize | Awaited::New => FailureKind::Start,
            Awaited::Model => FailureKind::UnknownModel,
            Awaited::Prompt => FailureKind::Provider,
        };
        self.end(Some(self.failures.of_error(error, otherwise)));
    }

    fn end(&mut self, failure: Option<Failure>) {
        self.finished.failure = self.finished.failure.take().or(failure);
        self.close();
    }

    fn fail(&mut self, kind: FailureKind, fact: AcpFact) {
        self.end(Some(Failure::new(kind, fact)));
    }

    fn initialized(&mut self, result: &Value) {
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

    fn ask_for_session(&mut self) {
        self.request(Awaited::New, "session/new", self.place());
    }

    fn opened(&mut self, session: String, result: &Value) {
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
    fn go_on(&mut self) {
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

    fn send_prompt(&mut self, prompt: &str) {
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

    fn updated(&mut self, params: &Value) {
        let is_other = params["sessionId"]
            .as_str()
            .is_some_and(|id| id != self.session);
        // Loading a session replays its earlier turns.
        let is_live = self.awaited == Awaited::Prompt && !is_other;
        if let Some(updates) = self.updates.as_mut().filter(|_| is_live) {
            updates.read(&params["update"]);
        }
    }

    fn answer(&mut self, id: &Value, method: &str, params: &Value) {
        let answer = if method == "session/request_permission" {
            json!({ "id": id, "result": { "outcome": self.decide(params) } })
        } else {
            json!({ "id": id, "error": { "code": NO_SUCH_METHOD, "message": "Method not found" } })
        };
        self.answered_bytes += self.send(answer);
        if self.answered_bytes > MOST_ANSWERED_MIB << 20 {
            self.end(Some(Task::overflowed(
                &self.failures.name(),
                MOST_ANSWERED_MIB,
            )));
        }
        let is_live = self.awaited == Awaited::Prompt && params["toolCall"].is_object();
        if let Some(updates) = self.updates.as_mut().filter(|_| is_live) {
            updates.permit(&params["toolCall"]);
        }
    }

    /// Nobody watches a run. The sandbox holds a candidate, so it may do all; a reader may only read.
    fn decide(&mut self, params: &Value) -> Value {
        let kind = self
            .updates
            .as_ref()
            .map(|it| it.kind_of(&params["toolCall"]));
        let is_allowed = match kind.unwrap_or_default().as_str() {
            "read" | "search" | "think" => true,
            "fetch" if !self.opening.has_network => false,
            _ => self.task.access == Access::Write,
        };
        self.has_refused |= !is_allowed;
        // A lasting choice would be saved in the project, so it is the second best.
        let kinds = if is_allowed {
            ["allow_once", "allow_always"]
        } else {
            ["reject_once", "reject_always"]
        };
        let options = items(&params["options"]);
        let chosen = kinds
            .iter()
            .find_map(|kind| options.iter().find(|it| it["kind"] == *kind));
        match chosen.filter(|_| !self.signals.stopping.is_cancelled()) {
            Some(option) => json!({ "outcome": "selected", "optionId": option["optionId"] }),
            None => json!({ "outcome": "cancelled" }),
        }
    }

    fn pass_events_on(&mut self) {
        let Some(updates) = &mut self.updates else {
            return;
        };
        updates
            .events
            .drain(..)
            .map(Event::now)
            .for_each(&*self.events);
        let (steps, is_cut) = (updates.steps, updates.is_cut);
        let per_step = match Accounting::of(&self.agent) {
            Accounting::RunningCost => OPENCODE_CALLS_PER_STEP,
            _ => 1,
        };
        if let Some(limit) = self.task.limits.max_steps
            && steps > limit.saturating_mul(per_step)
        {
            self.stop(Failure::new(
                FailureKind::Limit,
                AcpFact::OutOfSteps { limit },
            ));
        }
        // A candidate's work is in its files, but a reader's is all in the reply.
        if is_cut && self.task.access == Access::ReadOnly {
            self.stop(Task::overflowed(&self.failures.name(), REPLY_LIMIT >> 20));
        }
    }

    fn end_turn(&mut self) {
        let Some(updates) = self
            .updates
            .as_mut()
            .filter(|_| !self.signals.closed.is_cancelled())
        else {
            return;
        };
        updates.end_step();
        let mut end = TurnEnd::default();
        end.reason = match self.finished.failure.as_ref().map(|failure| failure.kind) {
            None => "completed",
            Some(FailureKind::Timeout | FailureKind::Cancelled) => "aborted",
            Some(_) => "error",
        }
        .into();
        updates.events.push(EventKind::TurnEnd(end));
        self.pass_events_on();
    }

    /// How the run ended, and the session with this turn added, if the prompt was sent.
    pub fn finish(mut self, output: &Output) -> (Finished, Option<Past>) {
        if self.awaited != Awaited::Nothing {
            self.end(Some(self.ended_early(output)));
        }
        let mut finished = self.finished;
        finished.note_lost_events(&self.failures.name(), output.skipped_lines);
        let Some(updates) = self.updates else {
            return (finished, None);
        };
        let earlier = if self.is_loaded {
            self.task.earlier().cost_usd
        } else {
            0.0
        };
        finished.totals = Some(Totals {
            cost_usd: updates.total_usd.unwrap_or(earlier),
            ..Totals::default()
        });
        let total_usd = updates.total_usd.filter(|_| !updates.has_delegated);
        finished.cost_usd = total_usd.map(|total| since(earlier, total));
        finished.reply = updates.reply;
        let mut past = self.opening.past;
        (past.agent, past.id) = (self.agent, self.session);
        past.add(&self.task.prompt, &finished.reply);
        (finished, Some(past))
    }

    fn ended_early(&self, output: &Output) -> Failure {
        let has_worked = self.updates.as_ref().is_some_and(|it| it.has_worked);
        let name = self.failures.name();
        if has_worked && output.skipped_lines > 0 {
            return Task::overflowed(&name, LINE_LIMIT >> 20);
        }
        let status = match output.ending {
            Ending::Exited(status) => status.to_string(),
            _ => String::new(),
        };
        let kind = if has_worked {
            FailureKind::Agent
        } else {
            FailureKind::Start
        };
        let output = last_words(output, !has_worked);
        Failure::new(
            kind,
            AcpFact::EndedEarly {
                name,
                status,
                output,
            },
        )
    }
}

/// The end of what the agent printed for people, on a new line.
pub(super) fn last_words(output: &Output, with_stdout: bool) -> String {
    let printed = output.stdout.last_lines(if with_stdout { 4 } else { 0 });
    let errors = output.stderr.last_lines(8);
    let lines = printed.lines().filter(|line| !line.contains("\"jsonrpc\""));
    lines
        .chain(errors.lines())
        .flat_map(|line| ["\n", line])
        .collect()
}
