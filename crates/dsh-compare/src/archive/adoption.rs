//! Adopting a candidate, and taking that back.

use std::path::Path;

use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Adoption, Notes, Notice, Outcome, Round, Run};
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use dsh_words::{AdoptionFact, Items, Lines, Message};
use dsh_worktree::{CommitId, Workspace};
use serde::Serialize;

use super::trees::Work;
use super::{Archive, commit_id, secrets, workspace};
use crate::error::{Error, Result};
use crate::round::pick_to_adopt;
use crate::secrets::{files_with_secrets, last_commit};

/// An adoption that was taken back.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Undone {
    /// The round, whose candidates can be adopted again.
    pub id: String,
    /// The candidate that had been adopted.
    pub label: String,
    /// The commit that was taken back.
    pub commit: String,
    /// HEAD now.
    pub head: String,
    /// Files whose changes are uncommitted again, as they were before the round.
    pub uncommitted: Vec<String>,
}

/// What the user allows an adoption that would otherwise be refused.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AdoptOptions {
    /// Take only the candidate's own step, though its base has commits that HEAD lacks.
    pub step_only: bool,
    /// Commit it though it holds a known secret.
    pub allow_secrets: bool,
    /// Why this candidate was chosen, for the adoption's notes.
    pub note: Option<Message>,
}

impl Archive {
    /// Makes a candidate's work one commit on the user's branch, or changes nothing.
    /// Returns the round, and false if that candidate had been adopted already.
    pub fn adopt(&self, id: &str, label: &str) -> Result<(Round, bool)> {
        self.adopt_with(id, label, &AdoptOptions::default())
    }

    /// Like [`Archive::adopt`], with what the user has allowed.
    pub fn adopt_with(
        &self,
        id: &str,
        label: &str,
        options: &AdoptOptions,
    ) -> Result<(Round, bool)> {
        let (lock, mut round) = self.lock_round(id)?;
        let Work {
            run,
            commit: capture,
            mut notes,
        } = self.work(lock.entry(), &round, label)?;
        let run = run.clone();
        let workspace = workspace(&round)?;
        if let Some(known) = &round.adoption {
            require_same_work(&workspace, &round, known, &run, &capture)?;
            return Ok((round, false));
        }
        let missing = workspace.missing_commits(&round.header.id, &capture)?;
        if !missing.is_empty() {
            if !options.step_only {
                return Err(missing_commits(&round, &run, &missing));
            }
            notes.push(AdoptionFact::OnlyTheStep {
                commits: Items::of(&missing),
            });
        }
        // Searched again, as a kept tree may have been edited and a key saved since the round.
        let (base, redactor) = (
            commit_id(&round.base)?,
            secrets::of_run(lock.entry(), &round.copied),
        );
        let committed = last_commit(workspace.repository(), &base, !round.uncommitted.is_empty())?;
        let holding = files_with_secrets(workspace.repository(), &committed, &capture, &redactor)?;
        if !holding.is_empty() {
            if !options.allow_secrets {
                return Err(holds_secret(&round, &run, holding));
            }
            notes.push(AdoptionFact::SecretCommitted {
                files: Items::of(&holding),
            });
        }
        notes.extend(options.note.clone());
        let is_edited = run.capture.as_deref() != Some(capture.as_str());
        let is_new = self.change(&lock, &mut round, |round| {
            let message = commit_message(round, &run, &redactor);
            let adopted = workspace.adopt(&round.header.id, &capture, &message)?;
            round.set_adoption(Some(record(&run, round, &adopted, notes, is_edited)));
            Ok(!adopted.already)
        })?;
        Ok((round, is_new))
    }

    /// Adopts the first in rank, if it has a clean pass and changed something; of several that tie,
    /// the cheapest. Returns the round if it did.
    pub fn adopt_best(&self, round: &Round) -> Result<Option<Round>> {
        let Some((best, why)) = pick_to_adopt(round) else {
            return Ok(None);
        };
        // Only a count of its tests shows that an edit to them dropped none.
        let is_counted = best.own_check.as_ref().is_some_and(|it| it.tests.is_some());
        let may_edit_tests = is_counted && round.procedure.protect.is_empty();
        if !best.protected_changed.is_empty() && !may_edit_tests {
            return Err(Error::refused(AdoptionFact::BestChangedTests {
                id: round.header.id.clone(),
                label: best.label.clone(),
                files: Items::of(&best.protected_changed),
            }));
        }
        let options = AdoptOptions {
            note: why,
            ..AdoptOptions::default()
        };
        Ok(Some(
            self.adopt_with(&round.header.id, &best.label, &options)?.0,
        ))
    }

    /// Takes back a round's adoption, while it is HEAD and unpushed.
    pub fn undo(&self, id: &str) -> Result<Undone> {
        let (lock, mut round) = self.lock_round(id)?;
        let id = round.header.id.clone();
        let adoption = round.adoption.clone();
        let adoption = adoption
            .ok_or_else(|| Error::refused(AdoptionFact::NothingToUndo { id: id.clone() }))?;
        let workspace = workspace(&round)?;
        let commit = commit_id(&adoption.commit)?;
        if let Some(now) = rewritten(&workspace, &commit)? {
            return Err(Error::refused(AdoptionFact::Rewritten {
                commit: commit.short().into(),
                now: now.short().into(),
            }));
        }
        let undo = self.change(&lock, &mut round, |round| {
            let undo = workspace.undo(&commit)?;
            round.set_adoption(None);
            Ok(undo)
        })?;
        Ok(Undone {
            id,
            label: adoption.label,
            commit: adoption.commit,
            head: undo.head.to_string(),
            uncommitted: undo.uncommitted.iter().map(ToString::to_string).collect(),
        })
    }

    /// Takes back the last adoption in the repository that holds `folder`.
    pub fn undo_last(&self, folder: &Path) -> Result<Undone> {
        let workspace = Workspace::open(folder)?;
        let archive = self.clone().near(workspace.root());
        let _ = archive.follow_moves();
        match archive.last_adopted(&workspace)? {
            Some(round) => archive.undo(&round.header.id),
            None => Err(Error::refused(AdoptionFact::NothingToUndoHere {
                path: workspace.root().display().to_string(),
            })),
        }
    }
}

/// What the user has made of an adoption's commit, if that is another commit.
fn rewritten(workspace: &Workspace, commit: &CommitId) -> Result<Option<CommitId>> {
    Ok(workspace.follow(commit, None)?.filter(|now| now != commit))
}

/// Adopting again is harmless, but nothing else may be stacked on an adoption.
fn require_same_work(
    workspace: &Workspace,
    round: &Round,
    known: &Adoption,
    run: &Run,
    capture: &CommitId,
) -> Result<()> {
    let (id, commit) = (&round.header.id, commit_id(&known.commit)?);
    let adopted_as = workspace.repository().adopted_as(id, capture)?;
    if known.label == run.label && adopted_as.as_ref() == Some(&commit) {
        return Ok(());
    }
    let (id, label) = (id.clone(), known.label.clone());
    let cause = if label == run.label {
        AdoptionFact::EditedSinceAdoption { id, label }
    } else {
        AdoptionFact::AlreadyAdopted { id, label }
    };
    let revert = |commit: &CommitId| AdoptionFact::RevertTakesItBack {
        commit: commit.short().into(),
    };
    let way_back = match rewritten(workspace, &commit)? {
        Some(now) => revert(&now),
        None if workspace.resolve("HEAD")? != commit => revert(&commit),
        None => AdoptionFact::UndoTakesItBack,
    };
    Err(Error::refused(Message::from(cause).with_hint(way_back)))
}

fn missing_commits(round: &Round, run: &Run, missing: &[String]) -> Error {
    Error::refused(AdoptionFact::MissingCommits {
        id: round.header.id.clone(),
        label: run.label.clone(),
        base: format!("{:.10}", round.base),
        commits: Lines::List(Items::of(missing)),
    })
}

fn holds_secret(round: &Round, run: &Run, files: Vec<String>) -> Error {
    Error::refused(AdoptionFact::HoldsSecret {
        id: round.header.id.clone(),
        label: run.label.clone(),
        notice: Notice::HoldsSecret { files }.into(),
    })
}

/// The user's own words, with neither a secret nor a mask.
fn commit_message(round: &Round, run: &Run, redactor: &Redactor) -> String {
    let prompt = text::for_commit(redactor, round.prompt.trim());
    format!(
        "{}\n\nDshx-Round: {}\nDshx-Candidate: {} ({})\n",
        text::one_line(prompt.lines().next().unwrap_or_default(), 72),
        round.header.id,
        run.label,
        text::one_line(&text::for_commit(redactor, &run.agent), 200)
    )
}

fn record(
    run: &Run,
    round: &Round,
    adopted: &dsh_worktree::Adoption,
    mut notes: Notes,
    is_edited: bool,
) -> Adoption {
    let mut note = |applies: bool, fact: AdoptionFact| notes.extend(applies.then_some(fact));
    note(
        !adopted.uncommitted.is_empty(),
        AdoptionFact::IncludesUncommitted {
            files: Items::of(&adopted.uncommitted),
        },
    );
    note(adopted.merged, AdoptionFact::Merged);
    note(adopted.branch.is_none(), AdoptionFact::Detached);
    note(adopted.fallback_identity, AdoptionFact::NoIdentity);
    note(
        !adopted.hooks_skipped.is_empty(),
        AdoptionFact::HooksSkipped {
            hooks: Items::of(&adopted.hooks_skipped),
        },
    );
    note(
        !run.protected_changed.is_empty(),
        AdoptionFact::ChangesTests {
            files: Items::of(&run.protected_changed),
        },
    );
    let is_complete = run.outcome == Some(Outcome::Completed);
    note(!is_complete, AdoptionFact::Incomplete);
    note(
        is_complete && round.procedure.check.is_some() && !run.passed(),
        AdoptionFact::NoCleanPass,
    );
    note(
        run.changes.files == 0 && !is_edited,
        AdoptionFact::ChangedNothing,
    );

    let is_for_adopter = |notice: &&Notice| matches!(notice, Notice::DependenciesChanged { .. });
    notes.extend(run.notices.iter().filter(is_for_adopter).cloned());
    Adoption {
        label: run.label.clone(),
        commit: adopted.commit.to_string(),
        previous_head: adopted.parent.to_string(),
        branch: adopted.branch.clone(),
        adopted_ms: now_ms(),
        notes,
    }
}
