//! Which adoptions still stand. The record says what dshx did, and git what became of it.

use std::collections::HashSet;
use std::path::Path;

use dsh_evidence::record::{Adoption, AdoptionKind, Round};
use dsh_words::{AdoptionFact, Message, RevisionFact};
use dsh_worktree::{CommitId, Workspace};

use super::{Archive, commit_id, recovery, workspace};
use crate::error::Result;

/// More than a prompt has room for.
const MAX_ROUNDS_TOLD: usize = 200;

impl Archive {
    /// The adopted rounds whose change is part of `base`, oldest first; with `among`, only those
    /// with one of these ids. Each names the commit that holds its change there, if it made one.
    pub(crate) fn adopted_in(
        &self,
        workspace: &Workspace,
        base: &CommitId,
        among: Option<&[String]>,
    ) -> Result<Vec<Round>> {
        let repository = workspace.repository();
        let mut ids = repository.ids_adopted_aside()?;
        ids.extend(repository.adoptions()?.into_iter().map(|(id, _)| id));
        ids.retain(|id| among.is_none_or(|among| among.contains(id)));
        let mut rounds = Vec::new();
        for mut round in self.adopted_rounds(&ids)?.take(MAX_ROUNDS_TOLD) {
            let mut adoptions = round.adoptions().rev();
            let in_base =
                |it: &Adoption| Some((place_in(base, it, &round, workspace)?, it.clone()));
            let found = adoptions.find_map(in_base);
            drop(adoptions);
            if let Some((place, mut adoption)) = found {
                adoption.commit = adoption.commit.map(|_| place.to_string());
                let order = (
                    repository.depth(&place)?,
                    adoption.commit.is_none(),
                    adoption.adopted_ms,
                );
                round.set_adoptions(vec![adoption]);
                rounds.push((order, round));
            }
        }
        rounds.sort_by_key(|(order, _)| *order);
        Ok(rounds.into_iter().map(|(_, round)| round).collect())
    }

    /// The round whose adoption is HEAD, unless something was adopted without moving HEAD since.
    /// Failing both, the newest round whose adoption stands.
    pub(super) fn last_adopted(&self, workspace: &Workspace) -> Result<Option<Round>> {
        let (head, mut all) = (workspace.resolve("HEAD")?, Vec::new());
        let mut recent = workspace.repository().ids_adopted_aside()?;
        for (id, commit) in workspace.repository().adoptions()? {
            recent.extend((commit == head).then(|| id.clone()));
            all.push(id);
        }
        // Linked worktrees share their refs.
        let is_here = |round: &Round| Path::new(&round.header.repository) == workspace.root();
        let is_recent = |it: &&Adoption| {
            it.kind != AdoptionKind::Commit || it.commit.as_deref() == Some(head.as_str())
        };
        let rounds: Vec<_> = self.adopted_rounds(&recent)?.filter(is_here).collect();
        let mut newest_first = Vec::new();
        for round in &rounds {
            newest_first.extend(round.adoptions().filter(is_recent).map(|it| (it, round)));
        }
        newest_first.sort_by_key(|(adoption, _)| std::cmp::Reverse(adoption.adopted_ms));
        if let Some((_, round)) = newest_first
            .iter()
            .find(|(it, round)| !is_dropped(it, round))
        {
            return Ok(Some((*round).clone()));
        }
        let stands = |round: &Round| round.adoptions().any(|it| !is_dropped(it, round));
        Ok(self
            .adopted_rounds(&all)?
            .find(|round| is_here(round) && stands(round)))
    }

    /// Those of `ids` that are recorded as adopted, newest first.
    fn adopted_rounds(&self, ids: &[String]) -> Result<impl Iterator<Item = Round> + use<>> {
        let ids: HashSet<&str> = ids.iter().map(String::as_str).collect();
        let entries = self.store.with_ids(|id| ids.contains(id))?.into_iter();
        let rounds = entries.filter_map(|entry| recovery::load(&entry).ok());
        Ok(rounds.filter(|round| round.adoption.is_some()))
    }
}

/// The commit of `base` that holds an adoption, or on which it was made without one.
fn place_in(
    base: &CommitId,
    adoption: &Adoption,
    round: &Round,
    workspace: &Workspace,
) -> Option<CommitId> {
    if let Some(commit) = &adoption.commit {
        return workspace
            .follow(&commit_id(commit).ok()?, Some(base))
            .ok()?;
    }
    let head = commit_id(&adoption.previous_head).ok()?;
    let is_earlier = workspace.repository().is_ancestor(&head, base).ok()?;
    (is_earlier && !is_dropped(adoption, round)).then_some(head)
}

/// Takes from a round the adoptions that the user has reset or reverted, and says which.
pub(super) fn forget_dropped(round: &mut Round) -> Vec<Message> {
    let (dropped, standing): (Vec<_>, Vec<_>) = round
        .adoptions()
        .cloned()
        .partition(|it| is_dropped(it, round));
    if !dropped.is_empty() {
        round.set_adoptions(standing);
    }
    let note = |Adoption { label, commit, .. }| match commit {
        Some(commit) => Message::from(AdoptionFact::Dropped {
            label,
            commit: format!("{commit:.10}"),
        }),
        None => RevisionFact::PutBack { label }.into(),
    };
    dropped.into_iter().map(note).collect()
}

/// False if git cannot tell.
fn is_dropped(adoption: &Adoption, round: &Round) -> bool {
    let stands = || -> Result<bool> {
        Ok(match (&adoption.commit, adoption.kind) {
            (Some(commit), _) => workspace(round)?
                .follow(&commit_id(commit)?, None)?
                .is_some(),
            (None, AdoptionKind::Uncommitted) => {
                workspace(round)?.is_applied(&round.header.id, &taken(adoption)?)?
            }
            (None, _) => true,
        })
    };
    matches!(stands(), Ok(false))
}

pub(super) fn taken(adoption: &Adoption) -> Result<CommitId> {
    commit_id(adoption.taken.as_deref().unwrap_or_default())
}
