//! The JSON-RPC exchange of one turn: which answer is awaited, and what follows from it.

mod answers;
mod ending;
mod opening;

use std::collections::VecDeque;

use dsh_evidence::event::TurnEnd;
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_words::AcpFact;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

pub(super) use self::ending::last_words;
use super::failure::Failures;
use super::known::{Accounting, Traits};
use super::memory::Past;
use super::updates::{REPLY_LIMIT, Updates};
use crate::vendor::text;
use crate::{Access, EventSink, Finished, Task};

const PROTOCOL: u64 = 1;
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
}
