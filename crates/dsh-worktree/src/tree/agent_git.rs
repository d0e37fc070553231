//! The git directory that an agent gets, and the little that we read back from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::Tree;
use crate::git::Call;
use crate::git::Git;
use crate::git_dir::{self, setting};
use crate::index::{Staged, copy_index, parse_entries};
use crate::{CommitId, RepoPath, Result, files, platform};

const MAX_COMMITS: &str = "--max-count=200";
const READ_LIMIT: Duration = Duration::from_secs(20);

/// A commit that the agent made in its tree. Its changes are in the capture; the commit is not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentCommit {
    /// Its id in that tree.
    pub id: CommitId,
    /// The first line of its message, up to 200 characters.
    pub subject: String,
}

impl Tree {
    pub(super) fn create_agent_git(&mut self) -> Result<()> {
        let origin = &self.base.origin;
        let (common, private) = (origin.repository.path(), self.root.join(".git"));
        let mut settings = origin.tree_settings.clone();
        let (lender, objects) = match &self.base.shield {
            Some(shield) => {
                let objects = origin
                    .objects
                    .as_ref()
                    .map(|_| shield.folder.join("objects"));
                (shield.folder.as_path(), objects)
            }
            None => {
                settings.push(git_dir::lfs_storage(common, &origin.settings));
                (common, origin.objects.clone())
            }
        };
        settings.extend([
            setting("core.bare", "false"),
            setting("core.fileMode", platform::HAS_MODES.to_string()),
            setting("core.sparseCheckout", "false"),
            // Neither may leave a process running in the tree.
            setting("core.fsmonitor", "false"),
            setting("gc.auto", "0"),
            setting("maintenance.auto", "false"),
        ]);
        git_dir::create(&private, self.base.commit.as_str().len(), &settings)?;
        match objects {
            Some(objects) => git_dir::borrow_objects(&private.join("objects"), &objects)?,
            None => self.copy_base_objects(&private)?,
        }
        git_dir::inherit(
            common,
            &private,
            &["info/attributes", "info/exclude", "shallow"],
        )?;
        git_dir::share_filter_keys(lender, &private)?;
        files::write(&private.join("packed-refs"), &origin.refs)?;
        files::write(&private.join("HEAD"), format!("{}\n", self.base.commit))?;
        copy_index(&self.beside("index"), &private.join("index"))?;
        self.agent_index = files::stamp_of(&private.join("index"));
        Ok(())
    }

    fn copy_base_objects(&self, private: &Path) -> Result<()> {
        let options = [
            "-q",
            "--revs",
            "--window=0",
            "--compression=1",
            "--threads=1",
        ];
        let pack = self.base.repository().git().call(["pack-objects"]);
        pack.args(options)
            .arg(private.join("objects/pack/pack"))
            .input(format!("{}\n", self.base.commit))
            .run()
            .map(drop)
    }

    /// A kept tree outlives the shield, so it borrows from the repository itself.
    pub(super) fn unshield(&self) {
        let is_ours = |path| files::kind(&self.root, &RepoPath::from(path));
        if self.base.shield.is_some()
            && is_ours(".git/objects/info/alternates") == Some(files::Kind::File)
            && let Some(objects) = &self.base.origin.objects
        {
            // On a full disk the tree keeps its files, and only its git is lost.
            git_dir::borrow_objects(&self.root.join(".git/objects"), objects).ok();
        }
    }

    /// Only for commands that run no hook and no filter. `None` if the agent broke its repository,
    /// which costs it nothing but this information.
    fn read_agent_git(&self, call: impl FnOnce(&Git) -> Call) -> Option<Vec<u8>> {
        let private = self.root.join(".git");
        fs::symlink_metadata(&private)
            .ok()
            .filter(fs::Metadata::is_dir)?;
        call(&Git::at(&private).work_tree(&self.root).offline())
            .limit(READ_LIMIT)
            .run()
            .ok()
    }

    /// The agent's index, if it wrote one.
    pub(super) fn agent_entries(&self) -> BTreeMap<RepoPath, Staged> {
        let index = self.root.join(".git/index");
        let written = index.is_file() && files::stamp_of(&index) != self.agent_index;
        let output = written
            .then(|| self.read_agent_git(|git| git.call(["ls-files", "-z", "--stage", "-v"])))
            .flatten();
        output
            .and_then(|output| parse_entries(&output).ok())
            .unwrap_or_default()
    }

    /// Oldest first.
    pub(super) fn agent_commits(&self) -> Vec<AgentCommit> {
        let base = self.agent_base.as_ref().unwrap_or(&self.base.commit);
        let (head, base) = (self.root.join(".git/HEAD"), base.as_str());
        let is_small_file =
            fs::symlink_metadata(&head).is_ok_and(|found| found.is_file() && found.len() < 4096);
        if !is_small_file || fs::read(&head).is_ok_and(|text| text.trim_ascii() == base.as_bytes())
        {
            return Vec::new();
        }
        let list = [
            "rev-list",
            "--reverse",
            MAX_COMMITS,
            "--no-commit-header",
            "--encoding=UTF-8",
            "--format=%H %<(200,trunc)%s",
        ];
        let output = self
            .read_agent_git(|git| git.call(list).args(["HEAD", "--not", base, "--"]))
            .unwrap_or_default();
        let parse = |line: &str| {
            let (id, subject) = line.split_once(' ')?;
            Some(AgentCommit {
                id: id.parse().ok()?,
                subject: subject.trim_end().to_owned(),
            })
        };
        String::from_utf8_lossy(&output)
            .lines()
            .filter_map(parse)
            .collect()
    }
}
