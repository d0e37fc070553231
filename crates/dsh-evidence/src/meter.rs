//! The fold from events to figures.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Event, EventKind, Metrics, Prices, Tokens};

/// Measures a run, subagents included.
#[derive(Debug, Clone)]
pub struct Meter {
    prices: Prices,
    metrics: Metrics,
    sessions: HashMap<Option<Arc<str>>, Session>,
    known_cost_usd: f64,
    has_unpriced: bool,
}

#[derive(Debug, Clone, Default)]
struct Session {
    route: String,
    turn_clock_ms: Option<u64>,
    step_start_ms: Option<u64>,
    calls: HashMap<String, u64>,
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
            sessions: HashMap::new(),
            known_cost_usd: 0.0,
            has_unpriced: false,
        }
    }

    /// Counts one event.
    pub fn push(&mut self, event: &Event) {
        let (metrics, now) = (&mut self.metrics, event.time_ms);
        let session = self.sessions.entry(event.subagent.clone()).or_default();
        let is_root = event.subagent.is_none();
        if let Some(clock) = &mut session.turn_clock_ms {
            add(&mut metrics.wall_ms, now.saturating_sub(*clock));
            *clock = now.max(*clock);
        }
        for count in [
            &mut metrics.tool_calls,
            &mut metrics.tool_errors,
            &mut metrics.command_failures,
            &mut metrics.retries,
        ] {
            add(count, 0);
        }
        match &event.kind {
            EventKind::TurnStart => {
                add(&mut metrics.turns, 1);
                if is_root {
                    session.turn_clock_ms = Some(now);
                    metrics.outcome = Some("unfinished".into());
                }
            }
            EventKind::TurnEnd(end) if is_root => {
                session.turn_clock_ms = None;
                metrics.outcome = Some(end.reason.clone());
            }
            EventKind::StepStart => {
                add(&mut metrics.steps, 1);
                session.step_start_ms = Some(now);
            }
            EventKind::Route(route) => session.route.clone_from(route),
            EventKind::Retry(_) => add(&mut metrics.retries, 1),
            EventKind::Message(message) => {
                let Some(start) = session.step_start_ms else {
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
            EventKind::ToolCall(call) => {
                add(&mut metrics.tool_calls, 1);
                session
                    .calls
                    .extend(call.parent.is_none().then(|| (call.id.clone(), now)));
            }
            EventKind::ToolResult(result) => {
                add(&mut metrics.tool_errors, result.is_error.into());
                add(&mut metrics.command_failures, result.command_failed.into());
                add(
                    &mut metrics.tool_ms,
                    session
                        .calls
                        .remove(&result.id)
                        .map_or(0, |start| now.saturating_sub(start)),
                );
            }
            EventKind::Usage(used) => {
                let route = session.route.clone();
                self.spend(&route, used);
            }
            _ => {}
        }
    }

    fn spend(&mut self, route: &str, used: &Tokens) {
        let price = self.prices.get(route).copied().unwrap_or_default();
        let sums = &mut self.metrics.tokens;
        for (sum, count, usd) in [
            (&mut sums.input, used.input, price.input),
            (&mut sums.cached, used.cached, price.cached.or(price.input)),
            (
                &mut sums.cache_write,
                used.cache_write,
                price.cache_write.or(price.input),
            ),
            (&mut sums.output, used.output, price.output),
            (&mut sums.reasoning, used.reasoning, Some(0.0)),
        ] {
            let Some(count) = count else { continue };
            add(sum, count);
            self.known_cost_usd += usd.unwrap_or(0.0) * count as f64 / 1e6;
            self.has_unpriced |= usd.is_none();
        }
        self.metrics.cost_usd = (!self.has_unpriced).then_some(self.known_cost_usd);
    }

    /// The figures so far.
    pub fn metrics(&self) -> Metrics {
        self.metrics.clone()
    }

    /// The cost of the tokens that have a price.
    pub fn known_cost_usd(&self) -> f64 {
        self.known_cost_usd
    }
}
