use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use dsh_advisor::consult::from_escalation_advisor;
use dsh_consult::import::{Imported, OPTIMIZER_FILE, Skipped, from_optimizer};
use dsh_plugin::Settings;
use serde_json::{Value, json};

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

const MAX_FILE_BYTES: u64 = 4 << 20;

/// The readers of other plugins' settings; the first that knows the file wins.
const FORMATS: &[fn(&Value) -> Option<Imported>] = &[from_optimizer, from_escalation_advisor];

/// Where those plugins keep them in DSH's home. A later file overrides an earlier one.
const USUAL_FILES: [&str; 4] = [
    OPTIMIZER_FILE,
    "settings.yaml",
    "profiles/web/cordis.patch.yml",
    "cordis.patch.yml",
];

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
        Some(path) => settings_in(path)?.with_context(|| {
            format!(
                "{} holds no settings of a plugin that dshx replaces",
                path.display()
            )
        })?,
        None => settings_under(context.home.path())?,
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
            "{lines}{verb} {} settings in {}.",
            imported.len(),
            file.path().display()
        )
    })?;
    Ok(if changes.is_empty() && !skipped.is_empty() {
        Exit::Failed
    } else {
        Exit::Done
    })
}

fn settings_in(path: &Path) -> Result<Option<Imported>> {
    let old = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(FORMATS.iter().find_map(|format| format(&old)))
}

fn settings_under(home: &Path) -> Result<Imported> {
    let mut all: Option<Imported> = None;
    for path in USUAL_FILES.map(|file| home.join(file)) {
        if !path.exists() {
            continue;
        }
        // A damaged file must not cost the settings in the others.
        let found =
            settings_in(&path).inspect_err(|error| terminal::warn(format_args!("{error:#}")));
        if let Ok(Some(found)) = found {
            let all = all.get_or_insert_default();
            all.values.extend(found.values);
            all.skipped.extend(found.skipped);
        }
    }
    all.with_context(|| {
        format!(
            "{} has no readable settings of a plugin that dshx replaces (looked in {}); name the file",
            home.display(),
            USUAL_FILES.join(", ")
        )
    })
}

fn read(path: &Path) -> Result<Value> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "it is larger than the limit of 4 MiB"
    );
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "it is not UTF-8; save it as UTF-8");
    if path.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("yml") || extension.eq_ignore_ascii_case("yaml")
    }) {
        return serde_norway::from_str(&text).context("it is not valid YAML");
    }
    serde_json::from_str(&text).context("it is not valid JSON")
}
