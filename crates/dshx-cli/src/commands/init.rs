use anyhow::Result;
use dsh_compare::init::Step;
use serde_json::json;

use crate::context::{Context, cancel_on_signal, current_folder};
use crate::exit::Exit;
use crate::procedure_flags::ProcedureFlags;
use crate::{terminal, view};

/// Find this project's check, prove with no model that it works, and write dshx.toml
#[derive(clap::Args)]
#[command(mut_args = hide_flags_for_agents)]
pub struct Args {
    /// Write without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    procedure: ProcedureFlags,
}

pub(super) fn hide_flags_for_agents(flag: clap::Arg) -> clap::Arg {
    let is_for_agents = matches!(flag.get_id().as_str(), "timeout" | "max_cost" | "force");
    flag.hide(is_for_agents)
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let engine = context.engine(&context.settings()?, None);
    let (overrides, cancel) = (args.procedure.overrides(), cancel_on_signal()?);
    let on_step = |step: Step| terminal::note(view::init::step(step));
    let proven = engine
        .init(&current_folder()?, &overrides, &on_step, &cancel)
        .await?;
    if !context.json {
        terminal::print(view::init::proof(&proven))?;
    }
    let is_agreed = async || args.yes || terminal::confirm("Write dshx.toml?", &cancel).await;
    let is_written = !proven.new_keys.is_empty() && is_agreed().await;
    if is_written {
        proven.write()?;
    }
    let mut result = json!(proven);
    result["written"] = json!(is_written);
    context.emit(&result, || view::init::outcome(&proven, is_written))?;
    Ok(Exit::Done)
}
