//! What confined a run, as it really was.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Run;

/// The confinement that a run had.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Confinement {
    /// What confined its setup and checks.
    pub sandbox: SandboxKind,
    /// How far the agent itself was held to that sandbox.
    pub agent: Confined,
    /// The agent saw its tree at the project's own path.
    pub at_project_path: bool,
    /// The agent's commands had the network.
    pub network: bool,
    /// The further paths that the user let it read.
    pub allow_read: Vec<String>,
    /// The further paths that the user let it write.
    pub allow_write: Vec<String>,
}

/// The program behind a sandbox.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SandboxKind {
    /// bubblewrap, on Linux.
    Bubblewrap,
    /// Seatbelt, on macOS.
    Seatbelt,
    /// There was none.
    #[default]
    None,
}

/// How far an agent's commands and file tools were confined.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Confined {
    /// In what they read, what they wrote and their network.
    Fully,
    /// In what they wrote, by the agent's own sandbox.
    WritesOnly,
    /// Not at all.
    #[default]
    No,
}

/// What all runs of a round or trial had alike. [`exposures`] gives the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SharedConfinement {
    /// What confined their setup and checks.
    pub sandbox: SandboxKind,
    /// Whether their agents had the network; `None` if only some did.
    pub network: Option<bool>,
}

impl SharedConfinement {
    /// `None` unless one kind of sandbox confined them all. Runs that record none are left out.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Option<Self> {
        let mut all = runs.into_iter().filter_map(|run| run.confinement.as_ref());
        let first = all.next().filter(|it| it.sandbox != SandboxKind::None)?;
        let (sandbox, network) = (first.sandbox, Some(first.network));
        all.try_fold(Self { sandbox, network }, |shared, next| {
            let network = shared.network.filter(|it| *it == next.network);
            (next.sandbox == sandbox).then_some(Self { sandbox, network })
        })
    }
}

/// A way in which a run was less than fully confined, or stood apart from its rivals.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Exposure {
    /// Nothing confined its agent, setup or checks.
    Unconfined,
    /// Its setup and checks had no sandbox.
    ChecksUnconfined,
    /// Its agent had no sandbox.
    AgentUnconfined,
    /// Its agent was confined only in what it wrote.
    WritesOnly,
    /// The user let it read more.
    Reads {
        /// The further paths.
        paths: Vec<String>,
    },
    /// The user let it write more.
    Writes {
        /// The further paths.
        paths: Vec<String>,
    },
    /// It had the network, and a rival did not.
    Network,
    /// A rival saw its tree at the project's own path, and it did not.
    OtherPath,
}

impl Confinement {
    fn exposures(&self) -> Vec<Exposure> {
        let mut all = match (self.sandbox, self.agent) {
            (SandboxKind::None, Confined::No) => vec![Exposure::Unconfined],
            (SandboxKind::None, Confined::Fully) => vec![Exposure::ChecksUnconfined],
            (SandboxKind::None, Confined::WritesOnly) => {
                vec![Exposure::ChecksUnconfined, Exposure::WritesOnly]
            }
            (_, Confined::No) => vec![Exposure::AgentUnconfined],
            (_, Confined::WritesOnly) => vec![Exposure::WritesOnly],
            (_, Confined::Fully) => Vec::new(),
        };
        let widened = |paths: &Vec<String>| {
            (self.sandbox != SandboxKind::None && !paths.is_empty()).then(|| paths.clone())
        };
        all.extend(widened(&self.allow_read).map(|paths| Exposure::Reads { paths }));
        all.extend(widened(&self.allow_write).map(|paths| Exposure::Writes { paths }));
        all.extend(self.network.then_some(Exposure::Network));
        all.extend((!self.at_project_path).then_some(Exposure::OtherPath));
        all
    }
}

/// Each exposure among these runs, with the names of those that had it. The runs of a trial's arm
/// share a name. Runs that record no confinement are left out.
pub fn exposures<'a>(
    runs: impl IntoIterator<Item = (&'a str, &'a Run)>,
) -> Vec<(Exposure, Vec<&'a str>)> {
    let mut everyone = Vec::new();
    let mut found: Vec<(Exposure, Vec<&str>)> = Vec::new();
    for (name, run) in runs {
        let Some(confinement) = &run.confinement else {
            continue;
        };
        if !everyone.contains(&name) {
            everyone.push(name);
        }
        for exposure in confinement.exposures() {
            match found.iter_mut().find(|(known, _)| *known == exposure) {
                Some((_, names)) if names.contains(&name) => {}
                Some((_, names)) => names.push(name),
                None => found.push((exposure, vec![name])),
            }
        }
    }
    found.retain(|(exposure, names)| {
        !matches!(exposure, Exposure::Network | Exposure::OtherPath) || names.len() < everyone.len()
    });
    found
}
