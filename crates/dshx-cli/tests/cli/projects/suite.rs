//! Suites from a project's history, with real runners in the real sandbox.

mod ecosystems;
mod harbor;
mod mining;
mod real_agents;
mod secrecy;
mod trials;

use serde_json::{Value, json};

use super::{Developer, Way};
use crate::support::Ran;

/// It runs each script in `tests/`, which keeps these tests quick.
const SHELL_CHECK: &str = "for t in tests/*.sh; do sh $t || exit 1; done";

impl Developer {
    /// A project whose tests are shell scripts.
    fn of_scripts() -> Self {
        let settings = format!("check = '{SHELL_CHECK}'\n");
        Self::new(
            Way::Mounted,
            &[("dshx.toml", &settings), ("tests/start.sh", "true\n")],
        )
    }

    fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for (path, content) in files {
            self.repo.write(path, content);
        }
        self.repo.commit(message)
    }

    /// Commits the file `NAME.src`, with a test that it exists.
    fn add(&self, name: &str, message: &str) -> String {
        let (source, test) = (format!("{name}.src"), format!("tests/{name}.sh"));
        self.commit(
            message,
            &[(&source, "done\n"), (&test, &format!("test -f {source}\n"))],
        )
    }

    /// The suite lies beside the repository, unless the flags name another.
    fn suite_file(&self) -> String {
        self.repo.beside("suite.toml").display().to_string()
    }

    fn mine(&self, flags: &[&str]) -> Ran {
        self.dshx(
            &[
                &["suite", "mine", "--json", "-o", &self.suite_file()],
                flags,
            ]
            .concat(),
        )
    }

    fn trial(&self, [first, second]: [&str; 2], flags: &[&str]) -> Ran {
        let suite = self.suite_file();
        let arms = ["--baseline", first, "--candidate", second, "--pairs=1"];
        self.dshx(&[&["trial", "--json", "--suite", &suite], &arms[..], flags].concat())
    }
}

/// One field of each item of a list.
fn column(list: &Value, field: &str) -> Value {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item.pointer(field).cloned().unwrap_or_default())
        .collect()
}

/// The status of both arms' checks on the first task.
fn statuses(trial: &Value) -> Value {
    json!(["baseline", "candidate"].map(|arm| &trial["pairs"][0][arm]["check"]["status"]))
}
