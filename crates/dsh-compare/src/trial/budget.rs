//! One cap on money over all the runs of a trial.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use dsh_agent::{Agent, CancellationToken, EventSink, Finished, Task};
use dsh_evidence::record::FailureKind;
use dsh_evidence::text;
use dsh_words::{Message, TrialFact};

use crate::runner::lock;
use dsh_evidence::record::trial::Slot;

pub(super) struct Budget {
    cap: Option<f64>,
    spending: Mutex<Spending>,
    exhausted: CancellationToken,
}

struct Spending {
    ended: Option<f64>,
    at_work: HashMap<Slot, f64>,
}

impl Budget {
    pub fn new(cap: Option<f64>, spent: Option<f64>) -> Arc<Self> {
        let spending = Mutex::new(Spending {
            ended: spent,
            at_work: HashMap::new(),
        });
        Arc::new(Self {
            cap,
            spending,
            exhausted: CancellationToken::new(),
        })
    }

    /// Notes what a run has cost so far.
    pub fn update(&self, slot: Slot, cost: Option<f64>) {
        lock(&self.spending)
            .at_work
            .extend(cost.map(|cost| (slot, cost)));
        if self.left().is_some_and(|left| left <= 0.0) {
            self.exhausted.cancel();
        }
    }

    /// Notes that a run will cost no more.
    pub fn close(&self, slot: Slot) {
        let mut spending = lock(&self.spending);
        spending.ended = spending
            .at_work
            .remove(&slot)
            .into_iter()
            .chain(spending.ended)
            .reduce(|a, b| a + b);
    }

    pub fn spent(&self) -> Option<f64> {
        let spending = lock(&self.spending);
        spending
            .at_work
            .values()
            .copied()
            .chain(spending.ended)
            .reduce(|a, b| a + b)
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted.is_cancelled()
    }

    fn left(&self) -> Option<f64> {
        Some(self.cap? - self.spent().unwrap_or(0.0))
    }

    /// An agent that stops when the money is gone. Checks cost nothing, and go on.
    pub fn bind(self: &Arc<Self>, agent: Arc<dyn Agent>) -> Arc<dyn Agent> {
        Arc::new(Bound {
            agent,
            budget: self.clone(),
        })
    }
}

struct Bound {
    agent: Arc<dyn Agent>,
    budget: Arc<Budget>,
}

#[async_trait]
impl Agent for Bound {
    fn enters_sandbox(&self) -> bool {
        self.agent.enters_sandbox()
    }

    async fn run(&self, mut task: Task, events: EventSink) -> Finished {
        let Some(cap) = self.budget.cap else {
            return self.agent.run(task, events).await;
        };
        task.limits.max_cost_usd = self.budget.left().filter(|left| *left > 0.0);
        let cancel = task.cancel.clone();
        let mut work = self.agent.run(task, events);
        let mut finished = match self.budget.exhausted.run_until_cancelled(&mut work).await {
            Some(finished) => finished,
            None => {
                cancel.cancel();
                work.await
            }
        };
        if let Some(failure) = &mut finished.failure
            && (failure.kind == FailureKind::Budget
                || (failure.kind == FailureKind::Cancelled && self.budget.is_exhausted()))
        {
            // The money ran out for the whole trial, which is no fault of this agent.
            failure.kind = FailureKind::Cancelled;
            failure.message = Message::from(TrialFact::ReachedCostCap {
                cap: text::money(cap),
            });
            self.budget.exhausted.cancel();
        }
        finished
    }
}
