//! Trials: 2 to 16 arms, each run several times on the same tasks, from one frozen source.
//!
//! [`Engine::plan_trial`](crate::Engine::plan_trial) and
//! [`Engine::resume_trial`](crate::Engine::resume_trial) make every refusal and give a
//! [`ReadyTrial`], which says what it will run. No model is paid before [`ReadyTrial::run`].
//!
//! ```no_run
//! # async fn example(engine: dsh_compare::Engine) -> Result<(), Box<dyn std::error::Error>> {
//! use dsh_compare::trial::{TaskRequest, TrialRequest};
//!
//! let procedure = dsh_compare::CompareSettings::default()
//!     .procedure(&dsh_compare::Project::load(".".as_ref())?, &Default::default())?;
//! let task = TaskRequest::new("Fix the checkout total", procedure);
//! let arms = vec!["preset:standard".parse()?, "preset:minimal".parse()?];
//! let request = TrialRequest::new(".", vec![task], arms, 10);
//!
//! let ready = engine.plan_trial(request).await?;
//! let trial = ready.run(dsh_agent::CancellationToken::new(), |_progress| {}).await?;
//! println!("{}", trial.summary.check.explain());
//! # Ok(())
//! # }
//! ```

mod again;
mod arms;
mod drive;
mod estimate;
mod extension;
mod grounds;
mod merge;
mod mined;
mod plan;
mod queue;
mod recheck;
mod start;
mod stored;
mod suite;

use std::path::PathBuf;
use std::time::Duration;

use dsh_agent::{LabelledSpec, Route};
use dsh_evidence::record::trial::{Shard, Slot};
use dsh_evidence::record::{Procedure, Run};
use dsh_stats::Gate;
use dsh_words::Message;
use serde::{Deserialize, Serialize};

pub use arms::SuiteAgents;
pub use drive::ReadyTrial;
pub use estimate::{ArmEstimate, Estimate};
pub use merge::ShardSource;
pub use mined::Fix;
pub(crate) use mined::hidden_files;
pub(crate) use stored::{catch_up, frozen};
pub use suite::Suite;

/// What to compare, and on what.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrialRequest {
    /// The source, git or not. Agents start at the same place in their copies.
    pub folder: PathBuf,
    /// Its name in lists; by default the start of the first prompt.
    pub title: Option<String>,
    /// The work that every arm is given.
    pub tasks: Vec<TaskRequest>,
    /// The tasks are a suite, which is refused if all of them pass already.
    pub is_suite: bool,
    /// From 2 to 16 agents. The first is the baseline, against which gates hold the others.
    pub arms: Vec<LabelledSpec>,
    /// Globs of files. Each of `arms` then runs both with and without them, so one arm is enough.
    pub without: Vec<String>,
    /// The agents that the suite names. The user's own of the same name win.
    pub suite_agents: SuiteAgents,
    /// Stop an arm once it is beaten, and the trial once no verdict can change. Tasks are shuffled.
    pub stop_early: bool,
    /// The route that the engine's factory was told to use, if any. It is kept for a resume.
    pub model: Option<Route>,
    /// How often each arm runs on each task.
    pub repeats: u32,
    /// The part to run here.
    pub shard: Option<Shard>,
    /// Conditions under which the trial fails.
    pub fail_if: Vec<Gate>,
    /// Leave every run's worktree in place.
    pub keep_trees: bool,
    /// How fast and how far to go.
    pub pace: Pace,
}

impl TrialRequest {
    /// A whole trial that runs one agent at a time, without a cap or a gate.
    pub fn new(
        folder: impl Into<PathBuf>,
        tasks: Vec<TaskRequest>,
        arms: Vec<LabelledSpec>,
        repeats: u32,
    ) -> Self {
        Self {
            folder: folder.into(),
            title: None,
            tasks,
            is_suite: false,
            arms,
            without: Vec::new(),
            suite_agents: SuiteAgents::default(),
            stop_early: false,
            model: None,
            repeats,
            shard: None,
            fail_if: Vec::new(),
            keep_trees: false,
            pace: Pace::default(),
        }
    }
}

/// One task of a trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskRequest {
    /// Its name, unique within the trial.
    pub name: String,
    /// What the agents are asked.
    pub prompt: String,
    /// The revision to start from; by default the working files, uncommitted work included.
    pub base: Option<String>,
    /// How each run is prepared, bounded and checked. Its cap on money is not used: see [`Pace`].
    pub procedure: Procedure,
    /// The commit that solved it, whose tests judge the runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl TaskRequest {
    /// The only task of a trial, on the working files.
    pub fn new(prompt: impl Into<String>, procedure: Procedure) -> Self {
        Self {
            name: "task".into(),
            prompt: prompt.into(),
            base: None,
            procedure,
            fix: None,
        }
    }
}

/// What may change when a trial is resumed. `None` keeps what it had.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pace {
    /// The runs at work at once; at first 1.
    pub jobs: Option<u32>,
    /// The US dollars, over all runs so far, after which the trial stops.
    pub max_cost_usd: Option<f64>,
    /// Do without a sandbox this time.
    pub no_sandbox: bool,
    /// Go on even if a check cannot run on its base.
    pub force: bool,
}

/// What a running trial tells its caller.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The check of this task is being tried on the untouched base.
    CheckingBase(&'a str),
    /// Something that the user should hear before the agents start. It is in the record too.
    Warning(&'a Message),
    /// A run has begun or changed.
    Working(Slot, &'a Run),
    /// A run has ended and is saved.
    Saved(Slot, &'a Run, Tally),
}

/// How far this start or resume has come.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Tally {
    /// Runs that have ended, other than by being cancelled.
    pub done: usize,
    /// Those and the runs still to come. It falls when an arm is stopped.
    pub total: usize,
    /// The time left, at the pace so far.
    pub left: Duration,
    /// US dollars over the whole trial, where known.
    pub spent_usd: Option<f64>,
}
