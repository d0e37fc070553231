use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::base::Origin;
use crate::error::At;
use crate::git::Git;
use crate::index::Index;
use crate::path::fields;
use crate::repository::id_ref;
use crate::{
    Base, Busy, CommitId, Error, RepoPath, Repository, Result, Unsupported, exclusions, files,
    git_dir, git_version, live, read,
};

/// The user's repository, seen from one of its folders.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub(crate) root: PathBuf,
    pub(crate) prefix: RepoPath,
    prefix_path: PathBuf,
    pub(crate) git_dir: PathBuf,
    pub(crate) repository: Repository,
}

impl Workspace {
    /// Opens the repository that `folder` is in, and finishes an adoption or undo that was killed.
    ///
    /// # Errors
    /// [`Error::NotARepository`] and [`Error::NoCommits`], which [`Workspace::create_baseline`]
    /// mends; [`Error::Unsupported`] for a bare repository or one that git refuses.
    pub fn open(folder: &Path) -> Result<Self> {
        git_version()?;
        let workspace = Self::locate(folder)?;
        workspace.recover()?;
        if workspace.head()?.is_none() {
            return Err(Error::NoCommits {
                folder: workspace.root,
            });
        }
        Ok(workspace)
    }

    /// Finds the repository. It writes nothing, and runs nothing that the repository configures.
    pub(crate) fn locate(folder: &Path) -> Result<Self> {
        let folder = dunce::canonicalize(folder).at(folder)?;
        let git = Git::new(&folder).offline();
        let ask = |options: &[&str]| match git
            .call(["rev-parse", "--path-format=absolute"])
            .args(options)
            .run()
        {
            Err(Error::Git { message, .. }) if message.contains("not a git repository") => {
                Err(Error::NotARepository {
                    folder: folder.clone(),
                })
            }
            Err(Error::Git { message, .. }) if message.contains("must be run in a work tree") => {
                Err(Error::unsupported(&folder, Unsupported::Bare))
            }
            Err(Error::Git { message, .. }) => {
                Err(Error::unsupported(&folder, Unsupported::Other(message)))
            }
            other => other,
        };
        let output = ask(&[
            "--show-toplevel",
            "--git-dir",
            "--git-common-dir",
            "--show-prefix",
        ])?;
        let lines: Vec<&[u8]> = output.split_str("\n").collect();
        let [root, git_dir, common, prefix, b""] = lines[..] else {
            return Err(Error::unsupported(&folder, Unsupported::LineBreakInPath));
        };
        let path = |bytes: &[u8]| dunce::canonicalize(bytes.to_path_lossy()).at(&folder);
        let prefix = RepoPath::new(prefix);
        let workspace = Self {
            root: path(root)?,
            prefix_path: prefix.to_path(),
            prefix,
            git_dir: path(git_dir)?,
            repository: Repository::open(&path(common)?)?,
        };
        let has_git =
            |folder: &&Path| folder.join(".git").is_file() || folder.join(".git/HEAD").exists();
        if folder.ancestors().find(has_git) != Some(&workspace.root) {
            return Err(Error::unsupported(&folder, Unsupported::WorktreeElsewhere));
        }
        // All that an agent wrote in an ignored folder would be ignored too.
        if !workspace.prefix.is_root() && git.call(["check-ignore", "-q", "."]).ask()?.0 {
            return Err(Error::NotARepository { folder });
        }
        Ok(workspace)
    }

    /// The top folder of the user's files.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder that was opened, relative to the root.
    pub fn prefix(&self) -> &Path {
        &self.prefix_path
    }

    /// Where bases and captures are stored.
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// The commit that a branch, tag or other revision names.
    ///
    /// # Errors
    /// [`Error::UnknownRevision`] if there is none.
    pub fn resolve(&self, rev: &str) -> Result<CommitId> {
        let verify = |rev: &str| {
            self.git()
                .call(["rev-parse", "--verify", "--quiet", "--end-of-options", rev])
                .optional_line()
                .ok()
                .flatten()
        };
        // Two steps, since a suffix would become part of the text in `:/text`.
        let commit = verify(rev).and_then(|object| verify(&format!("{object}^{{commit}}")));
        commit
            .and_then(|id| id.parse().ok())
            .ok_or_else(|| Error::UnknownRevision {
                rev: rev.to_owned(),
            })
    }

    /// The branch that is checked out; `None` if HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        let name = self
            .git()
            .call(["symbolic-ref", "--quiet", "HEAD"])
            .optional_line()?;
        Ok(name.map(|name| name.strip_prefix("refs/heads/").unwrap_or(&name).to_owned()))
    }

    /// The staged, edited and untracked files of the whole repository.
    pub fn dirty_files(&self) -> Result<Vec<RepoPath>> {
        let paths = self.status()?;
        if paths.is_empty() || !self.repository.mutex().exists() {
            return Ok(paths);
        }
        // They may be those of an adoption that is half-way.
        let _lock = self.lock_and_recover()?;
        self.status()
    }

    fn status(&self) -> Result<Vec<RepoPath>> {
        let options = [
            "--porcelain",
            "-z",
            "--untracked-files=all",
            "--no-renames",
            "--ignore-submodules=dirty",
        ];
        let output = self.git().call(["status"]).args(options).run()?;
        let mut paths: Vec<_> = fields(&output)
            .filter(|record| {
                let untracked = record.strip_prefix(b"?? ").map(RepoPath::new);
                !untracked.is_some_and(|path| live::is_nohup_log(&path))
            })
            .filter_map(|record| record.get(3..))
            .map(RepoPath::new)
            .collect();
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// Takes `rev` as the base of the work called `id`, and keeps it from `git gc` until
    /// [`Repository::unpin`].
    pub fn base(&self, id: &str, rev: &str) -> Result<Base> {
        let commit = self.resolve(rev)?;
        self.git()
            .call(["update-ref", &id_ref(id, "base"), commit.as_str()])
            .run()?;
        let origin = self.origin(&commit)?;
        Ok(Base::new(commit, origin))
    }

    /// The base that `id` was given earlier, for agents that start in the folder `prefix`.
    pub fn stored_base(&self, id: &str, commit: &CommitId, prefix: &str) -> Result<Base> {
        let mut origin = self.origin(commit)?;
        origin.prefix = prefix
            .replace(std::path::MAIN_SEPARATOR, "/")
            .as_str()
            .into();
        let mut base = Base::new(commit.clone(), origin);
        if self.repository.read_ref(&id_ref(id, DIRTY_BASE))?.as_ref() == Some(commit) {
            let head = self.repository.parent(commit)?;
            let changes = read::tree_changes(&self.git(), head.as_str(), commit.as_str())?;
            base.uncommitted = changes.into_iter().map(|change| change.path).collect();
        }
        Ok(base)
    }

    /// Takes HEAD with all uncommitted work as the base, leaving files, index and stash alone.
    ///
    /// Untracked repositories inside the workspace are left out, and so is what is new in a file
    /// that likely holds secrets, such as `.env`.
    pub fn dirty_base(&self, id: &str) -> Result<Base> {
        // Files of one commit under the HEAD of another would pass for uncommitted work. The lock
        // keeps adoptions out; a commit or switch of the user's shows afterwards.
        const RETRIES: usize = 3;
        let _lock = self.lock_and_recover()?;
        for _ in 0..RETRIES {
            let head = self.head()?;
            let base = self.snapshot(id);
            if self.head()? == head {
                return base;
            }
        }
        self.snapshot(id)
    }

    fn snapshot(&self, id: &str) -> Result<Base> {
        self.require_idle()?;
        let mut base = self.base(id, "HEAD")?;
        let head = base.commit.clone();
        let scratch = files::temp_dir()?;
        let name = id_ref(id, DIRTY_BASE);
        let snapshot = self.repository.pin(&name, &head, || {
            let index = Index::copy_of(
                &self.git(),
                scratch.path().join("index"),
                &self.index_file(),
            )?;
            base.left_out = live::stage_all(&index, &|path, found| {
                (found.is_dir() && exclusions::is_repository(&self.root, path))
                    || exclusions::is_likely_secret(&self.root, path)
            })?;
            base.left_out.extend(self.unstage_secrets(&index, &head)?);
            self.repository
                .commit(&index.write_tree()?, &head, "Uncommitted work")
        })?;
        let changes = read::tree_changes(&self.git(), head.as_str(), snapshot.as_str())?;
        if changes.is_empty() {
            self.repository.delete_ref(&name)?;
        } else {
            base.commit = snapshot;
            base.uncommitted = changes.into_iter().map(|change| change.path).collect();
        }
        Ok(base)
    }

    /// Puts the likely secrets that git tracks, or that the user staged, back as `head` has them.
    fn unstage_secrets(&self, index: &Index, head: &CommitId) -> Result<Vec<RepoPath>> {
        let is_secret = |path: &RepoPath| exclusions::is_likely_secret(&self.root, path);
        let changes = read::tree_changes(&self.git(), head.as_str(), &index.write_tree()?)?;
        let edits: Vec<_> = changes
            .into_iter()
            .filter(|change| change.new.is_some())
            .filter(|change| {
                is_secret(&change.path) || change.path.parents().any(|it| is_secret(&it))
            })
            .map(|change| (change.path, change.old))
            .collect();
        index.edit(&edits)?;
        Ok(edits.into_iter().map(|(path, _)| path).collect())
    }

    fn origin(&self, base: &CommitId) -> Result<Origin> {
        let git = self.git();
        let mut list = git.call(["for-each-ref", "--format=%(objectname) %(refname)"]);
        // From an earlier commit, a later branch or tag would lead to the answer.
        if self.head()?.as_ref() != Some(base) {
            list = list.arg(format!("--merged={base}"));
        }
        let list = list.args(["refs/heads", "refs/remotes", "refs/tags"]);
        Ok(Origin {
            repository: self.repository.clone(),
            git_dir: self.git_dir.clone(),
            root: self.root.clone(),
            prefix: self.prefix.clone(),
            settings: git_dir::conversion_settings(&git)?,
            tree_settings: git_dir::settings_for_trees(&git)?,
            objects: Some(self.repository.objects()),
            refs: list.run()?,
        })
    }

    pub(crate) fn git(&self) -> Git {
        Git::at(&self.git_dir).work_tree(&self.root)
    }

    pub(crate) fn index_file(&self) -> PathBuf {
        self.git_dir.join("index")
    }

    pub(crate) fn head(&self) -> Result<Option<CommitId>> {
        self.git()
            .call(["rev-parse", "--verify", "--quiet", "HEAD"])
            .optional_line()?
            .map(|id| id.parse())
            .transpose()
    }

    pub(crate) fn id_length(&self) -> Result<usize> {
        let format = self
            .git()
            .call(["rev-parse", "--show-object-format"])
            .line()?;
        Ok(if format == "sha256" { 64 } else { 40 })
    }

    /// Refuses while the user is part-way through a command that a new commit would upset.
    pub(crate) fn require_idle(&self) -> Result<()> {
        let operations = [
            ("MERGE_HEAD", "merge"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
        ];
        match operations
            .iter()
            .find(|(marker, _)| self.git_dir.join(marker).exists())
        {
            Some((_, name)) => Err(Error::Busy {
                reason: Busy::InProgress(name),
            }),
            None => Ok(()),
        }
    }
}

/// The ref, under an id, of a base that holds uncommitted work.
pub(crate) const DIRTY_BASE: &str = "dirty";
