//! A running round on stderr: a line per candidate that updates, or plain lines when piped.

use std::time::Duration;

use dsh_agent::CancellationToken;
use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Round, Run};
use dsh_evidence::text;
use dsh_report::terminal::short;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tokio::sync::watch;

use super::renderer;
use crate::terminal;

const REDRAW: Duration = Duration::from_millis(100);

/// Shows the round until it has ended.
pub async fn follow(progress: watch::Receiver<Round>, interrupted: &CancellationToken) {
    let screen = Screen::new(&progress.borrow());
    show(screen, progress, interrupted).await;
}

/// The same without warnings, which are those of the old check until the very end.
pub async fn follow_recheck(progress: watch::Receiver<Round>, interrupted: &CancellationToken) {
    let mut screen = Screen::new(&progress.borrow());
    screen.warnings_shown = usize::MAX;
    show(screen, progress, interrupted).await;
}

async fn show(
    mut screen: Screen,
    mut progress: watch::Receiver<Round>,
    interrupted: &CancellationToken,
) {
    let mut was_interrupted = false;
    loop {
        let is_over = tokio::select! {
            changed = progress.changed() => changed.is_err(),
            () = tokio::time::sleep(REDRAW) => false,
        };
        if interrupted.is_cancelled() && !std::mem::replace(&mut was_interrupted, true) {
            screen.note("Stopping the candidates and saving their work.");
        }
        // Drawn outside the borrow: a stalled stderr must not hold up the candidates.
        let frame = Frame::of(&progress.borrow_and_update());
        screen.draw(frame);
        if is_over {
            let _ = screen.bars.clear();
            return;
        }
    }
}

struct Frame {
    warnings: Vec<String>,
    is_cross_testing: bool,
    /// For each candidate: what it is doing, and its line.
    lines: Vec<(String, String)>,
}

impl Frame {
    fn of(round: &Round) -> Self {
        let width = round
            .candidates
            .iter()
            .map(|run| run.label.chars().count())
            .max()
            .unwrap_or(0);
        let renderer = renderer();
        let line = |run: &Run| {
            let activity = renderer.activity(run, round.procedure.check.is_some());
            let usage = renderer.usage_so_far(run, now_ms());
            let line = format!("{:width$}  {usage}  {activity}", run.label);
            (activity, line)
        };
        let notices = round
            .notices
            .iter()
            .map(|notice| text::one_line(&notice.to_string(), 600));
        Self {
            warnings: notices
                .chain(round.warnings.iter().map(ToString::to_string))
                .collect(),
            is_cross_testing: round.is_cross_testing,
            lines: round.candidates.iter().map(line).collect(),
        }
    }
}

struct Screen {
    bars: MultiProgress,
    lines: Vec<(ProgressBar, String)>,
    warnings_shown: usize,
    is_cross_testing: bool,
}

impl Screen {
    fn new(round: &Round) -> Self {
        terminal::note(format_args!(
            "Round {} from {}",
            round.header.id,
            short(&round.base)
        ));
        for run in &round.candidates {
            terminal::note(format_args!(
                "  {}: {}",
                run.label,
                text::one_line(&run.agent, 100)
            ));
        }
        let bars = MultiProgress::new();
        let style = ProgressStyle::with_template("{spinner} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = |_| {
            (
                bars.add(ProgressBar::new_spinner().with_style(style.clone())),
                String::new(),
            )
        };
        let lines = round.candidates.iter().map(line).collect();
        Self {
            bars,
            lines,
            warnings_shown: 0,
            is_cross_testing: false,
        }
    }

    /// `MultiProgress::suspend` would panic once the terminal is closed.
    fn note(&self, line: &str) {
        if self.bars.is_hidden() {
            terminal::note(line);
        } else {
            let _ = self.bars.println(text::terminal(line));
        }
    }

    fn draw(&mut self, frame: Frame) {
        for warning in frame.warnings.iter().skip(self.warnings_shown) {
            self.note(&format!("warning: {warning}"));
        }
        self.warnings_shown = self.warnings_shown.max(frame.warnings.len());
        for ((bar, shown), (activity, line)) in self.lines.iter_mut().zip(frame.lines) {
            if !self.bars.is_hidden() {
                bar.set_message(line);
                bar.tick();
            } else if *shown != activity {
                terminal::note(line);
                *shown = activity;
            }
        }
        if frame.is_cross_testing && !std::mem::replace(&mut self.is_cross_testing, true) {
            self.note(&dsh_report::Language::default().cross_testing());
        }
    }
}
