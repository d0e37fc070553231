//! A first commit for a folder that has none.

use std::fs;
use std::path::{Path, PathBuf};

use crate::adopt::with_identity;
use crate::error::At;
use crate::exclusions::{is_dependency_folder, is_likely_secret, is_repository, refuse_home};
use crate::git::Git;
use crate::index::Index;
use crate::live::{self, Untracked};
use crate::{
    CommitId, Error, RepoPath, Result, Unsupported, Workspace, files, git_dir, git_version,
};

const MAX_BYTES: u64 = 2 << 30;

/// What [`Workspace::create_baseline`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baseline {
    /// The first commit.
    pub commit: CommitId,
    /// How many files it has.
    pub files: usize,
    /// Whether the repository itself is new.
    pub initialized: bool,
    /// Likely secrets, dependency folders and nested repositories, now in `.git/info/exclude`.
    pub left_out: Vec<RepoPath>,
}

struct Survey {
    root: PathBuf,
    is_repository: bool,
    found: Untracked,
}

impl Workspace {
    /// Fails as [`Workspace::create_baseline`] would, and changes nothing.
    pub fn check_baseline(folder: &Path) -> Result<()> {
        survey(folder).map(drop)
    }

    /// Commits the non-ignored files of a folder that has no git, or no commit yet.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a home folder, and past 200,000 files or 2 GiB.
    pub fn create_baseline(folder: &Path) -> Result<Baseline> {
        let Survey {
            root,
            is_repository,
            found,
        } = survey(folder)?;
        if !is_repository {
            Git::new(&root).call(["init", "--quiet"]).run()?;
        }
        let committed = Self::locate(&root).and_then(|workspace| workspace.commit_first(&found));
        if committed.is_err()
            && !is_repository
            && Self::locate(&root).is_ok_and(|new| matches!(new.head(), Ok(None)))
        {
            files::remove(&root.join(".git"))?;
        }
        let (commit, files) = committed?;
        Ok(Baseline {
            commit,
            files,
            initialized: !is_repository,
            left_out: found.left_out,
        })
    }

    /// Each step can be repeated, and the commit comes last, so a killed call is simply made again.
    fn commit_first(&self, found: &Untracked) -> Result<(CommitId, usize)> {
        let _lock = self.lock()?;
        let git = self.git();
        let index = Index::at(&git, self.index_file());
        if let Some(commit) = self.head()? {
            return Ok((commit, index.entries()?.len()));
        }
        self.exclude(&found.left_out)?;
        let mut paths = found.paths();
        paths.extend(
            live::edited(&index, &RepoPath::default())?
                .into_iter()
                .map(|(path, _)| path),
        );
        index.add(&paths)?;
        let is_left_out =
            |path: &RepoPath| found.left_out.iter().any(|top| path.strip(top).is_some());
        let (unwanted, kept): (Vec<_>, Vec<_>) =
            index.entries()?.into_keys().partition(is_left_out);
        index.update(&unwanted, &["--force-remove"])?;
        let tree = index.write_tree()?;
        let commit = with_identity(git.clone())?
            .0
            .call(["commit-tree", "-m", "Baseline", &tree])
            .line()?;
        git.call(["update-ref", "-m", "dshx: baseline", "HEAD", &commit, ""])
            .run()?;
        Ok((commit.parse()?, kept.len()))
    }

    fn exclude(&self, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let file = self.repository.path().join("info/exclude");
        let mut rules = files::unless_absent(fs::read(&file))
            .at(&file)?
            .unwrap_or_default();
        rules.extend_from_slice(b"\n# Left out of the baseline commit by dshx\n");
        for path in paths {
            rules.push(b'/');
            for &byte in path.as_bytes() {
                match byte {
                    b'\n' | b'\r' => rules.push(b'?'),
                    b'*' | b'?' | b'[' | b'\\' | b' ' => rules.extend([b'\\', byte]),
                    _ => rules.push(byte),
                }
            }
            rules.push(b'\n');
        }
        files::write_whole(&file, rules)
    }
}

fn survey(folder: &Path) -> Result<Survey> {
    git_version()?;
    let scratch = files::temp_dir()?;
    let (root, git, exists) = match Workspace::locate(folder) {
        Ok(workspace) => (workspace.root.clone(), workspace.git(), true),
        Err(Error::NotARepository { folder }) if folder.join(".git").exists() => {
            return Err(Error::unsupported(&folder, Unsupported::BrokenGitFolder));
        }
        Err(Error::NotARepository { folder }) => {
            git_dir::create(scratch.path(), 40, &[])?;
            (
                folder.clone(),
                Git::at(scratch.path()).work_tree(&folder),
                false,
            )
        }
        Err(error) => return Err(error),
    };
    refuse_home(&root)?;
    let mut found = Untracked::walk(
        &git,
        files::children(&root, &RepoPath::default())?,
        &|path, found| {
            is_likely_secret(&root, path)
                || (found.is_dir()
                    && (is_dependency_folder(&root, path) || is_repository(&root, path)))
        },
    )?;
    found
        .files
        .retain(|(path, _)| !crate::live::is_nohup_log(path));
    if found
        .files
        .iter()
        .map(|(_, found)| found.len())
        .sum::<u64>()
        > MAX_BYTES
    {
        return Err(Error::unsupported(&root, Unsupported::TooLarge));
    }
    Ok(Survey {
        root,
        is_repository: exists,
        found,
    })
}
