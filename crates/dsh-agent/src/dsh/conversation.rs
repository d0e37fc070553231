//! The JSON-RPC exchange with DSH's `sdk` server, and the events that it carries.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use dsh_evidence::event::{Decoder, TurnEnd};
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind};
use dsh_words::{CaveatFact, Message};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::adapter::method::{INITIALIZE, OPEN, PROMPT, RESUME, SET_FOLDER, SHUTDOWN, WAIT};
use super::failure::turn_failure;
use super::helper::{Part, Report};
use super::install::complaint;
use crate::process::{Ending, Output};
use crate::{EventSink, Finished, Route, Task};

/// DSH's input, shared by the conversation and by whatever stops it.
pub(crate) struct Input {
    sender: UnboundedSender<Vec<u8>>,
    /// DSH has answered.
    pub started: CancellationToken,
    /// DSH has been asked to shut down.
    pub closed: CancellationToken,
}

impl Input {
    pub fn new(sender: UnboundedSender<Vec<u8>>) -> Self {
        Self {
            sender,
            started: CancellationToken::new(),
            closed: CancellationToken::new(),
        }
    }

    pub fn close(&self) {
        self.call(SHUTDOWN, json!({}));
        self.closed.cancel();
    }

    /// Each method is called once, so its name serves as the request's id.
    fn call(&self, method: &str, params: Value) {
        if !self.closed.is_cancelled() {
            let request =
                json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params });
            self.sender.send(format!("{request}\n").into_bytes()).ok();
        }
    }
}

#[derive(Deserialize)]
struct Incoming<'a> {
    id: Option<String>,
    error: Option<Refusal>,
    #[serde(borrow)]
    params: Option<Notification<'a>>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notification<'a> {
    session_id: Option<String>,
    #[serde(borrow)]
    event: Option<&'a RawValue>,
    /// From our own plugin.
    report: Option<Report>,
}

pub(crate) struct Conversation<'a> {
    input: &'a Input,
    route: &'a Route,
    task: &'a Task,
    events: EventSink,
    session: String,
    decoders: HashMap<Arc<str>, Decoder>,
    finished: Finished,
    steps: u32,
    in_turn: bool,
    last_turn: Option<TurnEnd>,
    /// The answer to [`WAIT`], or the refusal of an earlier request.
    last_answer: Option<Result<(), String>>,
    setup: Setup,
    unreadable: u64,
}

/// How far our plugin in DSH has come with the session.
enum Setup {
    Pending,
    Ready { boundary_moves: bool },
    Refused(Failure),
}

impl<'a> Conversation<'a> {
    pub fn open(input: &'a Input, route: &'a Route, task: &'a Task, events: EventSink) -> Self {
        // The session's folder is all that its sandbox lets it change.
        let mut params = json!({ "cwd": absolute(&task.root), "provider": route.provider, "model": route.model });
        if let Some(effort) = &route.effort {
            params["reasoningEffort"] = effort.as_str().into();
        }
        input.call(INITIALIZE, params);
        Self {
            input,
            route,
            task,
            events,
            session: (task.resumes().map(str::to_owned))
                .unwrap_or_else(|| format!("dshx-{}", uuid::Uuid::new_v4())),
            decoders: HashMap::new(),
            finished: Finished::default(),
            steps: 0,
            in_turn: false,
            last_turn: None,
            last_answer: None,
            setup: Setup::Pending,
            unreadable: 0,
        }
    }

    /// Takes one line of DSH's output. One that is no message, as plugins print, is skipped.
    pub fn read_line(&mut self, line: &[u8]) {
        match serde_json::from_slice(line) {
            Ok(Incoming {
                id: Some(method),
                error,
                ..
            }) => self.answered(&method, error),
            Ok(Incoming {
                params:
                    Some(Notification {
                        session_id: Some(session),
                        event: Some(row),
                        ..
                    }),
                ..
            }) => {
                self.logged(&session, row);
            }
            Ok(Incoming {
                params:
                    Some(Notification {
                        report: Some(report),
                        ..
                    }),
                ..
            }) => self.reported(report),
            _ => {}
        }
    }

    fn answered(&mut self, method: &str, refusal: Option<Refusal>) {
        self.input.started.cancel();
        let session = json!({ "sessionId": self.session });
        match (method, refusal) {
            (INITIALIZE, None) if self.task.resumes().is_some() => self.input.call(RESUME, session),
            (INITIALIZE, None) => self.input.call(OPEN, session),
            (OPEN | RESUME | SET_FOLDER | PROMPT, None) if matches!(self.setup, Setup::Pending) => {
                self.refuse(Part::Session, "this DSH does not announce new agents");
            }
            // A DSH without that method opens the session at the next request.
            (OPEN, _) | (RESUME, None) => self.enter_folder(),
            (SET_FOLDER, None) => self.prompt(),
            (PROMPT, None) => self.input.call(WAIT, session),
            (INITIALIZE | RESUME | SET_FOLDER | PROMPT | WAIT, refusal) => {
                self.last_answer = Some(refusal.map_or(Ok(()), |refusal| Err(refusal.message)));
                self.input.close();
            }
            _ => {}
        }
    }

    fn enter_folder(&mut self) {
        if self.task.folder == self.task.root {
            return self.prompt();
        }
        // On Windows such a DSH cannot let commands write above their working directory.
        if cfg!(windows)
            && matches!(
                self.setup,
                Setup::Ready {
                    boundary_moves: true
                }
            )
        {
            self.warn(CaveatFact::StartedAtTop);
            return self.prompt();
        }
        let params = json!({ "sessionId": self.session, "path": absolute(&self.task.folder) });
        self.input.call(SET_FOLDER, params);
    }

    fn prompt(&self) {
        let blocks = json!([{ "type": "text", "text": self.task.prompt }]);
        let params = json!({ "sessionId": self.session, "contentBlocks": blocks });
        self.input.call(PROMPT, params);
    }

    fn reported(&mut self, report: Report) {
        match report {
            Report::Ready { boundary_moves } => {
                if let Setup::Pending = self.setup {
                    self.setup = Setup::Ready { boundary_moves };
                }
            }
            Report::Refused { part, reason } => self.refuse(part, &reason),
            Report::OffersRefusedTools { reason } => {
                self.warn(CaveatFact::OfferedRefusedTools { reason })
            }
        }
    }

    fn refuse(&mut self, part: Part, reason: &str) {
        if !matches!(self.setup, Setup::Refused(_)) {
            let message = format!(
                "dshx could not {part} ({reason}), so it stopped the run. \
                 `dshx doctor --self-test` shows what works with this DSH"
            );
            self.setup = Setup::Refused(Failure::new(FailureKind::Harness, message));
        }
        self.input.close();
    }

    fn warn(&mut self, warning: CaveatFact) {
        let warning = Message::from(warning);
        if !self.finished.warnings.contains(&warning) {
            self.finished.warnings.push(warning);
        }
    }

    fn logged(&mut self, session: &str, row: &RawValue) {
        let session: Arc<str> = session.into();
        let decoder = self
            .decoders
            .entry(Arc::clone(&session))
            .or_insert_with(|| {
                self.finished.session_ids.push(session.to_string());
                Decoder::new()
            });
        let Ok(events) = decoder.decode(row.get().as_bytes()) else {
            self.unreadable += 1;
            return;
        };
        for mut event in events {
            self.steps += u32::from(event.kind == EventKind::StepStart);
            if *session == self.session {
                self.follow(&event.kind);
            } else {
                event.subagent = Some(Arc::clone(&session));
            }
            (self.events)(event);
        }
    }

    fn follow(&mut self, event: &EventKind) {
        match event {
            EventKind::TurnStart => self.in_turn = true,
            EventKind::TurnEnd(end) => {
                self.in_turn = false;
                self.last_turn = Some(end.clone());
            }
            EventKind::Message(message) => {
                self.finished
                    .model
                    .get_or_insert_with(|| self.route.model.clone());
                if !message.text.trim().is_empty() {
                    self.finished.reply.clone_from(&message.text);
                }
            }
            _ => {}
        }
    }

    /// How the run ended, given why it was stopped, if it was, and how DSH exited.
    pub fn finish(mut self, stopped: Option<Failure>, output: &Output) -> Finished {
        if self.in_turn {
            // DSH logs this end, but sends nothing once it is shutting down.
            let mut end = TurnEnd::default();
            end.reason = "aborted".into();
            (self.events)(Event::now(EventKind::TurnEnd(end)));
        }
        self.finished.failure = stopped.or_else(|| self.failure(output));
        self.finished
            .session_ids
            .sort_by_key(|id| *id != self.session);
        self.finished
            .note_lost_events("DSH", self.unreadable + output.skipped_lines);
        self.finished
    }

    fn failure(&self, output: &Output) -> Option<Failure> {
        if let Setup::Refused(failure) = &self.setup {
            return Some(failure.clone());
        }
        let out_of_steps = self
            .task
            .limits
            .max_steps
            .filter(|limit| self.steps >= *limit);
        let kind = if self.steps == 0 {
            FailureKind::Start
        } else {
            FailureKind::Harness
        };
        match (
            &self.last_answer,
            self.last_turn.as_ref().filter(|_| !self.in_turn),
        ) {
            (None, _) => {
                let status = match output.ending {
                    Ending::Exited(status) => format!(" ({status})"),
                    _ => String::new(),
                };
                let message = format!(
                    "DSH ended before the task did{status}\n{}",
                    complaint(&output.stderr)
                );
                Some(Failure::new(kind, message.trim_end()))
            }
            (Some(Ok(())), Some(end)) => turn_failure(end, self.route, out_of_steps),
            (Some(Err(_)), Some(end)) if end.reason == "error" => {
                turn_failure(end, self.route, None)
            }
            (Some(Err(message)), _) => Some(Failure::new(
                kind,
                format!("DSH refused the task: {message}"),
            )),
            (Some(Ok(())), None) => Some(Failure::new(kind, "DSH ran no turn for the prompt")),
        }
    }
}

pub(super) fn absolute(path: &Path) -> String {
    std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}
