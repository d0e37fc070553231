//! The pinned programs in `.tools`. Each is asked for its version, so a broken install is redone.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use dshx_testkit::checkout;
use dshx_testkit::tools::{
    bin_dir, dsh_bin_dir, node_modules, opencode_bin_dir, opencode_package, pytest_dir,
};
use serde_json::{Map, json};

use crate::shell::{Run, cargo, command};
use crate::system;

/// DeepSeek's own build on PyPI, and what it calls itself.
pub const DSH: (&str, &str) = ("deepseek-harness-runtime-bin==0.2.1rc2", "0.2.1-rc.2");
/// `.config/nextest.toml` and the CI workflow name the same version.
const NEXTEST: &str = "0.9.143";
const OPENCODE: &str = "1.19.5";
const PYTEST: &str = "pytest==8.4.2";
const PYTHON_LINTERS: [&str; 4] = [
    "ruff==0.17.8",
    "mypy==2.5.0",
    "types_pyyaml==6.0.12.20261229",
    "types_regex==2026.12.31.20261229",
];
const CLAUDE: &str = "@anthropic-ai/claude-code";
/// Each npm package, its version and its program.
const NPM: [(&str, &str, &str); 4] = [
    (CLAUDE, "2.1.358", "claude"),
    ("@openai/codex", "0.177.3", "codex"),
    ("playwright-core", "1.66.1", "playwright-core"),
    ("pnpm", "10.34.10", "pnpm"),
];

pub fn install_all() -> Result<()> {
    system::install()?;
    install_dsh()?;
    install_pytest()?;
    install_opencode()?;
    install_npm_packages()
}

/// Only the package with the executable, which needs no install script.
fn install_opencode() -> Result<()> {
    let (folder, program) = (
        folder().join("opencode"),
        opencode_bin_dir().join("opencode"),
    );
    if has_version(&program, OPENCODE) {
        return Ok(());
    }
    fs::create_dir_all(&folder)?;
    fs::write(
        folder.join("package.json"),
        json!({ "private": true }).to_string(),
    )?;
    command("npm")
        .args(["install", "--ignore-scripts", "--no-audit", "--no-fund"])
        .arg(format!("{}@{OPENCODE}", opencode_package()))
        .current_dir(&folder)
        .run()?;
    ensure!(
        has_version(&program, OPENCODE),
        "opencode was installed, but does not run"
    );
    Ok(())
}

/// `cargo nextest`: the one on `PATH` if it has the pinned version, and otherwise one built into `.tools`.
pub fn nextest() -> Result<Command> {
    let root = folder().join("nextest");
    let mut program = PathBuf::from("cargo-nextest");
    if !has_version(&program, NEXTEST) {
        program = root.join(format!("bin/cargo-nextest{EXE_SUFFIX}"));
    }
    if !has_version(&program, NEXTEST) {
        // It only starts tests and waits, so optimising it would not repay the longer build.
        cargo()
            .args(["install", "--locked", "--debug", "--force"])
            .arg(format!("cargo-nextest@{NEXTEST}"))
            .arg("--root")
            .arg(root)
            .run()?;
    }
    let mut nextest = command(program);
    nextest.arg("nextest");
    Ok(nextest)
}

pub fn install_dsh() -> Result<()> {
    let (requirement, version) = DSH;
    let dsh = dsh_bin_dir().join("dsh");
    if has_version(&dsh, version) {
        return Ok(());
    }
    let python = ["python3", "python"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    let python =
        python.context("DSH is installed from PyPI, which needs Python 3.10 or later on PATH")?;
    let can_make_venv = command(&python)
        .args(["-c", "import ensurepip, venv"])
        .ask()
        .is_some();
    system::require(&[("python3-venv", can_make_venv)])?;
    command(python)
        .args(["-m", "venv", "--clear", ".tools/dsh"])
        .run()?;
    let pip = [
        "-m",
        "pip",
        "install",
        "--disable-pip-version-check",
        requirement,
    ];
    command(dsh_bin_dir().join("python")).args(pip).run()?;
    ensure!(
        has_version(&dsh, version),
        "{} was installed, but does not run",
        dsh.display()
    );
    Ok(())
}

fn install_pytest() -> Result<()> {
    install_python_packages(&pytest_dir(), &[PYTEST])
}

/// `python -m LINTER`, for Ruff or mypy, which are installed first.
pub fn python_linter(linter: &str) -> Result<Command> {
    install_dsh()?;
    let packages = folder().join("lint");
    install_python_packages(&packages, &PYTHON_LINTERS)?;
    let mut run = command(dsh_bin_dir().join("python"));
    run.args(["-m", linter]).env("PYTHONPATH", packages);
    Ok(run)
}

/// `python`, with the newest release of this package.
pub fn python_with_newest(package: &str) -> Result<Command> {
    install_dsh()?;
    let packages = folder().join(package);
    install_python_packages(&packages, &[package])?;
    let mut run = command(dsh_bin_dir().join("python"));
    run.env("PYTHONPATH", packages);
    Ok(run)
}

/// Each pin is `NAME==VERSION`, with the name as its `.dist-info` folder spells it.
fn install_python_packages(target: &Path, pins: &[&str]) -> Result<()> {
    let is_installed = |pin: &&str| target.join(pin.replace("==", "-") + ".dist-info").exists();
    if pins.iter().all(is_installed) {
        return Ok(());
    }
    command(dsh_bin_dir().join("python"))
        .args(["-m", "pip", "install", "--disable-pip-version-check"])
        .args(["--upgrade", "--target"])
        .arg(target)
        .args(pins)
        .run()
}

pub fn install_npm_packages() -> Result<()> {
    let broken = || {
        NPM.into_iter()
            .find(|(_, version, program)| !has_version(&bin_dir().join(program), version))
    };
    if broken().is_none() {
        return Ok(());
    }
    let folder = folder().join("node");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let pinned: Map<_, _> = NPM
        .into_iter()
        .map(|(name, version, _)| (name.into(), version.into()))
        .collect();
    fs::write(
        folder.join("package.json"),
        json!({ "private": true, "dependencies": pinned }).to_string(),
    )?;
    // Whether npm runs install scripts depends on its version and settings, so it runs none.
    // The one that is needed puts Claude Code's native program in place.
    command("npm")
        .args(["install", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(&folder)
        .run()?;
    command("node")
        .arg("install.cjs")
        .current_dir(node_modules().join(CLAUDE))
        .run()?;
    match broken() {
        Some((name, ..)) => anyhow::bail!("{name} was installed, but does not run"),
        None => Ok(()),
    }
}

fn folder() -> PathBuf {
    checkout().join(".tools")
}

fn has_version(program: &Path, version: &str) -> bool {
    let printed = command(program)
        .arg("--version")
        .env("DSH_HOME", folder())
        .ask();
    printed.is_some_and(|text| text.split_whitespace().any(|word| word == version))
}
