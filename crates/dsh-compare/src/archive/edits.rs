//! A candidate's open folder. What the user edits there becomes a turn, and later turns reach it.

use std::path::{Path, PathBuf};

use dsh_evidence::event::now_ms;
use dsh_evidence::record::{CheckStatus, Outcome, Round, Run, State, Turn};
use dsh_evidence::store::{Entry, Lock};
use dsh_words::RevisionFact;
use dsh_worktree::{Base, CommitId, Edits, LeftTree, RepoPath};

use super::{Archive, commit_id, recovery, repository, turn_named, workspace};
use crate::engine::pool;
use crate::error::Result;
use crate::round::{pin_of, rank};
use crate::runner::forget_checks;

/// What running the files or an editor leaves behind, where the project does not ignore it.
const LITTER_FOLDERS: [&str; 5] = [
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    "node_modules",
];
const LITTER_ENDINGS: [&str; 5] = [".pyc", ".swp", ".swo", ".DS_Store", ".coverage"];

/// A kept tree, held against the capture that it last had.
pub(super) struct Look {
    tree: LeftTree,
    base: Base,
    known: Option<CommitId>,
    pub edits: Edits,
}

impl Archive {
    /// Notes that `root` is a candidate's folder, and returns it; or the one that it has by now.
    pub(crate) fn give_tree(
        &self,
        id: &str,
        label: &str,
        root: &Path,
        capture: &CommitId,
    ) -> Result<PathBuf> {
        let (lock, mut round) = self.lock_undiscarded(id)?;
        let (index, _) = turn_named(&round, label)?;
        let run = &mut round.candidates[index];
        if let Some(known) = run
            .tree
            .as_ref()
            .map(PathBuf::from)
            .filter(|it| it.is_dir())
        {
            return Ok(known);
        }
        run.tree = Some(root.display().to_string());
        run.tree_capture = Some(capture.to_string());
        run.tree_has_unsaved_work = false;
        lock.save(&round)?;
        Ok(root.to_owned())
    }

    /// The same place in the user's checkout, if `folder` is in a candidate's open folder; else `folder`.
    pub fn in_checkout(&self, folder: &Path) -> PathBuf {
        let left = pool(&self.home).left().unwrap_or_default();
        let mut places = left.iter().filter_map(|tree| {
            let root = dunce::canonicalize(tree.root()).ok()?;
            let inside = folder.strip_prefix(&root).ok()?;
            // Rounds that were begun in the folder make it a project of its own.
            let has_records = !self.store.newest_of(&root, 1).ok()?.is_empty();
            let entry = self.store.find(tree.id()).ok().filter(|_| !has_records)?;
            let place = Path::new(entry.project()?).join(inside);
            Some(
                place
                    .ancestors()
                    .find(|it| it.is_dir())?
                    .components()
                    .collect(),
            )
        });
        places.next().unwrap_or_else(|| folder.to_owned())
    }

    /// `None` if the run has no kept tree, or one that lacks what a second capture needs.
    pub(super) fn look(&self, entry: &Entry, run: &Run) -> Result<Option<Look>> {
        let Some(root) = run.tree.as_deref().map(Path::new).filter(|it| it.is_dir()) else {
            return Ok(None);
        };
        let mut left = pool(&self.home).left()?.into_iter();
        let Some(tree) = left.find(|tree| tree.root() == root) else {
            return Ok(None);
        };
        let known = tree_capture(run).map(commit_id).transpose()?;
        let base = super::trees::base_of(entry, &tree)?;
        let mut edits = tree.edits(&base, known.as_ref())?;
        edits.left_out.retain(|path| !is_litter_file(path));
        if let (Some(known), Some(edited), Ok(round)) =
            (&known, &edits.commit, entry.load::<Round>())
        {
            let had = base.repository().files(known)?;
            // What the user adds to make the folder run, such as a `.env`, is no part of the work.
            let is_secret = |path: &RepoPath| !had.has(path) && tree.is_likely_secret(path);
            let changed = base.repository().files(edited)?.changed_from(&had);
            edits.left_out.extend(changed.into_iter().filter(is_secret));
            let is_work = |path: &RepoPath| had.has(path) || !(is_litter(path) || is_secret(path));
            let tidy = workspace(&round)?.part_of(edited, is_work)?;
            edits.commit = (!base.repository().has_same_files(known, &tidy)?).then_some(tidy);
        }
        Ok(Some(Look {
            tree,
            base,
            known,
            edits,
        }))
    }

    /// Whether [`Archive::take_in_edits`] has anything to do. It needs no lock to tell.
    pub(super) fn has_news_in_trees(&self, entry: &Entry, round: &Round) -> bool {
        let has_news = |run: &Run| {
            let look = self.look(entry, run).ok().flatten();
            look.is_some_and(|look| {
                look.known.is_some() && (look.edits.commit.is_some() || is_behind(run))
            })
        };
        !entry.is_locked() && round.candidates.iter().any(has_news)
    }

    /// Makes a turn of the edits in each folder, and gives each folder its candidate's newest work.
    /// What fails stays in the folder, and is tried again the next time.
    pub(super) fn take_in_edits(&self, lock: &Lock, round: &mut Round) {
        if round.header.state == State::Discarded {
            return;
        }
        for index in 0..round.candidates.len() {
            if let Ok(Some(look)) = self.look(lock.entry(), &round.candidates[index]) {
                let _ = exchange(lock, round, index, look);
            }
        }
    }
}

fn tree_capture(run: &Run) -> Option<&str> {
    let first = run.turns.first().map_or(&run.capture, |turn| &turn.capture);
    run.tree_capture.as_deref().or(first.as_deref())
}

/// A tree with work that no capture has is left exactly as its agent left it.
fn is_behind(run: &Run) -> bool {
    !run.tree_has_unsaved_work && tree_capture(run) != run.capture.as_deref()
}

fn is_litter(path: &RepoPath) -> bool {
    let is_litter_folder = |part: &str| LITTER_FOLDERS.contains(&part);
    is_litter_file(path) || path.to_string().split('/').any(is_litter_folder)
}

fn is_litter_file(path: &RepoPath) -> bool {
    let path = path.to_string();
    LITTER_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn exchange(lock: &Lock, round: &mut Round, index: usize, look: Look) -> Result<()> {
    let run = &round.candidates[index];
    let (Some(known), Some(standing)) = (&look.known, &run.capture) else {
        return Ok(());
    };
    let mut changed = round.clone();
    let mut in_folder = known.clone();
    if let Some(edited) = look.edits.commit {
        let standing = commit_id(standing)?;
        let work = match workspace(round)?.combine(&standing, known, &edited) {
            Err(dsh_worktree::Error::Conflict { .. }) => {
                let turn = run.turn_name(run.standing_turn());
                changed.candidates[index]
                    .warnings
                    .push(RevisionFact::EditsConflict { turn });
                edited.clone()
            }
            combined => combined?,
        };
        if !look.base.repository().has_same_files(&work, &standing)? {
            add_turn(&mut changed, index, &work, lock.entry())?;
            // Saved before the folder is touched, so that no crash leaves the edits nowhere.
            lock.save(&changed)?;
            round.clone_from(&changed);
        }
        in_folder = edited;
    } else if !is_behind(run) {
        return Ok(());
    }
    let run = &mut changed.candidates[index];
    let standing = commit_id(run.capture.as_deref().unwrap_or_default())?;
    look.tree.update(&look.base, &in_folder, &standing)?;
    run.tree_capture = Some(standing.to_string());
    lock.save(&changed)?;
    *round = changed;
    Ok(())
}

/// Edits that follow unchecked edits join their turn, unless that one was adopted.
fn add_turn(round: &mut Round, index: usize, work: &CommitId, entry: &Entry) -> Result<()> {
    let run = &round.candidates[index];
    let is_adopted = round.adoptions().any(|it| it.capture == run.capture);
    let is_open = run
        .turns
        .last()
        .is_some_and(|it| it.by_hand && it.check == CheckStatus::NotRun);
    let number = run.turns.len() + usize::from(!is_open || is_adopted);
    repository(round)?.pin_capture(&round.header.id, &pin_of(run, number), work)?;
    recovery::describe_capture(round, index, work, entry)?;
    let run = &mut round.candidates[index];
    forget_checks(run);
    run.outcome = Some(Outcome::Completed);
    run.failure = None;
    run.turns.truncate(number - 1);
    run.turns.push(Turn {
        by_hand: true,
        started_ms: Some(now_ms()),
        outcome: run.outcome,
        capture: run.capture.clone(),
        ..Turn::default()
    });
    round.forget_comparisons();
    rank(round);
    Ok(())
}
