//! The sidecar's main loop.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use dsh_evidence::Home;
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::sync::CancellationToken;

use super::rpc::{Incoming, Peer, parse};
use super::{Error, Host, dispatch};

const MAX_MESSAGE_BYTES: usize = 256 << 20;
const SETTINGS_POLL: Duration = Duration::from_secs(1);
/// For ending agents and saving their work. The shim waits a little longer than this.
const CLOSING_TIME: Duration = Duration::from_secs(12);

/// Serves the host shim until `input` ends or `stop` fires, then ends every agent that it started.
pub async fn serve(
    home: Home,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin + Send + 'static,
    stop: CancellationToken,
) {
    let server = Server {
        host: Host::new(home, Peer::new(output), crate::features::register),
        requests: Arc::default(),
    };
    let host = &server.host;
    host.spawn(follow_settings(host.clone()));
    let mut lines = FramedRead::new(input, LinesCodec::new_with_max_length(MAX_MESSAGE_BYTES));
    while let Some(Some(Ok(line))) = stop.run_until_cancelled(lines.next()).await {
        if let Ok(message) = serde_json::from_str(&line) {
            server.receive(message);
        }
    }
    host.0.closing.cancel();
    host.0.peer.close();
    let _ = tokio::time::timeout(CLOSING_TIME, host.0.tasks.closed()).await;
}

async fn follow_settings(host: Host) {
    let closing = host.closing();
    while closing
        .run_until_cancelled(tokio::time::sleep(SETTINGS_POLL))
        .await
        .is_some()
    {
        if host.0.settings.is_stale() {
            host.reload_settings().await;
        }
    }
}

struct Server {
    host: Host,
    requests: Arc<Mutex<HashMap<u64, CancellationToken>>>,
}

impl Server {
    fn receive(&self, mut message: Incoming) {
        match (message.method.take(), message.id) {
            (None, _) => self.host.0.peer.deliver(message),
            (Some(method), Some(id)) => self.answer(id, method, message.params),
            (Some(method), None) if method == "cancel" => self.cancel(message.params.as_deref()),
            (Some(method), None) => {
                // Nobody waits for a notification, and one feature's panic must not end the others.
                let notice = || dispatch::notice(&self.host, &method, message.params.as_deref());
                let _ = catch_unwind(AssertUnwindSafe(notice));
            }
        }
    }

    fn answer(&self, id: u64, method: String, params: Option<Box<RawValue>>) {
        let (host, requests) = (self.host.clone(), self.requests.clone());
        let cancel = host.closing();
        requests.lock().insert(id, cancel.clone());
        self.host.spawn(async move {
            let answer = dispatch::answer(&host, &method, params.as_deref(), cancel);
            let result = AssertUnwindSafe(answer).catch_unwind().await;
            requests.lock().remove(&id);
            let bug = |_| Err(Error::new("dshx hit a bug; DSH's terminal has the details"));
            host.0.peer.respond(id, result.unwrap_or_else(bug));
        });
    }

    fn cancel(&self, params: Option<&RawValue>) {
        #[derive(Deserialize)]
        struct Cancel {
            id: u64,
        }
        if let Ok(Cancel { id }) = parse(params)
            && let Some(cancel) = self.requests.lock().get(&id)
        {
            cancel.cancel();
        }
    }
}
