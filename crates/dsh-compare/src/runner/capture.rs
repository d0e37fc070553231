//! Storing an agent's work, and describing it for display.

use dsh_evidence::record::{
    Changes, Failure, FailureKind, FileChange, Notice, Outcome, Phase, Run,
};
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use dsh_words::{Items, Message, RoundFact};
use dsh_worktree::{Base, Capture, CommitId, Moment, OmissionReason, Repository};

use super::outside::keep_ignored_files;
use super::{Job, MAX_LISTED_FILES, Observer, Runner};
use crate::engine::blocking;
use crate::error::{Result, of_omission, some_of};
use crate::secrets::{files_with_secrets, last_commit};
use crate::site::Site;

const MAX_DIFF_BYTES: usize = 200_000;
/// Read this far past the cut, so that a secret of many lines is whole when it is masked.
const MASKING_MARGIN_BYTES: usize = 64_000;

impl Runner {
    #[tracing::instrument(skip_all)]
    pub(super) async fn capture(
        &self,
        job: &mut Job,
        mut site: Site,
        began: Moment,
        observer: &Observer,
    ) -> Site {
        job.run.phase = Phase::Capturing;
        observer(&job.run);
        let store = Storing {
            base: self.ground.base.clone(),
            record_id: self.record_id.clone(),
            pin: job.pin.clone(),
            began,
            redactor: self.redactor(),
        };
        let mut run = std::mem::take(&mut job.run);
        (site, job.run) = blocking(move || {
            if let Err(error) = store.capture(&mut site, &mut run) {
                let message = Message::from(RoundFact::NotCaptured {
                    cause: error.message(),
                });
                run.tree_has_unsaved_work |= run.capture.is_none();
                run.outcome = Some(Outcome::Failed);
                run.failure = Some(Failure::new(
                    FailureKind::Harness,
                    store.redactor.mask_message(&message),
                ));
            }
            (site, run)
        })
        .await;
        site
    }
}

struct Storing {
    base: Base,
    record_id: String,
    pin: String,
    began: Moment,
    redactor: Redactor,
}

impl Storing {
    fn capture(&self, site: &mut Site, run: &mut Run) -> Result<()> {
        let capture = site.tree.capture(&self.record_id, &self.pin)?;
        run.capture = Some(capture.commit.to_string());
        run.tree_has_unsaved_work = capture
            .omitted
            .iter()
            .any(|omission| omission.reason == OmissionReason::Submodule);
        run.warnings.extend(
            warnings(&capture)
                .iter()
                .map(|warning| self.redactor.mask_message(warning)),
        );
        let subjects = capture.commits.iter().take(MAX_LISTED_FILES);
        run.commits = subjects
            .map(|commit| text::head(&self.redactor, &commit.subject, 200))
            .collect();
        run.changes = describe(
            self.base.repository(),
            self.base.commit(),
            &capture.commit,
            &capture.changes,
            &self.redactor,
        )?;
        let (repository, base) = (self.base.repository(), self.base.commit());
        let committed = last_commit(repository, base, !self.base.uncommitted().is_empty())?;
        let holding = files_with_secrets(repository, &committed, &capture.commit, &self.redactor)?;
        if !holding.is_empty() {
            let files = some_of(&holding, MAX_LISTED_FILES);
            run.notices.push(Notice::HoldsSecret { files });
        }
        let name = (self.record_id.as_str(), self.pin.as_str());
        let ignored = keep_ignored_files(site, &self.base, self.began, &capture.commit, name)?;
        if !ignored.is_empty() {
            let files = some_of(&ignored, MAX_LISTED_FILES);
            run.notices.push(Notice::IgnoredFiles { files });
        }
        Ok(())
    }
}

fn warnings(capture: &Capture) -> Vec<Message> {
    let mut warnings = Vec::new();
    if !capture.conflict_markers.is_empty() {
        warnings.push(Message::from(RoundFact::ConflictMarkers {
            files: Items::of(&capture.conflict_markers),
        }));
    }
    let omitted = capture.omitted.iter();
    // Ignored files get a notice of their own, without the litter.
    let files: Items<Message> = omitted
        .filter(|omission| omission.reason != OmissionReason::Ignored)
        .map(of_omission)
        .collect();
    if !files.first.is_empty() {
        warnings.push(RoundFact::NotInPatch { files }.into());
    }
    warnings
}

/// How `to` differs from `from`, masked and bounded.
pub(crate) fn changes_for_display(
    repository: &Repository,
    from: &CommitId,
    to: &CommitId,
    redactor: &Redactor,
) -> Result<Changes> {
    describe(
        repository,
        from,
        to,
        &repository.changes(from, to)?,
        redactor,
    )
}

fn describe(
    repository: &Repository,
    from: &CommitId,
    to: &CommitId,
    found: &dsh_worktree::Changes,
    redactor: &Redactor,
) -> Result<Changes> {
    let listed = found.files.iter().take(MAX_LISTED_FILES);
    let paths = listed.map(|file| FileChange {
        path: redactor.mask(&file.path.to_string()).into(),
        status: file.kind.as_str().to_owned(),
        added: (!file.binary).then_some(file.added),
        deleted: (!file.binary).then_some(file.deleted),
    });
    let (diff, diff_truncated) =
        masked_diff(repository, (from, to), None, MAX_DIFF_BYTES, redactor)?;
    Ok(Changes {
        files: found.files.len() as u64,
        added: found.added(),
        deleted: found.deleted(),
        paths: paths.collect(),
        diff,
        diff_truncated,
        is_partial: false,
    })
}

/// The diff of one file or of all, masked and then cut, and whether it was cut.
pub(crate) fn masked_diff(
    repository: &Repository,
    (from, to): (&CommitId, &CommitId),
    path: Option<&str>,
    max_bytes: usize,
    redactor: &Redactor,
) -> Result<(String, bool)> {
    let read = max_bytes.saturating_add(MASKING_MARGIN_BYTES);
    let diff = repository.diff(from, to, path, read)?;
    if !diff.truncated && diff.text.len() <= max_bytes {
        return Ok((redactor.mask(&diff.text).into_owned(), false));
    }
    Ok((text::head(redactor, &diff.text, max_bytes), true))
}
