//! Consultation inside DSH, with real Claude Code and Codex as the experts.

use serde_json::{Value, json};

use super::advisor::verdict;
use super::harness::{Harness, Web, browser_tests};
use crate::consult::{GPT, point_codex_at, review, structured, written};

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool": name, "input": input })
}

fn bash(command: &str) -> Value {
    tool(
        "bash",
        json!({ "command": command, "description": "Run it" }),
    )
}

fn ask(role: &str, question: &str) -> Value {
    tool(
        "consult_expert",
        json!({ "role": role, "question": question }),
    )
}

/// The main model's script: the steps for each prompt. Later prompts of a session come first.
fn turns(turns: &[(&str, &[Value])]) -> Value {
    let steps = |steps: &[Value]| [steps, &[json!({ "text": "Done." })]].concat();
    turns
        .iter()
        .rev()
        .map(|(when, own)| json!({ "when": when, "steps": steps(own) }))
        .collect()
}

fn answers(rows: &[Value]) -> Vec<&Value> {
    let cards = rows
        .iter()
        .filter_map(|row| row["data"]["meta"]["dshxConsult"]["answers"].as_array());
    cards.flatten().collect()
}

fn count(rows: &[Value], kind: &str, text: &str) -> usize {
    rows.iter()
        .filter(|row| row["type"] == kind && row.to_string().contains(text))
        .count()
}

fn reminders(rows: &[Value]) -> usize {
    count(rows, "user/message", "no review has passed")
}

#[test]
fn experts_reminders_and_caps_work_through_a_session_and_its_restart() {
    let write = tool(
        "write",
        json!({ "file_path": "new.txt", "content": "written\n" }),
    );
    let calls: Vec<_> = ["1?", "2?", "3?"]
        .map(|question| ask("reviewer", question))
        .into();
    let read = |path| tool("read", json!({ "file_path": path }));
    let dsh = Harness::new(json!({
        "m1": turns(&[
            ("[talk]", &[]),
            ("[write]", &[write.clone(), write.clone()]),
            ("[shell]", &[bash("echo by the shell >> a.txt")]),
            ("[review]", &[bash("echo more >> a.txt; npm test"), ask("reviewer", "Ready?")]),
            ("[panel]", &[tool("consult_panel", json!({ "roles": ["second", "local", "second"], "question": "Ready?" })), ask("nobody", "?")]),
            ("[parallel]", &[json!({ "tools": calls })]),
            ("[restarted]", &[ask("reviewer", "Again?")]),
        ]),
        "c1": [structured(&review("pass", &[]))],
        GPT: [written(&review("revise", &["a.txt:2"]))],
        "m2": [{ "tools": [write, read("../outside.txt"), read("link.txt"), read("a.txt")] }, written(&review("pass", &[]))],
    }));
    std::fs::write(dsh.repo.beside("outside.txt"), "words from outside").unwrap();
    std::os::unix::fs::symlink(
        dsh.repo.beside("outside.txt"),
        dsh.repo.path().join("link.txt"),
    )
    .unwrap();
    dsh.repo.write(
        "package.json",
        r#"{ "scripts": { "test": "echo $((6 * 7)) passed" } }"#,
    );
    point_codex_at(&dsh.home, dsh.model.url(), "");
    dsh.home.write(
        "dshx/config.toml",
        "[consult]\nagent = 'claude:c1'\nauto.roles = ['designer', 'reviewer']\n\
         roles.second = { output = 'reviewer', agent = 'codex' }\nroles.local = { output = 'reviewer', agent = 'scripted/m2' }\n",
    );
    let last_told = |model: &str| {
        dsh.model
            .requests_for(model)
            .into_iter()
            .rfind(|request| !request.tools().is_empty())
            .unwrap()
            .text()
    };
    let mut sdk = dsh.sdk("m1");

    assert_eq!(reminders(&sdk.prompt("s", "[talk]")), 0);
    assert!(
        last_told("m1").contains("- designer: before you write")
            && !last_told("m1").contains("- advisor: when")
    );

    let rows = sdk.prompt("s", "[write]");
    assert_eq!(
        (
            count(&rows, "tool/result", "Nothing was written yet"),
            reminders(&rows)
        ),
        (1, 1)
    );
    assert_eq!(dsh.repo.read("new.txt"), "written\n");
    assert_eq!(reminders(&sdk.prompt("s", "[shell]")), 1);

    let rows = sdk.prompt("s", "[review]");
    assert_eq!(
        (&answers(&rows)[0]["envelope"]["verdict"], reminders(&rows)),
        (&json!("pass"), 0)
    );
    assert!(
        ["+by the shell", "+written", "42 passed"]
            .iter()
            .all(|text| last_told("c1").contains(text)),
        "{}",
        last_told("c1")
    );
    assert_eq!(last_told("m1").matches("The sum was examined.").count(), 1);
    assert!(last_told("m1").contains("advice to weigh"));

    std::fs::remove_file(dsh.repo.path().join("new.txt")).unwrap();
    let rows = sdk.prompt("s", "[panel]");
    let [second, local, nobody] = answers(&rows)[..] else {
        panic!("{rows:#?}")
    };
    assert_eq!(
        (&second["envelope"]["verdict"], &nobody["failure"]),
        (&json!("revise"), &json!("invalid-request"))
    );
    assert_eq!(
        count(
            &rows,
            "subagent/catalog",
            local["meta"]["sessionId"].as_str().unwrap()
        ),
        1
    );
    assert!(
        last_told("m1").contains(r#""verdicts":{"pass":["local"],"revise":["second"]}"#)
            && !dsh.repo.path().join("new.txt").exists()
    );
    assert!(
        last_told("m2").contains("by the shell") && !last_told("m2").contains("words from outside")
    );
    assert_eq!(
        reminders(&rows),
        1,
        "a review that asks for changes is not a good one"
    );

    let rows = sdk.prompt("s", "[parallel]");
    assert_eq!(
        answers(&rows)
            .iter()
            .filter(|answer| answer["failure"] == "budget")
            .count(),
        1
    );
    drop(sdk);
    let mut sdk = dsh.sdk("m1");
    sdk.request("session/resume", json!({ "sessionId": "s" }));
    assert_eq!(
        answers(&sdk.prompt("s", "[restarted]"))[0]["failure"],
        "budget"
    );
    assert_eq!(dsh.model.requests_for("c1").len(), 3);
    assert!(!last_told("m1").contains("- reviewer: after"));
}

#[test]
fn the_advisors_review_and_the_reminder_never_both_send_the_agent_back() {
    let say = |text| json!({ "text": text });
    let dsh = Harness::new(json!({
        "m1": [
            { "when": "It is not ready.", "steps": [bash("echo mended > a.txt"), say("Mended.")] },
            { "when": "These items are still open", "steps": [bash("echo green > a.txt"), bash("npm test"), say("Green.")] },
            { "when": "[flawed]", "steps": [bash("echo flawed > a.txt"), say("Done.")] },
            { "when": "[failing]", "steps": [bash("echo failing > a.txt"), bash("npm test"), say("Done.")] },
            { "steps": [bash("echo sound > a.txt"), say("Done.")] },
        ],
        "strong": [
            { "when": "+flawed", "steps": [verdict("blocker", "It is not ready."), say("Sent.")] },
            { "steps": [verdict("none", "Ready."), say("Sent.")] },
        ],
    }));
    dsh.repo.write(
        "package.json",
        r#"{ "scripts": { "test": "grep -q green a.txt || { echo 1 failed; exit 1; }" } }"#,
    );
    dsh.config("consult.auto.roles", "reviewer");
    dsh.config("advisor.route", "scripted/strong");
    let sent_back = |rows: &[Value]| {
        (
            count(rows, "user/message", "A stronger model reviewed"),
            reminders(rows),
        )
    };

    // The advisor's word on a failed check is another thing than a review.
    let rows = dsh.sdk("m1").prompt("failing", "[failing]");
    assert_eq!(
        (
            count(&rows, "user/message", "Failed checks are still open"),
            reminders(&rows)
        ),
        (1, 1)
    );

    dsh.config("advisor.main.completion", "true");
    let mut sdk = dsh.sdk("m1");
    assert_eq!(sent_back(&sdk.prompt("flawed", "[flawed]")), (1, 0));
    assert_eq!(dsh.repo.read("a.txt"), "mended\n");
    let reviews = dsh.model.requests_for("strong").len();
    assert_eq!(sent_back(&sdk.prompt("sound", "[sound]")), (0, 1));
    // One review is two requests; declining the reminder causes no second one.
    assert_eq!(dsh.model.requests_for("strong").len(), reviews + 2);
}

browser_tests! {
    with_experts:
    a_role_is_added_in_the_settings,
    a_ticked_role_is_asked_and_can_be_stopped needs a_role_is_added_in_the_settings,
    a_panel_is_shown_as_a_card needs a_ticked_role_is_asked_and_can_be_stopped,
    a_role_keeps_its_tick_and_cap_when_renamed_or_put_back needs a_panel_is_shown_as_a_card,
    a_branch_keeps_the_ticks_and_opens_the_expert needs a_panel_is_shown_as_a_card,
    a_role_is_removed_in_chinese needs a_role_keeps_its_tick_and_cap_when_renamed_or_put_back,
}

fn with_experts() -> Harness {
    let mut finding = review("revise", &["a.txt:1", "src/gone.js:7"]);
    finding["findings"][1]["severity"] = json!("low");
    finding["findings"][1]["evidence"] = json!("<img src=x onerror=alert(1)>");
    let mut held = structured(&finding);
    held["hold"] = json!("answer");
    let panel = tool(
        "consult_panel",
        json!({ "roles": ["reviewer", "安全"], "question": "Is the sum right?" }),
    );
    let dsh = Harness::new(json!({
        "m1": turns(&[("[stop]", &[ask("advisor", "Which way?")]), ("[review]", &[panel])]),
        "c1": [
            { "when": "connection test", "steps": [{ "text": "ready" }] },
            { "when": "Which way?", "steps": [{ "hold": "never", "text": "late" }] },
            { "steps": [held] },
        ],
        "c1:plain": [{ "text": "ready" }],
        "m2": [written(&review("pass", &[]))],
    }));
    dsh.home.write(
        "dshx/config.toml",
        "[consult]\nagent = 'claude'\nmodel = 'retired'\nfallback = 'c1'\n",
    );
    dsh
}

fn a_role_is_added_in_the_settings(dsh: &Harness, web: &mut Web) {
    web.step("consult", "editSettings", json!({}));
    dsh.dshx(&["roles"])
        .exits(0)
        .prints("安全 (reviewer contract, on scripted/m2)");
}

fn a_ticked_role_is_asked_and_can_be_stopped(dsh: &Harness, web: &mut Web) {
    web.step("consult", "tick", json!({}));
    web.step("driver", "send", json!({ "text": "[stop]" }));
    let request = dsh
        .model
        .wait_for(|request| request.model() == "c1" && request.text().contains("Which way?"));
    assert!(request.text().contains("You help to make a decision"));
    assert!(
        dsh.model
            .requests_for("m1")
            .iter()
            .any(|request| request.text().contains("- reviewer: after"))
    );
    web.step("consult", "stop", json!({}));
}

fn a_panel_is_shown_as_a_card(dsh: &Harness, web: &mut Web) {
    web.step("consult", "startPanel", json!({}));
    dsh.model.release("answer");
    web.step("consult", "readCard", json!({}));
}

fn a_role_keeps_its_tick_and_cap_when_renamed_or_put_back(dsh: &Harness, web: &mut Web) {
    web.step("consult", "renameARole", json!({}));
    dsh.dshx(&["roles"])
        .exits(0)
        .prints("安全审查 (reviewer contract, on scripted/m2)");
}

fn a_branch_keeps_the_ticks_and_opens_the_expert(_: &Harness, web: &mut Web) {
    web.step("consult", "openTheExpertFromABranch", json!({}));
}

fn a_role_is_removed_in_chinese(dsh: &Harness, web: &mut Web) {
    web.step("consult", "inChinese", json!({}));
    assert!(!dsh.dshx(&["roles"]).exits(0).stdout.contains("安全"));
}
