//! Joining the shards of one design into the trial that it would have been unsharded.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use dsh_evidence::record::trial::{Design, Shard};
use dsh_evidence::record::{CheckStatus, Header, Kind, State, Trial, VERSION};
use dsh_evidence::store::{Entry, Lock, StoreError};
use dsh_stats::Gate;
use dsh_words::{Items, Message, TrialFact};
use serde::Deserialize;

use super::drive::base_warnings;
use super::plan::validate_gates;
use crate::Archive;
use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// Where a shard is.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum ShardSource {
    /// In this archive, by its id.
    Stored(String),
    /// In a file that holds its JSON with all its runs, or its JSON report.
    File(PathBuf),
}

impl fmt::Display for ShardSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(id) => id.fmt(formatter),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

impl Archive {
    /// Stores the merge of `shards` as a new trial, and returns it with its runs abridged.
    /// It has the shards' gates and `fail_if`. If a shard is missing, it is invalid.
    ///
    /// # Errors
    /// If a shard is of another design, or is given twice. Nothing is then stored.
    pub fn merge(&self, shards: &[ShardSource], fail_if: &[Gate]) -> Result<(Entry, Trial)> {
        validate_gates(fail_if)?;
        let (lock, header) = self.store().create(Kind::Trial)?;
        match self.merge_into(&lock, header, shards, fail_if) {
            Ok(trial) => Ok((lock.entry().clone(), trial)),
            Err(error) => {
                // If this fails too, `clean` removes what is left.
                let _ = lock.remove();
                Err(error)
            }
        }
    }

    fn merge_into(
        &self,
        lock: &Lock,
        header: Header,
        sources: &[ShardSource],
        fail_if: &[Gate],
    ) -> Result<Trial> {
        let first = sources
            .first()
            .ok_or_else(|| Error::invalid(TrialFact::NoShards))?;
        let mut merged = Trial {
            header,
            ..Trial::default()
        };
        let mut seen: BTreeMap<u32, &ShardSource> = BTreeMap::new();
        let mut count = 0;
        // One shard is in memory at a time.
        for source in sources {
            let (entry, mut trial, shard) = self.read_shard(source)?;
            if seen.is_empty() {
                count = shard.count;
                merged.header.title = trial.header.title.clone();
                // A file names a folder of the machine that ran it.
                let here = self.store().repository_nearby().filter(|_| entry.is_none());
                merged.header.repository = here.map_or_else(
                    || trial.header.repository.clone(),
                    |root| root.display().to_string(),
                );
                merged.design = trial.design.clone();
            }
            if let Some(part) = difference(&merged.design, &trial.design)
                .or((shard.count != count).then(|| TrialFact::TheirShardCount.into()))
            {
                return Err(Error::refused(TrialFact::OtherDesign {
                    source: source.to_string(),
                    first: first.to_string(),
                    part,
                }));
            }
            if let Some(twin) = seen.insert(shard.index, source) {
                return Err(Error::refused(TrialFact::ShardTwice {
                    twin: twin.to_string(),
                    source: source.to_string(),
                    shard: shard.to_string(),
                }));
            }
            for run in std::mem::take(&mut trial.runs) {
                let stored = match &entry {
                    Some(entry) => trial.load_run(entry, run.slot)?,
                    None => None,
                };
                let mut run = stored.unwrap_or(run);
                // Labels are not part of the fingerprint, and those of the first shard count.
                run.arm.clone_from(&merged.design.arms[run.slot.arm].label);
                run.save(lock)?;
                run.abridge();
                merged.put(run);
            }
            take_rest(&mut merged, trial);
        }
        let missing: Vec<_> = (1..=count)
            .filter(|index| !seen.contains_key(index))
            .map(|index| Shard { index, count })
            .collect();
        merged.warnings.extend(base_warnings(&merged.design));
        if !missing.is_empty() {
            merged.warnings.push(TrialFact::ShardsMissing {
                shards: Items::of(&missing),
            });
        }
        add_new(
            &mut merged.design.fail_if,
            fail_if.iter().map(ToString::to_string),
        );
        merged.summarize();
        merged.header.state = if merged.valid {
            State::Finished
        } else {
            State::Invalid
        };
        merged.save(lock)?;
        Ok(merged)
    }

    /// With the entry, if the runs are abridged and must be loaded from there.
    fn read_shard(&self, source: &ShardSource) -> Result<(Option<Entry>, Trial, Shard)> {
        let (entry, trial) = match source {
            ShardSource::Stored(id) => self.trial(id).map(|(entry, trial)| (Some(entry), trial))?,
            ShardSource::File(path) => (None, read_file(path)?),
        };
        let shard = trial.shard.ok_or_else(|| {
            Error::refused(TrialFact::NotAShard {
                source: source.to_string(),
            })
        })?;
        let is_sound = (1..=shard.count).contains(&shard.index)
            && u64::from(shard.count) <= trial.design.total_blocks().min(Design::MAX_RUNS.into());
        if !is_sound || (trial.valid && trial.runs.len() != trial.slots().len()) {
            return Err(Error::refused(TrialFact::ShardEdited {
                source: source.to_string(),
                shard: shard.to_string(),
            }));
        }
        Ok((entry, trial, shard))
    }
}

fn read_file(path: &Path) -> Result<Trial> {
    #[derive(Deserialize)]
    struct Outline {
        version: u32,
        /// Only a report has this.
        format: Option<String>,
    }
    #[derive(Deserialize)]
    struct Report {
        data: Trial,
    }
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| StoreError::Io {
        path: path.to_owned(),
        cause,
    })? as u64
        > MAX_FILE_BYTES
    {
        return Err(Error::refused(TrialFact::ShardTooLarge {
            path: path.display().to_string(),
        }));
    }
    let foreign = |cause: serde_json::Error| {
        Error::refused(TrialFact::NotTrialJson {
            path: path.display().to_string(),
            cause: cause.to_string(),
        })
    };
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match serde_json::from_str(&text).map_err(foreign)? {
        Outline { version, .. } if version > VERSION => Err(StoreError::Newer {
            path: path.to_owned(),
            version,
        }
        .into()),
        Outline { format: None, .. } => serde_json::from_str(&text).map_err(foreign),
        _ => Ok(serde_json::from_str::<Report>(&text).map_err(foreign)?.data),
    }
}

/// Takes over all that a shard holds besides its runs.
fn take_rest(merged: &mut Trial, mut shard: Trial) {
    let about_bases = base_warnings(&shard.design);
    shard
        .warnings
        .retain(|warning| !about_bases.contains(warning));
    add_new(&mut merged.warnings, shard.warnings.drain(..));
    add_new(&mut merged.design.fail_if, shard.design.fail_if);
    merged.design.jobs = merged.design.jobs.max(shard.design.jobs);
    merged.merged_from.push(shard.header.id);
    for (ours, theirs) in merged.design.tasks.iter_mut().zip(shard.design.tasks) {
        if ours.base_check.status == CheckStatus::NotRun && theirs.base_check != Default::default()
        {
            ours.base_check = theirs.base_check;
        }
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// The fingerprint decides; the fields only help to name the cause.
fn difference(ours: &Design, theirs: &Design) -> Option<Message> {
    if ours.arms.len() != theirs.arms.len() {
        return Some(TrialFact::TheirArmCount.into());
    }
    if ours.repeats != theirs.repeats {
        let fact = if ours.is_paired() {
            TrialFact::TheirPairCount
        } else {
            TrialFact::TheirRepeats
        };
        return Some(fact.into());
    }
    if !ours
        .tasks
        .iter()
        .map(|task| &task.name)
        .eq(theirs.tasks.iter().map(|task| &task.name))
    {
        return Some(TrialFact::TheirTasks.into());
    }
    if ours.fingerprint == theirs.fingerprint {
        return None;
    }
    let arm = (0..ours.arms.len())
        .find(|arm| ours.arms[*arm] != theirs.arms[*arm])
        .map(|arm| {
            let name = ours.arm_name(arm);
            if ours.is_paired() {
                Message::verbatim(name)
            } else {
                TrialFact::TheirArm { name }.into()
            }
        });
    let task = || {
        ours.tasks.iter().zip(&theirs.tasks).find_map(|(a, b)| {
            let task = a.name.clone();
            Some(Message::from(if a.prompt != b.prompt {
                TrialFact::TheirPrompt { task }
            } else if a.base != b.base {
                TrialFact::TheirSource { task }
            } else if a.procedure != b.procedure {
                TrialFact::TheirProcedure { task }
            } else {
                return None;
            }))
        })
    };
    Some(
        arm.or_else(task)
            .unwrap_or_else(|| TrialFact::TheirOtherInputs.into()),
    )
}
