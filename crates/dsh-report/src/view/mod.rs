//! The view model: every conclusion and figure is worked out here, once.
//!
//! HTML, Markdown and the card render a [`Page`]. The terminal and the web client lay out the
//! parts that a page is made of, so all of them agree.

pub mod arms;
mod axis;
pub mod checks;
pub mod cross;
pub mod diff;
pub mod evidence;
pub mod figures;
mod measures;
pub mod prices;
pub mod ranking;
mod reading;
mod round;
mod sessions;
pub mod setup;
pub mod timeline;
pub mod trial;
pub mod turns;

use std::time::{Duration, UNIX_EPOCH};

use serde::Serialize;

pub use measures::{Measure, Plot};

use self::figures::Figure;
use super::{Language, Report, Subject};
use dsh_evidence::record::{Check, Notice, Outcome, Run, State, Warnings};
use dsh_evidence::text::{UNKNOWN, one_line, or_unknown};
use dsh_words::Noun;

/// Each side's colour, on a light and on a dark page. Red and green are kept for outcomes.
pub const COLORS: [[&str; 2]; 8] = [
    ["#2f5fe0", "#7fa3ff"],
    ["#8347d1", "#bb92f7"],
    ["#0a7b8c", "#4cc9dc"],
    ["#b8520b", "#f6a45f"],
    ["#bd2c7b", "#f58bc4"],
    ["#677010", "#bfca52"],
    ["#556277", "#a7b3c7"],
    ["#85561a", "#d8b07c"],
];

const TITLE_CHARS: usize = 220;
/// An agent with a longer SPEC goes by its label in sentences.
const NAME_CHARS: usize = 40;

#[derive(Default, Serialize)]
pub struct Page<'a> {
    pub kicker: String,
    pub label: Option<Pill>,
    pub tone: Tone,
    pub headline: String,
    pub title: String,
    /// The rule that decided a round.
    pub ruling: Option<String>,
    pub findings: Vec<String>,
    /// Those of the findings without which the headline would mislead. A card keeps them.
    pub cautions: Vec<String>,
    /// Where the confinement was less than full, or not the same for all.
    pub exposures: Vec<String>,
    pub notices: Vec<String>,
    pub sides: Vec<Side>,
    pub cross: Option<cross::CrossGrid>,
    /// The turns of the candidates that have several.
    pub turns: Vec<turns::TurnView>,
    pub opinion: Option<Opinion<'a>>,
    pub arms: Option<arms::Arms>,
    pub measures: Vec<Measure>,
    pub pairs: Vec<trial::PairRow>,
    /// The runs of a trial with more than two arms, which has no pairs.
    pub runs: Vec<trial::RunRow>,
    /// One for each of `pairs` or `runs`, or else one for all sides.
    #[serde(skip)]
    pub groups: Vec<Group<'a>>,
    pub command: Option<String>,
    pub setup: Vec<Fact>,
    pub redaction: String,
    pub masked_briefly: String,
    pub made_by: String,
}

/// Runs that are shown together.
#[derive(Default)]
pub struct Group<'a> {
    pub runs: Vec<(Who, &'a Run)>,
    pub base_check: Option<&'a Check>,
    /// The diffs come from a log, not from git.
    pub logged_edits: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Good,
    Bad,
    Warn,
    #[default]
    Plain,
}

#[derive(Clone, Serialize)]
pub struct Pill {
    pub tone: Tone,
    pub text: String,
}

/// A candidate, session or arm, as it is marked throughout.
#[derive(Clone, Serialize)]
pub struct Who {
    pub label: String,
    pub name: String,
    pub color: usize,
}

#[derive(Serialize)]
pub struct Side {
    pub who: Who,
    pub detail: String,
    pub rank: Option<String>,
    pub leads: bool,
    pub pills: Vec<Pill>,
    pub checks: Vec<String>,
    pub note: Option<String>,
    pub stats: Vec<Fact>,
}

#[derive(Serialize)]
pub struct Fact {
    pub name: String,
    pub value: String,
}

#[derive(Serialize)]
pub struct Opinion<'a> {
    pub caption: String,
    pub order: Vec<Who>,
    pub reasons: &'a str,
}

impl<'a> Page<'a> {
    pub fn of(report: &'a Report, t: Language) -> Self {
        let mut page = match report.subject() {
            Subject::Round(round) => round::page(round, t),
            Subject::Sessions(sessions) => sessions::page(sessions, t),
            Subject::Trial(trial) => trial::page(trial, report, t),
        };
        let runs = page.groups.iter().flat_map(|group| &group.runs);
        let sources = prices::sources(runs.map(|(_, run)| *run), t).join("\n");
        page.setup.extend(setup::facts([(t.prices(), sources)]));
        page.drop_empty_stats();
        let masked = &report.redaction;
        let values = t.count(masked.total as usize, Noun::Value);
        let kinds = masked
            .counts
            .iter()
            .map(|(kind, count)| format!("{kind} {count}"));
        page.masked_briefly = t.masked_briefly(&values);
        page.redaction = match kinds.reduce(|first, next| t.list(first, next)) {
            Some(kinds) => t.masked_kinds(values, kinds),
            None => t.masked(values),
        };
        page.made_by = t.made_by(report.dshx_version);
        if let Some(import) = &report.content.import {
            page.findings.push(t.imported(&import.tool));
            page.findings
                .extend((!import.deltas.is_empty()).then(|| t.imported_pairs()));
            // The export holds too little to run it again.
            page.command = None;
        }
        page.title = one_line(&page.title, TITLE_CHARS);
        page
    }

    /// A figure that no side has, such as the tokens of plain commands, gets no place.
    fn drop_empty_stats(&mut self) {
        let stats = self.sides.iter().flat_map(|side| &side.stats);
        let known = stats.filter(|stat| stat.value != UNKNOWN);
        let known: Vec<_> = known.map(|stat| stat.name.clone()).collect();
        for side in &mut self.sides {
            side.stats.retain(|stat| known.contains(&stat.name));
        }
    }
}

impl Who {
    fn new(label: &str, name: &str, index: usize) -> Self {
        Self {
            label: label.to_owned(),
            name: one_line(name, 120),
            color: index % COLORS.len(),
        }
    }

    /// The name, if it is short and tells this side from `all` the others.
    fn plain_name<'a>(&self, all: impl IntoIterator<Item = &'a Who>) -> Option<String> {
        let is_unique = all
            .into_iter()
            .filter(|other| other.name == self.name)
            .count()
            == 1;
        let is_short = (1..=NAME_CHARS).contains(&self.name.chars().count());
        let is_command = ["cmd:", "acp:", "acp["]
            .iter()
            .any(|it| self.name.starts_with(it));
        (is_unique && is_short && !is_command).then(|| self.name.clone())
    }
}

impl Pill {
    fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self {
            tone,
            text: text.into(),
        }
    }

    fn of_run(run: &Run, t: Language) -> Self {
        let labels = t.labels();
        match run.outcome {
            None => Self::new(Tone::Plain, labels.unfinished_run),
            Some(Outcome::Cancelled) => Self::new(Tone::Plain, labels.cancelled),
            Some(Outcome::TimedOut) => Self::new(Tone::Bad, labels.timed_out),
            Some(Outcome::Failed) if could_not_run(run) => Self::new(Tone::Warn, labels.no_data),
            Some(Outcome::Failed) => Self::new(Tone::Bad, labels.agent_failed),
            Some(Outcome::Completed) => Self::of_verdict(run, t),
        }
    }

    /// Marks a record that did not simply finish.
    fn of_state(state: State, t: Language) -> Option<Self> {
        let labels = t.labels();
        match state {
            State::Finished | State::Invalid | State::Adopted => None,
            State::CostLimit => Some(Self::new(Tone::Warn, t.at_cost_limit())),
            State::Running => Some(Self::new(Tone::Warn, labels.running)),
            State::Cancelled => Some(Self::new(Tone::Warn, labels.cancelled)),
            State::Interrupted => Some(Self::new(Tone::Warn, labels.interrupted)),
            State::Discarded => Some(Self::new(Tone::Plain, labels.discarded)),
        }
    }
}

impl Side {
    fn of_run(who: &Who, run: &Run, t: Language) -> Self {
        let mut pills = vec![Pill::of_run(run, t)];
        pills.extend(Pill::of_changed_tests(run, t));
        let stat = |figure: Figure| {
            let text = figure.text(&run.metrics);
            Fact::new(figure.label(t), or_unknown(text, |text| text))
        };
        let model = run
            .model
            .as_ref()
            .filter(|model| !who.name.contains(*model));
        Self {
            who: who.clone(),
            detail: dotted([model.cloned(), Some(evidence::change_summary(run, t))]),
            rank: None,
            leads: false,
            pills,
            checks: checks::lines(run, t),
            note: run
                .failure
                .as_ref()
                .map(|failure| failure.message.in_report(t)),
            stats: Figure::MAIN.map(stat).into(),
        }
    }
}

impl Fact {
    fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
        }
    }
}

fn could_not_run(run: &Run) -> bool {
    let failure = run
        .failure
        .as_ref()
        .filter(|_| run.outcome == Some(Outcome::Failed));
    failure.is_some_and(|failure| failure.kind.is_infrastructure())
}

/// The notices and warnings of runs, each under its label.
fn run_warnings(runs: &[(Who, &Run)], t: Language) -> Vec<String> {
    let labelled = |(who, run): &(Who, &Run)| {
        let remarks = remarks(&run.notices, &run.warnings, t).into_iter();
        remarks
            .map(|remark| t.about(&who.label, remark))
            .collect::<Vec<_>>()
    };
    runs.iter().flat_map(labelled).collect()
}

fn remarks(notices: &[Notice], warnings: &Warnings, t: Language) -> Vec<String> {
    let notices = notices.iter().map(|notice| t.notice(notice));
    notices
        .chain(warnings.iter().map(|it| it.in_report(t)))
        .collect()
}

pub fn lines_changed(run: &Run) -> String {
    format!("+{} −{}", run.changes.added, run.changes.deleted)
}

/// Joins the parts that are there with middle dots.
fn dotted(parts: impl IntoIterator<Item = Option<String>>) -> String {
    let parts: Vec<_> = parts
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .collect();
    parts.join(" · ")
}

/// Such as `2026-03-09 14:05 UTC`.
fn date(epoch_ms: u64) -> Option<String> {
    const YEAR_10000_MS: u64 = 253_402_300_800_000;
    let known = (1..YEAR_10000_MS).contains(&epoch_ms);
    let time = known.then(|| UNIX_EPOCH + Duration::from_millis(epoch_ms))?;
    let stamp = humantime::format_rfc3339_seconds(time).to_string();
    Some(format!("{} UTC", stamp.get(..16)?.replace('T', " ")))
}
