//! The choice of steps. The wire formats are tested by the real programs that read them.

mod newer;
mod scenarios;

use std::io::{Read, Write};
use std::net::TcpStream;

use dshx_testkit::ScriptedModel;
use serde_json::{Value, json};

fn ask(model: &ScriptedModel, name: &str, conversation: &[&str]) -> String {
    let roles = ["user", "assistant"].into_iter().cycle();
    let messages: Vec<Value> = roles
        .zip(conversation)
        .map(|(role, text)| json!({ "role": role, "content": text }))
        .collect();
    let body =
        json!({ "model": name, "messages": messages, "tools": [{ "name": "bash" }] }).to_string();
    let mut stream = TcpStream::connect(model.url().trim_start_matches("http://")).unwrap();
    write!(
        stream,
        "POST /v1/messages?beta=true HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn steps_follow_the_replies_so_far_and_the_last_repeats() {
    let model = ScriptedModel::start(json!({ "m": [{ "text": "first" }, { "text": "second" }] }));
    assert!(ask(&model, "m", &["q"]).contains("first"));
    assert!(ask(&model, "m", &["q", "a", "q", "a", "q"]).contains("second"));
    assert!(ask(&model, "other", &["q"]).starts_with("HTTP/1.1 404"));
    assert_eq!(model.requests_for("m").len(), 2);
}

#[test]
fn a_branch_counts_its_steps_from_the_text_that_chose_it() {
    let model = ScriptedModel::start(json!({ "m": [
        { "times": 1, "steps": [{ "status": 429 }] },
        { "when": "again", "steps": [{ "text": "follow-up" }, { "text": "later" }] },
        { "steps": [{ "text": "plain" }] },
    ] }));
    assert!(ask(&model, "m", &["q"]).starts_with("HTTP/1.1 429"));
    assert!(ask(&model, "m", &["q", "again", "q"]).contains("plain"));
    assert!(ask(&model, "m", &["q", "a", "once again"]).contains("follow-up"));
    assert!(ask(&model, "m", &["q", "a", "once again", "a", "q"]).contains("later"));
}

#[test]
fn a_misspelt_field_is_refused() {
    let error = ScriptedModel::start_on(0, json!({ "m": [{ "txet": "x" }] })).unwrap_err();
    assert!(error.to_string().contains("txet"));
}
