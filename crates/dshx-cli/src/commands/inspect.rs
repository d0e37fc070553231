use anyhow::Result;
use dsh_evidence::session::{self, Comparison};

use crate::context::Context;
use crate::exit::Exit;
use crate::{terminal, view};

/// Measure a recorded DSH session, or compare two
#[derive(clap::Args)]
pub struct Args {
    /// An id or its start, a log, its folder, or an export zip
    session: String,
    /// A second session; differences are this one minus the first
    other: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let prices = context.app().prices(&context.settings()?);
    let redactor = context.app().redactor();
    let log = session::resolve(&args.session, &context.home)?;
    let Some(other) = &args.other else {
        let summary = log.summarize(&prices, &redactor)?;
        summary.warnings.iter().for_each(terminal::warn);
        context.emit(&summary, || view::renderer().session(&summary))?;
        return Ok(Exit::Done);
    };
    let other = session::resolve(other, &context.home)?;
    let redactor = context.archive().with_copied_secrets(redactor)?;
    let comparison = Comparison::new(
        log.load(&prices, &redactor)?,
        other.load(&prices, &redactor)?,
    );
    let sides = [&comparison.baseline, &comparison.candidate];
    sides
        .iter()
        .flat_map(|side| &side.summary.warnings)
        .for_each(terminal::warn);
    context.emit(&comparison, || view::renderer().two_sessions(&comparison))?;
    if !context.json {
        for (name, side) in ["A", "B"]
            .into_iter()
            .zip(sides)
            .filter(|(_, side)| side.changes.files > 0)
        {
            let cut = if side.changes.diff_truncated {
                ", cut short"
            } else {
                ""
            };
            terminal::print(format_args!(
                "\nEdits of {name}, with lines numbered within each edit{cut}:"
            ))?;
            terminal::print_diff(&side.changes.diff)?;
        }
    }
    Ok(Exit::Done)
}
