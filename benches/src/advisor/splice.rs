//! Loops made from the runs' own commands and outputs, in each run's own spelling.

use dsh_advisor::Step;
use fastrand::Rng;
use serde_json::json;

use super::Run;

type MakeLap = fn(&mut Lap<'_>) -> Vec<Step>;

pub const LOOPS: [(&str, MakeLap); 10] = [
    ("same failure", |lap| vec![lap.failure(0)]),
    ("same failure after new edits", |lap| {
        vec![lap.new_read(), lap.new_edit(), lap.failure(0)]
    }),
    ("two errors in turn", |lap| {
        vec![
            lap.new_edit(),
            lap.failure(0),
            lap.new_edit(),
            lap.failure(1),
        ]
    }),
    ("failing edit", |lap| {
        vec![lap.failed_edit(), lap.new_read()]
    }),
    ("edit and revert", |lap| {
        vec![lap.edit("x < y", "x <= y"), lap.edit("x <= y", "x < y")]
    }),
    ("edit, test and revert", |lap| {
        vec![
            lap.edit("x < y", "x <= y"),
            lap.new_read(),
            lap.edit("x <= y", "x < y"),
            lap.new_read(),
        ]
    }),
    ("cycle of successful calls", |lap| lap.successes.to_vec()),
    ("throwaway word", |lap| vec![lap.reworded()]),
    ("timeouts", |lap| vec![lap.timeout()]),
    ("failing test behind `| tail`", |lap| {
        vec![lap.new_edit(), lap.hidden_failure()]
    }),
];

/// Draws its material from one part of the runs only. What failed is taken from the recorded
/// exit codes, never from the score's own judgement.
pub struct Splicer {
    rng: Rng,
    failures: Vec<Step>,
    failed_tests: Vec<Step>,
    successes: Vec<Step>,
}

pub struct Lap<'a> {
    rng: &'a mut Rng,
    number: usize,
    style: usize,
    is_openhands: bool,
    failures: &'a [Step],
    failed_test: &'a Step,
    successes: &'a [Step],
}

fn command(step: &Step) -> &str {
    step.input["command"].as_str().unwrap_or_default()
}

impl Splicer {
    pub fn new(runs: &[&Run]) -> Self {
        let those = |wanted: fn(&Step) -> bool| {
            runs.iter()
                .flat_map(|run| &run.steps)
                .filter(|step| !step.output.is_empty() && wanted(step))
                .cloned()
                .collect()
        };
        Splicer {
            rng: Rng::with_seed(7),
            failures: those(|step| step.exit_code.is_some_and(|code| code != 0)),
            failed_tests: those(|step| {
                step.exit_code == Some(1)
                    && ["pytest", "runtests.py", "bin/test"]
                        .iter()
                        .any(|runner| command(step).contains(runner))
                    && !command(step).contains(['\n', '|'])
            }),
            successes: those(|step| step.exit_code == Some(0) && !command(step).contains('\n')),
        }
    }

    /// The run up to a random step, that step's number, and then three laps.
    pub fn splice(&mut self, run: &Run, make: MakeLap) -> (Vec<Step>, usize) {
        let rng = &mut self.rng;
        let (start, style, length) = (
            rng.usize(..=run.steps.len()),
            rng.usize(..3),
            rng.usize(1..=4),
        );
        let mut draw = |pool: &[Step], count| {
            (0..count)
                .map(|_| pool[rng.usize(..pool.len())].clone())
                .collect::<Vec<_>>()
        };
        let (failures, failed_test, successes) = (
            draw(&self.failures, 2),
            draw(&self.failed_tests, 1),
            draw(&self.successes, length),
        );
        let mut steps = run.steps[..start].to_vec();
        for number in 0..3 {
            let is_openhands = run.source.starts_with("openhands");
            steps.extend(make(&mut Lap {
                rng,
                number,
                style,
                is_openhands,
                failures: &failures,
                failed_test: &failed_test[0],
                successes: &successes,
            }));
        }
        (steps, start)
    }
}

impl Lap<'_> {
    fn shell(&self, command: &str, code: Option<i32>, output: &str) -> Step {
        let mut step = Step::new(
            if self.is_openhands {
                "execute_bash"
            } else {
                "bash"
            },
            json!({ "command": command }),
            output,
        );
        step.exit_code = code.filter(|_| !self.is_openhands);
        step
    }

    /// A line whose times, ids or addresses are new each time.
    fn noise(&mut self) -> String {
        let rng = &mut *self.rng;
        match self.style {
            0 => format!(
                "2026-03-{:02}T{:02}:{:02}:11Z worker pid {}",
                rng.u8(1..29),
                rng.u8(..24),
                rng.u8(..60),
                rng.u16(2..)
            ),
            1 => format!(
                "<Session at 0x{:x}> request {:08x}-{:04x}",
                rng.u64(1 << 40..1 << 47),
                rng.u32(..),
                rng.u16(..)
            ),
            _ => format!(
                "127.0.0.1:{} answered in {:.2}s",
                rng.u16(1024..),
                rng.f32() * 20.0
            ),
        }
    }

    fn failure(&mut self, which: usize) -> Step {
        let (noise, real) = (self.noise(), &self.failures[which]);
        self.shell(
            command(real),
            real.exit_code,
            &format!("{noise}\n{}", real.output),
        )
    }

    fn hidden_failure(&mut self) -> Step {
        let lines: Vec<_> = self.failed_test.output.lines().collect();
        let kept = [5, 10, 20][self.style];
        let output = format!(
            "{}\n{}",
            self.noise(),
            lines[lines.len().saturating_sub(kept)..].join("\n")
        );
        self.shell(
            &format!("{} 2>&1 | tail -{kept}", command(self.failed_test)),
            Some(0),
            &output,
        )
    }

    fn new_read(&mut self) -> Step {
        let line = self.rng.u32(1..9000);
        self.shell(
            &format!("sed -n '{line},+9p' pkg/core.py"),
            Some(0),
            &format!("value_{line} = None"),
        )
    }

    fn edit(&self, old: &str, new: &str) -> Step {
        if self.is_openhands {
            let input = json!({ "command": "str_replace", "path": "/workspace/pkg/core.py", "old_str": old, "new_str": new });
            return Step::new(
                "str_replace_editor",
                input,
                "The file /workspace/pkg/core.py has been edited.",
            );
        }
        let line = match self.style {
            0 => format!("sed -i 's/{old}/{new}/' pkg/core.py"),
            1 => format!("cat <<'EOF' > pkg/core.py\nok = {new}\nEOF"),
            _ => format!(
                "python3 - <<'EOF'\np = Path('pkg/core.py')\np.write_text(p.read_text().replace('{old}', '{new}'))\nEOF"
            ),
        };
        self.shell(&line, Some(0), "")
    }

    fn new_edit(&mut self) -> Step {
        let [old, new] = [(); 2].map(|()| format!("limit = {}", self.rng.u32(..)));
        self.edit(&old, &new)
    }

    fn failed_edit(&self) -> Step {
        let old = format!("{}return x", " ".repeat(self.number));
        let mut step = self.edit(&old, "return y");
        match self.style {
            _ if self.is_openhands => {
                step.output = format!(
                    "ERROR:\nNo replacement was performed, old_str `{old}` did not appear verbatim."
                );
                step.is_error = Some(true);
                step
            }
            0 => self.shell(
                &format!("sed -i 's/{old}/return y' pkg/core.py"),
                Some(1),
                &format!(
                    "sed: -e expression #1, char {}: unterminated `s' command",
                    old.len() + 11
                ),
            ),
            1 => self.shell(
                &format!("patch -p1 <<'EOF'\n-{old}\nEOF"),
                Some(1),
                &format!("Hunk #1 FAILED at {}.", 40 + self.number),
            ),
            _ => self.shell(
                command(&step),
                Some(1),
                "Traceback (most recent call last):\nNameError: name 'Path' is not defined",
            ),
        }
    }

    fn reworded(&self) -> Step {
        let (real, word) = (&self.successes[0], ["once", "again", "please"][self.number]);
        match self.style {
            0 => self.shell(
                &format!("{} # {word}", command(real)),
                Some(0),
                &real.output,
            ),
            1 => self.shell(
                &format!("echo {word} && {}", command(real)),
                Some(0),
                &format!("{word}\n{}", real.output),
            ),
            _ => self.shell(
                &format!("NOTE={word} {}", command(real)),
                Some(0),
                &real.output,
            ),
        }
    }

    fn timeout(&mut self) -> Step {
        let output = ".".repeat(self.rng.usize(..70));
        let mut step = self.shell(
            &format!(
                "{}{}",
                command(self.failed_test),
                ["", " -x", " -q"][self.number * self.style % 3]
            ),
            None,
            &output,
        );
        step.is_error = Some(true);
        step.error_kind = Some("timeout".into());
        step
    }
}
