//! What the real programs make of a model that fails.

use std::net::TcpListener;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{GPT, User, point_codex_at, review, structured, written};
use crate::support::{Ran, command};

/// One result for each agent, from a panel so that they run at once.
fn ask(user: &User, agents: &[&str], code: i32) -> Vec<Value> {
    let mut args = vec!["consult", "reviewer", "Ready?", "--json"];
    args.extend(agents.iter().flat_map(|agent| ["-a", agent]));
    user.run(&args).exits(code).json()["answers"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn a_bad_key_is_not_tried_for_minutes_and_causes_no_fallback() {
    let user = User::new(json!({ "*": [{ "status": 401, "error": "invalid key" }] }));
    user.set("consult.fallback", "other");
    for result in ask(&user, &["claude:c1", "codex"], 1) {
        assert_eq!(
            (&result["failure"], &result["meta"]["cause"]),
            (&json!("cli-error"), &json!("auth")),
            "{result}"
        );
        assert!(
            result["error"].as_str().unwrap().contains("login"),
            "{result}"
        );
    }
    // Left alone, Claude Code sends eleven and Codex six.
    let requests = ["c1", GPT, "other"].map(|model| user.model.requests_for(model).len());
    assert!(
        requests[0] <= 3 && requests[1] <= 5 && requests[2] == 0,
        "{requests:?}"
    );
}

#[test]
fn a_refused_connection_is_reported() {
    let mut user = User::new(json!({}));
    let closed = format!(
        "http://{}",
        TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
    );
    user.home.set("ANTHROPIC_BASE_URL", &closed);
    point_codex_at(&user.home, &closed, "");
    for result in ask(&user, &["claude", "codex"], 1) {
        assert_eq!(result["meta"]["cause"], "provider", "{result}");
        assert!(
            result["error"].as_str().unwrap().contains("Connection"),
            "{result}"
        );
    }
}

#[test]
fn every_backend_hops_once_to_its_fallback() {
    let pass = review("pass", &[]);
    let user = User::new(json!({
        "m2": [written(&pass)], "c2": [structured(&pass)],
        "busy": [{ "status": 529, "error": "Overloaded" }],
        "gone": [{ "status": 404, "error": "The model `gone` does not exist", "error_fields": { "code": "model_not_found" } }],
    }));
    for (role, agent, fallback) in [
        ("a", "claude:busy", "c2"),
        ("b", "codex:gone", "m2"),
        ("c", "scripted/unlisted", "m2"),
        ("d", "claude:gone", "lost"),
    ] {
        user.set(
            &format!("consult.roles.{role}"),
            &format!("{{ output = 'reviewer', agent = '{agent}', fallback = '{fallback}' }}"),
        );
    }
    let panel = user
        .run(&["consult", "a,b,c,d", "Ready?", "--json"])
        .exits(0)
        .json();
    for (result, (original, ok)) in panel["answers"].as_array().unwrap().iter().zip([
        ("busy", true),
        ("gone", true),
        ("unlisted", true),
        ("gone", false),
    ]) {
        let meta = &result["meta"];
        assert_eq!(
            (&result["ok"], &meta["usedFallback"], &meta["originalModel"]),
            (&json!(ok), &json!(true), &json!(original)),
            "{result}"
        );
    }
}

#[test]
fn a_broken_contract_gets_one_repair() {
    let broken = json!({ "verdict": "pass" });
    let user = User::new(json!({
        "learns": [{ "when": "broke the contract", "steps": [structured(&review("pass", &[]))] }, { "steps": [structured(&broken)] }],
        "stubborn": [structured(&review("revise", &[]))],
        GPT: [{ "text": "Looks fine to me." }],
    }));
    let results = ask(&user, &["claude:learns", "claude:stubborn", "codex"], 0);
    assert_eq!(
        results
            .iter()
            .map(|result| &result["ok"])
            .collect::<Vec<_>>(),
        [true, false, false]
    );
    assert_eq!(
        results[1]["meta"]["envelopeError"],
        "the verdict revise needs at least one finding"
    );
    assert_eq!(
        (&results[2]["raw"], results[2].get("envelope")),
        (&json!("Looks fine to me."), None)
    );
    assert_eq!(
        ["learns", "stubborn", GPT].map(|model| user.model.requests_for(model).len()),
        [2, 2, 2]
    );
}

#[test]
fn turns_and_money_are_bounded() {
    let read = |tool, usage: u64| json!([{ "tool": tool, "input": { "file_path": "sum.js" }, "usage": { "input": usage } }]);
    let user = User::new(json!({
        "m1": read("read", 150_000), "c1": read("Read", 100), "claude-opus-5-6": read("Read", 150_000),
        GPT: [{ "tool": "exec_command", "input": { "cmd": "sleep 0.3" } }],
    }));
    user.set("consult.max_turns", "3");
    user.set("consult.max_cost_usd", "0.5");
    user.set("prices.scripted/m1", "{ input = 5, output = 5 }");
    let results = ask(
        &user,
        &[
            "claude:c1",
            "codex",
            "claude:claude-opus-5-6",
            "scripted/m1",
        ],
        1,
    );
    let causes: Vec<_> = results
        .iter()
        .map(|result| &result["meta"]["cause"])
        .collect();
    assert_eq!(
        causes,
        ["limit", "limit", "budget", "budget"],
        "{results:#?}"
    );
}

#[test]
fn a_signal_ends_the_expert_and_says_so() {
    let user = User::new(json!({ "c1": [{ "hold": "forever", "text": "late" }] }));
    let mut dshx = command(
        &user.home,
        user.repo.path(),
        &["consult", "advisor", "Which?", "-a", "claude:c1", "--json"],
    );
    let child = dshx
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    user.model.nth_request(0);
    assert!(
        user.home
            .command("kill")
            .args(["-INT", &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        Ran::from(child.wait_with_output().unwrap()).exits(1).json()["failure"],
        "aborted"
    );
}

#[test]
fn codex_is_stopped_though_its_output_hides_its_calls() {
    let user = User::new(json!({ GPT: [{ "tool": "no_such_tool", "input": {}, "delay": 0.3 }] }));
    user.set("consult.max_turns", "3");
    user.run(&["consult", "reviewer", "Ready?", "-a", "codex"])
        .exits(1)
        .notes("more turns");
    // It is stopped on its fourth reply, by when it may have asked again.
    assert!((4..=6).contains(&user.model.requests_for(GPT).len()));
}

#[test]
fn a_follow_up_goes_to_the_expert_who_answered() {
    let user = User::new(json!({}));
    let answer = json!({ "verdict": "pass", "summary": "Fine.", "findings": [], "checked_scope": [], "unknowns": [] });
    let expert = format!("cmd:echo '{answer}'");
    user.run(&["consult", "reviewer", "Ready?", "-a", &expert])
        .exits(0);
    let again = user
        .run(&["consult", "reviewer", "Why?", "--follow-up=last", "--json"])
        .exits(0)
        .json();
    assert_eq!(again["meta"]["agent"], expert);
    assert!(user.model.requests().is_empty());
}
