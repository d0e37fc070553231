//! Caps, cooldowns and what is sent.

use serde_json::json;

use super::stage::{Reply, Stage};

#[tokio::test]
async fn a_long_turn_gets_help_again_after_the_cooldown_and_up_to_the_cap() {
    let mut stage = Stage::new(json!({ "max_consultations": 2 }), []);
    let mut advised = Vec::new();
    for lap in 1..=15 {
        stage.edit(&format!("try{lap}")).await;
        advised.extend(stage.fail().await.map(|_| lap));
        stage.restart();
    }
    assert_eq!(advised, [3, 9]);
    assert_eq!(
        stage.runs("status"),
        json!(["answered", "answered", "over_budget"])
    );
}

#[tokio::test]
async fn an_answered_problem_stays_quiet_until_the_workspace_changes() {
    let stage = Stage::new(json!({ "cooldown_steps": 0 }), []);
    for _ in 0..9 {
        stage.fail().await;
    }
    assert_eq!(stage.given().len(), 1);
    stage.edit("two").await;
    for _ in 0..3 {
        stage.fail().await;
    }
    assert_eq!(stage.given().len(), 2);
}

#[tokio::test]
async fn each_cap_refuses_by_name_also_after_a_restart() {
    for (setting, cap) in [
        ("max_consultations", json!(2)),
        ("max_manual_consultations", json!(2)),
        ("max_cost_usd", json!(0.015)),
    ] {
        let mut stage = Stage::new(json!({ setting: cap }), []);
        for _ in 0..2 {
            assert_eq!(stage.ask(json!({})).await["status"], "ok");
            stage.restart();
        }
        let refused = stage.ask(json!({})).await;
        assert_eq!(refused["status"], "unavailable");
        assert!(
            refused["message"].as_str().unwrap().contains(setting),
            "{refused}"
        );
        let status = stage.status();
        assert_eq!(
            (&status["consultations"], &status["tokens"]),
            (&json!(2), &json!(2200))
        );
        assert!((status["cost_usd"].as_f64().unwrap() - 0.02).abs() < 1e-9);
    }
}

#[tokio::test]
async fn the_cap_keeps_a_verdict_that_was_paid_for_and_asks_for_no_other() {
    for (reply, status) in [
        (Reply::Lingering, "answered"),
        (Reply::Prose, "over_budget"),
    ] {
        let stage = Stage::new(json!({ "max_cost_usd": 0.005 }), [reply]);
        stage.ask(json!({})).await;
        assert_eq!(stage.runs("status"), json!([status]));
        assert_eq!(stage.given().len(), 1);
    }
}

#[tokio::test]
async fn a_cap_in_money_without_a_price_spends_nothing() {
    let profiles = json!({ "deep": { "route": "big/oracle" } });
    let stage = Stage::new(json!({ "max_cost_usd": 1, "profiles": profiles }), []);
    let refused = stage.ask(json!({})).await;
    assert!(
        refused["message"]
            .as_str()
            .unwrap()
            .contains("no price for big/oracle")
    );
    assert!(stage.given().is_empty());
}

#[tokio::test]
async fn prose_is_no_verdict_and_only_a_run_that_started_is_counted() {
    let stage = Stage::new(json!({}), [Reply::Outage, Reply::Prose, Reply::Prose]);
    assert_eq!(stage.ask(json!({})).await["status"], "unavailable");
    let answer = stage.ask(json!({})).await;
    assert_eq!(answer["status"], "error");
    assert!(!answer.to_string().contains("Prose"));
    assert_eq!(stage.status()["consultations"], 1);
}

#[tokio::test]
async fn packet_verdict_and_files_are_bounded_and_masked() {
    let stage = Stage::new(json!({}), []);
    let secret = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
    stage.prompt(&"请修复。".repeat(50_000)).await;
    stage
        .repo
        .write("new.txt", format!("{secret}\n{}", "行\n".repeat(200_000)));
    let mut advice = None;
    for _ in 0..3 {
        advice = stage
            .bash(
                &format!("pytest --token {secret}"),
                &"E   错\n".repeat(50_000),
            )
            .await;
    }
    let (packet, advice) = (&stage.given()[0].prompt, advice.unwrap());
    assert!(
        packet.len() <= 48_000 && packet.contains("+[REDACTED"),
        "{}",
        packet.len()
    );
    assert!(
        advice.contains("Look at a.txt.")
            && !advice.contains("hunter2")
            && !advice.contains("Prose")
    );
    let stored = ["agents", "history"].map(|kind| {
        std::fs::read_to_string(stage.repo.beside(format!("state/{kind}/main.json"))).unwrap()
    });
    assert!(!format!("{packet}{stored:?}").contains(&secret[..12]));
}
