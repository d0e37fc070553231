//! Running `dshx` and reading what it printed.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use dshx_testkit::{TestHome, TestRepo};
use serde_json::Value;

/// `dshx ARGS` in `folder`, with the environment of `home` alone.
pub fn command(home: &TestHome, folder: &Path, args: &[&str]) -> Command {
    let mut command = home.command(env!("CARGO_BIN_EXE_dshx"));
    command.current_dir(folder).args(args);
    command
}

/// Runs [`command`] to its end.
pub fn dshx(home: &TestHome, folder: &Path, args: &[&str]) -> Ran {
    command(home, folder, args).output().unwrap().into()
}

/// Makes a folder beside the repository that the user lets agents and checks write to.
pub fn notes_folder(home: &TestHome, repo: &TestRepo) -> PathBuf {
    let folder = repo.beside("notes");
    std::fs::create_dir(&folder).unwrap();
    let settings = format!("[compare]\nallow_write = ['{}']\n", folder.display());
    home.write("dshx/config.toml", settings);
    folder
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that stdout holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }

    /// Asserts that stderr holds `text`.
    #[track_caller]
    pub fn notes(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}

/// Every value of `old` is in `new`, which may have more.
pub fn assert_holds(new: &Value, old: &Value, at: &str) {
    match old {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, field)| assert_holds(&new[name], field, &format!("{at}/{name}"))),
        Value::Array(items) if !items.is_empty() => (0..items.len())
            .for_each(|index| assert_holds(&new[index], &items[index], &format!("{at}/{index}"))),
        _ => assert_eq!(new, old, "{at}"),
    }
}
