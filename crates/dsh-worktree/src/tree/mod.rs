//! One worktree, from checkout to release.
//!
//! The `.git` in it is the agent's. Our own commands use the user's git directory, with an index
//! that lies beside the tree, and so never read a setting that the agent could write.

mod agent_git;
mod apply;
mod capture;
mod copy;
mod left;
mod manifest;
mod prepared;
mod times;
mod unmix;
mod vary;

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

pub use agent_git::AgentCommit;
pub use capture::{Capture, Omission, OmissionReason};
pub use left::{Edits, LeftTree};
pub(crate) use left::{forget_work, is_uncaptured};
use manifest::{Delta, Manifest};
use prepared::Prepared;

use crate::error::At;
use crate::files::{Kind, Stamp};
use crate::git::Git;
use crate::index::Index;
use crate::live::Untracked;
use crate::pool::{Slot, TREE};
use crate::{Base, Moment, RepoPath, Result, Unsupported, files, platform};

/// A checkout of a [`Base`] with a private git directory, for one agent.
///
/// Call in this order: [`copy`](Tree::copy), run the setup, [`mark_prepared`](Tree::mark_prepared),
/// run the agent and end its processes, [`capture`](Tree::capture), and [`release`](Tree::release) or
/// [`keep`](Tree::keep). Dropping it releases it. To check a capture, [`apply`](Tree::apply) it to a new tree.
#[derive(Debug)]
pub struct Tree {
    slot: Slot,
    base: Base,
    git: Git,
    root: PathBuf,
    folder: PathBuf,
    checkout: Manifest,
    prepared: Option<Prepared>,
    /// The new files of an earlier capture, which no ignore rule keeps out of the next.
    carried: HashSet<RepoPath>,
    /// The agent's index as we wrote it.
    agent_index: Option<Stamp>,
    /// The commit that the agent's git began at, if that is not the base.
    agent_base: Option<crate::CommitId>,
    /// Whether the tree holds work that is in no capture.
    has_unsaved_work: bool,
    in_use: bool,
}

impl Tree {
    /// The top of the tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the agent starts: the same subfolder that the user is in.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The present. Whatever is written afterwards gets a later stamp than all that is there now.
    pub fn moment(&self) -> Result<Moment> {
        Moment::now(&self.beside("clock"))
    }

    /// Whether its disk has next to no room left. Always false on Windows.
    pub fn is_disk_full(&self) -> bool {
        platform::is_disk_full(&self.root)
    }

    /// Removes all that came after the checkout and returns the tree to its pool.
    ///
    /// A tree is kept instead, and its root returned, if it holds work that could not be captured.
    pub fn release(mut self) -> Result<Option<PathBuf>> {
        self.finish()
    }

    /// Leaves the tree where it is, until [`Pool::remove_kept`](crate::Pool::remove_kept).
    pub fn keep(mut self) -> Result<PathBuf> {
        self.has_unsaved_work = true;
        self.finish().map(|_| self.root.clone())
    }

    pub(crate) fn create(slot: Slot, base: &Base) -> Result<Self> {
        let mut tree = Self::new(slot, base);
        // Should the agent delete its `.git`, git stops here and finds no repository further up.
        files::write(
            &tree.slot.folder.join(".git"),
            "This folder is not a repository.\n",
        )?;
        tree.fill()?;
        tree.hand_over()
    }

    pub(crate) fn recycle(slot: Slot, base: &Base) -> Result<Self> {
        let mut tree = Self::new(slot, base);
        let earlier = Manifest::load(&tree.beside("manifest"))?;
        scrub(&tree.root, &earlier)?;
        tree.fill()?;
        // Other attributes can mean other bytes for files that git takes as unchanged.
        if !earlier.same_attributes(&tree.checkout) {
            files::remove(&tree.root)?;
            files::remove(&tree.beside("index"))?;
            tree.fill()?;
        }
        tree.hand_over()
    }

    fn new(slot: Slot, base: &Base) -> Self {
        let root = slot.folder.join(TREE);
        let git = base
            .origin
            .git()
            .work_tree(&root)
            .config("core.fileMode", &platform::HAS_MODES.to_string());
        Self {
            folder: base.origin.prefix.under(&root),
            base: base.clone(),
            slot,
            git,
            root,
            checkout: Manifest::default(),
            prepared: None,
            carried: HashSet::new(),
            agent_index: None,
            agent_base: None,
            has_unsaved_work: false,
            in_use: false,
        }
    }

    /// A file of ours next to the work tree.
    fn beside(&self, name: &str) -> PathBuf {
        self.slot.folder.join(name)
    }

    /// A free path beside the tree for the files of one use, which go at release.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        let path = self.beside("scratch").join(name);
        files::remove(&path)?;
        files::create_parent(&path)?;
        Ok(path)
    }

    fn fill(&mut self) -> Result<()> {
        fs::create_dir_all(&self.root).at(&self.root)?;
        let index = Index::at(&self.git, self.beside("index")).settled();
        index
            .call(["read-tree", "--reset", "-u", self.base.commit.as_str()])?
            .foreground()
            .run()?;
        self.checkout = Manifest::scan(&self.root, HashSet::new())?;
        Ok(())
    }

    fn hand_over(mut self) -> Result<Self> {
        self.set_times()?;
        self.checkout.save(&self.beside("manifest"))?;
        self.create_agent_git()?;
        let prefix = &self.base.origin.prefix;
        // In another commit, the user's folder may be a link to anywhere.
        if prefix
            .parents()
            .chain([prefix.clone()])
            .any(|step| self.checkout.has_file(&step))
        {
            return Err(crate::Error::unsupported(
                &prefix.to_path(),
                Unsupported::NotInBase,
            ));
        }
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        self.moment()?;
        self.in_use = true;
        Ok(self)
    }

    /// What the tree held when the agent started.
    fn start(&self) -> &Manifest {
        self.prepared
            .as_ref()
            .map_or(&self.checkout, |prepared| &prepared.manifest)
    }

    /// A folder with these files as the base has them.
    fn base_files(&self, paths: &[RepoPath]) -> Result<PathBuf> {
        let folder = self.scratch("base")?;
        Index::at(&self.git, self.beside("index")).extract(paths, &folder)?;
        Ok(folder)
    }

    /// Sorts the new files and folders of `delta` by the ignore rules.
    fn sort_added(&self, delta: &Delta) -> Result<Untracked> {
        let make_readable = |path: &RepoPath, found: &Metadata| {
            platform::grant_access(&path.under(&self.root), found).ok();
            if found.is_dir() {
                for name in RULE_FILES {
                    self.drop_if_special(&path.join(name));
                }
            }
            false
        };
        for (path, _) in delta
            .added
            .iter()
            .chain(&delta.touched)
            .filter(|(path, _)| RULE_FILES.contains(&path.name()))
        {
            self.drop_if_special(path);
        }
        Untracked::walk(&self.git, delta.added.clone(), &make_readable)
    }

    /// Git would wait for ever on a pipe that has the name of a rule file.
    fn drop_if_special(&self, path: &RepoPath) {
        if files::kind(&self.root, path) == Some(Kind::Special) {
            files::remove(&path.under(&self.root)).ok();
        }
    }

    fn finish(&mut self) -> Result<Option<PathBuf>> {
        if !std::mem::take(&mut self.in_use) {
            return Ok(None);
        }
        let cleared = files::remove(&self.beside("scratch"));
        if self.has_unsaved_work && self.root.is_dir() {
            self.unshield();
            self.slot.keep()?;
            return Ok(Some(self.root.clone()));
        }
        let pooled = cleared
            .and_then(|()| scrub(&self.root, &self.checkout))
            .and_then(|()| self.scrub_slot());
        if pooled
            .and_then(|()| self.slot.make_idle(&self.base.origin.pool_key()))
            .is_err()
        {
            files::remove(&self.slot.folder)?;
        }
        Ok(None)
    }

    /// An agent that is not confined may have written to `..`.
    fn scrub_slot(&self) -> Result<()> {
        for (name, _) in files::children(&self.slot.folder, &RepoPath::default())? {
            if ![TREE, ".git", "index", "manifest", "clock"]
                .iter()
                .any(|ours| ours.as_bytes() == name.as_bytes())
            {
                files::remove(&name.under(&self.slot.folder))?;
            }
        }
        Ok(())
    }
}

const RULE_FILES: [&[u8]; 2] = [b".gitignore", b".gitattributes"];

/// Leaves only files that are untouched since `manifest`. The next checkout writes the others.
fn scrub(root: &Path, manifest: &Manifest) -> Result<()> {
    let delta = manifest.compare(root)?;
    for (path, _) in delta.added.iter().chain(&delta.touched) {
        files::remove(&path.under(root))?;
    }
    files::remove(&root.join(".git"))
}

impl Drop for Tree {
    fn drop(&mut self) {
        if !is_uncaptured(&self.slot.folder) {
            self.finish().ok();
        }
    }
}
