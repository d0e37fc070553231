//! The life of this process itself.

use std::io;
use std::process::{Command, ExitStatus};

use tokio_util::sync::CancellationToken;

use crate::platform;

/// A token that Ctrl-C, SIGTERM or a closed terminal cancels, in place of ending this process.
/// Under `nohup`, a closed terminal does nothing.
pub fn cancel_on_signal() -> io::Result<CancellationToken> {
    let cancel = CancellationToken::new();
    for signal in platform::stop_signals() {
        let (mut signal, cancel) = (signal?, cancel.clone());
        tokio::spawn(async move {
            signal.recv().await;
            cancel.cancel();
        });
    }
    Ok(cancel)
}

/// Becomes `command` where the system can, so that signals reach it directly; else waits for it.
pub fn hand_over(command: &mut Command) -> io::Result<ExitStatus> {
    platform::hand_over(command)
}
