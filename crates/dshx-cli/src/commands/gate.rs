//! `dshx consult` as a gate: its flags, its files and its exit code.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dsh_consult::Consultation;
use dsh_consult::answer::Severity;
use dsh_consult::gate::{Decision, Gate};
use serde_json::{Value, json};

use crate::context::Context;
use crate::exit::{Exit, usage};
use crate::{output, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Exit with 3 on a finding of this severity or worse: blocker, high, medium or low.
    /// A review that is incomplete exits with 1
    #[arg(long, value_name = "SEVERITY", conflicts_with_all = ["test", "history"])]
    fail_on: Option<Severity>,
    /// Write the review for a pull request, as FILE.md or FILE.sarif. Repeatable.
    /// A bare `md` or `sarif` prints it
    #[arg(short, long, value_name = "OUT", conflicts_with_all = ["test", "history"])]
    output: Vec<PathBuf>,
}

type Render = fn(&Gate) -> String;

fn renderer(path: &Path) -> Result<Render> {
    let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let name = name.to_lowercase();
    match name.trim_end_matches(".json").rsplit('.').next() {
        Some("md" | "markdown") => Ok(|gate| gate.markdown()),
        Some("sarif") => Ok(|gate| format!("{:#}\n", gate.sarif())),
        _ => Err(usage(format_args!(
            "cannot tell the format of {}; end it with .md or .sarif",
            path.display()
        ))),
    }
}

impl Args {
    pub fn is_asked(&self) -> bool {
        self.fail_on.is_some() || !self.output.is_empty()
    }

    /// Refuses an output that could not be written, before anybody is paid.
    pub fn check(&self, context: &Context) -> Result<()> {
        for path in &self.output {
            renderer(path)?;
            let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
            if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
                return Err(usage(format_args!(
                    "there is no folder {}",
                    folder.display()
                )));
            }
        }
        if self.printed().count() + usize::from(context.json) > 1 {
            return Err(usage(
                "only one format can be printed; name files, such as -o review.md",
            ));
        }
        Ok(())
    }

    fn printed(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().filter(|path| path.extension().is_none())
    }

    /// Writes the files, prints `result` or `text`, and decides the exit code.
    pub fn finish(
        &self,
        context: &Context,
        workspace: &Path,
        reviews: &[Consultation],
        mut result: Value,
        text: String,
    ) -> Result<Exit> {
        let gate = Gate::new(reviews, self.fail_on.unwrap_or(Severity::Low), workspace);
        for path in self.output.iter().filter(|path| path.extension().is_some()) {
            output::write_file(path, &mut renderer(path)?(&gate).as_bytes())?;
        }
        result["gate"] = json!(gate.decision());
        let shown = match self.printed().next() {
            Some(format) => {
                terminal::print_raw(renderer(format)?(&gate).trim_end()).map_err(Into::into)
            }
            None => context.emit(&result, || format!("{text}\n\n{}", gate.headline())),
        };
        // A closed pipe exits with 0, which must not open the gate.
        Ok(match gate.decision() {
            Decision::Failed if self.fail_on.is_some() => Exit::NoWinner,
            Decision::Incomplete if self.fail_on.is_some() => Exit::Failed,
            _ if !reviews.iter().any(|review| review.ok) => Exit::Failed,
            _ => shown.map(|()| Exit::Done)?,
        })
    }
}
