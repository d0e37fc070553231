//! Reports from records, sessions and files.

use std::io::Read;

use serde::Deserialize;
use serde_json::Value;

use super::model::{Content, FORMAT};
use super::{Report, ReportError, Subject, VERSION, import};
use dsh_evidence::record::trial::{Block, Measure, Trial};
use dsh_evidence::record::{self, Kind, Round};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Entry;

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
/// Once a trial's evidence passes this size, its further runs keep their figures only.
const TRIAL_EVIDENCE_BYTES: usize = 16 << 20;
/// Each diff line is an element of the page, so short ones cost far more than their bytes.
const TRIAL_DIFF_LINES: usize = 200_000;

impl Report {
    /// The report of a round.
    pub fn of_round(round: Round, redactor: &Redactor) -> Result<Self, ReportError> {
        Self::masked(Subject::Round(round.into()).into(), redactor, 0)
    }

    /// The report of a trial, with all the evidence that `trial` holds.
    pub fn of_trial(trial: Trial, redactor: &Redactor) -> Result<Self, ReportError> {
        Self::masked(Subject::Trial(trial.into()).into(), redactor, 0)
    }

    /// The report of a stored round or trial, as far as it has come.
    ///
    /// A trial keeps about 16 MiB of timelines, diffs and output, or 200,000 diff lines,
    /// first those of the blocks whose arms disagree. Every run keeps its figures.
    pub fn of_stored(entry: &Entry, redactor: &Redactor) -> Result<Self, ReportError> {
        match entry.kind() {
            Kind::Round => {
                let header = entry.header()?;
                Self::of_round(
                    Round {
                        header,
                        ..entry.load()?
                    },
                    redactor,
                )
            }
            Kind::Trial => Self::masked(bounded_trial(entry)?, redactor, 0),
        }
    }

    /// Reads our own JSON of a report, round or trial, or a schema-2 export of `dsh-plugin-compare`.
    pub fn from_json(input: impl Read, redactor: &Redactor) -> Result<Self, ReportError> {
        let mut bytes = Vec::new();
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReportError::TooLarge);
        }
        let json = encoding_rs::UTF_8.decode(&bytes).0;
        // Only the labels are kept until the file is known: a tree of any JSON takes 40 times its size.
        let labels: Labels = match serde_json::from_str(&json) {
            Err(error) if error.is_data() => return Err(ReportError::Foreign),
            labels => labels?,
        };
        if labels.schema_version.is_some() {
            require_version(labels.schema_version, import::TOOL, 2..=2)?;
            return Self::masked(import::read(serde_json::from_str(&json)?)?, redactor, 0);
        }
        if labels.format.as_deref() == Some(FORMAT) {
            require_version(labels.version, "dshx report", 1..=VERSION)?;
            let json: Value = serde_json::from_str(&json)?;
            let homes = json["redaction"]["counts"]["home_path"]
                .as_u64()
                .unwrap_or(0);
            return Self::masked(serde_json::from_value(json)?, redactor, homes);
        }
        let kind = serde_json::from_value(labels.kind.into()).map_err(|_| ReportError::Foreign)?;
        require_version(labels.version, "dshx record", 1..=record::VERSION)?;
        match kind {
            Kind::Round => Self::of_round(serde_json::from_str(&json)?, redactor),
            Kind::Trial => Self::of_trial(serde_json::from_str(&json)?, redactor),
        }
    }
}

/// The fields by which a file says what it is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Labels {
    schema_version: Option<u64>,
    format: Option<String>,
    kind: Option<String>,
    version: Option<u64>,
}

fn require_version(
    version: Option<u64>,
    tool: &'static str,
    known: std::ops::RangeInclusive<u32>,
) -> Result<(), ReportError> {
    let version = version.ok_or(ReportError::Foreign)?;
    if u32::try_from(version).is_ok_and(|version| known.contains(&version)) {
        return Ok(());
    }
    let known = u64::from(*known.end());
    Err(ReportError::Version {
        tool,
        version,
        known,
    })
}

fn bounded_trial(entry: &Entry) -> Result<Content, ReportError> {
    let mut trial = Trial::load_brief(entry)?;
    let mut blocks = trial.blocks();
    let arms_agree = |block: &Block<'_>| {
        let first = block.value(0, Measure::Check);
        let mut others = 1..trial.design.arms.len();
        first.is_some() && others.all(|arm| block.value(arm, Measure::Check) == first)
    };
    blocks.sort_by_key(arms_agree);
    let (mut size, mut diff_lines, mut abridged_runs) = (0, 0, 0);
    let mut with_evidence = Vec::new();
    for block in blocks {
        if size >= TRIAL_EVIDENCE_BYTES || diff_lines >= TRIAL_DIFF_LINES {
            abridged_runs += block.runs().len();
            continue;
        }
        for made in trial.load_runs(entry, block.runs())? {
            size += serde_json::to_vec(&made)?.len();
            diff_lines += made.run.changes.diff.lines().count();
            with_evidence.push(made);
        }
    }
    for made in with_evidence {
        trial.put(made);
    }
    // A running trial may have saved a run since the summary was made.
    trial.summarize();
    Ok(Content {
        abridged_runs,
        ..Subject::Trial(trial.into()).into()
    })
}
