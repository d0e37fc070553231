//! One module per command: an `Args` struct whose doc comment is the help, and a `run` function.

mod config;

use anyhow::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Config(config::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Config(args) => config::run(context, args),
        }
    }
}
