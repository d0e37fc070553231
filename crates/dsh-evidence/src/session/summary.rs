//! A session's figures, and all that a report shows of it.

use std::sync::Arc;

use serde::Serialize;

use super::edits::Edits;
use super::{Header, Log, Result};
use crate::decoder::Detail;
use crate::event::TurnEnd;
use crate::record::{Failure, FailureKind, Outcome, Phase, Run};
use crate::redact::Redactor;
use crate::{Event, EventKind, Meter, Metrics, Prices, Timeline, text};

const MAX_TEXT_BYTES: usize = 60_000;
const MAX_TITLE_BYTES: usize = 400;
const MAX_SPANS: usize = 20_000;

/// The figures of one log's own events.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Its id, format and folder.
    #[serde(flatten)]
    pub header: Header,
    /// Its last title.
    pub title: Option<String>,
    /// The `PROVIDER/MODEL` that it used last.
    pub route: Option<String>,
    /// What it took, without its subagents.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// Why its last turn failed.
    pub error: Option<String>,
}

/// A session's figures: its own, its subagents', and the sum.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The session itself.
    #[serde(flatten)]
    pub own: Figures,
    /// Its subagents and theirs.
    pub subagents: Vec<Figures>,
    /// The sum over all. The time and the outcome are the session's own.
    pub total: Metrics,
    /// What could not be read.
    pub warnings: Vec<String>,
}

/// A session with its texts, masked and cut for display.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Session {
    /// Its figures.
    pub summary: Summary,
    /// Its first prompt.
    pub prompt: String,
    /// The session as a run, subagents included. Its changes are those of the file tools alone.
    pub run: Run,
}

impl Log {
    /// Measures the session and its subagents, in flat memory.
    pub fn summarize(&self, prices: &Prices, redactor: &Redactor) -> Result<Summary> {
        self.walk(prices, redactor, Detail::Figures, &mut |_| {})
    }

    /// Measures it too, and keeps its prompt, reply, timeline and edits.
    pub fn load(&self, prices: &Prices, redactor: &Redactor) -> Result<Session> {
        let mut timeline = Timeline::new(redactor.clone()).with_capacity(MAX_SPANS);
        let mut edits = Edits::new(self.header().cwd.as_deref().unwrap_or_default(), redactor);
        let (mut prompt, mut reply, mut last_end) = (None, String::new(), None);
        let summary = self.walk(prices, redactor, Detail::Full, &mut |event| {
            timeline.push(&event);
            edits.push(&event);
            match event.kind {
                _ if event.subagent.is_some() => {}
                EventKind::Prompt(text) if prompt.is_none() => prompt = Some(text),
                EventKind::Message(message) if !message.text.trim().is_empty() => {
                    reply = message.text
                }
                EventKind::TurnStart => last_end = None,
                EventKind::TurnEnd(end) => last_end = Some(end),
                _ => {}
            }
        })?;
        let (outcome, failure) = ending(last_end, summary.own.error.as_deref());
        let timeline_omitted = timeline.omitted();
        let mut spans = timeline.finish();
        spans.sort_by_key(|span| span.start_ms);
        let sessions = std::iter::once(&summary.own).chain(&summary.subagents);
        let run = Run {
            agent: summary.own.route.clone().unwrap_or_default(),
            model: summary.own.route.clone(),
            phase: Phase::Done,
            outcome,
            failure,
            started_ms: Some(self.header().created_ms),
            reply: text::ends(redactor, reply.trim(), MAX_TEXT_BYTES),
            changes: edits.finish(),
            metrics: summary.total.clone(),
            timeline: spans,
            timeline_omitted,
            session_ids: sessions.map(|figures| figures.header.id.clone()).collect(),
            warnings: summary.warnings.iter().cloned().collect(),
            ..Run::default()
        };
        Ok(Session {
            prompt: text::ends(redactor, &prompt.unwrap_or_default(), MAX_TEXT_BYTES),
            summary,
            run,
        })
    }

    fn walk(
        &self,
        prices: &Prices,
        redactor: &Redactor,
        detail: Detail,
        each: &mut dyn FnMut(Event),
    ) -> Result<Summary> {
        let subagents = self.subagents();
        let mut total = (!subagents.is_empty()).then(|| Meter::new(prices.clone()));
        let mut measure = |log: &Log, subagent: Option<Arc<str>>| {
            let mut meter = Meter::new(prices.clone());
            let mut figures = Figures {
                header: log.header().clone(),
                ..Figures::default()
            };
            let mut prompt = None;
            let ended = log.fold(detail, |mut event| {
                if let (EventKind::Prompt(text), None) = (&event.kind, &prompt) {
                    prompt = Some(text.clone());
                }
                meter.push(&event);
                figures.note(&event.kind, redactor);
                event.subagent.clone_from(&subagent);
                total.iter_mut().for_each(|total| total.push(&event));
                each(event);
            })?;
            figures.title = figures.title.map(|title| {
                let title = text::given_title(redactor, &title, &prompt.unwrap_or_default());
                text::head(redactor, &title, MAX_TITLE_BYTES)
            });
            meter.extend_open_turn(ended.last_row_ms);
            if let (None, Some(total)) = (subagent, &mut total) {
                total.extend_open_turn(ended.last_row_ms);
            }
            figures.metrics = of_a_whole_log(meter.metrics());
            Ok((figures, ended.warnings))
        };
        let (own, mut warnings) = measure(self, None)?;
        let mut measured = Vec::new();
        for log in &subagents {
            let result: Result<_> = measure(log, Some(log.header().id.as_str().into()));
            match result {
                Ok((figures, found)) => {
                    measured.push(figures);
                    warnings.extend(found);
                }
                Err(error) => warnings.push(format!("a subagent is not counted in full: {error}")),
            }
        }
        let total = total.map_or_else(
            || own.metrics.clone(),
            |total| of_a_whole_log(total.metrics()),
        );
        Ok(Summary {
            own,
            subagents: measured,
            total,
            warnings,
        })
    }
}

impl Figures {
    fn note(&mut self, event: &EventKind, redactor: &Redactor) {
        let cut = |text: &str| text::head(redactor, text, MAX_TITLE_BYTES);
        match event {
            EventKind::Title(title) => self.title = Some(title.clone()),
            EventKind::Route(route) => self.route = Some(route.clone()),
            EventKind::TurnStart => self.error = None,
            EventKind::TurnEnd(end) => {
                self.error = end.message.as_deref().or(end.code.as_deref()).map(cut)
            }
            _ => {}
        }
    }
}

/// A log holds every turn, step and call, so what it lacks did not happen. Tokens it may just not report.
fn of_a_whole_log(mut metrics: Metrics) -> Metrics {
    for count in [
        &mut metrics.turns,
        &mut metrics.steps,
        &mut metrics.tool_calls,
        &mut metrics.tool_errors,
        &mut metrics.command_failures,
        &mut metrics.retries,
        &mut metrics.wall_ms,
        &mut metrics.llm_ms,
        &mut metrics.tool_ms,
        &mut metrics.ttft_ms,
        &mut metrics.ttft_steps,
        &mut metrics.decode_ms,
        &mut metrics.decode_tokens,
    ] {
        count.get_or_insert(0);
    }
    metrics.outcome.get_or_insert_with(|| "empty".to_owned());
    metrics
}

fn ending(last: Option<TurnEnd>, error: Option<&str>) -> (Option<Outcome>, Option<Failure>) {
    let Some(end) = last else { return (None, None) };
    let (outcome, kind) = match (end.reason.as_str(), end.code.as_deref()) {
        ("completed", _) => return (Some(Outcome::Completed), None),
        ("aborted" | "interrupted", _) => (Outcome::Cancelled, FailureKind::Cancelled),
        ("max-tokens", _) => (Outcome::Failed, FailureKind::Limit),
        (_, Some("AUTH" | "MISSING_CREDENTIAL")) => (Outcome::Failed, FailureKind::Auth),
        (_, Some("RATE_LIMIT")) => (Outcome::Failed, FailureKind::RateLimit),
        ("error", _) => (Outcome::Failed, FailureKind::Provider),
        _ => (Outcome::Failed, FailureKind::Agent),
    };
    (
        Some(outcome),
        Some(Failure::new(kind, error.unwrap_or(&end.reason))),
    )
}
