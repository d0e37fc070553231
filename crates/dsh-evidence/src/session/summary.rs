//! A session's figures, and all that a report shows of it.

use std::sync::Arc;

use serde::Serialize;

use super::edits::Edits;
use super::pauses::Pauses;
use super::prompts::{Prompts, error_of};
use super::routes::Routes;
use super::{Header, Log, Result};
use crate::decoder::Detail;
use crate::record::{Phase, Prompt, RouteShare, Run};
use crate::redact::Redactor;
use crate::{Event, EventKind, Meter, Metrics, Prices, Timeline, text};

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
    /// The `PROVIDER/MODEL` that answered last or, if none did, that was asked last.
    pub route: Option<String>,
    /// Each model that answered, in the order of first use.
    pub routes: Vec<RouteShare>,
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
    /// Its prompts, the first included, up to 500.
    pub prompts: Vec<Prompt>,
    /// How many it had in all.
    pub prompt_count: usize,
    /// The session as a run, subagents included. Its changes are those of the file tools alone, and
    /// its timeline leaves out the pauses between turns. A follow-up that the user or the provider
    /// cut off does not change its outcome.
    pub run: Run,
}

impl Log {
    /// Measures the session and its subagents, in flat memory.
    pub fn summarize(&self, prices: &Prices, redactor: &Redactor) -> Result<Summary> {
        self.walk(prices, redactor, Detail::Figures, &mut |_| {})
    }

    /// Measures it too, and keeps its prompts, reply, timeline and edits.
    pub fn load(&self, prices: &Prices, redactor: &Redactor) -> Result<Session> {
        let mut timeline = Timeline::new(redactor.clone()).with_capacity(MAX_SPANS);
        let mut edits = Edits::new(self.header().cwd.as_deref().unwrap_or_default(), redactor);
        let (mut prompts, mut pauses) = (Prompts::new(redactor), Pauses::default());
        let summary = self.walk(prices, redactor, Detail::Full, &mut |event| {
            timeline.push(&event);
            pauses.push(&event);
            edits.push(&event);
            if event.subagent.is_none() {
                prompts.push(event.kind);
            }
        })?;
        let (prompts, prompt_count, ending) = prompts.finish();
        let timeline_omitted = timeline.omitted();
        let mut spans = timeline.finish();
        spans.sort_by_key(|span| span.start_ms);
        pauses.remove_from(&mut spans);
        let models = summary.own.models();
        let sessions = std::iter::once(&summary.own).chain(&summary.subagents);
        let run = Run {
            agent: models.clone().unwrap_or_default(),
            model: models,
            phase: Phase::Done,
            outcome: ending.outcome,
            failure: ending.failure,
            started_ms: Some(self.header().created_ms),
            reply: ending.reply,
            changes: edits.finish(),
            metrics: summary.total.clone(),
            timeline: spans,
            timeline_omitted,
            session_ids: sessions.map(|figures| figures.header.id.clone()).collect(),
            warnings: summary.warnings.iter().cloned().collect(),
            ..Run::default()
        };
        Ok(Session {
            prompt: prompts
                .first()
                .map(|first| first.text.clone())
                .unwrap_or_default(),
            prompts,
            prompt_count,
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
            let (mut prompt, mut routes) = (None, Routes::default());
            let ended = log.fold(detail, |mut event| {
                if let (EventKind::Prompt(text), None) = (&event.kind, &prompt) {
                    prompt = Some(text.clone());
                }
                meter.push(&event);
                routes.push(&event.kind);
                figures.note(&event.kind, redactor);
                event.subagent.clone_from(&subagent);
                total.iter_mut().for_each(|total| total.push(&event));
                each(event);
            })?;
            (figures.route, figures.routes) = routes.finish(prices);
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
    /// Every model that answered, such as `p/small + p/large`; or the one that was asked in vain.
    pub fn models(&self) -> Option<String> {
        let routes = self.routes.iter().map(|share| share.route.clone());
        routes
            .reduce(|first, next| format!("{first} + {next}"))
            .or_else(|| self.route.clone())
    }

    fn note(&mut self, event: &EventKind, redactor: &Redactor) {
        match event {
            EventKind::Title(title) => self.title = Some(title.clone()),
            EventKind::TurnStart => self.error = None,
            EventKind::TurnEnd(end) => self.error = error_of(end, redactor),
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
