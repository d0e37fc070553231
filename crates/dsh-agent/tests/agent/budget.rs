//! The one rule of the cap on money, on an agent whose requests cost a dollar each.

use std::sync::Arc;

use async_trait::async_trait;
use dsh_agent::{Access, Agent, Budget, EventSink, Finished, Task};
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::{Event, EventKind, Tokens};
use serde_json::json;

use crate::support::{kind, run};

const STOPPED: FailureKind = FailureKind::Budget;

/// Makes this many requests.
struct Spender(u32);

#[async_trait]
impl Agent for Spender {
    fn route(&self) -> Option<String> {
        Some("a/b".into())
    }

    async fn run(&self, task: Task, events: EventSink) -> Finished {
        for _ in 0..self.0 {
            events(Event::now(EventKind::StepStart));
            if task.cancel.is_cancelled() {
                return Finished::failed(FailureKind::Cancelled, "cancelled");
            }
            tokio::task::yield_now().await;
            events(Event::now(EventKind::Usage(Tokens {
                input: Some(1_000_000),
                output: Some(0),
                ..Tokens::default()
            })));
        }
        Finished::completed("Done.")
    }
}

/// Spends all that it is allowed, by its own count.
struct OwnCounter;

#[async_trait]
impl Agent for OwnCounter {
    async fn run(&self, task: Task, _: EventSink) -> Finished {
        let mut finished = Finished::failed(FailureKind::Budget, "in its own words");
        finished.cost_usd = task.limits.max_cost_usd;
        finished
    }
}

fn budget(cap: Option<f64>, spent: Option<f64>) -> Budget {
    Budget::new(cap, spent, |cap| Failure::new(STOPPED, format!("at {cap}")))
}

fn task() -> Task {
    let mut task = Task::new(".", "Work", Access::Write);
    task.prices = serde_json::from_value(json!({ "a/b": { "input": 1, "output": 0 } })).unwrap();
    task
}

#[tokio::test]
async fn no_request_begins_at_the_cap_and_a_paid_answer_is_kept() {
    for (cap, before, requests, failure, spent) in [
        (None, None, 3, None, Some(3.0)),
        (Some(2.5), None, 3, None, Some(3.0)),
        (Some(2.0), None, 3, Some(STOPPED), Some(2.0)),
        (Some(2.5), Some(2.0), 3, Some(STOPPED), Some(3.0)),
        (Some(0.0), None, 0, Some(STOPPED), None),
    ] {
        let budget = budget(cap, before);
        let (finished, _) = run(&budget.bind(Arc::new(Spender(requests))), task()).await;
        let got = (kind(&finished), budget.spent_usd(), budget.is_spent());
        assert_eq!(got, (failure, spent, cap.is_some()), "{cap:?} {before:?}");
    }
}

#[tokio::test]
async fn runs_at_once_share_the_cap_and_each_can_go_over_by_one_request() {
    let budget = budget(Some(4.0), None);
    let agent = budget.bind(Arc::new(Spender(100)));
    let ((one, _), (two, _)) = tokio::join!(run(&agent, task()), run(&agent, task()));
    assert_eq!([kind(&one), kind(&two)], [Some(STOPPED); 2]);
    assert_eq!(budget.spent_usd(), Some(5.0));
}

#[tokio::test]
async fn an_agent_that_counts_for_itself_gets_what_is_left() {
    let (wide, narrow) = (budget(Some(9.0), None), budget(Some(3.0), Some(1.0)));
    let (finished, _) = run(&wide.bind(narrow.bind(Arc::new(OwnCounter))), task()).await;
    assert_eq!(narrow.spent_usd(), Some(3.0));
    assert_eq!(finished.failure.unwrap().message.to_string(), "at 3");
    assert_eq!((wide.spent_usd(), wide.is_spent()), (Some(2.0), false));
}

#[tokio::test]
async fn the_users_stop_is_not_put_down_to_the_cap() {
    let task = task();
    task.cancel.cancel();
    let agent = budget(Some(5.0), None).bind(Arc::new(Spender(1)));
    assert_eq!(
        kind(&run(&agent, task).await.0),
        Some(FailureKind::Cancelled)
    );
}
