//! What the commands print, compared with the files in `snapshots/`.
//!
//! After a change that you meant, `DSHX_UPDATE=1 cargo xtask quick snapshots` rewrites the files.
#![cfg(unix)]

use std::path::Path;
use std::{env, fs};

use dshx_testkit::{TestHome, TestRepo};
use regex::Regex;
use similar::TextDiff;

use crate::support::dshx;

const FIX: &str = "'fix=cmd:echo 42 > answer.txt; echo Fixed.'";
const CHEAT: &str = "'cheat=cmd:echo true > tests/check.sh'";

/// Patterns for what differs from run to run, and what stands for it.
const VARYING: [(&str, &str); 7] = [
    (r"/\S*/dshx-test-\w+", "[folder]"),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d", "[date]"),
    (r"\b[0-9a-f]{10}\b", "[id]"),
    (r"\b[0-9a-f]{8}\b", "[commit]"),
    (r"\b[\d.]+ kB\b", "[size]"),
    // How many lines speak of time depends on the times.
    (r"(?m)^ ?time(:| +\d).*\n", ""),
    (r"\b[\d.]+m?s\b", "[time]"),
];

/// A terminal in a repository whose check fails.
struct Terminal {
    home: TestHome,
    repo: TestRepo,
    transcript: String,
}

impl Terminal {
    fn new() -> Self {
        let repo = TestRepo::with_files([
            ("answer.txt", "?\n"),
            ("tests/check.sh", "grep -q 42 answer.txt\n"),
            ("dshx.toml", "check = 'sh tests/check.sh'\n"),
        ]);
        let home = TestHome::new();
        // The kind of sandbox is part of the output, and depends on the machine.
        home.write("dshx/config.toml", "[compare]\nsandbox = false\n");
        Self {
            home,
            repo,
            transcript: String::new(),
        }
    }

    /// Runs `dshx LINE`, and records its output and exit code.
    fn run(&mut self, line: &str) {
        self.record(line, true);
    }

    /// The same without stderr, where agents that work at once report in no fixed order.
    fn run_without_progress(&mut self, line: &str) {
        self.record(line, false);
    }

    fn record(&mut self, line: &str, with_stderr: bool) {
        let args = shlex::split(line).unwrap();
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        let ran = dshx(&self.home, self.repo.path(), &args);
        self.transcript += &format!("$ dshx {line}\n{}", ran.stdout);
        if with_stderr && !ran.stderr.is_empty() {
            self.transcript += &format!("[stderr]\n{}", ran.stderr);
        }
        self.transcript += &format!("[exit {}]\n\n", ran.code.unwrap());
    }

    /// Compares the transcript as it is.
    fn matches_exactly(self, name: &str) {
        assert_snapshot(name, &self.transcript);
    }

    /// Compares it without ids, times and sizes, or the padding that their widths decide.
    fn matches_roughly(self, name: &str) {
        let mut text = self.transcript;
        let padding = [(r"(\S) {2,}", "$1  "), (r"(?m) +$", "")];
        for (pattern, stand_in) in VARYING.into_iter().chain(padding) {
            let pattern = Regex::new(pattern).unwrap();
            text = pattern.replace_all(&text, stand_in).into_owned();
        }
        assert_snapshot(name, &text);
    }
}

fn assert_snapshot(name: &str, printed: &str) {
    let file = in_tests(&format!("snapshots/{name}.txt"));
    if env::var_os("DSHX_UPDATE").is_some() {
        fs::write(&file, printed).unwrap();
    }
    let expected = fs::read_to_string(&file).unwrap_or_default();
    assert!(
        expected == printed,
        "{}\nIf you meant this change, run the test again with DSHX_UPDATE=1.",
        TextDiff::from_lines(expected.as_str(), printed).unified_diff()
    );
}

fn in_tests(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cli")
        .join(path)
}

#[test]
fn help() {
    let mut terminal = Terminal::new();
    for line in ["--help", "compare -h", "trial -h", "consult -h"] {
        terminal.run(line);
    }
    terminal.matches_exactly("help");
}

#[test]
fn a_round_from_start_to_undo() {
    let mut terminal = Terminal::new();
    terminal.run_without_progress(&format!("compare Answer -a {FIX} -a {CHEAT}"));
    for line in [
        "show last cheat",
        "diff last fix",
        "adopt last fix",
        "list",
        "undo",
    ] {
        terminal.run(line);
    }
    terminal.matches_roughly("round");
}

#[test]
fn a_trial() {
    let mut terminal = Terminal::new();
    let arms = format!("--baseline {CHEAT} --candidate {FIX}");
    let gate = "--fail-if 'check not-better'";
    terminal.run_without_progress(&format!("trial Answer {arms} --pairs 2 {gate}"));
    terminal.matches_roughly("trial");
}

#[test]
fn refusals() {
    let mut terminal = Terminal::new();
    let both = format!("compare Answer -a {FIX} -a {CHEAT}");
    terminal.run(&format!("compare Answer{}", " -a cmd:true".repeat(9)));
    terminal.run(&format!("{both} --max-cost 1"));
    terminal.run(&format!("{both} --check 'echo No runner; exit 127'"));
    terminal.run("show 000");
    terminal.run("config set compare.timeout soon");
    terminal.repo.write("answer.txt", "mine\n");
    terminal.run(&both);
    terminal.matches_roughly("refusals");
}

#[test]
fn a_report_in_both_languages() {
    let mut terminal = Terminal::new();
    let sample = fs::read(in_tests("report/round-v1.json")).unwrap();
    terminal.repo.write("round.json", sample);
    terminal.run("report round.json -o md");
    terminal.run("report round.json -o md --lang zh");
    terminal.matches_exactly("report");
}

#[test]
fn statistics() {
    let mut terminal = Terminal::new();
    let seconds = "baseline,candidate\n41,35.5\n38,33\n52,44\n";
    terminal.repo.write("seconds.csv", seconds);
    terminal.run("stats seconds.csv --fail-if 'delta > 10%'");
    terminal.matches_exactly("statistics");
}
