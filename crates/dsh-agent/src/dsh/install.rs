//! The DSH executable, and the user whose settings it runs with.

use std::path::{Path, PathBuf};
use std::time::Duration;

use dsh_words::{AgentFact, CaveatFact, Message};
use tokio_util::sync::CancellationToken;

use super::options::Options;
use super::scratch::Scratch;
use super::user::UserSetup;
use crate::process::{Excerpt, Output, Process};
use crate::{Environment, NotReady};

/// DSH starts in two seconds, but has needed eighteen on a loaded machine.
pub(super) const START_LIMIT: Duration = Duration::from_secs(120);
const OLDEST: [u64; 3] = [0, 2, 1];
/// Candidates of one release have differed in what dshx uses, so only this very one counts.
const TESTED: &str = "0.2.1-rc.2";
const HOW_TO_INSTALL: &str = "`pipx install deepseek-harness-runtime-bin==0.2.1rc2`";

pub(super) struct Install {
    pub program: PathBuf,
    pub environment: Environment,
    pub user: UserSetup,
}

impl Install {
    pub fn find(options: &Options) -> Result<Self, NotReady> {
        let environment = options.environment.clone();
        let named = options.program.as_deref();
        let program = environment.find_dsh(named).ok_or_else(|| {
            NotReady::missing(match named {
                Some(path) => AgentFact::DshSettingWrong {
                    path: path.display().to_string(),
                },
                None => AgentFact::DshNotOnPath {
                    install: HOW_TO_INSTALL.into(),
                },
            })
        })?;
        Ok(Self {
            program,
            user: UserSetup::read(&environment)?,
            environment,
        })
    }

    pub fn scratch(&self) -> Result<Scratch, NotReady> {
        Scratch::new(&self.user.home, self.user.is_new).map_err(|error| self.cannot_write(&error))
    }

    pub fn cannot_write(&self, error: &std::io::Error) -> NotReady {
        NotReady::new(AgentFact::NoProfile {
            path: self.user.home.display().to_string(),
            cause: error.to_string(),
        })
    }

    /// DSH with that home, and started there: it would load a `.env` from its working folder.
    pub fn process(&self, home: &Path) -> Process {
        self.process_of(&self.program, home)
    }

    /// The same, by another path to the program.
    pub fn process_of(&self, program: &Path, home: &Path) -> Process {
        Process::new(program)
            .environment(&self.environment)
            .env("DSH_HOME", home)
            .cwd(home)
    }

    /// Runs a DSH command that must succeed. `what` completes "DSH could not …".
    pub async fn finish(&self, process: Process, what: &str) -> Result<Output, NotReady> {
        let output = process.interleaved().run(&CancellationToken::new()).await;
        let output = output.map_err(|error| {
            NotReady::new(AgentFact::CannotRun {
                program: self.program.display().to_string(),
                cause: error.to_string(),
            })
        })?;
        if output.succeeded() {
            return Ok(output);
        }
        Err(NotReady::new(format!(
            "DSH could not {what}:\n{}",
            output.explain(&complaint(&output.stdout))
        )))
    }

    /// The version, if it is one that can be driven, and a warning if it is untested.
    pub async fn version(&self) -> Result<(String, Option<Message>), NotReady> {
        let home = self.scratch()?;
        let output = self
            .finish(
                self.process(home.path())
                    .arg("--version")
                    .timeout(START_LIMIT),
                "tell its version",
            )
            .await?;
        let version = output.stdout.last_lines(1).trim().to_owned();
        let program = self.program.display();
        match numbers(&version) {
            None => Err(NotReady::new(AgentFact::NotDsh {
                program: program.to_string(),
                version,
            })),
            Some(numbers) if numbers < OLDEST => Err(NotReady::new(AgentFact::DshTooOld {
                program: program.to_string(),
                version,
                install: HOW_TO_INSTALL.into(),
            })),
            Some(_) => {
                let warning = (version != TESTED).then(|| {
                    CaveatFact::DshUntested {
                        version: version.clone(),
                        tested: TESTED.into(),
                    }
                    .into()
                });
                Ok((version, warning))
            }
        }
    }
}

fn numbers(version: &str) -> Option<[u64; 3]> {
    let mut parts = version
        .trim_start_matches('v')
        .split(|c: char| !c.is_ascii_digit())
        .map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

/// What DSH printed last, without the frames of its stack traces.
pub(super) fn complaint(output: &Excerpt) -> String {
    let text = output.last_lines(1000);
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("at "))
        .collect();
    lines[lines.len().saturating_sub(20)..].join("\n")
}
