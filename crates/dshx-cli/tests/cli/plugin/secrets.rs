//! Secrets in the chat reach neither the advisor nor the user's repository.

use std::fs;

use serde_json::{Value, json};

use super::advisor::verdict;
use super::harness::Harness;

#[test]
fn a_key_that_only_dsh_has_saved_is_masked_for_the_advisor() {
    const KEY: &str = "mauve-otter-77";
    let question = json!({ "question": format!("Why is {KEY} refused?") });
    let dsh = Harness::new(json!({
        "main": [{ "tool": "consult_advisor", "input": question }, { "text": "Done." }],
        "strong": [verdict("nit", "Look at a.txt."), { "text": "Sent." }],
    }));
    dsh.config("advisor.route", "scripted/strong");
    let saved = json!({ "version": 1, "refs": { "OTHER_API_KEY": KEY } });
    let file = dsh.home.dsh_home().join(".credentials.yaml");
    fs::write(file, saved.to_string()).unwrap();

    dsh.sdk("main").prompt("work", &format!("Try {KEY}"));

    let packet = dsh.model.requests_for("strong")[0].body.to_string();
    assert!(packet.contains("Why is [REDACTED:known_secret] refused?"));
    assert!(!packet.contains(KEY), "{packet}");
}

#[test]
fn the_chat_starts_from_the_last_commit_and_asks_before_it_commits_a_secret() {
    let works = |command: &str| -> Value {
        let input = json!({ "command": command, "description": "Work" });
        json!([{ "tool": "bash", "input": input }, { "text": "Done." }])
    };
    let dsh = Harness::new(json!({
        "good": works("cp .env .env.example"),
        "cheat": works("echo two > a.txt"),
    }));
    let project = "check = 'sh check.sh'\ncopy = ['.env']\n";
    dsh.repo.write("dshx.toml", project);
    dsh.repo.write("check.sh", "test ! -e draft.txt");
    dsh.repo.commit("Add the check");
    dsh.repo.write(".env", "DB_PASSWORD=Fak3Pw99\n");
    dsh.repo.write("draft.txt", "mine");
    let mut web = dsh.web();
    let routes = json!({ "routes": ["scripted/good", "scripted/cheat"] });
    web.step("chat", "switchOn", routes);
    let head = dsh.repo.head();

    web.step("secrets", "startFromTheLastCommit", json!({}));
    web.step("secrets", "adoptingAsksFirst", json!({}));
    assert_eq!(dsh.repo.head(), head);

    web.step("secrets", "commitWithTheSecret", json!({}));
    let committed = dsh.repo.git(["diff", "--name-only", &head, "HEAD"]);
    assert_eq!(committed.trim(), ".env.example");
}
