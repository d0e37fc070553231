//! Python environments, and the installs of the project in them that must lead to the run's tree.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs, io};

use dsh_evidence::record::Procedure;
use dsh_worktree::Base;

use super::copy::Copier;
use super::{Conditions, Era, Ground, Site};

const PROJECT_FILES: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

pub(super) struct Pythons {
    /// The active environments that are not in the checkout.
    outside: Vec<PathBuf>,
    /// The `site-packages` of those, and of the ones in the checkout.
    pub package_folders: Vec<PathBuf>,
    /// Those of the Python on `PATH`. Only runs without mounts need to ask it.
    usual_folders: OnceLock<Vec<PathBuf>>,
    pub has_setup: bool,
}

impl Pythons {
    pub fn find(
        lent: impl Iterator<Item = PathBuf>,
        base: &Base,
        conditions: &Conditions,
        procedure: &Procedure,
    ) -> Self {
        let user = &conditions.user;
        let is_virtualenv = |folder: &PathBuf| folder.join("pyvenv.cfg").is_file();
        let on_path = user.paths("PATH").into_iter();
        let first_on_path = on_path
            .filter_map(|bin| Some(bin.parent()?.to_owned()))
            .find(is_virtualenv);
        let named =
            ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"].map(|it| user.paths(it));
        let mut outside: Vec<_> = named
            .concat()
            .into_iter()
            .chain(first_on_path)
            .filter_map(|folder| dunce::canonicalize(folder).ok())
            .filter(|folder| !folder.starts_with(base.checkout()))
            .filter(|folder| is_virtualenv(folder) || folder.join("conda-meta").is_dir())
            .collect();
        outside.sort();
        outside.dedup();
        let all = lent.filter(is_virtualenv).chain(outside.clone());
        Self {
            package_folders: all.flat_map(|it| package_folders(&it)).collect(),
            outside,
            usual_folders: OnceLock::new(),
            has_setup: procedure.setup.is_some(),
        }
    }

    /// `pip install` in a run must change neither the user's environment nor a rival's.
    pub fn lend_outside(&self, ground: &Ground, site: &mut Site, scratch: &Path) -> io::Result<()> {
        for (index, folder) in self.outside.iter().enumerate() {
            let own = scratch.join(format!("python-{index}"));
            if site.is_mounted() {
                site.sandbox.copy_on_write(folder, &own)?;
            } else if folder.join("pyvenv.cfg").is_file() && is_python_project(ground) {
                site.sandbox.note_move(folder, &own);
                let copier = Copier {
                    sandbox: Some(&site.sandbox),
                    checkout: folder,
                    is_left_out: &|_| false,
                };
                copier.copy(folder, &own)?;
                site.sandbox.allow_write(own);
            } else {
                site.sandbox.keep_from_temp(folder);
            }
        }
        Ok(())
    }

    /// Puts the tree's code ahead of every install of the project that is not the tree's.
    pub fn point_at_tree(&self, ground: &Ground, site: &mut Site) -> io::Result<()> {
        let checkout = ground.base.checkout();
        let mut folders = self.package_folders.clone();
        let mut sources = Vec::new();
        if !site.is_mounted() && is_python_project(ground) {
            let usual = self
                .usual_folders
                .get_or_init(|| ask_python(&ground.conditions));
            folders.extend_from_slice(usual);
            sources.extend(folders.iter().flat_map(|it| editable_sources(it, checkout)));
        }
        for copy in folders.iter().flat_map(|it| installed_copies(it, checkout)) {
            sources.extend(copy.source);
            // It was built from later code. A setup may install it again, and must then find it whole.
            if ground.era != Era::Checkout && !self.has_setup {
                let installed = site.sandbox.translate(&copy.installed.to_string_lossy());
                site.sandbox.hide(installed);
            }
        }
        if sources.is_empty() {
            return Ok(());
        }
        sources.extend(ground.conditions.user.paths("PYTHONPATH"));
        sources.dedup();
        let joined = env::join_paths(sources).map_err(io::Error::other)?;
        let moved = site.sandbox.translate(&joined.to_string_lossy());
        site.sandbox
            .set_variable("PYTHONPATH", Some(moved.as_ref()));
        Ok(())
    }
}

fn is_python_project(ground: &Ground) -> bool {
    let folder = ground.base.prefix().under(ground.base.checkout());
    let is_here = |it: &Path| PROJECT_FILES.iter().any(|name| it.join(name).is_file());
    let has_python =
        |it: &Path| children(it).any(|file| file.extension().is_some_and(|it| it == "py"));
    let mut above = folder
        .ancestors()
        .take_while(|it| it.starts_with(ground.base.checkout()));
    above.any(is_here)
        || has_python(&folder)
        || children(&folder).any(|it| is_here(&it) || has_python(&it))
}

pub(super) fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

pub(super) fn package_folders(environment: &Path) -> Vec<PathBuf> {
    let versions = children(&environment.join("lib")).chain([environment.join("Lib")]);
    let folders = versions.map(|it| it.join("site-packages"));
    folders.filter(|it| it.is_dir()).collect()
}

pub(super) fn ask_python(conditions: &Conditions) -> Vec<PathBuf> {
    const SCRIPT: &str =
        "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";
    let environment = &conditions.environment;
    let Some(python) = environment
        .find("python")
        .or_else(|| environment.find("python3"))
    else {
        return Vec::new();
    };
    let output = Command::new(python)
        .args(["-I", "-c", SCRIPT])
        .env_clear()
        .envs(environment.iter())
        .stdin(Stdio::null())
        .output();
    let printed = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed)
        .lines()
        .map(Into::into)
        .collect()
}

/// The folders of the checkout that `.pth` files and editable finders put on the path.
pub(super) fn editable_sources(packages: &Path, checkout: &Path) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for file in children(packages) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let read = || fs::read_to_string(&file).unwrap_or_default();
        if name.ends_with(".pth") {
            sources.extend(read().lines().map(|line| PathBuf::from(line.trim())));
        } else if name.contains("editable") && name.ends_with(".py") {
            // A finder names each package, so its parent goes on the path.
            let text = read();
            let named = text.split(['\'', '"']).map(Path::new);
            let packages = named.map(|it| {
                if it.ends_with("__init__.py") {
                    it.parent()
                } else {
                    Some(it)
                }
            });
            sources.extend(packages.filter_map(|it| Some(it?.parent()?.to_owned())));
        }
    }
    sources.retain(|source| source.starts_with(checkout));
    sources
}

/// A package that `pip install .` copied from the checkout.
struct InstalledCopy {
    installed: PathBuf,
    /// The folder of the checkout that holds it, unless it has compiled parts that the checkout lacks.
    source: Option<PathBuf>,
}

fn installed_copies(packages: &Path, checkout: &Path) -> Vec<InstalledCopy> {
    let copies_of = |info: PathBuf| {
        let origin = fs::read(info.join("direct_url.json")).ok()?;
        let origin: serde_json::Value = serde_json::from_slice(&origin).ok()?;
        let url = origin["url"].as_str()?.strip_prefix("file://")?;
        let project =
            PathBuf::from(&*percent_encoding::percent_decode_str(url).decode_utf8_lossy());
        if !project.starts_with(checkout) || origin["dir_info"]["editable"] == true {
            return None;
        }
        let record = fs::read_to_string(info.join("RECORD")).ok()?;
        let is_compiled = record.contains(".so,") || record.contains(".pyd,");
        let mut names: Vec<_> = record
            .lines()
            .filter_map(|it| it.split(['/', ',']).next())
            .collect();
        names.retain(|name| !["..", "__pycache__", ""].contains(name) && !name.ends_with("-info"));
        names.dedup();
        let copy = |name: &str| InstalledCopy {
            installed: packages.join(name),
            source: [project.join("src"), project.join("lib"), project.clone()]
                .into_iter()
                .find(|folder| !is_compiled && folder.join(name).exists()),
        };
        Some(names.into_iter().map(copy).collect::<Vec<_>>())
    };
    let is_info = |it: &PathBuf| it.extension().is_some_and(|it| it == "dist-info");
    children(packages)
        .filter(is_info)
        .filter_map(copies_of)
        .flatten()
        .collect()
}
