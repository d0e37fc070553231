//! A source, fixed for the length of a trial.
//!
//! The store is a bare repository that holds the captures. Each base has an object folder of its
//! own, and a tree borrows only that one, so it can reach no history and no other run's work.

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
const VERSION: u32 = 1;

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
                version: VERSION,
                root: workspace.root,
                prefix: workspace.prefix.as_bytes().to_str_lossy().into_owned(),
                git: true,
            }
        } else {
            git_dir::create(store, 40, &[git_dir::setting("core.autocrlf", "false")])?;
            Description {
                version: VERSION,
                root: dunce::canonicalize(source).at(source)?,
                prefix: String::new(),
                git: false,
            }
        };
        let json = serde_json::to_vec(&description)
            .map_err(|error| Error::unsupported(source, Unsupported::Other(error.to_string())))?;
        files::write_whole(&store.join(DESCRIPTION), json)?;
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
        let scratch = files::temp_dir_in(self.repository.path())?;
        let objects = scratch.path().join("objects");
        fs::create_dir_all(objects.join("pack")).at(&objects)?;
        let workspace = self
            .description
            .git
            .then(|| Workspace::locate(&self.source))
            .transpose()?;
        let git = match &workspace {
            Some(workspace) => {
                git_dir::borrow_objects(&objects, &workspace.repository.objects())?;
                workspace.git()
            }
            None => self.repository.git().work_tree(&self.description.root),
        };
        let git = git
            .env("GIT_OBJECT_DIRECTORY", &objects)
            .config("core.compression", "1");
        let file = scratch.path().join("index");
        let index = match (&workspace, rev) {
            (Some(workspace), Some(rev)) => {
                Index::of_tree(&git, file, workspace.resolve(rev)?.as_str())?
            }
            (Some(workspace), None) => Index::copy_of(&git, file, &workspace.index_file())?,
            (None, Some(_)) => {
                return Err(Error::NotARepository {
                    folder: self.source.clone(),
                });
            }
            (None, None) => Index::at(&git, file),
        };
        let mut left_out = if rev.is_none() {
            self.stage_files(&index)?
        } else {
            Vec::new()
        };
        left_out.extend(self.drop_tracked_dependencies(&index)?);
        left_out.sort();
        left_out.dedup();
        refuse_leaving_links(&git, &index.entries()?)?;

        const EPOCH: &str = "2000-01-01T00:00:00Z";
        let dated = as_dshx(git.clone())
            .env("GIT_AUTHOR_DATE", EPOCH)
            .env("GIT_COMMITTER_DATE", EPOCH);
        let commit = dated
            .call([
                "commit-tree",
                "--no-gpg-sign",
                "-m",
                "Base",
                &index.write_tree()?,
            ])
            .line()?
            .parse()?;
        self.store(&git, &commit, scratch.path())?;
        Ok(Base {
            left_out,
            ..self.base(&commit)?
        })
    }

    /// A base that [`Frozen::freeze`] stored earlier.
    pub fn base(&self, commit: &CommitId) -> Result<Base> {
        let objects = self.objects_of(commit);
        if !objects.is_dir() {
            return Err(Error::UnknownRevision {
                rev: commit.to_string(),
            });
        }
        let origin = Origin {
            repository: self.repository.clone(),
            git_dir: self.repository.path().to_owned(),
            root: self.description.root.clone(),
            prefix: RepoPath::from(&*self.description.prefix),
            settings: git_dir::conversion_settings(&self.repository.git())?,
            tree_settings: git_dir::settings_for_trees(&self.repository.git())?,
            objects,
            refs: Vec::new(),
        };
        Ok(Base::new(commit.clone(), origin))
    }

    fn objects_of(&self, commit: &CommitId) -> PathBuf {
        self.repository.path().join("bases").join(commit.as_str())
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
        let folders = tops.iter().flat_map(|top| {
            ["node_modules", ".pnpm-store", ".venv"].map(|name| top.join(name.as_bytes()))
        });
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

    fn store(&self, git: &Git, commit: &CommitId, scratch: &Path) -> Result<()> {
        let target = self.objects_of(commit);
        if !target.is_dir() {
            let packed = scratch.join("packed");
            let pack = packed.join("pack/pack");
            files::create_parent(&pack)?;
            git.call(["pack-objects", "-q", "--revs", "--window=0"])
                .arg(pack)
                .input(format!("{commit}\n"))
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
