//! Past consultations, one private file each.

use std::fs;
use std::path::{Path, PathBuf};

use dsh_evidence::Home;
use serde::{Deserialize, Serialize};

use crate::outcome::Consultation;
use crate::state::{StateError, StateFile};

const VERSION: u32 = 1;

/// A stored consultation. Its texts are masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Past {
    /// Its id.
    pub id: String,
    /// When it ended, in milliseconds since the Unix epoch.
    pub time_ms: u64,
    /// The folder that the expert could read.
    pub workspace: String,
    /// The DSH session that asked.
    pub session: Option<String>,
    /// The start of the question.
    pub question: String,
    /// What came of it.
    pub result: Consultation,
}

/// The newest consultations, with totals over all of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Listing {
    /// The newest ones, newest first.
    pub consultations: Vec<Past>,
    /// How many there are in all.
    pub count: usize,
    /// US dollars over those whose cost is known; `None` if there is no such one.
    pub total_cost_usd: Option<f64>,
    /// How many have no known cost.
    pub unpriced: usize,
    /// The files that could not be read.
    pub warnings: Vec<String>,
}

/// The consultations of one DSH home.
#[derive(Debug, Clone)]
pub struct ConsultHistory {
    dir: PathBuf,
}

impl ConsultHistory {
    /// The history of `home`.
    pub fn new(home: &Home) -> Self {
        Self {
            dir: home.state().join("consult").join("history"),
        }
    }

    pub(crate) fn add(&self, past: &Past) -> Result<(), StateError> {
        self.file(&format!("{:013}-{}", past.time_ms, past.id))
            .save(past)
    }

    /// The newest `limit` consultations, and the totals.
    pub fn list(&self, limit: usize) -> Listing {
        let mut listing = Listing::default();
        for past in self
            .keys()
            .iter()
            .filter_map(|key| self.file(key).load().transpose())
        {
            match past {
                Ok(past) => {
                    listing.count += 1;
                    match past.result.meta.cost_usd {
                        Some(cost) => *listing.total_cost_usd.get_or_insert(0.0) += cost,
                        None => listing.unpriced += 1,
                    }
                    if listing.consultations.len() < limit {
                        listing.consultations.push(past);
                    }
                }
                Err(error) => listing.warnings.push(error.to_string()),
            }
        }
        listing
    }

    /// The newest consultation whose id begins with `id`; `last` is the newest of all.
    pub fn find(&self, id: &str) -> Result<Past, String> {
        self.find_where(id, |_| true)
    }

    /// The same among the answers that were given to this caller.
    pub(crate) fn find_own(
        &self,
        id: &str,
        workspace: &Path,
        session: Option<&str>,
    ) -> Result<Past, String> {
        self.find_where(id, |past| {
            past.result.envelope.is_some()
                && past.workspace == workspace.to_string_lossy()
                && past.session.as_deref() == session
        })
    }

    fn find_where(&self, id: &str, fits: impl Fn(&Past) -> bool) -> Result<Past, String> {
        let wanted = id.trim().to_lowercase();
        let named = |key: &&String| {
            let own_id = key.split_once('-').map_or("", |(_, id)| id);
            wanted == "last" || !wanted.is_empty() && own_id.starts_with(&wanted)
        };
        for key in self.keys().iter().filter(named) {
            match self.file(key).load() {
                Ok(Some(past)) if fits(&past) => return Ok(past),
                Err(error) if wanted != "last" => return Err(error.to_string()),
                _ => {}
            }
        }
        Err(format!(
            "no past consultation here matches `{id}`; `dshx consult --history` lists them"
        ))
    }

    /// Newest first.
    fn keys(&self) -> Vec<String> {
        let names = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        let mut keys: Vec<String> = names
            .filter_map(|entry| {
                Some(
                    entry
                        .file_name()
                        .to_str()?
                        .strip_suffix(".json")?
                        .to_owned(),
                )
            })
            .collect();
        keys.sort_unstable_by(|a, b| b.cmp(a));
        keys
    }

    fn file(&self, key: &str) -> StateFile<Past> {
        StateFile::new(&self.dir, key, VERSION)
    }
}
