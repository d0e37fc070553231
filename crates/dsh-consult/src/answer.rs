//! The four kinds of answer. The doc comments of their fields reach the model in the schema.

mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contract::{self, Contract, Text, Violation};

/// Whether a finding's location exists in the workspace, from best to worst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Located {
    /// The file is there, and so is the line if one was given.
    Found,
    /// The change under review deletes that file.
    Deleted,
    /// The file is shorter than that.
    NoSuchLine,
    /// The location names no file, or one that the workspace lacks.
    NoSuchFile,
}

/// Which contract a role answers under.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OutputKind {
    /// [`Advice`]: a decision between options.
    Advisor,
    /// [`Review`]: findings in a change.
    Reviewer,
    /// [`Design`]: the shape of something not yet built.
    Designer,
    /// [`General`]: recommendations with evidence.
    #[default]
    General,
}

impl OutputKind {
    /// The name used in settings and results.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Advisor => "advisor",
            Self::Reviewer => "reviewer",
            Self::Designer => "designer",
            Self::General => "general",
        }
    }

    /// The JSON Schema of an answer of this kind.
    pub fn schema(self) -> Value {
        match self {
            Self::Advisor => contract::schema::<Advice>(),
            Self::Reviewer => contract::schema::<Review>(),
            Self::Designer => contract::schema::<Design>(),
            Self::General => contract::schema::<General>(),
        }
    }

    /// Validates a model's reply.
    pub fn parse(self, reply: &str) -> Result<Envelope, Violation> {
        match self {
            Self::Advisor => contract::parse(reply).map(Envelope::Advisor),
            Self::Reviewer => contract::parse(reply).map(Envelope::Reviewer),
            Self::Designer => contract::parse(reply).map(Envelope::Designer),
            Self::General => contract::parse(reply).map(Envelope::General),
        }
    }
}

/// A validated answer. `Display` writes it as Markdown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Envelope {
    /// A decision between options.
    Advisor(Advice),
    /// Findings in a change.
    Reviewer(Review),
    /// The shape of something not yet built.
    Designer(Design),
    /// Recommendations with evidence.
    General(General),
}

/// Reads a field that every kind of answer has.
macro_rules! common {
    ($envelope:expr, $field:ident) => {
        match $envelope {
            Envelope::Advisor(answer) => &answer.$field,
            Envelope::Reviewer(answer) => &answer.$field,
            Envelope::Designer(answer) => &answer.$field,
            Envelope::General(answer) => &answer.$field,
        }
    };
}

impl Envelope {
    /// The expert's verdict.
    pub fn verdict(&self) -> Verdict {
        *common!(self, verdict)
    }

    /// The answer in brief.
    pub fn summary(&self) -> &str {
        common!(self, summary)
    }

    /// What the expert looked at.
    pub fn checked_scope(&self) -> &[Text] {
        common!(self, checked_scope)
    }

    /// What the expert could not establish.
    pub fn unknowns(&self) -> &[Text] {
        common!(self, unknowns)
    }

    /// A review's findings; none for the other kinds.
    pub fn findings(&self) -> &[Finding] {
        match self {
            Self::Reviewer(review) => &review.findings,
            _ => &[],
        }
    }
}

/// pass: go ahead as it is. revise: change something first. uncertain: the evidence does not tell.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ExpertVerdict"))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Go ahead as it is.
    Pass,
    /// Change something first.
    Revise,
    /// The evidence does not tell.
    Uncertain,
}

/// Declares a closed object of a contract.
macro_rules! object {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    };
}

/// Declares an answer: the fields that all kinds share, around its own.
macro_rules! answer {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        object!($(#[$meta])* $name {
            /// pass: go ahead as it is. revise: change something first. uncertain: cannot tell.
            pub verdict: Verdict,
            /// The answer in one to three sentences.
            pub summary: Text,
            $($fields)*
            /// The files and evidence that were really examined.
            pub checked_scope: Vec<Text>,
            /// What could not be established. At least one item if the verdict is uncertain.
            pub unknowns: Vec<Text>,
        });
    };
}

answer!(
    /// A decision between options.
    Advice {
        /// The one course to take.
        pub recommendation: Text,
        /// What the decision turns on.
        #[schemars(length(min = 1))]
        pub decision_factors: Vec<Text>,
        /// The options weighed, the recommended one included.
        #[schemars(length(min = 1))]
        pub options: Vec<Choice>,
        /// What could go wrong with the recommendation.
        pub risks: Vec<Text>,
        /// What was taken as given.
        pub assumptions: Vec<Text>,
        /// What to do now, in order.
        #[schemars(length(min = 1))]
        pub next_steps: Vec<Text>,
    }
);

object!(
    /// One option of a decision.
    Choice {
        /// The option.
        pub option: Text,
        /// What speaks for it.
        #[schemars(length(min = 1))]
        pub upsides: Vec<Text>,
        /// What speaks against it.
        #[schemars(length(min = 1))]
        pub downsides: Vec<Text>,
        /// The circumstances in which it is best.
        pub when_to_choose: Text,
    }
);

answer!(
    /// Findings in a change.
    Review {
        /// Defects, worst first. At least one if the verdict is revise, none if it is pass.
        pub findings: Vec<Finding>,
    }
);

object!(
    /// One defect.
    Finding {
        /// How much it matters.
        pub severity: Severity,
        /// PATH:LINE, with the path relative to the workspace.
        pub location: Text,
        /// The code or output that shows it.
        pub evidence: Text,
        /// What goes wrong, and for whom.
        pub impact: Text,
        /// The smallest change that mends it.
        pub minimal_action: Text,
        /// Whether the location exists. dshx sets this; the model cannot.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(skip)]
        #[cfg_attr(feature = "ts", ts(optional))]
        pub located: Option<Located>,
    }
);

/// How much a finding matters.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "FindingSeverity"))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Must not ship.
    Blocker,
    /// Wrong in ordinary use.
    High,
    /// Wrong in rare cases.
    Medium,
    /// Minor.
    Low,
}

answer!(
    /// The shape of something not yet built.
    Design {
        /// The structure to build.
        pub proposed_shape: Text,
        /// Its parts.
        #[schemars(length(min = 1))]
        pub interfaces: Vec<Interface>,
        /// How data moves through them, step by step.
        #[schemars(length(min = 1))]
        pub data_flow: Vec<Text>,
        /// How it can fail, and what happens then.
        #[schemars(length(min = 1))]
        pub failure_modes: Vec<Text>,
        /// Other shapes that were considered.
        #[schemars(length(min = 1))]
        pub alternatives: Vec<Alternative>,
        /// The interface most likely to be wrong, and why.
        pub risky_interface: Text,
        /// What it would take to back out.
        pub reversibility: Text,
        /// How to get there from the present code.
        pub migration_steps: Vec<Text>,
        /// How to show that it works.
        #[schemars(length(min = 1))]
        pub validation: Vec<Text>,
    }
);

object!(
    /// One part of a design.
    Interface {
        /// Its name.
        pub name: Text,
        /// Its one job.
        pub responsibility: Text,
        /// What it takes.
        pub inputs: Vec<Text>,
        /// What it gives.
        pub outputs: Vec<Text>,
    }
);

object!(
    /// A shape that was not chosen.
    Alternative {
        /// The other shape.
        pub option: Text,
        /// What it gains and gives up.
        pub tradeoff: Text,
        /// Why it is not the proposal.
        pub why_not_default: Text,
    }
);

answer!(
    /// Recommendations with evidence.
    General {
        /// What to do, most important first.
        #[schemars(length(min = 1))]
        pub recommendations: Vec<Text>,
        /// What they rest on.
        pub evidence: Vec<Text>,
    }
);

fn doubts_are_named(verdict: Verdict, unknowns: &[Text]) -> Result<(), String> {
    if verdict == Verdict::Uncertain && unknowns.is_empty() {
        return Err("the verdict uncertain needs at least one item in unknowns".into());
    }
    Ok(())
}

impl Contract for Advice {
    fn check(&self) -> Result<(), String> {
        doubts_are_named(self.verdict, &self.unknowns)
    }
}

impl Contract for Design {
    fn check(&self) -> Result<(), String> {
        doubts_are_named(self.verdict, &self.unknowns)
    }
}

impl Contract for General {
    fn check(&self) -> Result<(), String> {
        doubts_are_named(self.verdict, &self.unknowns)
    }
}

impl Contract for Review {
    // Role prompts taken over from dsh-capability-optimizer may still ask for these two.
    fn upgrade(answer: &mut Value) {
        let findings = answer.get_mut("findings").and_then(Value::as_array_mut);
        for finding in findings
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            if finding
                .get("severity")
                .is_some_and(|severity| severity == "nit")
            {
                finding.insert("severity".into(), "low".into());
            }
            let confidence = finding.get("confidence").and_then(Value::as_f64);
            if confidence.is_some_and(|confidence| (0.0..=1.0).contains(&confidence)) {
                finding.remove("confidence");
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        match (self.verdict, self.findings.is_empty()) {
            (Verdict::Revise, true) => Err("the verdict revise needs at least one finding".into()),
            (Verdict::Pass, false) => Err("the verdict pass allows no findings".into()),
            _ => doubts_are_named(self.verdict, &self.unknowns),
        }
    }
}
