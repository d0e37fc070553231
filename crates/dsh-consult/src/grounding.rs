//! Evidence that the asker does not get to choose: the real diff and the last check on record.

mod check;

use std::path::Path;

use dsh_evidence::Home;
use dsh_worktree::{Observer, Snapshot, WorkspaceDiff};

pub use check::CheckOutput;

use crate::packet::Packet;

/// Far more than a packet holds, so that the packet can say how much it left out.
const MAX_DIFF_BYTES: usize = 4 << 20;

/// What is known of a workspace. A consultation gathers what is missing.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Grounding {
    /// The changes to review.
    pub diff: Option<Diff>,
    /// A branch or commit: a gathered diff starts where HEAD left it, and not at HEAD.
    pub base: Option<String>,
    /// A check that the caller's host saw. A stored one that is newer takes its place.
    pub check: Option<CheckOutput>,
}

/// The changes in a workspace, as [`Watch::diff`](crate::auto::Watch::diff) gives them.
#[derive(Debug, Clone)]
pub struct Diff {
    since: String,
    content: WorkspaceDiff,
    /// With the old names of renamed files.
    paths: Vec<String>,
}

impl Diff {
    /// `since` says in words what `start` is.
    pub(crate) fn take(
        observer: &Observer,
        start: Option<&Snapshot>,
        since: &str,
    ) -> dsh_worktree::Result<Self> {
        let content = observer.diff(start, MAX_DIFF_BYTES)?;
        let files = content.changes.files.iter();
        let paths = files.flat_map(|file| [&file.path].into_iter().chain(&file.old_path));
        Ok(Self {
            since: since.to_owned(),
            paths: paths.map(ToString::to_string).collect(),
            content,
        })
    }

    /// All that is not committed, new files included.
    pub(crate) fn uncommitted(observer: &Observer) -> dsh_worktree::Result<Self> {
        let since = if observer.has_head() {
            "the last commit"
        } else {
            "the folder was empty, as it has no commit"
        };
        Self::take(observer, None, since)
    }

    pub(crate) fn paths(&self) -> &[String] {
        &self.paths
    }

    /// Equal for equal files.
    pub(crate) fn fingerprint(&self) -> String {
        self.content.snapshot.to_string()
    }
}

impl Grounding {
    /// Fills in what is missing, and warns of what could not be had. Only a bad base is an error. It blocks.
    pub(crate) fn complete(
        mut self,
        home: &Home,
        workspace: &Path,
    ) -> Result<(Self, Vec<String>), String> {
        let mut warnings = Vec::new();
        if self.diff.is_none() {
            let diff = Observer::open(workspace).and_then(|observer| match &self.base {
                Some(base) => Diff::take(&observer, Some(&observer.fork_point(base)?), base),
                None => Diff::uncommitted(&observer),
            });
            match diff {
                Ok(diff) => self.diff = Some(diff),
                Err(error @ dsh_worktree::Error::UnknownRevision { .. }) => {
                    return Err(error.to_string());
                }
                Err(error) => warnings.push(format!("the reviewer got no diff: {error}")),
            }
        }
        match &self.diff {
            Some(diff) if diff.content.truncated => {
                warnings.push("only the first 4 MiB of the diff were read".into())
            }
            Some(Diff { paths, since, .. }) if paths.is_empty() => {
                warnings.push(format!(
                    "the reviewer got no diff: nothing has changed since {since}"
                ));
            }
            _ => {}
        }
        let checks = [CheckOutput::stored(home, workspace), self.check.take()];
        self.check = checks
            .into_iter()
            .flatten()
            .max_by_key(|check| check.time_ms);
        Ok((self, warnings))
    }

    pub(crate) fn add_to(&self, packet: Packet) -> Packet {
        let packet = match &self.diff {
            Some(diff) => packet.changes(&diff.content, &diff.since),
            None => packet.task(
                "Workspace diff",
                "It could not be gathered. Read the files.",
            ),
        };
        match &self.check {
            Some(check) => check.add_to(packet),
            None => packet.task("Latest check on record", "There is none."),
        }
    }
}
