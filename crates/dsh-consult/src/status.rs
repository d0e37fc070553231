//! The queue that bounds how many experts run at once, and shows what each call is doing.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use dsh_agent::CancellationToken;
use dsh_evidence::text;
use dsh_words::{ConsultFact, FailureFact, Message};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::{OnceCell, Semaphore, SemaphorePermit};

use crate::outcome::{Consultation, Fault};

const RUNNING_AT_ONCE: usize = 4;
const MAX_UNFINISHED: usize = 64;
/// Calls remembered over all sessions.
const REMEMBERED: usize = 256;
const SHOWN: usize = 8;
pub(crate) const QUESTION_PREVIEW: usize = 140;
const ANSWER_PREVIEW: usize = 400;

/// How far a call has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultStage"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// It waits for another to end.
    Queued,
    /// The expert is at work.
    Running,
    /// The fallback model is at work.
    Fallback,
    /// It has an answer.
    Succeeded,
    /// It has none.
    Failed,
    /// It was cancelled.
    Aborted,
}

/// One call as a status bar shows it. Its texts are masked previews.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConsultStatus"))]
#[non_exhaustive]
pub struct Status {
    /// The consultation's id.
    pub id: String,
    /// The session that asked.
    pub session: Option<String>,
    /// The role.
    pub role: String,
    /// The expert, or the model once it has answered.
    pub agent: String,
    /// How far it has come.
    pub stage: Stage,
    /// The part of a large review that is being read, from 1, and how many there are.
    #[serde(skip)]
    pub part: Option<(usize, usize)>,
    /// When it was asked, in milliseconds since the Unix epoch.
    pub started_ms: u64,
    /// How long it ran, once it has ended.
    pub duration_ms: Option<u64>,
    /// The fallback model was tried.
    pub used_fallback: bool,
    /// The start of the question.
    pub question: String,
    /// The start of the answer or the error.
    pub answer: Option<String>,
    /// US dollars.
    pub cost_usd: Option<f64>,
}

impl Status {
    pub(crate) fn end(&mut self, result: &Consultation) {
        self.stage = match result.failure {
            None => Stage::Succeeded,
            Some(Fault::Aborted) => Stage::Aborted,
            Some(_) => Stage::Failed,
        };
        let summary = result.envelope.as_ref().map(|envelope| envelope.summary());
        let said = summary
            .or(result.answer.as_deref())
            .or(result.error.as_deref());
        let said = said.filter(|_| self.stage != Stage::Aborted);
        self.answer = said.map(|said| text::one_line(said, ANSWER_PREVIEW));
        if let Some(agent) = result
            .meta
            .effective_model
            .as_ref()
            .or(result.meta.agent.as_ref())
        {
            self.agent.clone_from(agent);
        }
        self.duration_ms = Some(result.meta.duration_ms);
        self.used_fallback = result.meta.used_fallback;
        self.cost_usd = result.meta.cost_usd;
    }
}

/// Shared by all the [`Consultant`](crate::Consultant)s of a process.
pub struct Queue {
    running: Semaphore,
    unfinished: Semaphore,
    flights: Mutex<HashMap<String, Weak<OnceCell<Consultation>>>>,
    recent: Mutex<VecDeque<Status>>,
    watcher: Box<dyn Fn(&Status) + Send + Sync>,
}

impl Default for Queue {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl Queue {
    /// A queue that tells `watcher` of each change.
    pub fn new(watcher: impl Fn(&Status) + Send + Sync + 'static) -> Self {
        Self {
            running: Semaphore::new(RUNNING_AT_ONCE),
            unfinished: Semaphore::new(MAX_UNFINISHED),
            flights: Mutex::default(),
            recent: Mutex::default(),
            watcher: Box::new(watcher),
        }
    }

    /// The last eight calls of a session, newest first.
    pub fn recent(&self, session: &str) -> Vec<Status> {
        let recent = self.recent.lock();
        let own = recent
            .iter()
            .filter(|status| status.session.as_deref() == Some(session));
        own.take(SHOWN).cloned().collect()
    }

    pub(crate) fn show(&self, status: &Status) {
        let mut recent = self.recent.lock();
        match recent.iter_mut().find(|known| known.id == status.id) {
            Some(known) => known.clone_from(status),
            None => recent.push_front(status.clone()),
        }
        recent.truncate(REMEMBERED);
        drop(recent);
        (self.watcher)(status);
    }

    pub(crate) async fn enter(
        &self,
        cancel: &CancellationToken,
    ) -> Result<[SemaphorePermit<'_>; 2], (Fault, Message)> {
        let full = ConsultFact::QueueFull {
            most: MAX_UNFINISHED,
        };
        let place = self
            .unfinished
            .try_acquire()
            .map_err(|_| (Fault::Concurrency, full.into()))?;
        match cancel.run_until_cancelled(self.running.acquire()).await {
            Some(Ok(slot)) => Ok([place, slot]),
            _ => Err((Fault::Aborted, FailureFact::Cancelled.into())),
        }
    }

    /// Runs `call`, unless one with the same key is under way, whose result is then shared.
    pub(crate) async fn share(
        &self,
        key: String,
        call: impl Future<Output = Consultation>,
    ) -> Consultation {
        let flight = {
            let mut flights = self.flights.lock();
            flights.retain(|_, flight| flight.upgrade().is_some_and(|cell| !cell.initialized()));
            let flight = flights
                .get(&key)
                .and_then(Weak::upgrade)
                .unwrap_or_default();
            flights.insert(key, Arc::downgrade(&flight));
            flight
        };
        // One caller's Stop is not another's: the next in line then makes the call itself.
        let unless_cancelled = || async {
            let result = call.await;
            if result.failure == Some(Fault::Aborted) {
                Err(result)
            } else {
                Ok(result)
            }
        };
        flight
            .get_or_try_init(unless_cancelled)
            .await
            .cloned()
            .unwrap_or_else(|cancelled| cancelled)
    }
}
