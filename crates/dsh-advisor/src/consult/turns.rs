//! Running the advisor until it has given its verdict, within its money.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use dsh_agent::Task;
use dsh_agent::process::clock::Stopwatch;
use dsh_evidence::record::FailureKind;
use dsh_evidence::{Event, EventKind, Meter};

use super::consultation::Request;
use super::{AdvisorAgent, AdvisorVerdict, RunStatus, Trigger, lock};

const NUDGE: &str = "You have not given a verdict. Call advisor_verdict now, then end your turn.";

/// Why there is no verdict.
pub(super) type Halt = (RunStatus, String);

/// What the advisor has used so far.
pub(super) struct Spending {
    pub meter: Mutex<Meter>,
    has_started: AtomicBool,
    /// Model requests begun after the money was gone.
    overruns: AtomicU32,
    usd_left: Option<f64>,
}

impl Spending {
    pub fn new(meter: Meter, usd_left: Option<f64>) -> Arc<Self> {
        Arc::new(Spending {
            meter: Mutex::new(meter),
            has_started: AtomicBool::new(false),
            overruns: AtomicU32::new(0),
            usd_left,
        })
    }

    /// Whether a model request was made.
    pub fn has_started(&self) -> bool {
        self.has_started.load(Ordering::Relaxed)
    }

    /// Returns the overruns so far.
    fn observe(&self, event: &Event) -> u32 {
        let mut meter = lock(&self.meter);
        meter.push(event);
        self.has_started.fetch_or(
            matches!(event.kind, EventKind::StepStart | EventKind::Usage(_)),
            Ordering::Relaxed,
        );
        if event.kind == EventKind::StepStart
            && self
                .usd_left
                .is_some_and(|left| meter.known_cost_usd() >= left)
        {
            self.overruns.fetch_add(1, Ordering::Relaxed);
        }
        self.overruns.load(Ordering::Relaxed)
    }
}

/// Runs the advisor, and once more after prose or, where no agent asked, after a passing fault.
pub(super) async fn ask_for_verdict(
    child: &dyn AdvisorAgent,
    mut task: Task,
    request: &Request,
    spending: &Arc<Spending>,
    given: &Arc<Mutex<Option<AdvisorVerdict>>>,
) -> Result<AdvisorVerdict, Halt> {
    let time_limit = task.limits.timeout;
    let watch = Stopwatch::start();
    let mut may_retry = true;
    loop {
        let (meter, stop, has_verdict) = (spending.clone(), task.cancel.clone(), given.clone());
        let watch_spending = move |event: Event| {
            // A verdict that is paid for still gets the one request that ends its turn.
            if meter.observe(&event) > u32::from(lock(&has_verdict).is_some()) {
                stop.cancel();
            }
        };
        let finished = child.run(task.clone(), Arc::new(watch_spending)).await;
        // A verdict counts only if its turn completes.
        let failure = match (lock(given).take(), finished.failure) {
            (Some(verdict), None) => return Ok(verdict),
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
            _ if spending.overruns.load(Ordering::Relaxed) > 0 => {
                return Err((
                    RunStatus::OverBudget,
                    "It was stopped at advisor.max_cost_usd.".into(),
                ));
            }
            Some(failure) if failure.kind == FailureKind::Cancelled => {
                return Err((RunStatus::Cancelled, failure.message.into()));
            }
            Some(failure) if !may_retry => return Err((RunStatus::Failed, failure.message.into())),
            None if !may_retry => {
                return Err((
                    RunStatus::Failed,
                    "The advisor ended without a verdict.".into(),
                ));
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
