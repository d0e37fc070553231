//! What is known of one working agent. It survives a restart.

use dsh_evidence::{Event, EventKind};
use serde::{Deserialize, Serialize};

use super::obligations::Obligations;
use super::{Review, StepMark};
use crate::score::outcome::Outcome;
use crate::shell::Purpose;
use crate::{Alarm, Reason, Scorer, Signal};

/// How many minor remarks wait for the next step.
const MAX_NITS: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Watch {
    pub scorer: Scorer,
    pub obligations: Obligations,
    pub turn: u64,
    /// When its first and its latest turn began, which a branch of the chat shares.
    pub first_turn_ms: Option<u64>,
    pub last_turn_ms: Option<u64>,
    /// It began as a copy of another chat's.
    pub is_inherited: bool,
    /// Its latest tool call or reply.
    #[serde(skip)]
    pub step: Option<StepMark>,
    /// How many requests the user has made.
    pub requests: u32,
    /// Stands in for the workspace's fingerprint outside a repository.
    pub edits: u32,
    /// Raised since the last model request.
    pub alarm: Option<Alarm>,
    /// The tool call after which the last consultation began.
    pub consulted_at: Option<u32>,
    pub nits: Vec<String>,
    /// The profile of its first consultation.
    pub profile: Option<String>,
    pub task: Task,
}

/// What lasts until the user's next request.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Task {
    /// Whether there is work, or a fix, that no review has seen.
    pub needs_review: bool,
    /// How often a review has sent the agent back.
    pub sent_back: u32,
    /// The workspace as the completion review let it through.
    pub delivered: Option<String>,
    /// The last alarm that was answered, and the workspace then.
    pub answered: Option<(Vec<Reason>, String)>,
}

impl Watch {
    pub fn observe(&mut self, event: &Event) {
        let finished = self.scorer.observe(event);
        let time_ms = event.time_ms;
        match (&event.kind, finished) {
            (EventKind::TurnStart, _) => {
                self.first_turn_ms.get_or_insert(time_ms);
                self.last_turn_ms = Some(time_ms);
            }
            (EventKind::Message(_), _) => {
                self.step = Some(StepMark {
                    time_ms,
                    call: None,
                })
            }
            (EventKind::ToolCall(call), _) if call.parent.is_none() => {
                let call = Some(call.id.clone());
                self.step = Some(StepMark { time_ms, call });
            }
            (EventKind::Prompt(_), _) => {
                self.requests += 1;
                // Work that a new message interrupts is still unreviewed.
                self.task = Task {
                    needs_review: self.task.needs_review,
                    ..Task::default()
                };
                self.obligations.start_task();
            }
            (EventKind::ToolResult(result), Some(finished)) => {
                self.obligations
                    .observe(&result.id, &finished, &result.output);
                let action = &finished.action;
                if !action.is_bookkeeping
                    && !matches!(finished.outcome, Outcome::Denied | Outcome::Refused)
                {
                    self.task.needs_review |= action.purpose >= Purpose::Edit;
                    self.edits += u32::from(!action.changes.is_empty());
                }
                self.alarm = finished.alarm.or(self.alarm.take());
            }
            _ => {}
        }
    }

    pub fn is_cooling_down(&self, cooldown_steps: u32) -> bool {
        self.consulted_at
            .is_some_and(|at| self.scorer.steps().saturating_sub(at) < cooldown_steps)
    }

    /// Asking again about the same problem in the same workspace would get the same answer.
    pub fn has_answered(&self, alarm: &Alarm, workspace: &str) -> bool {
        let is_same = |old: &Reason, new: &Reason| {
            old.subject == new.subject
                || old.signal == new.signal
                    && matches!(
                        new.signal,
                        Signal::Cycle | Signal::Variation | Signal::Reread | Signal::Timeout
                    )
        };
        self.task.answered.as_ref().is_some_and(|(reasons, then)| {
            then == workspace
                && alarm
                    .reasons
                    .first()
                    .is_some_and(|new| reasons.iter().any(|old| is_same(old, new)))
        })
    }

    pub fn add_nit(&mut self, nit: String) {
        if self.nits.len() >= MAX_NITS {
            self.nits.remove(0);
        }
        self.nits.push(nit);
    }
}

impl Task {
    /// What comes of a review. Only sending the agent back leads to another for this workspace.
    pub fn judge(
        &mut self,
        has_verdict: bool,
        objects: bool,
        rounds: u32,
        workspace: String,
    ) -> Review {
        if objects && self.sent_back < rounds {
            self.sent_back += 1;
            self.needs_review = true;
            return Review::SentBack;
        }
        self.delivered = Some(workspace);
        match (has_verdict, objects) {
            (false, _) => Review::Unreviewed,
            (true, true) => Review::Unresolved,
            (true, false) => Review::Passed,
        }
    }
}
