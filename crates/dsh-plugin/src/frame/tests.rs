use dsh_evidence::Home;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio_util::sync::CancellationToken;

use super::rpc::Peer;
use super::{
    Feature, HookContext, Host, Note, Session, Step, Subscription, Tool, async_trait, dispatch,
};

struct Speaker(&'static str);

#[async_trait]
impl Feature for Speaker {
    fn tools(&self) -> Vec<Tool> {
        vec![Tool {
            name: self.0.into(),
            description: String::new(),
            parameters: json!({}),
            parallel: false,
        }]
    }

    async fn subscribe(&self, _session: &Session) -> Subscription {
        Subscription {
            pre_step: true,
            ..Subscription::default()
        }
    }

    async fn pre_step(&self, _context: &HookContext, _step: &Step) -> Option<Note> {
        assert_ne!(self.0, "buggy");
        Some(Note::new(self.0))
    }
}

#[tokio::test]
async fn a_hook_that_panics_turns_off_only_its_feature_and_is_told_once() {
    let home = tempfile::tempdir().unwrap();
    let (shim, output) = tokio::io::duplex(1 << 16);
    let host = Host::new(Home::at(home.path()), Peer::new(output), |registry| {
        registry.add("buggy", |_| Speaker("buggy"), &[]);
        registry.add("sound", |_| Speaker("sound"), &[]);
    });
    let step = to_raw_value(&json!({
        "hook": "pre_step",
        "session": { "id": "s", "root": "s", "cwd": ".", "depth": 0, "is_branch": false },
        "step": { "turn": 1, "step": 1, "prompts": [] },
    }))
    .unwrap();

    for _ in 0..2 {
        let notes = dispatch::answer(&host, "session", Some(&step), CancellationToken::new());
        assert_eq!(notes.await.unwrap(), json!([Note::new("sound")]));
    }

    let mut lines = BufReader::new(shim).lines();
    let mut failures = Vec::new();
    let offer = loop {
        let line = lines.next_line().await.unwrap().unwrap();
        let mut message: Value = serde_json::from_str(&line).unwrap();
        match message["method"].as_str() {
            Some("feature.failed") => failures.push(message["params"].take()),
            Some("offer") => break message["params"].take(),
            _ => {}
        }
    };
    assert_eq!(failures, [json!(["buggy"])]);
    assert_eq!(offer["tools"], json!(Speaker("sound").tools()));
}
