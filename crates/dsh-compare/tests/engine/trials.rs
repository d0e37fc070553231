//! Trials: the order of runs, how they count, and resuming.

use dsh_agent::CancellationToken;
use dsh_compare::trial::{Pace, Progress, ReadyTrial, TaskRequest, TrialRequest};
use dsh_evidence::record::{State, Trial};
use serde_json::{Value, json};

use crate::support::{Lab, fake};

impl Lab {
    fn trial_request(&self, arms: [&str; 2], pairs: u32) -> TrialRequest {
        let task = TaskRequest::new("Answer", self.procedure.clone());
        TrialRequest::new(self.repo.path(), vec![task], arms.map(fake).into(), pairs)
    }

    async fn trial(&self, request: TrialRequest) -> Trial {
        run(self.engine.plan_trial(request).await.unwrap()).await
    }

    async fn resume(&self, trial: &Trial, pace: Pace) -> Trial {
        let ready = self.engine.resume_trial(&trial.header.id, pace).await;
        run(ready.unwrap()).await
    }
}

async fn run(ready: ReadyTrial) -> Trial {
    ready.run(CancellationToken::new(), |_| {}).await.unwrap()
}

/// A figure of the summary, by its path in the documented JSON.
fn figure(trial: &Trial, path: &str) -> Value {
    let summary = json!(trial.summary);
    summary.pointer(path).expect("that figure").clone()
}

#[tokio::test]
async fn arms_take_turns_to_go_first_and_every_pair_is_counted() {
    let lab = Lab::new();

    let trial = lab
        .trial(lab.trial_request(["errs", "fixes-dearly"], 2))
        .await;

    assert_eq!(
        lab.fakes.runs(),
        ["errs", "fixes-dearly", "fixes-dearly", "errs"]
    );
    assert!(trial.valid);
    assert_eq!(figure(&trial, "/check/baseline/passes"), 0);
    assert_eq!(figure(&trial, "/check/candidate/passes"), 2);
    assert_eq!(figure(&trial, "/cost_usd/mean_delta"), 1.0);
    assert_eq!(lab.repo.read("answer.txt"), "?\n");
}

#[tokio::test]
async fn giving_up_and_editing_the_test_are_failures_that_count() {
    let lab = Lab::new();

    let trial = lab
        .trial(lab.trial_request(["gives-up", "edits-the-test"], 1))
        .await;

    assert!(trial.valid);
    assert_eq!(figure(&trial, "/check/pairs"), 1);
    assert_eq!(figure(&trial, "/check/baseline/passes"), 0);
    assert_eq!(figure(&trial, "/check/candidate/passes"), 0);
    assert_eq!(figure(&trial, "/cost_usd/pairs"), 0);
}

#[tokio::test]
async fn a_gate_fails_a_valid_trial() {
    let lab = Lab::new();
    let mut request = lab.trial_request(["fixes", "fixes-dearly"], 1);
    request.fail_if = vec!["cost > 50%".parse().unwrap()];

    let trial = lab.trial(request).await;

    assert!(trial.valid && !trial.succeeded());
}

#[tokio::test]
async fn a_refused_run_is_missing_data_and_alone_runs_again_from_the_same_source() {
    let lab = Lab::new();
    let trial = lab
        .trial(lab.trial_request(["fixes", "refused-once"], 1))
        .await;
    assert!(!trial.valid);
    assert_eq!(figure(&trial, "/check/pairs"), 0);
    lab.repo.write("answer.txt", "edited since\n");

    let trial = lab.resume(&trial, Pace::default()).await;

    assert!(trial.valid);
    assert_eq!(lab.fakes.runs(), ["fixes", "refused-once", "refused-once"]);
    assert_eq!(figure(&trial, "/check/candidate/passes"), 1);
    let again = lab.archive.trial_run(&trial.header.id, "1:candidate");
    assert_eq!(again.unwrap().reply, "Found ?");
}

#[tokio::test]
async fn a_stopped_trial_keeps_its_finished_run() {
    let lab = Lab::new();
    let request = lab.trial_request(["errs", "fixes"], 1);
    let ready = lab.engine.plan_trial(request).await.unwrap();
    let cancel = CancellationToken::new();
    let stop_after_one = {
        let cancel = cancel.clone();
        move |progress: Progress<'_>| {
            if matches!(progress, Progress::Saved(..)) {
                cancel.cancel();
            }
        }
    };

    let trial = ready.run(cancel, stop_after_one).await.unwrap();
    assert_eq!(trial.header.state, State::Cancelled);
    assert_eq!(lab.answer_of(&trial.header.id, "1:baseline"), "41\n");

    assert!(lab.resume(&trial, Pace::default()).await.valid);
    assert_eq!(lab.fakes.runs(), ["errs", "fixes"]);
}

#[tokio::test]
async fn the_cap_on_money_stops_the_trial_until_it_is_raised() {
    let lab = Lab::new();
    let mut request = lab.trial_request(["errs", "fixes"], 2);
    request.pace.max_cost_usd = Some(1.5);

    let trial = lab.trial(request).await;
    assert_eq!((trial.valid, trial.header.state), (false, State::CostLimit));
    assert_eq!(lab.fakes.runs().len(), 2);
    let unchanged = lab.engine.resume_trial(&trial.header.id, Pace::default());
    assert!(unchanged.await.is_err());

    let raised = Pace {
        max_cost_usd: Some(10.0),
        ..Pace::default()
    };
    assert!(lab.resume(&trial, raised).await.valid);
}
