//! Where a commit's change is, after the user has amended, rebased, squashed, reverted or reset.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::{CommitId, Error, RepoPath, Result, Workspace, read};

/// The paths by which a commit that holds a change is looked up.
const MAX_PATHS: usize = 100;

impl Workspace {
    /// The commit that holds an adoption's change now: `commit` itself, or what the user made of
    /// it. `None` if the change was dropped or reverted.
    ///
    /// It looks in the history of `within`, or else in that of HEAD and of every branch.
    pub fn follow(&self, commit: &CommitId, within: Option<&CommitId>) -> Result<Option<CommitId>> {
        let tip = within.map_or("HEAD", CommitId::as_str);
        let stands = |commit: &CommitId| -> Result<bool> {
            let is_reached = match within {
                Some(within) => self.repository.is_ancestor(commit, within)?,
                None => self.is_reached(commit)?,
            };
            Ok(is_reached && !self.is_reverted(commit, tip)?)
        };
        if stands(commit)? {
            return Ok(Some(commit.clone()));
        }
        let parent = self.parent_of(commit)?;
        let tips: &[&str] = match within {
            Some(_) => &[tip],
            None => &[tip, "--branches"],
        };
        let copy = self.with_same_trailers(commit, &parent, tips)?;
        for rewritten in self.amendments(commit)?.into_iter().chain(copy) {
            if stands(&rewritten)? {
                return Ok(Some(rewritten));
            }
        }
        self.with_same_change(commit, &parent, &self.resolve(tip)?)
    }

    /// Those of `commits` that are plainly in use: in HEAD or on a branch, and named by no revert
    /// since `since_ms`. It takes two commands for any number; [`Workspace::follow`] tells of the rest.
    pub fn plainly_in_use<'a>(&self, commits: &[&'a str], since_ms: u64) -> Result<Vec<&'a str>> {
        let git = self.git();
        let unreached = ["rev-list", "--stdin", "--not", "HEAD", "--branches", "--"];
        let unreached = git
            .call(unreached)
            .input(commits.join("\n") + "\n")
            .line()?;
        let since = format!("--max-age={}", since_ms / 1000);
        let reverts = ["--grep=This reverts commit", "--format=%b", "HEAD", "--"];
        let reverts = git.call(["rev-list", &since]).args(reverts).line()?;
        let named = [&unreached, &reverts].map(|it| it.split(|c: char| !c.is_ascii_hexdigit()));
        let doubtful: HashSet<&str> = named.into_iter().flatten().collect();
        let commits = commits.iter().copied();
        Ok(commits.filter(|it| !doubtful.contains(it)).collect())
    }

    /// The subjects of the commits that a capture builds on and whose changes HEAD lacks, newest
    /// first. [`Workspace::adopt`] takes only the step from the base, and so leaves them out.
    pub fn missing_commits(&self, id: &str, capture: &CommitId) -> Result<Vec<String>> {
        let (base, head) = (self.start_of(id, capture)?.committed, self.resolve("HEAD")?);
        let is_in_head = |commit: &CommitId| self.repository.is_ancestor(commit, &head);
        if is_in_head(&base)? {
            return Ok(Vec::new());
        }
        for amended in self.amendments(&base)? {
            if is_in_head(&amended)? {
                return Ok(Vec::new());
            }
        }
        let git = self.git();
        let fork = git.call(["merge-base", head.as_str(), base.as_str()]);
        if let Some(fork) = fork.optional_line()?
            && self.has_change(&head, &fork.parse()?, &base)?
        {
            return Ok(Vec::new());
        }
        let list = [
            "rev-list",
            "--right-only",
            "--cherry-pick",
            "--no-merges",
            "--no-commit-header",
            "--encoding=UTF-8",
            "--format=%h %<(72,trunc)%s",
            &format!("{head}...{base}"),
            "--",
        ];
        let lines = git.call(list).line()?;
        Ok(lines.lines().map(|line| line.trim_end().into()).collect())
    }

    /// Whether `git revert` has taken `commit` back in the history of `tip`.
    pub(super) fn is_reverted(&self, commit: &CommitId, tip: &str) -> Result<bool> {
        let words = format!("--grep=This reverts commit {commit}");
        let found = self.first_commit(&["-F", &words, tip, &format!("^{commit}")], &[])?;
        Ok(found.is_some())
    }

    /// What `git commit --amend` has made of `commit`, time after time.
    fn amendments(&self, commit: &CommitId) -> Result<Vec<CommitId>> {
        let list = [
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--format=%H %gs",
            "HEAD",
            "--",
        ];
        let reflog = self.git().call(list).line()?;
        let steps = reflog.lines().rev().filter_map(|line| line.split_once(' '));
        let (mut found, mut previous) = (vec![commit.as_str()], "");
        for (id, action) in steps {
            if action.starts_with("commit (amend)") && found.contains(&previous) {
                found.push(id);
            }
            previous = id;
        }
        found[1..].iter().map(|id| id.parse()).collect()
    }

    /// A rebase, a cherry-pick and most squashes keep the lines that name round and candidate.
    fn with_same_trailers(
        &self,
        commit: &CommitId,
        parent: &CommitId,
        tips: &[&str],
    ) -> Result<Option<CommitId>> {
        let git = self.git();
        let text = git.call(["cat-file", "commit", commit.as_str()]).run()?;
        let ours = text.lines().filter(|line| line.starts_with(b"Dshx-"));
        let patterns: Vec<_> = ours
            .map(|line| format!("--grep={}", line.to_str_lossy()))
            .collect();
        if patterns.is_empty() {
            return Ok(None);
        }
        let older = format!("^{parent}");
        let mut options = vec!["-F", "--all-match", &older];
        options.extend(patterns.iter().map(String::as_str));
        options.extend(tips);
        self.first_commit(&options, &[])
    }

    fn with_same_change(
        &self,
        commit: &CommitId,
        parent: &CommitId,
        tip: &CommitId,
    ) -> Result<Option<CommitId>> {
        let changes = read::tree_changes(&self.git(), parent.as_str(), commit.as_str())?;
        if changes.is_empty() || !self.has_change(tip, parent, commit)? {
            return Ok(None);
        }
        let paths = changes.into_iter().map(|change| change.path);
        let paths: Vec<_> = paths.take(MAX_PATHS).collect();
        let holder = self.first_commit(&[tip.as_str()], &paths)?;
        // Another round may have come to the very same result.
        let adoptions = self.repository.adoptions()?;
        let is_another_adoption =
            |holder: &CommitId| holder != commit && adoptions.iter().any(|(_, it)| it == holder);
        Ok(holder.filter(|holder| !is_another_adoption(holder)))
    }

    /// Whether merging the step from `from` to `to` into `tip` would change nothing.
    fn has_change(&self, tip: &CommitId, from: &CommitId, to: &CommitId) -> Result<bool> {
        match self.merge(from, tip, to) {
            Ok(tree) => Ok(tree == self.repository.tree_of(tip)?),
            Err(Error::Conflict { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn first_commit(&self, options: &[&str], paths: &[RepoPath]) -> Result<Option<CommitId>> {
        let list = self.git().call(["rev-list", "--max-count=1"]).args(options);
        let id = list
            .arg("--")
            .args(paths.iter().map(RepoPath::pathspec))
            .line()?;
        (!id.is_empty()).then(|| id.parse()).transpose()
    }
}
