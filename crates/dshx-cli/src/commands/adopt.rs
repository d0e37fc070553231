use anyhow::Result;
use dsh_compare::{AdoptOptions, AdoptTarget};
use dsh_evidence::record::Adoption;
use dsh_report::Language;
use serde_json::json;

use crate::context::{Context, cancel_on_signal, current_folder};
use crate::exit::Exit;
use crate::{terminal, view};

/// Make a candidate's work one local commit
#[derive(clap::Args)]
pub struct Args {
    /// The round: an id, its start, or `last`
    id: String,
    /// The candidate; a@1 takes a's work up to its first turn
    label: String,
    /// The commit's message [default: the first line of the request]
    #[arg(short, long, conflicts_with = "no_commit")]
    message: Vec<String>,
    /// Commit on a new branch from the round's base, and leave your checkout alone
    #[arg(long, value_name = "NAME", conflicts_with = "no_commit")]
    branch: Option<String>,
    /// Only change your files
    #[arg(long)]
    no_commit: bool,
    /// Take only the candidate's own step, though its base has commits that HEAD lacks
    #[arg(long)]
    step_only: bool,
    /// Commit it though it holds one of your secrets
    #[arg(long)]
    allow_secrets: bool,
    /// Take only these files and folders; more can follow, also from another candidate
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    // An adoption is short, and better finished than broken off.
    cancel_on_signal()?;
    let mut options = AdoptOptions::default();
    options.target = match args.branch {
        Some(name) => AdoptTarget::Branch(name),
        None if args.no_commit => AdoptTarget::Uncommitted,
        None => AdoptTarget::Head,
    };
    // As in git, each -m is a paragraph.
    options.message = (!args.message.is_empty()).then(|| args.message.join("\n\n"));
    options.paths = args.paths;
    let archive = context.archive();
    options.paths_from = current_folder().ok().map(|it| archive.in_checkout(&it));
    options.step_only = args.step_only;
    options.allow_secrets = args.allow_secrets;
    let (round, is_new) = archive.adopt_with(&args.id, &args.label, &options)?;

    let label = args.label.split('@').next().unwrap_or_default();
    let is_it = |adoption: &&Adoption| adoption.label.eq_ignore_ascii_case(label);
    let adoption = round.adoptions().rfind(is_it).cloned().unwrap_or_default();
    let mut result = json!(adoption);
    result["id"] = json!(round.header.id);
    result["repository"] = json!(round.header.repository);
    result["already_adopted"] = json!(!is_new);
    if !is_new {
        terminal::note("It was adopted already, so nothing changed.");
    }
    context.emit(&result, || {
        view::renderer().adopted(&adoption, &round) + &Language::default().nothing_pushed()
    })?;
    Ok(Exit::Done)
}
