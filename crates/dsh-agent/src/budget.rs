//! The cap on money.

use std::sync::Arc;

use async_trait::async_trait;
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind, Meter, Price, Prices};
use dsh_words::Message;
use parking_lot::Mutex;

use crate::{Access, Agent, Capabilities, Definition, EventSink, Finished, NotReady, Task};

/// US dollars that any number of runs share, also at once. Its clones are the same budget.
///
/// Once the cap is reached, no run starts, and a run is stopped as it begins its next model
/// request. So the requests under way can go over, and an answer that was paid for is kept.
#[derive(Debug, Clone)]
pub struct Budget {
    cap: Option<(f64, Failure)>,
    /// What was spent before, and then by each run.
    costs: Arc<Mutex<Vec<Option<f64>>>>,
}

impl Budget {
    /// Without a cap it only counts. `stopped` words the failure of a run that this cap stops.
    pub fn new(
        cap_usd: Option<f64>,
        spent_usd: Option<f64>,
        stopped: impl FnOnce(f64) -> Failure,
    ) -> Self {
        Self {
            cap: cap_usd.map(|cap| (cap, stopped(cap))),
            costs: Arc::new(Mutex::new(vec![spent_usd])),
        }
    }

    /// Whether it is known before a run that this agent's cost can be counted.
    pub fn can_count(agent: &dyn Agent, prices: &Prices) -> bool {
        let price = agent.route().and_then(|route| prices.get(&route));
        price.is_some_and(Price::is_complete) || agent.capabilities().caps_own_cost
    }

    /// All that is known to be spent; `None` if no cost is known.
    pub fn spent_usd(&self) -> Option<f64> {
        let costs = self.costs.lock();
        costs.iter().flatten().copied().reduce(|a, b| a + b)
    }

    /// Whether the cap is reached.
    pub fn is_spent(&self) -> bool {
        self.left_usd().is_some_and(|left| left <= 0.0)
    }

    /// The same agent, spending from this budget at each task's [`Task::prices`].
    pub fn bind(&self, agent: Arc<dyn Agent>) -> Arc<dyn Agent> {
        Arc::new(Bound {
            agent,
            budget: self.clone(),
        })
    }

    fn left_usd(&self) -> Option<f64> {
        Some(self.cap.as_ref()?.0 - self.spent_usd().unwrap_or(0.0))
    }
}

/// One run's part of a budget.
struct Share {
    budget: Budget,
    index: usize,
    meter: Meter,
}

impl Share {
    fn open(budget: &Budget, prices: Prices) -> Self {
        let mut costs = budget.costs.lock();
        costs.push(None);
        Self {
            budget: budget.clone(),
            index: costs.len() - 1,
            meter: Meter::new(prices),
        }
    }

    /// The user's prices win over the agent's `own_count`, which wins over a partial sum.
    fn book(&self, own_count: Option<f64>) {
        let partial = Some(self.meter.known_cost_usd()).filter(|usd| *usd > 0.0);
        let cost = self.meter.metrics().cost_usd.or(own_count).or(partial);
        self.budget.costs.lock()[self.index] = cost;
    }
}

struct Bound {
    agent: Arc<dyn Agent>,
    budget: Budget,
}

#[async_trait]
impl Agent for Bound {
    fn capabilities(&self) -> Capabilities {
        self.agent.capabilities()
    }

    async fn preflight(&self, access: Access) -> Result<Vec<Message>, NotReady> {
        self.agent.preflight(access).await
    }

    fn route(&self) -> Option<String> {
        self.agent.route()
    }

    fn secrets(&self) -> Vec<String> {
        self.agent.secrets()
    }

    fn definition(&self) -> Option<&Definition> {
        self.agent.definition()
    }

    async fn run(&self, mut task: Task, events: EventSink) -> Finished {
        let budget = &self.budget;
        let stopped = budget.cap.as_ref().map(|(_, failure)| failure.clone());
        if budget.is_spent() {
            return Finished {
                failure: stopped,
                ..Finished::default()
            };
        }
        let limits = [task.limits.max_cost_usd, budget.left_usd()];
        task.limits.max_cost_usd = limits.into_iter().flatten().reduce(f64::min);
        let (cancel, stop) = (task.cancel.clone(), task.cancel.child_token());
        task.cancel = stop.clone();

        let mut share = Share::open(budget, task.prices.clone());
        if let Some(route) = self.route() {
            share.meter.push(&Event::now(EventKind::Route(route)));
        }
        let share = Arc::new(Mutex::new(share));
        let sink = {
            let (share, stop) = (Arc::clone(&share), stop.clone());
            move |event: Event| {
                let mut share = share.lock();
                share.meter.push(&event);
                match event.kind {
                    EventKind::Usage(_) | EventKind::Compaction { .. } => share.book(None),
                    EventKind::StepStart if share.budget.is_spent() => stop.cancel(),
                    _ => {}
                }
                drop(share);
                events(event);
            }
        };
        let mut finished = self.agent.run(task, Arc::new(sink)).await;
        share.lock().book(finished.cost_usd);

        if let (Some(failure), Some(stopped)) = (&mut finished.failure, stopped) {
            let by_us = stop.is_cancelled() && !cancel.is_cancelled();
            if by_us || failure.kind == FailureKind::Budget && budget.is_spent() {
                *failure = stopped;
            }
        }
        finished
    }
}
