//! Where an agent or a check works: a tree, the user's ignored files, and the sandbox around them.

mod answer;
mod cargo;
mod conditions;
mod copies;
mod copy;
mod generated;
mod loans;
mod node;
mod python;
mod variation;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use dsh_evidence::record::{Notice, Procedure};
use dsh_sandbox::{Backend, Lack, Sandbox};
use dsh_worktree::{Base, FileTimes, Moment, RepoPath, Tree, Workspace};

pub(crate) use answer::{Answer, Hideouts};
pub(crate) use conditions::{Conditions, Era};
use loans::Loans;

use crate::error::{Error, Result};

/// What all the sites of one base share. It is fixed at the start, so that they are all alike.
pub(crate) struct Ground {
    pub base: Base,
    pub conditions: Arc<Conditions>,
    pub era: Era,
    /// What no run may reach, for a task that a known commit solves.
    pub answer: Option<Answer>,
    loans: Loans,
    /// The git directories that hold the user's history and the rivals' captures.
    repositories: Vec<PathBuf>,
}

/// A tree that is ready for commands.
pub(crate) struct Site {
    pub tree: Tree,
    pub sandbox: Sandbox,
    /// The top of the tree, as commands see it.
    pub root: PathBuf,
    /// The folder that commands start in, as they see it.
    pub folder: PathBuf,
    /// The copy-on-write folders in the tree, each with the folder that gets its changes.
    layers: Vec<(RepoPath, PathBuf)>,
}

impl Ground {
    pub fn new(
        mut base: Base,
        era: Era,
        conditions: Arc<Conditions>,
        procedure: &Procedure,
    ) -> Result<Self> {
        let loans = Loans::plan(&base, era, &conditions, procedure)?;
        base.set_file_times(if loans.has_shared_build_folder() {
            // Another checkout may have built there, from other code.
            FileTimes::New
        } else if era == Era::Checkout && !loans.is_empty() {
            FileTimes::OfCheckout
        } else {
            FileTimes::Any
        });
        if conditions.is_confined() {
            let shield = tempfile::tempdir_in(conditions.scratch.path()).map_err(Error::Lending)?;
            base.shield(&shield.keep())?;
        }
        let mut repositories = vec![base.repository().path().to_owned()];
        // A trial's base is a copy, and the git directory of a linked worktree lies outside it.
        if base.checkout().join(".git").is_file()
            && let Ok(workspace) = Workspace::open(base.checkout())
        {
            repositories.push(workspace.repository().path().to_owned());
        }
        repositories.retain(|path| !path.starts_with(base.checkout()));
        Ok(Self {
            base,
            conditions,
            era,
            answer: None,
            loans,
            repositories,
        })
    }

    /// Whether sites get any of the user's ignored files.
    pub fn has_loans(&self) -> bool {
        !self.loans.is_empty()
    }

    /// Says so if the runs lack ignored files that the user has. A fix is seen to pass without them.
    pub fn notice(&self) -> Option<Notice> {
        let may_matter = !self.loans.withheld.is_empty() && self.answer.is_none();
        may_matter.then_some(Notice::DependenciesOnly)
    }

    /// The ignored file of the user's that a check with this output failed for want of.
    pub fn missed_file(&self, output: &str) -> Option<&RepoPath> {
        generated::missed(output, &self.loans.withheld)
    }

    /// Builds a site around `tree`. With `may_mount`, and where mounts work, commands see the tree
    /// at the project's own path; otherwise it stays where it is, and gets copies.
    pub fn site(&self, tree: Tree, may_mount: bool) -> Result<Site> {
        let is_mounted =
            may_mount && self.conditions.backend.has_mounts() && self.base.checkout().is_dir();
        let root = if is_mounted {
            self.base.checkout().to_owned()
        } else {
            tree.root().to_owned()
        };
        let scratch = tree.scratch("sandbox")?;
        let mut site = Site {
            sandbox: Sandbox::new(self.conditions.backend.clone()),
            folder: self.base.prefix().under(&root),
            root,
            tree,
            layers: Vec::new(),
        };
        self.furnish(&mut site, &scratch).map_err(Error::Lending)?;
        Ok(site)
    }

    fn furnish(&self, site: &mut Site, scratch: &Path) -> io::Result<()> {
        let (conditions, is_mounted) = (&self.conditions, site.is_mounted());
        let sandbox = &mut site.sandbox;
        fs::create_dir_all(scratch)?;
        if conditions.is_confined() {
            sandbox.protect(&conditions.user);
            sandbox.hide(&conditions.dsh_home).hide(&conditions.store);
            sandbox.hide(self.base.checkout());
            let hideouts = self.answer.iter().flat_map(Answer::hideouts);
            for path in self.repositories.iter().chain(hideouts) {
                sandbox.hide(path);
            }
            sandbox.private_temp(&conditions.user, scratch)?;
            sandbox.lend_caches(&conditions.user, scratch, is_mounted)?;
            if node::writes_to_home(&self.base.prefix().under(site.tree.root())) {
                sandbox.lend_home(&conditions.user, scratch)?;
            }
        }
        if is_mounted {
            sandbox.mount(site.tree.root(), &site.root, true);
        } else {
            sandbox.allow_write(&site.root);
            sandbox.note_move(self.base.checkout(), &site.root);
        }
        for (source, at) in self.base.shielded_parts() {
            match sandbox.backend() {
                Backend::Bubblewrap { .. } => sandbox.mount(source, at, false),
                _ => sandbox.allow_read(source),
            };
        }
        sandbox.avoid_daemons(&conditions.user);
        self.loans.lend(self, site, scratch)?;

        let is_checkout = |path: &&PathBuf| is_mounted && **path == site.root;
        for path in conditions.allow_read.iter().filter(|it| !is_checkout(it)) {
            site.sandbox.allow_read(path);
        }
        for path in conditions.allow_write.iter().filter(|it| !is_checkout(it)) {
            site.sandbox.allow_write(path);
        }
        site.make_mount_points()
    }
}

impl Site {
    /// Whether commands see the tree at the project's own path.
    pub fn is_mounted(&self) -> bool {
        self.root != self.tree.root()
    }

    /// The files that commands have written since `moment`, each with where it really is.
    pub fn written_since(
        &self,
        moment: Moment,
        skip: &dyn Fn(&RepoPath) -> bool,
    ) -> Vec<(RepoPath, PathBuf)> {
        let tree = (RepoPath::default(), self.tree.root().to_owned());
        let mut written = Vec::new();
        for (top, folder) in std::iter::once(&tree).chain(&self.layers) {
            let is_skipped =
                |path: &RepoPath| path.name() == b".git" || skip(&top.join(path.as_bytes()));
            let changes = moment.changes_in(folder, &is_skipped).into_iter();
            let files = changes.filter(|(_, found)| found.is_file());
            written.extend(files.map(|(path, _)| (top.join(path.as_bytes()), path.under(folder))));
        }
        written
    }

    /// Made now, they count as prepared. Made by bubblewrap, they would pass for the agent's work.
    fn make_mount_points(&self) -> io::Result<()> {
        let mounts = [self.sandbox.readable(), self.sandbox.writable()].concat();
        for mount in mounts.iter().filter(|_| self.is_mounted()) {
            let Ok(relative) = mount.strip_prefix(&self.root) else {
                continue;
            };
            let point = self.tree.root().join(relative);
            if mount.is_dir() {
                fs::create_dir_all(point)?;
            } else if !point.exists() {
                fs::create_dir_all(point.parent().unwrap_or(&point))?;
                fs::write(point, "")?;
            }
        }
        Ok(())
    }
}

/// What a failed command's output says that the sandbox kept from it.
pub(crate) fn blame(sandbox: &Sandbox, output: &str) -> Option<Notice> {
    let text = |path: PathBuf| path.display().to_string();
    Some(match sandbox.blame(output)? {
        Lack::Read(path) => Notice::SandboxHid { path: text(path) },
        Lack::Write(path) => Notice::SandboxRefusedWrite {
            path: path.map(text),
        },
        _ => Notice::SandboxRefusedNetwork,
    })
}
