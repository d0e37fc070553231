//! A candidate's files, to read and to download.

use std::sync::Arc;

use dsh_compare::{Archive, Export};
use dsh_evidence::record::Changes;
use dsh_report::web::{DiffLine, diff_lines};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Comparison;
use super::view::TurnRef;
use crate::frame::{Download, Result};

const MAX_DIFF_BYTES: usize = 512 << 10;

/// The step to a candidate's work. Either end may be a turn, such as `a@2`.
#[derive(Deserialize, TS)]
pub(super) struct CandidateStep {
    turn: TurnRef,
    label: String,
    /// Another candidate, or else the base.
    from: Option<String>,
}

#[derive(Deserialize, TS)]
pub(super) struct CandidateFile {
    #[serde(flatten)]
    step: CandidateStep,
    path: String,
}

#[derive(Serialize, TS)]
pub(super) struct CandidateDiff {
    lines: Vec<DiffLine>,
    truncated: bool,
}

#[derive(Deserialize, TS)]
pub(super) struct ExportCandidate {
    #[serde(flatten)]
    step: CandidateStep,
    part: CandidatePart,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum CandidatePart {
    Patch,
    Tree,
    /// Read from the captured commit, never from the disk.
    File {
        path: String,
    },
}

impl Comparison {
    pub(super) async fn changes(self: Arc<Self>, step: CandidateStep) -> Result<Changes> {
        self.with_step(step, |export, _| {
            Ok(Changes {
                diff: String::new(),
                ..export.changes()?
            })
        })
        .await
    }

    pub(super) async fn diff(
        self: Arc<Self>,
        CandidateFile { step, path }: CandidateFile,
    ) -> Result<CandidateDiff> {
        self.with_step(step, move |export, _| {
            let (text, truncated) = export.diff(Some(&path), MAX_DIFF_BYTES)?;
            Ok(CandidateDiff {
                lines: diff_lines(&text),
                truncated,
            })
        })
        .await
    }

    pub(super) async fn export(
        self: Arc<Self>,
        ExportCandidate { step, part }: ExportCandidate,
    ) -> Result<Download> {
        let label = step.label.clone();
        self.with_step(step, move |export, id| {
            let (name, mime) = match &part {
                CandidatePart::Patch => (format!("dshx-{id}-{label}.patch"), "text/x-diff"),
                CandidatePart::Tree => (format!("dshx-{id}-{label}.zip"), "application/zip"),
                CandidatePart::File { path } => (
                    path.rsplit('/').next().unwrap_or(path).into(),
                    "application/octet-stream",
                ),
            };
            Download::file(&name, mime, |file| {
                Ok(match &part {
                    CandidatePart::Patch => export.write_patch(file),
                    CandidatePart::Tree => export.write_zip(file),
                    CandidatePart::File { path } => export.write_file(path, file),
                }?)
            })
        })
        .await
    }

    async fn with_step<T: Send + 'static>(
        &self,
        CandidateStep { turn, label, from }: CandidateStep,
        work: impl FnOnce(Export, &str) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let read = move |archive: &Archive, id: &str| {
            work(archive.export(id, &label, from.as_deref())?, id)
        };
        self.with_round(&turn, read).await
    }
}
