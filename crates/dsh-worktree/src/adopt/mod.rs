//! Makes a capture a commit on the user's branch, and takes it back.

mod branch;
mod follow;
mod journal;
mod obstacles;
mod steps;
mod transition;
mod uncommitted;
mod undo;

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use transition::{Position, Transition};
pub use uncommitted::Applied;
pub use undo::Undo;

use crate::error::At;
use crate::git::Git;
use crate::index::{Edit, Index};
use crate::path::fields;
use crate::repository::{FALLBACK_EMAIL, FALLBACK_NAME, id_ref};
use crate::workspace::DIRTY_BASE;
use crate::{CommitId, Error, RepoPath, Result, Workspace, files, platform, read};

/// The hooks that `git commit` and `git merge` would have run.
const HOOKS: [&str; 5] = [
    "pre-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "post-merge",
];

/// What [`Workspace::adopt`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adoption {
    /// The new commit.
    pub commit: CommitId,
    /// HEAD before it.
    pub parent: CommitId,
    /// The branch that moved; `None` if HEAD is detached, so that the commit is on no branch.
    pub branch: Option<String>,
    /// Whether an earlier call made the commit, and this one changed nothing.
    pub already: bool,
    /// Whether HEAD was not the base, so that the change was merged onto it.
    pub merged: bool,
    /// The user's uncommitted files that were part of the base, and are in the commit too.
    pub uncommitted: Vec<RepoPath>,
    /// Whether the commit is signed, as `commit.gpgSign` asks.
    pub signed: bool,
    /// Whether git knew no user, so that the commit is by `dshx <dshx@localhost>`.
    pub fallback_identity: bool,
    /// The repository's commit and merge hooks, none of which ran.
    pub hooks_skipped: Vec<String>,
}

/// How much of a candidate's work a commit to adopt holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// All of it. Uncommitted work that was part of its base goes along.
    Whole,
    /// Some files, or a step on top of an earlier adoption. Uncommitted work goes along only in those files.
    Part,
}

/// Where a capture started.
struct Start {
    share: Share,
    base: CommitId,
    /// The base, or its parent if the base holds uncommitted work.
    committed: CommitId,
    uncommitted: Vec<Edit>,
}

impl Workspace {
    /// Commits a capture on top of HEAD, and moves the branch, index and files to it.
    ///
    /// If HEAD is no longer the capture's base, the change is merged first, away from the user's
    /// files. Unrelated edits stay. Adopting the same capture again changes nothing. No hook runs.
    ///
    /// # Errors
    /// [`Error::Conflict`], [`Error::LocalChanges`], [`Error::WouldOverwrite`],
    /// [`Error::UncommittedChanged`], [`Error::OtherAdopted`], [`Error::AlreadyInHead`] and
    /// [`Error::Busy`]. After any error but [`Error::Unfinished`] the workspace is as it was.
    pub fn adopt(&self, id: &str, capture: &CommitId, message: &str) -> Result<Adoption> {
        let lock = self.lock_and_recover()?;
        let start = self.start_of(id, capture)?;
        let (commit, already) = match self.adopted(id)? {
            Some((adopted, commit)) if adopted == *capture => (commit, true),
            Some((_, commit)) => return Err(Error::OtherAdopted { commit }),
            None => (
                self.transit(&lock, |position, scratch| {
                    self.plan_adoption(id, capture, message, &start, position, scratch)
                })?,
                false,
            ),
        };
        self.describe(commit, already, start, self.branch()?)
    }

    /// Like [`Workspace::adopt`] for a [part](Share::Part), which may join other adoptions of `id`.
    pub fn adopt_part(&self, id: &str, part: &CommitId, message: &str) -> Result<Adoption> {
        let lock = self.lock_and_recover()?;
        let start = self.start_of_part(id, part, &self.resolve("HEAD")?)?;
        let commit = self.transit(&lock, |position, scratch| {
            self.plan_adoption(id, part, message, &start, position, scratch)
        })?;
        self.describe(commit, false, start, self.branch()?)
    }

    fn describe(
        &self,
        commit: CommitId,
        already: bool,
        start: Start,
        branch: Option<String>,
    ) -> Result<Adoption> {
        let parent = self.parent_of(&commit)?;
        let mut uncommitted: Vec<_> = start
            .uncommitted
            .into_iter()
            .map(|(path, _)| path)
            .collect();
        if !uncommitted.is_empty() {
            // The user may have committed some of it meanwhile.
            let changes = read::tree_changes(&self.git(), parent.as_str(), start.base.as_str())?;
            let still_new: HashSet<_> = changes.into_iter().map(|change| change.path).collect();
            uncommitted.retain(|path| still_new.contains(path));
        }
        Ok(Adoption {
            merged: parent != start.committed,
            commit,
            parent,
            already,
            branch,
            uncommitted,
            signed: self.signs()?,
            fallback_identity: with_identity(self.git())?.1,
            hooks_skipped: self.hooks()?,
        })
    }

    /// The capture of `id` that is adopted, and its commit, if that is in HEAD or on a branch
    /// and not reverted.
    pub fn adopted(&self, id: &str) -> Result<Option<(CommitId, CommitId)>> {
        let list = self
            .git()
            .call([
                "for-each-ref",
                "--format=%(refname:lstrip=-1) %(objectname)",
                &id_ref(id, "adopted/"),
            ])
            .line()?;
        for (capture, commit) in list.lines().filter_map(|line| line.split_once(' ')) {
            let commit = commit.parse()?;
            if self.is_in_use(&commit)? {
                return Ok(Some((capture.parse()?, commit)));
            }
        }
        Ok(None)
    }

    fn is_in_use(&self, commit: &CommitId) -> Result<bool> {
        Ok(self.is_reached(commit)? && !self.is_reverted(commit, "HEAD")?)
    }

    fn is_reached(&self, commit: &CommitId) -> Result<bool> {
        Ok(self
            .git()
            .call(["merge-base", "--is-ancestor", commit.as_str(), "HEAD"])
            .ask()?
            .0
            || self.ref_with(commit, "refs/heads")?.is_some())
    }

    /// A ref under `folder` whose history has `commit`.
    fn ref_with(&self, commit: &CommitId, folder: &str) -> Result<Option<String>> {
        let name = self
            .git()
            .call([
                "for-each-ref",
                "--count=1",
                "--format=%(refname:lstrip=2)",
                "--contains",
                commit.as_str(),
                folder,
            ])
            .line()?;
        Ok(Some(name).filter(|name| !name.is_empty()))
    }

    fn parent_of(&self, commit: &CommitId) -> Result<CommitId> {
        self.repository
            .read_ref(&format!("{commit}^"))?
            .ok_or_else(|| Error::UnknownRevision {
                rev: commit.to_string(),
            })
    }

    fn start_of(&self, id: &str, capture: &CommitId) -> Result<Start> {
        let base = self.parent_of(capture)?;
        if self.repository.read_ref(&id_ref(id, DIRTY_BASE))?.as_ref() != Some(&base) {
            return Ok(Start {
                share: Share::Whole,
                committed: base.clone(),
                base,
                uncommitted: Vec::new(),
            });
        }
        let committed = self.parent_of(&base)?;
        let changes = read::tree_changes(&self.git(), committed.as_str(), base.as_str())?;
        Ok(Start {
            share: Share::Whole,
            base,
            committed,
            uncommitted: changes
                .into_iter()
                .map(|change| (change.path, change.new))
                .collect(),
        })
    }

    fn plan_adoption(
        &self,
        id: &str,
        capture: &CommitId,
        message: &str,
        start: &Start,
        position: &Position,
        scratch: &Path,
    ) -> Result<Transition> {
        let head = &position.head;
        let paths = self.differing(&start.uncommitted, position, scratch)?;
        if !paths.is_empty() {
            return Err(Error::UncommittedChanged { paths });
        }
        let staged: Vec<Edit> = start
            .uncommitted
            .iter()
            .map(|(path, _)| (path.clone(), position.entry(path).cloned()))
            .collect();
        let (mut files_from, mut index_from) = (head.clone(), head.clone());
        let commit =
            self.repository
                .pin(&id_ref(id, &format!("adopted/{capture}")), head, || {
                    files_from = self.overlay(head, &start.uncommitted, head, scratch)?;
                    let tree = self.adopted_tree(capture, start, head, &files_from)?;
                    self.commit_as_user(&tree, head, message)
                })?;
        if !start.uncommitted.is_empty() {
            // Undo needs both, and this ref outlives the id: the work may exist nowhere else.
            files_from = self.repository.pin(&undo::undo_ref(&commit), head, || {
                index_from = self.overlay(head, &staged, head, scratch)?;
                self.overlay(head, &start.uncommitted, &index_from, scratch)
            })?;
        }
        Ok(Transition {
            files: [files_from, commit.clone()],
            index: [index_from, commit.clone()],
            target: commit,
            mark: None,
            reason: "dshx adopt: Fast-forward",
        })
    }

    /// The files of the commit that adopts `capture` on `parent`. `files` is that parent with the
    /// uncommitted work that goes along.
    fn adopted_tree(
        &self,
        capture: &CommitId,
        start: &Start,
        parent: &CommitId,
        files: &CommitId,
    ) -> Result<String> {
        if *parent == start.committed && start.share == Share::Whole {
            return Ok(format!("{capture}^{{tree}}"));
        }
        let merged = self.merge(&start.base, files, capture)?;
        let tree_of = |commit| self.repository.tree_of(commit);
        if merged == tree_of(parent)? && tree_of(capture)? != tree_of(&start.base)? {
            return Err(Error::AlreadyInHead);
        }
        Ok(merged)
    }

    /// A commit with the tree of `under` and these edits.
    fn overlay(
        &self,
        under: &CommitId,
        edits: &[Edit],
        parent: &CommitId,
        scratch: &Path,
    ) -> Result<CommitId> {
        if edits.is_empty() {
            return Ok(under.clone());
        }
        let index = Index::of_tree(&self.git(), scratch.join("overlay"), under.as_str())?;
        index.edit(edits)?;
        self.repository
            .commit(&index.write_tree()?, parent, "Uncommitted work")
    }

    /// The tree of `ours` with the changes from `base` to `capture`.
    fn merge(&self, base: &CommitId, ours: &CommitId, capture: &CommitId) -> Result<String> {
        // A stand-in child of the base makes that the merge base, wherever HEAD has gone.
        let ours = self
            .repository
            .commit(&format!("{ours}^{{tree}}"), base, "Current files")?;
        let merge = [
            "merge-tree",
            "--write-tree",
            "-z",
            "--name-only",
            "--no-messages",
            ours.as_str(),
            capture.as_str(),
        ];
        let (clean, output) = self.git().call(merge).ask()?;
        let mut fields = fields(&output);
        let tree = fields
            .next()
            .ok_or_else(|| Error::unreadable("merge-tree"))?;
        if !clean {
            // In a clash of file and folder, git names the file after the commit that has it.
            let plain = |path: &[u8]| {
                let stripped = [&ours, capture]
                    .iter()
                    .find_map(|side| path.strip_suffix(format!("~{side}").as_bytes()));
                RepoPath::new(stripped.unwrap_or(path))
            };
            return Err(Error::Conflict {
                paths: fields.map(plain).collect(),
            });
        }
        Ok(String::from_utf8_lossy(tree).into_owned())
    }

    fn commit_as_user(&self, tree: &str, parent: &CommitId, message: &str) -> Result<CommitId> {
        let commit = with_identity(self.git())?
            .0
            .call(["commit-tree", "-p", parent.as_str()]);
        let commit = if self.signs()? {
            commit.arg("-S").foreground()
        } else {
            commit
        };
        commit
            .arg(tree)
            .input(format!("{}\n", message.replace('\0', "").trim()))
            .line()?
            .parse()
    }

    fn signs(&self) -> Result<bool> {
        Ok(self
            .git()
            .call(["config", "--type=bool", "commit.gpgSign"])
            .optional_line()?
            .as_deref()
            == Some("true"))
    }

    fn hooks(&self) -> Result<Vec<String>> {
        let folder = self.root.join(
            self.git()
                .seeing_hooks()
                .call(["rev-parse", "--git-path", "hooks"])
                .line()?,
        );
        let would_run = |name: &&str| {
            folder
                .join(name)
                .metadata()
                .is_ok_and(|found| !platform::HAS_MODES || platform::mode(&found) & 0o111 != 0)
        };
        Ok(HOOKS
            .into_iter()
            .filter(would_run)
            .map(str::to_owned)
            .collect())
    }

    /// One per repository, for all processes. The system frees it when its holder dies.
    pub(crate) fn lock(&self) -> Result<File> {
        let file = self.repository.mutex();
        let lock = files::open_lock(&file)?;
        lock.lock().at(&file)?;
        Ok(lock)
    }
}

/// Git with an identity to commit under, and whether we had to supply some of it.
pub(crate) fn with_identity(git: Git) -> Result<(Git, bool)> {
    let mut supplied = git.clone();
    let mut is_fallback = false;
    for (key, variable, fallback) in [
        ("user.name", "GIT_AUTHOR_NAME", FALLBACK_NAME),
        ("user.email", "GIT_AUTHOR_EMAIL", FALLBACK_EMAIL),
    ] {
        if git
            .call(["config", key])
            .optional_line()?
            .is_none_or(|value| value.is_empty())
        {
            let from_env = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
            let known =
                from_env(variable).or_else(|| from_env("EMAIL").filter(|_| key == "user.email"));
            is_fallback |= known.is_none();
            supplied = supplied.config(key, known.as_deref().unwrap_or(fallback));
        }
    }
    Ok((supplied, is_fallback))
}
