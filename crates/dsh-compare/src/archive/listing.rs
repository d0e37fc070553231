//! Records in brief. Each is read once, and then comes from the store's index.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::Path;

use dsh_evidence::record::trial::Standing;
use dsh_evidence::record::{
    Adoption, CheckVerdict, Header, Kind, Outcome, Round, Run, State, Trial,
};
use dsh_evidence::store::{Entry, StoreError};
use dsh_worktree::Workspace;
use serde::{Deserialize, Serialize};

use super::{Archive, adopted, recovery};
use crate::error::Result;

/// Stored rounds and trials.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Listing<T = Header> {
    /// Newest first.
    pub records: Vec<T>,
    /// Why each of the others could not be read.
    pub unreadable: Vec<String>,
    /// Older records were left out.
    pub has_older: bool,
}

/// A round or trial in one line.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Its id, state and time.
    #[serde(flatten)]
    pub header: Header,
    /// Its candidates, or its arms.
    pub agents: Vec<AgentSummary>,
    /// The label of the candidate that was adopted last.
    pub adopted: Option<String>,
    /// The DSH session whose chat it belongs to.
    pub session_id: Option<String>,
    /// The commit that it became, if it became one.
    #[serde(default)]
    pub adopted_commit: Option<String>,
    /// US dollars over all runs whose cost is known.
    pub cost_usd: Option<f64>,
    /// What it takes in the DSH home. A round's captures are in the repository.
    pub size_bytes: u64,
}

/// How one candidate or arm did.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentSummary {
    /// Its name within the record.
    pub label: String,
    /// The agent, as a SPEC.
    pub agent: String,
    /// The files that were kept from it.
    pub without: Vec<String>,
    /// The runs planned for it.
    pub runs: usize,
    /// Those that are data, good or bad: neither missing, stopped nor lost to infrastructure.
    pub scored: usize,
    /// Those in which it completed.
    pub completed: usize,
    /// Those that also passed the check; `None` if there is no check.
    pub passes: Option<usize>,
    /// What the checks of its only run show, if it completed and there is a check.
    pub verdict: Option<CheckVerdict>,
}

impl Archive {
    /// Every record of every project. One that cannot be read hides no other.
    pub fn list(&self) -> Result<Listing> {
        let all = self.summaries(None, usize::MAX)?;
        Ok(Listing {
            records: all.records.into_iter().map(|it| it.header).collect(),
            unreadable: all.unreadable,
            has_older: all.has_older,
        })
    }

    /// The newest `limit` records of the project with this root, or of all projects.
    pub fn summaries(&self, project: Option<&Path>, limit: usize) -> Result<Listing<Summary>> {
        let entries = match project {
            Some(root) => self.store.newest_of(root, limit.saturating_add(1))?,
            None => self.store.newest(limit.saturating_add(1))?,
        };
        let mut listing = Listing {
            records: Vec::new(),
            unreadable: Vec::new(),
            has_older: entries.len() > limit,
        };
        let mut listed = Vec::new();
        for entry in entries.iter().take(limit) {
            if recovery::is_changing(entry) {
                // Finishes a killed adoption or undo. A command on that round tells why if it cannot.
                let _ = recovery::load(entry);
            }
            match entry.summary(|| summarize(entry)) {
                Ok(summary) => {
                    listing.records.push(summary);
                    listed.push(entry);
                }
                Err(error) => listing
                    .unreadable
                    .push(super::explain_damage(entry, error.into()).to_string()),
            }
        }
        let in_use = plainly_in_use(&listing.records);
        for (summary, entry) in listing.records.iter_mut().zip(listed) {
            // A round looks interrupted after a killed recheck, until it has been read.
            let is_doubtful = match &summary.adopted_commit {
                Some(commit) if in_use.contains(commit) => false,
                _ => summary.adopted.is_some(),
            } || (entry.kind() == Kind::Round
                && summary.header.state == State::Interrupted);
            if let Some(Ok(mut round)) = is_doubtful.then(|| recovery::load(entry)) {
                adopted::forget_dropped(&mut round);
                summary.header.state = round.header.state;
                summary.note_adoption(round.adoption);
            }
        }
        Ok(listing)
    }
}

/// The adopted commits that nobody can have reset or reverted, from one look at each repository.
fn plainly_in_use(records: &[Summary]) -> HashSet<String> {
    let mut by_project: HashMap<&str, (Vec<&str>, u64)> = HashMap::new();
    for record in records {
        if let Some(commit) = &record.adopted_commit {
            let project = by_project.entry(&record.header.repository);
            let (commits, since_ms) = project.or_insert((Vec::new(), u64::MAX));
            commits.push(commit);
            *since_ms = record.header.created_ms.min(*since_ms);
        }
    }
    let in_use = by_project
        .into_iter()
        .flat_map(|(root, (commits, since_ms))| {
            let found = Workspace::open(Path::new(root))
                .and_then(|it| it.plainly_in_use(&commits, since_ms));
            // If git cannot tell, the record's word stands.
            found.unwrap_or(commits)
        });
    in_use.map(str::to_owned).collect()
}

fn summarize(entry: &Entry) -> std::result::Result<Summary, StoreError> {
    let mut summary = Summary {
        header: entry.header()?,
        agents: Vec::new(),
        adopted: None,
        session_id: None,
        adopted_commit: None,
        cost_usd: None,
        size_bytes: size_of(entry.folder()),
    };
    if entry.kind() == Kind::Trial {
        let trial = Trial::load_brief(entry)?;
        let mut tasks = trial.design.tasks.iter();
        let has_check = tasks.any(|task| task.procedure.check.is_some());
        let blocks = trial.blocks();
        for (arm, setup) in trial.design.arms.iter().enumerate() {
            let mut runs: Vec<_> = blocks.iter().map(|block| block.run(arm)).collect();
            runs.truncate(runs.len() - trial.arms[arm].tally.skipped as usize);
            let agent = tally(&setup.label, &setup.agent, &runs, has_check);
            summary.agents.push(agent);
        }
        summary.header.state = trial.state();
        summary.cost_usd = trial.summary.spent_usd;
        return Ok(summary);
    }
    let round: Round = entry.load()?;
    let has_check = round.procedure.check.is_some();
    for run in &round.candidates {
        let agent = tally(&run.label, &run.agent, &[Some(run)], has_check);
        summary.agents.push(agent);
    }
    let costs = round.candidates.iter().map(|run| run.metrics.cost_usd);
    let judge = round.opinion.map(|opinion| opinion.cost_usd);
    summary.cost_usd = costs.chain(judge).flatten().reduce(|sum, usd| sum + usd);
    summary.session_id = round.session_id;
    summary.note_adoption(round.adoption);
    Ok(summary)
}

impl Summary {
    fn note_adoption(&mut self, adoption: Option<Adoption>) {
        let (label, commit) = adoption.map(|it| (it.label, it.commit)).unzip();
        self.adopted = label;
        self.adopted_commit = commit.flatten();
    }
}

fn tally(label: &str, agent: &str, runs: &[Option<&Run>], has_check: bool) -> AgentSummary {
    let count = |counts: fn(&Run) -> bool| runs.iter().flatten().filter(|run| counts(run)).count();
    let identity = runs.iter().flatten().find_map(|run| run.identity.as_ref());
    AgentSummary {
        without: identity.map(|it| it.without.clone()).unwrap_or_default(),
        label: label.to_owned(),
        agent: agent.to_owned(),
        runs: runs.len(),
        scored: count(|run| Standing::of(run).is_scored()),
        completed: count(|run| run.outcome == Some(Outcome::Completed)),
        passes: has_check.then(|| count(Run::passed)),
        verdict: match runs {
            [Some(run)] if has_check && run.outcome == Some(Outcome::Completed) => {
                Some(run.verdict())
            }
            _ => None,
        },
    }
}

/// The bytes in a folder. A file that several records share counts in equal parts.
pub(super) fn size_of(folder: &Path) -> u64 {
    let items = fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |item: fs::DirEntry| match item.metadata() {
        Ok(found) if found.is_dir() => size_of(&item.path()),
        Ok(found) => found.len() / links(&found).max(1),
        Err(_) => 0,
    };
    items.map(size).sum()
}

#[cfg(unix)]
fn links(file: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::nlink(file)
}

#[cfg(not(unix))]
fn links(_: &Metadata) -> u64 {
    1
}
