//! The folder in the git directory from which a transition is finished, by us or by the next command.
//!
//! Moving HEAD is the one step that decides. Before it, the user's files are untouched and the
//! journal is thrown away. After it, only renames remain, and each can be repeated.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::transition::Transition;
use crate::error::At;
use crate::files::{self, Kind, Stamp};
use crate::read::TreeChange;
use crate::{Busy, Error, RepoPath, Result, Unsupported, Workspace};

const VERSION: u32 = 1;

/// The content of an `index.lock` of ours. Git's own hold an index.
const LOCK_TEXT: &str =
    "dshx is updating this repository. If it was killed, its next command here cleans up.\n";

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    version: u32,
    target: String,
    branch: Option<String>,
    pub(super) steps: Vec<Step>,
    mark: Option<(String, String)>,
}

impl Plan {
    pub(super) fn new(transition: &Transition, branch: Option<String>, steps: Vec<Step>) -> Self {
        let mark = transition.mark.clone();
        Self {
            version: VERSION,
            target: transition.target.to_string(),
            branch,
            steps,
            mark: mark.map(|(name, commit)| (name, commit.to_string())),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    path: Vec<u8>,
    action: Action,
    /// The file that was there when we checked it.
    found: Option<Stamp>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Remove,
    Write,
    MakeFolder,
}

impl Step {
    pub(super) fn new(root: &Path, change: &TreeChange) -> Self {
        let action = match &change.new {
            None => Action::Remove,
            Some(entry) if entry.is_submodule() => Action::MakeFolder,
            Some(_) => Action::Write,
        };
        Self {
            path: change.path.as_bytes().to_vec(),
            action,
            found: file_stamp(root, &change.path),
        }
    }

    /// Whether the path still holds what we checked.
    pub(super) fn is_due(&self, root: &Path) -> bool {
        file_stamp(root, &RepoPath::new(&self.path)) == self.found
    }
}

fn file_stamp(root: &Path, path: &RepoPath) -> Option<Stamp> {
    let mut stamp = files::stamp(&files::inspect(root, path).filter(|found| !found.is_dir())?);
    // The change time also moves when we replace another hard link to the same file.
    stamp[3] = 0;
    Some(stamp)
}

pub(super) struct Journal<'a> {
    workspace: &'a Workspace,
    folder: PathBuf,
}

impl Workspace {
    /// Finishes or clears away a transition whose process was killed.
    pub(crate) fn recover(&self) -> Result<()> {
        if Journal::of(self).folder.exists() {
            self.lock_and_recover()?;
        }
        Ok(())
    }

    pub(crate) fn lock_and_recover(&self) -> Result<File> {
        let lock = self.lock()?;
        Journal::of(self).settle(&lock)?;
        Ok(lock)
    }
}

impl<'a> Journal<'a> {
    fn of(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            folder: workspace.git_dir.join("dshx-journal"),
        }
    }

    /// Starts an empty journal, in a folder that a killed process's git cannot still be writing to.
    pub(super) fn begin(workspace: &'a Workspace) -> Result<Self> {
        let folder = Self::of(workspace)
            .folder
            .join(format!("{:x}", fastrand::u64(..)));
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(Self { workspace, folder })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn new_index(&self) -> PathBuf {
        self.folder.join("index")
    }

    pub(super) fn new_files(&self) -> PathBuf {
        self.folder.join("files")
    }

    pub(super) fn index_edits(&self) -> PathBuf {
        self.folder.join("index-edits")
    }

    fn plan_file(&self) -> PathBuf {
        self.folder.join("plan.json")
    }

    fn index_lock(&self) -> PathBuf {
        self.workspace.git_dir.join("index.lock")
    }

    pub(super) fn record(&self, plan: &Plan) -> Result<()> {
        files::write_whole(
            &self.plan_file(),
            serde_json::to_vec(plan)
                .map_err(Into::into)
                .at(&self.folder)?,
        )
    }

    /// Takes git's index lock. Another command gets a few seconds to give it up.
    pub(super) fn lock_index(&self) -> Result<()> {
        let (claim, lock) = (self.folder.join("claim"), self.index_lock());
        let deadline = Instant::now() + Duration::from_secs(5);
        while !self.holds_index_lock() {
            files::write(&claim, LOCK_TEXT)?;
            // A link appears with its content at once, so a lock of ours is always recognised.
            let taken = fs::hard_link(&claim, &lock)
                .or_else(|_| File::create_new(&lock).and_then(|_| fs::rename(&claim, &lock)));
            match taken {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(error).at(&lock);
                }
                Err(_) if Instant::now() > deadline => {
                    let reason = Busy::Locked(lock.clone());
                    return Err(Error::Busy { reason });
                }
                Err(_) => thread::sleep(Duration::from_millis(5)),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Whether another command has the index lock.
    pub(super) fn is_index_busy(&self) -> bool {
        self.index_lock().exists() && !self.holds_index_lock()
    }

    fn holds_index_lock(&self) -> bool {
        let lock = self.index_lock();
        fs::metadata(&lock).is_ok_and(|found| found.len() == LOCK_TEXT.len() as u64)
            && fs::read(&lock).is_ok_and(|text| text == LOCK_TEXT.as_bytes())
    }

    /// Completes each transition that moved HEAD, and removes all traces.
    pub(super) fn settle(&self, mutex: &File) -> Result<()> {
        let top = Self::of(self.workspace).folder;
        for (name, _) in files::children(&top, &RepoPath::default())? {
            Self {
                workspace: self.workspace,
                folder: name.under(&top),
            }
            .complete(mutex)?;
        }
        if self.holds_index_lock() {
            files::remove(&self.index_lock())?;
        }
        // A git of a killed process may still be writing here; then a later call removes it.
        files::remove(&top).ok();
        Ok(())
    }

    fn complete(&self, mutex: &File) -> Result<()> {
        let Some(plan) = self.read_plan()? else {
            return Ok(());
        };
        let workspace = self.workspace;
        // `git switch -c` ignores the index lock, but no command that changes files does.
        let moved = workspace
            .head()?
            .is_some_and(|head| head.as_str() == plan.target)
            && (self.holds_index_lock() || workspace.branch()? == plan.branch);
        let updated = if moved {
            self.install_index()
                .and_then(|()| self.install_files(&plan))
                .and_then(|()| self.install_mark(&plan, mutex))
        } else {
            Ok(())
        };
        if self.holds_index_lock() {
            if !moved {
                self.remove_ref_locks(&plan);
            }
            files::remove(&self.index_lock())?;
        }
        updated.map_err(|cause| Error::Unfinished(Box::new(cause)))?;
        files::remove(&self.plan_file())?;
        if moved {
            // Only saves later commands from reading the new files again.
            workspace
                .git()
                .call(["update-index", "-q", "--ignore-submodules", "--refresh"])
                .holding(mutex)
                .run()
                .ok();
        }
        Ok(())
    }

    fn read_plan(&self) -> Result<Option<Plan>> {
        let file = self.plan_file();
        let Some(json) = files::unless_absent(fs::read(&file)).at(&file)? else {
            return Ok(None);
        };
        let version = serde_json::from_slice::<serde_json::Value>(&json)
            .ok()
            .and_then(|plan| plan["version"].as_u64());
        if let Some(version) = version.filter(|&version| version > VERSION.into()) {
            let reason = Unsupported::NewerAdoption(version);
            return Err(Error::unsupported(&self.workspace.root, reason));
        }
        Ok(serde_json::from_slice(&json).ok())
    }

    fn install_index(&self) -> Result<()> {
        let new = self.new_index();
        if !new.exists() {
            return Ok(());
        }
        if self.holds_index_lock() {
            return fs::rename(&new, self.workspace.index_file()).at(&new);
        }
        // The user removed our lock after a kill, and may have staged other files since.
        let edits = files::content(&self.index_edits())?;
        self.workspace
            .git()
            .call(["update-index", "-z", "--index-info"])
            .input(edits)
            .run()?;
        files::remove(&new)
    }

    fn install_files(&self, plan: &Plan) -> Result<()> {
        let root = &self.workspace.root;
        let (removals, others): (Vec<_>, Vec<_>) = plan
            .steps
            .iter()
            .partition(|step| step.action == Action::Remove);
        for step in removals.into_iter().chain(others) {
            let path = RepoPath::new(&step.path);
            let target = path.under(root);
            // A file that the user changed after a kill is theirs.
            let is_blocked = path
                .parents()
                .any(|parent| files::kind(root, &parent).is_some_and(|kind| kind != Kind::Folder));
            if is_blocked || (file_stamp(root, &path).is_some() && !step.is_due(root)) {
                continue;
            }
            if step.action != Action::Write && file_stamp(root, &path).is_some() {
                fs::remove_file(&target).at(&target)?;
            }
            match step.action {
                Action::Remove => self.remove_empty_folders(&path),
                Action::MakeFolder => fs::create_dir_all(&target).at(&target)?,
                Action::Write if files::kind(&self.new_files(), &path).is_some() => {
                    put_in_place(&path.under(&self.new_files()), &target)?
                }
                Action::Write => {}
            }
        }
        Ok(())
    }

    fn install_mark(&self, plan: &Plan, mutex: &File) -> Result<()> {
        match &plan.mark {
            Some((name, commit)) => self.workspace.set_mark(name, commit, mutex),
            None => Ok(()),
        }
    }

    /// As git does, but never the folder that the user is in.
    fn remove_empty_folders(&self, path: &RepoPath) {
        let folders: Vec<_> = path.parents().chain([path.clone()]).collect();
        for folder in folders
            .iter()
            .rev()
            .filter(|folder| self.workspace.prefix.strip(folder).is_none())
        {
            fs::remove_dir(folder.under(&self.workspace.root)).ok();
        }
    }

    /// If `git update-ref` itself was killed, its locks are left: the branch's names our commit.
    fn remove_ref_locks(&self, plan: &Plan) {
        let head_lock = self.workspace.git_dir.join("HEAD.lock");
        let lock = match &plan.branch {
            Some(branch) => self
                .workspace
                .repository
                .path()
                .join(format!("refs/heads/{branch}.lock")),
            None => head_lock.clone(),
        };
        if fs::read(&lock).is_ok_and(|text| text.trim_ascii() == plan.target.as_bytes()) {
            fs::remove_file(&lock).ok();
            fs::remove_file(&head_lock).ok();
        }
    }
}

fn put_in_place(new: &Path, target: &Path) -> Result<()> {
    files::create_parent(target)?;
    remove_if_only_folders(target)?;
    match fs::rename(new, target) {
        // A linked worktree may be on another disk than its git directory.
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let near = target.with_file_name(".dshx-incoming");
            files::remove(&near)?;
            files::copy(new, &near).inspect_err(|_| drop(fs::remove_file(&near)))?;
            fs::rename(&near, target).at(target)?;
            files::remove(new)
        }
        other => other.at(target),
    }
}

fn remove_if_only_folders(path: &Path) -> Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|found| found.is_dir()) {
        for (child, _) in files::children(path, &RepoPath::default())? {
            remove_if_only_folders(&child.under(path))?;
        }
        fs::remove_dir(path).at(path)?;
    }
    Ok(())
}
