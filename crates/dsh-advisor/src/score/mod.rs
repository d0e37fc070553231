//! The stuck score: a deterministic fold over one agent's events.

pub(crate) mod action;
mod fingerprint;
mod history;
mod input;
pub(crate) mod outcome;
mod reads;
mod reason;
mod weights;
pub(crate) mod wording;

use std::collections::VecDeque;

use dsh_evidence::event::{Event, EventKind, ToolCall, ToolResult};
use dsh_evidence::text::without_colours;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use action::Action;
use fingerprint::Hash;
use history::History;
use outcome::Outcome;
pub use reason::{Reason, Signal};
pub use weights::Weights;

/// The most calls that can wait for their results. Beyond it the oldest is forgotten.
const MAX_PENDING: usize = 64;

/// The score has reached its threshold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Alarm {
    /// The tool call that raised it, counted from 1.
    pub step: u32,
    /// The points of the worst loop.
    pub score: u32,
    /// The loops going on, worst first.
    pub reasons: Vec<Reason>,
}

/// Watches one agent for loops, in bounded memory.
///
/// The score is that of the worst single loop, so unrelated troubles never add up to an alarm.
/// An alarm starts the count afresh. A scorer can be saved and restored with serde.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scorer {
    weights: Weights,
    steps: u32,
    history: History,
    #[serde(skip)]
    pending: VecDeque<Pending>,
}

#[derive(Clone, Debug)]
struct Pending {
    id: u64,
    step: u32,
    action: Action,
    /// A `run_code` call is scored by the calls it makes.
    has_inner_calls: bool,
}

/// A finished call, as the score understood it.
#[cfg_attr(not(feature = "consult"), expect(dead_code))]
pub(crate) struct Finished {
    pub action: Action,
    pub outcome: Outcome,
    /// The points of the worst loop that it closes.
    pub points: u32,
    pub alarm: Option<Alarm>,
}

impl Scorer {
    /// A scorer that has seen nothing.
    pub fn new(weights: Weights) -> Self {
        Scorer {
            weights,
            ..Scorer::default()
        }
    }

    /// Takes the next event. Those of subagents are skipped: give each its own scorer.
    pub fn push(&mut self, event: &Event) -> Option<Alarm> {
        self.observe(event)?.alarm
    }

    /// The points of the worst loop that is still going on.
    pub fn score(&self) -> u32 {
        self.reasons().first().map_or(0, |reason| reason.points)
    }

    /// The loops that are still going on, worst first.
    pub fn reasons(&self) -> Vec<Reason> {
        self.history.reasons(self.steps, &self.weights)
    }

    /// How many tool calls it has seen.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Scores the calls to come by other weights.
    pub fn set_weights(&mut self, weights: Weights) {
        self.weights = weights;
    }

    pub(crate) fn observe(&mut self, event: &Event) -> Option<Finished> {
        match &event.kind {
            _ if event.subagent.is_some() => {}
            EventKind::Prompt(_) => self.history.note_news(self.steps + 1),
            EventKind::ToolCall(call) => self.begin(call),
            EventKind::ToolResult(result) => return self.finish(result),
            _ => {}
        }
        None
    }

    fn begin(&mut self, call: &ToolCall) {
        self.steps = self.steps.saturating_add(1);
        let parent = call.parent.as_deref().map(Hash::of);
        if let Some(outer) = self
            .pending
            .iter_mut()
            .find(|pending| Some(pending.id) == parent)
        {
            outer.has_inner_calls = true;
        }
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        let action = Action::new(&call.name, &call.arguments);
        self.pending.push_back(Pending {
            id: Hash::of(&call.id),
            step: self.steps,
            action,
            has_inner_calls: false,
        });
    }

    fn finish(&mut self, result: &ToolResult) -> Option<Finished> {
        let id = Hash::of(&result.id);
        let at = self.pending.iter().rposition(|pending| pending.id == id)?;
        let Pending {
            step,
            action,
            has_inner_calls,
            ..
        } = self.pending.remove(at)?;
        let output = without_colours(&result.output);
        let outcome = Outcome::of(&action, result, &output);
        let (mut points, mut alarm) = (0, None);
        match outcome {
            _ if has_inner_calls || action.is_bookkeeping => {}
            Outcome::Denied => {}
            Outcome::Waiting => self.history.note_news(step),
            _ => {
                points = self
                    .history
                    .add(step, &action, outcome, &output, &self.weights);
                if points >= self.weights.threshold.get() {
                    let reasons = self.history.reasons(step, &self.weights);
                    alarm = Some(Alarm {
                        step,
                        score: points,
                        reasons,
                    });
                    self.history = History::default();
                }
            }
        }
        Some(Finished {
            action,
            outcome,
            points,
            alarm,
        })
    }
}
