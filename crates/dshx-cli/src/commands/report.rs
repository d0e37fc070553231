use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use dsh_evidence::record::Kind;
use dsh_evidence::redact::Redactor;
use dsh_evidence::session;
use dsh_report::{Format, Language, Report, Style, Theme};
use serde_json::json;

use crate::context::Context;
use crate::exit::{Exit, usage};
use crate::{output, terminal};

/// Write a report that is safe to send, of a round, a trial or two sessions
#[derive(clap::Args)]
pub struct Args {
    /// A round or trial (an id, its start, or `last`); a JSON file of ours or of
    /// dsh-plugin-compare (`-` is stdin); or the first of two sessions
    #[arg(value_name = "ID|FILE|SESSION")]
    source: String,
    /// The second session: an id or its start, a log, its folder, or an export zip
    #[arg(value_name = "SESSION")]
    other: Option<String>,
    /// The file to write; its extension is the format: html, json, md, svg, png or csv. Repeatable.
    /// A bare extension, such as `md`, prints that format
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Vec<PathBuf>,
    /// The report's language
    #[arg(long, value_parser = ["en", "zh"], default_value = "en")]
    lang: String,
    /// The colour scheme [default: the reader's for HTML, light for a card]
    #[arg(long, value_parser = ["light", "dark"])]
    theme: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let formats = args.output.iter().map(|path| format_of(path));
    let formats = formats.collect::<Result<Vec<_>>>()?;
    let prints = args.output.iter().any(|path| path.extension().is_none());
    if prints && (formats.len() > 1 || context.json || formats == [Format::Png]) {
        return Err(usage(
            "only one text format can be printed, and not with --json; name files, such as -o report.html",
        ));
    }
    let mut style = Style::default();
    style.language = if args.lang == "zh" {
        Language::Chinese
    } else {
        Language::English
    };
    style.theme = (args.theme.as_ref()).map(|theme| {
        if theme == "dark" {
            Theme::Dark
        } else {
            Theme::Light
        }
    });

    let report = load(context, &args)?;
    for (path, format) in args.output.iter().zip(formats) {
        let rendered = report.render(format, &style)?;
        rendered.warnings.iter().for_each(terminal::warn);
        if prints {
            terminal::print_raw(String::from_utf8_lossy(&rendered.bytes).trim_end())?;
        } else {
            output::write_file(path, &mut rendered.bytes.as_slice())?;
        }
    }
    let redaction = report.redaction();
    let kinds = redaction
        .counts
        .iter()
        .map(|(kind, count)| format!("\n  {kind}: {count}"));
    let kinds: String = kinds.collect();
    let masked = format!(
        "Values masked: {}{kinds}\n{}",
        redaction.total, redaction.warning
    );
    if prints {
        terminal::note(masked);
        return Ok(Exit::Done);
    }
    let files: Vec<_> = args
        .output
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    let headline = report.headline(style.language);
    let result = json!({"outputs": files, "headline": headline, "redaction": redaction});
    context.emit(&result, || {
        format!("{headline}\nWrote {}\n{masked}", files.join(", "))
    })?;
    Ok(Exit::Done)
}

fn format_of(path: &Path) -> Result<Format> {
    let extension = path.extension().unwrap_or(path.as_os_str());
    Format::from_extension(&extension.to_string_lossy()).ok_or_else(|| {
        usage(format_args!(
            "cannot tell a format from {}; end it in .html, .json, .md, .svg, .png or .csv",
            path.display()
        ))
    })
}

fn load(context: &Context, args: &Args) -> Result<Report> {
    let settings = context.settings()?;
    let (redactor, source) = (context.app().redactor_for_sharing(), &args.source);
    if let Some(other) = &args.other {
        let baseline = session::resolve(source, &context.home)?;
        let candidate = session::resolve(other, &context.home)?;
        let prices = &context.app().prices(&settings);
        let redactor = context.archive().with_copied_secrets(redactor)?;
        return Ok(Report::of_sessions(
            &baseline, &candidate, prices, &redactor,
        )?);
    }
    load_one(context, source, &redactor).map_err(|error| {
        match session::resolve(source, &context.home) {
            Ok(_) => usage(format_args!(
                "{source} is a session, and a report compares two; name another, or use `dshx inspect`"
            )),
            Err(_) => error,
        }
    })
}

fn load_one(context: &Context, source: &str, redactor: &Redactor) -> Result<Report> {
    if source == "-" {
        return Report::from_json(std::io::stdin().lock(), redactor).context("cannot read stdin");
    }
    if Path::new(source).is_file() || source.contains(['.', '/', '\\']) {
        let report = File::open(source)
            .map_err(Into::into)
            .and_then(|file| Report::from_json(file, redactor));
        return report.with_context(|| format!("cannot read {source}"));
    }
    let archive = context.archive();
    let entry = archive.store().find(source)?;
    Ok(match entry.kind() {
        // The archive adds what a killed dshx captured and did not get to record.
        Kind::Round => Report::of_round(archive.round(entry.id())?, redactor)?,
        _ => Report::of_stored(&entry, redactor)?,
    })
}
