//! A file of tasks: a benchmark of the user's own work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dsh_agent::Definition;
use dsh_evidence::settings::{TimeLimit, read_toml};
use dsh_words::{SuiteFact, TrialFact};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Fix, SuiteAgents, TaskRequest};
use crate::error::{Error, Result};
use crate::{CompareSettings, Overrides, Project};

/// Declares a table of a suite, with the keys that a task and the top of the file share.
/// `#[serde(flatten)]` would do the same, but its errors lose the line of a mistyped key.
macro_rules! suite_table {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($own_keys:tt)* }) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($own_keys)*
            base: Option<String>,
            setup: Option<String>,
            check: Option<String>,
            protect: Option<Patterns>,
            copy: Option<Patterns>,
            timeout: Option<TimeLimit>,
            check_timeout: Option<TimeLimit>,
        }

        impl $name {
            fn options(&self) -> Overrides {
                Overrides {
                    project: Project {
                        check: self.check.clone(),
                        setup: self.setup.clone(),
                        protect: self.protect.as_ref().map(Patterns::to_vec),
                        copy: self.copy.as_ref().map(Patterns::to_vec),
                        ..Project::default()
                    },
                    timeout: self.timeout,
                    check_timeout: self.check_timeout,
                    ..Overrides::default()
                }
            }
        }
    };
}

suite_table! {
    /// A suite of tasks, read from TOML. Keys at the top are defaults for all tasks.
    ///
    /// ```toml
    /// check = "npm test"
    ///
    /// [[tasks]]
    /// name = "total"
    /// prompt = "Fix the checkout total"
    /// base = "v1.4"
    /// protect = ["test/**"]
    /// ```
    #[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct Suite {
        name: Option<String>,
        tasks: Vec<Task>,
        /// `[[task]]` is as natural a heading as `[[tasks]]`.
        task: Vec<Task>,
        agents: BTreeMap<String, Definition>,
        #[serde(skip)]
        folder: PathBuf,
        #[serde(skip)]
        file: Option<PathBuf>,
    }
}

suite_table! {
    #[derive(Debug, Clone, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Task {
        #[serde(alias = "id")]
        name: Option<String>,
        prompt: String,
        prompt_from: Option<String>,
        fix: Option<String>,
        hidden: Option<Patterns>,
        #[serde(default)]
        flags: Vec<String>,
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a glob, or a list of globs")]
enum Patterns {
    One(String),
    Many(Vec<String>),
}

impl Patterns {
    fn to_vec(&self) -> Vec<String> {
        match self {
            Self::One(pattern) => vec![pattern.clone()],
            Self::Many(patterns) => patterns.clone(),
        }
    }
}

/// A Windows editor's line ends would break a script of several lines, and change the fingerprint.
fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}

impl Suite {
    /// Reads a suite. Unless it names itself, its name is the file's.
    pub fn load(path: &Path) -> Result<Self> {
        let mut suite: Self = read_toml(path)?;
        suite.folder = std::path::absolute(path)
            .unwrap_or_default()
            .with_file_name("");
        suite.tasks.append(&mut suite.task);
        if suite.tasks.is_empty() {
            return Err(Error::refused(TrialFact::EmptySuite {
                path: path.display().to_string(),
            }));
        }
        suite.name = suite.name.or(path
            .file_stem()
            .map(|stem| stem.to_string_lossy().into_owned()));
        suite.file = dunce::canonicalize(path).ok();
        Ok(suite)
    }

    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The agents that it names, for [`TrialRequest::suite_agents`](super::TrialRequest::suite_agents).
    pub fn agents(&self) -> SuiteAgents {
        SuiteAgents {
            definitions: self.agents.clone(),
            folder: self.folder.clone(),
        }
    }

    /// The tasks in full. What a task does not say comes from `flags` and `base`, then from the top
    /// of the suite, then from the project and the user.
    pub fn tasks(
        &self,
        settings: &CompareSettings,
        project: &Project,
        flags: &Overrides,
        base: Option<&str>,
    ) -> Result<Vec<TaskRequest>> {
        let tasks = self.tasks.iter().enumerate().map(|(index, task)| {
            let mut overrides = task.options().or(flags.clone()).or(self.options());
            overrides.max_cost_usd = None;
            let Project { check, setup, .. } = &mut overrides.project;
            for command in check.iter_mut().chain(setup) {
                *command = with_unix_line_ends(command);
            }
            let base = task.base.as_deref().or(base).or(self.base.as_deref());
            let base = base.map(|base| base.trim().to_owned());
            let name = task
                .name
                .as_deref()
                .map(str::trim)
                .filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("task-{}", index + 1), str::to_owned);
            let fix = self.fix_of(task, &name)?;
            let parent = || Some(format!("{}^", fix.as_ref()?.revision));
            Ok(TaskRequest {
                name,
                prompt: with_unix_line_ends(&task.prompt),
                base: base.filter(|base| !base.is_empty()).or_else(parent),
                procedure: settings.procedure(project, &overrides)?,
                fix,
            })
        });
        tasks.collect()
    }

    fn fix_of(&self, task: &Task, name: &str) -> Result<Option<Fix>> {
        let hidden = task.hidden.as_ref().map(Patterns::to_vec);
        let hidden = hidden.unwrap_or_default();
        let revision = task.fix.as_deref().map(str::trim);
        match revision.filter(|it| !it.is_empty()) {
            Some(revision) => Ok(Some(Fix {
                revision: revision.to_owned(),
                hidden,
                prompt_from: task.prompt_from.clone(),
                flags: task.flags.clone(),
                suite_file: self.file.clone(),
            })),
            None if hidden.is_empty() => Ok(None),
            None => Err(Error::refused(TrialFact::InTask {
                name: name.into(),
                cause: SuiteFact::HiddenWithoutFix.into(),
            })),
        }
    }
}
