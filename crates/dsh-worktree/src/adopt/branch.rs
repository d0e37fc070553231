//! Adopting onto a branch that is not checked out. One update of its ref is all that changes.

use super::{Adoption, Share};
use crate::repository::aside_ref;
use crate::{CommitId, Error, Result, Workspace, files};

impl Workspace {
    /// Commits `work` on a new branch that starts at its base, and leaves HEAD, index and files
    /// alone. With `tip`, it adds to the branch that an earlier call left at that commit.
    ///
    /// # Errors
    /// [`Error::BadBranchName`] and [`Error::BranchExists`]; with `tip`, [`Error::BranchMoved`],
    /// [`Error::BranchInUse`] and [`Error::Conflict`].
    pub fn adopt_onto(
        &self,
        id: &str,
        (work, share): (&CommitId, Share),
        message: &str,
        (name, tip): (&str, Option<&CommitId>),
    ) -> Result<Adoption> {
        let branch = self.branch_ref(name)?;
        let _lock = self.lock_and_recover()?;
        match tip {
            Some(tip) => self.require_unused_at(name, tip)?,
            None => self.require_room_for(name)?,
        }
        let whole = self.start_of(id, work)?;
        let parent = tip.unwrap_or(&whole.committed).clone();
        let start = match share {
            Share::Whole => whole,
            Share::Part => self.start_of_part(id, work, &parent)?,
        };
        let scratch = files::temp_dir()?;
        let pin = aside_ref(id, work, Some(name));
        let commit = self.repository.pin(&pin, &parent, || {
            let files = self.overlay(&parent, &start.uncommitted, &parent, scratch.path())?;
            let tree = self.adopted_tree(work, &start, &parent, &files)?;
            self.commit_as_user(&tree, &parent, message)
        })?;
        // With an empty old value, git refuses a branch that somebody has made meanwhile.
        let old = tip.map_or("", CommitId::as_str);
        let update = [
            "update-ref",
            "-m",
            "dshx adopt",
            &branch,
            commit.as_str(),
            old,
        ];
        self.git().call(update).run()?;
        self.describe(commit, false, start, Some(name.into()))
    }

    /// Takes `commit` off the branch that it was adopted onto, and with `delete` the branch too.
    ///
    /// # Errors
    /// Those of [`Workspace::require_undoable_on`].
    pub fn undo_on(&self, name: &str, commit: &CommitId, delete: bool) -> Result<()> {
        let _lock = self.lock_and_recover()?;
        self.require_undoable_on(name, commit)?;
        let (branch, parent) = (self.branch_ref(name)?, self.parent_of(commit)?);
        let update = self.git().call(["update-ref", "-m", "dshx undo"]);
        let update = match delete {
            true => update.args(["-d", &branch]),
            false => update.args([&branch, parent.as_str()]),
        };
        update.arg(commit.as_str()).run().map(drop)
    }

    /// Refuses if taking `commit` off this branch could lose work.
    ///
    /// # Errors
    /// [`Error::BranchMoved`], [`Error::BranchInUse`] and [`Error::Pushed`].
    pub fn require_undoable_on(&self, name: &str, commit: &CommitId) -> Result<()> {
        self.require_unused_at(name, commit)?;
        self.require_unpushed(commit)
    }

    /// Git cannot have both `fix` and `fix/total`.
    fn require_room_for(&self, name: &str) -> Result<()> {
        let list = ["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"];
        let branches = self.git().call(list).line()?;
        let holds =
            |outer: &str, inner: &str| format!("{inner}/").starts_with(&format!("{outer}/"));
        match branches
            .lines()
            .find(|it| holds(it, name) || holds(name, it))
        {
            Some(name) => Err(Error::BranchExists { name: name.into() }),
            None => Ok(()),
        }
    }

    fn require_unused_at(&self, name: &str, tip: &CommitId) -> Result<()> {
        let (branch, name) = (self.branch_ref(name)?, name.to_owned());
        if self.repository.read_ref(&branch)?.as_ref() != Some(tip) {
            return Err(Error::BranchMoved { name });
        }
        let ask = ["for-each-ref", "--format=%(worktreepath)", &branch];
        let folder = self.git().call(ask).line()?;
        if folder.is_empty() {
            Ok(())
        } else {
            Err(Error::BranchInUse { name, folder })
        }
    }

    fn branch_ref(&self, name: &str) -> Result<String> {
        let branch = format!("refs/heads/{name}");
        // These pass as refs, but no command could name them as branches.
        let is_reserved = name.starts_with('-') || ["HEAD", "@"].contains(&name);
        if is_reserved || !self.git().call(["check-ref-format", &branch]).ask()?.0 {
            return Err(Error::BadBranchName { name: name.into() });
        }
        Ok(branch)
    }
}
