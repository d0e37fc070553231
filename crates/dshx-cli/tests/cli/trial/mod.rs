//! Trials: with `cmd:` arms on real git, and in `on_dsh` with real DSH against a scripted model.

mod arms;
mod formats;
mod isolation;
mod losses;
#[cfg(unix)]
mod on_dsh;
mod outcomes;
#[cfg(unix)]
mod recheck;
mod resume;
mod running;
mod shards;
mod suites;
mod variations;

use std::path::PathBuf;

use dshx_testkit::{TestHome, TestRepo};
use serde_json::Value;

use crate::support::{Ran, dshx, notes_folder};

const FIX: &str = "cmd:echo 42 > answer.txt";
const IDLE: &str = "cmd:echo It looks fine.";
const CHECK: &str = "--check=grep -q 42 answer.txt";

/// A user with a project whose check fails. Agents and checks find a folder for notes in `$NOTES`.
struct Lab {
    home: TestHome,
    repo: TestRepo,
}

impl Lab {
    fn new() -> Self {
        Self::in_home(TestHome::new())
    }

    fn in_home(mut home: TestHome) -> Self {
        let repo = TestRepo::with_files([("answer.txt", "0\n")]);
        home.set("NOTES", notes_folder(&home, &repo));
        Self { home, repo }
    }

    fn dshx(&self, args: &[&str]) -> Ran {
        dshx(&self.home, self.repo.path(), args)
    }

    fn trial(&self, arms: [&str; 2], pairs: &str, flags: &[&str]) -> Ran {
        self.dshx(&trial_args(arms, pairs, flags))
    }

    /// Adds to the user's settings.
    fn configure(&self, toml: &str) {
        let file = self.home.dsh_home().join("dshx/config.toml");
        let earlier = std::fs::read_to_string(&file).unwrap();
        std::fs::write(file, earlier + toml).unwrap();
    }

    fn note(&self, name: &str) -> PathBuf {
        self.repo.beside("notes").join(name)
    }

    fn read_note(&self, name: &str) -> String {
        std::fs::read_to_string(self.note(name)).unwrap_or_default()
    }

    fn write_note(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.note(name), content).unwrap();
        self.note(name).display().to_string()
    }

    fn stored(&self) -> Vec<Value> {
        self.dshx(&["list", "--json"])
            .exits(0)
            .json()
            .as_array()
            .unwrap()
            .clone()
    }
}

/// With a prompt, unless the flags name a suite.
fn trial_args<'a>(
    [baseline, candidate]: [&'a str; 2],
    pairs: &'a str,
    flags: &[&'a str],
) -> Vec<&'a str> {
    let prompt: &[&str] = if flags.contains(&"--suite") {
        &[]
    } else {
        &["Find the answer"]
    };
    [
        &[
            "trial",
            "--baseline",
            baseline,
            "--candidate",
            candidate,
            "--pairs",
            pairs,
        ],
        prompt,
        flags,
    ]
    .concat()
}

/// One field of every pair, by JSON pointer.
fn each(trial: &Value, pointer: &str) -> Value {
    let pairs = trial["pairs"].as_array().unwrap().iter();
    pairs
        .map(|pair| pair.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}
