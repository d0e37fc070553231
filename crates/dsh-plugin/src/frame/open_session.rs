//! A session that is open in DSH, and the hooks that features have on it.

use std::sync::Arc;

use dsh_evidence::event::Decoder;
use parking_lot::Mutex;
use serde_json::json;
use serde_json::value::RawValue;
use tokio_util::sync::CancellationToken;

use super::registry::Entry;
use super::{HookContext, Host, Note, Session, Subscription, TurnEnding};

/// DSH has no limit of its own on how often a plugin may keep a turn from ending.
const MAX_SENT_BACK_PER_TURN: usize = 12;

pub(super) struct OpenSession {
    pub session: Arc<Session>,
    pub closed: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// One for each feature, in the registry's order.
    subscriptions: Vec<Subscription>,
    /// Answers to `subscribe` can overtake each other; these numbers keep the newest.
    asked: u64,
    answered: u64,
    decoder: Decoder,
    stop: TurnEnding,
}

impl OpenSession {
    /// The entry for `session`. A restarted sidecar may first learn of it from a hook.
    pub fn of(host: &Host, session: Session) -> Arc<Self> {
        let mut sessions = host.0.sessions.lock();
        let open = sessions.entry(session.id.clone()).or_insert_with(|| {
            Arc::new(Self {
                session: Arc::new(session),
                closed: host.closing(),
                state: Mutex::default(),
            })
        });
        open.clone()
    }

    pub fn close(host: &Host, id: &str) {
        let Some(open) = host.0.sessions.lock().remove(id) else {
            return;
        };
        open.closed.cancel();
        for entry in &host.registry().features {
            entry.guard_sync(host, |feature| feature.closed(&open.session));
        }
    }

    pub async fn subscribe(&self, host: &Host) {
        let question = {
            let mut state = self.state.lock();
            state.asked += 1;
            state.asked
        };
        let mut subscriptions = Vec::new();
        for entry in &host.registry().features {
            subscriptions.push(if entry.is_on(host) {
                entry
                    .guard(host, entry.feature.subscribe(&self.session))
                    .await
            } else {
                Subscription::default()
            });
        }
        let mut state = self.state.lock();
        if question > state.answered {
            let joined = subscriptions
                .iter()
                .cloned()
                .fold(Subscription::default(), Subscription::join);
            let params = json!({ "session": self.session.id, "subscription": joined });
            host.0.peer.notify("subscription", params);
            state.subscriptions = subscriptions;
            state.answered = question;
        }
    }

    /// The features that asked for a hook.
    pub async fn subscribers<'a>(
        &self,
        host: &'a Host,
        wants: impl Fn(&Subscription) -> bool,
    ) -> Vec<&'a Entry> {
        if self.state.lock().answered == 0 {
            self.subscribe(host).await;
        }
        self.known_subscribers(host, wants)
    }

    fn known_subscribers<'a>(
        &self,
        host: &'a Host,
        wants: impl Fn(&Subscription) -> bool,
    ) -> Vec<&'a Entry> {
        let state = self.state.lock();
        let features = host.registry().features.iter().zip(&state.subscriptions);
        let wanting =
            features.filter(|(entry, subscription)| wants(subscription) && entry.is_on(host));
        wanting.map(|(entry, _)| entry).collect()
    }

    pub fn observe(&self, host: &Host, row: &RawValue) {
        let events = self
            .state
            .lock()
            .decoder
            .decode(row.get().as_bytes())
            .unwrap_or_default();
        for entry in self.known_subscribers(host, |wants| wants.events) {
            for event in &events {
                entry.guard_sync(host, |feature| feature.event(&self.session, event));
            }
        }
    }

    pub async fn turn_stopping(
        &self,
        host: &Host,
        context: &HookContext,
        turn: u64,
    ) -> Option<Note> {
        let mut stop = self.state.lock().stop.clone();
        if stop.turn != turn {
            stop = TurnEnding {
                turn,
                ..TurnEnding::default()
            };
        }
        if stop.sent_back.len() >= MAX_SENT_BACK_PER_TURN {
            return None;
        }
        for entry in self.subscribers(host, |wants| wants.turn_stopping).await {
            if let Some(note) = entry
                .guard(host, entry.feature.turn_stopping(context, &stop))
                .await
            {
                stop.sent_back.push(entry.name);
                stop.reviewed |= note.is_review;
                self.state.lock().stop = stop;
                return Some(note);
            }
        }
        None
    }
}
