//! Comparison in the chat: a message becomes a round, shown as cards until one is adopted.

mod actions;
mod files;
mod further;
mod init;
mod live;
mod send;
mod view;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use dsh_compare::chat::Chat;
use dsh_words::{ChatFact, Message};
use parking_lot::Mutex;

use self::live::Live;
use crate::frame::{
    Api, Error, Feature, HookContext, Host, Language, Note, Prompt, Result, Session, Step,
    Subscription, async_trait, blocking,
};

pub(super) struct Comparison {
    host: Host,
    /// The round that each session is starting or running.
    live: Arc<Mutex<HashMap<String, Arc<Live>>>>,
    /// Why the last further work on a message's round broke off. No call was left to tell it.
    failures: Mutex<HashMap<String, Error>>,
}

/// Removes the session's live round, however it ends.
struct Registration {
    host: Host,
    all: Arc<Mutex<HashMap<String, Arc<Live>>>>,
    session: String,
}

impl Drop for Registration {
    fn drop(&mut self) {
        let live = self.all.lock().remove(&self.session);
        self.host.push(&view::ChatChanged {
            session: self.session.clone(),
            message: live.map(|live| live.message.clone()),
        });
    }
}

impl Comparison {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            live: Arc::default(),
            failures: Mutex::default(),
        }
    }

    /// Makes it the session's live round, unless that has one.
    fn register(&self, session: &str, live: &Arc<Live>) -> Option<Registration> {
        match self.live.lock().entry(session.into()) {
            Entry::Vacant(place) => place.insert(live.clone()),
            Entry::Occupied(_) => return None,
        };
        self.failures.lock().remove(&live.message);
        self.announce_change(session, Some(&live.message));
        Some(Registration {
            host: self.host.clone(),
            all: self.live.clone(),
            session: session.into(),
        })
    }

    fn chat_of(&self, session: &Session) -> Chat {
        Chat::new(self.host.home(), &session.id, &session.cwd)
    }

    /// Runs blocking work on the chat that a client names.
    async fn with_chat<T: Send + 'static>(
        &self,
        session: &str,
        work: impl FnOnce(Chat) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let session = self.host.session(session).await?;
        self.inherit(&session).await?;
        let chat = self.chat_of(&session);
        blocking(move || work(chat)).await
    }

    /// Copies the rounds of the original chat to a new branch of it, once.
    async fn inherit(&self, session: &Session) -> Result<()> {
        let chat = self.chat_of(session);
        if !session.is_branch || chat.is_involved()? {
            return Ok(());
        }
        if let Some(original) = &session.forked_from {
            return Ok(chat.inherit(original)?);
        }
        let messages = self.host.message_ids(&session.id).await?;
        blocking(move || Ok(chat.inherit_by_messages(&messages)?)).await
    }

    fn announce_change(&self, session: &str, message: Option<&str>) {
        self.host.push(&view::ChatChanged {
            session: session.into(),
            message: message.map(Into::into),
        });
    }

    fn say(&self, fact: ChatFact) -> String {
        Message::from(fact).on_page(self.host.language())
    }

    fn in_language(&self, en: &'static str, zh: &'static str) -> &'static str {
        match self.host.language() {
            Language::English => en,
            Language::Chinese => zh,
        }
    }
}

#[async_trait]
impl Feature for Comparison {
    fn api(api: &mut Api<Self>) {
        api.call("chat.state", Self::state);
        api.call("chat.turn", Self::turn);
        api.call("chat.setup", Self::set_up);
        api.call("chat.save_setup", Self::save_setup);
        api.call("chat.find_check", Self::find_check);
        api.call("chat.init", Self::init);
        api.call("chat.answer", Self::answer);
        api.call("chat.stop", Self::stop);
        api.call("chat.decide", Self::decide);
        api.call("chat.take_up", Self::take_up);
        api.call("chat.open", Self::open);
        api.call("chat.changes", Self::changes);
        api.call("chat.diff", Self::diff);
        api.download("chat.export", Self::export);
        api.push::<view::ChatChanged>();
        api.push::<view::ChatDecided>();
        api.push::<live::ChatProgress>();
    }

    async fn subscribe(&self, session: &Session) -> Subscription {
        let chat = self.chat_of(session);
        // If its state cannot be read, it is an ordinary chat. The page shows the error at the switch.
        let is_involved = session.parent.is_none()
            && self.inherit(session).await.is_ok()
            && chat.is_involved().unwrap_or(false);
        // Keep the hooks while comparing is off: `dshx undo` can reopen a round without telling us.
        Subscription {
            take_over: is_involved,
            pre_step: is_involved,
            ..Subscription::default()
        }
    }

    async fn pre_step(&self, context: &HookContext, step: &Step) -> Option<Note> {
        if step.prompts.is_empty() {
            return None;
        }
        let chat = self.chat_of(&context.session);
        let news = blocking(move || {
            let is_ordinary = !chat.setup()?.enabled && chat.gate()?.is_none();
            Ok(if is_ordinary { chat.take_news()? } else { None })
        });
        let summary = self.in_language("Results of the comparisons above", "上面各次对比的结果");
        Some(Note::new(news.await.ok()??).summary(summary))
    }

    fn stopped(&self, session: &str) {
        if let Some(live) = self.live.lock().get(session).filter(|it| it.is_turn) {
            live.stop_all();
        }
    }

    async fn take_over(&self, context: &HookContext, prompt: Prompt) -> Result<Option<String>> {
        self.send(context, prompt).await
    }
}
