//! Taking an adoption back, each kind in its own way.

use std::path::Path;

use dsh_evidence::record::{Adoption, AdoptionKind, Round};
use dsh_words::AdoptionFact;
use dsh_worktree::{CommitId, Workspace};
use serde::Serialize;

use super::adopted::taken;
use super::{Archive, commit_id, workspace};
use crate::error::{Error, Result};

/// An adoption that was taken back.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Undone {
    /// The round, whose candidates can be adopted again.
    pub id: String,
    /// The candidate that had been adopted.
    pub label: String,
    /// Where its work had gone.
    pub kind: AdoptionKind,
    /// The commit that was taken back, if it had made one.
    pub commit: Option<String>,
    /// The branch that it had gone to.
    pub branch: Option<String>,
    /// That branch was made for it, and is gone again.
    pub branch_deleted: bool,
    /// HEAD now.
    pub head: String,
    /// Files whose changes are uncommitted again, as they were before the round.
    pub uncommitted: Vec<String>,
}

/// What undoing an adoption comes to, as things stand.
enum Way {
    MoveHead(CommitId),
    MoveBranch(String, CommitId),
    PutFilesBack(CommitId),
    Forget,
}

impl Archive {
    /// Takes back a round's last adoption, unless that could lose work or has been pushed.
    pub fn undo(&self, id: &str) -> Result<Undone> {
        let (hold, mut round) = self.hold_round(id)?;
        let id = round.header.id.clone();
        let adoption = round.adoption.clone();
        let adoption = adoption
            .ok_or_else(|| Error::refused(AdoptionFact::NothingToUndo { id: id.clone() }))?;
        let workspace = workspace(&round)?;
        let way = way_back(&workspace, &id, &adoption)?;
        let is_shared = |earlier: &Adoption| earlier.branch == adoption.branch;
        let branch_deleted =
            matches!(way, Way::MoveBranch(..)) && !round.earlier_adoptions.iter().any(is_shared);
        let uncommitted = self.change(&hold, &mut round, None, |round| {
            let mut uncommitted = Vec::new();
            match &way {
                Way::MoveHead(commit) => uncommitted = workspace.undo(commit)?.uncommitted,
                Way::MoveBranch(name, commit) => workspace.undo_on(name, commit, branch_deleted)?,
                Way::PutFilesBack(work) => drop(workspace.unapply(&id, work)?),
                Way::Forget => {}
            }
            round.set_adoption(None);
            Ok(uncommitted)
        })?;
        Ok(Undone {
            id,
            label: adoption.label,
            kind: adoption.kind,
            commit: adoption.commit,
            branch: adoption.branch,
            branch_deleted,
            head: workspace.resolve("HEAD")?.to_string(),
            uncommitted: uncommitted.iter().map(ToString::to_string).collect(),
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

    /// False where [`Archive::undo`] could only refuse, whatever the user did with their files.
    pub fn can_undo(&self, round: &Round) -> bool {
        let way = |adoption| way_back(&workspace(round)?, &round.header.id, adoption);
        round.adoption.as_ref().is_some_and(|it| way(it).is_ok())
    }
}

fn way_back(workspace: &Workspace, id: &str, adoption: &Adoption) -> Result<Way> {
    let Some(commit) = adoption.commit.as_deref().map(commit_id).transpose()? else {
        if adoption.kind == AdoptionKind::Reply {
            return Ok(Way::Forget);
        }
        let work = taken(adoption)?;
        workspace.require_uncommitted(id, &work)?;
        return Ok(Way::PutFilesBack(work));
    };
    if let Some(now) = rewritten(workspace, &commit)? {
        return Err(Error::refused(AdoptionFact::Rewritten {
            commit: commit.short().into(),
            now: now.short().into(),
        }));
    }
    let head = workspace.resolve("HEAD")?;
    match &adoption.branch {
        // Once the user has switched to it, it is a branch like any other.
        Some(name)
            if adoption.kind == AdoptionKind::Branch
                && workspace.branch()?.as_ref() != Some(name) =>
        {
            workspace.require_undoable_on(name, &commit)?;
            Ok(Way::MoveBranch(name.clone(), commit))
        }
        _ => {
            workspace.require_undoable_at(&head, &commit)?;
            Ok(Way::MoveHead(commit))
        }
    }
}

/// What the user has made of an adoption's commit, if that is another commit.
pub(super) fn rewritten(workspace: &Workspace, commit: &CommitId) -> Result<Option<CommitId>> {
    Ok(workspace.follow(commit, None)?.filter(|now| now != commit))
}
