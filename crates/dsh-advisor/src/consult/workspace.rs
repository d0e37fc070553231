//! An agent's real changes, whatever tool made them.

use std::path::PathBuf;
use std::sync::Arc;

use dsh_worktree::{Observer, Snapshot, WorkspaceDiff, likely_secrets};
use parking_lot::Mutex;

/// Several times what a packet holds, so that masking sees past the packet's cut.
const MAX_DIFF_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub(super) struct Workspace {
    folder: PathBuf,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    observer: Option<Observer>,
    baseline: Option<Snapshot>,
}

impl Workspace {
    pub fn new(folder: PathBuf) -> Self {
        Workspace {
            folder,
            state: Arc::default(),
        }
    }

    /// Later diffs start here, so they hold what the agent commits and not the user's older edits.
    pub async fn mark_baseline(&self) {
        let snapshot = self.with_observer(|observer, _| observer.snapshot()).await;
        self.state.lock().baseline = snapshot.ok();
    }

    /// The changes since the baseline or, without one, since the last commit.
    pub async fn diff(&self) -> Result<WorkspaceDiff, String> {
        self.with_observer(|observer, baseline| observer.diff(baseline, MAX_DIFF_BYTES))
            .await
    }

    /// Equal for equal content, or `None` where the folder cannot be observed.
    pub async fn fingerprint(&self) -> Option<String> {
        self.with_observer(|observer, _| observer.snapshot())
            .await
            .ok()
            .map(|snapshot| snapshot.to_string())
    }

    /// The files that an advisor must not read.
    pub async fn secrets(&self) -> Result<Vec<PathBuf>, String> {
        let folder = self.folder.clone();
        let search = tokio::task::spawn_blocking(move || likely_secrets(&folder));
        search.await.map_err(|error| error.to_string())
    }

    async fn with_observer<T: Send + 'static>(
        &self,
        work: fn(&Observer, Option<&Snapshot>) -> dsh_worktree::Result<T>,
    ) -> Result<T, String> {
        let Workspace { folder, state } = self.clone();
        let done = tokio::task::spawn_blocking(move || {
            let State { observer, baseline } = &mut *state.lock();
            let observer = match observer {
                Some(observer) => observer,
                None => observer.insert(Observer::open(&folder)?),
            };
            work(observer, baseline.as_ref())
        });
        done.await
            .map_err(|error| error.to_string())?
            .map_err(|error| error.to_string())
    }
}
