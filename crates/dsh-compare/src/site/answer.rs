//! The commit that solved a task, and keeping every copy of it from the runs.
//!
//! A tree has the objects of its base alone, and its sandbox hides the checkout, the store and all
//! build output. What is left are the other folders that git knows, installed copies of the
//! project, and the caches of the user's tools.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use dsh_evidence::record::Procedure;
use dsh_words::SuiteFact;
use dsh_worktree::{Base, CommitId, Globs, RepoPath, Workspace};

use super::copies::{self, Copies, View};
use super::copy::Copier;
use super::{Conditions, Era, Ground, Site};
use crate::error::{Error, Result};
use crate::project::{Packages, added_lines, read_text};
use crate::runner::CommitFiles;

/// Caches that keep later code in a form that has no name to look for: each with the variable that
/// moves it, and its usual place in the home folder.
const CACHES: [(&str, &str); 15] = [
    ("GOCACHE", ".cache/go-build"),
    ("CCACHE_DIR", ".ccache"),
    ("CCACHE_DIR", ".cache/ccache"),
    ("SCCACHE_DIR", ".cache/sccache"),
    ("", ".gradle/caches/build-cache-1"),
    ("PIP_CACHE_DIR", ".cache/pip"),
    ("UV_CACHE_DIR", ".cache/uv"),
    ("", ".cache/pypoetry/artifacts"),
    ("", ".cache/pypoetry/cache"),
    ("PYTHONPYCACHEPREFIX", ""),
    ("npm_config_cache", ".npm"),
    ("NPM_CONFIG_CACHE", ""),
    ("YARN_CACHE_FOLDER", ".cache/yarn"),
    ("npm_config_store_dir", ".local/share/pnpm/store"),
    ("BUN_INSTALL_CACHE_DIR", ".bun/install/cache"),
];

/// Variables that move a folder above some of those, and its usual place.
const MOVED_ABOVE: [(&str, &str); 5] = [
    ("XDG_CACHE_HOME", ".cache/"),
    ("XDG_DATA_HOME", ".local/share/"),
    ("GRADLE_USER_HOME", ".gradle/"),
    ("POETRY_CACHE_DIR", ".cache/pypoetry/"),
    ("PNPM_HOME", ".local/share/pnpm/"),
];

/// Where the fixes of all tasks are on this machine.
pub(crate) struct Hideouts {
    paths: Vec<PathBuf>,
    search: copies::Search,
}

impl Hideouts {
    /// `files` are others to hide, such as the suite.
    pub fn find(folder: &Path, files: Vec<PathBuf>, conditions: &Conditions) -> Result<Arc<Self>> {
        // A trial can be resumed after its project has gone.
        let workspace = Workspace::open(folder).ok();
        let copies = workspace.map(|it| it.known_copies()).transpose()?;
        let mut paths = copies.unwrap_or_default();
        // Of a home folder under git, only the history can be hidden.
        for path in &mut paths {
            if conditions
                .user
                .home()
                .is_some_and(|it| it.starts_with(&path))
            {
                path.push(".git");
            }
        }
        paths.extend(files);
        let search = copies::Search::default();
        Ok(Arc::new(Self { paths, search }))
    }

    /// The folders and files.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }
}

/// What is known of a task's solution.
pub(crate) struct Answer {
    /// The frozen commit that solves it.
    pub fix: CommitId,
    /// The paths that the check takes from it.
    pub hidden: Vec<RepoPath>,
    /// How many of the fix's tests are examples in its documentation, which a run need not write.
    pub examples: u64,
    /// The other files that it changes.
    changed: Vec<String>,
    hideouts: Vec<PathBuf>,
    copies: Copies,
}

impl Answer {
    pub(super) fn hideouts(&self) -> &[PathBuf] {
        &self.hideouts
    }
}

impl Ground {
    /// The ground of a task that `fix` solves. Whatever is checked out, its base is in the past.
    pub fn with_answer(
        base: Base,
        (fix, hidden): (CommitId, &[String]),
        hideouts: &Hideouts,
        conditions: Arc<Conditions>,
        procedure: &Procedure,
    ) -> Result<Self> {
        let mut ground = Self::new(base, Era::Past, conditions, procedure)?;
        let base = &ground.base;
        let before = CommitFiles::of(base.repository(), base.commit())?;
        let after = CommitFiles::of(base.repository(), &fix)?;
        let names: HashSet<_> = hidden.iter().collect();
        let is_hidden = |path: &&RepoPath| names.contains(&path.to_string());
        let deleted = before.stored.paths().filter(|path| !after.stored.has(path));
        let paths = after.stored.paths().chain(deleted).filter(is_hidden);
        let mut changed = after.changed_from(&before);
        changed.retain(|path| !names.contains(path));

        let texts =
            |path: &String| [&before, &after].map(|it| read_text(it, path).unwrap_or_default());
        let examples = changed.iter().map(|path| {
            let [old, new] = texts(path);
            examples_in(path, &added_lines(&old, &new))
        });
        let packages = Packages::of(&after, &changed, &base.prefix().to_string());
        let mut hideouts_outside = hideouts.paths.clone();
        hideouts_outside.retain(|path| !path.starts_with(base.checkout()));
        ground.answer = Some(Answer {
            fix,
            hidden: paths.cloned().collect(),
            examples: examples.sum(),
            copies: hideouts
                .search
                .find(&ground, packages, &changed, &before, &after),
            changed,
            hideouts: hideouts_outside,
        });
        Ok(ground)
    }

    /// Refuses conditions under which a run could simply read the fix.
    pub fn require_secrecy(&self, procedure: &Procedure) -> Result<()> {
        let Some(answer) = self.answer.as_ref().filter(|_| !procedure.force) else {
            return Ok(());
        };
        let (conditions, checkout) = (&self.conditions, self.base.checkout());
        if !conditions.is_confined() {
            return Err(Error::refused(SuiteFact::NeedsSandbox));
        }
        if conditions.has_online_agent && !conditions.insists_on_network() {
            return Err(Error::refused(SuiteFact::AgentKeepsNetwork));
        }
        let hidden = answer.hidden.iter().map(ToString::to_string);
        let files: Vec<_> = hidden.chain(answer.changed.iter().cloned()).collect();
        let histories = [checkout.join(".git"), conditions.store.clone()];
        let shows_fix = |allowed: &&PathBuf| {
            let is_inside = allowed.starts_with(checkout);
            let is_file_of_fix = |it: &String| checkout.join(it).starts_with(allowed);
            let is_elsewhere =
                |it: &PathBuf| *allowed == it || allowed.starts_with(it.join(".git"));
            histories.iter().any(|it| allowed.starts_with(it))
                || answer.hideouts.iter().any(is_elsewhere)
                || is_inside && files.iter().any(is_file_of_fix)
        };
        let allowed = [
            &conditions.allow_read,
            &conditions.allow_write,
            &conditions.allowed_to_some,
        ];
        if let Some(path) = allowed.into_iter().flatten().find(shows_fix) {
            let path = path.display().to_string();
            return Err(Error::refused(SuiteFact::AllowsTheFix { path }));
        }
        let (copied, folder) = (Globs::new(&procedure.copy)?, self.base.prefix().to_string());
        let stored = self.base.repository().files(self.base.commit())?;
        let is_copied =
            |it: &&String| copied.matches(it, &folder) && !stored.has(&it.as_str().into());
        match files.iter().find(is_copied) {
            Some(path) => Err(Error::refused(SuiteFact::CopiesTheFix {
                path: path.clone(),
            })),
            None => Ok(()),
        }
    }

    /// Covers the installed copies of the project, and puts the tree in their place. It comes after
    /// the setup, which may install more.
    pub fn seal(&self, site: &mut Site) -> Result<()> {
        let Some(answer) = &self.answer else {
            return Ok(());
        };
        let found = answer.copies.in_site(self, site);
        if !found.python_roots.is_empty() {
            let inherited = site
                .sandbox
                .variables()
                .find(|(name, _)| *name == "PYTHONPATH");
            let inherited =
                inherited.map_or(self.conditions.user.variable("PYTHONPATH"), |it| it.1);
            let roots = found.python_roots.iter().map(|root| site.root.join(root));
            let joined =
                env::join_paths(roots.chain(inherited.into_iter().flat_map(env::split_paths)));
            let joined = joined.map_err(|error| Error::Lending(io::Error::other(error)))?;
            site.sandbox.set_variable("PYTHONPATH", Some(&joined));
        }
        cover(site, found.paths, "copies")
    }

    /// The same, and empties the caches that a check needs to be quick.
    pub fn seal_for_agent(&self, site: &mut Site) -> Result<()> {
        if self.answer.is_none() {
            return Ok(());
        }
        self.seal(site)?;
        let user = &self.conditions.user;
        let mut caches = Vec::new();
        for (variable, usual) in CACHES {
            for (variable, above) in MOVED_ABOVE {
                let moved = user.paths(variable).pop().zip(usual.strip_prefix(above));
                caches.extend(moved.map(|(folder, name)| folder.join(name)));
            }
            caches.extend(
                user.home()
                    .filter(|_| !usual.is_empty())
                    .map(|it| it.join(usual)),
            );
            caches.extend(user.paths(variable));
        }
        let real = caches.iter().filter_map(|it| dunce::canonicalize(it).ok());
        let bundled = [&site.root, &site.folder].map(|it| it.join("node_modules/.vite"));
        let caches = real.chain(bundled).filter(|it| !site.root.starts_with(it));
        let caches = caches.map(|path| (path, None)).collect();
        cover(site, caches, "caches")
    }
}

/// Shows at each path the folder that is given with it, or else nothing.
fn cover(site: &mut Site, paths: BTreeMap<PathBuf, Option<PathBuf>>, name: &str) -> Result<()> {
    let scratch = site.tree.scratch(name)?;
    let mut covered: Vec<PathBuf> = Vec::new();
    for (path, stand_in) in paths {
        let is_open = !covered.iter().any(|above| path.starts_with(above));
        let Some(real) = View(&site.sandbox).real(&path).filter(|_| is_open) else {
            continue;
        };
        let empty = scratch.join(covered.len().to_string());
        // A stand-in shows the tree's own folders again, with what was copied into them.
        let is_in_tree = real.starts_with(site.tree.root())
            && dunce::canonicalize(&real).is_ok_and(|it| it == real);
        if is_in_tree {
            let emptied = match (&stand_in, real.is_dir()) {
                (_, false) => fs::remove_file(&real),
                (Some(folder), true) if !site.is_mounted() => {
                    fs::remove_dir_all(&real).and_then(|()| Copier::link(folder, &real))
                }
                _ => fs::remove_dir_all(&real).and_then(|()| fs::create_dir(&real)),
            };
            emptied.map_err(Error::Lending)?;
        }
        match stand_in {
            _ if is_in_tree && (stand_in.is_none() || !site.is_mounted()) => &mut site.sandbox,
            _ if !site.is_mounted() => site.sandbox.hide(&path),
            Some(folder) => site.sandbox.mount(&folder, &path, false),
            None => {
                let made = match real.is_dir() {
                    true => fs::create_dir_all(&empty),
                    false => fs::create_dir_all(&scratch).and_then(|()| fs::write(&empty, "")),
                };
                made.map_err(Error::Lending)?;
                site.sandbox.mount(&empty, &path, real.is_dir())
            }
        };
        covered.push(path);
    }
    Ok(())
}

/// No fewer than the doctests that these new lines of a file add.
fn examples_in(path: &str, lines: &[&str]) -> u64 {
    let count = |mark: &str| lines.iter().filter(|line| line.contains(mark)).count() as u64;
    match path.rsplit('.').next() {
        Some("rs") => count("```").div_ceil(2),
        Some("py" | "rst" | "md" | "txt") => count(">>> "),
        _ => 0,
    }
}
