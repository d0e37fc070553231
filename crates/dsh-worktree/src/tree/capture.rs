use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs;

use bstr::ByteSlice;

use super::{AgentCommit, Tree, unmix};
use crate::error::At;
use crate::files::{self, Kind};
use crate::index::{Edit, Entry, Index, Staged};
use crate::live::git_refuses;
use crate::repository::capture_ref;
use crate::{Changes, CommitId, RepoPath, Result, platform};

/// Larger files are neither searched for conflict markers nor separated from the setup's edits.
const MAX_TEXT_BYTES: u64 = 8 << 20;

/// An agent's work, stored so that it outlives the tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// One commit on top of the base.
    pub commit: CommitId,
    /// How it differs from the base.
    pub changes: Changes,
    /// What the agent changed and the commit does not hold.
    pub omitted: Vec<Omission>,
    /// Changed files that gained the markers of an unfinished merge.
    pub conflict_markers: Vec<RepoPath>,
    /// The agent's own commits, oldest first.
    pub commits: Vec<AgentCommit>,
}

/// A file or folder that is not in a capture.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Omission {
    /// Where it is.
    pub path: RepoPath,
    /// Why it is not.
    pub reason: OmissionReason,
}

/// Why something is not in a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OmissionReason {
    /// The ignore rules match it.
    Ignored,
    /// It came from copying or setup, and the agent changed it.
    Prepared,
    /// It is a submodule in which files changed. The tree is kept.
    Submodule,
    /// It is a pipe or a socket, or has a name that git refuses.
    Unstorable,
}

impl fmt::Display for OmissionReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ignored => "ignored by git",
            Self::Prepared => "came from your checkout or the setup",
            Self::Submodule => "changed inside a submodule",
            Self::Unstorable => "git cannot store it",
        })
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.path, self.reason)
    }
}

/// What to do to the base's index.
#[derive(Default)]
struct Plan {
    store: BTreeSet<RepoPath>,
    remove: Vec<RepoPath>,
    /// Files that the setup edited too, with the content that is the agent's alone.
    rewrite: Vec<(RepoPath, Vec<u8>)>,
    omitted: BTreeSet<Omission>,
    loses_work: bool,
}

impl Plan {
    fn omit(&mut self, path: RepoPath, reason: OmissionReason) {
        self.omitted.insert(Omission { path, reason });
    }
}

/// What [`Tree::store`] did.
pub(super) struct Stored {
    pub(super) commit: CommitId,
    pub(super) omitted: BTreeSet<Omission>,
    pub(super) loses_work: bool,
}

type Entries = BTreeMap<RepoPath, Staged>;

impl Tree {
    /// Stores the files as they are now, whatever the agent staged or committed, and keeps them
    /// from `git gc` until [`Repository::unpin`](crate::Repository::unpin) of `id`.
    ///
    /// End the agent's processes first. If this fails, [`Tree::release`] keeps the tree.
    pub fn capture(&mut self, id: &str, name: &str) -> Result<Capture> {
        self.has_unsaved_work = true;
        let (base, repository) = (self.base.commit(), self.base.repository());
        let tracked = Index::at(&self.git, self.beside("index")).entries()?;
        let plan = self.plan(&tracked)?;
        let commit = repository.pin(&capture_ref(id, name), base, || {
            repository.commit(&self.write_tree(&plan, &tracked)?, base, "Capture")
        })?;
        let changes = repository.changes(base, &commit)?;
        let texts = changes.files.iter().filter(|file| file.added >= 2);
        let gained_markers = texts.filter(|file| {
            self.gained_markers(
                &file.path,
                tracked.get(file.old_path.as_ref().unwrap_or(&file.path)),
            )
        });
        let conflict_markers = gained_markers.map(|file| file.path.clone()).collect();
        self.has_unsaved_work = plan.loses_work;
        if !plan.loses_work {
            self.note_captured();
        }
        Ok(Capture {
            commit,
            changes,
            omitted: plan.omitted.into_iter().collect(),
            conflict_markers,
            commits: self.agent_commits(),
        })
    }

    /// Points the ref `name` at the files as they are now. If they are those of `unchanged`, the
    /// ref goes; if they are those that it holds, it stays.
    pub(super) fn store(&self, name: &str, unchanged: Option<&CommitId>) -> Result<Stored> {
        let (base, repository) = (self.base.commit(), self.base.repository());
        let tracked = Index::at(&self.git, self.beside("index")).entries()?;
        let plan = self.plan(&tracked)?;
        let tree = self.write_tree(&plan, &tracked)?;
        let commit = match (unchanged, repository.read_ref(name)?) {
            (Some(unchanged), pinned) if repository.tree_of(unchanged)? == tree => {
                if pinned.is_some() {
                    repository.delete_ref(name)?;
                }
                unchanged.clone()
            }
            (_, Some(pinned)) if repository.tree_of(&pinned)? == tree => pinned,
            _ => {
                // Only a second attempt, after a gc, needs to store the files again.
                let mut written = Some(tree);
                repository.pin(name, base, || {
                    let again = || self.write_tree(&plan, &tracked);
                    let tree = written.take().map_or_else(again, Ok)?;
                    match unchanged {
                        Some(capture) => repository.commit_dated(&tree, base, capture),
                        None => repository.commit(&tree, base, "Capture"),
                    }
                })?
            }
        };
        Ok(Stored {
            commit,
            omitted: plan.omitted,
            loses_work: plan.loses_work,
        })
    }

    fn plan(&self, tracked: &Entries) -> Result<Plan> {
        let delta = self.start().compare(&self.root)?;
        let added = self.sort_added(&delta)?;
        let staged = self.agent_entries();
        let mut plan = Plan::default();

        let mut written: BTreeSet<_> = added.paths().into_iter().collect();
        written.extend(
            delta
                .touched
                .iter()
                .filter(|(_, found)| !found.is_dir())
                .map(|(path, _)| path.clone()),
        );
        // Ignore rules don't apply to what the base tracks, or to what the agent added by force.
        let exists = |path: &&RepoPath| files::kind(&self.root, path).is_some_and(Kind::is_blob);
        written.extend(self.carried.iter().filter(exists).cloned());
        let ignored: BTreeSet<_> = added.ignored.into_iter().collect();
        if !ignored.is_empty() {
            let is_ignored = |path: &&RepoPath| {
                ignored.contains(*path) || path.parents().any(|parent| ignored.contains(&parent))
            };
            written.extend(
                staged
                    .keys()
                    .chain(tracked.keys())
                    .filter(is_ignored)
                    .filter(exists)
                    .cloned(),
            );
        }
        for path in ignored.into_iter().filter(|path| !written.contains(path)) {
            plan.omit(path, OmissionReason::Ignored);
        }
        for path in added.unstorable {
            plan.omit(path, OmissionReason::Unstorable);
        }

        let submodule_of = |path: &RepoPath| {
            path.parents().find(|parent| {
                tracked
                    .get(parent)
                    .is_some_and(|staged| staged.entry.is_submodule())
            })
        };
        for path in written.into_iter().filter(|path| path.name() != b".git") {
            if let Some(submodule) = submodule_of(&path) {
                plan.omit(submodule, OmissionReason::Submodule);
                plan.loses_work = true;
            } else if self.was_brought(&path) && !self.carried.contains(&path) {
                plan.omit(path, OmissionReason::Prepared);
            } else {
                self.plan_file(path, &mut plan)?;
            }
        }
        for path in delta.missing {
            // The agent made its checkout sparse.
            let is_sparse = staged.get(&path).is_some_and(|staged| staged.skip_worktree);
            if tracked.contains_key(&path) && !is_sparse {
                plan.remove.push(path);
            } else if let Some(submodule) = submodule_of(&path) {
                plan.omit(submodule, OmissionReason::Submodule);
                plan.loses_work = true;
            }
        }
        Ok(plan)
    }

    fn plan_file(&self, path: RepoPath, plan: &mut Plan) -> Result<()> {
        let full = path.under(&self.root);
        let found = files::inspect(&self.root, &path)
            .filter(|found| Kind::of(found).is_blob() && !git_refuses(&path, Kind::of(found)));
        let Some(found) = found else {
            plan.remove.push(path.clone());
            plan.omit(path, OmissionReason::Unstorable);
            return Ok(());
        };
        platform::grant_access(&full, &found).at(&full)?;
        let Some(prepared) = self.prepared_copy(&path) else {
            plan.store.insert(path);
            return Ok(());
        };
        let original = self.base_files(std::slice::from_ref(&path))?;
        let versions = [path.under(&original), prepared, full];
        if files::same(&versions[0], &versions[1]) {
            plan.store.insert(path);
            return Ok(());
        }
        let is_small_file = |file: &std::path::PathBuf| {
            fs::symlink_metadata(file)
                .is_ok_and(|found| found.is_file() && found.len() <= MAX_TEXT_BYTES)
        };
        let separated = if versions.iter().all(is_small_file) {
            unmix::agent_version(
                &files::content(&versions[0])?,
                &files::content(&versions[1])?,
                &files::content(&versions[2])?,
            )
        } else {
            None
        };
        match separated {
            Some(content) => plan.rewrite.push((path, content)),
            None if files::same(&versions[1], &versions[2]) => {}
            None => {
                plan.omit(path, OmissionReason::Prepared);
                plan.loses_work = true;
            }
        }
        Ok(())
    }

    fn write_tree(&self, plan: &Plan, tracked: &Entries) -> Result<String> {
        // A folder of its own, since the git of a killed process may still be writing an index.
        let scratch = files::temp_dir_in(&self.slot.folder)?;
        let file = scratch.path().join("index");
        let index = Index::copy_of(&self.git, file, &self.beside("index"))?.settled();
        let mut edits: Vec<Edit> = plan
            .remove
            .iter()
            .map(|path| (path.clone(), None))
            .collect();
        // Setting an entry again drops its file times and flags, so git must read the file.
        edits.extend(
            plan.store
                .iter()
                .filter_map(|path| Some((path.clone(), Some(tracked.get(path)?.entry.clone())))),
        );
        for (path, content) in &plan.rewrite {
            let id = self
                .git
                .call(["hash-object", "-w", "--stdin", "--path"])
                .arg(path.to_path())
                .input(&**content)
                .line()?;
            edits.push((
                path.clone(),
                Some(Entry {
                    mode: self.mode_without_setup(path, tracked),
                    id,
                }),
            ));
        }
        index.edit(&edits)?;
        index.add(&plan.store.iter().cloned().collect::<Vec<_>>())?;
        index.write_tree()
    }

    fn mode_without_setup(&self, path: &RepoPath, tracked: &Entries) -> u32 {
        let is_executable = |file: &std::path::Path| {
            fs::metadata(file).is_ok_and(|found| platform::mode(&found) & 0o100 != 0)
        };
        let now = is_executable(&path.under(&self.root));
        match tracked.get(path) {
            Some(staged)
                if self
                    .prepared_copy(path)
                    .is_some_and(|copy| is_executable(&copy) == now) =>
            {
                staged.entry.mode
            }
            _ if now => Entry::EXECUTABLE,
            _ => Entry::FILE,
        }
    }

    fn gained_markers(&self, path: &RepoPath, before: Option<&Staged>) -> bool {
        let count = |content: &[u8]| {
            let lines_with = |marker: &str| {
                content
                    .lines()
                    .filter(|line| line.starts_with_str(marker))
                    .count()
            };
            if content.contains_str("<<<<<<< ") {
                lines_with("<<<<<<< ").min(lines_with(">>>>>>> "))
            } else {
                0
            }
        };
        let is_small_file = files::inspect(&self.root, path)
            .is_some_and(|found| found.is_file() && found.len() <= MAX_TEXT_BYTES);
        let now = if is_small_file {
            count(&fs::read(path.under(&self.root)).unwrap_or_default())
        } else {
            0
        };
        let earlier = || {
            before.and_then(|staged| {
                self.git
                    .call(["cat-file", "blob", &staged.entry.id])
                    .head(MAX_TEXT_BYTES as usize)
                    .ok()
            })
        };
        now > 0 && now > count(&earlier().unwrap_or_default())
    }
}
