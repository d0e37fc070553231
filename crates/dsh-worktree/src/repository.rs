use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::error::At;
use crate::git::Git;
use crate::{CommitId, Error, Result};

/// The stored objects of a workspace or a frozen source: where bases and captures live.
#[derive(Clone, Debug)]
pub struct Repository {
    path: PathBuf,
}

impl Repository {
    /// Opens the folder that [`Repository::path`] gave.
    ///
    /// # Errors
    /// [`Error::NotARepository`] if it is gone.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.join("objects").is_dir() {
            return Err(Error::NotARepository {
                folder: path.to_owned(),
            });
        }
        Ok(Self {
            path: dunce::canonicalize(path).at(path)?,
        })
    }

    /// The git directory, which all linked worktrees share.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The capture stored under this id and name, if there is one.
    pub fn pinned(&self, id: &str, name: &str) -> Result<Option<CommitId>> {
        self.read_ref(&capture_ref(id, name))
    }

    /// That capture with the user's edits, as [`LeftTree::edits`](crate::LeftTree::edits) last stored it.
    pub fn pinned_edits(&self, id: &str, name: &str) -> Result<Option<CommitId>> {
        self.read_ref(&edits_ref(id, name))
    }

    /// The commit that was last prepared to adopt this capture of `id`.
    pub fn adopted_as(&self, id: &str, capture: &CommitId) -> Result<Option<CommitId>> {
        self.read_ref(&id_ref(id, &format!("adopted/{capture}")))
    }

    /// The ids that have a base here. In these and the names below, all but lower-case letters,
    /// digits, `-` and `_` is percent-encoded.
    pub fn ids(&self) -> Result<HashSet<String>> {
        let refs = self.refs("refs/dshx/")?.into_iter();
        Ok(refs.map(|(id, ..)| id).collect())
    }

    /// Whether anything is stored under this id.
    pub fn has_id(&self, id: &str) -> Result<bool> {
        Ok(!self.refs(&id_ref(id, ""))?.is_empty())
    }

    /// The name and commit of each capture of `id`.
    pub fn captures(&self, id: &str) -> Result<Vec<(String, CommitId)>> {
        let refs = self.refs(&id_ref(id, "captures/"))?.into_iter();
        Ok(refs.map(|(_, name, commit)| (name, commit)).collect())
    }

    /// The id and commit of each adoption that was ever prepared here.
    pub fn adoptions(&self) -> Result<Vec<(String, CommitId)>> {
        let refs = self.refs("refs/dshx/*/adopted/*")?.into_iter();
        Ok(refs.map(|(id, _, commit)| (id, commit)).collect())
    }

    /// The ids of the work that was adopted without a commit on HEAD.
    pub fn ids_adopted_aside(&self) -> Result<Vec<String>> {
        let refs = self.refs("refs/dshx/*/aside/*")?.into_iter();
        Ok(refs.map(|(id, ..)| id).collect())
    }

    /// What was last prepared to adopt `work` onto this branch, or with `None` written into the files.
    pub fn adopted_aside_as(
        &self,
        id: &str,
        work: &CommitId,
        branch: Option<&str>,
    ) -> Result<Option<CommitId>> {
        self.read_ref(&aside_ref(id, work, branch))
    }

    /// Notes that a capture without changes was adopted, for [`Repository::ids_adopted_aside`].
    pub fn note_adopted(&self, id: &str, capture: &CommitId) -> Result<()> {
        let name = aside_ref(id, capture, None);
        let update = ["update-ref", &name, capture.as_str()];
        self.git().call(update).run().map(drop)
    }

    /// Keeps a commit on the base as the capture of this id and name.
    pub fn pin_capture(&self, id: &str, name: &str, commit: &CommitId) -> Result<()> {
        self.pin_once(&capture_ref(id, name), &self.parent(commit)?, commit)
    }

    /// Whether two commits have the same files.
    pub fn has_same_files(&self, one: &CommitId, other: &CommitId) -> Result<bool> {
        Ok(one == other || self.tree_of(one)? == self.tree_of(other)?)
    }

    /// The first parent of `commit`.
    pub fn parent(&self, commit: &CommitId) -> Result<CommitId> {
        self.git()
            .call(["rev-parse", &format!("{commit}^")])
            .line()?
            .parse()
    }

    /// The number of commits that lead to `commit`, which is greater for a later one.
    pub fn depth(&self, commit: &CommitId) -> Result<u64> {
        let count = ["rev-list", "--count", commit.as_str(), "--"];
        let count = self.git().call(count).line()?;
        count.parse().map_err(|_| Error::unreadable("rev-list"))
    }

    /// The id, last name and commit of each matching ref.
    fn refs(&self, pattern: &str) -> Result<Vec<(String, String, CommitId)>> {
        let format = "--format=%(refname:lstrip=2) %(objectname)";
        let list = ["for-each-ref", format, pattern];
        let parse = |line: &str| {
            let (name, commit) = line.split_once(' ')?;
            let (id, last) = (name.split('/').next()?, name.rsplit('/').next()?);
            Some((id.to_owned(), last.to_owned(), commit.parse().ok()?))
        };
        let lines = self.git().call(list).line()?;
        Ok(lines.lines().filter_map(parse).collect())
    }

    pub(crate) fn tree_of(&self, commit: &CommitId) -> Result<String> {
        let tree = format!("{commit}^{{tree}}");
        self.git().call(["rev-parse", "--verify", &tree]).line()
    }

    /// Lets `git gc` delete the base and captures of `id`. Repeating it is harmless.
    pub fn unpin(&self, id: &str) -> Result<()> {
        let git = self.git();
        let mut deletions = git
            .call([
                "for-each-ref",
                "--format=delete %(refname)",
                &id_ref(id, ""),
            ])
            .run()?;
        // An adoption pins its undo data before it moves the branch, so none may be under way.
        let mutex = File::open(self.mutex())
            .ok()
            .filter(|mutex| mutex.try_lock().is_ok());
        if mutex.is_some() {
            for commit in self.dead_adoptions()? {
                deletions.extend(format!("delete {UNDO_REFS}{commit}\n").bytes());
            }
        }
        if !deletions.is_empty() {
            git.call(["update-ref", "--stdin"]).input(deletions).run()?;
        }
        Ok(())
    }

    /// Whether `commit` is `of` or in its history. A commit that is gone is in none.
    pub fn is_ancestor(&self, commit: &CommitId, of: &CommitId) -> Result<bool> {
        if self.read_ref(&format!("{commit}^{{commit}}"))?.is_none() {
            return Ok(false);
        }
        let ask = ["merge-base", "--is-ancestor", commit.as_str(), of.as_str()];
        Ok(self.git().call(ask).ask()?.0)
    }

    /// Commits that have undo data, though no branch, tag or HEAD leads to them any more.
    fn dead_adoptions(&self) -> Result<Vec<String>> {
        let git = self.git();
        let commits = git
            .call(["for-each-ref", "--format=%(refname:lstrip=-1)", UNDO_REFS])
            .line()?;
        let mut dead = Vec::new();
        for commit in commits.lines() {
            let is_gone = self.read_ref(&format!("{commit}^{{commit}}"))?.is_none();
            let unreached = [
                "rev-list",
                "-1",
                commit,
                "--not",
                "--exclude=refs/dshx/*",
                "--all",
            ];
            if is_gone || !git.call(unreached).line()?.is_empty() {
                dead.push(commit.to_owned());
            }
        }
        Ok(dead)
    }

    /// The file whose lock an adoption or undo holds.
    pub(crate) fn mutex(&self) -> PathBuf {
        self.path.join("dshx-mutex")
    }

    pub(crate) fn git(&self) -> Git {
        Git::at(&self.path)
    }

    pub(crate) fn objects(&self) -> PathBuf {
        self.path.join("objects")
    }

    pub(crate) fn read_ref(&self, name: &str) -> Result<Option<CommitId>> {
        self.git()
            .call(["rev-parse", "--verify", "--quiet", name])
            .optional_line()?
            .map(|id| id.parse())
            .transpose()
    }

    pub(crate) fn delete_ref(&self, name: &str) -> Result<()> {
        self.git().call(["update-ref", "-d", name]).run().map(drop)
    }

    /// Stores a commit of our own making, which never reaches a branch.
    pub(crate) fn commit(&self, tree: &str, parent: &CommitId, message: &str) -> Result<CommitId> {
        commit_with(self.git(), tree, parent, message)
    }

    /// Like [`Repository::commit`], at the time of `like`. The same files then give the same commit.
    pub(crate) fn commit_dated(
        &self,
        tree: &str,
        parent: &CommitId,
        like: &CommitId,
    ) -> Result<CommitId> {
        let ask = [
            "rev-list",
            "-1",
            "--no-commit-header",
            "--format=@%ct +0000",
            like.as_str(),
        ];
        let date = self.git().call(ask).line()?;
        let git = self
            .git()
            .env("GIT_AUTHOR_DATE", &date)
            .env("GIT_COMMITTER_DATE", &date);
        commit_with(git, tree, parent, "Capture")
    }

    /// Points the ref `name` at the commit that `build` stores on top of `known`.
    ///
    /// `git gc --prune=now` deletes loose objects that no ref led to when it looked, so it can take
    /// ours at any time until it ends. Then `build` runs again.
    pub(crate) fn pin(
        &self,
        name: &str,
        known: &CommitId,
        mut build: impl FnMut() -> Result<CommitId>,
    ) -> Result<CommitId> {
        const ATTEMPTS: u32 = 40;
        let modified = || self.path.metadata().and_then(|it| it.modified()).ok();
        let mut attempt = 1;
        loop {
            let (collecting, before) = (self.is_collecting(), modified());
            // A short gc can come and go within one attempt, but its `gc.pid` dates the folder.
            let was_disturbed = || collecting || self.is_collecting() || modified() != before;
            let pinned =
                build().and_then(|commit| self.pin_once(name, known, &commit).map(|()| commit));
            match pinned {
                // `merge-tree` answers for a deleted commit as for a conflict, but prints nothing.
                Err(Error::Git { .. } | Error::UnknownOutput { .. })
                    if attempt == 1 || (attempt < ATTEMPTS && was_disturbed()) =>
                {
                    thread::sleep(Duration::from_millis(10 << attempt.min(5)));
                    attempt += 1;
                }
                result => return result,
            }
        }
    }

    fn pin_once(&self, name: &str, known: &CommitId, commit: &CommitId) -> Result<()> {
        let git = self.git();
        let range = format!("{commit}\n^{known}\n");
        // A running gc deletes the packs that it listed at its start, by name, and spares others.
        let pack = || {
            let name = format!("pack/pack-{:x}", fastrand::u32(..));
            git.call(["pack-objects", "-q", "--revs"])
                .arg(self.objects().join(name))
                .input(&*range)
                .run()
        };
        let packed_first = self.is_collecting();
        if packed_first {
            pack()?;
        }
        git.call(["update-ref", name, commit.as_str()]).run()?;
        let whole = if self.is_collecting() {
            pack()
        } else {
            git.call(["rev-list", "--objects", "--quiet", "--stdin"])
                .input(&*range)
                .run()
        };
        if whole.is_err() {
            self.delete_ref(name)?;
        }
        whole.map(drop)
    }

    pub(crate) fn is_collecting(&self) -> bool {
        self.path.join("gc.pid").exists()
    }
}

pub(crate) const UNDO_REFS: &str = "refs/dshx/+undo/";
pub(crate) const FALLBACK_NAME: &str = "dshx";
pub(crate) const FALLBACK_EMAIL: &str = "dshx@localhost";

pub(crate) fn as_dshx(git: Git) -> Git {
    git.env("GIT_AUTHOR_NAME", FALLBACK_NAME)
        .env("GIT_AUTHOR_EMAIL", FALLBACK_EMAIL)
        .env("GIT_COMMITTER_NAME", FALLBACK_NAME)
        .env("GIT_COMMITTER_EMAIL", FALLBACK_EMAIL)
}

fn commit_with(git: Git, tree: &str, parent: &CommitId, message: &str) -> Result<CommitId> {
    let args = [
        "commit-tree",
        "--no-gpg-sign",
        "-p",
        parent.as_str(),
        "-m",
        message,
        tree,
    ];
    as_dshx(git).call(args).line()?.parse()
}

pub(crate) fn id_ref(id: &str, rest: &str) -> String {
    format!("refs/dshx/{}/{rest}", escaped(id))
}

pub(crate) fn capture_ref(id: &str, name: &str) -> String {
    id_ref(id, &format!("captures/{}", escaped(name)))
}

pub(crate) fn aside_ref(id: &str, work: &CommitId, branch: Option<&str>) -> String {
    let name = format!("{work}-{}", branch.unwrap_or_default());
    id_ref(id, &format!("aside/{}", escaped(&name)))
}

pub(crate) fn prepared_ref(id: &str) -> String {
    id_ref(id, "prepared")
}

pub(crate) fn edits_ref(id: &str, name: &str) -> String {
    id_ref(id, &format!("edited/{}", escaped(name)))
}

/// Makes any text one valid part of a ref name, distinct even where file names ignore case.
fn escaped(text: &str) -> String {
    const MAX_LENGTH: usize = 200;
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    };
    let part: String = text.bytes().map(escape).collect();
    if part.is_empty() || part.len() > MAX_LENGTH {
        let hash = git2::Oid::hash_object(git2::ObjectType::Blob, text.as_bytes());
        return hash.map_or(part, |hash| format!("={hash}"));
    }
    part
}
