//! Many commits of one history, frozen into one pack.
//!
//! A folder for each would hold every file again. The pack has later commits too, so no tree may
//! borrow it: each gets a copy of its own base's objects.

use std::collections::HashMap;
use std::sync::Arc;

use super::{DEPENDENCY_FOLDERS, Frozen, Staging, VERSION};
use crate::index::Index;
use crate::{Base, CommitId, RepoPath, Result, Workspace};

impl Frozen {
    /// Stores these commits of the source as [`Frozen::freeze`] would, in about the room that they
    /// take in its history. A commit that cannot be a base has its own error. Call it once.
    pub fn freeze_shared(
        &mut self,
        commits: &[CommitId],
    ) -> Result<HashMap<CommitId, Result<Base>>> {
        let workspace = Workspace::locate(&self.source)?;
        let staging = self.staging(Some(&workspace))?;
        let origin = Arc::new(self.origin(None)?);
        let (mut bases, mut list) = (HashMap::new(), String::new());
        for commit in commits {
            if bases.contains_key(commit) {
                continue;
            }
            let staged = self.stage_commit(&staging, &workspace, commit);
            let base = staged.map(|(frozen, left_out)| {
                list += &format!("{frozen}\n");
                let known = &mut self.description.shared;
                known.insert(commit.to_string(), frozen.to_string());
                Base {
                    left_out,
                    ..Base::sharing(frozen, origin.clone())
                }
            });
            bases.insert(commit.clone(), base);
        }
        self.store(&staging, "shared", &list, &["--delta-base-offset"])?;
        self.description.version = VERSION;
        self.description.save(self.repository.path())?;
        Ok(bases)
    }

    /// What [`Frozen::freeze_shared`] made of this commit of the source.
    pub fn shared_form_of(&self, commit: &str) -> Option<CommitId> {
        self.description.shared.get(commit)?.parse().ok()
    }

    /// Packs the captures of a store with shared bases. Loose, they take a block of the disk each.
    pub fn pack_captures(&self) -> Result<()> {
        if !self.description.shared.is_empty() {
            let git = self.repository.git();
            git.call(["pack-refs", "--all"]).run()?;
            git.call(["repack", "-d", "-l", "-n", "-q"]).run()?;
        }
        Ok(())
    }

    fn stage_commit(
        &self,
        staging: &Staging,
        workspace: &Workspace,
        commit: &CommitId,
    ) -> Result<(CommitId, Vec<RepoPath>)> {
        let files = workspace.repository.files(commit)?;
        let is_dependencies = |path: RepoPath| {
            let mut names = DEPENDENCY_FOLDERS.iter();
            names.any(|name| name.as_bytes() == path.name())
        };
        let may_have_dependencies = files
            .paths()
            .any(|path| path.parents().chain([path.clone()]).any(is_dependencies));
        if !may_have_dependencies && !files.has_links() {
            return Ok((staging.commit(&format!("{commit}^{{tree}}"))?, Vec::new()));
        }
        let index = Index::of_tree(&staging.git, staging.index_file(), commit.as_str())?;
        self.commit_index(staging, &index)
    }
}
