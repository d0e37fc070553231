//! The advisor's files. Nothing of its state is written into a session's own log.

use std::path::PathBuf;

use dsh_consult::budget::Ledger;
use dsh_consult::state::{StateError, StateFile};
use dsh_evidence::redact::Redactor;
use serde_json::Value;

use super::Policy;
use super::history::RunLog;
use super::watch::Watch;

const VERSION: u32 = 1;

pub(super) struct Store(pub PathBuf);

impl Store {
    pub fn policy(&self, root: &str) -> StateFile<Policy> {
        StateFile::new(self.0.join("policy"), root, VERSION)
    }

    pub fn history(&self, root: &str) -> StateFile<RunLog> {
        StateFile::new(self.0.join("history"), root, VERSION)
    }

    pub fn ledger(&self) -> Ledger {
        Ledger::new(self.0.join("budget"))
    }

    /// A score that cannot be read starts again from 0: unlike a budget, it guards nothing.
    pub fn load_watch(&self, session: &str) -> Watch {
        self.watch(session)
            .read()
            .ok()
            .and_then(|stored| serde_json::from_value(stored).ok())
            .unwrap_or_default()
    }

    pub fn save_watch(
        &self,
        session: &str,
        watch: &Watch,
        redactor: &Redactor,
    ) -> Result<(), StateError> {
        // It quotes commands and their output.
        let mut masked = serde_json::to_value(watch).unwrap_or_default();
        redactor.mask_json(&mut masked);
        self.watch(session).update(|stored| *stored = masked)
    }

    /// Whether anything is stored of this session.
    pub fn knows(&self, root: &str) -> bool {
        self.watch(root).exists() || self.policy(root).exists() || self.history(root).exists()
    }

    /// The sessions whose agents have been watched.
    pub fn watched(&self) -> Vec<String> {
        let dir = self.0.join("agents");
        let files = StateFile::<Value>::all(&dir, VERSION);
        files.map(|(session, _)| session).collect()
    }

    fn watch(&self, session: &str) -> StateFile<Value> {
        StateFile::new(self.0.join("agents"), session, VERSION)
    }
}
