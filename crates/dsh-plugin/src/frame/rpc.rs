//! Two-way, line-framed JSON-RPC 2.0. Either end may send `cancel {id}` about its own request,
//! which is answered all the same.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::{Error, Result};

/// A request, a notification (no `id`) or a response (no `method`).
#[derive(Deserialize)]
pub(super) struct Incoming {
    pub id: Option<u64>,
    pub method: Option<String>,
    pub params: Option<Box<RawValue>>,
    result: Option<Box<RawValue>>,
    error: Option<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    message: String,
}

pub(super) fn parse<T: DeserializeOwned>(json: Option<&RawValue>) -> Result<T> {
    Ok(serde_json::from_str(json.map_or("null", RawValue::get))?)
}

pub(super) struct Peer {
    lines: mpsc::UnboundedSender<String>,
    next_id: AtomicU64,
    /// `None` once the other end has gone.
    awaited: Mutex<Option<HashMap<u64, oneshot::Sender<Incoming>>>>,
}

impl Peer {
    pub fn new(mut output: impl AsyncWrite + Unpin + Send + 'static) -> Self {
        let (lines, mut queue) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(line) = queue.recv().await {
                output.write_all(line.as_bytes()).await?;
                output.flush().await?;
            }
            std::io::Result::Ok(())
        });
        Self {
            lines,
            next_id: AtomicU64::new(1),
            awaited: Mutex::new(Some(HashMap::new())),
        }
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(json!({ "method": method, "params": params }));
    }

    pub async fn request<R: DeserializeOwned>(
        &self,
        method: &str,
        params: impl Serialize,
    ) -> Result<R> {
        self.request_until(method, params, &CancellationToken::new())
            .await
    }

    /// After `cancel` it still waits for the answer, which says that the work has stopped.
    #[tracing::instrument(name = "to_dsh", skip_all, fields(method = ?method))]
    pub async fn request_until<R: DeserializeOwned>(
        &self,
        method: &str,
        params: impl Serialize,
        cancel: &CancellationToken,
    ) -> Result<R> {
        let gone = || Error::new("DSH has stopped");
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, mut receiver) = oneshot::channel();
        self.awaited
            .lock()
            .as_mut()
            .ok_or_else(gone)?
            .insert(id, sender);
        self.send(json!({ "id": id, "method": method, "params": params }));
        let mut unanswered = Unanswered {
            peer: self,
            id: Some(id),
        };
        let response = match cancel.run_until_cancelled(&mut receiver).await {
            Some(response) => {
                unanswered.id = None;
                response
            }
            None => {
                drop(unanswered);
                receiver.await
            }
        };
        match response.map_err(|_| gone())? {
            Incoming {
                error: Some(fault), ..
            } => Err(Error::new(fault.message)),
            Incoming { result, .. } => parse(result.as_deref()),
        }
    }

    pub fn respond(&self, id: u64, result: Result<Value>) {
        self.send(match result {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(error) => {
                json!({ "id": id, "error": { "code": -32000, "message": error.to_string() } })
            }
        });
    }

    pub fn deliver(&self, response: Incoming) {
        let waiter = response
            .id
            .and_then(|id| self.awaited.lock().as_mut()?.remove(&id));
        if let Some(waiter) = waiter {
            // The caller may have stopped waiting.
            let _ = waiter.send(response);
        }
    }

    /// Fails every request, open or future.
    pub fn close(&self) {
        self.awaited.lock().take();
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        // A closed output is followed by the end of the input, which stops everything.
        let _ = self.lines.send(format!("{message}\n"));
    }
}

/// Cancels a request when dropped, so that an abandoned future leaves no child session running.
struct Unanswered<'a> {
    peer: &'a Peer,
    id: Option<u64>,
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.peer.notify("cancel", json!({ "id": id }));
        }
    }
}
