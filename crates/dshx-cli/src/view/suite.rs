//! Mining as it goes, its funnel, and what came of proving or exporting a suite.

use std::path::Path;
use std::time::Duration;

use dsh_compare::suite::{Exported, Mined, REPEATS, Reason, Step, Verified, VerifiedTask};
use dsh_evidence::text;
use dsh_report::terminal::quoted;
use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal;

/// A line on stderr for each commit that is tried, over a bar on a terminal.
pub struct Screen {
    bar: ProgressBar,
}

impl Default for Screen {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{spinner} {bar:20} {pos}/{len} {wide_msg}");
        let bar =
            ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self {
            bar: bar.with_message("reading the history"),
        }
    }
}

impl Screen {
    pub fn show(&self, step: Step) {
        let line = match step {
            Step::Found {
                commits,
                to_try,
                check,
            } => {
                self.set(0, to_try, "running checks");
                format!(
                    "Trying {to_try} of {} with `{check}`, {REPEATS} times before and after each.",
                    count(commits, "commit")
                )
            }
            Step::Tried {
                done,
                total,
                commit,
                subject,
                dropped,
                is_resumed,
            } => {
                self.set(done, total, "running checks");
                let verdict =
                    dropped.map_or("kept".into(), |it| format!("dropped: {}", it.message()));
                let when = if is_resumed { " (resumed)" } else { "" };
                format!(
                    "[{done}/{total}] {commit:.7} {}: {verdict}{when}",
                    text::one_line(subject, 50)
                )
            }
            Step::Writing { done, total } => {
                self.set(done, total, "writing prompts");
                format!("Writing prompt {} of {total}.", done + 1)
            }
            _ => return,
        };
        self.bar.suspend(|| terminal::note(line));
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn set(&self, done: usize, total: usize, activity: &'static str) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(activity);
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn word(path: &Path) -> String {
    // Quoting fails only on a NUL, which no path holds.
    shlex::try_quote(&path.to_string_lossy())
        .unwrap_or_default()
        .into_owned()
}

pub fn mined(mined: &Mined) -> String {
    let mut page = format!("\n{:>5}  looked at\n", mined.commits);
    for loss in &mined.funnel {
        page += &format!("{:>5}  {}\n", -(loss.commits as i64), loss.reason.message());
        let mut alike = mined.dropped.iter().filter(|it| it.reason == loss.reason);
        let example =
            alike.find_map(|it| Some((&it.commit, it.detail.as_ref()?.lines().next_back()?)));
        if let Some((commit, line)) = example.filter(|_| loss.reason != Reason::PassesOnBase) {
            page += &format!(
                "         such as {commit:.7}: {}\n",
                text::one_line(line, 110)
            );
        }
    }
    page += &format!("{:>5}  kept\n", mined.tasks.len());
    let Some(file) = mined.file.as_deref().map(word) else {
        return page + "\nNo commit became a task, so nothing was written.";
    };
    page += "\n";
    for task in &mined.tasks {
        let doubts: Vec<_> = task
            .flags
            .iter()
            .map(|it| it.message().to_string())
            .collect();
        page += format!("  {:<45} {}", task.name, doubts.join("; ")).trim_end();
        page += "\n";
    }
    if let Some(usd) = mined.writer_cost_usd {
        page += &format!("\nThe writer cost {}.", text::money(usd));
    }
    page += &match mined.tasks.len() - mined.added {
        0 => format!("\nWrote {} to {file}.", count(mined.added, "task")),
        old => format!(
            "\nAdded {} to {file}, and left the {old} that it had as they are.",
            count(mined.added, "task")
        ),
    };
    page + &format!(
        " Read the prompts, then:\n  dshx trial --suite {file} -a SPEC -a SPEC --repeats 2"
    )
}

pub fn verified_task(task: &VerifiedTask) -> String {
    let verdict = match task.reason {
        Some(reason) => format!("NOT valid: {}", reason.message()),
        None if task.has_fix => "valid".into(),
        None => "fails on its base; it has no fix to try".into(),
    };
    format!("{}: {verdict}", task.name)
}

pub fn verified(verified: &Verified) -> String {
    let mut page = String::new();
    for task in verified.tasks.iter().filter(|task| !task.valid) {
        page += &format!("\n{}\n", verified_task(task));
        page.extend(task.detail.as_deref().map(quoted));
    }
    let valid = verified.tasks.iter().filter(|task| task.valid).count();
    page + &format!(
        "\nValid: {valid} of {}.",
        count(verified.tasks.len(), "task")
    )
}

pub fn exported(exported: &Exported, folder: &Path) -> String {
    let (tasks, folder) = (count(exported.tasks.len(), "task"), word(folder));
    format!(
        "Wrote {tasks} to {folder}. Each Dockerfile is a first guess, which this tries:\n  harbor run -p {folder} -a oracle"
    )
}
