//! A command that says "Done" has taken effect.

use serde_json::json;

use super::stage::Stage;

async fn headline(stage: &Stage, line: &str) -> String {
    let answer = stage.command(line).await.unwrap();
    answer.lines().next().unwrap().to_owned()
}

#[tokio::test]
async fn a_tool_is_found_in_any_letter_case_and_a_mistyped_one_is_refused() {
    let stage = Stage::new(json!({}), []);
    assert_eq!(
        headline(&stage, "advisor-tool Read off").await,
        "Done: /advisor-tool read off"
    );
    for state in ["on", "off", "inherit"] {
        let refusal = stage.command(&format!("advisor-tool grpe {state}")).await;
        assert!(refusal.unwrap_err().contains("no tool `grpe`"));
    }
    assert_eq!(stage.status()["policy"]["tools"], json!({ "read": false }));
    assert_eq!(
        stage.ask(json!({})).await["capabilities"],
        json!(["glob", "grep", "read_image"])
    );
}

#[tokio::test]
async fn what_keeps_a_command_from_taking_effect_is_in_its_first_line() {
    let stage = Stage::new(json!({ "profiles": { "quick": {} } }), []);
    assert!(
        headline(&stage, "advisor-tool bash on")
            .await
            .starts_with("Saved, but the profile")
    );

    stage
        .command("advisor-trigger escalation on")
        .await
        .unwrap();
    assert!(
        headline(&stage, "advisor mode manual")
            .await
            .contains("still decides escalation")
    );

    stage.host.settings.lock().unwrap().enabled = false;
    assert!(
        headline(&stage, "advisor timeout 1m")
            .await
            .contains("the advisor is off")
    );
}

#[tokio::test]
async fn the_latest_mode_is_in_force_and_says_where_it_comes_from() {
    let stage = Stage::new(json!({}), []);
    let shown = stage.command("advisor mode manual main").await.unwrap();
    assert!(
        shown.contains("Mode: manual (this session)\nSubagents' mode: escalate (settings)"),
        "{shown}"
    );

    stage.command("advisor mode continuous").await.unwrap();
    let status = stage.status();
    assert_eq!(
        status["mode"],
        json!({ "value": "continuous", "from": "session" })
    );
    assert_eq!(
        status["triggers"][1]["main"],
        json!({ "value": true, "from": "session_mode" })
    );
}

#[tokio::test]
async fn the_profile_that_the_user_chose_goes_before_a_triggers_and_the_agents() {
    let profiles = json!({ "quick": {}, "deep": { "route": "big/oracle" }, "other": {} });
    let settings = json!({
        "profiles": profiles, "default_profile": "quick", "trigger_profiles": { "escalation": "deep" },
    });
    let stage = Stage::new(settings, []);
    let shown = stage.command("advisor profiles quick,deep").await.unwrap();
    assert!(
        shown.contains("Profile: quick (settings); escalation: deep (settings)"),
        "{shown}"
    );
    for id in ["other", "quick,deep"] {
        assert!(
            stage
                .command(&format!("advisor profile {id}"))
                .await
                .is_err()
        );
    }

    stage.command("advisor profile quick").await.unwrap();
    assert_eq!(
        stage.ask(json!({ "advisor_profile": "deep" })).await["status"],
        "error"
    );
    for _ in 0..3 {
        stage.fail().await;
    }
    assert_eq!(stage.runs("profile"), json!(["quick"]));
}

#[tokio::test]
async fn a_cost_that_leaves_out_consultations_says_so() {
    let profiles = json!({ "free": { "route": "big/oracle" }, "priced": {} });
    let stage = Stage::new(json!({ "profiles": profiles }), []);
    stage.ask(json!({})).await;
    let shown = stage.command("advisor profile priced").await.unwrap();
    assert!(shown.contains("Advisor cost: unknown"), "{shown}");

    stage.ask(json!({})).await;
    let shown = stage.command("advisor").await.unwrap();
    assert!(
        shown.contains("at least $0.0100; consultations of unknown cost: 1"),
        "{shown}"
    );
}
