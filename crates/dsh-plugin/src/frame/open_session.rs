//! A session that is open in DSH, and the hooks that features have on it.

use std::sync::{Arc, Mutex};

use dsh_evidence::event::Decoder;
use serde_json::json;
use serde_json::value::RawValue;
use tokio_util::sync::CancellationToken;

use super::registry::Entry;
use super::{Attention, Host, Note, Occasion, Session, Stop, lock};

/// DSH itself would let a plugin send the agent back for ever.
const MAX_SENT_BACK_PER_TURN: usize = 12;

pub(super) struct OpenSession {
    pub session: Arc<Session>,
    pub closed: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// One for each feature, in the registry's order.
    attentions: Vec<Attention>,
    /// Answers to `attend` can overtake each other; these numbers keep the newest.
    asked: u64,
    answered: u64,
    decoder: Decoder,
    stop: Stop,
}

impl OpenSession {
    /// The entry for `session`. A restarted sidecar may first hear of it in a hook.
    pub fn of(host: &Host, session: Session) -> Arc<Self> {
        let mut sessions = lock(&host.0.sessions);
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
        let Some(open) = lock(&host.0.sessions).remove(id) else {
            return;
        };
        open.closed.cancel();
        for entry in &host.registry().features {
            entry.tell(host, |feature| feature.closed(&open.session));
        }
    }

    pub async fn attend(&self, host: &Host) {
        let question = {
            let mut state = lock(&self.state);
            state.asked += 1;
            state.asked
        };
        let mut attentions = Vec::new();
        for entry in &host.registry().features {
            attentions.push(if entry.is_on(host) {
                entry.ask(host, entry.feature.attend(&self.session)).await
            } else {
                Attention::default()
            });
        }
        let mut state = lock(&self.state);
        if question > state.answered {
            let joined = attentions
                .iter()
                .cloned()
                .fold(Attention::default(), Attention::join);
            let params = json!({ "session": self.session.id, "attention": joined });
            host.0.peer.notify("attention", params);
            (state.attentions, state.answered) = (attentions, question);
        }
    }

    /// The features that asked for a hook.
    pub async fn subscribers<'a>(
        &self,
        host: &'a Host,
        wants: impl Fn(&Attention) -> bool,
    ) -> Vec<&'a Entry> {
        if lock(&self.state).answered == 0 {
            self.attend(host).await;
        }
        self.known_subscribers(host, wants)
    }

    fn known_subscribers<'a>(
        &self,
        host: &'a Host,
        wants: impl Fn(&Attention) -> bool,
    ) -> Vec<&'a Entry> {
        let state = lock(&self.state);
        let features = host.registry().features.iter().zip(&state.attentions);
        let wanting = features.filter(|(entry, attention)| wants(attention) && entry.is_on(host));
        wanting.map(|(entry, _)| entry).collect()
    }

    pub fn observe(&self, host: &Host, row: &RawValue) {
        let events = lock(&self.state)
            .decoder
            .decode(row.get().as_bytes())
            .unwrap_or_default();
        for entry in self.known_subscribers(host, |wants| wants.events) {
            for event in &events {
                entry.tell(host, |feature| feature.event(&self.session, event));
            }
        }
    }

    pub async fn turn_stopping(&self, host: &Host, at: &Occasion, turn: u64) -> Option<Note> {
        let mut stop = lock(&self.state).stop.clone();
        if stop.turn != turn {
            stop = Stop {
                turn,
                ..Stop::default()
            };
        }
        if stop.sent_back.len() >= MAX_SENT_BACK_PER_TURN {
            return None;
        }
        for entry in self.subscribers(host, |wants| wants.turn_stopping).await {
            if let Some(note) = entry
                .ask(host, entry.feature.turn_stopping(at, &stop))
                .await
            {
                stop.sent_back.push(entry.name);
                stop.reviewed |= note.is_review;
                lock(&self.state).stop = stop;
                return Some(note);
            }
        }
        None
    }
}
