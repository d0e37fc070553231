use anyhow::Result;
use dsh_compare::AdoptOptions;
use serde_json::json;

use crate::context::{Context, cancel_on_signal};
use crate::exit::Exit;
use crate::{terminal, view};

/// Make a candidate's work one local commit
#[derive(clap::Args)]
pub struct Args {
    /// The round: an id, its start, or `last`
    id: String,
    /// The candidate
    label: String,
    /// Take only the candidate's own step, though its base has commits that HEAD lacks
    #[arg(long)]
    step_only: bool,
    /// Commit it though it holds one of your secrets
    #[arg(long)]
    allow_secrets: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    // An adoption is short, and better finished than broken off.
    cancel_on_signal()?;
    let mut options = AdoptOptions::default();
    options.step_only = args.step_only;
    options.allow_secrets = args.allow_secrets;
    let (round, is_new) = context
        .archive()
        .adopt_with(&args.id, &args.label, &options)?;
    let mut result = json!(round.adoption);
    result["id"] = json!(round.header.id);
    result["repository"] = json!(round.header.repository);
    result["already_adopted"] = json!(!is_new);
    if !is_new {
        terminal::note("It was adopted already, so nothing changed.");
    }
    context.emit(&result, || view::renderer().adoption(&round))?;
    Ok(Exit::Done)
}
