//! A trial of 200 pairs of instant `cmd:` arms beside one of 20.

use anyhow::{Result, ensure};
use dshx_testkit::{TestHome, TestRepo};

use crate::measure::{self, median, report, seconds};

/// Each run leaves about 70 kB of reply, diff and check output, which would show if it were held.
const ARM: &str = "cmd:seq 5000 | tee numbers.txt";
const CHECK: &str = "cat numbers.txt";

pub fn run() -> Result<()> {
    let repo = TestRepo::with_files((0..50).map(|n| (format!("src/f{n}.txt"), format!("{n}\n"))));
    let (home, dshx) = (TestHome::new(), measure::dshx()?);
    let command = |args: &[&str]| {
        let mut command = home.command(&dshx);
        command.current_dir(repo.path()).args(args).arg("--json");
        command
    };
    let trial = |pairs: u32| -> Result<(f64, f64)> {
        let mut trial = command(&[
            "trial",
            "Count",
            "--baseline",
            ARM,
            "--candidate",
            ARM,
            "--check",
            CHECK,
        ]);
        trial.arg(format!("--pairs={pairs}"));
        seconds(&mut std::process::Command::new("sync"))?;
        let start = std::time::Instant::now();
        let peak = measure::peak_mb(&mut trial)?;
        let ms_per_pair = start.elapsed().as_secs_f64() * 1000.0 / f64::from(pairs);

        let shown: serde_json::Value =
            serde_json::from_slice(&command(&["show", "last"]).output()?.stdout)?;
        ensure!(
            shown["summary"]["check"]["candidate"]["passes"] == pairs,
            "not every run passed"
        );
        Ok((ms_per_pair, peak))
    };

    // The short trial runs before and after the long one, so that drift in the machine cancels.
    let (before, (long_ms, long_mb), after) = ([trial(20)?, trial(20)?], trial(200)?, trial(20)?);
    let (times, peaks): (Vec<_>, Vec<_>) = before.into_iter().chain([after]).unzip();
    let (short_ms, short_mb) = (median(times), median(peaks));
    println!(
        "20 pairs: {short_ms:.0} ms a pair, {short_mb:.1} MB; 200 pairs: {long_ms:.0} ms a pair, {long_mb:.1} MB"
    );
    report(
        "time per pair, 200 pairs / 20",
        long_ms / short_ms,
        1.2,
        "x",
    );
    report("peak memory, 200 pairs / 20", long_mb / short_mb, 1.2, "x");
    Ok(())
}
