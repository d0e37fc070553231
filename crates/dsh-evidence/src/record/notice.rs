//! Facts that a reader should know, as values that each surface words for itself.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something to know about a run, a check or a round. Its `Display` is for the terminal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    /// It fails under the base's tests and runner settings, and passes under its own.
    NeedsOwnChanges {
        /// The tests and settings that it needed.
        files: Vec<String>,
    },
    /// It passes under the base's tests, and fails under its own.
    OwnTestsFail,
    /// A check passed with fewer tests than ran on the base.
    FewerTests {
        /// How many ran.
        ran: u64,
        /// How many ran on the base.
        base: u64,
    },
    /// A check exited with 0 before the runner got to its tests.
    NoTestsRan,
    /// A check exited with 0, though the runner counted failures.
    FailuresReported {
        /// How many.
        failed: u64,
    },
    /// It wrote files that git ignores, which neither the capture nor the check has.
    IgnoredFiles {
        /// The first of them.
        files: Vec<String>,
    },
    /// Its capture holds a secret that the base lacks, so adopting it takes the user's word.
    HoldsSecret {
        /// The first of the files.
        files: Vec<String>,
    },
    /// It changed its dependencies, so they were installed before the check.
    DependenciesChanged {
        /// The manifests and lock files.
        files: Vec<String>,
    },
    /// A command failed, as the sandbox hides this path.
    SandboxHid {
        /// The path.
        path: String,
    },
    /// A command failed, as it may not write there.
    SandboxRefusedWrite {
        /// The path, where the output names it.
        path: Option<String>,
    },
    /// A command failed, as it has no network.
    SandboxRefusedNetwork,
    /// The project's `dshx.toml` asks for paths that the user has not allowed.
    NotAllowed {
        /// Those to read.
        read: Vec<String>,
        /// Those to write.
        write: Vec<String>,
    },
    /// The user's checkout changed while an unconfined run was at work.
    CheckoutChanged {
        /// The first of the files and folders.
        files: Vec<String>,
    },
    /// The agent's own program refused it something that other agents may do.
    Denied {
        /// Each refused call: the tool, and its file or command.
        calls: Vec<String>,
    },
    /// The base is not what the user has checked out, so runs got no build output.
    DependenciesOnly,
}

/// Items for the middle of a sentence.
fn list(items: &[String]) -> String {
    const MOST: usize = 8;
    let shown = items[..items.len().min(MOST)].join(", ");
    match items.len().saturating_sub(MOST) {
        0 => shown,
        more => format!("{shown}, and {more} more"),
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeedsOwnChanges { files } => write!(
                f,
                "it passes only with its own changes to tests or runner settings: {}",
                list(files)
            ),
            Self::OwnTestsFail => f.write_str("it passes the base's tests, but fails with its own"),
            Self::FewerTests { ran, base } => {
                write!(f, "fewer tests ran than on the base: {ran} of {base}")
            }
            Self::NoTestsRan => {
                f.write_str("the check exited with 0, but the runner never got to its tests")
            }
            Self::FailuresReported { failed } => write!(
                f,
                "the check exited with 0, but the runner counted {failed} failed"
            ),
            Self::IgnoredFiles { files } => write!(
                f,
                "git ignores these files that it wrote, so neither the check nor an adoption has them \
                 (`dshx export ID LABEL PATH` gives each): {}",
                list(files)
            ),
            Self::HoldsSecret { files } => write!(
                f,
                "it wrote the real value of one of your secrets into {}",
                list(files)
            ),
            Self::DependenciesChanged { files } => write!(
                f,
                "it changed its dependencies, so install them after adopting it: {}",
                list(files)
            ),
            Self::SandboxHid { path } => write!(
                f,
                "the sandbox hides {path}, which a command needed; --allow-read {path} shows it"
            ),
            Self::SandboxRefusedWrite { path: Some(path) } => write!(
                f,
                "the sandbox refused a write to {path}; --allow-write with its folder allows it"
            ),
            Self::SandboxRefusedWrite { path: None } => f.write_str(
                "the sandbox refused a write outside the project; --allow-write PATH allows it",
            ),
            Self::SandboxRefusedNetwork => f.write_str(
                "a command needed the network, which the sandbox has switched off; --network on allows it",
            ),
            Self::NotAllowed { read, write } => {
                f.write_str("dshx.toml cannot widen the sandbox by itself; to agree, pass")?;
                read.iter()
                    .try_for_each(|path| write!(f, " --allow-read {path}"))?;
                write
                    .iter()
                    .try_for_each(|path| write!(f, " --allow-write {path}"))
            }
            Self::CheckoutChanged { files } => write!(
                f,
                "your checkout changed while it ran unconfined: {}",
                list(files)
            ),
            Self::Denied { calls } => write!(
                f,
                "its own program refused it what other agents may do: {}",
                list(calls)
            ),
            Self::DependenciesOnly => f.write_str(
                "the base is not your checkout, so runs got your dependencies but no build output or generated files",
            ),
        }
    }
}
