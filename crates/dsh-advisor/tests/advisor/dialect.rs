//! The same moves, as three agents spell them.

use dsh_advisor::{Alarm, Replay, Signal, Step, Weights};
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Dsh,
    /// DSH's text without any status field.
    DshText,
    MiniSweAgent,
    /// Records no exit codes.
    OpenHands,
}

use Dialect::{Dsh, DshText, MiniSweAgent, OpenHands};

pub const DIALECTS: [Dialect; 4] = [Dsh, DshText, MiniSweAgent, OpenHands];

impl Dialect {
    pub fn run(self, command: &str, code: i32, output: &str) -> Step {
        let mut step = match self {
            Dsh | DshText => {
                let body = if output.is_empty() {
                    "(no output)"
                } else {
                    output
                };
                let marker = if code == 0 {
                    String::new()
                } else {
                    format!("\n[exit code: {code}]")
                };
                let input = json!({ "description": format!("Look at {} bytes", output.len()), "command": command });
                Step::new("bash", input, format!("{body}{marker}"))
            }
            MiniSweAgent => Step::new("bash", json!({ "command": command }), output),
            OpenHands => Step::new(
                "execute_bash",
                json!({ "command": format!("cd /workspace && {command}") }),
                output,
            ),
        };
        step.exit_code = matches!(self, Dsh | MiniSweAgent).then_some(code);
        step
    }

    pub fn read(self, path: &str, text: &str) -> Step {
        match self {
            Dsh | DshText => Step::new(
                "read",
                json!({ "file_path": path }),
                format!("<content>\n{text}\n</content>"),
            ),
            MiniSweAgent => self.run(&format!("nl -ba {path} | sed -n '1,40p'"), 0, text),
            OpenHands => Step::new(
                "str_replace_editor",
                json!({ "command": "view", "path": path }),
                text,
            ),
        }
    }

    pub fn search(self, pattern: &str, path: &str, hits: &str) -> Step {
        match self {
            Dsh | DshText => {
                let output = if hits.is_empty() {
                    "No matches found"
                } else {
                    hits
                };
                Step::new("grep", json!({ "pattern": pattern, "path": path }), output)
            }
            _ => self.run(
                &format!("grep -rn '{pattern}' {path}"),
                i32::from(hits.is_empty()),
                hits,
            ),
        }
    }

    pub fn edit(self, path: &str, old: &str, new: &str) -> Step {
        match self {
            Dsh | DshText => Step::new(
                "edit",
                json!({ "file_path": path, "old_string": old, "new_string": new }),
                format!("The file {path} has been updated successfully."),
            ),
            MiniSweAgent => self.run(&format!("sed -i 's/{old}/{new}/' {path}"), 0, ""),
            OpenHands => Step::new(
                "str_replace_editor",
                json!({ "command": "str_replace", "path": path, "old_str": old, "new_str": new }),
                format!("The file {path} has been edited.\n  7\t{new}"),
            ),
        }
    }

    pub fn write(self, path: &str, text: &str) -> Step {
        match self {
            Dsh | DshText => Step::new(
                "write",
                json!({ "file_path": path, "content": text }),
                "Updated file",
            ),
            _ => self.run(&format!("cat <<'EOF' > {path}\n{text}\nEOF"), 0, ""),
        }
    }

    pub fn failed_edit(self, path: &str, old: &str) -> Step {
        let step = self.edit(path, old, "fixed");
        match self {
            Dsh | DshText => self.refuse(step, &format!("Error: old_string was not found in \"{path}\"")),
            MiniSweAgent => self.run(&format!("sed -i 's/{old}/fixed' {path}"), 1, &format!("sed: -e expression #1, char {}: unterminated `s' command", old.len() + 8)),
            OpenHands => self.refuse(step, &format!("ERROR:\nNo replacement was performed, old_str `{old}` did not appear verbatim in {path}.")),
        }
    }

    pub fn timeout(self, command: &str, output: &str) -> Step {
        let mut step = self.run(command, 0, output);
        step.exit_code = None;
        match self {
            Dsh => step.output = "[still running after 60000ms; moved to background job bash-c78a40ab34b64b9a]\nThe command keeps running in the background.".into(),
            DshText => step.output += "\n[timed out after 60000ms]\n[killed by signal: SIGTERM]",
            MiniSweAgent => (step.is_error, step.error_kind) = (Some(true), Some("timeout".into())),
            OpenHands => step.output += "\n[Command timed out after 120 seconds. SIGINT was sent to interrupt it.]",
        }
        step
    }

    pub fn refuse(self, mut step: Step, output: &str) -> Step {
        step.output = output.into();
        step.exit_code = None;
        step.is_error = (self != DshText).then_some(true);
        step
    }
}

pub fn alarms(weights: Weights, steps: Vec<Step>) -> Vec<Alarm> {
    let mut replay = Replay::new(weights);
    steps
        .into_iter()
        .flat_map(Step::events)
        .for_each(|event| replay.push(&event));
    replay.alarms
}

/// Two laps are quiet; the third raises `signal`.
#[track_caller]
pub fn assert_alarm_on_third_lap(signal: Signal, lap: impl Fn(Dialect, usize) -> Vec<Step>) {
    for dialect in DIALECTS {
        let laps = |count| (0..count).flat_map(|n| lap(dialect, n)).collect::<Vec<_>>();
        assert_eq!(alarms(Weights::default(), laps(2)), [], "{dialect:?}");
        let found = alarms(Weights::default(), laps(3));
        assert_eq!(
            found.first().map(|alarm| alarm.reasons[0].signal),
            Some(signal),
            "{dialect:?}: {:#?}",
            laps(3)
        );
    }
}

#[track_caller]
pub fn assert_quiet(laps: usize, lap: impl Fn(Dialect, usize) -> Vec<Step>) {
    for dialect in DIALECTS {
        let steps = (0..laps).flat_map(|n| lap(dialect, n)).collect();
        assert_eq!(alarms(Weights::default(), steps), [], "{dialect:?}");
    }
}

/// pytest's last lines for these failing tests.
pub fn red(tests: &[&str], lap: usize) -> String {
    let lines: String = tests
        .iter()
        .map(|test| format!("FAILED tests/test_cart.py::{test} - AssertionError\n"))
        .collect();
    format!(
        "{lines}{} {} failed, 9 passed in {}.{lap}7s =====",
        "=".repeat(9 - lap % 3),
        tests.len(),
        lap * 6
    )
}
