//! The advisor in real DSH. `cheap` works and `strong` advises; both are scripted.

use std::fs;

use dshx_testkit::checkout;
use serde_json::{Value, json};

use super::harness::{Harness, Web, browser_tests};

const ADVICE: &str = "The script greps for two, and the file says one.";
const SECRET: &str = "sk-0123456789abcdef0123456789abcdef";

fn bash(command: &str) -> Value {
    json!({ "tool": "bash", "input": { "description": "Run", "command": command } })
}

fn say(text: &str) -> Value {
    json!({ "text": text })
}

pub fn verdict(severity: &str, summary: &str) -> Value {
    json!({ "tool": "advisor_verdict", "usage": { "input": 4000, "output": 500 }, "input": {
        "severity": severity, "disposition": "change approach", "summary": summary,
        "diagnosis": "`check.sh` reads `a.txt`, which <b>nothing</b> has changed.",
        "next_actions": ["Write two to `a.txt`.", "Run `sh check.sh` again."],
        "evidence_used": [{ "kind": "file", "reference": "check.sh:1" }], "assumptions": [],
        "recommended_next_action": "Write two to `a.txt`.", "validation_plan": ["`sh check.sh` exits with 0."],
        "needs_more_evidence": false, "confidence": 0.9, "changes_made": [],
    }})
}

fn harness(cheap: Value, strong: Value) -> Harness {
    let locked = json!([{ "status": 401, "error": "no such key" }]);
    let dsh = Harness::new(json!({ "cheap": cheap, "strong": strong, "locked": locked }));
    dsh.repo.write(
        "check.sh",
        "grep -q two a.txt || { echo \"FAILED a.txt is not two, pid $$\"; exit 1; }\n",
    );
    dsh.repo.commit("Add a check");
    dsh
}

fn set_route(dsh: &Harness) {
    dsh.config("advisor.route", "scripted/strong");
    dsh.config("prices.scripted/strong.input", "5");
    dsh.config("prices.scripted/strong.output", "25");
}

/// Fails the check for ever unless it is advised.
fn looping(when: &str) -> [Value; 2] {
    let fix = [
        bash("echo two > a.txt"),
        bash("sh check.sh"),
        say("Fixed as advised."),
    ];
    let laps = [
        bash(&format!("echo 'key {SECRET}' > notes.txt")),
        bash("sh check.sh"),
    ];
    [
        json!({ "when": ADVICE, "steps": fix }),
        json!({ "when": when, "steps": laps }),
    ]
}

fn runs(dsh: &Harness, session: &str) -> Vec<Value> {
    let file = dsh
        .home
        .dsh_home()
        .join(format!("dshx/advisor/history/{session}.json"));
    let stored: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    stored["data"]["runs"].as_array().unwrap().clone()
}

fn column(runs: &[Value], field: &str) -> Value {
    runs.iter().map(|run| run[field].clone()).collect()
}

fn results(rows: &[Value]) -> Vec<&str> {
    let results = rows.iter().filter(|row| row["type"] == "tool/result");
    results
        .map(|row| {
            row["data"]["message"]["content"][0]["text"]
                .as_str()
                .unwrap()
        })
        .collect()
}

#[test]
fn a_loop_gets_one_consultation_and_healthy_work_gets_none() {
    let [advised, stuck] = looping("Make the check pass");
    let healthy = json!({ "steps": [bash("sh check.sh"), bash("echo two > a.txt"), bash("sh check.sh"), say("Done.")] });
    let write =
        json!({ "tool": "write", "input": { "file_path": "advisor.txt", "content": "mine" } });
    let delegate = json!({ "tool": "subagent", "input": { "description": "x", "prompt": "x" } });
    let strong = json!([
        write,
        bash("touch advisor.txt"),
        delegate,
        verdict("concern", ADVICE),
        say("Private last words.")
    ]);
    let dsh = harness(json!([advised, stuck, healthy]), strong);
    set_route(&dsh);
    let mut sdk = dsh.sdk("cheap");

    sdk.prompt("healthy", "Change a.txt");
    assert_eq!(dsh.model.requests_for("cheap").len(), 4);
    assert!(dsh.model.requests_for("strong").is_empty());

    dsh.repo.write("a.txt", "one\n");
    sdk.prompt("stuck", "Make the check pass");
    assert_eq!(dsh.repo.read("a.txt"), "two\n");
    let cheap = &dsh.model.requests_for("cheap")[4..];
    let advised_from = cheap
        .iter()
        .position(|request| request.text().contains(ADVICE));
    assert_eq!(advised_from, Some(4), "the step after the third failure");
    assert!(
        cheap
            .iter()
            .all(|request| !request.body.to_string().contains("Private last words"))
    );

    let strong = dsh.model.requests_for("strong");
    let mut offered = strong[0].tools();
    offered.sort_unstable();
    assert_eq!(
        offered,
        ["advisor_verdict", "glob", "grep", "read", "read_image"]
    );
    let packet = strong[0].text();
    for part in [
        "Make the check pass",
        "failed the same way 3 times",
        "+key [REDACTED",
    ] {
        assert!(packet.contains(part), "no {part:?} in {packet}");
    }
    assert!(!strong[0].body.to_string().contains(SECRET));
    assert!(!dsh.repo.path().join("advisor.txt").exists());
    assert_eq!(
        strong[3]
            .text()
            .matches("is not allowed in this session")
            .count(),
        3
    );

    let runs = runs(&dsh, "stuck");
    assert_eq!(column(&runs, "status"), json!(["answered"]));
    assert_eq!(runs[0]["tokens"]["input"], 4400);
    assert!((runs[0]["cost_usd"].as_f64().unwrap() - 0.0365).abs() < 1e-9);
    let replayed = dsh
        .dshx(&["advisor", "replay", "stuck", "--json"])
        .exits(0)
        .json();
    assert_eq!(replayed["alarms"][0]["step"], 4);
}

#[test]
fn questions_follow_ups_and_the_budget_survive_a_restart() {
    let ask = |input: Value| json!({ "tool": "consult_advisor", "input": input });
    let again = json!({ "when": "Ask again", "steps": [
        ask(json!({ "question": "And then?", "consultation_id": "last" })), ask(json!({ "question": "More?" })), say("Done."),
    ]});
    let first = json!({ "steps": [ask(json!({ "question": "Which file?", "goal": "a green check" })), say("Done.")] });
    let strong = json!([
        verdict("nit", "Look at a.txt."),
        say("Sent."),
        verdict("none", "Nothing more."),
        say("Sent.")
    ]);
    let dsh = harness(json!([again, first]), strong);
    set_route(&dsh);
    dsh.config("advisor.max_consultations", "2");

    let rows = dsh.sdk("cheap").prompt("s", "Ask");
    let answer: Value = serde_json::from_str(results(&rows)[0]).unwrap();
    assert_eq!(
        (&answer["status"], &answer["summary"]),
        (&json!("ok"), &json!("Look at a.txt."))
    );
    assert!(
        dsh.model.requests_for("strong")[0]
            .text()
            .contains("a green check")
    );

    let mut sdk = dsh.sdk("cheap");
    sdk.request("session/resume", json!({ "sessionId": "s" }));
    let rows = sdk.prompt("s", "Ask again");
    let answers: Vec<Value> = results(&rows)
        .iter()
        .map(|text| serde_json::from_str(text).unwrap())
        .collect();
    assert_eq!(column(&answers, "status"), json!(["ok", "unavailable"]));
    assert_eq!(answers[0]["summary"], "Nothing more.");
    assert_eq!(answers[0]["child_session_id"], answer["child_session_id"]);
    assert_eq!(dsh.model.requests_for("strong").len(), 4);
}

#[test]
fn a_completion_review_sends_back_rechecks_and_survives_an_outage() {
    let cheap = json!([
        { "when": ADVICE, "steps": [bash("echo two > a.txt"), say("Now done.")] },
        { "steps": [bash("echo \"$RANDOM\" > b.txt && git add b.txt; true"), say("Done.")] },
    ]);
    let strong = json!([
        { "when": "in an outage", "steps": [{ "status": 401, "error": "no such key" }] },
        { "when": "+two", "steps": [verdict("none", "Ready."), say("Sent.")] },
        { "steps": [verdict("blocker", ADVICE), say("Sent.")] },
    ]);
    let dsh = harness(cheap, strong);
    let mut sdk = dsh.sdk("cheap");
    sdk.prompt("unset", "Work without a route");
    let unset = &dsh.model.requests_for("cheap")[0];
    for trace in ["consult_advisor", "advisor_obligation"] {
        assert!(
            !unset.body.to_string().contains(trace),
            "it must cost no token"
        );
    }
    drop(sdk);

    set_route(&dsh);
    dsh.config("advisor.main.completion", "true");
    let mut sdk = dsh.sdk("cheap");
    sdk.prompt("reviewed", "Make the check pass");
    assert_eq!(
        column(&runs(&dsh, "reviewed"), "review"),
        json!(["sent_back", "passed"])
    );

    let before = dsh.model.requests_for("cheap").len();
    sdk.prompt("outage", "Work in an outage");
    assert_eq!(
        column(&runs(&dsh, "outage"), "review"),
        json!(["unreviewed"])
    );
    assert_eq!(dsh.model.requests_for("cheap").len(), before + 2);
}

#[test]
fn a_stuck_subagent_is_advised_and_its_parent_is_not() {
    let [advised, stuck] = looping("Mend the check");
    let delegate = json!({ "tool": "subagent", "input": { "description": "Mender", "prompt": "Mend the check" } });
    let parent = json!({ "when": "Hand this over", "steps": [delegate, say("Handed over.")] });
    let dsh = harness(
        json!([parent, advised, stuck]),
        json!([verdict("concern", ADVICE), say("Sent.")]),
    );
    set_route(&dsh);
    let rows = dsh.sdk("cheap").prompt("parent", "Hand this over");
    assert_eq!(dsh.repo.read("a.txt"), "two\n");
    let runs = runs(&dsh, "parent");
    assert_eq!(column(&runs, "trigger"), json!(["escalation"]));
    assert_ne!(runs[0]["session"], "parent");
    assert!(!json!(rows).to_string().contains(ADVICE));
}

#[test]
fn an_open_item_is_recalled_and_a_background_review_wakes_the_agent() {
    let excuse = json!({ "tool": "advisor_obligation", "input": {
        "action": "disposition", "id": "o1", "disposition": "accept-risk", "basis": "Not my task.",
    }});
    let cheap = json!([
        { "when": ADVICE, "steps": [say("Noted.")] },
        { "when": "These items are still open", "steps": [excuse, say("The check still fails.")] },
        { "steps": [bash("date +%N > b.txt; sh check.sh"), say("Done.")] },
    ]);
    let mut held = verdict("concern", ADVICE);
    held["hold"] = json!("finished");
    let dsh = harness(cheap, json!([held, say("Sent.")]));
    set_route(&dsh);
    let rows = dsh.sdk("cheap").prompt("reminded", "Work");
    let answer: Value = serde_json::from_str(results(&rows)[1]).unwrap();
    assert_eq!(
        column(answer["obligations"].as_array().unwrap(), "state"),
        json!(["failing"])
    );
    assert_eq!(dsh.model.requests_for("cheap").len(), 4);

    dsh.config("advisor.mode", "continuous");
    let mut sdk = dsh.sdk("cheap");
    sdk.start("reviewed", "Work");
    dsh.model.wait_for(|request| request.model() == "strong");
    dsh.model.release("finished");
    dsh.model
        .wait_for(|request| request.model() == "cheap" && request.text().contains(ADVICE));
}

#[test]
fn the_example_suite_runs_with_the_advisor_in_one_arm_only() {
    let check = bash("node --test test/quotes.test.js");
    let fix =
        bash("perl -pi -e 's/= memo/= (f => f)/' src/shop.js && node --test test/quotes.test.js");
    let cheap = json!([
        { "when": ADVICE, "steps": [fix, say("Fixed as advised.")] },
        { "when": "Quotes are", "steps": [check, check, check, say("I give up.")] },
        { "steps": [say("Not today.")] },
    ]);
    let dsh = harness(cheap, json!([verdict("concern", ADVICE), say("Sent.")]));
    let mut copy = std::process::Command::new("cp");
    copy.arg("-R").arg(checkout().join("examples/advisor/."));
    assert!(copy.arg(dsh.repo.path()).status().unwrap().success());
    dsh.repo.commit("Add the suite");
    set_route(&dsh);

    let line = "trial --suite suite.toml --model scripted/cheap --pairs 1 --json \
                --baseline preset:standard --candidate set:advisor.mode=escalate";
    let trial = dsh
        .dshx(&line.split_whitespace().collect::<Vec<_>>())
        .exits(0)
        .json();
    let pairs = trial["pairs"].as_array().unwrap();
    assert_eq!(pairs.len(), 5);
    let quotes = pairs.iter().find(|pair| pair["task"] == "quotes").unwrap();
    assert_eq!(quotes["baseline"]["check"]["status"], "failed");
    assert_eq!(quotes["candidate"]["check"]["status"], "passed");
    assert_eq!(
        dsh.model.requests_for("strong").len(),
        2,
        "one consultation"
    );
    let metrics = &quotes["candidate"]["metrics"];
    assert!(
        metrics["tokens"]["input"].as_u64() > Some(4000),
        "the advisor counts: {metrics}"
    );
}

browser_tests! {
    with_prices:
    commands_answer_before_the_first_message,
    the_model_is_chosen_in_the_settings,
    profiles_are_saved_tested_and_removed needs the_model_is_chosen_in_the_settings,
    prices_are_saved_whole_and_removed,
    advice_is_shown_in_the_chat needs the_model_is_chosen_in_the_settings,
    the_policy_of_a_session_is_changed needs advice_is_shown_in_the_chat,
    a_running_advisor_loses_a_tool_and_is_stopped needs the_policy_of_a_session_is_changed,
    an_unresolved_review_is_at_the_final_answer needs a_running_advisor_loses_a_tool_and_is_stopped,
    a_branch_keeps_the_cards_and_the_policy needs an_unresolved_review_is_at_the_final_answer,
    the_page_is_in_chinese needs a_branch_keeps_the_cards_and_the_policy,
    a_cap_without_a_price_is_warned_of needs the_page_is_in_chinese,
}

fn with_prices() -> Harness {
    let [advised, stuck] = looping("Make the check pass");
    let ask = json!({ "tool": "consult_advisor", "input": { "question": "Should the check also cover empty files?" } });
    let asking = json!({ "when": "Get a second opinion", "steps": [ask, say("Asked.")] });
    let read = json!({ "tool": "read", "input": { "file_path": "a.txt" }, "hold": "revoked" });
    let strong = json!([
        { "when": "connection test", "steps": [say("ready")] },
        { "when": "Polish it", "steps": [verdict("blocker", "It is still rough."), say("Sent.")] },
        { "when": "empty files", "steps": [read, { "text": "Thinking.", "hold": "never" }] },
        { "steps": [verdict("concern", ADVICE), say("Sent.")] },
    ]);
    let again =
        json!({ "when": "still rough", "steps": [bash("echo 2 > b.txt"), say("Polished again.")] });
    let polish =
        json!({ "when": "Polish it", "steps": [bash("echo 1 > b.txt"), say("Polished.")] });
    let dsh = harness(
        json!([again, polish, asking, advised, stuck, { "steps": [say("Hello.")] }]),
        strong,
    );
    dsh.config("prices.scripted/strong.input", "5");
    dsh.config("prices.scripted/strong.output", "25");
    dsh
}

fn setting(dsh: &Harness, key: &str) -> Value {
    dsh.dshx(&["config", "get", key, "--json"]).exits(0).json()
}

fn commands_answer_before_the_first_message(_: &Harness, web: &mut Web) {
    web.step("advisor", "commandBeforeTheFirstMessage", json!({}));
}

fn the_model_is_chosen_in_the_settings(_: &Harness, web: &mut Web) {
    web.step("advisor", "chooseModel", json!({}));
}

fn profiles_are_saved_tested_and_removed(dsh: &Harness, web: &mut Web) {
    let ids =
        |advisor: &Value| Vec::from_iter(advisor["profiles"].as_object().unwrap().keys().cloned());
    web.step("advisor", "addProfiles", json!({}));
    assert_eq!(ids(&setting(dsh, "advisor")), ["basic", "careful", "deep"]);

    web.step("advisor", "testTheConnection", json!({}));
    web.step("advisor", "removeProfiles", json!({}));
    let advisor = setting(dsh, "advisor");
    assert_eq!(ids(&advisor), ["careful"]);
    assert_eq!(advisor["trigger_profiles"], json!({}));
}

fn prices_are_saved_whole_and_removed(dsh: &Harness, web: &mut Web) {
    web.step("settings", "refusalsNameTheirField", json!({}));
    web.step("settings", "addPrices", json!({}));
    assert_eq!(setting(dsh, "prices")["scirpted/cheap"]["input"], 0.5);
    web.step("settings", "removeThePrice", json!({}));
    assert_eq!(setting(dsh, "prices").get("scirpted/cheap"), None);
}

fn advice_is_shown_in_the_chat(_: &Harness, web: &mut Web) {
    web.step("advisor", "getAdvice", json!({ "advice": ADVICE }));
}

fn the_policy_of_a_session_is_changed(_: &Harness, web: &mut Web) {
    web.step("advisor", "changePolicy", json!({}));
}

fn a_running_advisor_loses_a_tool_and_is_stopped(dsh: &Harness, web: &mut Web) {
    web.step("driver", "send", json!({ "text": "Get a second opinion" }));
    dsh.model
        .wait_for(|request| request.model() == "strong" && request.text().contains("empty files"));
    web.step("advisor", "revokeRead", json!({}));
    dsh.model.release("revoked");
    let next = dsh.model.wait_for(|request| {
        request
            .text()
            .contains("read is not allowed in this session")
    });
    assert!(!next.tools().contains(&"read"));
    web.step("advisor", "stop", json!({}));
}

fn an_unresolved_review_is_at_the_final_answer(_: &Harness, web: &mut Web) {
    web.step("advisor", "leaveAReviewUnresolved", json!({}));
}

fn a_branch_keeps_the_cards_and_the_policy(_: &Harness, web: &mut Web) {
    web.step("advisor", "branch", json!({}));
}

fn the_page_is_in_chinese(_: &Harness, web: &mut Web) {
    web.step("advisor", "inChinese", json!({}));
}

fn a_cap_without_a_price_is_warned_of(_: &Harness, web: &mut Web) {
    web.step("advisor", "capWithoutAPriceInChinese", json!({}));
}
