//! The linters, the tests and the benchmarks.

use std::{fs, panic, thread};

use anyhow::Result;
use dshx_testkit::checkout;

use crate::shell::{Run, build_dshx_with, cargo, command, idle_cargo};
use crate::{system, tools};

const EVERYTHING: [&str; 3] = ["--workspace", "--all-features", "--locked"];
const WEB: &str = "crates/dsh-plugin/web";
const FUZZ: [&str; 2] = ["--manifest-path", "fuzz/Cargo.toml"];
/// Where nextest lists the test programs that it built.
const BUILT: &str = "target/nextest/programs.json";

/// Runs every test and linter. Downloads and tests both wait a lot, so the compiler works beside them.
pub fn test(nextest_args: &[String]) -> Result<()> {
    side_by_side(
        || tools::install_all().and_then(|()| lint_text()),
        build_tests,
    )?;
    side_by_side(
        || doctests().and(lint_rust()),
        || run_tests("default", nextest_args),
    )
}

/// Runs the tests that need no DSH, browser or network.
pub fn quick(nextest_args: &[String]) -> Result<()> {
    build_tests()?;
    run_tests("quick", nextest_args)
}

fn build_tests() -> Result<()> {
    let programs = tools::nextest()?
        .arg("list")
        .args(EVERYTHING)
        .args(["--list-type=binaries-only", "--message-format=json"])
        .read()?;
    fs::create_dir_all(checkout().join("target/nextest"))?;
    Ok(fs::write(checkout().join(BUILT), programs)?)
}

/// Given the list of built programs, nextest does not wait for the build folder, which clippy locks.
fn run_tests(profile: &str, nextest_args: &[String]) -> Result<()> {
    tools::nextest()?
        .args(["run", "--profile", profile, "--binaries-metadata", BUILT])
        .args(nextest_args)
        .run()
}

/// Nextest does not run these.
fn doctests() -> Result<()> {
    idle_cargo()
        .arg("test")
        .args(EVERYTHING)
        .args(["--doc", "--no-fail-fast"])
        .run()
}

/// Runs both to their end. If both fail, both errors are shown.
fn side_by_side(
    one: impl FnOnce() -> Result<()> + Send,
    other: impl FnOnce() -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let one = scope.spawn(one);
        let other = other();
        let one = one.join().unwrap_or_else(|bug| panic::resume_unwind(bug));
        if let (Err(_), Err(error)) = (&one, &other) {
            eprintln!("error: {error:#}");
        }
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
    lint_python()?;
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

fn lint_python() -> Result<()> {
    tools::python_linter("ruff")?
        .args(["check", "--no-cache"])
        .args(tracked(&["*.py"])?)
        .run()?;
    tools::python_linter("mypy")?
        .args(["--strict", "--cache-dir=target/mypy"])
        .args(tracked(&["*/src/*.py"])?)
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
