use anyhow::Result;
use dsh_consult::tools::Catalog;

use crate::context::Context;
use crate::exit::Exit;

/// List the roles that `dshx consult` can ask
#[derive(clap::Args)]
#[command(
    after_help = "Add or change a role with `dshx config set consult.roles.NAME.FIELD VALUE`.
The fields are output, prompt, description, label, agent, model, fallback, effort and enabled."
)]
pub struct Args {}

pub fn run(context: &Context, _: Args) -> Result<Exit> {
    let catalog = Catalog::new(&context.settings()?.consult);
    context.emit(&catalog, || {
        let entries = catalog.roles.iter().map(|role| {
            let fallback = role
                .served
                .fallback
                .as_ref()
                .map(|model| format!(", falls back to {model}"));
            format!(
                "{}{} ({} contract, on {}{})\n  {}\n",
                role.name,
                if role.enabled { "" } else { " [disabled]" },
                role.output_kind.as_str(),
                role.served.agent,
                fallback.unwrap_or_default(),
                role.description
            )
        });
        entries.collect::<String>()
    })?;
    Ok(Exit::Done)
}
