//! Which adoptions still stand. The record says what dshx did, and git what became of it.

use std::collections::HashSet;
use std::path::Path;

use dsh_evidence::record::Round;
use dsh_worktree::{CommitId, Workspace};

use super::{Archive, commit_id, recovery, workspace};
use crate::error::Result;

/// More than a prompt has room for.
const MAX_ROUNDS_TOLD: usize = 200;

impl Archive {
    /// The adopted rounds whose change is part of `base`, oldest first; with `among`, only those
    /// with one of these ids. Each names the commit that holds its change there.
    pub(crate) fn adopted_in(
        &self,
        workspace: &Workspace,
        base: &CommitId,
        among: Option<&[String]>,
    ) -> Result<Vec<Round>> {
        let mut ids: Vec<String> = Vec::new();
        for (id, _) in workspace.repository().adoptions()? {
            ids.extend(among.is_none_or(|among| among.contains(&id)).then_some(id));
        }
        let mut rounds = Vec::new();
        for mut round in self.adopted_rounds(&ids)?.take(MAX_ROUNDS_TOLD) {
            if let Some(adoption) = &mut round.adoption
                && let Ok(Some(now)) = workspace.follow(&commit_id(&adoption.commit)?, Some(base))
            {
                adoption.commit = now.to_string();
                rounds.push((workspace.repository().depth(&now)?, round));
            }
        }
        rounds.sort_by_key(|(depth, _)| *depth);
        Ok(rounds.into_iter().map(|(_, round)| round).collect())
    }

    /// The round whose adoption is HEAD, or else the newest whose adoption stands.
    pub(super) fn last_adopted(&self, workspace: &Workspace) -> Result<Option<Round>> {
        let (head, mut at_head, mut all) = (workspace.resolve("HEAD")?, Vec::new(), Vec::new());
        for (id, commit) in workspace.repository().adoptions()? {
            at_head.extend((commit == head).then(|| id.clone()));
            all.push(id);
        }
        // Linked worktrees share their refs.
        let is_here = |round: &Round| Path::new(&round.header.repository) == workspace.root();
        let is_head = |round: &Round| {
            let adoption = round.adoption.as_ref().filter(|_| is_here(round));
            adoption.is_some_and(|adoption| adoption.commit == head.as_str())
        };
        if let Some(round) = self.adopted_rounds(&at_head)?.find(is_head) {
            return Ok(Some(round));
        }
        let mut rounds = self.adopted_rounds(&all)?;
        Ok(rounds.find(|round| is_here(round) && !is_dropped(round)))
    }

    /// Those of `ids` that are recorded as adopted, newest first.
    fn adopted_rounds(&self, ids: &[String]) -> Result<impl Iterator<Item = Round> + use<>> {
        let ids: HashSet<&str> = ids.iter().map(String::as_str).collect();
        let entries = self.store.with_ids(|id| ids.contains(id))?.into_iter();
        let rounds = entries.filter_map(|entry| recovery::load(&entry).ok());
        Ok(rounds.filter(|round| round.adoption.is_some()))
    }
}

/// Whether the user has reset or reverted the round's adoption. False if git cannot tell.
pub(super) fn is_dropped(round: &Round) -> bool {
    let Some(adoption) = &round.adoption else {
        return false;
    };
    let follow =
        || -> Result<_> { Ok(workspace(round)?.follow(&commit_id(&adoption.commit)?, None)?) };
    matches!(follow(), Ok(None))
}
