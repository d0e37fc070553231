//! The consultations under way in this process: whose turn it is, and which tools each still has.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use super::{Child, Run, lock};

/// A root session and the number of a run in it.
type Key = (String, u32);

#[derive(Default)]
pub(super) struct Activity {
    seats: Mutex<HashMap<Key, Seated>>,
    freed: Notify,
}

struct Seated {
    child: Arc<dyn Child>,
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
        run: &Run,
        child: Arc<dyn Child>,
        edits: Option<PathBuf>,
    ) -> Place<'_> {
        let key = (root.to_owned(), run.number);
        let seated = Seated {
            child,
            profile: run.profile.clone(),
            tools: run.tools.clone(),
            edits,
            is_admitted: false,
        };
        lock(&self.seats).insert(key.clone(), seated);
        Place(self, key)
    }

    pub fn is_running(&self, root: &str, number: u32) -> bool {
        lock(&self.seats).contains_key(&(root.to_owned(), number))
    }

    /// Leaves each advisor under `root` the tools that `keeps` accepts for its profile.
    pub async fn narrow(&self, root: &str, keeps: impl Fn(Option<&str>, &str) -> bool) {
        let mut narrowed = Vec::new();
        for (_, seat) in lock(&self.seats)
            .iter_mut()
            .filter(|((of, _), _)| of == root)
        {
            let count = seat.tools.len();
            seat.tools
                .retain(|tool| keeps(seat.profile.as_deref(), tool));
            if seat.tools.len() < count {
                narrowed.push((seat.child.clone(), seat.tools.clone()));
            }
        }
        for (child, tools) in narrowed {
            child.allow(tools).await;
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
        let mut seats = lock(&self.0.seats);
        let edits = seats.get(&self.1).and_then(|seat| seat.edits.clone());
        let admitted = || seats.values().filter(|seat| seat.is_admitted);
        let is_free = admitted().count() < limit
            && !admitted().any(|seat| edits.is_some() && seat.edits == edits);
        seats
            .entry(self.1.clone())
            .and_modify(|seat| seat.is_admitted = is_free);
        is_free
    }

    /// The tools that it has kept.
    pub fn tools(&self) -> Vec<String> {
        lock(&self.0.seats)
            .get(&self.1)
            .map(|seat| seat.tools.clone())
            .unwrap_or_default()
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        lock(&self.0.seats).remove(&self.1);
        self.0.freed.notify_waiters();
    }
}
