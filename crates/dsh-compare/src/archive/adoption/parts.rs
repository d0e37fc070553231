//! What an adoption takes of a candidate's work: all of it, some files, or its turns since the last adoption.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use dsh_evidence::record::{Adoption, AdoptionKind, Round};
use dsh_words::{AdoptionFact, Items, Message, RevisionFact};
use dsh_worktree::{CommitId, Globs, RepoPath, Share, Workspace};

use super::{AdoptOptions, AdoptTarget};
use crate::archive::commit_id;
use crate::archive::trees::Work;
use crate::archive::undo::rewritten;
use crate::error::{Error, Result};

/// The changes to take, as a commit that holds just those.
pub(super) struct Taken {
    pub commit: CommitId,
    pub share: Share,
    /// The files that were chosen; empty if all were.
    pub paths: Vec<RepoPath>,
}

/// `None` if that very work is adopted there already.
pub(super) fn choose(
    workspace: &Workspace,
    round: &Round,
    work: &Work,
    options: &AdoptOptions,
) -> Result<Option<Taken>> {
    let mut there = round.adoptions().filter(|it| options.target.holds(it));
    let paths = chosen_paths(workspace, round, work, options)?;
    if !paths.is_empty() {
        let commit = workspace.part_of(&work.commit, |path| paths.contains(path))?;
        let is_known = there.any(|it| {
            it.taken.as_deref() == Some(commit.as_str()) && it.kind == options.target.kind()
        });
        return Ok((!is_known).then(|| Taken {
            commit,
            share: Share::Part,
            paths: paths.into_iter().collect(),
        }));
    }
    let joins_others = there.clone().next().is_some();
    let Some(known) = there.rfind(|it| it.paths.is_empty()) else {
        return Ok(Some(Taken {
            commit: work.commit.clone(),
            share: if joins_others {
                Share::Part
            } else {
                Share::Whole
            },
            paths: Vec::new(),
        }));
    };
    if is_same_work(workspace, round, known, work)? {
        return Ok(None);
    }
    let revised = work
        .run
        .turns
        .get(known.turn.unwrap_or(1) as usize..work.turn);
    let is_revised = revised.is_some_and(|turns| turns.iter().any(|turn| !turn.by_hand));
    match &known.capture {
        Some(earlier) if known.label == work.run.label && is_revised => Ok(Some(Taken {
            commit: workspace.step_to(&work.commit, &commit_id(earlier)?)?,
            share: Share::Part,
            paths: Vec::new(),
        })),
        _ => Err(other_is_adopted(workspace, round, known, work)?),
    }
}

impl AdoptTarget {
    pub(super) fn kind(&self) -> AdoptionKind {
        match self {
            Self::Head => AdoptionKind::Commit,
            Self::Branch(_) => AdoptionKind::Branch,
            Self::Uncommitted => AdoptionKind::Uncommitted,
        }
    }

    /// Whether an earlier adoption went to the same place: this branch, or else the checkout.
    pub(super) fn holds(&self, earlier: &Adoption) -> bool {
        match (self, earlier.kind) {
            (Self::Branch(name), AdoptionKind::Branch) => earlier.branch.as_ref() == Some(name),
            (Self::Branch(_), _) | (_, AdoptionKind::Branch | AdoptionKind::Reply) => false,
            _ => true,
        }
    }
}

fn is_same_work(
    workspace: &Workspace,
    round: &Round,
    known: &Adoption,
    work: &Work,
) -> Result<bool> {
    let repository = workspace.repository();
    Ok(known.label == work.run.label
        && match &known.capture {
            Some(capture) => repository.has_same_files(&commit_id(capture)?, &work.commit)?,
            None => {
                let adopted_as = repository.adopted_as(&round.header.id, &work.commit)?;
                adopted_as.map(|it| it.to_string()) == known.commit
            }
        })
}

fn other_is_adopted(
    workspace: &Workspace,
    round: &Round,
    known: &Adoption,
    work: &Work,
) -> Result<Error> {
    let (id, label) = (round.header.id.clone(), known.label.clone());
    let is_edited = work.run.turn(work.turn).is_none_or(|turn| turn.by_hand);
    let is_same_candidate = label == work.run.label;
    let cause = if is_same_candidate && is_edited {
        AdoptionFact::EditedSinceAdoption { id, label }
    } else {
        AdoptionFact::AlreadyAdopted { id, label }
    };
    let mut way_back = AdoptionFact::UndoTakesItBack;
    if let (Some(commit), AdoptionKind::Commit) = (&known.commit, known.kind) {
        let commit = commit_id(commit)?;
        let now = rewritten(workspace, &commit)?;
        if now.is_some() || workspace.resolve("HEAD")? != commit {
            let commit = now.unwrap_or(commit).short().into();
            way_back = AdoptionFact::RevertTakesItBack { commit };
        }
    }
    let mut message = Message::from(cause).with_hint(way_back);
    if !is_same_candidate {
        let (id, label) = (round.header.id.clone(), work.run.label.clone());
        message = message.with_hint(RevisionFact::CombineByPath { id, label });
    }
    Ok(Error::Refused(message))
}

/// The changed files that the user named. A renamed file is taken under both its names.
fn chosen_paths(
    workspace: &Workspace,
    round: &Round,
    work: &Work,
    options: &AdoptOptions,
) -> Result<BTreeSet<RepoPath>> {
    let mut chosen = BTreeSet::new();
    if options.paths.is_empty() {
        return Ok(chosen);
    }
    let files = workspace
        .repository()
        .changes(&commit_id(&round.base)?, &work.commit)?
        .files;
    let here = options
        .paths_from
        .as_ref()
        .and_then(|it| dunce::canonicalize(it).ok());
    let here = here.filter(|folder| folder.starts_with(workspace.root()));
    for given in &options.paths {
        // Paths that `diff` and `show` print start at the root, so that is tried too.
        let starts = here.iter().map(|it| it.as_path()).chain([workspace.root()]);
        let mut readings = starts.filter_map(|start| inside(workspace.root(), &start.join(given)));
        let matching = |wanted: String| {
            let globs = Globs::new(&[&wanted])
                .ok()
                .filter(|_| wanted.contains(['*', '?']));
            let is_wanted = |path: &RepoPath| {
                let path = path.to_string();
                Path::new(&path).starts_with(&wanted)
                    || globs.as_ref().is_some_and(|it| it.matches(&path, ""))
            };
            let names = files
                .iter()
                .map(|file| [Some(&file.path), file.old_path.as_ref()]);
            let names = names.filter(|names| names.iter().flatten().any(|it| is_wanted(it)));
            Some(names.flatten().flatten().cloned().collect::<Vec<_>>()).filter(|it| !it.is_empty())
        };
        chosen.extend(
            readings
                .find_map(matching)
                .filter(|_| !given.is_empty())
                .ok_or_else(|| {
                    let label = work.run.label.clone();
                    let paths: Vec<_> = files.iter().map(|file| &file.path).collect();
                    Error::refused(match paths.is_empty() {
                        true => RevisionFact::NothingToTake { label },
                        false => RevisionFact::PathUnchanged {
                            label,
                            path: given.clone(),
                            files: Items::of(&paths),
                        },
                    })
                })?,
        );
    }
    Ok(chosen)
}

/// The way from `root` to `path`, with `/` and without `.` or `..`; `None` if it leaves `root`.
fn inside(root: &Path, path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.strip_prefix(root).ok()?.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy()),
            Component::ParentDir => drop(parts.pop()?),
            _ => {}
        }
    }
    Some(parts.join("/"))
}
