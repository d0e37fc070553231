//! Where the members of a panel agree and differ. Nothing is counted as a vote.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use dsh_words::Message;
use serde::{Deserialize, Serialize};

use crate::answer::{Severity, Verdict};
use crate::location::{Locator, Place};
use crate::outcome::{Consultation, Facts, Fault};

/// Findings this many lines apart, or fewer, are taken to be about one place.
const NEARBY_LINES: u64 = 3;

/// The answers of several experts, none of whom saw another's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ts",
    derive(ts_rs::TS),
    ts(rename = "ExpertPanel", optional_fields)
)]
#[non_exhaustive]
pub struct Panel {
    /// At least one member answered.
    pub ok: bool,
    /// Each member's result, in the order asked.
    pub answers: Vec<Consultation>,
    /// How the answers relate.
    pub agreement: Agreement,
    /// Why no member was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The kind of `error`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Fault>,
    #[serde(skip)]
    pub(crate) facts: Facts,
}

/// The members grouped by verdict, and their findings by place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Agreement {
    /// The members who gave each verdict.
    pub verdicts: BTreeMap<Verdict, Vec<String>>,
    /// The places with findings, those that most members raised first.
    pub places: Vec<Raised>,
}

/// A place about which members have findings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Raised {
    /// The place, as its first finding gives it.
    pub location: String,
    /// Each member who raised it, with the worst severity they gave.
    pub by: BTreeMap<String, Severity>,
}

impl Panel {
    /// A panel that was refused before any member was asked.
    pub(crate) fn refused(error: impl Into<Message>) -> Self {
        let mut facts = Facts::default();
        Self {
            error: Some(facts.keep(error)),
            facts,
            failure: Some(Fault::InvalidRequest),
            ..Self::default()
        }
    }

    pub(crate) fn new(answers: Vec<Consultation>, workspace: &Path) -> Self {
        let locator = Locator::new(workspace, &[]);
        let mut verdicts = BTreeMap::<Verdict, Vec<String>>::new();
        let mut places = Vec::<(Place, Raised)>::new();
        for answer in &answers {
            let Some(envelope) = &answer.envelope else {
                continue;
            };
            let member = member_name(answer, &answers);
            verdicts
                .entry(envelope.verdict())
                .or_default()
                .push(member.clone());
            for finding in envelope.findings() {
                let location = finding.location.to_string();
                let place = locator.locate(&location).1;
                let place = place.unwrap_or(Place {
                    path: location.clone(),
                    line: None,
                });
                let index = places.iter().position(|(known, _)| is_near(known, &place));
                let index = index.unwrap_or_else(|| {
                    places.push((
                        place,
                        Raised {
                            location,
                            by: BTreeMap::new(),
                        },
                    ));
                    places.len() - 1
                });
                let worst = places[index]
                    .1
                    .by
                    .entry(member.clone())
                    .or_insert(finding.severity);
                *worst = finding.severity.min(*worst);
            }
        }
        let mut places: Vec<Raised> = places.into_iter().map(|(_, raised)| raised).collect();
        places.sort_by_key(|raised| std::cmp::Reverse(raised.by.len()));
        let ok = answers.iter().any(|answer| answer.ok);
        Self {
            ok,
            answers,
            agreement: Agreement { verdicts, places },
            ..Self::default()
        }
    }
}

fn member_name(answer: &Consultation, all: &[Consultation]) -> String {
    let shares_role = all.iter().filter(|other| other.role == answer.role).count() > 1;
    match &answer.meta.agent {
        Some(agent) if shares_role => format!("{} on {agent}", answer.role),
        _ => answer.role.clone(),
    }
}

fn is_near(a: &Place, b: &Place) -> bool {
    a.path == b.path
        && match (a.line, b.line) {
            (Some(a), Some(b)) => a.abs_diff(b) <= NEARBY_LINES,
            (a, b) => a == b,
        }
}

impl fmt::Display for Panel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = &self.error {
            return write!(f, "No answer: {error}");
        }
        for answer in &self.answers {
            write!(f, "{answer}\n\n")?;
        }
        let Agreement { verdicts, places } = &self.agreement;
        let answered: usize = verdicts.values().map(Vec::len).sum();
        f.write_str(match (answered, verdicts.len()) {
            (0, _) => "## No member answered",
            (1, _) => "## Only one member answered",
            (_, 1) => "## The verdicts agree",
            _ => "## The verdicts differ",
        })?;
        for (verdict, members) in verdicts {
            write!(f, "\n- {verdict}: {}", members.join(", "))?;
        }
        let silent = self
            .answers
            .iter()
            .filter(|answer| answer.envelope.is_none());
        for answer in silent.filter(|_| answered > 0) {
            write!(f, "\n- no answer: {}", member_name(answer, &self.answers))?;
        }
        for Raised { location, by } in places.iter().filter(|_| answered > 1) {
            let members: Vec<String> = by
                .iter()
                .map(|(who, how)| format!("{who} ({how})"))
                .collect();
            let only = if by.len() == 1 { "only " } else { "" };
            write!(f, "\n- {location}: raised {only}by {}", members.join(", "))?;
        }
        Ok(())
    }
}
