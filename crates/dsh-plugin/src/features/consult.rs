//! Expert consultation: the three tools, the reminders of auto consult, and their state for the page.

mod api;

use std::collections::HashMap;
use std::sync::Arc;

use dsh_consult::Caller;
use dsh_consult::answer::OutputKind;
use dsh_consult::auto::{self, Reminder};
use dsh_consult::grounding::Grounding;
use dsh_consult::state::StateError;
use dsh_consult::status::Queue;
use dsh_consult::tools::Card;
use dshx_app::tools::{self, Answer, ConsultCall};
use parking_lot::Mutex;
use serde_json::json;

use self::api::ConsultChanged;
use crate::frame::{
    Api, Feature, HookContext, Host, Language, Note, Result, Session, Step, Subscription, Tool,
    ToolOutput, ToolUse, TurnEnding, async_trait, blocking,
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
    async fn with_state<T: Send + 'static>(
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

    /// Gives a new branch the ticks of its original, where DSH names that.
    async fn inherit(&self, session: &Session) -> Result<()> {
        let Some(original) = session.forked_from.clone() else {
            return Ok(());
        };
        let (home, settings) = (self.host.home().clone(), self.host.settings());
        self.with_state(&session.id, move |branch| {
            branch.inherit(&auto::Session::new(&home, &settings.consult, &original))
        })
        .await
    }

    /// Runs `work` with the watch on the session's workspace. An error gives `None`, so that only a
    /// reminder is lost and the turn goes on.
    async fn with_watch<T: Send + 'static>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut auto::Watch, &auto::Session<'_>) -> std::result::Result<T, StateError>
        + Send
        + 'static,
    ) -> Option<T> {
        let new = || Arc::new(Mutex::new(auto::Watch::new(&session.cwd)));
        let watch = self
            .watches
            .lock()
            .entry(session.id.clone())
            .or_insert_with(new)
            .clone();
        self.with_state(&session.root, move |stored| work(&mut watch.lock(), stored))
            .await
            .ok()
    }

    /// The session's last check and its changes.
    async fn grounding(&self, context: &HookContext) -> Grounding {
        let events = self
            .host
            .history(&context.session.id)
            .await
            .unwrap_or_default();
        let began_ms = events
            .iter()
            .map(|event| event.time_ms)
            .find(|time| *time > 0);
        let diff = self.with_watch(&context.session, move |watch, _| Ok(watch.diff(began_ms)));
        let mut grounding = tools::grounding_of(&events);
        grounding.diff = context
            .cancel
            .run_until_cancelled(diff)
            .await
            .flatten()
            .flatten();
        grounding
    }

    async fn ask(&self, context: &HookContext, call: ConsultCall) -> Answer {
        let settings = self.host.settings();
        let mut caller = Caller::new(&context.session.cwd);
        // A subagent's calls count against the user's session.
        caller.session = Some(context.session.root.clone());
        caller.cancel = context.cancel.clone();
        if call.is_review(&settings) {
            caller.grounding = self.grounding(context).await;
        }
        let (app, agents) = (self.host.app(), self.host.agents(Some(&context.session.id)));
        let answer = call
            .answer(app, &settings, agents, self.queue.clone(), &caller)
            .await;
        if let Some(card) = &answer.card {
            let (answers, diff) = (card.answers.clone(), caller.grounding.diff);
            self.with_watch(&context.session, move |watch, stored| {
                watch.consulted(stored, &answers, diff.as_ref())
            })
            .await;
            self.announce_change(&context.session.root).await;
        }
        answer
    }

    /// Rebuilds the session's system prompt for its next step, and tells the pages.
    async fn announce_change(&self, session: &str) {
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

    async fn subscribe(&self, session: &Session) -> Subscription {
        // If it fails, the branch has the ticks of a new session.
        let _ = self.inherit(session).await;
        let overview = self
            .with_state(&session.id, |stored| stored.overview())
            .await
            .ok();
        let Some(overview) = overview.filter(|_| session.parent.is_none()) else {
            return Subscription::default();
        };
        let guards_writes = overview.due_for(OutputKind::Designer).is_some();
        let reminds = guards_writes || overview.due_for(OutputKind::Reviewer).is_some();
        Subscription {
            prompt: overview.policy(),
            pre_execute: if guards_writes {
                auto::Watch::WRITING_TOOLS.map(String::from).into()
            } else {
                Vec::new()
            },
            pre_step: reminds,
            turn_stopping: reminds,
            ..Subscription::default()
        }
    }

    async fn tool(&self, context: &HookContext, call: ToolUse) -> Result<ToolOutput> {
        let call = ConsultCall::new(&call.name, call.arguments);
        let Answer { result, card, .. } = self.ask(context, call).await;
        // A branch of the chat keeps the card, but the experts stay children of this session.
        let meta =
            card.map(|card| json!({ "dshxConsult": card, "dshxParent": context.session.id }));
        Ok(ToolOutput::new(result.to_string())
            .value(result)
            .meta(meta.unwrap_or_default()))
    }

    async fn pre_step(&self, context: &HookContext, step: &Step) -> Option<Note> {
        let turn = step.turn;
        self.with_watch(&context.session, move |watch, stored| {
            watch.step(stored, turn)
        })
        .await;
        None
    }

    async fn pre_execute(&self, context: &HookContext, call: &ToolUse) -> Option<String> {
        let arguments = call.arguments.clone();
        let reminder = self
            .with_watch(&context.session, move |watch, stored| {
                watch.before_write(stored, &arguments)
            })
            .await??;
        Some(reminder.text)
    }

    async fn turn_stopping(&self, context: &HookContext, stop: &TurnEnding) -> Option<Note> {
        let sent_back = stop.reviewed;
        let reminder = self
            .with_watch(&context.session, move |watch, stored| {
                watch.before_finish(stored, sent_back)
            })
            .await;
        self.host.push(&ConsultChanged {
            session: context.session.id.clone(),
        });
        let Reminder { role, text, .. } = reminder??;
        Some(Note::new(text).summary(match self.host.language() {
            Language::English => format!("Reminder: have {role} look at the changes"),
            Language::Chinese => format!("提醒：请让 {role} 查看这些改动"),
        }))
    }

    fn closed(&self, session: &Session) {
        self.watches.lock().remove(&session.id);
    }
}
