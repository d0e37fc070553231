//! The linters, the tests and the benchmarks.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::{panic, thread};

use anyhow::{Context, Result, ensure};
use dshx_testkit::checkout;

use crate::shell::{Run, build_dshx_with, cargo, command, idle_cargo};
use crate::{system, tools};

const EVERYTHING: [&str; 3] = ["--workspace", "--all-features", "--locked"];
const WEB: &str = "crates/dsh-plugin/web";
const FUZZ: [&str; 2] = ["--manifest-path", "fuzz/Cargo.toml"];

/// Downloads and tests both wait a lot, so the compiler works beside them.
pub fn test() -> Result<()> {
    let tests = || {
        let mut cargo = cargo();
        cargo.arg("test").args(EVERYTHING).arg("--no-fail-fast");
        cargo
    };
    side_by_side(
        || tools::install_all().and_then(|()| lint_text()),
        || tests().arg("--no-run").run(),
    )?;

    let mut running = tests().stderr(Stdio::piped()).spawn()?;
    let errors = BufReader::new(running.stderr.take().context("cargo has no stderr")?);
    let lines = errors.split(b'\n').map_while(Result::ok);
    let mut lines = lines
        .map(|line| String::from_utf8_lossy(&line).into_owned())
        .inspect(|line| eprintln!("{line}"));
    // By then it has let go of the build folder, which clippy would otherwise hold against it.
    lines.find(|line| line.contains("Running"));
    side_by_side(lint_rust, || {
        lines.for_each(drop);
        let status = running.wait()?;
        ensure!(status.success(), "`cargo test` failed ({status})");
        Ok(())
    })
}

fn side_by_side(
    one: impl FnOnce() -> Result<()> + Send,
    other: impl FnOnce() -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let one = scope.spawn(one);
        let other = other();
        let one = one.join().unwrap_or_else(|bug| panic::resume_unwind(bug));
        one.and(other)
    })
}

pub fn bench(names: &[String]) -> Result<()> {
    tools::install_all()?;
    let both = [
        "--package=dshx-benches",
        "--example=dshx-benches",
        "--bin=dshx",
    ];
    let dshx = build_dshx_with(&[&["--release"], &both[..]].concat())?;
    command(dshx.with_file_name("examples/dshx-benches"))
        .args(names)
        .run()
}

pub fn lint() -> Result<()> {
    lint_text()?;
    lint_rust()
}

/// The linters that compile nothing.
fn lint_text() -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    cargo().args(["fmt", "--check"]).args(FUZZ).run()?;
    lint_shell()?;
    lint_javascript()
}

fn lint_rust() -> Result<()> {
    idle_cargo()
        .arg("clippy")
        .args(EVERYTHING)
        .args(["--all-targets", "--", "--deny", "warnings"])
        .run()?;
    idle_cargo()
        .args(["clippy", "--locked", "--no-default-features"])
        .args(FUZZ)
        .args(["--target-dir", "target", "--", "--deny", "warnings"])
        .run()?;
    idle_cargo()
        .arg("doc")
        .args(EVERYTHING)
        .args(["--no-deps", "--lib"])
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()
}

fn lint_shell() -> Result<()> {
    system::require(&[("shellcheck", which::which("shellcheck").is_ok())])?;
    command("shellcheck")
        .args(tracked(&["*.sh", "*.sbatch", ".ci/run"])?)
        .run()
}

fn tracked(patterns: &[&str]) -> Result<Vec<String>> {
    let files = command("git")
        .args(["ls-files", "-z"])
        .args(patterns)
        .read()?;
    Ok(files.split_terminator('\0').map(str::to_owned).collect())
}

/// The plugin's own `npm test` lints, checks types and proves the committed bundle fresh.
fn lint_javascript() -> Result<()> {
    let web = checkout().join(WEB);
    command("npm")
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(&web)
        .run()?;
    command("npm").arg("test").current_dir(&web).run()?;

    // The same tools and rules serve the few scripts outside that folder.
    let tool = |name| command(web.join("node_modules/.bin").join(name));
    tool("biome")
        .args(["ci", "--config-path", WEB])
        .args(tracked(&[
            "*.js",
            "*.[cm]js",
            "*.ts",
            ":!crates/dsh-plugin/web",
            ":!*/bundle/*",
        ])?)
        .run()?;
    tool("tsc").args(["--project", "crates/xtask"]).run()
}
