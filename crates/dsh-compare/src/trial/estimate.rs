//! What a trial would take, going by the project's earlier runs of the same agents.

use dsh_evidence::record::Run;
use dsh_evidence::record::trial::{ArmSetup, Design, Standing, TrialTask};
use serde::Serialize;

use super::TrialRequest;
use super::plan::Plan;
use crate::engine::Engine;
use crate::error::Result;
use crate::leaderboard::Query;

/// What a trial would take if it made all its runs.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TrialEstimate"))]
#[non_exhaustive]
pub struct Estimate {
    /// The runs that it would make.
    pub runs: usize,
    /// The runs at work at once.
    pub jobs: u32,
    /// The time of agents and checks, shared among `jobs`; `None` unless that of every arm is known.
    pub wall_ms: Option<f64>,
    /// US dollars; `None` unless those of every arm are known.
    pub cost_usd: Option<f64>,
    /// The part of each arm.
    pub arms: Vec<ArmEstimate>,
}

/// What one arm's runs would take together.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ArmEstimate {
    /// Its name.
    pub label: String,
    /// The agent, as a SPEC.
    pub agent: String,
    /// The runs that it would make.
    pub runs: usize,
    /// The earlier runs of that agent in this project, which the figures rest on.
    pub history_runs: usize,
    /// The time of the agent and its checks.
    pub wall_ms: Option<f64>,
    /// US dollars.
    pub cost_usd: Option<f64>,
}

#[derive(Default)]
struct History {
    runs: usize,
    times: Vec<f64>,
    costs: Vec<f64>,
}

impl Engine {
    /// Estimates `request`, or refuses one that is wrong in itself. It starts no agent and stores nothing.
    pub fn estimate_trial(&self, request: &TrialRequest) -> Result<Estimate> {
        let plan = Plan::of(request, self)?;
        let design = Design {
            arms: vec![ArmSetup::default(); plan.specs.len()],
            tasks: vec![TrialTask::default(); plan.tasks.len()],
            repeats: request.repeats,
            ..Design::default()
        };
        let runs = design.block_numbers(request.shard).len();
        let redactor = self.redactor(&[]);
        let agents: Vec<_> = plan
            .specs
            .iter()
            .map(|spec| redactor.mask(&spec.to_string()).into_owned())
            .collect();

        let archive = self
            .archive()
            .near(&dunce::canonicalize(&plan.folder).unwrap_or(plan.folder));
        let query = Query {
            project: archive.store().project_nearby().map(Into::into),
            ..Query::default()
        };
        let mut histories: Vec<_> = agents.iter().map(|_| History::default()).collect();
        archive.each_past(&query, |past| {
            for run in past.runs().filter(|run| is_on_model(run, request)) {
                let alike = agents
                    .iter()
                    .zip(&mut histories)
                    .filter(|(agent, _)| **agent == run.agent);
                alike.for_each(|(_, history)| history.add(run));
            }
        })?;

        let of_all = |values: &[f64]| {
            (!values.is_empty())
                .then(|| values.iter().sum::<f64>() / values.len() as f64 * runs as f64)
        };
        let arms = plan.labels.into_iter().zip(agents).zip(histories);
        let arms = arms.map(|((label, agent), history)| ArmEstimate {
            label,
            agent,
            runs,
            history_runs: history.runs,
            wall_ms: of_all(&history.times),
            cost_usd: of_all(&history.costs),
        });
        let arms: Vec<_> = arms.collect();
        let (runs, jobs) = (runs * arms.len(), request.pace.jobs.unwrap_or(1));
        let wall_ms: Option<f64> = arms.iter().map(|arm| arm.wall_ms).sum();
        Ok(Estimate {
            runs,
            jobs,
            wall_ms: wall_ms.map(|ms| ms / f64::from(jobs).min(runs as f64)),
            cost_usd: arms.iter().map(|arm| arm.cost_usd).sum(),
            arms,
        })
    }
}

/// A variant of DSH that ran on another model than the one asked for says little.
fn is_on_model(run: &Run, request: &TrialRequest) -> bool {
    let variant = run
        .identity
        .as_ref()
        .filter(|it| it.backend == "dsh" && it.variant.is_some() && it.name.is_none());
    let asked = variant.zip(request.model.as_ref());
    asked.is_none_or(|(identity, route)| identity.model.as_ref() == Some(&route.model))
}

impl History {
    fn add(&mut self, run: &Run) {
        // The figures of a revised candidate add up over its turns.
        if !Standing::of(run).is_scored() || run.turns.len() > 1 {
            return;
        }
        let checks = [&run.check].into_iter().chain(&run.own_check);
        let checking: u64 = checks.filter_map(|check| check.duration_ms).sum();
        self.runs += 1;
        self.times.extend(
            run.metrics
                .wall_ms
                .map(|ms| ms.saturating_add(checking) as f64),
        );
        self.costs.extend(run.metrics.cost_usd);
    }
}
