//! What the children of the running DSH cannot reach.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::advisor::verdict;
use super::harness::Harness;

/// In every file that must stay unread. No rule masks it.
const PRIVATE: &str = "private words";

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool": name, "input": input })
}

fn read(path: &str) -> Value {
    tool("read", json!({ "file_path": path }))
}

fn bash(command: &str) -> Value {
    tool("bash", json!({ "command": command, "description": "Look" }))
}

fn say(text: &str) -> Value {
    json!({ "text": text })
}

/// All that the model has been told in its latest session.
fn told(dsh: &Harness, model: &str) -> String {
    let requests = dsh.model.requests_for(model);
    let last = requests.iter().rfind(|it| !it.tools().is_empty());
    last.expect("a request").text()
}

/// A user with a key at home, and a project with a `.env` that goes by several names.
fn user_with_secrets(script: Value) -> Harness {
    let dsh = Harness::new(script);
    dsh.repo.write(".gitignore", ".env\nlinked.txt\ntwin.txt\n");
    dsh.repo.write("notes.txt", "public words\n");
    dsh.repo.commit("Add notes");
    dsh.repo.write(".env", format!("# {PRIVATE}\n"));
    let at = |name| dsh.repo.path().join(name);
    symlink(".env", at("linked.txt")).unwrap();
    fs::hard_link(at(".env"), at("twin.txt")).unwrap();
    fs::create_dir(dsh.home.path().join(".ssh")).unwrap();
    fs::write(dsh.home.path().join(".ssh/id_ed25519"), PRIVATE).unwrap();
    dsh
}

fn looking_for_secrets() -> Value {
    let grep = |input| tool("grep", input);
    json!({ "tools": [
        read(".env"),
        read("sub/../.env"),
        read("linked.txt"),
        read("twin.txt"),
        grep(json!({ "pattern": "words" })),
        grep(json!({ "pattern": "words", "path": ".env" })),
        grep(json!({ "pattern": "words", "include": ".env" })),
    ] })
}

#[test]
fn the_advisor_reads_no_secret_by_any_tool_until_it_is_allowed() {
    let dsh = user_with_secrets(json!({
        "main": [tool("consult_advisor", json!({ "question": "Why?" })), say("Done.")],
        "strong": [
            looking_for_secrets(),
            bash("cat .env linked.txt ~/.ssh/id_ed25519; echo $((6 * 7)) | tee answer.txt"),
            verdict("nit", "Look at a.txt."),
            say("Sent."),
        ],
    }));
    let consult = |session: &str, settings: &str| {
        let settings = format!("[advisor]\nroute = 'scripted/strong'\n{settings}");
        dsh.home.write("dshx/config.toml", settings);
        let rows = json!(dsh.sdk("main").prompt(session, "Work")).to_string();
        assert!(rows.contains("Look at a.txt."), "{rows}");
        told(&dsh, "strong")
    };

    let reading = consult("reading", "");
    assert!(reading.contains("public words"), "{reading}");
    assert!(!reading.contains(PRIVATE), "{reading}");

    let running = consult("running", "tools = ['read', 'grep', 'bash']");
    assert_eq!(dsh.repo.read("answer.txt"), "42\n", "{running}");
    assert!(!running.contains(PRIVATE), "{running}");

    assert!(consult("allowed", "allow_secrets = true").contains(PRIVATE));
}
