//! Adding the server to a host's settings, and taking it out again.

mod claude;
mod codex;

use std::fmt;
use std::path::{Path, PathBuf};

use dsh_agent::Environment;
use dsh_words::{AgentFact, GeneralFact, McpFact, Message};
use serde::Serialize;

use crate::Settings;

const NAME: &str = "dshx";
const ARGUMENTS: [&str; 2] = ["mcp", "serve"];

/// A program that dshx can register itself with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Host {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
}

/// What came of [`Host::install`] or [`Host::remove`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Registration {
    /// The host.
    pub host: Host,
    /// The file of its settings.
    pub file: PathBuf,
    /// Whether that had to change.
    pub changed: bool,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Host {
    /// Registers `program` for all the user's projects. What they added to an earlier entry stays.
    pub async fn install(
        self,
        program: &Path,
        settings: &Settings,
    ) -> Result<Registration, Message> {
        let environment = Environment::current();
        // A link on `PATH` outlasts an upgrade, which the file behind it may not.
        let is_same =
            |found: &PathBuf| dunce::canonicalize(found).ok() == dunce::canonicalize(program).ok();
        let program = environment
            .find(NAME)
            .filter(is_same)
            .unwrap_or(program.into());
        let path = program.display().to_string();
        let mut registration = self.change(Some(&path), settings, &environment).await?;
        if program
            .iter()
            .any(|part| part == "_npx" || part == ".cache")
        {
            registration
                .warnings
                .push(Message::from(McpFact::PassingPath { path }).into());
        }
        Ok(registration)
    }

    /// Takes the entry out.
    pub async fn remove(self, settings: &Settings) -> Result<Registration, Message> {
        self.change(None, settings, &Environment::current()).await
    }

    async fn change(
        self,
        program: Option<&str>,
        settings: &Settings,
        environment: &Environment,
    ) -> Result<Registration, Message> {
        let (variable, usual, name) = match self {
            Self::Claude => ("CLAUDE_CONFIG_DIR", "", ".claude.json"),
            Self::Codex => ("CODEX_HOME", ".codex", "config.toml"),
        };
        let usual = std::env::home_dir().map(|home| home.join(usual));
        let folder = environment.get(variable).map(PathBuf::from).or(usual);
        let file = folder.ok_or(AgentFact::NoHome)?.join(name);
        let changed = match self {
            Self::Claude => claude::change(&file, program, settings, environment).await?,
            Self::Codex => codex::change(&file, program, environment)?,
        };
        Ok(Registration {
            host: self,
            file,
            changed,
            warnings: Vec::new(),
        })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        })
    }
}

/// The text of a settings file; empty if there is none.
fn read(file: &Path) -> Result<String, Message> {
    match std::fs::read_to_string(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        text => text.map_err(|error| cannot_use(file, &error)),
    }
}

fn cannot_use(file: &Path, error: &dyn fmt::Display) -> Message {
    let (path, cause) = (file.display().to_string(), error.to_string());
    GeneralFact::CannotUse { path, cause }.into()
}

fn invalid(file: &Path, cause: &dyn fmt::Display) -> Message {
    let (path, cause) = (file.display().to_string(), cause.to_string());
    McpFact::HostSettingsInvalid { path, cause }.into()
}

/// Refuses to touch an entry of our name that starts something else. Returns where our arguments
/// begin: those before belong to a launcher, and those after are the user's flags.
fn require_ours<'a>(
    file: &Path,
    arguments: impl Iterator<Item = Option<&'a str>>,
) -> Result<usize, Message> {
    let arguments: Vec<_> = arguments.collect();
    let start = arguments
        .windows(2)
        .position(|pair| pair == ARGUMENTS.map(Some));
    let path = file.display().to_string();
    start.ok_or_else(|| McpFact::NameIsTaken { path }.into())
}
