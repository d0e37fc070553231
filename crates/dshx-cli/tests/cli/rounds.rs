//! Rounds with `cmd:` candidates on real git.

mod adoption;
mod checks;
mod history;
mod keeping;
mod opening;
mod parts;
mod rechecks;
mod refusals;
mod revisions;
mod running;
mod secrets;
mod stored;

use std::process::{Child, Command, Stdio};

use dshx_testkit::{TestHome, TestRepo, wait_until};
use serde_json::Value;

use crate::support::{Ran, command, dshx, notes_folder};

const FIX: &str = "cmd:echo 42 > answer.txt; echo Fixed it";
const WRONG: &str = "cmd:echo 41 > answer.txt; echo Wrong answer";
const CHECK: &str = "sh test/check.sh";

/// A user with a repository whose check fails.
struct User {
    home: TestHome,
    repo: TestRepo,
}

impl User {
    fn new() -> Self {
        let repo = TestRepo::with_files([
            ("answer.txt", "?\n"),
            ("notes.txt", "notes\n"),
            ("test/check.sh", "grep -q 42 answer.txt\n"),
            (".gitignore", ".env\n"),
        ]);
        Self {
            home: TestHome::new(),
            repo,
        }
    }

    fn dshx(&self, args: &[&str]) -> Ran {
        dshx(&self.home, self.repo.path(), args)
    }

    fn compare(&self, agents: &[&str], flags: &[&str]) -> Ran {
        self.dshx(&compare_args(agents, flags))
    }

    /// A round between a right and a wrong candidate.
    fn round(&self) -> Value {
        self.compare(&[FIX, WRONG], &["--check", CHECK])
            .exits(0)
            .json()
    }

    /// Starts a command, and returns once something has made the file `signal`.
    fn start(&self, args: &[&str], signal: &std::path::Path) -> Child {
        let mut command = command(&self.home, self.repo.path(), args);
        let child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        wait_until("the signal", || signal.exists().then_some(()));
        child.unwrap()
    }

    fn shown(&self) -> Value {
        self.dshx(&["show", "last", "--json"]).exits(0).json()
    }

    fn notes(&self) -> std::path::PathBuf {
        notes_folder(&self.home, &self.repo)
    }

    fn status(&self) -> String {
        self.repo.git(["status", "--porcelain"])
    }

    fn states(&self) -> Vec<Value> {
        each(&self.dshx(&["list", "--json"]).exits(0).json(), "/state")
    }

    /// All that dshx has stored, as text.
    fn stored(&self) -> String {
        let files = walkdir::WalkDir::new(self.home.dsh_home())
            .into_iter()
            .flatten();
        let contents = files.filter_map(|file| std::fs::read(file.path()).ok());
        contents
            .map(|bytes| zstd::decode_all(&bytes[..]).unwrap_or(bytes))
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .collect()
    }
}

fn signal(child: Child, name: &str) -> Ran {
    let mut kill = Command::new("kill");
    kill.args([name, &child.id().to_string()]).status().unwrap();
    child.wait_with_output().unwrap().into()
}

fn compare_args<'a>(agents: &[&'a str], flags: &[&'a str]) -> Vec<&'a str> {
    let agents = agents.iter().flat_map(|agent| ["-a", agent]);
    ["compare", "Answer the question", "--json"]
        .into_iter()
        .chain(agents)
        .chain(flags.iter().copied())
        .collect()
}

fn each(array: &Value, pointer: &str) -> Vec<Value> {
    array
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap().clone())
        .collect()
}

fn candidates(round: &Value, pointer: &str) -> Vec<Value> {
    each(&round["candidates"], pointer)
}
