use std::path::PathBuf;

use anyhow::Result;
use dshx_app::Settings;
use dshx_app::import::{Imported, Skipped};
use serde_json::{Value, json};

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The old settings file [default: where the old plugins keep theirs]
    file: Option<PathBuf>,
    /// Show what would be set, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let mut old = match &args.file {
        Some(path) => Imported::from_file(path)?,
        None => Imported::from_home(context.home.path(), terminal::warn)?,
    };

    let file = Settings::file(&context.home);
    let changes = old.fit(&file)?;
    let (imported, skipped) = (serde_json::Map::from_iter(old.values), old.skipped);
    if !args.dry_run && !changes.is_empty() {
        file.update(&changes)?;
    }
    for Skipped { field, reason } in &skipped {
        terminal::warn(format_args!("left out {field}: {reason}"));
    }
    context.emit(&json!({ "imported": imported, "skipped": skipped }), || {
        let shown = |value: &Value| dsh_evidence::text::one_line(&value.to_string(), 70);
        let lines: String = imported
            .iter()
            .map(|(key, value)| format!("{key} = {}\n", shown(value)))
            .collect();
        let verb = if args.dry_run { "Would set" } else { "Set" };
        format!(
            "{lines}{verb} {} setting{} in {}.",
            imported.len(),
            if imported.len() == 1 { "" } else { "s" },
            file.path().display()
        )
    })?;
    Ok(if changes.is_empty() && !skipped.is_empty() {
        Exit::Failed
    } else {
        Exit::Done
    })
}
