//! The fold from events to figures.

use std::collections::HashMap;
use std::sync::Arc;

use crate::event::{Message, ToolResult};
use crate::{Event, EventKind, Metrics, Prices, Tokens};

/// Measures a run, subagents included. What its events never tell stays unknown.
#[derive(Debug, Clone)]
pub struct Meter {
    prices: Prices,
    metrics: Metrics,
    own: Session,
    subagents: HashMap<Arc<str>, Session>,
    /// The start of the agent's open turn, and the time of its last event.
    open_turn: Option<(u64, u64)>,
    known_cost_usd: f64,
    has_unpriced: bool,
}

#[derive(Debug, Clone, Default)]
struct Session {
    route: String,
    step_start_ms: Option<u64>,
    call_starts_ms: HashMap<String, u64>,
}

fn add(sum: &mut Option<u64>, amount: u64) {
    *sum = Some(sum.unwrap_or(0).saturating_add(amount));
}

impl Meter {
    /// A meter that prices tokens by `prices`.
    pub fn new(prices: Prices) -> Self {
        Self {
            prices,
            metrics: Metrics::default(),
            own: Session::default(),
            subagents: HashMap::new(),
            open_turn: None,
            known_cost_usd: 0.0,
            has_unpriced: false,
        }
    }

    /// Counts one event.
    pub fn push(&mut self, event: &Event) {
        if event.subagent.is_none() {
            self.follow_turns(event);
        }
        let (metrics, now) = (&mut self.metrics, event.time_ms);
        let session = match &event.subagent {
            Some(id) => self.subagents.entry(id.clone()).or_default(),
            None => &mut self.own,
        };
        // An agent that reports its steps reports these, so none so far means zero.
        if !matches!(
            event.kind,
            EventKind::TurnStart
                | EventKind::TurnEnd(_)
                | EventKind::Route(_)
                | EventKind::Usage(_)
        ) {
            for count in [
                &mut metrics.tool_calls,
                &mut metrics.tool_errors,
                &mut metrics.command_failures,
                &mut metrics.retries,
            ] {
                count.get_or_insert(0);
            }
        }
        match &event.kind {
            EventKind::TurnStart => add(&mut metrics.turns, 1),
            EventKind::StepStart => {
                add(&mut metrics.steps, 1);
                session.step_start_ms = Some(now);
            }
            EventKind::Route(route) => session.route.clone_from(route),
            EventKind::Retry(_) => add(&mut metrics.retries, 1),
            EventKind::Message(message) => session.time_reply(metrics, message, now),
            EventKind::ToolCall(call) => {
                add(&mut metrics.tool_calls, 1);
                // The time of a call inside `run_code` is part of that call's.
                if call.parent.is_none() {
                    session.call_starts_ms.insert(call.id.clone(), now);
                }
            }
            EventKind::ToolResult(result) => session.count_result(metrics, result, now),
            EventKind::Usage(tokens) => {
                metrics.tokens += *tokens;
                let cost = self
                    .prices
                    .get(&session.route)
                    .and_then(|price| price.cost_usd(tokens));
                self.spend(cost, tokens);
            }
            EventKind::Compaction { route, tokens } => {
                add(&mut metrics.compaction_tokens, tokens.total().unwrap_or(0));
                let price = self.prices.get(route.as_ref().unwrap_or(&session.route));
                self.spend(price.and_then(|price| price.cost_usd(tokens)), tokens);
            }
            EventKind::TurnEnd(_) | EventKind::Prompt(_) | EventKind::Title(_) => {}
        }
    }

    fn follow_turns(&mut self, event: &Event) {
        let now = event.time_ms;
        match (&event.kind, &mut self.open_turn) {
            (EventKind::TurnStart, _) => {
                self.close_turn();
                self.open_turn = Some((now, now));
                self.metrics.outcome = Some("unfinished".to_owned());
            }
            (_, Some((_, last))) => *last = now,
            _ => {}
        }
        if let EventKind::TurnEnd(end) = &event.kind {
            self.close_turn();
            self.metrics.outcome = Some(end.reason.clone());
        }
    }

    /// A turn that never ended lasts until the log's last row, even one that is no event.
    #[cfg(feature = "session")]
    pub(crate) fn extend_open_turn(&mut self, time_ms: u64) {
        self.open_turn = self.open_turn.map(|(start, _)| (start, time_ms));
    }

    fn close_turn(&mut self) {
        self.metrics.wall_ms = self.wall_ms();
        self.open_turn = None;
    }

    fn wall_ms(&self) -> Option<u64> {
        let open = self
            .open_turn
            .map(|(start, last)| last.saturating_sub(start));
        self.metrics
            .wall_ms
            .into_iter()
            .chain(open)
            .reduce(u64::saturating_add)
    }

    fn spend(&mut self, cost_usd: Option<f64>, tokens: &Tokens) {
        self.known_cost_usd += cost_usd.unwrap_or(0.0);
        if cost_usd.is_some() || tokens.total().is_some_and(|total| total > 0) {
            self.has_unpriced |= cost_usd.is_none();
            self.metrics.cost_usd = (!self.has_unpriced).then_some(self.known_cost_usd);
        }
    }

    /// The figures so far. The time and the outcome are the agent's own, as its subagents work meanwhile.
    pub fn metrics(&self) -> Metrics {
        Metrics {
            wall_ms: self.wall_ms(),
            ..self.metrics.clone()
        }
    }

    /// The cost of the tokens that have a price.
    pub fn known_cost_usd(&self) -> f64 {
        self.known_cost_usd
    }
}

impl Session {
    fn time_reply(&mut self, metrics: &mut Metrics, message: &Message, now: u64) {
        let Some(start) = self.step_start_ms.take() else {
            return;
        };
        add(&mut metrics.llm_ms, now.saturating_sub(start));
        let Some(first) = message.first_token_ms else {
            return;
        };
        add(&mut metrics.ttft_ms, first.saturating_sub(start));
        add(&mut metrics.ttft_steps, 1);
        if let Some(tokens) = message.output_tokens {
            add(&mut metrics.decode_ms, now.saturating_sub(first));
            add(&mut metrics.decode_tokens, tokens);
        }
    }

    fn count_result(&mut self, metrics: &mut Metrics, result: &ToolResult, now: u64) {
        add(&mut metrics.tool_errors, result.is_error.into());
        add(&mut metrics.command_failures, result.command_failed.into());
        if let Some(start) = self.call_starts_ms.remove(&result.id) {
            add(&mut metrics.tool_ms, now.saturating_sub(start));
        }
    }
}
