//! The flags that `compare` and `trial` share.

use anyhow::Result;
use dsh_compare::{CompareSettings, Overrides, Project};
use dsh_evidence::record::{Procedure, SandboxChoice};
use dsh_evidence::settings::TimeLimit;

#[derive(clap::Args)]
pub struct ProcedureFlags {
    /// Shell command that exits with 0 for good work, such as "npm test"
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// Treat these files as tests too: the check sees the base's version of them
    #[arg(long, value_name = "GLOB")]
    protect: Option<Vec<String>>,
    /// Shell command that prepares each tree, such as "npm ci"
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Give each tree these ignored files, which it would not get as likely secrets, such as .env
    #[arg(long, value_name = "GLOB")]
    copy: Option<Vec<String>>,
    /// Time for each agent [default: 30m]
    #[arg(long, value_name = "TIME")]
    timeout: Option<TimeLimit>,
    /// Time for each setup and check [default: --timeout, at most 10m]
    #[arg(long, value_name = "TIME")]
    check_timeout: Option<TimeLimit>,
    /// Stop an agent once it has cost more than this many US dollars
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    max_cost: Option<f64>,
    #[command(flatten)]
    sandbox: SandboxFlags,
    /// Go on though the check cannot run on the base, or every task of a suite passes already
    #[arg(long)]
    force: bool,
}

/// The flags that change the sandbox.
#[derive(clap::Args)]
pub struct SandboxFlags {
    /// Whether commands have the network [default: on, unless claude or codex takes part or the base is in the past]
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    network: Option<Switch>,
    /// Let commands read this path, which the sandbox hides
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<String>,
    /// Let commands write this path, for real
    #[arg(long, value_name = "PATH")]
    allow_write: Vec<String>,
    /// Run agents, setup and checks with all your rights
    #[arg(long)]
    no_sandbox: bool,
}

impl SandboxFlags {
    pub fn choice(self) -> SandboxChoice {
        SandboxChoice {
            off: self.no_sandbox,
            network: self.network.map(|switch| switch == Switch::On),
            allow_read: absolute(self.allow_read),
            allow_write: absolute(self.allow_write),
        }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

impl ProcedureFlags {
    /// Whether `--check` was given, if only to switch the check off.
    pub fn names_check(&self) -> bool {
        self.check.is_some()
    }

    pub fn overrides(self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.project.check = self.check;
        overrides.project.protect = self.protect;
        overrides.project.setup = self.setup;
        overrides.project.copy = self.copy;
        overrides.timeout = self.timeout;
        overrides.check_timeout = self.check_timeout;
        overrides.max_cost_usd = self.max_cost;
        overrides.sandbox = self.sandbox.choice();
        overrides.force = self.force;
        overrides
    }

    /// The flags on top of the current folder's `dshx.toml` and the user's settings.
    pub fn procedure(self, settings: &CompareSettings) -> Result<Procedure> {
        let project = Project::load(&crate::context::current_folder()?)?;
        Ok(settings.procedure(&project, &self.overrides())?)
    }
}

/// A trial may be resumed from another folder.
fn absolute(paths: Vec<String>) -> Vec<String> {
    let locate = |path: String| match std::path::absolute(&path) {
        Ok(found) if !path.starts_with('~') => found.display().to_string(),
        _ => path,
    };
    paths.into_iter().map(locate).collect()
}
