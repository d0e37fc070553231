//! The exact inputs of a trial. The record shows masked texts, and a resume needs the real ones.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use dsh_agent::{Definition, Route, Spec};
use dsh_evidence::Prices;
use dsh_evidence::record::trial::{Design, Measure, Shard, TrialTask};
use dsh_evidence::record::{SandboxChoice, Trial};
use dsh_evidence::store::{Entry, Lock, read_json, write_json};
use dsh_stats::Gate;
use dsh_words::{ArmFact, GeneralFact, Message, RoundFact, TrialFact};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::arms::{Arm, Names};
use super::{Pace, SuiteAgents, TaskRequest, TrialRequest};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::round::validate_prompt;
use crate::runner::Runner;

const VERSION: u32 = 1;
const FILE: &str = "plan.json";
const MAX_JOBS: u32 = 64;
const MAX_NAME_CHARS: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Plan {
    version: u32,
    pub folder: PathBuf,
    pub labels: Vec<String>,
    /// As typed: relative paths start at `folder`.
    pub specs: Vec<Spec>,
    /// What each spec stood for, where that is more than the spec says.
    #[serde(default)]
    definitions: Vec<Option<Definition>>,
    /// For arms that are added later.
    #[serde(default)]
    pub suite_agents: SuiteAgents,
    pub model: Option<Route>,
    pub tasks: Vec<TaskRequest>,
    /// As they were at the start, so that all runs are priced alike.
    pub prices: Prices,
    pub keep_trees: bool,
    /// Its runs get ignored files of the project, which the frozen source lacks.
    #[serde(default)]
    pub has_loans: bool,
    /// The record's warnings, but for those that the checks on the bases give.
    pub warnings: Vec<Message>,
}

/// Where a trial's frozen source is, with every run's work.
pub(super) fn source_folder(entry: &Entry) -> PathBuf {
    entry.folder().join("source")
}

impl Plan {
    /// Refuses a request that is wrong in itself.
    pub fn of(request: &TrialRequest, engine: &Engine) -> Result<Self> {
        let twins = if request.without.is_empty() { 1 } else { 2 };
        let blocks = request.tasks.len() as u64 * u64::from(request.repeats);
        validate_size(request.arms.len() * twins, blocks, request.shard)?;
        validate_tasks(&request.tasks)?;
        validate_pace(request.pace)?;
        validate_gates(&request.fail_if)?;
        validate_check_gates(request)?;
        validate_stopping(request)?;
        let mut tasks = request.tasks.clone();
        tasks
            .iter_mut()
            .for_each(|task| task.procedure.max_cost_usd = None);
        if request.stop_early {
            // The rule needs an order that has nothing to do with how hard a task is.
            tasks.sort_by_cached_key(|task| {
                hash(format!("{}\n{}", task.name, task.prompt).as_bytes())
            });
        }
        let mut plan = Self {
            version: VERSION,
            folder: std::path::absolute(&request.folder)
                .map_err(|error| Error::Refused(Message::verbatim(error)))?,
            labels: Vec::new(),
            specs: Vec::new(),
            definitions: Vec::new(),
            suite_agents: request.suite_agents.clone(),
            model: request.model.clone(),
            tasks,
            prices: engine.prices.clone(),
            keep_trees: request.keep_trees,
            has_loans: false,
            warnings: Vec::new(),
        };
        let names = Names {
            own: engine.agents.definitions(),
            suite: &request.suite_agents,
            project: &plan.folder,
        };
        let arms = names.arms(&request.arms, &request.without, &[], &mut plan.warnings)?;
        plan.add(arms);
        Ok(plan)
    }

    /// In place of one that was deleted for its secrets. It is enough to run checks, but no agent.
    pub fn for_checks(trial: &Trial) -> Self {
        let task = |task: &TrialTask| TaskRequest {
            name: task.name.clone(),
            base: task.revision.clone(),
            ..TaskRequest::new(&task.prompt, task.procedure.clone())
        };
        Self {
            version: VERSION,
            folder: Path::new(&trial.header.repository).join(&trial.design.folder),
            labels: Vec::new(),
            specs: Vec::new(),
            definitions: Vec::new(),
            suite_agents: SuiteAgents::default(),
            model: None,
            tasks: trial.design.tasks.iter().map(task).collect(),
            prices: Prices::default(),
            keep_trees: false,
            has_loans: false,
            warnings: Vec::new(),
        }
    }

    pub fn add(&mut self, arms: Vec<Arm>) {
        self.definitions.resize(self.specs.len(), None);
        for arm in arms {
            let is_plain = arm.definition == arm.spec.clone().into();
            self.definitions.push((!is_plain).then_some(arm.definition));
            self.labels.push(arm.label);
            self.specs.push(arm.spec);
        }
    }

    /// Forgets arms that were being added when dshx died, and never reached the record.
    pub fn keep_arms(&mut self, count: usize) {
        self.labels.truncate(count);
        self.specs.truncate(count);
        self.definitions.truncate(count);
    }

    /// Each arm in full. Relative paths start at `folder`.
    pub fn agents(&self) -> Vec<Definition> {
        let whole = |(arm, spec): (usize, &Spec)| {
            let defined = self.definitions.get(arm).cloned().flatten();
            defined.unwrap_or_else(|| spec.clone().into())
        };
        self.specs.iter().enumerate().map(whole).collect()
    }

    pub fn load(entry: &Entry) -> Result<Self> {
        Ok(read_json(&entry.folder().join(FILE), VERSION)?)
    }

    pub fn save(&self, lock: &Lock) -> Result<()> {
        Ok(write_json(&lock.entry().folder().join(FILE), self)?)
    }

    /// Once no run is left to make, unmasked secrets need not lie on the disk. A plan without any
    /// stays, so that a run whose file is damaged later can be made again.
    pub fn forget_secrets(&self, lock: &Lock, masked: &Design) {
        let mut arms = masked.arms.iter().zip(&self.specs);
        let has_same_agents = arms.all(|(shown, exact)| shown.agent == exact.to_string());
        let has_same_tasks = self.tasks.iter().zip(&masked.tasks).all(|(exact, shown)| {
            exact.prompt == shown.prompt && exact.procedure == shown.procedure
        });
        let has_plain_definitions = self
            .agents()
            .iter()
            .zip(&masked.arms)
            .all(|(exact, shown)| {
                let shown = shown.identity.clone().unwrap_or_default();
                let is_masked = shown
                    .variant
                    .is_some_and(|it| !exact.agent.to_string().contains(&it));
                !exact.holds_secret() && !is_masked && exact.instructions == shown.instructions
            });
        if has_same_agents && has_same_tasks && has_plain_definitions {
            return;
        }
        // It is private to the user, and goes with the record at the latest.
        let _ = std::fs::remove_file(lock.entry().folder().join(FILE));
    }

    /// The user's changes to the sandbox, which all tasks share.
    pub fn sandbox(&self) -> SandboxChoice {
        let first = self.tasks.first();
        first
            .map(|task| task.procedure.sandbox.clone())
            .unwrap_or_default()
    }

    /// The arms, with paths that hold wherever the trial is resumed from.
    pub fn located_agents(&self) -> Vec<Definition> {
        let locate = |spec: &Spec| match spec {
            Spec::Patch(file) => Spec::Patch(self.folder.join(file)),
            Spec::Plugin(package)
                if !package.starts_with('@')
                    && is_path(package)
                    && self.folder.join(package).exists() =>
            {
                Spec::Plugin(self.folder.join(package).display().to_string())
            }
            other => other.clone(),
        };
        let mut agents = self.agents();
        for definition in &mut agents {
            definition.agent = locate(&definition.agent);
            for path in definition
                .allow_read
                .iter_mut()
                .chain(&mut definition.allow_write)
            {
                if !path.starts_with('~') {
                    *path = self.folder.join(&path).display().to_string();
                }
            }
        }
        agents
    }

    /// Hashes all that bears on the results, and nothing that differs between two machines.
    pub fn fingerprint(&self, design: &Design) -> Result<String> {
        let mut arms = Vec::new();
        let mut variations = Vec::new();
        for (index, (arm, it)) in design.arms.iter().zip(self.agents()).enumerate() {
            if self.definitions.get(index).is_some_and(Option::is_some) {
                let given = (&it.model, &it.env, &it.instructions, &it.without, &it.files);
                variations.push(serde_json::json!([index, given]));
            }
            let agent = match &it.agent {
                Spec::Patch(file) => std::fs::read(self.folder.join(file))
                    .map(|patch| format!("patch:{}", hash(&patch)))
                    .map_err(|error| {
                        Error::refused(GeneralFact::CannotRead {
                            path: file.display().to_string(),
                            cause: error.to_string(),
                        })
                    })?,
                other => other.to_string(),
            };
            let route = &arm.route;
            arms.push((
                agent,
                route,
                route.as_ref().and_then(|route| self.prices.get(route)),
            ));
        }
        let effort = self.model.as_ref().and_then(|model| model.effort.as_ref());
        // Fields are named one by one, so that a later release's new field changes no fingerprint.
        let tasks = self.tasks.iter().zip(&design.tasks).map(|(task, frozen)| {
            let how = &task.procedure;
            let limits = (how.timeout_ms, how.check_timeout_ms);
            (
                &task.name,
                &task.prompt,
                &frozen.base,
                &how.setup,
                &how.check,
                &how.protect,
                &how.copy,
                limits,
            )
        });
        let arms = arms.into_iter().map(|(agent, route, price)| {
            (
                agent,
                route,
                price.map(|price| [price.input, price.cached, price.cache_write, price.output]),
            )
        });
        let mut all = serde_json::json!([
            arms.collect::<Vec<_>>(),
            effort,
            &design.folder,
            design.repeats,
            tasks.collect::<Vec<_>>()
        ]);
        if let (Some(network), Some(all)) = (self.sandbox().network, all.as_array_mut()) {
            all.push(network.into());
        }
        if let Some(all) = all.as_array_mut() {
            all.extend(variations);
            let mined = design.tasks.iter().filter(|task| task.fix.is_some());
            all.extend(mined.map(|task| serde_json::json!([task.name, task.fix, task.hidden])));
        }
        Ok(hash(all.to_string().as_bytes()))
    }
}

fn is_path(package: &str) -> bool {
    package.starts_with('.') || package.contains(['/', '\\']) || package.ends_with(".tgz")
}

pub(super) fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// `total` counts the repeats of all tasks.
pub(super) fn validate_size(arms: usize, total: u64, shard: Option<Shard>) -> Result<()> {
    if !Design::ARMS.contains(&arms) {
        return Err(Error::invalid(TrialFact::ArmCount { count: arms }));
    }
    let most = u64::from(Design::MAX_RUNS) / arms as u64;
    if !(1..=most).contains(&total) {
        return Err(Error::invalid(match arms {
            2 => TrialFact::PairCount { total, most },
            _ => TrialFact::RepeatCount { arms, total, most },
        }));
    }
    match shard {
        Some(shard)
            if u64::from(shard.count) > total || !(1..=shard.count).contains(&shard.index) =>
        {
            Err(Error::invalid(TrialFact::NoSuchShard {
                shard: shard.to_string(),
                most: total,
            }))
        }
        _ => Ok(()),
    }
}

fn validate_tasks(tasks: &[TaskRequest]) -> Result<()> {
    let mut names = HashSet::new();
    for task in tasks {
        let name = &task.name;
        if name.is_empty()
            || name.chars().count() > MAX_NAME_CHARS
            || name.contains(char::is_control)
        {
            return Err(Error::invalid(TrialFact::BadTaskName {
                most: MAX_NAME_CHARS,
            }));
        }
        if !names.insert(name.to_lowercase()) {
            return Err(Error::invalid(TrialFact::TaskNamedTwice {
                name: name.clone(),
            }));
        }
        if task.procedure.sandbox != tasks[0].procedure.sandbox {
            return Err(Error::invalid(TrialFact::SandboxesDiffer));
        }
        let checked = validate_prompt(&task.prompt).and(Runner::validate(&task.procedure));
        checked.map_err(|error| {
            if tasks.len() > 1 {
                Error::invalid(TrialFact::InTask {
                    name: name.clone(),
                    cause: error.message(),
                })
            } else {
                error
            }
        })?;
    }
    Ok(())
}

pub(super) fn validate_pace(pace: Pace) -> Result<()> {
    if pace
        .jobs
        .is_some_and(|jobs| !(1..=MAX_JOBS).contains(&jobs))
    {
        return Err(Error::invalid(TrialFact::JobCount { most: MAX_JOBS }));
    }
    if pace
        .max_cost_usd
        .is_some_and(|usd| !(usd.is_finite() && usd > 0.0))
    {
        return Err(Error::invalid(RoundFact::BadCostCap));
    }
    Ok(())
}

pub(super) fn validate_gates(gates: &[Gate]) -> Result<()> {
    match gates
        .iter()
        .find(|gate| Measure::named(gate.measure()).is_none())
    {
        Some(gate) => Err(Error::invalid(TrialFact::GateWithoutMeasure {
            gate: gate.to_string(),
        })),
        None => Ok(()),
    }
}

/// Such a gate would fail whatever the paid runs showed.
fn validate_check_gates(request: &TrialRequest) -> Result<()> {
    let has_check = request
        .tasks
        .iter()
        .any(|task| task.procedure.check.is_some());
    let is_on_check = |gate: &&Gate| Measure::named(gate.measure()) == Some(Measure::Check);
    match request.fail_if.iter().find(is_on_check) {
        Some(gate) if !has_check => Err(Error::invalid(TrialFact::GateWithoutCheck {
            gate: gate.to_string(),
        })),
        _ => Ok(()),
    }
}

fn validate_stopping(request: &TrialRequest) -> Result<()> {
    let mut tasks = request.tasks.iter();
    if !request.stop_early {
        Ok(())
    } else if request.shard.is_some() {
        Err(Error::invalid(ArmFact::StopEarlyInShard))
    } else if tasks.any(|task| task.procedure.check.is_none()) {
        Err(Error::invalid(ArmFact::StopEarlyUnchecked))
    } else {
        Ok(())
    }
}
