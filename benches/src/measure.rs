//! Timing commands, and printing figures beside their targets.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// The variable that names a folder with checkouts of public repositories.
pub const CHECKOUTS: &str = "DSHX_BENCH_CHECKOUTS";

/// The executable that `DSHX_BENCH_EXECUTABLE` names, or else the `dshx` of the same build.
pub fn dshx() -> Result<PathBuf> {
    let built = std::env::current_exe()?.with_file_name("../dshx");
    let path = std::env::var_os("DSHX_BENCH_EXECUTABLE").map_or(built, PathBuf::from);
    path.canonicalize()
        .context("dshx is not built; run `cargo xtask bench`")
}

/// The wall time of a command that must succeed, in seconds.
pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    output(command.stdout(Stdio::null()))?;
    Ok(start.elapsed().as_secs_f64())
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {stderr}");
    Ok(output.stdout)
}

/// The peak resident memory of a command alone, without its children, in MB.
/// It is sampled every millisecond from Linux's own high-water mark.
pub fn peak_mb(command: &mut Command) -> Result<f64> {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak = None;
    loop {
        peak = memory_mb(child.id(), "VmHWM").or(peak);
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{command:?} ended with {status}");
            return peak.context("it ended before its memory could be read");
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// A line of `/proc/PID/status`, such as `VmRSS`, in MB.
pub fn memory_mb(pid: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    let kibibytes: f64 = line.split_whitespace().nth(1)?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0
}

/// Prints a figure and whether it is at most `target`.
pub fn report(what: &str, value: f64, target: f64, unit: &str) {
    let verdict = if value <= target { "met" } else { "MISSED" };
    println!("{what}: {value:.3}{unit} (target at most {target}{unit}: {verdict})");
}
