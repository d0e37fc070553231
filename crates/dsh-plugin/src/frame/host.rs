//! A feature's way to DSH, the web client and the settings.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use dsh_evidence::event::Decoder;
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Store;
use dsh_evidence::{Event, Home};
use dsh_words::Language;
use dshx_app::{App, LiveSettings, Settings};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::ability::Losses;
use super::child::Children;
use super::offer::Offer;
use super::open_session::OpenSession;
use super::rpc::Peer;
use super::{Note, Push, Registry, Result, Session};

/// The models and presets that the running DSH has.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub(crate) struct Routes {
    pub providers: Vec<String>,
    pub routes: Vec<RouteInfo>,
    /// `PROVIDER/MODEL`.
    pub default: Option<String>,
    pub presets: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub(crate) struct RouteInfo {
    pub provider: String,
    pub provider_name: String,
    pub model: String,
    pub name: String,
    pub efforts: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub(crate) struct ToolInfo {
    pub name: String,
    pub description: String,
}

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Host(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub peer: Peer,
    pub registry: OnceLock<Registry>,
    pub sessions: Mutex<HashMap<String, Arc<OpenSession>>>,
    pub children: Children,
    pub losses: Losses,
    pub settings: LiveSettings,
    pub language: Mutex<Language>,
    pub closing: CancellationToken,
    /// Each task holds a receiver, so `closed()` says that all have ended.
    pub tasks: watch::Sender<()>,
    app: App,
}

impl Host {
    pub(super) fn new(home: Home, peer: Peer, register: fn(&mut Registry)) -> Self {
        let host = Self(Arc::new(Shared {
            peer,
            registry: OnceLock::new(),
            sessions: Mutex::default(),
            children: Children::default(),
            losses: Losses::default(),
            settings: LiveSettings::new(&home),
            language: Mutex::default(),
            closing: CancellationToken::new(),
            tasks: watch::Sender::new(()),
            app: App::new(home, crate::unpack),
        }));
        let registry = || Registry::new(Some(host.clone()), register);
        host.0.registry.get_or_init(registry);
        host
    }

    pub(super) fn registry(&self) -> &Registry {
        self.0.registry.wait()
    }

    pub fn app(&self) -> &App {
        &self.0.app
    }

    pub fn home(&self) -> &Home {
        self.app().home()
    }

    /// A feature's folder under the state folder. It may not exist yet.
    pub fn state_dir(&self, name: &str) -> PathBuf {
        self.home().state().join(name)
    }

    pub fn store(&self) -> Store {
        Store::new(self.home())
    }

    /// Masks what leaves the machine.
    pub fn redactor(&self) -> Redactor {
        self.app().redactor_for_sharing()
    }

    /// The language of the page that called last.
    pub fn language(&self) -> Language {
        *self.0.language.lock()
    }

    /// The settings in force: the last that were valid.
    pub fn settings(&self) -> Arc<Settings> {
        self.0.settings.current()
    }

    /// Why the settings file is not in force, if it is not.
    pub fn settings_problem(&self) -> Option<String> {
        Some(self.0.settings.problem()?.on_page(self.language()))
    }

    /// Applies the settings file now, without waiting for the next poll.
    pub async fn reload_settings(&self) {
        self.0.settings.reload();
        self.refresh_all().await;
        self.push(&SettingsChanged {
            problem: self.settings_problem(),
        });
    }

    /// Asks every feature again what it wants of this session.
    pub async fn refresh(&self, session: &str) {
        let open = self.0.sessions.lock().get(session).cloned();
        if let Some(open) = open {
            open.subscribe(self).await;
        }
    }

    /// Asks every feature again for its tools and commands, and what it wants of each session.
    pub async fn refresh_all(&self) {
        let offer = Offer {
            tools: self
                .features()
                .flat_map(|feature| feature.tools())
                .collect(),
            commands: self
                .features()
                .flat_map(|feature| feature.commands())
                .collect(),
        };
        self.0.peer.notify("offer", offer);
        let sessions: Vec<_> = self.0.sessions.lock().values().cloned().collect();
        for open in sessions {
            open.subscribe(self).await;
        }
    }

    pub fn push<T: Push>(&self, value: &T) {
        self.0
            .peer
            .notify("push", json!({ "topic": T::TOPIC, "value": value }));
    }

    /// Fires when DSH has gone or is unloading the plugin.
    pub fn closing(&self) -> CancellationToken {
        self.0.closing.child_token()
    }

    /// Runs background work that gets a few seconds to end after [`Host::closing`].
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        let running = self.0.tasks.subscribe();
        tokio::spawn(async move {
            work.await;
            drop(running);
        });
    }

    /// A session, open or stored.
    pub async fn session(&self, id: &str) -> Result<Arc<Session>> {
        self.0
            .peer
            .request("session.describe", json!({ "session": id }))
            .await
    }

    /// A session's log so far.
    pub async fn history(&self, id: &str) -> Result<Vec<Event>> {
        let request = self
            .0
            .peer
            .request("session.history", json!({ "session": id }));
        let rows: Vec<Box<RawValue>> = request.await?;
        let mut decoder = Decoder::new();
        let decoded = rows
            .iter()
            .flat_map(|row| decoder.decode(row.get().as_bytes()));
        Ok(decoded.flatten().collect())
    }

    /// The ids of the user's messages in a session's log, which a branch shares with its original.
    pub async fn message_ids(&self, id: &str) -> Result<Vec<String>> {
        let params = json!({ "session": id });
        self.0.peer.request("session.messages", params).await
    }

    /// The tools that a session's agent has.
    pub async fn tools_of(&self, id: &str) -> Result<Vec<ToolInfo>> {
        self.0
            .peer
            .request("session.tools", json!({ "session": id }))
            .await
    }

    pub async fn routes(&self) -> Result<Routes> {
        self.0.peer.request("routes", ()).await
    }

    /// Gives the model a note with its next step, and wakes it if it is idle.
    pub async fn steer(&self, id: &str, note: Note) -> Result<()> {
        let params = json!({ "session": id, "note": note });
        self.0.peer.request("session.steer", params).await
    }
}

/// The settings file changed, by whatever means.
#[derive(Serialize, TS)]
pub(crate) struct SettingsChanged {
    /// Why it is not in force.
    pub problem: Option<String>,
}

impl Push for SettingsChanged {
    const TOPIC: &'static str = "settings.changed";
}
