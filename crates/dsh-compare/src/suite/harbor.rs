//! A suite as tasks for Harbor, which runs them in containers.
//!
//! Harbor shows an agent only `instruction.md` and the image built from `environment/`. It copies
//! `tests/` in after the agent has ended, and `solution/` only for its oracle.

mod image;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use dsh_words::{Items, Message, SuiteFact, TrialFact};
use dsh_worktree::{Base, Frozen, Globs, RepoPath};
use serde::Serialize;

use super::as_texts;
use super::file::string;
use super::verify::Located;
use crate::error::{Error, Result, of_git};
use crate::project::{Packages, Rules, judging_files, reports_counts};
use crate::runner::CommitFiles;
use crate::trial::TaskRequest;

/// A runner that the code under test ends early exits with 0 too, but prints no summary.
const HAS_SUMMARY: &str = r#" && grep -Eqi 'pass|^ok|tests run|success' "$logs/check.txt""#;

/// What was exported.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The tasks, in the suite's order.
    pub tasks: Vec<ExportedTask>,
    /// What the user should know.
    #[serde(serialize_with = "as_texts")]
    pub warnings: Vec<Message>,
}

/// One task for Harbor.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExportedTask {
    /// Its name in the suite.
    pub name: String,
    /// Its folder.
    pub folder: PathBuf,
    /// Whether it has a fix for Harbor's oracle to apply.
    pub has_solution: bool,
}

/// Writes a folder in `target` for each task of the project in `folder`. Folders of those names are
/// refused, unless `replace` is set and they are tasks. It blocks.
pub fn export_to_harbor(
    folder: &Path,
    suite_name: &str,
    tasks: &[TaskRequest],
    target: &Path,
    replace: bool,
) -> Result<Exported> {
    let unwritable = |cause: io::Error| cannot_write(target, cause);
    let names = folder_names(tasks);
    let is_in_the_way = |it: &PathBuf| it.exists() && !(replace && it.join("task.toml").is_file());
    if let Some(path) = names
        .iter()
        .map(|name| target.join(name))
        .find(is_in_the_way)
    {
        let path = path.display().to_string();
        return Err(Error::refused(SuiteFact::ExportExists { path }));
    }
    let locate = |task: &TaskRequest| {
        let located = match task.procedure.check {
            Some(_) => Located::of(folder, task),
            None => Err(Error::refused(SuiteFact::ExportNeedsCheck)),
        };
        located.map_err(|error| {
            Error::refused(TrialFact::InTask {
                name: task.name.clone(),
                cause: error.message(),
            })
        })
    };
    let located = tasks.iter().map(locate).collect::<Result<Vec<_>>>()?;

    let store = tempfile::tempdir().map_err(unwritable)?;
    let mut frozen = Frozen::create(folder, &store.path().join("source"))?;
    let commits: Vec<_> = located.iter().flat_map(Located::commits).collect();
    let stored = match commits.is_empty() {
        true => Default::default(),
        false => frozen.freeze_shared(&commits)?,
    };
    let stored = |commit| {
        stored[commit]
            .as_ref()
            .map_err(|error| Error::Refused(of_git(error)))
    };
    // Frozen before the export exists, which may lie among these files.
    let has_working_files = located.iter().any(|it| it.base.is_none());
    let working_files = has_working_files.then(|| frozen.freeze(None)).transpose()?;

    fs::create_dir_all(target).map_err(unwritable)?;
    let drafts = tempfile::tempdir_in(target).map_err(unwritable)?;
    let mut exported = Exported::default();
    for ((task, located), name) in tasks.iter().zip(&located).zip(&names) {
        let Some(base) = located
            .base
            .as_ref()
            .map(stored)
            .transpose()?
            .or(working_files.as_ref())
        else {
            continue;
        };
        let fix = located
            .fix
            .as_ref()
            .map(|(fix, _)| stored(fix))
            .transpose()?;
        let hidden = located.fix.as_ref().map_or(&[][..], |(_, hidden)| hidden);
        let title = format!("{}/{name}", plain_name(suite_name));
        write_task(&drafts.path().join(name), &title, task, base, fix, hidden)?;
        exported.tasks.push(ExportedTask {
            name: task.name.clone(),
            folder: target.join(name),
            has_solution: fix.is_some(),
        });
    }
    for (name, task) in names.iter().zip(&exported.tasks) {
        if task.folder.exists() {
            fs::rename(&task.folder, drafts.path().join(format!("{name}~"))).map_err(unwritable)?;
        }
        fs::rename(drafts.path().join(name), &task.folder).map_err(unwritable)?;
    }
    let copying = tasks.iter().filter(|task| !task.procedure.copy.is_empty());
    let copying: Vec<_> = copying.map(|task| &task.name).collect();
    if !copying.is_empty() {
        let names = Items::of(&copying);
        exported
            .warnings
            .push(SuiteFact::ExportLacksFiles { names }.into());
    }
    Ok(exported)
}

fn write_task(
    out: &Path,
    title: &str,
    task: &TaskRequest,
    base: &Base,
    fix: Option<&Base>,
    hidden: &[String],
) -> Result<()> {
    let (repository, how) = (base.repository(), &task.procedure);
    let solved = fix.unwrap_or(base).commit();
    let (before, after) = (
        CommitFiles::of(repository, base.commit())?,
        CommitFiles::of(repository, solved)?,
    );
    let (folder, check) = (
        &base.prefix().to_string(),
        how.check.as_deref().unwrap_or_default(),
    );
    let mut work = after.changed_from(&before);
    work.retain(|path| !hidden.contains(path));

    // A run's edits to these count for nothing, as in a trial. What the fix itself must change stays open.
    let rules = Rules {
        check,
        folder,
        protect: &Globs::new(&how.protect)?,
    };
    let mut judging: BTreeSet<_> = judging_files(&after, &rules)
        .into_iter()
        .filter(|it| !work.contains(it))
        .collect();
    judging.extend(hidden.iter().cloned());

    let all: Vec<_> = before.stored.paths().cloned().collect();
    repository.write_files(base.commit(), &all, &out.join("environment/repo"))?;
    let lay_out = |paths: &[&String], place: &str| {
        let paths: Vec<RepoPath> = paths.iter().map(|it| it.as_str().into()).collect();
        repository.write_files(solved, &paths, &out.join(place).join("files"))?;
        let removals = paths
            .iter()
            .map(|path| format!("rm -rf -- {}\n", quoted(&path.to_string())));
        Result::Ok(removals.collect::<String>())
    };
    let removals = lay_out(&judging.iter().collect::<Vec<_>>(), "tests")?;
    let packages = Packages::of(&after, &work, folder);
    let roots: BTreeSet<_> = packages.source_roots().collect();
    let python_path = roots.iter().map(|root| {
        format!(
            "export PYTHONPATH=\"$PWD\"/{}${{PYTHONPATH:+:$PYTHONPATH}}\n",
            quoted(root)
        )
    });
    let test = format!(
        include_str!("harbor/test.sh.in"),
        removals = removals,
        python_path = python_path.collect::<String>(),
        folder = quoted(&format!("./{folder}")),
        setup = how.setup.as_ref().map_or(String::new(), |it| format!(
            "sh -c {} || echo 'The setup failed.'\n",
            quoted(it)
        )),
        check = quoted(check),
        summary = if reports_counts(&after, check, folder) {
            HAS_SUMMARY
        } else {
            ""
        },
    );
    let settings = format!(
        include_str!("harbor/task.toml.in"),
        name = string(title),
        agent_seconds = how.timeout_ms.div_ceil(1000),
        check_seconds =
            how.check_timeout_ms.div_ceil(1000) * if how.setup.is_some() { 2 } else { 1 },
    );
    let place = match folder.as_str() {
        "" => String::new(),
        _ => format!("\n\nThe project is in /app/{folder}."),
    };
    let mut files = vec![
        (
            "instruction.md",
            format!("{}{place}\n", task.prompt.trim_end()),
        ),
        ("task.toml", settings),
        (
            "environment/Dockerfile",
            image::dockerfile(&before, folder, how, &packages),
        ),
        ("tests/test.sh", test),
    ];
    if fix.is_some() {
        let removals = lay_out(&work.iter().collect::<Vec<_>>(), "solution")?;
        files.push((
            "solution/solve.sh",
            format!(include_str!("harbor/solve.sh.in"), removals = removals),
        ));
    }
    for (name, content) in files {
        write(&out.join(name), &content).map_err(|cause| cannot_write(out, cause))?;
    }
    Ok(())
}

fn write(path: &Path, content: &str) -> io::Result<()> {
    fs::write(path, content)?;
    #[cfg(unix)]
    if content.starts_with("#!") {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::refused(SuiteFact::CannotWrite {
        path: path.display().to_string(),
        cause: cause.to_string(),
    })
}

/// Text as one word of a script.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A name that Harbor, Docker and every file system take.
fn plain_name(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    match words.collect::<Vec<_>>().join("-") {
        plain if plain.is_empty() => "task".into(),
        plain => plain,
    }
}

fn folder_names(tasks: &[TaskRequest]) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |task: &TaskRequest| {
        let (plain, mut number) = (plain_name(&task.name), 1);
        let mut name = plain.clone();
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{plain}-{number}");
        }
        name
    };
    tasks.iter().map(unique).collect()
}
