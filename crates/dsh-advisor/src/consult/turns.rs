//! Running the advisor until it has given its verdict, within its money.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dsh_agent::process::clock::Stopwatch;
use dsh_agent::{Agent, Budget, Session, Task};
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind, Meter};
use dsh_words::{AdvisorFact, Message};
use parking_lot::Mutex;

use super::consultation::Request;
use super::{AdvisorVerdict, RunStatus, Trigger};

const NUDGE: &str = "You have not given a verdict. Call advisor_verdict now, then end your turn.";

/// Why there is no verdict.
pub(super) type Halt = (RunStatus, Message);

/// What the advisor has used so far.
pub(super) struct Spending {
    pub meter: Mutex<Meter>,
    has_started: AtomicBool,
    pub budget: Budget,
}

impl Spending {
    pub fn new(meter: Meter, cap_usd: Option<f64>, spent_usd: Option<f64>) -> Arc<Self> {
        let stopped = |_| Failure::new(FailureKind::Budget, AdvisorFact::StoppedAtCap);
        Arc::new(Spending {
            meter: Mutex::new(meter),
            has_started: AtomicBool::new(false),
            budget: Budget::new(cap_usd, spent_usd, stopped),
        })
    }

    /// Whether a model request was made.
    pub fn has_started(&self) -> bool {
        self.has_started.load(Ordering::Relaxed)
    }

    fn observe(&self, event: &Event) {
        self.meter.lock().push(event);
        self.has_started.fetch_or(
            matches!(event.kind, EventKind::StepStart | EventKind::Usage(_)),
            Ordering::Relaxed,
        );
    }
}

/// Retries once if the reply is no verdict. An automatic consultation also retries after a temporary error.
pub(super) async fn ask_for_verdict(
    advisor: &dyn Agent,
    session: &mut Session,
    mut task: Task,
    request: &Request,
    spending: &Arc<Spending>,
    given: &Arc<Mutex<Option<AdvisorVerdict>>>,
) -> Result<AdvisorVerdict, Halt> {
    let time_limit = task.limits.timeout;
    let watch = Stopwatch::start();
    let mut may_retry = true;
    loop {
        let meter = spending.clone();
        let events = Arc::new(move |event| meter.observe(&event));
        let finished = session.turn(advisor, task.clone(), events).await;
        // A verdict counts if its turn completes, or lacks only the money for a last word.
        let failure = match (given.lock().take(), finished.failure) {
            (Some(verdict), None) => return Ok(verdict),
            (Some(verdict), Some(failure)) if failure.kind == FailureKind::Budget => {
                return Ok(verdict);
            }
            (_, failure) => failure,
        };
        let is_passing = |kind| {
            matches!(
                kind,
                FailureKind::Provider
                    | FailureKind::Overloaded
                    | FailureKind::RateLimit
                    | FailureKind::Start
            )
        };
        may_retry &= failure
            .as_ref()
            .is_none_or(|failure| request.trigger != Trigger::Manual && is_passing(failure.kind));
        match failure {
            Some(failure) if failure.kind == FailureKind::Budget => {
                return Err((RunStatus::OverBudget, failure.message));
            }
            Some(failure) if failure.kind == FailureKind::Cancelled => {
                return Err((RunStatus::Cancelled, failure.message));
            }
            Some(failure) if !may_retry => return Err((RunStatus::Failed, failure.message)),
            None if !may_retry => {
                return Err((RunStatus::Failed, AdvisorFact::NoVerdict.into()));
            }
            Some(_) => {
                _ = task
                    .cancel
                    .run_until_cancelled(tokio::time::sleep(
                        request.rules.settings.retry_delay.duration(),
                    ))
                    .await
            }
            None => {}
        }
        may_retry = false;
        task.limits.timeout = time_limit.saturating_sub(watch.worked());
        if spending.has_started() {
            task.prompt = NUDGE.into();
        }
    }
}
