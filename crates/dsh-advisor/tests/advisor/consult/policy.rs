//! Who is advised, by which profile and with which tools.

use dsh_advisor::consult::Mode;
use dsh_agent::Access;
use serde_json::{Value, json};

use super::stage::{Reply, Stage};

const READING: [&str; 4] = ["glob", "grep", "read", "read_image"];

fn triggers_of(stage: &Stage, who: &str) -> Value {
    let status = stage.status();
    let all = status["triggers"].as_array().unwrap().iter();
    all.filter(|trigger| trigger[who]["value"] == true)
        .map(|trigger| trigger["trigger"].clone())
        .collect()
}

#[tokio::test]
async fn a_session_overrides_what_it_sets_and_inherits_the_rest() {
    let mut stage = Stage::new(json!({ "subagents": { "mode": "manual" } }), []);
    assert_eq!(triggers_of(&stage, "main"), json!(["manual", "escalation"]));
    assert_eq!(triggers_of(&stage, "subagents"), json!(["manual"]));

    stage.command("advisor timeout 90s").await.unwrap();
    stage.host.settings.lock().unwrap().mode = Mode::Continuous;
    let continuous = json!(["manual", "escalation", "continuous"]);
    assert_eq!(triggers_of(&stage, "main"), continuous);

    for line in [
        "advisor mode MANUAL",
        "advisor-trigger completion on",
        "advisor-completion-wait background",
    ] {
        stage.command(line).await.unwrap();
    }
    for line in [
        "advisor mode fast",
        "advisor timeout soon",
        "advisor-trigger manual",
        "advisor-tool",
    ] {
        assert!(
            stage
                .command(line)
                .await
                .unwrap_err()
                .starts_with("Usage: "),
            "{line}"
        );
    }
    stage.restart();
    let shown = stage.command("advisor").await.unwrap();
    assert!(
        shown.contains(
            "Main agent: manual, completion (background)\nSubagents: manual\nTimeout: 1m 30s"
        ),
        "{shown}"
    );

    stage.command("advisor reset").await.unwrap();
    assert_eq!(triggers_of(&stage, "main"), continuous);
}

#[tokio::test]
async fn coverage_chooses_subagents_by_depth_and_label() {
    let stage = Stage::new(json!({ "coverage": { "max_depth": 1 } }), []);
    stage
        .command("advisor coverage exclude Scout")
        .await
        .unwrap();
    let tools = |label, depth| stage.advisor.interest(&stage.subagent(label, depth)).tools;
    assert_eq!(tools("mender", 1), ["consult_advisor"]);
    assert!(tools("mender", 2).is_empty() && tools("scout", 1).is_empty());
}

#[tokio::test]
async fn without_a_route_it_wants_nothing_and_says_how_to_set_one() {
    let stage = Stage::new(json!({}), []);
    stage.host.settings.lock().unwrap().route = None;
    assert_eq!(stage.advisor.interest(&stage.main), Default::default());
    let how = "dshx config set advisor.route";
    assert!(stage.command("advisor").await.unwrap().contains(how));
    assert!(
        stage.ask(json!({})).await["message"]
            .as_str()
            .unwrap()
            .contains(how)
    );
}

#[tokio::test]
async fn the_first_consultation_locks_the_profile_against_the_agent_but_not_the_user() {
    let profiles = json!({ "quick": {}, "deep": { "route": "big/oracle@high" }, "banned": {} });
    let settings = json!({ "profiles": profiles, "allowed_profiles": ["quick", "deep"] });
    let mut stage = Stage::new(settings, []);
    assert_eq!(
        stage.ask(json!({ "advisor_profile": "banned" })).await["status"],
        "error"
    );
    assert_eq!(
        stage.ask(json!({ "advisor_profile": "quick" })).await["model"],
        "big/sage"
    );

    stage.restart();
    for attempt in [
        json!({ "advisor_profile": "deep" }),
        json!({ "advisor_profile": "deep", "consultation_id": "last" }),
        json!({ "tools": ["bash"] }),
        json!({ "consultation_id": "c9" }),
    ] {
        assert_eq!(
            stage.ask(attempt.clone()).await["status"],
            "error",
            "{attempt}"
        );
    }
    assert_eq!(stage.given().len(), 1);

    stage.command("advisor profile deep").await.unwrap();
    stage.ask(json!({})).await;
    let follow_up = stage.ask(json!({ "consultation_id": "c1" })).await;
    let given = stage.given();
    let (opening, latest) = (&given[0], given.last().unwrap());
    assert_eq!(follow_up["child_session_id"], opening.session);
    assert_eq!(latest.session, opening.session);
    assert_eq!((opening.resumes, latest.resumes), (false, true));
    let routes: Vec<_> = stage.given().into_iter().map(|given| given.route).collect();
    assert_eq!(routes, ["big/sage", "big/oracle@high", "big/sage"]);
}

#[tokio::test]
async fn a_tool_turned_off_goes_at_once_and_one_turned_on_waits_for_a_new_consultation() {
    let stage = Stage::new(json!({}), [Reply::Held("nit")]);
    let meanwhile = async {
        stage.until(|stage| stage.given().len() == 1).await;
        assert_eq!(stage.given()[0].tools, READING);
        stage.command("advisor-tool edit on").await.unwrap();
        stage.command("advisor-tool grep off").await.unwrap();
        assert_eq!(stage.given()[0].tools, ["glob", "read", "read_image"]);
        stage.host.release.notify_one();
    };
    tokio::join!(stage.ask(json!({})), meanwhile);

    stage.command("advisor-tool grep inherit").await.unwrap();
    stage.ask(json!({ "consultation_id": "last" })).await;
    stage.ask(json!({})).await;
    let given = stage.given();
    assert_eq!(given[1].tools, ["glob", "read", "read_image"]);
    assert_eq!(
        given[2].tools,
        ["edit", "glob", "grep", "read", "read_image"]
    );
    assert_eq!(
        (given[1].access, given[2].access),
        (Access::ReadOnly, Access::Write)
    );
}

#[tokio::test]
async fn the_settings_name_tools_in_any_letter_case() {
    let settings = json!({ "tools": ["Read", "GREP", "bash"], "blocked_tools": ["Bash"] });
    let stage = Stage::new(settings, []);

    let answer = stage.ask(json!({})).await;

    assert_eq!(answer["capabilities"], json!(["grep", "read"]));
}

#[tokio::test]
async fn no_setting_lets_an_advisor_delegate_or_exceed_its_profile() {
    let tools = [
        "read",
        "bash",
        "web_search",
        "web_fetch",
        "subagent",
        "consult_advisor",
    ];
    let profiles = json!({ "web": { "tool_policy": "research" } });
    let stage = Stage::new(json!({ "tools": tools, "profiles": profiles }), []);
    assert!(stage.command("advisor-tool subagent on").await.is_err());
    // The caller itself has no `web_fetch`.
    assert_eq!(
        stage.ask(json!({})).await["capabilities"],
        json!(["read", "web_search"])
    );
    let catalog = stage.command("advisor catalog").await.unwrap();
    assert!(
        catalog.contains("outside the profile: bash")
            && catalog.contains("Never: consult_advisor, subagent"),
        "{catalog}"
    );
}
