//! A source, fixed for the length of a trial.
//!
//! The store is a bare repository that holds the captures. Each base has an object folder of its
//! own, and a tree borrows only that one, so it can reach no history and no other run's work.
//! The bases of a suite are shared instead.

mod shared;

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::base::Origin;
use crate::error::At;
use crate::exclusions::{is_dependency_folder, is_likely_secret, refuse_home};
use crate::git::Git;
use crate::index::{Entry, Index, Staged};
use crate::live::{self, Untracked};
use crate::repository::as_dshx;
use crate::{
    Base, CommitId, Error, RepoPath, Repository, Result, Unsupported, Workspace, files, git_dir,
    git_version, platform, read,
};

const DESCRIPTION: &str = "source.json";
/// A store is at version 1 until it gets shared bases.
const VERSION: u32 = 2;
const DEPENDENCY_FOLDERS: [&str; 3] = ["node_modules", ".pnpm-store", ".venv"];

/// A self-contained copy of a project, git or not, and the captures made from it.
#[derive(Clone, Debug)]
pub struct Frozen {
    repository: Repository,
    source: PathBuf,
    description: Description,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Description {
    version: u32,
    root: PathBuf,
    prefix: String,
    git: bool,
    /// The commits of the source that were frozen into the shared pack, and what they became.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    shared: BTreeMap<String, String>,
}

impl Description {
    fn save(&self, store: &Path) -> Result<()> {
        let unstorable = |error: serde_json::Error| {
            Error::unsupported(&self.root, Unsupported::Other(error.to_string()))
        };
        let json = serde_json::to_vec(self).map_err(unstorable)?;
        files::write_whole(&store.join(DESCRIPTION), json)
    }
}

/// Git on the source, with new objects going to a scratch folder.
struct Staging {
    scratch: tempfile::TempDir,
    git: Git,
}

impl Staging {
    fn index_file(&self) -> PathBuf {
        self.scratch.path().join("index")
    }

    fn commit(&self, tree: &str) -> Result<CommitId> {
        const EPOCH: &str = "2000-01-01T00:00:00Z";
        let dated = as_dshx(self.git.clone())
            .env("GIT_AUTHOR_DATE", EPOCH)
            .env("GIT_COMMITTER_DATE", EPOCH);
        let commit = dated.call(["commit-tree", "--no-gpg-sign", "-m", "Base", tree]);
        commit.line()?.parse()
    }
}

impl Frozen {
    /// Makes an empty store for `source` in the folder `store`. Nothing is written to `source`,
    /// now or later.
    pub fn create(source: &Path, store: &Path) -> Result<Self> {
        git_version()?;
        let workspace = match Workspace::locate(source) {
            Ok(workspace) => Some(workspace),
            Err(Error::NotARepository { folder }) => refuse_home(&folder).map(|()| None)?,
            Err(error) => return Err(error),
        };
        platform::create_private_dir(store).at(store)?;
        let description = if let Some(workspace) = workspace {
            let common = workspace.repository.path();
            let mut settings = git_dir::conversion_settings(&workspace.git())?;
            settings.retain(|(key, _)| !key.starts_with("core.sparse"));
            settings.push(git_dir::lfs_storage(common, &settings));
            git_dir::create(store, workspace.id_length()?, &settings)?;
            git_dir::inherit(common, store, &["info/attributes", "info/exclude"])?;
            git_dir::share_filter_keys(common, store)?;
            Description {
                version: 1,
                root: workspace.root,
                prefix: workspace.prefix.as_bytes().to_str_lossy().into_owned(),
                git: true,
                shared: BTreeMap::new(),
            }
        } else {
            git_dir::create(store, 40, &[git_dir::setting("core.autocrlf", "false")])?;
            Description {
                version: 1,
                root: dunce::canonicalize(source).at(source)?,
                prefix: String::new(),
                git: false,
                shared: BTreeMap::new(),
            }
        };
        description.save(store)?;
        Self::open(store)
    }

    /// Opens a store made earlier. Its bases need the source no more, except for LFS files.
    pub fn open(store: &Path) -> Result<Self> {
        let file = store.join(DESCRIPTION);
        let damaged = |error: serde_json::Error| {
            Error::unsupported(
                store,
                Unsupported::Other(format!("{DESCRIPTION} is damaged: {error}")),
            )
        };
        let json: serde_json::Value =
            serde_json::from_slice(&fs::read(&file).at(&file)?).map_err(damaged)?;
        if let Some(version) = json["version"]
            .as_u64()
            .filter(|&version| version > VERSION.into())
        {
            return Err(Error::unsupported(store, Unsupported::NewerFormat(version)));
        }
        let description: Description = serde_json::from_value(json).map_err(damaged)?;
        let source = RepoPath::from(&*description.prefix).under(&description.root);
        Ok(Self {
            repository: Repository::open(store)?,
            source,
            description,
        })
    }

    /// The same store, for a source whose top is now at `root`.
    #[must_use]
    pub fn moved_to(mut self, root: &Path) -> Self {
        self.source = RepoPath::from(&*self.description.prefix).under(root);
        self.description.root = root.to_owned();
        self
    }

    /// The folder that this store was made for.
    pub fn source(&self) -> &Path {
        &self.source
    }

    /// The top of the source: its repository's root, or the folder itself without git.
    pub fn root(&self) -> &Path {
        &self.description.root
    }

    /// The way from [`Frozen::root`] to [`Frozen::source`], with `/` between its names.
    pub fn prefix(&self) -> &str {
        &self.description.prefix
    }

    /// Where the bases and captures are stored.
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// Stores the source's files as they are now, or as they are in the revision `rev`.
    ///
    /// The base is a commit without parents whose id depends on the files alone. Ignored files and
    /// dependency folders are left out.
    ///
    /// # Errors
    /// [`Error::LinksLeave`] names symbolic links that lead out of the tree.
    pub fn freeze(&self, rev: Option<&str>) -> Result<Base> {
        let workspace = self
            .description
            .git
            .then(|| Workspace::locate(&self.source))
            .transpose()?;
        let staging = self.staging(workspace.as_ref())?;
        let (git, file) = (&staging.git, staging.index_file());
        let index = match (&workspace, rev) {
            (Some(workspace), Some(rev)) => {
                Index::of_tree(git, file, workspace.resolve(rev)?.as_str())?
            }
            (Some(workspace), None) => Index::copy_of(git, file, &workspace.index_file())?,
            (None, Some(_)) => {
                return Err(Error::NotARepository {
                    folder: self.source.clone(),
                });
            }
            (None, None) => Index::at(git, file),
        };
        let mut left_out = if rev.is_none() {
            self.stage_files(&index)?
        } else {
            Vec::new()
        };
        let (commit, dependencies) = self.commit_index(&staging, &index)?;
        left_out.extend(dependencies);
        left_out.sort();
        left_out.dedup();
        let list = format!("{commit}\n");
        self.store(&staging, commit.as_str(), &list, &["--window=0"])?;
        Ok(Base {
            left_out,
            ..self.base(&commit)?
        })
    }

    /// A base that was stored earlier.
    pub fn base(&self, commit: &CommitId) -> Result<Base> {
        let objects = Some(self.objects_of(commit.as_str())).filter(|it| it.is_dir());
        let mut shared = self.description.shared.values();
        if objects.is_none() && !shared.any(|it| it == commit.as_str()) {
            return Err(Error::UnknownRevision {
                rev: commit.to_string(),
            });
        }
        Ok(Base::new(commit.clone(), self.origin(objects)?))
    }

    fn origin(&self, objects: Option<PathBuf>) -> Result<Origin> {
        Ok(Origin {
            repository: self.repository.clone(),
            git_dir: self.repository.path().to_owned(),
            root: self.description.root.clone(),
            prefix: RepoPath::from(&*self.description.prefix),
            settings: git_dir::conversion_settings(&self.repository.git())?,
            tree_settings: git_dir::settings_for_trees(&self.repository.git())?,
            objects,
            refs: Vec::new(),
        })
    }

    fn objects_of(&self, name: &str) -> PathBuf {
        self.repository.path().join("bases").join(name)
    }

    fn staging(&self, workspace: Option<&Workspace>) -> Result<Staging> {
        let scratch = files::temp_dir_in(self.repository.path())?;
        let objects = scratch.path().join("objects");
        fs::create_dir_all(objects.join("pack")).at(&objects)?;
        let git = match workspace {
            Some(workspace) => {
                git_dir::borrow_objects(&objects, &workspace.repository.objects())?;
                workspace.git()
            }
            None => self.repository.git().work_tree(&self.description.root),
        };
        let git = git
            .env("GIT_OBJECT_DIRECTORY", &objects)
            .config("core.compression", "1");
        Ok(Staging { scratch, git })
    }

    /// The base with the files of `index`, and the dependency folders that were left out of it.
    fn commit_index(&self, staging: &Staging, index: &Index) -> Result<(CommitId, Vec<RepoPath>)> {
        let dependencies = self.drop_tracked_dependencies(index)?;
        refuse_leaving_links(&staging.git, &index.entries()?)?;
        Ok((staging.commit(&index.write_tree()?)?, dependencies))
    }

    fn stage_files(&self, index: &Index) -> Result<Vec<RepoPath>> {
        let root = &self.description.root;
        let leave_out = |path: &RepoPath, found: &Metadata| {
            !found.is_file()
                && (is_dependency_folder(root, path) || path.under(root) == self.repository.path())
        };
        live::reveal_hidden_edits(index)?;
        let mut left_out = live::stage_all(index, &|path, found| {
            leave_out(path, found) || is_likely_secret(root, path)
        })?;
        // The files of a checked-out submodule are part of what the user works with.
        for (path, _) in index
            .entries()?
            .into_iter()
            .filter(|(_, staged)| staged.entry.is_submodule())
        {
            let inside = Untracked::walk(index.git(), files::children(root, &path)?, &leave_out)?;
            if !inside.files.is_empty() {
                index.update(&[path], &["--force-remove"])?;
                index.add(&inside.paths())?;
                left_out.extend(inside.left_out);
            }
        }
        Ok(left_out)
    }

    /// Only at the top: a tracked `node_modules` deeper down is usually a test fixture.
    fn drop_tracked_dependencies(&self, index: &Index) -> Result<Vec<RepoPath>> {
        let tops = [
            RepoPath::default(),
            RepoPath::from(&*self.description.prefix),
        ];
        let folders = tops
            .iter()
            .flat_map(|top| DEPENDENCY_FOLDERS.map(|name| top.join(name.as_bytes())));
        let entries = index.entries()?;
        let mut dropped = Vec::new();
        for folder in folders {
            let inside: Vec<_> = entries
                .keys()
                .filter(|path| path.strip(&folder).is_some())
                .cloned()
                .collect();
            if !inside.is_empty() {
                index.update(&inside, &["--force-remove"])?;
                dropped.push(folder);
            }
        }
        Ok(dropped)
    }

    /// Packs `commits`, one on each line, into the object folder `name`.
    fn store(&self, staging: &Staging, name: &str, commits: &str, options: &[&str]) -> Result<()> {
        let target = self.objects_of(name);
        if !target.is_dir() {
            let packed = staging.scratch.path().join("packed");
            let pack = packed.join("pack/pack");
            files::create_parent(&pack)?;
            staging
                .git
                .call(["pack-objects", "-q", "--revs"])
                .args(options)
                .arg(pack)
                .input(commits)
                .foreground()
                .run()?;
            files::create_parent(&target)?;
            fs::rename(&packed, &target).at(&target)?;
        }
        let bases = files::children(self.repository.path(), &"bases".into())?;
        let alternates: String = bases
            .iter()
            .map(|(path, _)| format!("../{path}\n"))
            .collect();
        files::write_whole(
            &self.repository.objects().join("info/alternates"),
            alternates,
        )
    }
}

fn refuse_leaving_links(git: &Git, entries: &BTreeMap<RepoPath, Staged>) -> Result<()> {
    let links: Vec<_> = entries
        .iter()
        .filter(|(_, staged)| staged.entry.mode == Entry::LINK)
        .collect();
    let targets = read::small_blobs(
        git,
        links.iter().map(|(_, staged)| staged.entry.id.as_str()),
    )?;
    let targets: HashMap<&[u8], Vec<u8>> = links
        .iter()
        .map(|(path, _)| path.as_bytes())
        .zip(targets)
        .collect();
    let paths: Vec<_> = links
        .into_iter()
        .map(|(path, _)| path)
        .filter(|path| leaves(path, &targets))
        .cloned()
        .collect();
    if paths.is_empty() {
        Ok(())
    } else {
        Err(Error::LinksLeave { paths })
    }
}

/// Resolves a link as the system would, through the other links.
fn leaves(link: &RepoPath, targets: &HashMap<&[u8], Vec<u8>>) -> bool {
    const MAX_HOPS: usize = 40;
    let mut pending: Vec<&[u8]> = link.as_bytes().rsplit_str("/").collect();
    let mut place: Vec<&[u8]> = Vec::new();
    let mut hops = 0;
    while let Some(part) = pending.pop().filter(|_| hops <= MAX_HOPS) {
        match part {
            b"" | b"." => {}
            b".." if place.is_empty() => return true,
            b".." => drop(place.pop()),
            name => {
                place.push(name);
                if let Some(target) = targets.get(place.join(&b'/').as_slice()) {
                    if target.to_path_lossy().has_root() {
                        return true;
                    }
                    place.pop();
                    pending.extend(target.rsplit_str("/"));
                    hops += 1;
                }
            }
        }
    }
    false
}
