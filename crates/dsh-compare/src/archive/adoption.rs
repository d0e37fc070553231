//! Adopting a candidate.

mod parts;

use std::path::PathBuf;

use dsh_evidence::event::now_ms;
use dsh_evidence::record::{
    Adoption, AdoptionKind, Grade, Notes, Notice, Outcome, Phase, Round, Run,
};
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use dsh_words::{AdoptionFact, Items, Lines, Message, RevisionFact};
use dsh_worktree::{Share, Workspace};

use super::meanwhile::Hold;
use super::trees::Work;
use super::{Archive, adopted, commit_id, secrets, workspace};
use crate::error::{Error, Result, some_of};
use crate::round::pick_to_adopt;
use crate::runner::MAX_LISTED_FILES;
use crate::secrets::{files_with_secrets, last_commit};
use parts::Taken;

/// Where adopted work goes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AdoptTarget {
    /// Into a commit on HEAD.
    #[default]
    Head,
    /// Into a commit on a new branch from the round's base, or on one that this round has made.
    /// The checkout stays as it is.
    Branch(String),
    /// Into the user's files. HEAD and the index stay as they are.
    Uncommitted,
}

/// How to adopt, and what the user allows that would otherwise be refused.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AdoptOptions {
    /// Where the work goes.
    pub target: AdoptTarget,
    /// The commit's message, in place of the round's request.
    pub message: Option<String>,
    /// Take only the changes in these files and folders, which may be patterns with `*`.
    pub paths: Vec<String>,
    /// The folder that `paths` count from, if not the repository's root.
    pub paths_from: Option<PathBuf>,
    /// Take only the candidate's own step, though its base has commits that HEAD lacks.
    pub step_only: bool,
    /// Commit it though it holds a known secret.
    pub allow_secrets: bool,
    /// Why this candidate was chosen, for the adoption's notes.
    pub note: Option<Message>,
}

impl Archive {
    /// Makes a candidate's work one commit on the user's branch, or changes nothing. `label` may
    /// name a turn, as `a@2` does. Of a candidate that changed nothing, only the reply is kept.
    ///
    /// Returns the round, and false if that work had been adopted already.
    pub fn adopt(&self, id: &str, label: &str) -> Result<(Round, bool)> {
        self.adopt_with(id, label, &AdoptOptions::default())
    }

    /// Like [`Archive::adopt`], in the way that `options` say.
    pub fn adopt_with(
        &self,
        id: &str,
        label: &str,
        options: &AdoptOptions,
    ) -> Result<(Round, bool)> {
        if options
            .message
            .as_ref()
            .is_some_and(|it| it.trim().is_empty())
        {
            return Err(Error::invalid(RevisionFact::EmptyMessage));
        }
        let (hold, stored) = self.hold_round(id)?;
        let work = self.work(hold.entry(), &stored, label)?;
        if work.run.phase != Phase::Done {
            return Err(Error::refused(AdoptionFact::NoCapture {
                id: stored.header.id.clone(),
                label: work.run.label.clone(),
                reason: AdoptionFact::StillAtWork.into(),
            }));
        }
        let (workspace, mut round) = (workspace(&stored)?, stored.clone());
        let Some(taken) = parts::choose(&workspace, &stored, &work, options)? else {
            return Ok((round, false));
        };
        let repository = workspace.repository();
        let mut adoption = Adoption {
            label: work.run.label.clone(),
            kind: options.target.kind(),
            commit: None,
            previous_head: workspace.resolve("HEAD")?.to_string(),
            branch: match &options.target {
                AdoptTarget::Branch(name) => Some(name.clone()),
                _ => workspace.branch()?,
            },
            paths: some_of(&taken.paths, MAX_LISTED_FILES),
            turn: (work.run.turns.len() > 1).then_some(work.turn as u32),
            capture: Some(work.commit.to_string()),
            taken: Some(taken.commit.to_string()),
            adopted_ms: now_ms(),
            notes: work.notes.clone(),
        };
        if repository.has_same_files(&repository.parent(&taken.commit)?, &taken.commit)? {
            if work.run.outcome != Some(Outcome::Completed) && work.run.reply.trim().is_empty() {
                let label = adoption.label;
                return Err(Error::refused(RevisionFact::NothingToTake { label }));
            }
            let is_new = self.keep_reply(&hold, &mut round, &workspace, adoption)?;
            return Ok((round, is_new));
        }
        // Searched again, as a kept tree may have been edited and a key saved since the round.
        let redactor = secrets::of_run(hold.entry(), &round.copied);
        let allowed = require_consent(&workspace, &stored, &work, &taken, options, &redactor)?;
        adoption.notes.extend(allowed);
        adoption.notes.extend(options.note.clone());
        note_verdict(&mut adoption, &stored, &work);
        let message = options.message.clone();
        let message = message.unwrap_or_else(|| commit_message(&stored, work.run, &redactor));
        let is_new = self.change(&hold, &mut round, Some(&adoption.clone()), |round| {
            let is_new = carry_out(
                &workspace,
                round,
                &taken,
                &options.target,
                &message,
                &mut adoption,
            )?;
            round.set_adoption(Some(adoption));
            Ok(is_new)
        })?;
        Ok((round, is_new))
    }

    /// Notes a candidate that changed nothing as adopted, so that later rounds are told its reply.
    fn keep_reply(
        &self,
        hold: &Hold,
        round: &mut Round,
        workspace: &Workspace,
        mut adoption: Adoption,
    ) -> Result<bool> {
        if adoption.kind == AdoptionKind::Branch {
            let label = adoption.label;
            return Err(Error::refused(RevisionFact::NothingToTake { label }));
        }
        let is_known =
            |it: &Adoption| (&it.label, &it.capture) == (&adoption.label, &adoption.capture);
        if round.adoptions().any(is_known) {
            return Ok(false);
        }
        adoption.kind = AdoptionKind::Reply;
        workspace
            .repository()
            .note_adopted(&round.header.id, &adopted::taken(&adoption)?)?;
        round.set_adoption(Some(adoption));
        hold.save(round)?;
        Ok(true)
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
}

/// Refuses what takes the user's word, and notes what they have given it for.
fn require_consent(
    workspace: &Workspace,
    round: &Round,
    work: &Work,
    taken: &Taken,
    options: &AdoptOptions,
    redactor: &Redactor,
) -> Result<Vec<AdoptionFact>> {
    let mut notes = Vec::new();
    let missing = match options.target {
        // It starts at the base.
        AdoptTarget::Branch(_) => Vec::new(),
        _ => workspace.missing_commits(&round.header.id, &work.commit)?,
    };
    if !missing.is_empty() {
        if !options.step_only {
            return Err(missing_commits(round, work.run, &missing));
        }
        notes.push(AdoptionFact::OnlyTheStep {
            commits: Items::of(&missing),
        });
    }
    let (repository, base) = (workspace.repository(), commit_id(&round.base)?);
    let committed = last_commit(repository, &base, !round.uncommitted.is_empty())?;
    let mut holding = files_with_secrets(repository, &committed, &work.commit, redactor)?;
    if !taken.paths.is_empty() {
        let is_taken = |file: &String| {
            taken
                .paths
                .iter()
                .any(|it| redactor.mask(&it.to_string()) == **file)
        };
        holding.retain(is_taken);
    }
    if !holding.is_empty() {
        if !options.allow_secrets {
            return Err(holds_secret(round, work.run, holding));
        }
        notes.push(AdoptionFact::SecretCommitted {
            files: Items::of(&holding),
        });
    }
    Ok(notes)
}

/// Changes the repository, and completes `adoption`. False if git had the commit already.
fn carry_out(
    workspace: &Workspace,
    round: &Round,
    taken: &Taken,
    target: &AdoptTarget,
    message: &str,
    adoption: &mut Adoption,
) -> Result<bool> {
    let id = &round.header.id;
    let mut there = round.adoptions().filter(|it| target.holds(it));
    let made = match (target, taken.share) {
        (AdoptTarget::Head, Share::Whole) => workspace.adopt(id, &taken.commit, message)?,
        (AdoptTarget::Head, Share::Part) => workspace.adopt_part(id, &taken.commit, message)?,
        (AdoptTarget::Branch(name), share) => {
            let tip = there.next_back().and_then(|it| it.commit.as_deref());
            let tip = tip.map(commit_id).transpose()?;
            workspace.adopt_onto(id, (&taken.commit, share), message, (name, tip.as_ref()))?
        }
        (AdoptTarget::Uncommitted, _) => {
            let earlier = there.filter(|it| it.kind == AdoptionKind::Uncommitted);
            let earlier = earlier.map(adopted::taken).collect::<Result<Vec<_>>>()?;
            let applied = workspace.apply(id, &taken.commit, &earlier)?;
            adoption.previous_head = applied.head.to_string();
            adoption
                .notes
                .extend(applied.merged.then_some(AdoptionFact::Merged));
            return Ok(true);
        }
    };
    adoption.notes.extend(notes_of(&made));
    adoption.commit = Some(made.commit.to_string());
    adoption.previous_head = made.parent.to_string();
    adoption.branch = made.branch;
    Ok(!made.already)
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

fn notes_of(made: &dsh_worktree::Adoption) -> Vec<AdoptionFact> {
    let (files, hooks) = (Items::of(&made.uncommitted), Items::of(&made.hooks_skipped));
    let notes = [
        (!made.uncommitted.is_empty()).then_some(AdoptionFact::IncludesUncommitted { files }),
        made.merged.then_some(AdoptionFact::Merged),
        made.branch.is_none().then_some(AdoptionFact::Detached),
        made.fallback_identity.then_some(AdoptionFact::NoIdentity),
        (!made.hooks_skipped.is_empty()).then_some(AdoptionFact::HooksSkipped { hooks }),
    ];
    notes.into_iter().flatten().collect()
}

/// Notes what speaks against the turn that is adopted.
fn note_verdict(adoption: &mut Adoption, round: &Round, work: &Work) {
    let (run, is_part) = (work.run, !adoption.paths.is_empty());
    let is_standing = work.turn == run.standing_turn();
    let mut tests = run.protected_changed.clone();
    tests.retain(|file| is_standing && (!is_part || adoption.paths.contains(file)));
    let turn = run.turn(work.turn);
    let (outcome, has_passed) = match turn.filter(|_| !is_standing) {
        Some(turn) => (turn.outcome, turn.grade == Some(Grade::Clean)),
        None => (run.outcome, run.passed()),
    };
    let has_check = round.procedure.check.is_some();
    let notes: &mut Notes = &mut adoption.notes;
    if !tests.is_empty() {
        let files = Items::of(&tests);
        notes.push(AdoptionFact::ChangesTests { files });
    }
    if outcome != Some(Outcome::Completed) {
        notes.push(AdoptionFact::Incomplete);
    } else if has_check && !has_passed && !(is_standing && run.has_unchecked_edits()) {
        notes.push(AdoptionFact::NoCleanPass);
    }
    if has_check && is_part && (adoption.paths.len() as u64) < run.changes.files {
        notes.push(RevisionFact::OnlySomeFiles);
    }
    let is_for_adopter = |notice: &&Notice| matches!(notice, Notice::DependenciesChanged { .. });
    notes.extend(run.notices.iter().filter(is_for_adopter).cloned());
}
