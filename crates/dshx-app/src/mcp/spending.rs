//! The daily cap, which all servers share through a file, so that neither many calls nor a restart
//! gets past it. A job holds its part before it starts, and gives back what it did not spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use dsh_agent::{Access, AgentFactory, Budget, Environment, LocalAgents, NotReady, Prepared, Spec};
use dsh_consult::state::StateFile;
use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Failure, FailureKind};
use dsh_evidence::text::money;
use dsh_evidence::{Home, Prices};
use dsh_words::{McpFact, Message};
use serde::{Deserialize, Serialize};

use crate::{App, Settings};

const VERSION: u32 = 1;
const DAY_MS: u64 = 24 * 3600 * 1000;
const HEARTBEAT: Duration = Duration::from_secs(5);
/// A job that has been silent for this long was killed, and holds nothing beyond what it spent.
const SILENCE_MS: u64 = 30_000;
const DAILY_SETTING: &str = "mcp.max_daily_cost_usd";

/// One job's part of the day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    id: String,
    seen_ms: u64,
    spent_usd: f64,
    held_usd: f64,
}

fn file(home: &Home) -> StateFile<Vec<Entry>> {
    StateFile::new(home.state().join("mcp"), "spending", VERSION)
}

/// Drops the entries that are over a day old, and sums the rest.
fn used_usd(entries: &mut Vec<Entry>, now_ms: u64) -> f64 {
    let age_ms = |entry: &Entry| now_ms.saturating_sub(entry.seen_ms);
    entries.retain(|entry| age_ms(entry) < DAY_MS);
    let used = |entry: &Entry| match age_ms(entry) {
        ..SILENCE_MS => entry.spent_usd.max(entry.held_usd),
        _ => entry.spent_usd,
    };
    entries.iter().map(used).fold(0.0, |sum, usd| sum + usd)
}

/// The cap on each run of a job, and the setting that it comes from.
#[derive(Clone, Copy)]
pub(super) struct RunCap {
    pub usd: Option<f64>,
    pub setting: &'static str,
}

impl RunCap {
    fn budget(self, runs: f64) -> Budget {
        Budget::new(self.usd.map(|usd| usd * runs), None, |cap| {
            let (cap, setting) = (money(cap), self.setting.into());
            Failure::new(FailureKind::Budget, McpFact::ReachedCap { cap, setting })
        })
    }
}

/// What one job may spend. As a factory, it gives agents that are held to that.
pub(super) struct Allowance {
    id: String,
    file: StateFile<Vec<Entry>>,
    cap: RunCap,
    whole: Budget,
    presumed_usd: f64,
    daily_usd: Option<f64>,
    unpriced_runs: AtomicU32,
    agents: LocalAgents,
    prices: Prices,
}

impl Allowance {
    /// Holds `cap` for each of `runs`, or as much as the day has left.
    pub fn hold(
        app: &App,
        settings: &Settings,
        runs: usize,
        mut cap: RunCap,
    ) -> Result<Arc<Self>, String> {
        let (id, file) = (uuid::Uuid::new_v4().to_string(), file(app.home()));
        let runs = runs.max(1) as f64;
        let presumed_usd = settings.mcp.unpriced_cost_usd.cap().unwrap_or(0.0);
        let presumed_usd = presumed_usd.min(cap.usd.unwrap_or(f64::INFINITY));
        let held = file.update(|entries| {
            let used = used_usd(entries, now_ms());
            if let Some(daily) = settings.mcp.max_daily_cost_usd.cap() {
                if used >= daily {
                    let (spent, cap) = (money(used), money(daily));
                    return Err(Message::from(McpFact::DayIsSpent { spent, cap }));
                }
                let share = (daily - used) / runs;
                if cap.usd.is_none_or(|usd| share < usd) {
                    cap = RunCap {
                        usd: Some(share),
                        setting: DAILY_SETTING,
                    };
                }
            }
            let held_usd = cap.usd.unwrap_or(0.0) * runs;
            entries.push(Entry {
                id: id.clone(),
                seen_ms: now_ms(),
                spent_usd: (presumed_usd * runs).min(held_usd),
                held_usd,
            });
            Ok(())
        });
        held.map_err(|error| error.to_string())??;
        Ok(Arc::new(Self {
            id,
            file,
            cap,
            whole: cap.budget(runs),
            presumed_usd,
            daily_usd: settings.mcp.max_daily_cost_usd.cap(),
            unpriced_runs: AtomicU32::new(0),
            agents: app.local_agents(settings),
            prices: app.prices(settings),
        }))
    }

    /// Does `work`, and notes meanwhile what it has spent, in case this process is killed.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            if let Ok(result) = tokio::time::timeout(HEARTBEAT, &mut work).await {
                return result;
            }
            let known = self.whole.spent_usd().unwrap_or(0.0);
            self.change(|entry| entry.spent_usd = entry.spent_usd.max(known));
        }
    }

    /// Books the cost of each run that asked a model, known or not, and frees the rest.
    pub fn settle(&self, costs: impl IntoIterator<Item = Option<f64>>) {
        let costs = costs
            .into_iter()
            .map(|cost| cost.unwrap_or(self.presumed_usd));
        let spent_usd = costs
            .sum::<f64>()
            .max(self.whole.spent_usd().unwrap_or(0.0));
        self.change(|entry| (entry.spent_usd, entry.held_usd) = (spent_usd, 0.0));
    }

    /// Holds what one more run of unknown cost counts as. A review in parts makes many of them.
    fn hold_unpriced_run(&self) -> Result<(), NotReady> {
        let runs = self.unpriced_runs.fetch_add(1, Ordering::Relaxed) + 1;
        let needed = self.presumed_usd * f64::from(runs);
        let held = self.file.update(|entries| {
            let used = used_usd(entries, now_ms());
            let mut own = entries.iter_mut().filter(|entry| entry.id == self.id);
            let Some(entry) = own.find(|entry| entry.held_usd < needed) else {
                return Ok(());
            };
            let after = used + needed - entry.held_usd;
            if let Some(daily) = self.daily_usd.filter(|daily| after > *daily) {
                let (spent, cap) = (money(used), money(daily));
                return Err(NotReady::new(McpFact::DayIsSpent { spent, cap }));
            }
            (entry.spent_usd, entry.held_usd) = (needed, needed);
            Ok(())
        });
        held.map_err(|error| NotReady::new(error.to_string()))?
    }

    /// If the disk refuses, the entry stays as it was, and no paid work is lost over it.
    fn change(&self, change: impl FnOnce(&mut Entry)) {
        let _ = self.file.update(|entries| {
            if let Some(entry) = entries.iter_mut().find(|entry| entry.id == self.id) {
                entry.seen_ms = now_ms();
                change(entry);
            }
            entries.retain(|entry| entry.spent_usd > 0.0 || entry.held_usd > 0.0);
        });
    }
}

/// Whether a run that failed in this way may have been billed.
pub(super) fn may_have_paid(failure: Option<FailureKind>) -> bool {
    use FailureKind::{Auth, Start, UnknownModel};
    !matches!(failure, Some(Start | Auth | UnknownModel))
}

#[async_trait]
impl AgentFactory for Allowance {
    async fn prepare(&self, specs: &[Spec], access: Access) -> Result<Prepared, NotReady> {
        let mut prepared = self.agents.prepare(specs, access).await?;
        for (spec, agent) in specs.iter().zip(&mut prepared.agents) {
            let is_unpriced = !Budget::can_count(agent.as_ref(), &self.prices);
            if let Some(left) = self.cap.usd.filter(|usd| *usd < self.presumed_usd)
                && is_unpriced
            {
                return Err(NotReady::new(McpFact::TooLittleForUnpriced {
                    spec: spec.to_string(),
                    presumed: money(self.presumed_usd),
                    left: money(left),
                }));
            }
            if is_unpriced && self.whole.spent_usd().is_none() {
                self.hold_unpriced_run()?;
            }
            // An agent that counts its own cost is told what is left, so each needs a part of its own.
            *agent = self.cap.budget(1.0).bind(self.whole.bind(agent.clone()));
        }
        Ok(prepared)
    }

    fn secrets(&self) -> Vec<String> {
        self.agents.secrets()
    }

    fn command_environment(&self) -> Environment {
        self.agents.command_environment()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_version_1_counts_what_is_spent_or_held_within_a_day() {
        const FROZEN: &str = r#"{"version":1,"data":[
            {"id":"yesterday","seen_ms":1000,"spent_usd":100.0,"held_usd":0.0},
            {"id":"killed","seen_ms":86000000,"spent_usd":1.0,"held_usd":10.0},
            {"id":"running","seen_ms":86499000,"spent_usd":2.0,"held_usd":5.0}]}"#;
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        std::fs::create_dir_all(home.state().join("mcp")).unwrap();
        std::fs::write(home.state().join("mcp/spending.json"), FROZEN).unwrap();

        let mut entries = file(&home).read().unwrap();

        assert_eq!(used_usd(&mut entries, 86_500_000), 6.0);
        assert_eq!(entries.len(), 2);
    }
}
