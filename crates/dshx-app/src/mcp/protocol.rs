//! The part of the protocol that a server of tools needs: JSON-RPC, one message a line.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use dsh_agent::CancellationToken;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::definitions;
use super::server::{Request, Server};
use crate::App;

/// Newest first. A server of tools is the same in all of them.
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const LONGEST_LINE: u64 = 4 << 20;
/// How long the last answers may take to be written. A host that has gone reads none.
const FAREWELL: Duration = Duration::from_secs(2);
const INSTRUCTIONS: &str = "dshx gets a second opinion or a code review from another model (consult_expert, \
consult_panel), and has several coding agents attempt one task (compare_start).";

const NOT_JSON: i32 = -32_700;
const INVALID_REQUEST: i32 = -32_600;
const NO_SUCH_METHOD: i32 = -32_601;
const INVALID_PARAMETERS: i32 = -32_602;

/// Serves the project in `folder` until the input ends or `stop` is cancelled. Then it stops all
/// work, and returns once what was done is saved.
pub async fn serve(
    app: App,
    folder: PathBuf,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin + Send + 'static,
    stop: CancellationToken,
) {
    let (lines, queue) = mpsc::unbounded_channel();
    let writer = tokio::spawn(write_lines(output, queue, stop.clone()));
    let mut connection = Connection {
        server: Arc::new(Server::new(app, folder)),
        output: Output(lines),
        open: Arc::default(),
        calls: JoinSet::new(),
    };
    let mut input = BufReader::new(input);
    while let Some(Some(line)) = stop.run_until_cancelled(read_line(&mut input)).await {
        match line {
            Ok(line) => connection.receive(&line),
            Err(TooLong) => {
                connection
                    .output
                    .refuse(&Value::Null, INVALID_REQUEST, "the message is over 4 MiB")
            }
        }
    }
    connection.server.jobs.close().await;
    let farewell = async {
        while connection.calls.join_next().await.is_some() {}
        // A call that was only now read may have begun a job, which is born stopped.
        connection.server.jobs.close().await;
        drop(connection);
        writer.await
    };
    let _ = tokio::time::timeout(FAREWELL, farewell).await;
}

struct TooLong;

/// `None` at the end of the input.
async fn read_line(input: &mut (impl AsyncBufRead + Unpin)) -> Option<Result<Vec<u8>, TooLong>> {
    let mut is_too_long = false;
    loop {
        let mut line = Vec::new();
        let length = input
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .await
            .ok()?;
        if length == 0 {
            return None;
        }
        if line.ends_with(b"\n") || (length as u64) < LONGEST_LINE {
            return Some(if is_too_long { Err(TooLong) } else { Ok(line) });
        }
        is_too_long = true;
    }
}

async fn write_lines(
    mut output: impl AsyncWrite + Unpin,
    mut queue: mpsc::UnboundedReceiver<String>,
    stop: CancellationToken,
) {
    while let Some(line) = queue.recv().await {
        if output.write_all(line.as_bytes()).await.is_err() || output.flush().await.is_err() {
            return stop.cancel();
        }
    }
}

#[derive(Clone)]
struct Output(mpsc::UnboundedSender<String>);

impl Output {
    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        // The writer has gone only if the host has, and has then stopped the server.
        let _ = self.0.send(format!("{message}\n"));
    }

    fn answer(&self, id: &Value, result: Value) {
        self.send(json!({ "id": id, "result": result }));
    }

    fn refuse(&self, id: &Value, code: i32, message: &str) {
        self.send(json!({ "id": id, "error": { "code": code, "message": message } }));
    }
}

struct Connection {
    server: Arc<Server>,
    output: Output,
    /// The calls under way, by their id as JSON.
    open: Arc<Mutex<HashMap<String, CancellationToken>>>,
    calls: JoinSet<()>,
}

impl Connection {
    fn receive(&mut self, line: &[u8]) {
        let line = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(line)
            .trim_ascii();
        if line.is_empty() {
            return;
        }
        let Ok(message) = serde_json::from_slice::<Value>(line) else {
            return self
                .output
                .refuse(&Value::Null, NOT_JSON, "the line is not JSON");
        };
        let (id, params) = (&message["id"], &message["params"]);
        let is_answer = message.get("result").or(message.get("error")).is_some();
        match message["method"].as_str() {
            None if is_answer => {}
            None => {
                self.output
                    .refuse(id, INVALID_REQUEST, "a message is one object with a method")
            }
            Some("notifications/cancelled") => {
                let call = self.open.lock().remove(&params["requestId"].to_string());
                call.iter().for_each(CancellationToken::cancel);
            }
            Some(_) if id.is_null() => {}
            Some("initialize") => self.output.answer(id, greeting(params)),
            Some("ping") => self.output.answer(id, json!({})),
            Some("tools/list") => self
                .output
                .answer(id, json!({ "tools": self.server.tools() })),
            Some("tools/call") => self.call(id.clone(), params),
            // That includes `server/discover`, after which a newer host sends `initialize`.
            Some(_) => self.output.refuse(id, NO_SUCH_METHOD, "Method not found"),
        }
    }

    fn call(&mut self, id: Value, params: &Value) {
        let Some(tool) = definitions::ALL
            .into_iter()
            .find(|name| params["name"] == *name)
        else {
            let known = format!(
                "there is no such tool; there are {}",
                definitions::ALL.join(", ")
            );
            return self.output.refuse(&id, INVALID_PARAMETERS, &known);
        };
        let arguments = match &params["arguments"] {
            Value::Null => json!({}),
            given => given.clone(),
        };
        let token = params["_meta"]["progressToken"].clone();
        let (server, output, open) = (self.server.clone(), self.output.clone(), self.open.clone());
        let cancel = CancellationToken::new();
        open.lock().insert(id.to_string(), cancel.clone());
        while self.calls.try_join_next().is_some() {}
        self.calls.spawn(async move {
            let count = AtomicU64::new(1);
            let report = |text: &str| {
                if !token.is_null() {
                    let progress = count.fetch_add(1, Ordering::Relaxed);
                    let params =
                        json!({ "progressToken": token, "progress": progress, "message": text });
                    output.send(json!({ "method": "notifications/progress", "params": params }));
                }
            };
            let request = Request {
                cancel: &cancel,
                report: &report,
            };
            let result = server.call(tool, arguments, request).await;
            open.lock().remove(&id.to_string());
            if !cancel.is_cancelled() {
                let content = json!([{ "type": "text", "text": result.to_string() }]);
                output.answer(
                    &id,
                    json!({ "content": content, "isError": result["ok"] == false }),
                );
            }
        });
    }
}

fn greeting(params: &Value) -> Value {
    let asked = VERSIONS
        .into_iter()
        .find(|version| params["protocolVersion"] == *version);
    json!({
        "protocolVersion": asked.unwrap_or(VERSIONS[0]),
        "capabilities": { "tools": {} },
        "serverInfo": { "name": "dshx", "version": env!("CARGO_PKG_VERSION") },
        "instructions": INSTRUCTIONS,
    })
}
