//! What a branch of a chat takes with it.

use serde_json::json;

use super::stage::Stage;

/// Turn 1 leaves a failing check and an unresolved review. Turn 2 passes the check and asks a question.
async fn two_turns() -> Stage {
    let stage = Stage::new(json!({ "review_rounds": 1 }), []);
    stage
        .command("advisor-trigger completion on")
        .await
        .unwrap();
    stage.begin_turn().await;
    stage.fail().await;
    for text in ["two", "three"] {
        stage.edit(text).await;
        stage.finish().await;
    }
    stage.begin_turn().await;
    stage.bash("pytest", "1 passed in 0.1s").await;
    stage.ask(json!({})).await;
    stage
}

#[tokio::test]
async fn a_branch_has_the_policy_and_what_happened_up_to_its_point() {
    for original in [Some("main"), None] {
        let mut stage = two_turns().await;
        stage.branch("early", 1, original).await;
        stage.restart();

        let status = stage.status();
        assert_eq!(stage.runs("review"), json!(["sent_back", "unresolved"]));
        assert_eq!(stage.runs("session"), json!(["early", "early"]));
        assert_eq!(stage.runs("inherited_from"), json!(["main", "main"]));
        assert_eq!(status["policy"]["main"]["completion"], true);
        assert_eq!(status["obligations"][0]["state"], "failing");
        assert_eq!(
            (&status["consultations"], &status["cost_usd"]),
            (&json!(2), &json!(0.02))
        );
    }
}

#[tokio::test]
async fn a_branch_and_its_original_then_go_their_own_ways() {
    let mut stage = two_turns().await;
    let original = stage.main.clone();
    stage.branch("late", 2, Some("main")).await;
    assert_eq!(stage.status()["obligations"][0]["state"], "closed");

    let follow_up = stage.ask(json!({ "consultation_id": "c3" })).await;
    assert_eq!(follow_up["status"], "error");
    assert_eq!(stage.ask(json!({})).await["consultation_id"], "c4");
    stage
        .advisor
        .command(&original, "advisor", "reset")
        .await
        .unwrap();
    stage
        .advisor
        .inherit(&stage.main, Some("main"))
        .await
        .unwrap();
    assert_eq!(stage.status()["policy"]["main"]["completion"], true);
    assert_eq!(stage.advisor.status(&original).unwrap().runs.len(), 3);

    stage.branch("again", 2, Some("late")).await;
    assert_eq!(
        stage.runs("inherited_from"),
        json!(["main", "main", "main", "late"])
    );
}
