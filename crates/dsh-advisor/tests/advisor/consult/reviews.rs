//! The end of a turn: reviews and open items.

use dsh_evidence::event::TurnEnd;
use dsh_evidence::{Event, EventKind};
use serde_json::json;

use super::stage::{Reply, Stage};

#[tokio::test]
async fn a_review_sees_only_new_work_and_its_rounds_are_capped() {
    let stage = Stage::new(json!({ "main": { "completion": true } }), []);
    stage.repo.write("mine.txt", "the user's own edit");
    stage.prompt("Explain").await;
    stage.bash("cat a.txt", "one").await;
    assert_eq!(stage.finish().await, None);

    stage.prompt("Fix it").await;
    for (text, is_sent_back) in [("two", true), ("three", true), ("four", false)] {
        stage.edit(text).await;
        assert_eq!(stage.finish().await.is_some(), is_sent_back);
        let packet = stage.given().pop().unwrap().prompt;
        assert!(packet.contains(&format!("+{text}")) && !packet.contains("own edit"));
    }
    assert_eq!(stage.finish().await, None);
    assert_eq!(
        stage.runs("review"),
        json!(["sent_back", "sent_back", "unresolved"])
    );
}

#[tokio::test]
async fn an_outage_is_retried_once_and_the_work_goes_out_unreviewed() {
    let settings = json!({ "main": { "completion": true }, "retry_delay": "1ms" });
    let stage = Stage::new(settings, [Reply::Outage, Reply::Outage]);
    stage.edit("two").await;
    assert_eq!((stage.finish().await, stage.finish().await), (None, None));
    assert_eq!(
        (stage.given().len(), stage.runs("review")),
        (2, json!(["unreviewed"]))
    );
}

#[tokio::test]
async fn a_background_review_outlasts_further_work_but_not_a_new_request_or_stop() {
    let replies = ["concern"; 3].map(Reply::Held);
    let stage = Stage::new(json!({ "mode": "continuous" }), replies);
    let begin = async |text: &str, runs: usize| {
        stage.edit(text).await;
        assert_eq!(stage.finish().await, None);
        stage.until(|stage| stage.given().len() == runs).await;
    };
    begin("two", 1).await;
    stage.edit("three").await;
    stage.host.release.notify_one();
    stage
        .until(|stage| stage.host.steered.lock().unwrap().len() == 1)
        .await;
    assert!(
        stage.host.steered.lock().unwrap()[0]
            .text
            .contains("Files have changed")
    );

    begin("four", 2).await;
    stage.prompt("Something else").await;
    stage.host.release.notify_one();
    stage
        .until(|stage| stage.runs("status")[1] == "stale")
        .await;

    begin("five", 3).await;
    let mut end = TurnEnd::default();
    end.reason = "aborted".into();
    stage.observe(Event::now(EventKind::TurnEnd(end)));
    stage
        .until(|stage| stage.runs("status")[2] == "cancelled")
        .await;
    assert_eq!(stage.host.steered.lock().unwrap().len(), 1);
}

#[tokio::test]
async fn a_nit_waits_for_the_next_step() {
    let stage = Stage::new(
        json!({ "main": { "completion": true } }),
        [Reply::Verdict("nit")],
    );
    stage.edit("two").await;
    assert_eq!(stage.finish().await, None);
    assert!(
        stage
            .bash("ls", "a.txt")
            .await
            .unwrap()
            .contains("Look at a.txt.")
    );
    assert_eq!(stage.bash("pwd", "/").await, None);
}

#[tokio::test]
async fn only_a_pass_closes_an_item_and_an_edit_reopens_it() {
    let mut stage = Stage::new(json!({}), []);
    let state = |stage: &Stage| stage.status()["obligations"][0]["state"].clone();
    stage.fail().await;
    stage.restart();
    assert!(stage.finish().await.unwrap().contains("o1: `pytest` fails"));
    assert!(stage.finish().await.unwrap().contains("last reminder"));
    assert_eq!(stage.finish().await, None);

    let excuse = json!({ "action": "disposition", "id": "o1", "disposition": "accept-risk", "basis": "flaky" });
    stage.advisor.obligation(&stage.main, excuse).unwrap();
    stage.bash("pytest -k other", "1 passed").await;
    stage.bash("pytest | head -1", "collecting").await;
    assert_eq!(state(&stage), "failing");
    stage.bash("uv run python -m pytest -q", "2 passed").await;
    assert_eq!(state(&stage), "closed");
    stage.bash("sed -i s/one/two/ a.txt", "").await;
    assert_eq!(state(&stage), "reopened");
}

#[tokio::test]
async fn advice_is_about_its_step_and_a_last_review_about_the_final_answer() {
    let stage = Stage::new(
        json!({ "main": { "completion": true }, "review_rounds": 1 }),
        [],
    );
    for _ in 0..3 {
        stage.fail().await;
    }
    for (time_ms, text) in [(7, "two"), (8, "three")] {
        stage.edit(text).await;
        stage.observe(Event::new(time_ms, EventKind::Message(Default::default())));
        stage.finish().await;
    }
    assert_eq!(
        stage.runs("review"),
        json!([null, "sent_back", "unresolved"])
    );
    let steps = json!([{ "time_ms": 0, "call": "" }, { "time_ms": 7, "call": null }, null]);
    assert_eq!(stage.runs("step"), steps);
}
