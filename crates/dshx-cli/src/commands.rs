//! One module per command: an `Args` struct whose doc comment is the help, and a `run` function.

mod advisor;
mod config;
mod plugin;
mod stats;

use anyhow::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Stats(stats::Args),
    Advisor(advisor::Args),
    Plugin(plugin::Args),
    Config(config::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Stats(args) => stats::run(context, args),
            Self::Advisor(args) => advisor::run(context, args),
            Self::Plugin(args) => plugin::run(context, args).await,
            Self::Config(args) => config::run(context, args),
        }
    }
}
