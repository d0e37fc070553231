//! An answer as Markdown, for a terminal or the model that asked.

use std::fmt::{Display, Formatter, Result};

use super::{Advice, Design, Envelope, Finding, Located, Severity, Verdict};
use crate::contract::Text;

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Revise => "revise",
            Self::Uncertain => "uncertain",
        })
    }
}

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.pad(match self {
            Self::Blocker => "blocker",
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        })
    }
}

impl Severity {
    /// Worst first.
    pub const ALL: [Self; 4] = [Self::Blocker, Self::High, Self::Medium, Self::Low];
}

impl std::str::FromStr for Severity {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let is_it = |severity: &Self| severity.to_string().eq_ignore_ascii_case(text.trim());
        Self::ALL
            .into_iter()
            .find(is_it)
            .ok_or("choose blocker, high, medium or low")
    }
}

impl Finding {
    /// What to say after a location that is not in the workspace.
    pub(crate) fn mark(&self) -> &'static str {
        match self.located {
            None | Some(Located::Found) => "",
            Some(Located::Deleted) => " (a file that this change deletes)",
            Some(Located::NoSuchLine) => " (NOT FOUND: the file has no such line)",
            Some(Located::NoSuchFile) => {
                " (NOT FOUND: it names no file, or one that the workspace lacks)"
            }
        }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mark = self.mark();
        write!(
            f,
            "[{}] {}{mark}\nEvidence: {}\nImpact: {}\nFix: {}",
            self.severity, self.location, self.evidence, self.impact, self.minimal_action
        )
    }
}

impl Display for Envelope {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "Verdict: {}\n\n{}", self.verdict(), self.summary())?;
        match self {
            Self::Advisor(answer) => advice(f, answer)?,
            Self::Reviewer(answer) => list(f, "Findings", &answer.findings)?,
            Self::Designer(answer) => design(f, answer)?,
            Self::General(answer) => {
                list(f, "Recommendations", &answer.recommendations)?;
                list(f, "Evidence", &answer.evidence)?;
            }
        }
        list(f, "Checked", self.checked_scope())?;
        list(f, "Unknown", self.unknowns())
    }
}

fn advice(f: &mut Formatter<'_>, answer: &Advice) -> Result {
    write!(f, "\n\nRecommendation: {}", answer.recommendation)?;
    list(f, "Deciding factors", &answer.decision_factors)?;
    let options = answer.options.iter().map(|o| {
        let (pro, contra) = (joined(&o.upsides), joined(&o.downsides));
        format!(
            "{}\nFor: {pro}\nAgainst: {contra}\nChoose when: {}",
            o.option, o.when_to_choose
        )
    });
    list(f, "Options", options)?;
    list(f, "Risks", &answer.risks)?;
    list(f, "Assumptions", &answer.assumptions)?;
    list(f, "Next steps", &answer.next_steps)
}

fn design(f: &mut Formatter<'_>, answer: &Design) -> Result {
    write!(f, "\n\nShape: {}", answer.proposed_shape)?;
    let interfaces = answer.interfaces.iter().map(|i| {
        let (inputs, outputs) = (joined(&i.inputs), joined(&i.outputs));
        format!(
            "{}: {}\nTakes: {inputs}\nGives: {outputs}",
            i.name, i.responsibility
        )
    });
    list(f, "Interfaces", interfaces)?;
    list(f, "Data flow", &answer.data_flow)?;
    list(f, "Failure modes", &answer.failure_modes)?;
    let alternatives = answer.alternatives.iter().map(|a| {
        format!(
            "{}\nTrade-off: {}\nNot chosen because: {}",
            a.option, a.tradeoff, a.why_not_default
        )
    });
    list(f, "Alternatives", alternatives)?;
    write!(f, "\n\nRiskiest interface: {}", answer.risky_interface)?;
    write!(f, "\n\nReversibility: {}", answer.reversibility)?;
    list(f, "Migration", &answer.migration_steps)?;
    list(f, "Validation", &answer.validation)
}

fn joined(items: &[Text]) -> String {
    match items {
        [] => "nothing".into(),
        _ => items
            .iter()
            .map(|item| &**item)
            .collect::<Vec<_>>()
            .join("; "),
    }
}

fn list(f: &mut Formatter<'_>, title: &str, items: impl IntoIterator<Item: Display>) -> Result {
    for (index, item) in items.into_iter().enumerate() {
        if index == 0 {
            write!(f, "\n\n{title}:")?;
        }
        write!(f, "\n- {}", item.to_string().replace('\n', "\n  "))?;
    }
    Ok(())
}
