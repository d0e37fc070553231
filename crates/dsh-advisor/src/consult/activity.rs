//! The consultations under way in this process: which may run now, and which tools each still has.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{AdvisorAgent, AdvisorRun};

/// A root session and the number of a run in it.
type Key = (String, u32);

#[derive(Default)]
pub(super) struct Activity {
    entries: Mutex<HashMap<Key, Entry>>,
    freed: Notify,
}

struct Entry {
    agent: Arc<dyn AdvisorAgent>,
    profile: Option<String>,
    tools: Vec<String>,
    /// The workspace that it may change, which no other advisor then may.
    edits: Option<PathBuf>,
    is_admitted: bool,
}

/// One consultation's place, freed when this is dropped.
pub(super) struct Place<'a>(&'a Activity, Key);

impl Activity {
    pub fn enter(
        &self,
        root: &str,
        run: &AdvisorRun,
        agent: Arc<dyn AdvisorAgent>,
        edits: Option<PathBuf>,
    ) -> Place<'_> {
        let key = (root.to_owned(), run.number);
        let entry = Entry {
            agent,
            profile: run.profile.clone(),
            tools: run.tools.clone(),
            edits,
            is_admitted: false,
        };
        self.entries.lock().insert(key.clone(), entry);
        Place(self, key)
    }

    pub fn is_running(&self, root: &str, number: u32) -> bool {
        self.entries.lock().contains_key(&(root.to_owned(), number))
    }

    /// Leaves each advisor under `root` the tools that `keeps` accepts for its profile.
    pub async fn revoke_tools(&self, root: &str, keeps: impl Fn(Option<&str>, &str) -> bool) {
        let mut narrowed = Vec::new();
        for (_, entry) in self
            .entries
            .lock()
            .iter_mut()
            .filter(|((of, _), _)| of == root)
        {
            let count = entry.tools.len();
            entry
                .tools
                .retain(|tool| keeps(entry.profile.as_deref(), tool));
            if entry.tools.len() < count {
                narrowed.push((entry.agent.clone(), entry.tools.clone()));
            }
        }
        for (agent, tools) in narrowed {
            agent.allow(tools).await;
        }
    }
}

impl Place<'_> {
    /// Waits until fewer than `limit` advisors run, and none edits the workspace that this one may.
    pub async fn admitted(&self, limit: usize) {
        loop {
            let freed = self.0.freed.notified();
            if self.try_admit(limit) {
                return;
            }
            freed.await;
        }
    }

    fn try_admit(&self, limit: usize) -> bool {
        let mut entries = self.0.entries.lock();
        let edits = entries.get(&self.1).and_then(|entry| entry.edits.clone());
        let admitted = || entries.values().filter(|entry| entry.is_admitted);
        let is_free = admitted().count() < limit
            && !admitted().any(|entry| edits.is_some() && entry.edits == edits);
        entries
            .entry(self.1.clone())
            .and_modify(|entry| entry.is_admitted = is_free);
        is_free
    }

    /// The tools that it has kept.
    pub fn tools(&self) -> Vec<String> {
        self.0
            .entries
            .lock()
            .get(&self.1)
            .map(|entry| entry.tools.clone())
            .unwrap_or_default()
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.entries.lock().remove(&self.1);
        self.0.freed.notify_waiters();
    }
}
