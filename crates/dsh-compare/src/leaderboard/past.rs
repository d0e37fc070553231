//! The stored rounds and trials, with every run counted once.

use std::collections::HashSet;

use dsh_evidence::record::{Kind, Round, Run, Trial};
use dsh_evidence::store::{Entry, StoreError};

use super::Query;
use crate::Archive;
use crate::error::Result;

pub(crate) enum Past {
    Round(Box<Round>),
    /// Its runs are abridged.
    Trial(Box<Trial>),
}

impl Past {
    pub fn runs(&self) -> Box<dyn Iterator<Item = &Run> + '_> {
        match self {
            Self::Round(round) => Box::new(round.candidates.iter()),
            Self::Trial(trial) => Box::new(trial.runs.iter().map(|made| &made.run)),
        }
    }

    fn load(entry: &Entry) -> std::result::Result<Self, StoreError> {
        Ok(match entry.kind() {
            Kind::Round => Self::Round(entry.load()?),
            Kind::Trial => Self::Trial(Trial::load_brief(entry)?.into()),
        })
    }
}

impl Archive {
    /// Visits the records of `query`, one in memory at a time. Returns why others could not be read.
    pub(crate) fn each_past(
        &self,
        query: &Query,
        mut visit: impl FnMut(&Past),
    ) -> Result<Vec<String>> {
        let mut entries = match &query.project {
            Some(root) => self.store().newest_of(root, usize::MAX)?,
            None => self.store().entries()?,
        };
        entries.retain(|entry| {
            query
                .since_ms
                .is_none_or(|since| entry.created_ms() >= since)
                && !query.left_out.iter().any(|id| id == entry.id())
        });
        let (mut merged, mut unreadable) = (HashSet::new(), Vec::new());
        for entry in entries {
            if merged.contains(entry.id()) {
                continue;
            }
            match Past::load(&entry) {
                // A merge is newer than its shards and holds their runs, as an older merge did.
                Ok(Past::Trial(trial))
                    if trial.merged_from.iter().any(|id| merged.contains(id)) => {}
                Ok(past) => {
                    if let Past::Trial(trial) = &past {
                        merged.extend(trial.merged_from.iter().cloned());
                    }
                    visit(&past);
                }
                Err(error) => unreadable.push(error.to_string()),
            }
        }
        Ok(unreadable)
    }
}
