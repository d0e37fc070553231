//! Runs as tracks on one time axis.

use std::fmt::Write;

use serde::Serialize;

use super::Who;
use super::axis::{Axis, Tick, time_unit};
use crate::Language;
use dsh_evidence::record::Run;
use dsh_evidence::text::{duration, one_line};
use dsh_evidence::{Span, SpanKind};
use dsh_words::Noun;

/// A browser lays out no folded group, which is what keeps a long run quick to open.
const GROUP_STEPS: usize = 200;
/// In a longer run a group is not even parsed until it is needed, so the browser's search misses it till then.
const EAGER_STEPS: usize = 1_000;
/// The narrowest bar, in thousandths of the axis.
const MIN_BAR: f64 = 2.5;

#[derive(Serialize)]
pub struct Timeline<'a> {
    total_ms: u64,
    ticks: Vec<Tick>,
    tracks: Vec<Track<'a>>,
}

#[derive(Serialize)]
struct Track<'a> {
    who: Who,
    bars: Bars,
    count: String,
    groups: Vec<Group<'a>>,
    is_deferred: bool,
    note: Option<String>,
}

/// SVG paths in a box of 1000 by 30.
#[derive(Serialize)]
pub struct Bars {
    model: String,
    tool: String,
    failed: String,
    retry: String,
}

#[derive(Serialize)]
struct Group<'a> {
    title: String,
    from: u64,
    to: u64,
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    start: u64,
    end: u64,
    at: String,
    took: String,
    name: String,
    gist: String,
    arguments: String,
    result: &'a str,
    failed: bool,
    is_call: bool,
}

impl<'a> Timeline<'a> {
    /// `None` if no run has a span, as with plain commands.
    pub fn of(runs: &[(Who, &'a Run)], t: Language) -> Option<Self> {
        runs.iter().find(|(_, run)| !run.timeline.is_empty())?;
        let total_ms = total_ms(runs);
        let axis = Axis::around([total_ms as f64]);
        Some(Self {
            total_ms,
            ticks: axis.ticks(time_unit(total_ms as f64), |ms| duration(ms as u64)),
            tracks: runs
                .iter()
                .map(|(who, run)| track(who, run, total_ms, t))
                .collect(),
        })
    }
}

/// The length of the axis that `runs` share.
pub fn total_ms(runs: &[(Who, &Run)]) -> u64 {
    runs.iter()
        .map(|(_, run)| end_of(run))
        .max()
        .unwrap_or(0)
        .max(1)
}

fn end_of(run: &Run) -> u64 {
    let ends = run
        .timeline
        .iter()
        .map(|span| span.end_ms.unwrap_or(span.start_ms));
    ends.chain(run.metrics.wall_ms).max().unwrap_or(0)
}

fn track<'a>(who: &Who, run: &'a Run, total_ms: u64, t: Language) -> Track<'a> {
    let run_end = end_of(run);
    let group = |(index, spans): (usize, &'a [Span])| {
        let first = index * GROUP_STEPS;
        let steps: Vec<_> = spans.iter().map(|span| step(span, run_end, t)).collect();
        Group {
            title: t.step_range(first + 1, first + spans.len(), duration(spans[0].start_ms)),
            from: spans[0].start_ms,
            to: steps.iter().map(|step| step.end).max().unwrap_or(0),
            steps,
        }
    };
    let calls = run
        .timeline
        .iter()
        .filter(|span| span.kind == SpanKind::Tool);
    let omitted = run.timeline_omitted as usize;
    Track {
        who: who.clone(),
        bars: Bars::of(run, total_ms),
        count: t.count(calls.count(), Noun::Call),
        groups: run
            .timeline
            .chunks(GROUP_STEPS)
            .enumerate()
            .map(group)
            .collect(),
        is_deferred: run.timeline.len() > EAGER_STEPS,
        note: (omitted > 0).then(|| t.steps_omitted(t.count(omitted, Noun::Step))),
    }
}

fn step<'a>(span: &'a Span, run_end: u64, t: Language) -> Step<'a> {
    let labels = t.labels();
    let name = match span.kind {
        SpanKind::Model => labels.model_request,
        SpanKind::Retry => labels.retry,
        SpanKind::Tool => &span.name,
    };
    let (gist, arguments) = match span.kind {
        SpanKind::Tool => (span.gist(), readable(&span.arguments)),
        _ => (span.result.clone(), String::new()),
    };
    let took = span
        .end_ms
        .map(|end| duration(end.saturating_sub(span.start_ms)));
    Step {
        start: span.start_ms,
        end: span.end_ms.unwrap_or(run_end),
        at: duration(span.start_ms),
        took: took.unwrap_or_else(|| labels.unfinished.to_owned()),
        name: match span.subagent {
            Some(_) => format!("{} › {name}", labels.subagent),
            None => name.to_owned(),
        },
        gist: one_line(&gist, 100),
        arguments,
        result: &span.result,
        failed: span.failed,
        is_call: span.kind == SpanKind::Tool,
    }
}

/// Arguments with their newlines unescaped.
fn readable(arguments: &str) -> String {
    let Ok(fields) = serde_json::from_str::<serde_json::Map<_, _>>(arguments) else {
        return arguments.to_owned();
    };
    let line = |(name, value): (&String, &serde_json::Value)| match value.as_str() {
        Some(text) if text.contains('\n') => {
            format!("{name}:\n  {}", text.trim_end().replace('\n', "\n  "))
        }
        Some(text) => format!("{name}: {text}"),
        None => format!("{name}: {value}"),
    };
    let lines: Vec<_> = fields.iter().map(line).collect();
    lines.join("\n")
}

impl Bars {
    pub fn of(run: &Run, total_ms: u64) -> Self {
        let run_end = end_of(run);
        let path = |wanted: fn(&Span) -> bool, top: u8, bottom: u8| {
            let x = |ms: u64| 1000.0 * ms as f64 / total_ms as f64;
            let spans = run.timeline.iter().filter(|span| wanted(span));
            let bars = spans.map(|span| {
                let left = x(span.start_ms).min(1000.0 - MIN_BAR);
                [left, x(span.end_ms.unwrap_or(run_end)).max(left + MIN_BAR)]
            });
            outline(bars.collect(), top, bottom)
        };
        Self {
            model: path(|span| span.kind == SpanKind::Model, 8, 22),
            tool: path(|span| span.kind == SpanKind::Tool && !span.failed, 0, 30),
            failed: path(|span| span.kind != SpanKind::Retry && span.failed, 0, 30),
            retry: path(|span| span.kind == SpanKind::Retry, 8, 22),
        }
    }
}

/// One path for all bars, with those that touch joined, so its size does not grow with the run.
fn outline(mut bars: Vec<[f64; 2]>, top: u8, bottom: u8) -> String {
    bars.sort_by(|a, b| a[0].total_cmp(&b[0]));
    bars.dedup_by(|next, kept| {
        let touches = next[0] <= kept[1];
        if touches {
            kept[1] = kept[1].max(next[1]);
        }
        touches
    });
    bars.iter().fold(String::new(), |mut path, [left, right]| {
        let _ = write!(path, "M{left:.1} {top}H{right:.1}V{bottom}H{left:.1}Z");
        path
    })
}
