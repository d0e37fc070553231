//! DSH's `sdk` profile: several turns and sessions in one process, with their logs.

use std::path::Path;

use dshx_testkit::Running;
use serde_json::{Value, json};

use super::Harness;

pub struct Sdk {
    dsh: Running,
    next_id: u64,
    /// Every row so far, children's too, as `{sessionId, event}`.
    pub rows: Vec<Value>,
}

impl Harness {
    /// Starts DSH in the repository, on the route `scripted/MODEL`.
    pub fn sdk(&self, model: &str) -> Sdk {
        self.sdk_in(self.repo.path(), model)
    }

    /// The same, with `workspace` as the folder of its sessions.
    pub fn sdk_in(&self, workspace: &Path, model: &str) -> Sdk {
        let mut sdk = Sdk {
            dsh: Running::start(self.dsh().args(["--profile", "sdk"])),
            next_id: 0,
            rows: Vec::new(),
        };
        sdk.request(
            "initialize",
            json!({ "cwd": workspace, "provider": "scripted", "model": model }),
        );
        sdk
    }
}

impl Sdk {
    /// Runs one turn of a new or open session, and returns the rows that it logged.
    pub fn prompt(&mut self, session: &str, text: &str) -> Vec<Value> {
        let before = self.rows.len();
        self.start(session, text);
        self.request("session/wait", json!({ "sessionId": session }));
        let own = self.rows[before..]
            .iter()
            .filter(|row| row["sessionId"] == session);
        own.map(|row| row["event"].clone()).collect()
    }

    /// Starts a turn without waiting for it.
    pub fn start(&mut self, session: &str, text: &str) {
        let blocks = json!([{ "type": "text", "text": text }]);
        self.request(
            "session/prompt",
            json!({ "sessionId": session, "contentBlocks": blocks }),
        );
    }

    /// Such as `session/resume` or `session/wait`, with `{"sessionId": …}`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        self.dsh.send(
            json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params }),
        );
        loop {
            let mut message: Value = serde_json::from_str(&self.dsh.line()).unwrap();
            if message["method"] == "session.event" {
                self.rows.push(message["params"].take());
            } else if message["id"] == self.next_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    /// Waits for the next row that fits, of any session.
    pub fn wait_for_row(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut message: Value = serde_json::from_str(&self.dsh.line()).unwrap();
            if message["method"] == "session.event" && fits(&message["params"]) {
                return message["params"].take();
            }
        }
    }

    pub fn sidecar(&self) -> Option<u32> {
        self.dsh.sidecar()
    }
}
