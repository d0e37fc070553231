//! Expert consultation: the three tools, the reminders of auto consult, and their state for the page.

mod api;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use dsh_consult::answer::OutputKind;
use dsh_consult::auto::{self, Reminder};
use dsh_consult::grounding::CheckOutput;
use dsh_consult::state::StateError;
use dsh_consult::status::Queue;
use dsh_consult::tools::{self, Catalog};
use dsh_consult::{Agreement, Caller, Consultation, Fault, Panel, Request, Seat};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use self::api::ConsultChanged;
use crate::frame::{
    Api, Attention, Feature, Host, Language, Note, Occasion, Result, Session, Step, Stop, Tool,
    ToolOutput, ToolUse, Watch, async_trait, blocking, lock,
};

/// `minimal` has the last in place of the others.
const WRITING_TOOLS: [&str; 3] = ["write", "edit", "str_replace_editor"];

pub(super) struct Consult {
    host: Host,
    queue: Arc<Queue>,
    watches: Mutex<HashMap<String, Arc<Mutex<auto::Watch>>>>,
}

/// What the chat shows of a call. It is logged with the result, and the model does not read it.
#[derive(Serialize, TS)]
struct ConsultCard {
    question: String,
    answers: Vec<Consultation>,
    agreement: Option<Agreement>,
}

impl Consult {
    pub fn new(host: Host) -> Self {
        let pages = host.clone();
        let queue = Queue::new(move |status| {
            status.session.iter().for_each(|session| {
                pages.push(&ConsultChanged {
                    session: session.clone(),
                })
            });
        });
        Self {
            host,
            queue: Arc::new(queue),
            watches: Mutex::default(),
        }
    }

    /// Runs `work` on a session's stored state.
    async fn stored<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&auto::Session<'_>) -> std::result::Result<T, StateError> + Send + 'static,
    ) -> Result<T> {
        let (home, settings, id) = (
            self.host.home().clone(),
            self.host.settings(),
            id.to_owned(),
        );
        blocking(move || Ok(work(&auto::Session::new(&home, &settings.consult, &id))?)).await
    }

    /// The same, with the watch on its workspace. A failure costs a reminder, never the turn.
    async fn watching<T: Send + 'static>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut auto::Watch, &auto::Session<'_>) -> std::result::Result<T, StateError>
        + Send
        + 'static,
    ) -> Option<T> {
        let new = || Arc::new(Mutex::new(auto::Watch::new(&session.cwd)));
        let watch = lock(&self.watches)
            .entry(session.id.clone())
            .or_insert_with(new)
            .clone();
        self.stored(&session.root, move |stored| work(&mut lock(&watch), stored))
            .await
            .ok()
    }

    async fn caller(&self, at: &Occasion, seats: &[Seat]) -> Caller {
        let mut caller = Caller::new(&at.session.cwd);
        // A subagent's calls count against the user's session.
        caller.session = Some(at.session.root.clone());
        caller.cancel = at.cancel.clone();
        let roles = &self.host.settings().consult.roles;
        if seats.iter().any(|seat| {
            roles
                .find(&seat.role)
                .is_ok_and(|role| role.output == OutputKind::Reviewer)
        }) {
            let events = self.host.history(&at.session.id).await.unwrap_or_default();
            let is_check = |command: &str| !dsh_advisor::shell::classify(command).checks.is_empty();
            caller.grounding.check = CheckOutput::last_of(&events, is_check);
            let diff = self.watching(&at.session, |watch, _| Ok(watch.diff()));
            caller.grounding.diff = at
                .cancel
                .run_until_cancelled(diff)
                .await
                .flatten()
                .flatten();
        }
        caller
    }

    async fn ask(&self, at: &Occasion, is_panel: bool, seats: &[Seat], request: &Request) -> Panel {
        let caller = self.caller(at, seats).await;
        let agents = self.host.agents(Some(&at.session.id));
        let consultant = self
            .host
            .settings()
            .consultant(self.host.home(), agents)
            .queue(self.queue.clone());
        let panel = match seats {
            [seat] if !is_panel => Panel::from(consultant.expert(seat, request, &caller).await),
            _ => consultant.panel(seats, request, &caller).await,
        };
        let (answers, diff) = (panel.answers.clone(), caller.grounding.diff);
        self.watching(&at.session, move |watch, stored| {
            watch.consulted(stored, &answers, diff.as_ref())
        })
        .await;
        self.changed(&at.session.root).await;
        panel
    }

    /// Has the policy written anew for the next step, and tells the pages.
    async fn changed(&self, session: &str) {
        self.host.refresh(session).await;
        self.host.push(&ConsultChanged {
            session: session.to_owned(),
        });
    }
}

#[async_trait]
impl Feature for Consult {
    fn api(api: &mut Api<Self>) {
        api::declare(api);
        api.export::<ConsultCard>();
    }

    fn tools(&self) -> Vec<Tool> {
        let definitions = tools::definitions(&self.host.settings().consult).into_iter();
        definitions
            .map(|tool| Tool::new(tool.name, tool.description, tool.parameters).parallel())
            .collect()
    }

    async fn attend(&self, session: &Session) -> Attention {
        let overview = self
            .stored(&session.id, |stored| stored.overview())
            .await
            .ok();
        let Some(overview) = overview.filter(|_| session.parent.is_none()) else {
            return Attention::default();
        };
        let guards_writes = overview.due_for(OutputKind::Designer).is_some();
        let reminds = guards_writes || overview.due_for(OutputKind::Reviewer).is_some();
        Attention {
            prompt: overview.policy(),
            pre_execute: if guards_writes {
                Watch::Tools(WRITING_TOOLS.map(String::from).into())
            } else {
                Watch::None
            },
            pre_step: reminds,
            turn_stopping: reminds,
            ..Attention::default()
        }
    }

    async fn tool(&self, at: &Occasion, call: ToolUse) -> Result<ToolOutput> {
        if call.name == tools::ROLES {
            let catalog = serde_json::to_value(Catalog::new(&self.host.settings().consult))?;
            return Ok(ToolOutput::new(catalog.to_string()).value(catalog));
        }
        let is_panel = call.name == tools::PANEL;
        let role = call.arguments["role"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        let question = self
            .host
            .redactor()
            .mask(call.arguments["question"].as_str().unwrap_or_default());
        let question = dsh_evidence::text::one_line(&question, 400);
        let panel = match tools::parse(&call.name, call.arguments) {
            Ok((seats, request)) => self.ask(at, is_panel, &seats, &request).await,
            Err(error) if is_panel => Panel::refused(error),
            Err(error) => Consultation::refused(role, Fault::InvalidRequest, error).into(),
        };
        let (text, value) = match &panel.answers[..] {
            [answer] if !is_panel => (tools::report(answer), serde_json::to_value(answer)?),
            _ => (tools::report_panel(&panel), serde_json::to_value(&panel)?),
        };
        let agreement = (panel.answers.len() > 1).then_some(panel.agreement);
        let refusal = panel
            .error
            .map(|error| Consultation::refused("", Fault::InvalidRequest, error));
        let answers = panel.answers.into_iter().chain(refusal).collect();
        let card = ConsultCard {
            question,
            answers,
            agreement,
        };
        Ok(ToolOutput::new(text)
            .value(value)
            .meta(json!({ "dshxConsult": card })))
    }

    async fn pre_step(&self, at: &Occasion, step: &Step) -> Option<Note> {
        let turn = step.turn;
        self.watching(&at.session, move |watch, stored| watch.step(stored, turn))
            .await;
        None
    }

    async fn pre_execute(&self, at: &Occasion, call: &ToolUse) -> Option<String> {
        if call.arguments["command"] == "view" {
            return None;
        }
        let reminder = self
            .watching(&at.session, auto::Watch::before_write)
            .await??;
        Some(reminder.text)
    }

    async fn turn_stopping(&self, at: &Occasion, stop: &Stop) -> Option<Note> {
        let sent_back = stop.sent_back.contains(&"advisor");
        let reminder = self
            .watching(&at.session, move |watch, stored| {
                watch.before_finish(stored, sent_back)
            })
            .await;
        self.host.push(&ConsultChanged {
            session: at.session.id.clone(),
        });
        let Reminder { role, text, .. } = reminder??;
        Some(Note::new(text).summary(match self.host.language() {
            Language::En => format!("Reminder: have {role} look at the changes"),
            Language::Zh => format!("提醒：请让 {role} 查看这些改动"),
        }))
    }

    fn closed(&self, session: &Session) {
        lock(&self.watches).remove(&session.id);
    }
}
