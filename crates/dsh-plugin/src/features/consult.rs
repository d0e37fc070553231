//! Expert consultation: the three tools, the reminders of auto consult, and their state for the page.

mod api;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use dsh_consult::Caller;
use dsh_consult::answer::OutputKind;
use dsh_consult::auto::{self, Reminder};
use dsh_consult::grounding::Grounding;
use dsh_consult::state::StateError;
use dsh_consult::status::Queue;
use dsh_consult::tools::Card;
use dshx_app::tools::{self, Answer, ConsultCall};
use serde_json::json;

use self::api::ConsultChanged;
use crate::frame::{
    Api, Attention, Feature, Host, Language, Note, Occasion, Result, Session, Step, Stop, Tool,
    ToolOutput, ToolUse, Watch, async_trait, blocking, lock,
};

pub(super) struct Consult {
    host: Host,
    queue: Arc<Queue>,
    watches: Mutex<HashMap<String, Arc<Mutex<auto::Watch>>>>,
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

    /// The session's last check and its changes.
    async fn grounding(&self, at: &Occasion) -> Grounding {
        let events = self.host.history(&at.session.id).await.unwrap_or_default();
        let began_ms = events
            .iter()
            .map(|event| event.time_ms)
            .find(|time| *time > 0);
        let diff = self.watching(&at.session, move |watch, _| Ok(watch.diff(began_ms)));
        let mut grounding = tools::grounding_of(&events);
        grounding.diff = at
            .cancel
            .run_until_cancelled(diff)
            .await
            .flatten()
            .flatten();
        grounding
    }

    async fn ask(&self, at: &Occasion, call: ConsultCall) -> Answer {
        let settings = self.host.settings();
        let mut caller = Caller::new(&at.session.cwd);
        // A subagent's calls count against the user's session.
        (caller.session, caller.cancel) = (Some(at.session.root.clone()), at.cancel.clone());
        if call.is_review(&settings) {
            caller.grounding = self.grounding(at).await;
        }
        let (app, agents) = (self.host.app(), self.host.agents(Some(&at.session.id)));
        let answer = call
            .answer(app, &settings, agents, self.queue.clone(), &caller)
            .await;
        if let Some(card) = &answer.card {
            let (answers, diff) = (card.answers.clone(), caller.grounding.diff);
            self.watching(&at.session, move |watch, stored| {
                watch.consulted(stored, &answers, diff.as_ref())
            })
            .await;
            self.changed(&at.session.root).await;
        }
        answer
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
        api.export::<Card>();
    }

    fn tools(&self) -> Vec<Tool> {
        let tools = tools::for_consultation(&self.host.settings());
        tools.into_iter().map(Tool::from).collect()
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
                Watch::Tools(auto::Watch::WRITING_TOOLS.map(String::from).into())
            } else {
                Watch::None
            },
            pre_step: reminds,
            turn_stopping: reminds,
            ..Attention::default()
        }
    }

    async fn tool(&self, at: &Occasion, call: ToolUse) -> Result<ToolOutput> {
        let call = ConsultCall::new(&call.name, call.arguments);
        let Answer { result, card, .. } = self.ask(at, call).await;
        let meta = card.map(|card| json!({ "dshxConsult": card }));
        Ok(ToolOutput::new(result.to_string())
            .value(result)
            .meta(meta.unwrap_or_default()))
    }

    async fn pre_step(&self, at: &Occasion, step: &Step) -> Option<Note> {
        let turn = step.turn;
        self.watching(&at.session, move |watch, stored| watch.step(stored, turn))
            .await;
        None
    }

    async fn pre_execute(&self, at: &Occasion, call: &ToolUse) -> Option<String> {
        let arguments = call.arguments.clone();
        let reminder = self
            .watching(&at.session, move |watch, stored| {
                watch.before_write(stored, &arguments)
            })
            .await??;
        Some(reminder.text)
    }

    async fn turn_stopping(&self, at: &Occasion, stop: &Stop) -> Option<Note> {
        let sent_back = stop.reviewed;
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
