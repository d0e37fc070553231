//! The `dshx` executable: arguments in, text out.

mod commands;
mod context;
mod exit;
mod logging;
mod output;
mod procedure_flags;
mod terminal;
mod view;

use std::process::ExitCode;

use clap::Parser;

use crate::context::Context;

/// Compare coding models and agents on your own repository, with evidence.
#[derive(Parser)]
#[command(name = "dshx", version, after_help = exit::HELP)]
struct Cli {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    logging::start();
    exit::code(run(cli))
}

fn run(cli: Cli) -> anyhow::Result<exit::Exit> {
    let context = Context::new(cli.json)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(cli.command.run(&context));
    // A pending read of stdin would keep an orderly shutdown waiting for ever.
    runtime.shutdown_background();
    result
}
