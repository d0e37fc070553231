//! The advisor of all sessions in one process.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use dsh_agent::CancellationToken;
use dsh_consult::state::StateError;
use dsh_evidence::{Event, EventKind};
use parking_lot::Mutex;

use super::activity::Activity;
use super::policy::Rules;
use super::store::Store;
use super::watch::Watch;
use super::workspace::Workspace;
use super::{Caller, Harness, Tool, Trigger};

/// Advises the agents of a [`Harness`]. Cheap to clone.
#[derive(Clone)]
pub struct Advisor {
    pub(super) harness: Arc<dyn Harness>,
    pub(super) store: Arc<Store>,
    pub(super) activity: Arc<Activity>,
    /// Held while a branch is given its original's state.
    pub(super) inheriting: Arc<Mutex<()>>,
    agents: Arc<Mutex<HashMap<String, Arc<Advised>>>>,
}

/// What the advisor wants of one agent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interest {
    /// Whether it needs the agent's events and its two hooks.
    pub watches: bool,
    /// The names of the tools that the agent is offered.
    pub tools: Vec<&'static str>,
    /// Text for the agent's system prompt.
    pub prompt: Option<String>,
}

/// An agent whose session is open.
pub(super) struct Advised {
    pub watch: Mutex<Watch>,
    pub workspace: Workspace,
    pub pace: Mutex<Pace>,
}

#[derive(Default)]
pub(super) struct Pace {
    /// Ends the consultations that the agent is not waiting for.
    pub stop: CancellationToken,
    pub is_consulting_in_background: bool,
    /// After a failure, no alarm calls the advisor before this.
    pub paused_until: Option<Instant>,
}

impl Advisor {
    /// An advisor that keeps its state in `dir`.
    pub fn new(harness: Arc<dyn Harness>, dir: impl Into<PathBuf>) -> Self {
        Advisor {
            harness,
            store: Arc::new(Store(dir.into())),
            activity: Arc::default(),
            inheriting: Arc::default(),
            agents: Arc::default(),
        }
    }

    /// Ask when a session opens, and again when the settings or its policy change.
    pub fn interest(&self, caller: &Caller) -> Interest {
        if !self.harness.settings().is_active() {
            return Interest::default();
        }
        let Ok(rules) = self.rules(&caller.root) else {
            return Interest::default();
        };
        let watches = Trigger::ALL
            .iter()
            .any(|trigger| rules.is_on(caller, *trigger));
        let may_ask = rules.is_on(caller, Trigger::Manual);
        let tools = [
            (may_ask, Tool::CONSULT),
            (watches && caller.is_main(), Tool::OBLIGATION),
        ];
        let prompt = may_ask.then(|| {
            let profiles = rules.profiles().map(|(id, profile)| format!("\n- advisor_profile `{id}`: {}", profile.description.as_ref().or(profile.label.as_ref()).unwrap_or(id)));
            format!(
                "A stronger model can advise you through consult_advisor. Ask when two attempts have failed or before a decision that is hard to undo, not for routine work. Weigh its advice, and check it.{}",
                profiles.collect::<String>()
            )
        });
        Interest {
            watches,
            tools: tools
                .into_iter()
                .filter_map(|(is_offered, name)| is_offered.then_some(name))
                .collect(),
            prompt,
        }
    }

    /// Takes an agent's next event.
    pub fn observe(&self, caller: &Caller, event: &Event) {
        let agent = self.agent(caller);
        agent.watch.lock().observe(event);
        if let EventKind::TurnEnd(end) = &event.kind {
            if end.reason == "aborted" {
                std::mem::take(&mut agent.pace.lock().stop).cancel();
            }
            self.save(caller);
            self.harness.changed(&caller.root);
        }
    }

    /// Ends an agent's consultations and frees its memory. Its state stays on disk.
    pub fn close(&self, session: &str) {
        if let Some(agent) = self.agents.lock().remove(session) {
            agent.pace.lock().stop.cancel();
        }
    }

    pub(super) fn rules(&self, root: &str) -> Result<Rules, StateError> {
        Ok(Rules {
            settings: self.harness.settings(),
            policy: self.store.policy(root).read()?,
        })
    }

    pub(super) fn agent(&self, caller: &Caller) -> Arc<Advised> {
        let open = || Advised {
            watch: Mutex::new(self.store.load_watch(&caller.session)),
            workspace: Workspace::new(caller.folder.clone()),
            pace: Mutex::default(),
        };
        self.agents
            .lock()
            .entry(caller.session.clone())
            .or_insert_with(|| Arc::new(open()))
            .clone()
    }

    pub(super) fn save(&self, caller: &Caller) {
        let agent = self.agent(caller);
        // A full disk must not fail the user's turn; the ledger then refuses to spend.
        let _ = self.store.save_watch(
            &caller.session,
            &agent.watch.lock(),
            &self.harness.redactor(),
        );
    }
}
