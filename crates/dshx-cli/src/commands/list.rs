use anyhow::Result;
use dsh_evidence::record::Header;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// List the stored rounds and trials, newest first
#[derive(clap::Args)]
pub struct Args {}

pub fn run(context: &Context, _: Args) -> Result<Exit> {
    let listing = context.archive().list()?;
    listing.unreadable.iter().for_each(terminal::warn);
    context.emit(&listing.records, || table(&listing.records))?;
    Ok(Exit::Done)
}

fn table(records: &[Header]) -> String {
    if records.is_empty() {
        return "Nothing is stored yet; `dshx compare` runs a round.".to_owned();
    }
    let rows = records.iter().map(|header| {
        let project = std::path::Path::new(&header.repository)
            .file_name()
            .unwrap_or_default();
        vec![
            header.id.clone(),
            header.kind.to_string(),
            header.state.to_string(),
            crate::view::local_time(header.created_ms),
            project.display().to_string(),
            header.title.clone(),
        ]
    });
    crate::view::listing(&["id", "kind", "state", "began", "project", "title"], rows)
}
