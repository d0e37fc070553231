//! Waiting for conditions, so that tests hold on a loaded machine.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(180);

/// Blocks until `probe` gives a value; panics, naming `what`, after three minutes.
pub fn wait_until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Whether that process exists and is not a zombie. Needs `ps`.
pub fn is_running(pid: u32) -> bool {
    let listed = Command::new("ps")
        .args(["-o", "stat=", "-p", &pid.to_string()])
        .output();
    let state = listed.expect("ps runs").stdout;
    state
        .trim_ascii()
        .first()
        .is_some_and(|&state| state != b'Z')
}
