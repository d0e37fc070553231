//! The suite's TOML. A team edits and commits it, so mining only ever adds to its end.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dsh_evidence::record::Procedure;
use dsh_evidence::settings::TimeLimit;
use dsh_evidence::text;
use dsh_words::{Message, SuiteFact};
use dsh_worktree::{CommitId, Workspace};

use super::{Flag, MinedTask};
use crate::error::{Error, Result};
use crate::trial::{Suite, TaskRequest};
use crate::{CompareSettings, Overrides, Project};

const HEADING: &str = "\
# Tasks from this project's history, found by `dshx suite mine`. Edit them freely: mining into this
# file again only adds the commits that it lacks. `dshx suite verify` proves every task again.
";
/// Parsed after a suite's text, it shows what a new task would inherit there.
const PROBE: &str = "\n[[tasks]]\nname = \"(new)\"\nprompt = \"new\"\n";

pub(super) struct SuiteFile {
    path: PathBuf,
    replace: bool,
    settings: CompareSettings,
    project: Project,
}

impl SuiteFile {
    /// Refuses a file that could not take the tasks, before any is mined.
    pub fn open(
        path: &Path,
        replace: bool,
        settings: &CompareSettings,
        project: Project,
    ) -> Result<Self> {
        let file = Self {
            path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
            replace,
            settings: settings.clone(),
            project,
        };
        if file.path.exists() && !file.path.is_file() {
            return Err(file.unwritable(io::Error::other("it is not a file")));
        }
        file.tasks_of(&(file.text()? + PROBE))?;
        Ok(file)
    }

    /// The tasks that it has already, as the team has left them.
    pub fn tasks_by_fix(&self, workspace: &Workspace) -> Result<HashMap<CommitId, MinedTask>> {
        let listed = |task: TaskRequest| {
            let fix = task.fix?;
            let commit = workspace.resolve(&fix.revision).ok()?;
            let flags = Flag::ALL
                .into_iter()
                .filter(|it| fix.flags.iter().any(|code| code == it.code()));
            let task = MinedTask {
                name: task.name,
                base: task.base?,
                fix: commit.to_string(),
                prompt: task.prompt,
                flags: flags.collect(),
                prompt_from: fix.prompt_from.unwrap_or_default(),
                hidden: fix.hidden,
                check: task
                    .procedure
                    .check
                    .filter(|_| fix.flags.iter().any(|it| it == Flag::FewerTests.code())),
            };
            Some((commit, task))
        };
        let tasks = self.tasks_of(&(self.text()? + PROBE))?;
        Ok(tasks.into_iter().filter_map(listed).collect())
    }

    /// Adds tasks that were proved under `how`. The file is read again, as mining takes long.
    pub fn add(
        &self,
        tasks: &[MinedTask],
        how: &Procedure,
        check_timeout: Option<TimeLimit>,
        folder: &str,
    ) -> Result<()> {
        let mut whole = self.text()?;
        let mut added = String::new();
        if whole.is_empty() {
            added += HEADING;
            if !folder.is_empty() {
                added += &format!("# Use it in the folder {}.\n", text::one_line(folder, 500));
            }
            added += &format!("\n{}", differences(how, &Procedure::default()));
            added
                .extend(check_timeout.map(|it| format!("check_timeout = \"{}ms\"\n", it.millis())));
        } else if !whole.ends_with('\n') {
            added += "\n";
        }
        let known = self.tasks_of(&[&whole, &added, PROBE].concat())?;
        let inherited = known.iter().find(|task| task.name == "(new)");
        let inherited = inherited
            .map(|task| task.procedure.clone())
            .unwrap_or_default();
        for task in tasks
            .iter()
            .filter(|task| !known.iter().any(|it| it.name == task.name))
        {
            let mut own = how.clone();
            own.check = task.check.clone().or(own.check);
            added += &entry(task, &differences(&own, &inherited));
        }
        whole += &if whole.contains("\r\n") {
            added.replace('\n', "\r\n")
        } else {
            added
        };

        let draft = self.draft(&whole)?;
        self.load(draft.path())?;
        if let Ok(old) = self.path.metadata() {
            draft
                .as_file()
                .set_permissions(old.permissions())
                .map_err(|it| self.unwritable(it))?;
        }
        draft
            .as_file()
            .sync_all()
            .map_err(|it| self.unwritable(it))?;
        draft
            .persist(&self.path)
            .map_err(|it| self.unwritable(it.error))?;
        Ok(())
    }

    /// What is to be kept of the file.
    fn text(&self) -> Result<String> {
        if self.replace || !self.path.exists() {
            return Ok(String::new());
        }
        let file =
            File::open(&self.path).map_err(|error| self.not_a_suite(Message::verbatim(error)))?;
        let text = text::read(file).map_err(|error| self.not_a_suite(error.message()))?;
        Ok(if text.trim().is_empty() {
            String::new()
        } else {
            text
        })
    }

    fn tasks_of(&self, text: &str) -> Result<Vec<TaskRequest>> {
        self.load(self.draft(text)?.path())
    }

    fn load(&self, draft: &Path) -> Result<Vec<TaskRequest>> {
        let flags = Overrides::default();
        let tasks =
            Suite::load(draft).and_then(|it| it.tasks(&self.settings, &self.project, &flags, None));
        let (draft, path) = (draft.display().to_string(), self.path.display().to_string());
        tasks.map_err(|error| {
            self.not_a_suite(error.message().edited(&|text| text.replace(&draft, &path)))
        })
    }

    /// A file beside the suite, which can take its place in one step.
    fn draft(&self, text: &str) -> Result<tempfile::NamedTempFile> {
        let write = || {
            let path = std::path::absolute(&self.path)?;
            let folder = path.parent().unwrap_or(&path);
            let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
            draft.write_all(text.as_bytes())?;
            Ok(draft)
        };
        write().map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        Error::refused(SuiteFact::CannotWrite {
            path: self.path.display().to_string(),
            cause: cause.to_string(),
        })
    }

    fn not_a_suite(&self, cause: Message) -> Error {
        let path = self.path.display().to_string();
        Error::refused(SuiteFact::NotASuite { path, cause })
    }
}

/// The keys by which `own` differs from what it would inherit.
fn differences(own: &Procedure, inherited: &Procedure) -> String {
    let mut keys = String::new();
    for (key, own, inherited) in [
        ("check", &own.check, &inherited.check),
        ("setup", &own.setup, &inherited.setup),
    ] {
        if own != inherited {
            keys += &format!("{key} = {}\n", string(own.as_deref().unwrap_or_default()));
        }
    }
    for (key, own, inherited) in [
        ("protect", &own.protect, &inherited.protect),
        ("copy", &own.copy, &inherited.copy),
    ] {
        if own != inherited {
            keys += &format!("{key} = {}\n", list(own));
        }
    }
    keys
}

fn entry(task: &MinedTask, own_keys: &str) -> String {
    let mut entry = format!(
        "\n[[tasks]]\nname = {}\nbase = \"{}\"\nfix = \"{}\"\nhidden = {}\n{own_keys}",
        string(&task.name),
        task.base,
        task.fix,
        list(&task.hidden),
    );
    if !task.flags.is_empty() {
        let codes: Vec<_> = task.flags.iter().map(|it| it.code().to_owned()).collect();
        let doubts: Vec<_> = task
            .flags
            .iter()
            .map(|it| it.message().to_string())
            .collect();
        entry += &format!("flags = {} # {}\n", list(&codes), doubts.join("; "));
    }
    entry
        + &format!(
            "prompt_from = {}\nprompt = {}\n",
            string(&task.prompt_from),
            string(&task.prompt)
        )
}

pub(super) fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn list(items: &[String]) -> String {
    const LINE_BYTES: usize = 90;
    let items: Vec<_> = items.iter().map(|it| string(it)).collect();
    match items.join(", ") {
        line if line.len() <= LINE_BYTES => format!("[{line}]"),
        _ => format!("[\n  {},\n]", items.join(",\n  ")),
    }
}
