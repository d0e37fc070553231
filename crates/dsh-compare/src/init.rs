//! Setting a project up: finding its check, proving that check with no model, and writing `dshx.toml`.

mod checkout;
mod file;

use std::path::{Path, PathBuf};

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, CheckStatus, Notice, Procedure, SandboxKind};
use dsh_evidence::settings::read_toml;
use dsh_words::{InitFact, Lines, Message};
use serde::Serialize;

use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::project::{self, BROKEN_MARK, Detected, Part};
use crate::runner::end_of_output;
use crate::{Overrides, Project, Rehearsal};
use checkout::Checkout;
pub(crate) use file::replace;

pub(crate) const FILE_NAME: &str = "dshx.toml";
/// Each project of a monorepo costs one more run of the check.
const MAX_PROVEN_PARTS: usize = 8;

/// The usual check of the project in `folder`, from its files and what is installed there. It blocks.
pub(crate) fn find(folder: &Path) -> Option<Detected> {
    let checkout = Checkout::around(folder);
    project::detect(&checkout, checkout.prefix())
}

/// What to suggest to a user who named no check, unless the project has a `dshx.toml`. It blocks.
pub fn suggest(folder: &Path) -> Option<Detected> {
    match Project::file(folder) {
        Some(_) => None,
        None => find(folder),
    }
}

/// A project's commands, which have been shown to work.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Proven {
    /// The project's `dshx.toml`.
    pub file: PathBuf,
    /// The ecosystems that were recognised.
    pub ecosystems: Vec<&'static str>,
    /// The command that tells good work from bad.
    pub check: String,
    /// The command that prepares each tree, if the check needs one.
    pub setup: Option<String>,
    /// Globs of the tests.
    pub protect: Vec<String>,
    /// What confined the check.
    pub sandbox: SandboxKind,
    /// The check on the files as they are. It may fail: mending that may be the first task.
    pub base_check: Check,
    /// What the sandbox kept from it, if that made it fail.
    pub notice: Option<Notice>,
    /// The check on broken code, for each project. Empty if no source file was recognised.
    pub probes: Vec<Probe>,
    /// The keys that the file lacks, which [`Proven::write`] adds.
    pub new_keys: Vec<&'static str>,
    /// The command that installs the dependencies, where the checkout has made it needless.
    #[serde(skip)]
    spare_setup: Option<String>,
    #[serde(skip)]
    wanted: Project,
}

/// A run of the check with one project's source files broken.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The project; `None` for all the files.
    pub part: Option<Part>,
    /// How many files were broken.
    pub files: usize,
    /// Whether the check came out worse for it.
    pub noticed: bool,
}

/// What [`Engine::init`] is about to do.
#[derive(Debug, Clone, Copy)]
pub enum Step<'a> {
    /// It runs this check on the files as they are.
    Checking(&'a str),
    /// No test passed, so it tries again after this setup.
    SettingUp(&'a str),
    /// It runs the check with so many source files broken, in a copy.
    Breaking(usize),
}

impl Engine {
    /// Finds the commands that neither `overrides` nor the `dshx.toml` in `folder` names, and proves
    /// that the check runs as a round would run it, and on that round's code. Nothing is written.
    pub async fn init(
        &self,
        folder: &Path,
        overrides: &Overrides,
        on_step: &(dyn Fn(Step) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Proven> {
        let (file, searched) = (folder.join(FILE_NAME), folder.to_owned());
        let found = blocking(move || find(&searched)).await;
        let written = read_project(&file)?;
        let mut wanted = combine(&written, &overrides.project, found.as_ref())?;
        let procedure = |project: &Project| self.settings.procedure(project, overrides);
        let check = procedure(&wanted)?
            .check
            .ok_or_else(|| Error::refused(InitFact::NoTestsFound))?;

        on_step(Step::Checking(&check));
        let mut attempt = self.attempt(folder, procedure(&wanted)?, cancel).await?;
        // With the user's dependencies at hand, a setup would only slow every run.
        let install = found.as_ref().and_then(|found| found.setup.clone());
        let mut spare_setup = install.filter(|_| wanted.setup.is_none());
        if let Some(setup) = spare_setup.take_if(|_| attempt.progress() < Progress::SomePass) {
            on_step(Step::SettingUp(&setup));
            let with_setup = Project {
                setup: Some(setup),
                ..wanted.clone()
            };
            let second = self
                .attempt(folder, procedure(&with_setup)?, cancel)
                .await?;
            if second.progress() > attempt.progress() || attempt.progress() == Progress::Nothing {
                (attempt, wanted) = (second, with_setup);
            }
        }
        if attempt.progress() == Progress::Nothing {
            return Err(attempt.into_refusal(check));
        }

        let is_usual = found.as_ref().filter(|found| found.check == check);
        let parts = is_usual.map_or(&[][..], |found| &found.parts);
        let probes = attempt.probe(&check, parts, on_step, cancel).await?;
        if !probes.is_empty() && !probes.iter().any(|probe| probe.noticed) {
            return Err(attempt.into_blindness(check));
        }
        let procedure = procedure(&wanted)?;
        Ok(Proven {
            file,
            ecosystems: found.map(|found| found.ecosystems).unwrap_or_default(),
            check,
            setup: procedure.setup,
            protect: procedure.protect,
            sandbox: attempt.rehearsal.sandbox(),
            base_check: attempt.check,
            notice: attempt.blame,
            probes,
            new_keys: file::new_keys(&written, &wanted),
            spare_setup,
            wanted,
        })
    }

    async fn attempt(
        &self,
        folder: &Path,
        procedure: Procedure,
        cancel: &CancellationToken,
    ) -> Result<Attempt> {
        let rehearsal = self.rehearse(folder, procedure).await?;
        let (check, blame) = rehearsal.check(cancel).await;
        require_running(cancel)?;
        Ok(Attempt {
            rehearsal,
            check,
            blame,
        })
    }
}

impl Proven {
    /// What `dshx.toml` says once it is written.
    pub fn project(&self) -> &Project {
        &self.wanted
    }

    /// Adds the keys that `dshx.toml` lacks, and keeps every byte that it has. It blocks.
    pub fn write(&self) -> Result<()> {
        file::add_keys(&self.file, &self.wanted, self.spare_setup.as_deref())
    }
}

fn read_project(file: &Path) -> Result<Project> {
    Ok(match file.exists() {
        true => read_toml(file)?,
        false => Project::default(),
    })
}

/// What the user wrote, then what they asked for, then what was found.
fn combine(written: &Project, asked: &Project, found: Option<&Detected>) -> Result<Project> {
    fn pick<T: Clone + PartialEq>(
        key: &str,
        written: &Option<T>,
        asked: &Option<T>,
    ) -> Result<Option<T>> {
        match (written, asked) {
            (Some(written), Some(asked)) if written != asked => {
                Err(Error::refused(InitFact::WouldReplace { name: key.into() }))
            }
            _ => Ok(written.clone().or(asked.clone())),
        }
    }
    let tests = found.map(|found| found.tests.clone());
    Ok(Project {
        check: pick("check", &written.check, &asked.check)?
            .or(found.map(|found| found.check.clone())),
        setup: pick("setup", &written.setup, &asked.setup)?,
        protect: pick("protect", &written.protect, &asked.protect)?
            .or(tests.filter(|tests| !tests.is_empty())),
        copy: pick("copy", &written.copy, &asked.copy)?,
        ..written.clone()
    })
}

fn require_running(cancel: &CancellationToken) -> Result<()> {
    match cancel.is_cancelled() {
        true => Err(Error::refused(InitFact::Stopped)),
        false => Ok(()),
    }
}

/// The check on the files as they are.
struct Attempt {
    rehearsal: Rehearsal,
    check: Check,
    blame: Option<Notice>,
}

#[derive(PartialEq, PartialOrd)]
enum Progress {
    Nothing,
    NonePass,
    SomePass,
}

fn passed(check: &Check) -> u64 {
    check.tests.map_or(0, |tests| tests.passed)
}

impl Attempt {
    fn progress(&self) -> Progress {
        match self.check.status {
            CheckStatus::Failed if passed(&self.check) == 0 => Progress::NonePass,
            CheckStatus::Passed | CheckStatus::Failed => Progress::SomePass,
            _ => Progress::Nothing,
        }
    }

    async fn probe(
        &self,
        check: &str,
        parts: &[Part],
        on_step: &(dyn Fn(Step) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Vec<Probe>> {
        let mut parts: Vec<_> = parts.iter().take(MAX_PROVEN_PARTS).map(Some).collect();
        if parts.is_empty() {
            parts.push(None);
        }
        let mut probes = Vec::new();
        for part in parts {
            let folder = self.rehearsal.folder();
            let broken = project::broken_sources(&self.rehearsal.files()?, check, &folder, part);
            let files = broken.len();
            if files == 0 {
                continue;
            }
            on_step(Step::Breaking(files));
            let after = self.rehearsal.check_with(broken, cancel).await;
            require_running(cancel)?;
            if after.status == CheckStatus::NotRun {
                return Err(Error::refused(InitFact::ProbeNotRun {
                    reason: end_of_output(&after, 5),
                }));
            }
            let is_worse = self.check.status == CheckStatus::Passed
                || after.output.contains(BROKEN_MARK)
                || passed(&after) < passed(&self.check);
            probes.push(Probe {
                part: part.cloned(),
                files,
                noticed: after.status == CheckStatus::Failed && is_worse,
            });
        }
        Ok(probes)
    }

    fn into_refusal(self, check: String) -> Error {
        let output = self.last_output();
        match self.check.status {
            CheckStatus::TimedOut => self.refusal(
                InitFact::TimedOut { check, output },
                InitFact::AllowMoreTime,
            ),
            _ => self.refusal(
                InitFact::CannotRun { check, output },
                InitFact::InstallDependencies,
            ),
        }
    }

    fn into_blindness(self, check: String) -> Error {
        let output = self.last_output();
        match self.progress() {
            Progress::SomePass => self.refusal(
                InitFact::NoticesNothing { check, output },
                InitFact::TestTheCode,
            ),
            _ => self.refusal(
                InitFact::FailsEarly { check, output },
                InitFact::InstallDependencies,
            ),
        }
    }

    fn last_output(&self) -> Lines {
        Lines::Text(end_of_output(&self.check, 8))
    }

    /// If the sandbox was in the way, that is the way out to tell.
    fn refusal(self, cause: InitFact, usual_way_out: InitFact) -> Error {
        let way_out = self.blame.map_or(usual_way_out.into(), Message::from);
        Error::refused(Message::from(cause).with_hint(way_out))
    }
}
