//! The check with no agent: on the user's files as they are, and with some of them changed.

use std::path::Path;
use std::sync::Arc;

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, Notice, Procedure, SandboxKind};
use dsh_worktree::Frozen;

use crate::engine::{Engine, blocking};
use crate::error::Result;
use crate::project::Files;
use crate::runner::{CommitFiles, Runner, Variant};
use crate::site::{Conditions, Era, Ground};

/// Runs a check exactly as a round would, and stores nothing.
pub struct Rehearsal {
    runner: Runner,
}

impl Engine {
    /// Freezes the files of the project around `folder`, uncommitted work included.
    pub async fn rehearse(&self, folder: &Path, procedure: Procedure) -> Result<Rehearsal> {
        let (engine, folder) = (self.clone(), folder.to_owned());
        blocking(move || {
            let conditions = Arc::new(Conditions::find(&engine, &procedure.sandbox)?);
            let base =
                Frozen::create(&folder, &conditions.scratch.path().join("source"))?.freeze(None)?;
            let ground = Arc::new(Ground::new(base, Era::Checkout, conditions, &procedure)?);
            Ok(Rehearsal {
                runner: Runner::new(
                    &engine,
                    "rehearsal",
                    ground,
                    procedure,
                    engine.redactor(&[]),
                    false,
                )?,
            })
        })
        .await
    }
}

impl Rehearsal {
    /// The frozen files.
    pub fn files(&self) -> Result<impl Files + use<>> {
        let base = &self.runner.ground().base;
        CommitFiles::of(base.repository(), base.commit())
    }

    /// Where the check runs, counted from the repository's root.
    pub fn folder(&self) -> String {
        self.runner.ground().base.prefix().to_string()
    }

    /// What confines the check.
    pub fn sandbox(&self) -> SandboxKind {
        self.runner.ground().conditions.kind()
    }

    /// The check on the files as they are: `NotRun` if it cannot run. With it comes what the sandbox
    /// kept from it, if that made it fail.
    pub async fn check(&self, cancel: &CancellationToken) -> (Check, Option<Notice>) {
        let ran = self.runner.check_base(cancel).await;
        (ran.check, ran.blame)
    }

    /// The check with these files, named from the repository's root, given this content.
    pub async fn check_with(
        &self,
        files: Vec<(String, Vec<u8>)>,
        cancel: &CancellationToken,
    ) -> Check {
        let written = files
            .into_iter()
            .map(|(path, content)| (path.as_str().into(), content));
        let variant = Variant {
            written: written.collect(),
            ..Variant::default()
        };
        self.runner.check_variant(variant, cancel).await.check
    }
}
