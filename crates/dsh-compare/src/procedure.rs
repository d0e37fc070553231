//! How runs are prepared, bounded and checked: flags beat the project, which beats the user.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use dsh_evidence::record::{Notice, Procedure, SandboxChoice};
use dsh_evidence::settings::{TimeLimit, read_toml};
use dsh_words::{Message, RoundFact, SettingFact};
use dsh_worktree::Globs;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, of_git};
use crate::site::Conditions;

const DEFAULT_CHECK_TIMEOUT: TimeLimit = TimeLimit::from_secs(600);

/// The user's settings for rounds and trials.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareSettings {
    /// The check for projects that name none.
    pub check: Option<String>,
    /// The setup command for projects that name none.
    pub setup: Option<String>,
    /// The protected files for projects that name none.
    pub protect: Vec<String>,
    /// The copied files for projects that name none.
    pub copy: Vec<String>,
    /// The time that each agent has.
    pub timeout: TimeLimit,
    /// The time that each setup and check has. Unset: `timeout`, but at most 10 minutes.
    pub check_timeout: Option<TimeLimit>,
    /// Let checks run at once. Checks that share a port or a database would fail each other.
    pub parallel_checks: bool,
    /// Confine what the models write. Without it, agents and checks run with all your rights.
    pub sandbox: bool,
    /// Whether commands have the network. Unset: yes, unless Claude Code or Codex takes part or the base is in the past.
    pub network: Option<bool>,
    /// Further paths that commands may read.
    pub allow_read: Vec<String>,
    /// Further paths that commands may write.
    pub allow_write: Vec<String>,
    /// How many rounds, and how many trials, stay stored. Unset: all.
    pub keep_records: Option<NonZeroUsize>,
}

impl Default for CompareSettings {
    fn default() -> Self {
        Self {
            check: None,
            setup: None,
            protect: Vec::new(),
            copy: Vec::new(),
            timeout: TimeLimit::from_secs(1800),
            check_timeout: None,
            parallel_checks: false,
            sandbox: true,
            network: None,
            allow_read: Vec::new(),
            allow_write: Vec::new(),
            keep_records: None,
        }
    }
}

impl CompareSettings {
    /// What is valid as a setting, but would be refused at the next round.
    pub fn warnings(&self) -> Vec<Message> {
        let lists = [&self.protect, &self.copy].into_iter();
        lists
            .filter_map(|patterns| Globs::new(patterns).err())
            .map(|error| {
                SettingFact::BadPatterns {
                    cause: of_git(&error),
                }
                .into()
            })
            .collect()
    }
}

/// A project's `dshx.toml`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Project {
    /// The command that tells good work from bad.
    pub check: Option<String>,
    /// The command that prepares each tree.
    pub setup: Option<String>,
    /// Globs of the files that go back to the base's version for the check.
    pub protect: Option<Vec<String>>,
    /// Globs of the ignored files that are copied into each tree.
    pub copy: Option<Vec<String>>,
    /// Paths that its commands need to read. Only the user can allow them.
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub allow_read: Vec<String>,
    /// Paths that its commands need to write. Only the user can allow them.
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub allow_write: Vec<String>,
}

impl Project {
    /// The nearest `dshx.toml` from `folder` up to its repository's root; empty if there is none.
    pub fn load(folder: &Path) -> Result<Self> {
        Ok(Self::file(folder)
            .map(|path| read_toml(&path))
            .transpose()?
            .unwrap_or_default())
    }

    /// Names the paths that the project asks for, and that the user has not allowed.
    pub(crate) fn not_allowed(folder: &Path, conditions: &Conditions) -> Option<Notice> {
        let file = Self::file(folder).filter(|_| conditions.is_confined())?;
        let project: Self = read_toml(&file).ok()?;
        let lacking = |wanted: &[String], allowed: &[PathBuf]| {
            let paths = wanted
                .iter()
                .map(|it| file.with_file_name("").join(conditions.expand(it)));
            let paths = paths.map(|path| dunce::canonicalize(&path).unwrap_or(path));
            let paths = paths.filter(|path| !allowed.iter().any(|it| path.starts_with(it)));
            paths
                .map(|path| path.display().to_string())
                .collect::<Vec<_>>()
        };
        let readable = [&conditions.allow_read[..], &conditions.allow_write].concat();
        let read = lacking(&project.allow_read, &readable);
        let write = lacking(&project.allow_write, &conditions.allow_write);
        (!read.is_empty() || !write.is_empty()).then_some(Notice::NotAllowed { read, write })
    }

    pub(crate) fn file(folder: &Path) -> Option<PathBuf> {
        // Outside a repository, the folders above are not the project's.
        let depth = folder
            .ancestors()
            .position(|folder| folder.join(".git").exists())
            .unwrap_or(0);
        let files = folder
            .ancestors()
            .take(depth + 1)
            .map(|folder| folder.join("dshx.toml"));
        files.into_iter().find(|file| file.is_file())
    }
}

/// The options of a [`Procedure`] as one source gives them: flags, a form, a suite or one of its
/// tasks. What is unset comes from the next source, and an empty text switches an option off.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// Commands and globs, in place of the project's.
    pub project: Project,
    /// The time that each agent has.
    pub timeout: Option<TimeLimit>,
    /// The time that each setup and check has.
    pub check_timeout: Option<TimeLimit>,
    /// The US dollars after which an agent is stopped.
    pub max_cost_usd: Option<f64>,
    /// Changes to the sandbox, on top of those in the settings.
    pub sandbox: SandboxChoice,
    /// Go on even if the check on the base says that the runs can show nothing.
    pub force: bool,
}

impl Overrides {
    /// These options, and those of `fallback` where these are unset. Allowed paths add up.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            project: Project {
                check: self.project.check.or(fallback.project.check),
                setup: self.project.setup.or(fallback.project.setup),
                protect: self.project.protect.or(fallback.project.protect),
                copy: self.project.copy.or(fallback.project.copy),
                ..Project::default()
            },
            timeout: self.timeout.or(fallback.timeout),
            check_timeout: self.check_timeout.or(fallback.check_timeout),
            max_cost_usd: self.max_cost_usd.or(fallback.max_cost_usd),
            sandbox: SandboxChoice {
                off: self.sandbox.off || fallback.sandbox.off,
                network: self.sandbox.network.or(fallback.sandbox.network),
                allow_read: [fallback.sandbox.allow_read, self.sandbox.allow_read].concat(),
                allow_write: [fallback.sandbox.allow_write, self.sandbox.allow_write].concat(),
            },
            force: self.force || fallback.force,
        }
    }
}

impl Overrides {
    /// The procedure that a stored round or trial had, with these options on top.
    pub(crate) fn on_top_of(&self, stored: &Procedure) -> Result<Procedure> {
        let earlier = Self {
            project: Project {
                check: stored.check.clone(),
                setup: stored.setup.clone(),
                protect: Some(stored.protect.clone()),
                copy: Some(stored.copy.clone()),
                ..Project::default()
            },
            max_cost_usd: stored.max_cost_usd,
            sandbox: stored.sandbox.clone(),
            force: stored.force,
            ..Self::default()
        };
        let chosen = self.clone().or(earlier);
        let millis = |limit: Option<TimeLimit>, stored| limit.map_or(stored, TimeLimit::millis);
        Ok(Procedure {
            timeout_ms: millis(self.timeout, stored.timeout_ms),
            check_timeout_ms: millis(self.check_timeout, stored.check_timeout_ms),
            ..CompareSettings::default().procedure(&Project::default(), &chosen)?
        })
    }
}

impl From<Project> for Overrides {
    fn from(project: Project) -> Self {
        Self {
            project,
            ..Self::default()
        }
    }
}

impl CompareSettings {
    /// The procedure for `project`, with `overrides` on top.
    pub fn procedure(&self, project: &Project, overrides: &Overrides) -> Result<Procedure> {
        let chosen = overrides
            .clone()
            .or(project.clone().into())
            .or(self.defaults());
        if chosen
            .max_cost_usd
            .is_some_and(|usd| !(usd.is_finite() && usd > 0.0))
        {
            return Err(Error::invalid(RoundFact::BadCostCap));
        }
        let is_given = |text: &String| !text.trim().is_empty();
        let globs = |list: Option<Vec<String>>| list.into_iter().flatten().filter(is_given);
        let timeout_ms = chosen.timeout.unwrap_or(self.timeout).millis();
        Ok(Procedure {
            check: chosen.project.check.filter(is_given),
            setup: chosen.project.setup.filter(is_given),
            protect: globs(chosen.project.protect).collect(),
            copy: globs(chosen.project.copy).collect(),
            timeout_ms,
            check_timeout_ms: match chosen.check_timeout {
                Some(limit) => limit.millis(),
                None => timeout_ms.min(DEFAULT_CHECK_TIMEOUT.millis()),
            },
            max_cost_usd: chosen.max_cost_usd,
            sandbox: chosen.sandbox,
            force: chosen.force,
        })
    }

    fn defaults(&self) -> Overrides {
        Overrides {
            project: Project {
                check: self.check.clone(),
                setup: self.setup.clone(),
                protect: Some(self.protect.clone()),
                copy: Some(self.copy.clone()),
                ..Project::default()
            },
            check_timeout: self.check_timeout,
            sandbox: SandboxChoice {
                off: !self.sandbox,
                network: self.network,
                allow_read: self.allow_read.clone(),
                allow_write: self.allow_write.clone(),
            },
            ..Overrides::default()
        }
    }
}
