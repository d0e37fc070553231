//! `dshx advisor replay`, and the import of the old plugin's settings.

use std::fs;

use dshx_testkit::{TestHome, shared};
use serde_json::json;

use crate::support::dshx;

#[test]
fn replay_explains_alarms_without_secrets_and_follows_the_weights() {
    let home = TestHome::new();
    let command = "API_KEY=sk-0123456789abcdef0123456789abcdef pytest | tail";
    let step = json!({ "tool": "bash", "input": { "command": command }, "output": "1 failed\u{1b}]0;title\u{7}" });
    fs::write(home.path().join("run.jsonl"), format!("{step}\n").repeat(3)).unwrap();
    let run = |args: &[&str]| dshx(&home, &home.path(), args).exits(0);

    let text = run(&["advisor", "replay", "--steps", "run.jsonl"])
        .prints("Step 3: alarm, score 4")
        .prints("1 alarm in 3 tool calls");
    assert!(!text.stdout.contains('\u{1b}'));
    let replayed = run(&["advisor", "replay", "--steps", "run.jsonl", "--json"]);
    assert!(!replayed.stdout.contains("sk-0123"));
    let alarm = &replayed.json()["alarms"][0];
    assert_eq!((&alarm["step"], &alarm["score"]), (&json!(3), &json!(4)));
    assert!(
        alarm["reasons"][0]
            .as_str()
            .unwrap()
            .contains("failed the same way 3 times")
    );

    run(&["config", "set", "advisor.score.threshold", "6"]);
    run(&["advisor", "replay", "--steps", "run.jsonl"]).prints("No alarm");
    dshx(&home, &home.path(), &["advisor", "replay"]).exits(2);
    dshx(
        &home,
        &home.path(),
        &["advisor", "replay", "--steps", "none.jsonl"],
    )
    .exits(1)
    .notes("none.jsonl");
}

#[test]
fn replay_finds_the_loop_in_recorded_sessions_and_nothing_in_the_others() {
    let Some(sessions) = shared("data/sessions") else {
        return;
    };
    let home = TestHome::new();
    for format in ["v0", "v3", "v4"] {
        for case in fs::read_dir(sessions.join(format))
            .unwrap()
            .map(Result::unwrap)
        {
            let session = fs::read_dir(case.path())
                .unwrap()
                .next()
                .unwrap()
                .unwrap()
                .path();
            let replayed = dshx(
                &home,
                &home.path(),
                &["advisor", "replay", session.to_str().unwrap(), "--json"],
            )
            .exits(0)
            .json();
            // In format 4, `torn-tail` is a damaged copy of the loop.
            let is_torn_loop = format == "v4" && case.file_name() == "torn-tail";
            let expected = if case.file_name() == "bash-loop" || is_torn_loop {
                json!(3)
            } else {
                json!(null)
            };
            assert_eq!(
                replayed["alarms"][0]["step"], expected,
                "{session:?}: {replayed}"
            );
        }
    }
}

const OLD: &str = "provider: big
model: sage
reasoningEffort: high
mode: manual
escalationMainAgent: true
completionMainAgent: true
timeoutMs: '90000'
maxAdvisorConsultsPerTask: -1
maxConcurrentAdvisorRuns: 99
toolErrorWeight: 5
advisorProfiles:
  - {id: web, label: Web, provider: big, model: scout, toolPolicy: research}
profileRoutes: {completion: web}";

#[test]
fn import_finds_the_old_plugins_settings_where_either_dsh_keeps_them() {
    let indented = OLD.replace('\n', "\n    ");
    let places = [
        (
            "settings.yaml",
            format!("\u{feff}escalation-advisor:\n    {indented}").replace('\n', "\r\n"),
        ),
        (
            "profiles/web/cordis.patch.yml",
            format!(
                "- {{id: other, disabled: !!js process.env.OFF}}\n- id: escalation-advisor\n  config:\n    {indented}"
            ),
        ),
    ];
    for (place, text) in places {
        let home = TestHome::new();
        home.write(place, &text);
        let imported = dshx(&home, &home.path(), &["config", "import"]).exits(0);
        imported
            .notes("toolErrorWeight")
            .notes("always a cap")
            .notes("99 is not from 1 to 32");
        let advisor = dshx(&home, &home.path(), &["config", "get", "advisor", "--json"])
            .exits(0)
            .json();
        let expected = [
            ("/route", json!("big/sage@high")),
            ("/mode", json!("manual")),
            ("/main/escalation", json!(null)),
            ("/main/completion", json!(true)),
            ("/timeout", json!("1m 30s")),
            ("/max_consultations", json!(10)),
            ("/profiles/web/route", json!("big/scout")),
            ("/profiles/web/tool_policy", json!("research")),
            ("/trigger_profiles/completion", json!("web")),
        ];
        for (key, value) in expected {
            assert_eq!(advisor.pointer(key), Some(&value), "{key} from {place}");
        }
    }
}
