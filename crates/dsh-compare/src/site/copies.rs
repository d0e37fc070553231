//! Installed copies of the project. A later release holds the fix, and would pass the hidden tests.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use dsh_sandbox::{Sandbox, User};
use parking_lot::Mutex;

use super::python::{ask_python, children, editable_sources, package_folders};
use super::{Ground, Site};
use crate::project::{Files, Packages, added_lines, read_text};

/// The share of a fixed file's lines that a namesake must have to count as a copy of it.
const RESEMBLANCE: f64 = 0.6;
/// Shorter lines, such as `}` or `else:`, are in every file.
const TELLING_LINE_BYTES: usize = 8;

/// The files in a folder, by name, each with its size.
type Listing = HashMap<OsString, Vec<(PathBuf, u64)>>;

/// What is looked up once for all tasks.
#[derive(Default)]
pub(super) struct Search {
    pythons: OnceLock<Vec<PathBuf>>,
    lent: Mutex<HashMap<PathBuf, Listing>>,
}

/// The copies of one fix.
pub(super) struct Copies {
    packages: Packages,
    /// Those that are the same for every site, named as the user sees them.
    known: Vec<PathBuf>,
    /// Where Python may find a package.
    python_folders: Vec<PathBuf>,
    changed: Vec<String>,
}

/// The copies that one site can see.
#[derive(Default)]
pub(super) struct Found {
    /// Each with the folder of the tree that takes its place, if one must.
    pub paths: BTreeMap<PathBuf, Option<PathBuf>>,
    /// The folders of the tree that go first on Python's path.
    pub python_roots: BTreeSet<String>,
}

impl Search {
    pub fn find(
        &self,
        ground: &Ground,
        packages: Packages,
        changed: &[String],
        before: &dyn Files,
        after: &dyn Files,
    ) -> Copies {
        let lock = ["", &ground.base.prefix().to_string()].map(|folder| {
            read_text(
                before,
                format!("{folder}/Cargo.lock").trim_start_matches('/'),
            )
        });
        let mut known = in_stores(
            &packages,
            &ground.conditions.user,
            &lock.map(Option::unwrap_or_default).concat(),
        );
        for path in changed {
            known.extend(self.by_content(ground, path, before, after));
        }
        let mut python_folders = Vec::new();
        if !packages.python.is_empty() {
            python_folders.extend_from_slice(self.pythons.get_or_init(|| machine_pythons(ground)));
            python_folders.extend_from_slice(ground.loans.python_folders());
            // An editable install may lead to another clone.
            let editable = python_folders
                .iter()
                .flat_map(|it| editable_sources(it, "/".as_ref()));
            let mut others: Vec<_> = editable
                .chain(ground.conditions.user.paths("PYTHONPATH"))
                .collect();
            others.retain(|folder| !folder.starts_with(ground.base.checkout()));
            known.extend(
                others
                    .iter()
                    .filter_map(|it| clone_at(it, &packages, ground)),
            );
            python_folders.extend(others);
        }
        Copies {
            packages,
            known,
            python_folders,
            changed: changed.to_vec(),
        }
    }

    /// The lent files that look like `path` after the fix, whatever package they are in.
    fn by_content(
        &self,
        ground: &Ground,
        path: &str,
        before: &dyn Files,
        after: &dyn Files,
    ) -> Vec<PathBuf> {
        let [old, new] = [before, after].map(|it| read_text(it, path).unwrap_or_default());
        let (added, all) = (telling(added_lines(&old, &new)), telling(new.lines()));
        let name = Path::new(path).file_name().unwrap_or_default();
        let is_copy = |(file, bytes): &&(PathBuf, u64)| {
            let is_alike = (new.len() / 3..=new.len() * 3).contains(&(*bytes as usize));
            let text = is_alike
                .then(|| fs::read_to_string(file).ok())
                .flatten()
                .unwrap_or_default();
            let lines = telling(text.lines());
            !lines.is_disjoint(&added)
                && lines.intersection(&all).count() as f64 >= all.len() as f64 * RESEMBLANCE
        };
        let (mut lent, mut found) = (self.lent.lock(), Vec::new());
        for folder in ground
            .loans
            .paths()
            .map(|it| it.under(ground.base.checkout()))
        {
            if added.is_empty() || !folder.is_dir() {
                continue;
            }
            let listing = lent.entry(folder).or_insert_with_key(|it| list(it));
            for (file, _) in listing.get(name).into_iter().flatten().filter(is_copy) {
                found.extend([file.clone(), file.with_file_name("__pycache__")]);
            }
        }
        found
    }
}

impl Copies {
    pub fn in_site(&self, ground: &Ground, site: &Site) -> Found {
        let checkout = ground.base.checkout();
        let as_seen = |path: &Path| {
            // A linked `.venv` or `node_modules` is lent at the place that it leads to.
            let real = dunce::canonicalize(path)
                .ok()
                .filter(|it| !it.starts_with(checkout));
            PathBuf::from(
                site.sandbox
                    .translate(&real.as_deref().unwrap_or(path).to_string_lossy()),
            )
        };
        let mut found = Found::default();
        found
            .paths
            .extend(self.known.iter().map(|it| (as_seen(it), None)));

        let own = [site.tree.root(), site.tree.folder()]
            .into_iter()
            .flat_map(children);
        let own = own
            .filter(|it| it.join("pyvenv.cfg").is_file())
            .flat_map(|it| package_folders(&it));
        let own =
            own.filter_map(|it| Some(site.root.join(it.strip_prefix(site.tree.root()).ok()?)));
        let folders: BTreeSet<_> = self
            .python_folders
            .iter()
            .map(|it| as_seen(it))
            .chain(own)
            .collect();
        self.find_python(ground, site, &folders, &mut found);

        for (folder, name) in &self.packages.node {
            let tops = [
                checkout.join(folder),
                ground.base.prefix().under(checkout),
                checkout.to_owned(),
            ];
            let tops: BTreeSet<_> = tops
                .iter()
                .map(|it| as_seen(&it.join("node_modules")))
                .collect();
            for copy in tops
                .iter()
                .flat_map(|top| View(&site.sandbox).node_copies(top, name))
            {
                // The test runner itself may depend on the project.
                let own = Some(site.tree.root().join(folder)).filter(|it| it.is_dir());
                found.paths.insert(copy, own);
            }
        }
        found
    }

    fn find_python(
        &self,
        ground: &Ground,
        site: &Site,
        folders: &BTreeSet<PathBuf>,
        found: &mut Found,
    ) {
        let view = View(&site.sandbox);
        let source_roots: BTreeSet<_> = self.packages.source_roots().collect();
        for (root, package) in &self.packages.python {
            let is_like_tree = |folder: &Path| {
                let read = |file: Option<PathBuf>| fs::read(file?).ok();
                let inside = self
                    .changed
                    .iter()
                    .filter_map(|it| Path::new(it).strip_prefix(root).ok());
                inside.filter(|it| it.starts_with(package)).all(|file| {
                    read(view.real(&folder.join(file)))
                        == read(Some(site.tree.root().join(root).join(file)))
                })
            };
            let (mut needs_path, mut is_installed) = (source_roots.contains(root.as_str()), false);
            for folder in folders
                .iter()
                .filter(|it| view.real(&it.join(package)).is_some())
            {
                // The setup made this copy from the tree, perhaps with compiled parts.
                if ground.loans.has_setup() && is_like_tree(folder) {
                    is_installed = true;
                    continue;
                }
                needs_path = true;
                let copy = folder.join(package);
                if package.ends_with(".py") {
                    found.paths.insert(copy.with_file_name("__pycache__"), None);
                }
                found.paths.insert(copy, None);
            }
            if needs_path && !is_installed {
                found.python_roots.insert(root.clone());
            }
        }
    }
}

/// The files as the commands of a sandbox see them.
#[derive(Clone, Copy)]
pub(super) struct View<'a>(pub &'a Sandbox);

impl View<'_> {
    /// Where the file or folder that they see at `path` really is. A link counts as absent.
    pub fn real(self, path: &Path) -> Option<PathBuf> {
        let places = [self.0.change_of(path), self.0.source_of(path)];
        let mut found = places
            .into_iter()
            .flatten()
            .filter_map(|it| Some((it.symlink_metadata().ok()?, it)));
        // A layer marks what was deleted with a device.
        found
            .next()
            .filter(|(kind, _)| kind.is_dir() || kind.is_file())
            .map(|(_, place)| place)
    }

    fn children(self, folder: &Path) -> BTreeSet<PathBuf> {
        let places = [self.0.change_of(folder), self.0.source_of(folder)];
        let entries = places
            .into_iter()
            .flatten()
            .flat_map(|it| fs::read_dir(it).into_iter().flatten().flatten());
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
        folders
            .map(|entry| folder.join(entry.file_name()))
            .collect()
    }

    /// The package `name` in a `node_modules`, at any depth.
    fn node_copies(self, top: &Path, name: &str) -> Vec<PathBuf> {
        let mut copies = Vec::from_iter(self.real(&top.join(name)).map(|_| top.join(name)));
        let is_group = |it: &Path| {
            it.ends_with(".pnpm")
                || it
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
        };
        for child in self.children(top) {
            let packages = if is_group(&child) {
                self.children(&child)
            } else {
                [child].into()
            };
            let nested = packages.iter().map(|it| it.join("node_modules"));
            for folder in nested.filter(|it| self.real(it).is_some()) {
                copies.extend(self.node_copies(&folder, name));
            }
        }
        copies
    }
}

fn telling<'a>(lines: impl IntoIterator<Item = &'a str>) -> HashSet<&'a str> {
    let lines = lines.into_iter().map(str::trim);
    lines.filter(|it| it.len() >= TELLING_LINE_BYTES).collect()
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if let Some(found) = entry.metadata().ok().filter(|it| it.is_file()) {
            let namesakes = listing.entry(entry.file_name().to_owned()).or_default();
            namesakes.push((entry.into_path(), found.len()));
        }
    }
    listing
}

/// The other clone whose folder `source` holds one of the packages.
fn clone_at(source: &Path, packages: &Packages, ground: &Ground) -> Option<PathBuf> {
    let (root, _) = packages
        .python
        .iter()
        .find(|(root, name)| source.ends_with(root) && source.join(name).exists())?;
    let top = source.ancestors().nth(Path::new(root).iter().count())?;
    let holds_ours = |it: &Path| it.starts_with(top);
    let is_apart = !holds_ours(ground.base.checkout())
        && !ground.conditions.user.home().is_some_and(holds_ours);
    (is_apart && top.join(".git").exists()).then(|| top.to_owned())
}

/// The `site-packages` of the Python on `PATH`, and of the others in the usual places.
fn machine_pythons(ground: &Ground) -> Vec<PathBuf> {
    let mut prefixes = vec![PathBuf::from("/usr"), "/usr/local".into()];
    if let Some(home) = ground.conditions.user.home() {
        let groups = [
            ".pyenv/versions",
            ".virtualenvs",
            ".conda/envs",
            ".cache/pypoetry/virtualenvs",
            ".local/share/virtualenvs",
            ".local/share/uv/tools",
            ".local/share/pipx/venvs",
            ".local/pipx/venvs",
        ];
        prefixes.extend(groups.iter().flat_map(|it| children(&home.join(it))));
        prefixes.push(home.join(".local"));
    }
    let versions = prefixes.iter().flat_map(|it| children(&it.join("lib")));
    let versions = versions.filter(|it| {
        it.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"python"))
    });
    let folders =
        versions.flat_map(|it| ["site-packages", "dist-packages"].map(|name| it.join(name)));
    let mut folders: Vec<_> = folders.chain(ask_python(&ground.conditions)).collect();
    folders.retain(|it| it.is_dir());
    folders
}

/// The releases that package managers keep. One that the base's `Cargo.lock` pins is older than the fix.
fn in_stores(packages: &Packages, user: &User, cargo_lock: &str) -> Vec<PathBuf> {
    let place = |variable: &str, usual: &str| {
        let named = user.paths(variable).into_iter().next();
        named.unwrap_or_else(|| user.home().unwrap_or("/".as_ref()).join(usual))
    };
    let starting_with = |folder: &Path, start: String| {
        children(folder).filter(move |it| {
            it.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(&start))
        })
    };
    let mut found = Vec::new();
    let cargo = place("CARGO_HOME", ".cargo");
    for name in &packages.crates {
        let is_later = |release: &PathBuf| {
            let file = release.file_name().unwrap_or_default().to_string_lossy();
            let version = file[name.len() + 1..].trim_end_matches(".crate");
            let pinned = format!("name = \"{name}\"\nversion = \"{version}\"\nsource");
            version.starts_with(|c: char| c.is_ascii_digit()) && !cargo_lock.contains(&pinned)
        };
        let registries = ["registry/src", "registry/cache"]
            .iter()
            .flat_map(|it| children(&cargo.join(it)));
        found.extend(
            registries
                .flat_map(|it| starting_with(&it, format!("{name}-")))
                .filter(is_later),
        );
    }
    let go = place("GOPATH", "go");
    let modules = user.paths("GOMODCACHE").pop().unwrap_or(go.join("pkg/mod"));
    for module in &packages.go_modules {
        let escape = |c: char| match c.is_ascii_uppercase() {
            true => format!("!{}", c.to_ascii_lowercase()),
            false => c.to_string(),
        };
        let escaped: String = module.chars().map(escape).collect();
        let (above, name) = escaped.rsplit_once('/').unwrap_or(("", &escaped));
        found.extend(starting_with(&modules.join(above), format!("{name}@")));
        let downloads = children(&modules.join("cache/download").join(&escaped).join("@v"));
        found.extend(downloads.filter(|it| it.extension().is_some_and(|it| it == "zip")));
    }
    for (group, name) in &packages.artifacts {
        let maven = place("MAVEN_USER_HOME", ".m2").join("repository");
        let gradle = place("GRADLE_USER_HOME", ".gradle").join("caches/modules-2/files-2.1");
        found.extend([
            maven.join(group.replace('.', "/")).join(name),
            gradle.join(group).join(name),
        ]);
    }
    for (_, name) in &packages.node {
        let yarn = place("YARN_GLOBAL_FOLDER", ".yarn/berry").join("cache");
        found.extend(starting_with(
            &yarn,
            format!("{}-npm-", name.replace('/', "-")),
        ));
        let global = user
            .paths("PATH")
            .into_iter()
            .map(|bin| bin.with_file_name("lib/node_modules").join(name));
        found.extend(global.filter(|it| it.is_dir() && !it.is_symlink()));
    }
    found
}
