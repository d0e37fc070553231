//! `dshx inspect` beside `zstd -t` and agent-trajviz, and `dshx sessions` on a large home.

mod log;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::measure::{dshx, median, peak_mb, report, seconds};
use log::LogWriter;

const LOG: &str = "session.v4.jsonl.zstd";
const PEER: &str = "agent-trajviz";
const PEER_PACKAGE: &str = "agent-trajviz[zstd]==0.3.0";
const SESSIONS: usize = 5_000;

pub fn run() -> Result<()> {
    let scratch = dshx_testkit::scratch();
    let lines = log::source_lines()?;
    for megabytes in [40, 400] {
        let folder = scratch.path().join(format!("{megabytes}"));
        let steps = LogWriter::write(&folder, "large", megabytes * 1_000_000, &lines)?;
        println!("{megabytes} MB unpacked, {steps} steps");
        let log = folder.join(LOG);
        let zstd_seconds = inspect(&log, steps)?;
        if megabytes == 40 {
            match install_peer(&scratch.path().join("peer")) {
                Ok(peer) => trajviz(&peer, &log, zstd_seconds)?,
                Err(error) => println!("{PEER} could not be installed: {error:#}"),
            }
        }
    }
    refuse(&scratch.path().join("refused"), &lines)?;
    list(&scratch.path().join("home"), &lines)
}

fn command(home: &Path, arguments: &[&str]) -> Result<Command> {
    let mut command = Command::new(dshx()?);
    command.env("DSH_HOME", home).arg("--json").args(arguments);
    Ok(command)
}

/// With its I/O threads, zstd takes many times longer on a log's small frames, which would flatter us.
fn zstd_test(path: &Path) -> Command {
    let mut zstd = Command::new("zstd");
    zstd.args(["-tqr", "--no-asyncio"]).arg(path);
    zstd
}

/// The median times of two commands, run in turn so that both meet the same load.
fn race(ours: &mut Command, peer: &mut Command, runs: usize) -> Result<(f64, f64)> {
    let pairs = (0..runs).map(|_| Ok((seconds(ours)?, seconds(peer)?)));
    let (ours, peer) = pairs.collect::<Result<(Vec<_>, Vec<_>)>>()?;
    Ok((median(ours), median(peer)))
}

fn inspect(log: &Path, steps: u64) -> Result<f64> {
    let mut inspect = command(&log.with_file_name("home"), &["inspect"])?;
    let figures: Value = serde_json::from_slice(&inspect.arg(log).output()?.stdout)?;
    ensure!(figures["steps"] == steps, "inspect miscounted: {figures}");
    let (ours, zstd) = race(&mut inspect, &mut zstd_test(log), 7)?;
    println!("inspect --json {ours:.3} s, zstd -t {zstd:.3} s");
    report("time over zstd -t", ours / zstd, 4.0, "x");
    report("peak memory", peak_mb(&mut inspect)?, 64.0, " MB");
    Ok(zstd)
}

/// The peer on `PATH`, or else installed by pip into `folder`.
fn install_peer(folder: &Path) -> Result<PathBuf> {
    if Command::new(PEER).arg("--help").output().is_ok() {
        return Ok(PEER.into());
    }
    seconds(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
    seconds(Command::new(folder.join("bin/pip")).args(["install", "--quiet", PEER_PACKAGE]))?;
    Ok(folder.join("bin").join(PEER))
}

fn trajviz(peer: &Path, log: &Path, zstd_seconds: f64) -> Result<()> {
    let mut peer = Command::new(peer);
    peer.arg("--json").arg(log);
    peer.arg("-o").arg(log.with_file_name("charts"));
    let start = std::time::Instant::now();
    let megabytes = peak_mb(&mut peer)?;
    let ratio = start.elapsed().as_secs_f64() / zstd_seconds;
    println!("agent-trajviz, which also writes charts: {ratio:.0}x zstd -t, {megabytes:.0} MB");
    Ok(())
}

/// Small files that unpack to 2 GiB: of sound rows, and of one line.
fn refuse(folder: &Path, lines: &[String]) -> Result<()> {
    LogWriter::write(folder, "refused", 0, lines)?;
    let log = folder.join(LOG);
    let start = std::fs::read(&log)?;
    let row = "{\"type\":\"step/start\",\"seq\":9,\"time\":9,\"data\":{\"turn\":1,\"step\":1}}\n";
    for (what, piece) in [("rows", row), ("one line", "x")] {
        let frame = zstd::encode_all(piece.repeat((4 << 20) / piece.len()).as_bytes(), 3)?;
        std::fs::write(&log, [start.clone(), frame.repeat(512)].concat())?;
        let began = std::time::Instant::now();
        let refusal = command(folder, &["inspect"])?.arg(&log).output()?.stderr;
        let elapsed = began.elapsed().as_secs_f64();
        let refusal = String::from_utf8_lossy(&refusal);
        ensure!(
            refusal.contains("limit"),
            "{what} was not refused: {refusal}"
        );
        report(&format!("refusing 2 GiB of {what}"), elapsed, 2.0, " s");
    }
    Ok(())
}

/// Each session is a header of its own before the frames of one 1 MB log.
fn list(home: &Path, lines: &[String]) -> Result<()> {
    let model = home.join("model");
    LogWriter::write(&model, "session-0000", 1_000_000, lines)?;
    let packed = std::fs::read(model.join(LOG))?;
    let header_len = zstd::zstd_safe::find_frame_compressed_size(&packed).unwrap_or_default();
    let header = String::from_utf8(zstd::decode_all(&packed[..header_len])?)?;
    let sessions = home.join("sessions");
    for number in 0..SESSIONS {
        let id = format!("session-{number:04}");
        let folder = sessions.join(format!("--app{}--/{id}", number % 50));
        std::fs::create_dir_all(&folder)?;
        let header = zstd::encode_all(header.replace("session-0000", &id).as_bytes(), 3)?;
        std::fs::write(folder.join(LOG), [&header, &packed[header_len..]].concat())?;
    }
    let mut list = command(home, &["sessions"])?;
    let listed: Vec<Value> = serde_json::from_slice(&list.output()?.stdout)?;
    ensure!(listed.len() == SESSIONS, "{} were listed", listed.len());
    let (ours, zstd) = race(&mut list, &mut zstd_test(&sessions), 1)?;
    println!("{SESSIONS} sessions of 1 MB: sessions --json {ours:.2} s, zstd -t {zstd:.2} s");
    println!("time over unpacking them all: {:.3}x", ours / zstd);
    report("peak memory", peak_mb(&mut list)?, 64.0, " MB");
    Ok(())
}
