//! Failed checks that no later pass has answered.

use std::collections::VecDeque;

use dsh_consult::contract::Contract;
use dsh_consult::packet::fence;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::score::Finished;
use crate::score::action::label;
use crate::score::outcome::Outcome;
use crate::score::wording::Wording;
use crate::shell::Check;

const MAX_ITEMS: usize = 32;
const MAX_REMINDERS: u32 = 3;

/// Where an item stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ts",
    derive(ts_rs::TS),
    ts(rename = "AdvisorObligationState")
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObligationState {
    /// Its check failed when it last ran.
    Failing,
    /// Its check passed, but files have changed since.
    Reopened,
    /// Its check passes, but the claim that it contradicted is not corrected.
    Uncorrected,
    /// Its check passes.
    Closed,
}

/// A check that failed, or a claim that a check contradicted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorObligation"))]
#[non_exhaustive]
pub struct Obligation {
    /// Its id, such as `o1`.
    pub id: String,
    /// The check.
    pub check: String,
    /// What went wrong.
    pub summary: String,
    /// Where it stands.
    pub state: ObligationState,
    /// The claim that the agent registered.
    pub claim_id: Option<String>,
    /// Why the agent leaves it open. This never closes it.
    pub disposition: Option<String>,
    /// How the claim was corrected.
    pub correction: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Item {
    shown: Obligation,
    check: Check,
    /// Whether it came up under the user's latest request.
    is_current: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Obligations {
    items: Vec<Item>,
    opened: u32,
    /// The latest failed calls, for `register`.
    failed_calls: VecDeque<(String, Check)>,
    reminders: u32,
    reminded_at_step: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    List,
    Register,
    Disposition,
    Correct,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Disposition {
    NotApplicable,
    AcceptRisk,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    /// `register` a claim of yours that a check contradicted; give a `disposition` for an item that you leave open; `correct` a claim.
    pub action: Action,
    /// The item, for `disposition` and `correct`.
    id: Option<String>,
    /// Your name for the claim, for `register` and `correct`.
    claim_id: Option<String>,
    /// The claim, for `register`.
    summary: Option<String>,
    /// The id of the tool call whose check failed, for `register`.
    validation_call_id: Option<String>,
    disposition: Option<Disposition>,
    /// Why, for `disposition`.
    basis: Option<String>,
    /// Where the claim was made, for `correct`.
    document: Option<String>,
    /// What you changed there, for `correct`.
    change: Option<String>,
    /// What supports the change, for `correct`.
    evidence: Option<String>,
}

impl Contract for Request {}

impl Obligations {
    pub fn all(&self) -> Vec<Obligation> {
        self.items.iter().map(|item| item.shown.clone()).collect()
    }

    /// One line for each item that is not closed.
    pub fn listing(&self) -> String {
        self.items
            .iter()
            .filter(|item| item.shown.state != ObligationState::Closed)
            .map(Item::line)
            .collect()
    }

    /// What is open stays open, but is not nagged about under another request.
    pub fn start_task(&mut self) {
        self.items.retain(|item| {
            matches!(
                item.shown.state,
                ObligationState::Failing | ObligationState::Uncorrected
            ) || item.shown.claim_id.is_some() && item.shown.state != ObligationState::Closed
        });
        self.items
            .iter_mut()
            .for_each(|item| item.is_current = false);
        self.reminders = 0;
        self.reminded_at_step = None;
    }

    pub fn observe(&mut self, call_id: &str, finished: &Finished, output: &str) {
        let Finished {
            action, outcome, ..
        } = finished;
        if matches!(outcome, Outcome::Denied | Outcome::Refused) {
            return;
        }
        if !action.changes.is_empty() {
            self.reopen();
        }
        let output = dsh_evidence::text::without_colours(output);
        let said = Wording::of(&output);
        if outcome.is_failure() {
            // Of `a && b` either may have failed, and only a pass of each clears it.
            action
                .checks
                .iter()
                .for_each(|check| self.fail(call_id, check, said.headline()));
        } else if *outcome == Outcome::Succeeded && (!action.hides_status || said.shows_pass()) {
            for item in self
                .items
                .iter_mut()
                .filter(|item| action.checks.iter().any(|check| check.covers(&item.check)))
            {
                let is_uncorrected =
                    item.shown.claim_id.is_some() && item.shown.correction.is_none();
                item.shown.state = if is_uncorrected {
                    ObligationState::Uncorrected
                } else {
                    ObligationState::Closed
                };
            }
        }
    }

    /// Files have changed, so earlier passes prove nothing.
    pub fn reopen(&mut self) {
        for item in self
            .items
            .iter_mut()
            .filter(|item| item.shown.state != ObligationState::Failing)
        {
            item.shown.state = ObligationState::Reopened;
        }
    }

    fn fail(&mut self, call_id: &str, check: &Check, summary: &str) {
        if self.failed_calls.len() == MAX_ITEMS {
            self.failed_calls.pop_front();
        }
        self.failed_calls
            .push_back((call_id.to_owned(), check.clone()));
        let mut is_known = false;
        for item in self
            .items
            .iter_mut()
            .filter(|item| item.check.covers(check) && check.covers(&item.check))
        {
            item.shown.state = ObligationState::Failing;
            item.is_current = true;
            if item.shown.claim_id.is_none() {
                item.shown.summary = label(summary);
                is_known = true;
            }
        }
        if !is_known {
            self.open(check.clone(), summary, None);
        }
    }

    fn open(&mut self, check: Check, summary: &str, claim_id: Option<String>) -> &str {
        if self.items.len() == MAX_ITEMS {
            let closed = self
                .items
                .iter()
                .position(|item| item.shown.state == ObligationState::Closed);
            self.items.remove(closed.unwrap_or(0));
        }
        self.opened += 1;
        let shown = Obligation {
            id: format!("o{}", self.opened),
            check: label(&check.to_string()),
            summary: label(summary),
            state: ObligationState::Failing,
            claim_id,
            disposition: None,
            correction: None,
        };
        &self
            .items
            .push_mut(Item {
                shown,
                check,
                is_current: true,
            })
            .shown
            .id
    }

    /// What to tell an agent that is about to finish at `step`, if anything.
    pub fn reminder(&mut self, step: u32) -> Option<String> {
        let due = self.items.iter().filter(|item| {
            item.is_current
                && item.shown.state != ObligationState::Closed
                && item.shown.disposition.is_none()
        });
        let listing: String = due.map(Item::line).collect();
        if listing.is_empty() || self.reminders >= MAX_REMINDERS {
            return None;
        }
        // An agent that did nothing about the last reminder will not act on a copy of it.
        self.reminders = if self.reminded_at_step.replace(step) == Some(step) {
            MAX_REMINDERS
        } else {
            self.reminders + 1
        };
        let request = if self.reminders == MAX_REMINDERS {
            "This is the last reminder: tell the user plainly, in your final answer, that these are still open."
        } else {
            "Make each check pass, or say with advisor_obligation why it stays open."
        };
        Some(format!(
            "These items are still open:\n{}\n{request}",
            fence(&listing)
        ))
    }

    /// Serves the tool. Either way the text is for the model.
    pub fn apply(&mut self, request: Request) -> Result<String, String> {
        let need = |name: &str, field: &Option<String>| {
            field
                .as_deref()
                .filter(|text| !text.trim().is_empty())
                .map(label)
                .ok_or(format!("`{name}` is required for this action."))
        };
        match request.action {
            Action::List => Ok(format!("Open items: {}.", self.listing().lines().count())),
            Action::Register => {
                let (claim, summary) = (
                    need("claim_id", &request.claim_id)?,
                    need("summary", &request.summary)?,
                );
                let call = need("validation_call_id", &request.validation_call_id)?;
                if self
                    .items
                    .iter()
                    .any(|item| item.shown.claim_id.as_ref() == Some(&claim))
                {
                    return Err(format!("The claim `{claim}` is already registered."));
                }
                let Some((_, check)) = self
                    .failed_calls
                    .iter()
                    .rfind(|(id, _)| *id == call)
                    .cloned()
                else {
                    let calls: Vec<_> = self
                        .failed_calls
                        .iter()
                        .map(|(id, _)| id.as_str())
                        .collect();
                    return Err(format!(
                        "`{call}` is not a call whose check failed. These are: [{}]",
                        calls.join(", ")
                    ));
                };
                Ok(format!(
                    "Registered as {}. It needs a pass of the check and a correction.",
                    self.open(check, &summary, Some(claim))
                ))
            }
            Action::Disposition => {
                let (id, basis) = (need("id", &request.id)?, need("basis", &request.basis)?);
                let disposition = request
                    .disposition
                    .ok_or("`disposition` is required for this action.")?;
                let item = self
                    .items
                    .iter_mut()
                    .find(|item| item.shown.id == id)
                    .ok_or(format!("There is no item `{id}`."))?;
                item.shown.disposition = Some(format!("{}: {basis}", super::word(&disposition)));
                Ok("Recorded. The item stays open until its check passes, so tell the user about it.".into())
            }
            Action::Correct => {
                let claim = need("claim_id", &request.claim_id)?;
                let correction = format!(
                    "{}: {} ({})",
                    need("document", &request.document)?,
                    need("change", &request.change)?,
                    need("evidence", &request.evidence)?
                );
                let is_meant = |item: &&mut Item| {
                    item.shown.claim_id.as_ref() == Some(&claim)
                        && request.id.as_ref().is_none_or(|id| *id == item.shown.id)
                };
                let item = self.items.iter_mut().find(is_meant).ok_or(format!(
                    "No item has the claim `{claim}`; register it first."
                ))?;
                item.shown.correction = Some(correction);
                if item.shown.state == ObligationState::Uncorrected {
                    item.shown.state = ObligationState::Closed;
                }
                Ok("The correction is recorded.".into())
            }
        }
    }
}

impl Item {
    fn line(&self) -> String {
        let Obligation {
            id,
            check,
            summary,
            state,
            disposition,
            ..
        } = &self.shown;
        let state = match state {
            ObligationState::Failing => "fails",
            ObligationState::Reopened => "failed before, and has not run since the last change",
            ObligationState::Uncorrected | ObligationState::Closed => {
                "passes, but the claim is not corrected"
            }
        };
        let excuse = disposition
            .as_ref()
            .map(|text| format!(" [{text}]"))
            .unwrap_or_default();
        format!("{id}: `{check}` {state}: {summary}{excuse}\n")
    }
}
