//! What confined a run, as it really was.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
#[non_exhaustive]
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
#[non_exhaustive]
pub enum Confined {
    /// In what they read, what they wrote and their network.
    Fully,
    /// In what they wrote, by the agent's own sandbox.
    WritesOnly,
    /// Not at all.
    #[default]
    No,
}
