//! Evidence that the asker does not get to choose: the real diff, the project's instructions and
//! the last check on record.

mod check;
mod instructions;
mod parts;
mod unread;

use std::path::{Path, PathBuf};

use dsh_words::{ConsultFact, Message};
use dsh_worktree::{Observer, Snapshot, WorkspaceDiff};

pub use check::CheckOutput;

use self::parts::Parts;
use crate::context::Context;
use crate::outcome::Unread;
use crate::packet::Packet;

/// More than the most parts hold, so that a large file does not hide the small ones behind it.
const MAX_DIFF_BYTES: usize = 16 << 20;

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
    /// The review decides whether a change may merge. It is then refused without a diff, or with
    /// one that is too large to read, and cannot pass with a secret file unread.
    pub is_gate: bool,
}

/// The changes in a workspace, as [`Watch::diff`](crate::auto::Watch::diff) gives them.
#[derive(Debug, Clone)]
pub struct Diff {
    since: String,
    folder: PathBuf,
    content: WorkspaceDiff,
    /// With the old names of renamed files.
    paths: Vec<String>,
    instructions: String,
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
        let paths: Vec<String> = paths.map(ToString::to_string).collect();
        Ok(Self {
            since: since.to_owned(),
            folder: observer.folder(),
            instructions: instructions::gather(observer, &content, &paths),
            paths,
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

/// All that a reviewer gets besides the request.
#[derive(Debug, Default)]
pub(crate) struct Gathered {
    diff: Option<Diff>,
    check: Option<CheckOutput>,
    pub parts: Parts,
    pub is_gate: bool,
    /// Why no reviewer should be asked.
    pub refusal: Option<String>,
    /// Why there is no change to show.
    pub lack: Option<Message>,
    /// The folder has neither files nor commits, so the request is all that there is to read.
    pub is_blank: bool,
}

impl Grounding {
    /// Fills in what is missing, and splits the diff into at most `most_parts`. Only a bad base is
    /// an error. It blocks.
    pub(crate) fn complete(
        self,
        context: &Context,
        workspace: &Path,
        most_parts: usize,
    ) -> Result<Gathered, String> {
        let observer = Observer::open(workspace);
        let repository = observer.as_ref().ok().and_then(Observer::workspace);
        let stored = repository.and_then(|it| CheckOutput::stored(&context.home, it));
        let checks = [stored, self.check].into_iter().flatten();
        let is_whole_folder =
            self.diff.is_none() && observer.as_ref().is_ok_and(|it| !it.has_head());
        let diff = match (self.diff, &self.base) {
            (Some(diff), _) => Ok(diff),
            (None, None) => observer.and_then(|observer| Diff::uncommitted(&observer)),
            (None, Some(base)) => {
                observer.and_then(|it| Diff::take(&it, Some(&it.fork_point(base)?), base))
            }
        };
        let mut gathered = Gathered {
            check: checks.max_by_key(|check| check.time_ms),
            is_gate: self.is_gate,
            ..Gathered::default()
        };
        let lack = match &diff {
            Err(error @ dsh_worktree::Error::UnknownRevision { .. }) => {
                return Err(format!(
                    "{error}; a shallow clone may lack it, or where HEAD left it"
                ));
            }
            Err(error) => Some(Message::verbatim(error)),
            Ok(Diff { paths, since, .. }) if paths.is_empty() => {
                gathered.is_blank = is_whole_folder;
                Some(
                    ConsultFact::NothingChanged {
                        since: since.clone(),
                    }
                    .into(),
                )
            }
            Ok(diff) => {
                gathered.parts =
                    Parts::of(&diff.content, &diff.folder, &context.redactor, most_parts);
                None
            }
        };
        gathered.diff = diff.ok();
        match lack {
            Some(lack) if self.is_gate || self.base.is_some() => {
                let way_out = match self.base {
                    Some(_) => "check out the branch that has the change, or name an earlier base",
                    None => "name the branch that the change starts from as the base",
                };
                gathered.refusal = Some(format!("there is no diff to review: {lack}; {way_out}"));
            }
            Some(lack) => gathered.lack = Some(lack),
            None if self.is_gate => gathered.refusal = gathered.too_large(most_parts),
            None => {}
        }
        Ok(gathered)
    }
}

impl Gathered {
    fn too_large(&self, most_parts: usize) -> Option<String> {
        let mut unread = self.parts.unread.iter();
        let file = unread.find(|file| file.why == Unread::TooLarge)?;
        Some(format!(
            "the change is too large to review in {most_parts} parts, such as in {}; \
             split it, or raise consult.max_review_parts",
            file.path
        ))
    }

    pub fn changed_paths(&self) -> &[String] {
        self.diff.as_ref().map_or(&[], Diff::paths)
    }

    /// Equal for equal evidence.
    pub fn identity(&self) -> impl std::fmt::Debug {
        let diff = self
            .diff
            .as_ref()
            .map(|it| (&it.content.start, &it.content.snapshot));
        (diff, &self.check, self.is_gate)
    }

    /// Adds the evidence, with one part of the diff.
    pub fn add_to(&self, mut packet: Packet, part: usize) -> Packet {
        packet = match &self.diff {
            Some(diff) if diff.paths.is_empty() => diff
                .add_instructions(packet)
                .changes(&diff.content, &diff.since),
            Some(diff) => {
                let packet = diff.add_instructions(packet);
                self.add_part(packet.changed_files(&diff.content, &diff.since), part)
            }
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

    fn add_part(&self, mut packet: Packet, index: usize) -> Packet {
        let Parts { parts, .. } = &self.parts;
        if parts.len() > 1 {
            let task = format!(
                "The change is large, so it is reviewed in {} parts. This is part {}. Judge what it shows, \
                 and read other files where you need them. The other parts get reviews of their own: \
                 their absence is no reason for the verdict uncertain.",
                parts.len(),
                index + 1
            );
            packet = packet.task("Your part", task);
        }
        packet.whole(
            "Workspace diff",
            parts.get(index).map_or("", |part| &part.text),
        )
    }
}

impl Diff {
    fn add_instructions(&self, packet: Packet) -> Packet {
        let title = "The project's instructions for its authors, from before this change, which must keep to them";
        packet.evidence(title, &self.instructions)
    }
}
