//! Trials of many arms: their figures, stopping, adding one, estimates and the leaderboard.

use std::sync::{Arc, Mutex};

use dsh_agent::CancellationToken;
use dsh_compare::leaderboard::Query;
use dsh_compare::trial::{Pace, Progress, ReadyTrial, ShardSource, TaskRequest, TrialRequest};
use dsh_evidence::record::{Phase, State, Trial};

use crate::support::{Lab, fake};

fn request(lab: &Lab, arms: &[&str], repeats: u32) -> TrialRequest {
    let task = TaskRequest::new("Answer", lab.procedure.clone());
    let arms = arms.iter().map(|name| fake(name)).collect();
    TrialRequest::new(lab.repo.path(), vec![task], arms, repeats)
}

async fn finish(ready: ReadyTrial) -> Trial {
    ready.run(CancellationToken::new(), |_| {}).await.unwrap()
}

async fn run(lab: &Lab, request: TrialRequest) -> Trial {
    finish(lab.engine.plan_trial(request).await.unwrap()).await
}

fn runs_of(lab: &Lab, name: &str) -> usize {
    lab.fakes.runs().iter().filter(|it| *it == name).count()
}

#[tokio::test]
async fn an_added_arm_alone_is_run_and_enters_every_figure() {
    let lab = Lab::new();
    let first = run(&lab, request(&lab, &["errs", "idles"], 2)).await;

    let added = vec![fake("fixes-dearly")];
    let ready = lab
        .engine
        .extend_trial(&first.header.id, added, Pace::default());
    let trial = finish(ready.await.unwrap()).await;

    assert_eq!(lab.fakes.runs()[4..], ["fixes-dearly", "fixes-dearly"]);
    assert_eq!(
        (trial.valid, trial.comparisons.len(), trial.ranking()[0]),
        (true, 3, 2)
    );
    assert_eq!(trial.arms[2].cost_per_pass_usd, Some(2.0));
    assert_eq!(lab.answer_of(&trial.header.id, "2:c"), "42\n");
    let cascade = trial.cascade.unwrap();
    assert_eq!(
        (&*cascade.then, cascade.escalations, cascade.passes),
        ("c", 2, 2)
    );
    assert_eq!(
        (cascade.cost_usd, cascade.alone_cost_usd),
        (Some(6.0), Some(4.0))
    );
}

#[tokio::test]
async fn an_added_arm_that_cannot_work_leaves_the_trial_as_it_was() {
    let lab = Lab::new();
    let first = run(&lab, request(&lab, &["errs", "idles"], 2)).await;
    let id = &first.header.id;
    let stored = || lab.archive.trial(id).unwrap().1;
    let before = stored();
    let add = async || {
        let added = vec![fake("refused-once")];
        let ready = lab.engine.extend_trial(id, added, Pace::default()).await;
        ready.unwrap().run(CancellationToken::new(), |_| {}).await
    };

    let refusal = add().await.unwrap_err().to_string();

    assert!(refusal.contains("c could not work") && refusal.contains("401"));
    assert_eq!(stored(), before);
    let trial = add().await.unwrap();
    assert_eq!((trial.valid, trial.arms[2].passes), (true, 2));
    assert!(trial.runs.iter().all(|made| made.lost_runs.is_empty()));
    assert_eq!(lab.answer_of(id, "1:c"), "42\n");
}

#[tokio::test]
async fn a_refused_key_stops_its_arm_and_no_other() {
    let lab = Lab::new();

    let trial = run(&lab, request(&lab, &["refused-once", "fixes", "errs"], 3)).await;

    assert_eq!(
        (runs_of(&lab, "refused-once"), runs_of(&lab, "fixes")),
        (1, 3)
    );
    assert_eq!(trial.header.state, State::Invalid);
    assert!(
        trial
            .warnings
            .iter()
            .any(|it| it.contains("runs not tried: 2"))
    );
    let resumed = lab.engine.resume_trial(&trial.header.id, Pace::default());
    let trial = finish(resumed.await.unwrap()).await;
    assert_eq!(
        (trial.header.state, runs_of(&lab, "fixes")),
        (State::Finished, 3)
    );
    assert!(
        !trial
            .warnings
            .iter()
            .any(|it| it.contains("runs not tried"))
    );
}

#[tokio::test]
async fn a_clear_trial_stops_early_and_is_whole() {
    let lab = Lab::new();
    let mut request = request(&lab, &["idles", "fixes"], 50);
    request.stop_early = true;
    request.fail_if = vec!["check not-better".parse().unwrap()];

    let id = run(&lab, request).await.header.id;

    let (_, trial) = lab.archive.trial(&id).unwrap();
    assert_eq!(lab.fakes.runs().len(), 22);
    assert!(trial.stopped_early && trial.succeeded() && trial.comparisons[0].is_settled());
    assert_eq!(
        (trial.arms[1].tally.skipped, trial.arms[1].tally.pending),
        (39, 0)
    );
    // Wilson's interval would begin at 74%.
    assert!(trial.arms[1].ci95.unwrap()[0] < 0.61);
    assert!(lab.engine.resume_trial(&id, Pace::default()).await.is_err());
}

#[tokio::test]
async fn a_cancelled_run_does_not_count_as_made() {
    let lab = Lab::new();
    let ready = lab.engine.plan_trial(request(&lab, &["hangs", "fixes"], 1));
    let (cancel, tallies) = (CancellationToken::new(), Arc::new(Mutex::new(Vec::new())));
    let (stop, seen) = (cancel.clone(), tallies.clone());
    let listener = move |progress: Progress<'_>| match progress {
        Progress::Working(_, run) if run.phase == Phase::Running => stop.cancel(),
        Progress::Saved(.., tally) => seen.lock().unwrap().push((tally.done, tally.total)),
        _ => {}
    };

    ready.await.unwrap().run(cancel, listener).await.unwrap();

    assert_eq!(*tallies.lock().unwrap(), [(0, 2)]);
}

#[tokio::test]
async fn an_estimate_goes_by_earlier_runs_and_knows_when_it_has_none() {
    let lab = Lab::new();
    let estimate = |arms| lab.engine.estimate_trial(&request(&lab, arms, 10)).unwrap();
    let blind = estimate(&["fixes", "fixes-dearly"]);
    assert_eq!(
        (blind.runs, blind.wall_ms, blind.cost_usd),
        (20, None, None)
    );

    run(&lab, request(&lab, &["fixes", "fixes-dearly"], 1)).await;

    let known = estimate(&["fixes", "fixes-dearly"]);
    assert_eq!(
        (known.cost_usd, known.wall_ms.is_some()),
        (Some(30.0), true)
    );
    let partly = estimate(&["fixes", "errs"]);
    assert_eq!(
        (partly.cost_usd, partly.arms[0].cost_usd),
        (None, Some(10.0))
    );
    assert_eq!((lab.fakes.runs().len(), lab.stored_records()), (2, 1));
}

#[tokio::test]
async fn the_leaderboard_counts_a_merged_run_once_and_a_repeated_task_as_one_contest() {
    let lab = Lab::new();
    let mut shards = Vec::new();
    for shard in ["1/2", "2/2"] {
        let mut request = request(&lab, &["errs", "fixes-dearly", "idles"], 2);
        request.shard = shard.parse().ok();
        shards.push(ShardSource::Stored(run(&lab, request).await.header.id));
    }
    for _ in 0..2 {
        assert!(lab.archive.merge(&shards, &[]).unwrap().1.valid);
    }

    let board = lab.archive.leaderboard(&Query::default()).unwrap();

    let best = &board.agents[0];
    assert_eq!(
        (&*best.agent, best.runs, best.passes),
        ("fake/fixes-dearly", 2, 2)
    );
    assert_eq!((best.cost_usd, best.contests), (Some(4.0), 1));
    assert!(board.is_thin && best.rating > Some(1000.0));
    let later = Query {
        since_ms: Some(u64::MAX),
        ..Query::default()
    };
    assert!(lab.archive.leaderboard(&later).unwrap().agents.is_empty());
}

#[tokio::test]
async fn a_lost_run_that_used_tokens_without_a_price_is_unpriced_everywhere() {
    let lab = Lab::new();
    let trial = run(&lab, request(&lab, &["fixes", "unpriced-and-refused"], 1)).await;

    let board = lab.archive.leaderboard(&Query::default()).unwrap();

    let unpriced: usize = board.agents.iter().map(|it| it.unpriced_runs).sum();
    assert_eq!((trial.unpriced_runs(), unpriced), (1, 1));
}
