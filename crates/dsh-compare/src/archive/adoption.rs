//! Adopting a candidate, and taking that back.

use std::path::Path;

use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Adoption, CheckStatus, Outcome, Round, Run};
use dsh_evidence::text;
use dsh_worktree::Workspace;
use serde::Serialize;

use super::{Archive, captured, commit_id, recovery};
use crate::error::{Error, Result, in_a_line};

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

impl Archive {
    /// Makes a candidate's work one commit on the user's branch, or changes nothing.
    /// Returns the round, and false if that candidate had been adopted already.
    pub fn adopt(&self, id: &str, label: &str) -> Result<(Round, bool)> {
        let (lock, mut round) = self.lock_round(id)?;
        let (run, capture) = captured(&round, label)?;
        let run = run.clone();
        let workspace = workspace(&round)?;
        let is_new = recovery::change(&lock, &mut round, |round| {
            let adopted = workspace.adopt(&round.header.id, &capture, &commit_message(round, &run));
            let adopted = adopted.map_err(|error| explain_refusal(round, error))?;
            let is_recorded = round
                .adoption
                .as_ref()
                .is_some_and(|known| known.commit == adopted.commit.as_str());
            if !is_recorded {
                round.set_adoption(Some(record(&run, round, &adopted)));
            } else if let Some(other) = round
                .adoption
                .as_ref()
                .filter(|known| known.label != run.label)
            {
                // Two candidates did the very same work, so git cannot tell them apart.
                return Err(already_adopted(&round.header.id, other));
            }
            Ok(!adopted.already)
        })?;
        Ok((round, is_new))
    }

    /// Adopts the first in rank, if it passed the check and changed something. Returns the round if it did.
    /// One that changed protected files is refused, since its commit is not what was checked.
    pub fn adopt_best(&self, round: &Round) -> Result<Option<Round>> {
        let is_fit = |run: &&Run| run.passed() && run.changes.files > 0;
        let Some(best) = round.leader().filter(is_fit) else {
            return Ok(None);
        };
        let (id, label) = (&round.header.id, &best.label);
        if !best.protected_changed.is_empty() {
            return Err(Error::Refused(format!(
                "nothing was adopted: {label} passed, but its changes to protected files were not checked: {}\nhint: read `dshx diff {id} {label}`; `dshx adopt {id} {label}` takes them too",
                in_a_line(&best.protected_changed)
            )));
        }
        Ok(Some(self.adopt(id, label)?.0))
    }

    /// Takes back a round's adoption, while it is HEAD and unpushed.
    pub fn undo(&self, id: &str) -> Result<Undone> {
        let (lock, mut round) = self.lock_round(id)?;
        let id = round.header.id.clone();
        let adoption = round.adoption.clone();
        let adoption = adoption
            .ok_or_else(|| Error::Refused(format!("round {id} has no adoption to undo")))?;
        let workspace = workspace(&round)?;
        let undo = recovery::change(&lock, &mut round, |round| {
            let undo = workspace.undo(&commit_id(&adoption.commit)?)?;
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
        let is_here = |round: &&Round| Path::new(&round.header.repository) == workspace.root();
        match self.adopted_rounds()?.iter().rfind(is_here) {
            Some(round) => self.undo(&round.header.id),
            None => Err(Error::Refused(format!(
                "there is no adoption to undo in {}; `git revert COMMIT` takes back any commit",
                workspace.root().display()
            ))),
        }
    }
}

fn workspace(round: &Round) -> Result<Workspace> {
    let root = Path::new(&round.header.repository);
    let workspace = Workspace::open(root)
        .ok()
        .filter(|workspace| workspace.root() == root);
    match workspace {
        Some(workspace) => Ok(workspace),
        None if root.join(".git").exists() => Ok(Workspace::open(root)?),
        None => Err(Error::Refused(format!(
            "round {} ran in {}, which is no longer a repository\nhint: if you moved it, move it back",
            round.header.id,
            root.display()
        ))),
    }
}

fn explain_refusal(round: &Round, error: dsh_worktree::Error) -> Error {
    match (&error, &round.adoption) {
        (dsh_worktree::Error::OtherAdopted { .. }, Some(other)) => {
            already_adopted(&round.header.id, other)
        }
        _ => error.into(),
    }
}

fn already_adopted(id: &str, other: &Adoption) -> Error {
    Error::Refused(format!(
        "candidate {} of round {id} is already adopted\nhint: `dshx undo` takes it back",
        other.label
    ))
}

fn commit_message(round: &Round, run: &Run) -> String {
    let agent = text::one_line(&run.agent, 200);
    format!(
        "{}\n\nDshx-Round: {}\nDshx-Candidate: {} ({agent})\n",
        round.header.title, round.header.id, run.label
    )
}

fn record(run: &Run, round: &Round, adopted: &dsh_worktree::Adoption) -> Adoption {
    let mut notes = Vec::new();
    let mut note = |applies: bool, text: String| notes.extend(applies.then_some(text));
    note(
        !adopted.uncommitted.is_empty(),
        format!(
            "the commit includes your uncommitted work: {}",
            in_a_line(&adopted.uncommitted)
        ),
    );
    note(adopted.merged, "HEAD was not the round's base, so the change was merged onto it; the check did not run on the result".into());
    note(
        adopted.branch.is_none(),
        "HEAD is detached, so the commit is on no branch".into(),
    );
    note(
        adopted.fallback_identity,
        "git has no user.name and user.email here, so the author is dshx".into(),
    );
    note(
        !adopted.hooks_skipped.is_empty(),
        format!(
            "commit hooks were skipped: {}",
            in_a_line(&adopted.hooks_skipped)
        ),
    );
    note(
        !run.protected_changed.is_empty(),
        format!(
            "it changes protected files, which the check saw unchanged: {}",
            in_a_line(&run.protected_changed)
        ),
    );
    let is_complete = run.outcome == Some(Outcome::Completed);
    note(
        !is_complete,
        "this candidate did not complete, so its work may be partial".into(),
    );
    note(
        is_complete && round.procedure.check.is_some() && run.check.status != CheckStatus::Passed,
        "this candidate did not pass the check".into(),
    );
    note(
        run.changes.files == 0,
        "this candidate changed nothing".into(),
    );

    let mut adoption = Adoption::default();
    adoption.label = run.label.clone();
    adoption.commit = adopted.commit.to_string();
    adoption.previous_head = adopted.parent.to_string();
    adoption.branch = adopted.branch.clone();
    adoption.adopted_ms = now_ms();
    adoption.notes = notes;
    adoption
}
