//! The flags that `compare` and `trial` share.

use anyhow::Result;
use dsh_compare::{CompareSettings, Overrides, Project};
use dsh_evidence::record::Procedure;
use dsh_evidence::settings::TimeLimit;

#[derive(clap::Args)]
pub struct ProcedureFlags {
    /// Shell command that exits with 0 for good work, such as "npm test"
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// Put the base's version of these files back for the check, and flag whoever changed them
    #[arg(long, value_name = "GLOB")]
    protect: Option<Vec<String>>,
    /// Shell command that prepares each tree, such as "npm ci"
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Copy these ignored files, such as .env, into each tree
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
}

impl ProcedureFlags {
    pub fn overrides(self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.project.check = self.check;
        overrides.project.protect = self.protect;
        overrides.project.setup = self.setup;
        overrides.project.copy = self.copy;
        overrides.timeout = self.timeout;
        overrides.check_timeout = self.check_timeout;
        overrides.max_cost_usd = self.max_cost;
        overrides
    }

    /// The flags on top of the current folder's `dshx.toml` and the user's settings.
    pub fn procedure(self, settings: &CompareSettings) -> Result<Procedure> {
        let project = Project::load(&crate::context::current_folder()?)?;
        Ok(settings.procedure(&project, &self.overrides())?)
    }
}
