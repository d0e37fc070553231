use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Seek, Write};
use std::path::PathBuf;

use anyhow::Result;
use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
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
    /// The candidate; in a trial NUMBER:ARM, such as 3:baseline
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
    for note in export.notes() {
        terminal::note(format_args!("note: {note}"));
    }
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
    } else if context.json {
        print_json(&mut content, bytes)?;
    } else if io::stdout().is_terminal() {
        for_each_text(&mut content, terminal::print_part)?;
        terminal::note("Shown as text. For the exact bytes, add -o FILE or redirect the output.");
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

/// Writes `{bytes, encoding, content}` without holding the content in memory.
fn print_json(content: &mut File, bytes: u64) -> io::Result<()> {
    let is_text = for_each_text(content, |_| Ok(()))?;
    content.rewind()?;
    let encoding = if is_text { "utf-8" } else { "base64" };
    let mut out = BufWriter::new(io::stdout().lock());
    write!(
        out,
        "{{\n  \"bytes\": {bytes},\n  \"encoding\": \"{encoding}\",\n  \"content\": \""
    )?;
    if is_text {
        for_each_text(content, |text| {
            let quoted = serde_json::to_vec(text)?;
            out.write_all(&quoted[1..quoted.len() - 1])
        })?;
    } else {
        let mut encoder = EncoderWriter::new(&mut out, &BASE64_STANDARD);
        io::copy(content, &mut encoder)?;
        encoder.finish()?;
    }
    out.write_all(b"\"\n}\n")?;
    out.flush()
}

/// Gives a file's text in pieces, with invalid bytes replaced. True if there were none.
fn for_each_text(
    file: &mut File,
    mut take: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<bool> {
    const PIECE: usize = 64 << 10;
    let mut decoder = encoding_rs::UTF_8.new_decoder_without_bom_handling();
    // A replacement character has three bytes.
    let (mut bytes, mut text) = (vec![0; PIECE], String::with_capacity(4 * PIECE));
    let mut is_valid = true;
    loop {
        let length = file.read(&mut bytes)?;
        text.clear();
        let (_, _, replaced) = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        is_valid &= !replaced;
        take(&text)?;
        if length == 0 {
            return Ok(is_valid);
        }
    }
}
