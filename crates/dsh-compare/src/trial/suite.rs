//! A file of tasks: a benchmark of the user's own work.

use std::path::Path;

use dsh_evidence::settings::{TimeLimit, read_toml};
use schemars::JsonSchema;
use serde::Deserialize;

use super::TaskRequest;
use crate::error::{Error, Result};
use crate::{CompareSettings, Overrides, Project};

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
    base: Option<String>,
    setup: Option<String>,
    check: Option<String>,
    protect: Option<Patterns>,
    copy: Option<Patterns>,
    timeout: Option<TimeLimit>,
    check_timeout: Option<TimeLimit>,
    tasks: Vec<Task>,
    /// `[[task]]` is as natural a heading as `[[tasks]]`.
    task: Vec<Task>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Task {
    #[serde(alias = "id")]
    name: Option<String>,
    prompt: String,
    base: Option<String>,
    setup: Option<String>,
    check: Option<String>,
    protect: Option<Patterns>,
    copy: Option<Patterns>,
    timeout: Option<TimeLimit>,
    check_timeout: Option<TimeLimit>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a glob, or a list of globs")]
enum Patterns {
    One(String),
    Many(Vec<String>),
}

fn list(patterns: &Option<Patterns>) -> Option<Vec<String>> {
    patterns.clone().map(|patterns| match patterns {
        Patterns::One(pattern) => vec![pattern],
        Patterns::Many(patterns) => patterns,
    })
}

/// A Windows editor's line ends would break a script of several lines, and change the fingerprint.
fn lines(text: &str) -> String {
    text.replace("\r\n", "\n")
}

impl Suite {
    /// Reads a suite. Unless it names itself, its name is the file's.
    pub fn load(path: &Path) -> Result<Self> {
        let mut suite: Self = read_toml(path)?;
        suite.tasks.append(&mut suite.task);
        if suite.tasks.is_empty() {
            return Err(Error::Refused(format!(
                "{} has no tasks; begin each with a line `[[tasks]]` and give it a `prompt`",
                path.display()
            )));
        }
        suite.name = suite.name.or(path
            .file_stem()
            .map(|stem| stem.to_string_lossy().into_owned()));
        Ok(suite)
    }

    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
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
        let text = |layers: [Option<&str>; 3]| layers.into_iter().flatten().next().map(lines);
        let tasks = self.tasks.iter().enumerate().map(|(index, task)| {
            let given = &flags.project;
            let overrides = Overrides {
                project: Project {
                    check: text([&task.check, &given.check, &self.check].map(Option::as_deref)),
                    setup: text([&task.setup, &given.setup, &self.setup].map(Option::as_deref)),
                    protect: list(&task.protect)
                        .or(given.protect.clone())
                        .or(list(&self.protect)),
                    copy: list(&task.copy).or(given.copy.clone()).or(list(&self.copy)),
                    ..Project::default()
                },
                timeout: task.timeout.or(flags.timeout).or(self.timeout),
                check_timeout: task
                    .check_timeout
                    .or(flags.check_timeout)
                    .or(self.check_timeout),
                max_cost_usd: None,
                ..flags.clone()
            };
            let base = text(
                [task.base.as_deref(), base, self.base.as_deref()].map(|base| base.map(str::trim)),
            );
            let name = task
                .name
                .as_deref()
                .map(str::trim)
                .filter(|name| !name.is_empty());
            Ok(TaskRequest {
                name: name.map_or_else(|| format!("task-{}", index + 1), str::to_owned),
                prompt: lines(&task.prompt),
                base: base.filter(|base| !base.is_empty()),
                procedure: settings.procedure(project, &overrides)?,
            })
        });
        tasks.collect()
    }
}
