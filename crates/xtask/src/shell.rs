//! Running other programs.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use dshx_testkit::checkout;
use serde_json::Value;

/// A program started at the top of the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    // On Windows, `npm` is `npm.cmd`, which only a search like the shell's finds.
    let program = program.as_ref();
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    command.current_dir(checkout());
    command
}

pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// A cargo that prints only problems, and takes only the time that other processes leave.
pub fn idle_cargo() -> Command {
    let mut idle = cargo();
    if cfg!(unix) {
        idle = command("nice");
        idle.args(["-n", "19"]).arg(cargo().get_program());
    }
    idle.env("CARGO_TERM_QUIET", "true");
    idle
}

/// Builds the `dshx` executable and returns its path.
pub fn build_dshx() -> Result<PathBuf> {
    build_dshx_with(&[])
}

/// The same with further flags for cargo.
pub fn build_dshx_with(flags: &[&str]) -> Result<PathBuf> {
    let messages = cargo()
        .args([
            "build",
            "--package",
            "dshx-cli",
            "--message-format",
            "json-render-diagnostics",
        ])
        .args(flags)
        .read()?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "dshx")
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo built no executable")
}

pub trait Run {
    /// Shows the command and runs it, which must succeed.
    fn run(&mut self) -> Result<()>;
    /// The output of a command that must succeed.
    fn read(&mut self) -> Result<String>;
    /// The output of a command that may well be missing or fail.
    fn ask(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let line = line(self);
        eprintln!("\n$ {line}");
        let status = self
            .status()
            .with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = line(self);
        let output = self
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot start `{line}`"))?;
        ensure!(
            output.status.success(),
            "`{line}` failed ({})",
            output.status
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn ask(&mut self) -> Option<String> {
        let output = self
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn line(command: &Command) -> String {
    let program = PathBuf::from(command.get_program());
    let words: Vec<_> = program
        .file_stem()
        .into_iter()
        .chain(command.get_args())
        .map(OsStr::to_string_lossy)
        .collect();
    shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_else(|_| words.join(" "))
}
