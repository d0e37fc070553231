//! What the advisor hands back.

use dsh_consult::contract::{self, Contract, Text};
use dsh_evidence::redact::Redactor;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::word;

const MAX_BYTES: usize = 16 << 10;

/// How much a verdict matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorSeverity"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is wrong.
    None,
    /// A remark that can wait.
    Nit,
    /// The agent should change course.
    Concern,
    /// The agent must not go on as it is.
    Blocker,
}

/// The advisor's answer. Prose is never one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorVerdict"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AdvisorVerdict {
    /// `concern` and `blocker` redirect the agent; `none` is not shown to it.
    pub severity: Severity,
    /// In a few words, what should happen, such as "change approach" or "ready".
    pub disposition: String,
    /// The finding, in a sentence or two.
    pub summary: Text,
    /// Why it is so.
    pub diagnosis: String,
    /// What to do, in order.
    pub next_actions: Vec<String>,
    /// What the finding rests on.
    pub evidence_used: Vec<Evidence>,
    /// What was taken for granted.
    pub assumptions: Vec<String>,
    /// The one thing to do first.
    pub recommended_next_action: String,
    /// How to see that it worked.
    pub validation_plan: Vec<String>,
    /// Whether more must be known before acting.
    pub needs_more_evidence: bool,
    /// From 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// Changes that the advisor itself made; empty unless it was given tools for that.
    pub changes_made: Vec<ChangeMade>,
}

/// Something that the advisor looked at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorEvidence"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Evidence {
    /// Such as file, diff or output.
    pub kind: String,
    /// Such as a path and line.
    pub reference: String,
}

/// An edit by the advisor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorChange"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChangeMade {
    /// The files changed.
    pub paths: Vec<String>,
    /// Why.
    pub reason: String,
    /// How the change was checked.
    pub validation: Vec<String>,
}

impl Contract for AdvisorVerdict {}

impl AdvisorVerdict {
    /// Checks, bounds and masks the arguments of `advisor_verdict`. The error is for the advisor.
    pub(super) fn accept(mut arguments: Value, redactor: &Redactor) -> Result<Self, String> {
        let fits = |arguments: &Value| arguments.to_string().len() <= MAX_BYTES;
        // Masking can lengthen it, and is not worth doing on something huge.
        if fits(&arguments) {
            redactor.mask_json(&mut arguments);
        }
        if !fits(&arguments) {
            return Err("The verdict is over 16 KB. Send a shorter one.".into());
        }
        contract::from_value(arguments)
            .map_err(|violation| format!("The verdict was not accepted: {violation}"))
    }

    /// The verdict as the agent reads it, without empty parts.
    pub(super) fn text(&self) -> String {
        let mut text = format!(
            "{} ({}): {}\n",
            word(&self.severity),
            self.disposition,
            self.summary
        );
        let changes = self
            .changes_made
            .iter()
            .map(|change| format!("{}: {}", change.paths.join(", "), change.reason));
        let parts = [
            ("Diagnosis", vec![self.diagnosis.clone()]),
            ("Do first", vec![self.recommended_next_action.clone()]),
            ("Next", self.next_actions.clone()),
            ("Check", self.validation_plan.clone()),
            ("Assumed", self.assumptions.clone()),
            (
                "Seen in",
                self.evidence_used
                    .iter()
                    .map(|seen| seen.reference.clone())
                    .collect(),
            ),
            ("The advisor changed", changes.collect()),
        ];
        for (title, items) in parts {
            text.extend(
                items
                    .iter()
                    .filter(|item| !item.trim().is_empty())
                    .map(|item| format!("{title}: {item}\n")),
            );
        }
        let doubt = if self.needs_more_evidence {
            "; more evidence is needed"
        } else {
            ""
        };
        format!("{text}Confidence: {}{doubt}", self.confidence)
    }
}
