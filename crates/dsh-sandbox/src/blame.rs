//! Telling from a failed command's output whether the sandbox was in its way.

use std::path::{Path, PathBuf};

use crate::sandbox::{Rule, real};
use crate::{Backend, Sandbox};

const READ_ONLY: [&str; 2] = ["read-only file system", "erofs"];
const UNREADABLE: [&str; 13] = [
    "permission denied",
    "operation not permitted",
    "no such file",
    "not found",
    "nonexistent",
    "enoent",
    "eacces",
    "cannot find",
    "can't open",
    "cannot open",
    "cannot connect",
    "connection refused",
    "econnrefused",
];
const OFFLINE: [&str; 12] = [
    "network is unreachable",
    "enetunreach",
    "could not resolve",
    "couldn't resolve",
    "failure in name resolution",
    "name or service not known",
    "eai_again",
    // With a space, as `ModuleNotFoundError` holds it too.
    " enotfound",
    "unknownhostexception",
    "connection refused",
    "econnrefused",
    "couldn't connect",
];

/// What a command needed, and the sandbox kept from it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lack {
    /// To read this path.
    Read(PathBuf),
    /// To write outside its own folders; the path, if the output names it.
    Write(Option<PathBuf>),
    /// The network.
    Network,
}

impl Sandbox {
    /// The last thing in a failed command's output that this sandbox explains.
    pub fn blame(&self, output: &str) -> Option<Lack> {
        if self.backend == Backend::Unconfined {
            return None;
        }
        output.lines().rev().find_map(|line| self.blame_line(line))
    }

    /// Whether a failed command's output is only the sandbox's own refusal to start it.
    pub fn failed_to_start(&self, output: &str) -> bool {
        self.backend != Backend::Unconfined
            && ["bwrap: ", "sandbox-exec: "]
                .iter()
                .any(|name| output.starts_with(name))
    }

    fn blame_line(&self, line: &str) -> Option<Lack> {
        let lower = line.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        // Seatbelt gives the same error for a refused write as for a refused read.
        let is_refused = self.backend == Backend::Seatbelt && says(&["operation not permitted"]);
        if says(&UNREADABLE)
            && let Some(path) = paths_in(line).find(|path| self.withholds(path))
        {
            return Some(Lack::Read(path));
        }
        if says(&READ_ONLY) || is_refused {
            // A shell names itself first, so the last path is the one that was refused.
            let refused = paths_in(line).filter(|path| !self.can_write(path)).last();
            return Some(Lack::Write(refused));
        }
        (!self.has_network() && says(&OFFLINE)).then_some(Lack::Network)
    }

    /// Whether the path is there for the user, but not for commands.
    fn withholds(&self, path: &Path) -> bool {
        let is_missing = match self.rule_for(path) {
            Some((_, Rule::Hidden)) => true,
            Some((at, _)) if *at == real("/tmp".as_ref()) => {
                self.source_of(path).is_none_or(|found| !found.exists())
            }
            Some(_) => false,
            None => {
                self.hides_sockets && !path.is_file() && !path.is_dir() && !path.starts_with("/dev")
            }
        };
        is_missing && path.exists()
    }
}

pub(crate) fn paths_in(line: &str) -> impl Iterator<Item = PathBuf> {
    line.split(|c: char| c.is_whitespace() || "'\"`‘’:,;()[]<>=".contains(c))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.starts_with('/'))
        .map(|word| real(word.as_ref()))
}
