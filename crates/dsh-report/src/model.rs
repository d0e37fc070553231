//! The report as data, and the one way to make it: through the redactor.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Language, ReportError};
use dsh_evidence::record::trial::Trial;
use dsh_evidence::record::{Prompt, Round, RouteShare, Run};
use dsh_evidence::redact::Redactor;

/// The newest format of reports. Only a trial of more than two arms needs it, as it has no `pairs`.
/// Every other report still fits format 1, and says so.
pub const VERSION: u32 = 2;

pub(super) const FORMAT: &str = "dshx-report";
const HOME_PATH: &str = "home_path";

/// A round, two sessions or a trial, with secrets and home paths masked. Unknown figures are null.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Report {
    /// Always `dshx-report`.
    #[schemars(extend("const" = FORMAT))]
    format: &'static str,
    /// The format's version. Fields may be added within one version. It is 2 for a trial of more
    /// than two arms, which has no `pairs` and no `summary`, and otherwise 1.
    #[schemars(range(min = 1, max = VERSION))]
    version: u32,
    /// The release that wrote it.
    pub(super) dshx_version: &'static str,
    /// What was masked.
    pub(super) redaction: Redaction,
    #[serde(flatten)]
    pub(super) content: Content,
}

/// The part of a report that comes from outside, and is masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Content {
    /// Set if another program's export was the source.
    pub import: Option<Import>,
    /// The runs of a large trial that have figures only: no timeline, diff, reply or check output.
    pub abridged_runs: usize,
    #[serde(flatten)]
    pub subject: Subject,
}

/// What a report is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "data", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Subject {
    /// One prompt given to several candidates.
    Round(Box<Round>),
    /// Two sessions that ran on their own.
    Sessions(Box<Sessions>),
    /// Arms that each ran on the same tasks, equally often.
    Trial(Box<Trial>),
}

/// Two sessions. Differences are candidate minus baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sessions {
    /// The first one named.
    pub baseline: RecordedSession,
    /// The second one named.
    pub candidate: RecordedSession,
}

/// A session, as a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedSession {
    /// Its title, if it has one.
    pub title: String,
    /// Its first prompt.
    pub prompt: String,
    /// Its prompts, the first included, up to 500. Empty where the source kept only the first.
    #[serde(default)]
    pub prompts: Vec<Prompt>,
    /// How many it had in all; 0 where that is unknown.
    #[serde(default)]
    pub prompt_count: usize,
    /// Each model that answered, in the order of first use.
    #[serde(default)]
    pub routes: Vec<RouteShare>,
    /// The folder that it worked in.
    pub folder: String,
    /// Its agent preset.
    pub preset: Option<String>,
    /// The command of `run.check`, which only an imported session has.
    pub check: Option<String>,
    /// `run.changes` holds the edits of the `write` and `edit` tools, not those of the shell.
    /// Its lines are numbered within each edit.
    pub logged_edits: bool,
    /// What it did and took, subagents included. Its timeline leaves out the pauses between turns.
    pub run: Run,
}

/// What an imported export holds beyond our own records.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Import {
    /// The program that wrote it.
    pub tool: String,
    /// For each pair of a trial, the differences in milliseconds and in tokens; null if the pair
    /// enters no mean. Such an export has no figures of each run after the first pair.
    pub deltas: Vec<Option<[f64; 2]>>,
}

/// What was masked in a report.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Redaction {
    /// The number of masked values.
    pub total: u64,
    /// That number by kind.
    pub counts: BTreeMap<String, u64>,
    /// Why zero proves nothing.
    pub warning: &'static str,
}

impl Report {
    /// Masks `content` with `redactor`, and with every pattern rule whether it has them or not.
    /// A masked home path leaves no marker to count again, so `earlier_homes` carries those over.
    pub(super) fn masked(
        content: Content,
        redactor: &Redactor,
        earlier_homes: u64,
    ) -> Result<Self, ReportError> {
        let version = match &content.subject {
            Subject::Trial(trial) if !trial.design.is_paired() => VERSION,
            _ => 1,
        };
        let mut json = serde_json::to_value(content)?;
        // A trial's pairs repeat its runs, and are made again from the masked ones.
        if let Some(data) = json["data"].as_object_mut() {
            data.remove("pairs");
        }
        let noting = redactor.clone().with_rules().noting();
        let first = noting.mask_json(&mut json);
        // A value that was told by its name in one place may stand alone in another.
        let repeats = noting.with_noted().unwrap_or_default();
        let second = repeats.with_rules().with_any_home().mask_json(&mut json);
        let mut counts: BTreeMap<_, _> = second
            .iter()
            .map(|(kind, count)| (kind.to_owned(), count))
            .collect();
        let first_homes = first
            .iter()
            .filter(|(kind, _)| *kind == HOME_PATH)
            .map(|(_, count)| count);
        for homes in first_homes
            .chain([earlier_homes])
            .filter(|&homes| homes > 0)
        {
            let count: &mut u64 = counts.entry(HOME_PATH.to_owned()).or_default();
            *count = count.saturating_add(homes);
        }
        Ok(Self {
            format: FORMAT,
            version,
            dshx_version: env!("CARGO_PKG_VERSION"),
            redaction: Redaction {
                total: counts.values().copied().fold(0, u64::saturating_add),
                counts,
                warning: Language::English.labels().redaction_warning,
            },
            content: serde_json::from_value(json)?,
        })
    }

    /// What it is about.
    pub fn subject(&self) -> &Subject {
        &self.content.subject
    }

    /// What was masked.
    pub fn redaction(&self) -> &Redaction {
        &self.redaction
    }

    /// The JSON Schema of [`Format::Json`](super::Format::Json).
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Report).to_value()
    }
}

impl From<Subject> for Content {
    fn from(subject: Subject) -> Self {
        Self {
            import: None,
            abridged_runs: 0,
            subject,
        }
    }
}
