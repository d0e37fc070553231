//! Waiting for conditions, so that tests hold on a loaded machine.

use std::fs;
use std::path::Path;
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

/// The ids and command lines of the processes that work in `folder` or below it. Needs `/proc`.
pub fn processes_in(folder: &Path) -> Vec<(u32, String)> {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let inside = processes.filter_map(|process| {
        let cwd = fs::read_link(process.path().join("cwd")).ok()?;
        let line = fs::read_to_string(process.path().join("cmdline")).ok()?;
        let pid = process.file_name().to_str()?.parse().ok()?;
        cwd.starts_with(folder)
            .then(|| (pid, line.replace('\0', " ")))
    });
    inside.collect()
}
