//! Work that outlasts the call that began it.

use std::sync::Arc;

use dsh_agent::CancellationToken;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;

const MOST_UNFINISHED: usize = 8;
/// Older results are still in the store and in the history of consultations.
const MOST_REMEMBERED: usize = 64;

/// A tool's result, or why there is none.
pub(super) type Answer = Result<Value, String>;

#[derive(Clone, Default)]
pub(super) struct Progress {
    /// The id of its round, once that is stored.
    pub round: Option<String>,
    pub text: String,
    pub answer: Option<Answer>,
}

pub(super) struct Job {
    own_id: String,
    pub cancel: CancellationToken,
    pub progress: watch::Sender<Progress>,
}

impl Job {
    /// Its round's id where it has one, as the user's commands and a later server know that too.
    pub fn id(&self) -> String {
        let round = self.progress.borrow().round.clone();
        round.unwrap_or_else(|| self.own_id.clone())
    }

    pub fn report(&self, text: String) {
        self.progress
            .send_if_modified(|now| std::mem::replace(&mut now.text, text) != now.text);
    }

    pub fn has_ended(&self) -> bool {
        self.progress.borrow().answer.is_some()
    }

    pub async fn until(&self, holds: impl FnMut(&Progress) -> bool) {
        // The sender is our own, so the channel stays open.
        let _ = self.progress.subscribe().wait_for(holds).await;
    }
}

#[derive(Default)]
pub(super) struct Jobs {
    all: Mutex<Vec<Arc<Job>>>,
    closing: CancellationToken,
}

impl Jobs {
    pub fn start<F>(&self, work: impl FnOnce(Arc<Job>) -> F) -> Result<Arc<Job>, String>
    where
        F: Future<Output = Answer> + Send + 'static,
    {
        let mut all = self.all.lock();
        if all.iter().filter(|job| !job.has_ended()).count() >= MOST_UNFINISHED {
            return Err(format!(
                "{MOST_UNFINISHED} jobs are under way; wait for one to end"
            ));
        }
        if all.len() >= MOST_REMEMBERED
            && let Some(oldest) = all.iter().position(|job| job.has_ended())
        {
            all.remove(oldest);
        }
        let job = Arc::new(Job {
            own_id: format!("job-{}", &uuid::Uuid::new_v4().simple().to_string()[..8]),
            cancel: self.closing.child_token(),
            progress: watch::Sender::default(),
        });
        all.push(job.clone());
        let (task, progress) = (tokio::spawn(work(job.clone())), job.progress.clone());
        tokio::spawn(async move {
            let answer = task.await.unwrap_or_else(|error| Err(error.to_string()));
            progress.send_modify(|now| now.answer = Some(answer));
        });
        Ok(job)
    }

    pub fn find(&self, id: &str) -> Option<Arc<Job>> {
        let all = self.all.lock();
        all.iter()
            .find(|job| job.own_id == id || job.id() == id)
            .cloned()
    }

    /// Stops all jobs, and waits until they have saved their work.
    pub async fn close(&self) {
        self.closing.cancel();
        let all = self.all.lock().clone();
        for job in all {
            job.until(|now| now.answer.is_some()).await;
        }
    }
}
