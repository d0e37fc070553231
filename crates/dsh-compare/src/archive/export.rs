//! A candidate's work, byte for byte.

use std::io::{Seek, Write};

use dsh_evidence::record::{Changes, Kind, Notes, Notice};
use dsh_evidence::redact::Redactor;
use dsh_words::Message;
use dsh_worktree::{CommitId, Repository};

use super::{Archive, commit_id, repository, secrets};
use crate::error::Result;
use crate::runner::{changes_for_display, masked_diff};
use crate::secrets::files_with_secrets;

/// The step from a base to a candidate's work, or from one candidate's to another's.
pub struct Export {
    repository: Repository,
    from: CommitId,
    to: CommitId,
    redactor: Redactor,
    notes: Notes,
}

impl Archive {
    /// A candidate's work, as a change to the base or, with `from`, to that other candidate's.
    /// `a@2` names the work up to a's second turn.
    /// A trial's run is named `PAIR:ARM`, as for [`Archive::trial_run`], and
    /// the lost run that it replaced `PAIR:ARM~1`.
    pub fn export(&self, id: &str, label: &str, from: Option<&str>) -> Result<Export> {
        let entry = self.store.find(id)?;
        if entry.kind() == Kind::Trial {
            let work = self.work_of_run(id, label, from)?;
            let redactor = secrets::of_run(&entry, &work.copied);
            return Ok(Export {
                repository: work.repository,
                from: work.from,
                to: work.to,
                redactor,
                notes: Notes::default(),
            });
        }
        let _ = self.follow_moves();
        let round = self.round(entry.id())?;
        let work = self.work(&entry, &round, label)?;
        let from = match from {
            Some(other) => self.work(&entry, &round, other)?.commit,
            None => commit_id(&round.base)?,
        };
        let redactor = secrets::of_run(&entry, &round.copied);
        Ok(Export {
            repository: repository(&round)?,
            from,
            to: work.commit,
            redactor,
            notes: work.notes,
        })
    }
}

impl Export {
    /// Says which files hold a secret, whose mask in [`Export::diff`] could pass for a placeholder.
    pub fn secret_notice(&self) -> Result<Option<Notice>> {
        let files = files_with_secrets(&self.repository, &self.from, &self.to, &self.redactor)?;
        Ok((!files.is_empty()).then_some(Notice::HoldsSecret { files }))
    }

    /// What it has, or lacks, of the edits made by hand in the candidate's kept tree.
    pub fn notes(&self) -> &[Message] {
        &self.notes
    }

    /// Writes the change as an exact patch for `git apply`, binary files included.
    pub fn write_patch(&self, out: &mut dyn Write) -> Result<()> {
        Ok(self.repository.write_patch(&self.from, &self.to, out)?)
    }

    /// Writes one of the candidate's files; `path` starts at the repository's root. It may be one
    /// that git ignores, and that the capture therefore lacks.
    pub fn write_file(&self, path: &str, out: &mut dyn Write) -> Result<()> {
        let has_file = |commit: &CommitId| {
            self.repository
                .files(commit)
                .is_ok_and(|it| it.has(&path.into()))
        };
        let extras = self.repository.extras_of(&self.to)?.filter(has_file);
        Ok(self
            .repository
            .write_file(extras.as_ref().unwrap_or(&self.to), path, out)?)
    }

    /// Writes the candidate's whole tree as a zip.
    pub fn write_zip(&self, out: impl Write + Seek) -> Result<()> {
        Ok(self.repository.write_zip(&self.to, out)?)
    }

    /// The counts, the files and the start of the diff, masked.
    pub fn changes(&self) -> Result<Changes> {
        changes_for_display(&self.repository, &self.from, &self.to, &self.redactor)
    }

    /// The diff of one file or of all, masked for reading, and whether it was cut at `max_bytes`.
    pub fn diff(&self, path: Option<&str>, max_bytes: usize) -> Result<(String, bool)> {
        let step = (&self.from, &self.to);
        masked_diff(&self.repository, step, path, max_bytes, &self.redactor)
    }
}
