use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Seek, Write};
use std::path::PathBuf;

use anyhow::Result;
use base64::Engine as _;
use dsh_compare::Export;
use serde_json::json;

use crate::context::Context;
use crate::exit::{Exit, usage};
use crate::{output, terminal};

/// Write a candidate's patch, one of its files, or its tree: byte-exact and unredacted
#[derive(clap::Args)]
pub struct Args {
    /// The round or trial: an id, its start, or `last`
    id: String,
    /// The candidate; in a trial PAIR:ARM, such as 3:baseline
    label: String,
    /// One file, from the repository's root [default: the patch, for `git apply`]
    path: Option<String>,
    /// The whole tree as a zip; an --output that ends in .zip means the same
    #[arg(long, conflicts_with = "path")]
    zip: bool,
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(context: &Context, mut args: Args) -> Result<Exit> {
    let extension = args.output.as_ref().and_then(|file| file.extension());
    args.zip |=
        args.path.is_none() && extension.is_some_and(|found| found.eq_ignore_ascii_case("zip"));
    if args.zip && args.output.is_none() && !context.json && io::stdout().is_terminal() {
        return Err(usage("a zip is not for the terminal; add -o FILE.zip"));
    }
    let export = context.archive().export(&args.id, &args.label, None)?;
    // A zip needs to seek, and a failure half-way must leave no half of an export.
    let mut content = tempfile::tempfile()?;
    write(&export, &args, &mut content)?;
    let bytes = content.stream_position()?;
    content.rewind()?;

    if let Some(path) = &args.output {
        output::write_file(path, &mut content)?;
        let result = json!({"output": path.display().to_string(), "bytes": bytes});
        context.emit(&result, || {
            format!("Wrote {} ({bytes} bytes).", path.display())
        })?;
    } else if context.json || io::stdout().is_terminal() {
        let mut all = Vec::new();
        content.read_to_end(&mut all)?;
        let result = match std::str::from_utf8(&all) {
            Ok(text) => json!({"bytes": bytes, "encoding": "utf-8", "content": text}),
            Err(_) => {
                json!({"bytes": bytes, "encoding": "base64", "content": base64::prelude::BASE64_STANDARD.encode(&all)})
            }
        };
        context.emit(&result, || String::from_utf8_lossy(&all))?;
        if !context.json {
            terminal::note(
                "Shown as text. For the exact bytes, add -o FILE or redirect the output.",
            );
        }
    } else {
        io::copy(&mut content, &mut io::stdout().lock())?;
        io::stdout().flush()?;
    }
    Ok(Exit::Done)
}

fn write(export: &Export, args: &Args, file: &mut File) -> Result<()> {
    let mut out = BufWriter::new(file);
    match &args.path {
        Some(path) => export.write_file(path.trim_start_matches("./"), &mut out)?,
        None if args.zip => export.write_zip(&mut out)?,
        None => export.write_patch(&mut out)?,
    }
    Ok(out.flush()?)
}
