//! A running trial on stderr: a line for each run that ends, over a bar on a terminal.

use std::collections::BTreeMap;
use std::time::Duration;

use dsh_compare::trial::{Progress, Tally};
use dsh_evidence::record::trial::{Design, Slot};
use dsh_evidence::record::{Run, Trial, Warnings};
use dsh_evidence::text;
use dsh_report::terminal::trial::brief;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::terminal;
use crate::view::renderer;

pub struct Screen {
    bar: ProgressBar,
    design: Design,
    warned: Warnings,
    at_work: Mutex<BTreeMap<Slot, String>>,
}

impl Screen {
    pub fn new(trial: &Trial, runs: usize) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {bar:20} {pos}/{len} {prefix} {wide_msg}");
        let bar = ProgressBar::new(runs as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self {
            bar,
            design: trial.design.clone(),
            warned: trial.warnings.clone(),
            at_work: Mutex::default(),
        }
    }

    pub fn show(&self, progress: Progress<'_>) {
        match progress {
            Progress::CheckingBase(_) if self.design.tasks.len() == 1 => {
                self.note("Trying the check on the untouched base.")
            }
            Progress::CheckingBase(task) => self.note(&format!(
                "Trying the check of {task} on its untouched base."
            )),
            Progress::Warning(warning) if !self.warned.contains(warning) => {
                self.bar.suspend(|| terminal::warn(warning));
            }
            Progress::Working(slot, run) if !self.bar.is_hidden() => {
                self.set_activity(slot, Some(renderer().activity(run, false)))
            }
            Progress::Saved(slot, run, tally) => self.ended(slot, run, tally),
            _ => {}
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn note(&self, line: &str) {
        self.bar.suspend(|| terminal::note(line));
    }

    fn set_activity(&self, slot: Slot, activity: Option<String>) {
        let mut at_work = self.at_work.lock();
        match activity {
            Some(activity) => {
                at_work.insert(slot, format!("{} {activity}", self.design.run_name(slot)))
            }
            None => at_work.remove(&slot),
        };
        self.bar.set_message(
            at_work
                .values()
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(" | "),
        );
    }

    fn ended(&self, slot: Slot, run: &Run, tally: Tally) {
        let name = self.design.run_name(slot);
        let task = self
            .design
            .task(slot.block)
            .filter(|_| self.design.tasks.len() > 1);
        let task = task
            .map(|task| format!(" ({})", task.name))
            .unwrap_or_default();
        let cause = run
            .failure
            .as_ref()
            .map(|failure| format!(": {}", text::one_line(&failure.message, 200)));
        let left = (tally.done < tally.total).then(|| {
            format!(
                "about {} left",
                text::duration(tally.left.as_millis() as u64)
            )
        });
        let spent = tally
            .spent_usd
            .map(|spent| format!("{} spent", text::money(spent)));
        let outlook = left.into_iter().chain(spent).collect::<Vec<_>>().join(", ");
        let mut line = format!(
            "[{}/{}] {name}{task} {}{}",
            tally.done,
            tally.total,
            brief(run),
            cause.unwrap_or_default()
        );
        if self.bar.is_hidden() && !outlook.is_empty() {
            line += &format!(" ({outlook})");
        }
        self.set_activity(slot, None);
        self.bar.set_prefix(outlook);
        self.bar.set_length(tally.total as u64);
        self.bar.set_position(tally.done as u64);
        self.note(&line);
    }
}
