//! Work on a capture that is stored: a further turn from it, a folder with its files, another check.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, CheckStatus, Failure, Notice, Outcome, Phase, Run, Turn};
use dsh_words::{Message, RevisionFact};
use dsh_worktree::{Base, CommitId, Tree};

use super::check::Plan;
use super::{Conversation, Observer, Runner, Variant, unprepared};
use crate::engine::blocking;
use crate::site::Site;

/// What sets a turn of a round apart from a run of a trial.
#[derive(Default)]
pub(crate) struct TurnSetup {
    /// The capture that it starts from, in place of the base.
    pub from: Option<CommitId>,
    /// What the earlier turns cost, which counts towards the cap.
    pub spent_usd: Option<f64>,
    pub conversation: Option<Conversation>,
}

impl TurnSetup {
    /// Where its session expects the tree to be.
    pub(super) fn root(&self) -> Option<PathBuf> {
        let (session, _) = self.conversation.as_ref()?.earlier.as_ref()?;
        session.root().map(Into::into)
    }
}

impl Runner {
    /// A capture as it is, or with `None` the base.
    pub(super) async fn variant_of(&self, capture: Option<CommitId>) -> Result<Variant, Failure> {
        let Some(capture) = capture else {
            return Ok(Variant::default());
        };
        let (base, protected) = (self.ground.base.clone(), self.protected.clone());
        let check = self.procedure.check.clone().unwrap_or_default();
        let plan = blocking(move || Plan::of(&base, &capture, &check, &protected)).await;
        let plan = plan.map_err(unprepared)?;
        Ok(plan.as_it_is.unwrap_or(plan.under_base_tests))
    }

    /// Runs the setup, or installs what `variant` depends on. Says why, if that fails.
    pub(super) async fn set_up(
        &self,
        site: &Site,
        variant: &Variant,
        cancel: &CancellationToken,
    ) -> Option<Message> {
        let (command, network) = self.preparation(variant.update.as_deref())?;
        let setup = self.run_command(command, site, network, cancel).await;
        (setup.check.status != CheckStatus::Passed).then(|| {
            let setup = setup.into_setup_failure();
            let hints = setup.blame.into_iter();
            hints.fold(setup.check.message(), Message::with_hint)
        })
    }

    /// A kept tree with a capture's files and the user's dependencies, and what to know to run it.
    pub async fn lay_out(
        &self,
        capture: CommitId,
        name: String,
        cancel: &CancellationToken,
    ) -> Result<(PathBuf, Vec<Message>), Failure> {
        let variant = self.variant_of(Some(capture)).await?;
        let mut site = self.open_site(variant.clone(), false).await?;
        let failure = self.set_up(&site, &variant, cancel).await;
        let mut notes =
            Vec::from_iter(failure.map(|cause| RevisionFact::SetupFailedInFolder { cause }));
        // Without it, Python would import the package from the user's checkout.
        let variables = site.sandbox.variables();
        let mut paths = variables.filter(|(name, _)| *name == "PYTHONPATH");
        if let Some((name, Some(value))) = paths.next() {
            let [name, value] = [name, value].map(|it| it.to_string_lossy().into_owned());
            notes.push(RevisionFact::NeedsVariable { name, value });
        }
        drop(paths);
        let (base, id) = (self.ground.base.clone(), self.record_id.clone());
        let kept = blocking(move || {
            hand_over(&mut site.tree, &base, &variant)?;
            restore_ignored_files(&mut site.tree, &base, &variant);
            site.tree.keep_as(&id, &name)
        });
        let root = kept.await.map_err(unprepared)?;
        Ok((root, notes.into_iter().map(Message::from).collect()))
    }

    /// Checks a run's standing work again.
    pub async fn check_again(
        &self,
        run: &mut Run,
        cancel: &CancellationToken,
        observer: &Observer,
    ) {
        forget_checks(run);
        self.check(run, cancel, observer).await;
        let mut said = BTreeSet::new();
        run.warnings.retain(|warning| said.insert(warning.clone()));
        run.phase = Phase::Done;
        if let Some(confinement) = &mut run.confinement {
            confinement.sandbox = self.ground.conditions.kind();
        }
        note_verdict(run.standing_turn() - 1, &run.as_turn(), run);
    }

    /// Checks the work of its other completed turns again, as they can be adopted too.
    pub async fn check_earlier_turns(&self, run: &mut Run, cancel: &CancellationToken) {
        let unseen: Observer = Arc::new(|_| {});
        for index in 0..run.turns.len() {
            let turn = &run.turns[index];
            if index + 1 != run.standing_turn() && turn.outcome == Some(Outcome::Completed) {
                let mut alone = Run {
                    outcome: turn.outcome,
                    capture: turn.capture.clone(),
                    ..Run::default()
                };
                self.check(&mut alone, cancel, &unseen).await;
                note_verdict(index, &alone.as_turn(), run);
            }
        }
    }
}

fn note_verdict(index: usize, checked: &Turn, run: &mut Run) {
    if let Some(turn) = run.turns.get_mut(index) {
        turn.check = checked.check;
        turn.tests = checked.tests;
        turn.grade = checked.grade;
    }
}

/// Takes from a run all that its checks said.
pub(crate) fn forget_checks(run: &mut Run) {
    let failed =
        |check: &Check| matches!(check.status, CheckStatus::Failed | CheckStatus::TimedOut);
    let has_failed = failed(&run.check) || run.own_check.as_ref().is_some_and(failed);
    run.notices.retain(|notice| match notice {
        Notice::NeedsOwnChanges { .. }
        | Notice::OwnTestsFail
        | Notice::FewerTests { .. }
        | Notice::NoTestsRan
        | Notice::FailuresReported { .. }
        | Notice::DependenciesChanged { .. } => false,
        Notice::SandboxHid { .. }
        | Notice::SandboxRefusedWrite { .. }
        | Notice::SandboxRefusedNetwork => !has_failed,
        _ => true,
    });
    run.check = Check::default();
    run.own_check = None;
    run.grade = None;
}

/// Makes the earlier work in a tree that is set up count as work, and all else as preparation.
pub(super) fn hand_over(
    tree: &mut Tree,
    base: &Base,
    earlier: &Variant,
) -> dsh_worktree::Result<()> {
    let Some((capture, paths)) = &earlier.taken else {
        return Ok(());
    };
    // The setup had to see those files, but they must not pass for its output.
    tree.apply(base.commit(), paths)?;
    tree.mark_prepared()?;
    tree.go_on_from(capture)
}

/// Gives back the ignored files that were kept beside the earlier capture. No verdict rests on them.
pub(super) fn restore_ignored_files(tree: &mut Tree, base: &Base, earlier: &Variant) {
    let repository = base.repository();
    let mut restore = || {
        let extras = repository.extras_of(&earlier.taken.as_ref()?.0).ok()??;
        let paths: Vec<_> = repository.files(&extras).ok()?.paths().cloned().collect();
        tree.apply(&extras, &paths).ok()
    };
    restore();
}
