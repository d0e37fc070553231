//! The real `dshx plugin serve`, with this module in DSH's place, so that a chat round takes
//! milliseconds. The plugin's own tests run it inside real DSH.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::world::World;
use crate::wait_until;

const UNPOISONED: &str = "no thread has panicked";

pub(super) struct Sidecar {
    pub(super) child: Child,
    host: Arc<Host>,
    next_id: AtomicU64,
}

struct Host {
    input: Mutex<Option<ChildStdin>>,
    responses: Mutex<HashMap<u64, Value>>,
    repository: PathBuf,
    /// What to put before the sidecar's paths.
    root: PathBuf,
    /// Candidates write their file, and then never end.
    is_endless: AtomicBool,
    files_written: AtomicUsize,
}

impl Sidecar {
    pub(super) fn start(world: &World) -> Self {
        let mut command = world.command("", &["plugin", "serve"]);
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.spawn().expect("the sidecar starts");
        let host = Arc::new(Host {
            input: Mutex::new(child.stdin.take()),
            responses: Mutex::default(),
            repository: world.repository(),
            root: world.disks.reach(Path::new("/")),
            is_endless: AtomicBool::new(false),
            files_written: AtomicUsize::new(0),
        });
        let (reader, output) = (host.clone(), child.stdout.take().expect("a pipe"));
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            // A kill may cut the last line short.
            for message in lines.filter_map(|line| serde_json::from_str(&line).ok()) {
                reader.receive(message);
            }
        });
        let sidecar = Self {
            child,
            host,
            next_id: AtomicU64::new(0),
        };
        sidecar.result(sidecar.request("hello", json!({})));
        sidecar
    }

    /// A round in the new chat `file`, whose candidates each write their label to that file.
    pub(super) fn compare(&self, file: &str) -> Value {
        let reply = self.send_message(file, |sent| self.host.take(sent));
        let round = self.round(file);
        assert!(round.is_object(), "{reply}");
        round
    }

    /// The same, but it returns once both have written the file, and they never end.
    pub(super) fn begin_endless_round(&self, file: &str) {
        self.host.is_endless.store(true, Ordering::SeqCst);
        self.send_message(file, |sent| {
            assert_eq!(self.host.take(sent), None, "the round ended");
            (self.host.files_written.load(Ordering::SeqCst) == 2).then_some(())
        });
    }

    /// The round of that chat, as its page gets it.
    pub(super) fn round(&self, chat: &str) -> Value {
        self.result(self.call("chat.turn", turn(chat)))["round"].take()
    }

    /// Sends a chat its first message, and answers its questions until `probe` gives a value.
    fn send_message<T>(&self, file: &str, probe: impl Fn(u64) -> Option<T>) -> T {
        let setup = json!({ "enabled": true, "routes": ["host/a", "host/b"] });
        self.result(self.call("chat.setup", json!({ "session": file, "setup": setup })));
        let prompt = json!({ "id": "m", "text": "Work", "origin": "user", "is_planning": false, "attachments": [], "history": [] });
        let session = self.host.session(file);
        self.result(self.request("session", json!({ "session": session, "hook": "open" })));
        let hook = json!({ "session": session, "hook": "take_over", "prompt": prompt });
        let sent = self.request("session", hook);
        wait_until("the chat's round", || {
            let answer = json!({ "session": file, "answer": { "kind": "include_uncommitted" } });
            self.result(self.call("chat.answer", answer));
            probe(sent)
        })
    }

    /// Presses a button of that chat's round. [`Sidecar::result`] waits for the outcome.
    pub(super) fn decide(&self, chat: &str, decision: Value) -> u64 {
        self.call(
            "chat.decide",
            json!({ "turn": turn(chat), "decision": decision }),
        )
    }

    #[track_caller]
    pub(super) fn result(&self, request: u64) -> Value {
        let mut response = wait_until("the sidecar's answer", || self.host.take(request));
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    pub(super) fn has_answered(&self, request: u64) -> bool {
        self.host
            .responses
            .lock()
            .expect(UNPOISONED)
            .contains_key(&request)
    }

    /// All that a sidecar sees of a SIGKILL of DSH.
    pub(super) fn hang_up(&self) {
        self.host.input.lock().expect(UNPOISONED).take();
    }

    fn call(&self, method: &str, params: Value) -> u64 {
        self.request("call", json!({ "method": method, "params": params }))
    }

    fn request(&self, method: &str, params: Value) -> u64 {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        self.host
            .send(json!({ "id": id, "method": method, "params": params }));
        id
    }
}

impl Drop for Sidecar {
    fn drop(&mut self) {
        self.hang_up();
        self.child.wait().ok();
    }
}

fn turn(chat: &str) -> Value {
    json!({ "session": chat, "message": "m" })
}

impl Host {
    fn receive(&self, message: Value) {
        let Some(id) = message["id"].as_u64() else {
            return;
        };
        let params = &message["params"];
        let result = match message["method"].as_str() {
            None => return drop(self.responses.lock().expect(UNPOISONED).insert(id, message)),
            Some("session.describe") => self.session(text(&params["session"])),
            Some("routes") => json!({ "providers": ["host"], "routes": [], "presets": [] }),
            Some("session.history") => json!([]),
            Some("child.run") if self.is_endless.load(Ordering::SeqCst) => {
                return self.work(params);
            }
            Some("child.run") => {
                self.work(params);
                self.end_turn(params)
            }
            Some(_) => Value::Null,
        };
        self.send(json!({ "id": id, "result": result }));
    }

    fn work(&self, run: &Value) {
        let tree = self.root.join(text(&run["cwd"]).trim_start_matches('/'));
        std::fs::write(tree.join(text(&run["parent"])), text(&run["model"])).expect("a tree");
        self.files_written.fetch_add(1, Ordering::SeqCst);
    }

    fn end_turn(&self, run: &Value) -> Value {
        let end = json!({ "turn": 1, "reason": { "kind": "completed" } });
        let row = json!({ "type": "turn/end", "seq": 0, "time": 0, "data": end });
        let params = json!({ "session": run["id"], "row": row });
        self.send(json!({ "method": "child.event", "params": params }));
        json!({ "withheld_tools": [] })
    }

    fn session(&self, id: &str) -> Value {
        json!({ "id": id, "cwd": self.repository, "root": id, "depth": 0, "is_branch": false })
    }

    fn take(&self, request: u64) -> Option<Value> {
        self.responses.lock().expect(UNPOISONED).remove(&request)
    }

    fn send(&self, message: Value) {
        if let Some(input) = &mut *self.input.lock().expect(UNPOISONED) {
            input.write_all(format!("{message}\n").as_bytes()).ok();
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}
