//! Which of the user's ignored files a run gets, and how: mounted copy-on-write, or copied.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use dsh_evidence::record::Procedure;
use dsh_worktree::{Base, RepoPath, likely_secrets};

use super::cargo::BuildFolders;
use super::copy::{Copier, Size};
use super::generated::is_version_stamp;
use super::python::Pythons;
use super::{Conditions, Era, Ground, Site};
use crate::error::Result;

/// What package managers install, and the files that say what they installed.
const DEPENDENCIES: &str = "node_modules bower_components .pnpm-store .yarn .pnp.cjs .pnp.loader.mjs \
    __pypackages__ .eggs .pixi vendor Pods .bundle \
    Cargo.lock package-lock.json yarn.lock pnpm-lock.yaml uv.lock poetry.lock go.work go.work.sum";
/// Worthless to a run, or another agent's state.
const NEVER_LENT: &str =
    "__pycache__ .pytest_cache .DS_Store .claude .codex .dsh .dsh-plugin-compare-runs";

/// A mount point cannot be deleted, as `make clean` does with build output. So that is copied, up to a size.
const COPIED_OUTPUT: Size = Size::new(5_000, 64 << 20);
const COPIED_DEPENDENCIES: Size = Size::new(64, 1 << 20);
/// Without mounts, larger data is linked read-only.
const COPIED_DATA: Size = Size::new(200_000, 1 << 30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Dependencies,
    /// Built at the project's own path, and of no use at another.
    BuildCache,
    /// Generated files, other build output, data.
    Other,
    Submodule,
}

struct Loan {
    path: RepoPath,
    kind: Kind,
    is_small: bool,
}

pub(super) struct Loans {
    loans: Vec<Loan>,
    /// The likely secrets inside the lent folders.
    secrets: HashSet<PathBuf>,
    pythons: Pythons,
    build_folders: BuildFolders,
    /// The user's build output and generated files, which this base must not get.
    pub withheld: Vec<RepoPath>,
}

impl Loans {
    pub fn plan(
        base: &Base,
        era: Era,
        conditions: &Conditions,
        procedure: &Procedure,
    ) -> Result<Self> {
        let checkout = base.checkout();
        // A trial can be resumed after its project has gone.
        let mut paths = if checkout.is_dir() {
            base.ignored_in_checkout()?
        } else {
            Vec::new()
        };
        paths.retain(|path| {
            let full = path.under(checkout);
            let holds_ours = [&conditions.dsh_home, &conditions.store]
                .iter()
                .any(|ours| dunce::canonicalize(ours).is_ok_and(|ours| ours.starts_with(&full)));
            let is_worktree = full.join(".git").is_file();
            !is_named(path, NEVER_LENT) && !holds_ours && !is_worktree
        });
        let mut kinds: Vec<_> = paths
            .into_iter()
            .map(|it| (kind_of(&it, checkout), it))
            .collect();
        // A setup may fill the submodules itself, and git refuses folders that are not empty.
        if era == Era::Checkout
            && procedure.setup.is_none()
            && checkout.join(".gitmodules").is_file()
        {
            let stored = base.repository().files(base.commit())?;
            kinds.extend(
                stored
                    .submodules()
                    .map(|path| (Kind::Submodule, path.clone())),
            );
        }
        let (kinds, withheld): (Vec<_>, Vec<_>) = kinds.into_iter().partition(|(kind, path)| {
            era == Era::Checkout
                || *kind == Kind::Dependencies
                || is_version_stamp(&path.under(checkout))
        });

        let (mut loans, mut secrets) = (
            Vec::new(),
            HashSet::from_iter(conditions.user.private_paths()),
        );
        secrets.retain(|path: &PathBuf| path.starts_with(checkout));
        for (kind, path) in kinds {
            let full = path.under(checkout);
            let is_small = match kind {
                Kind::Submodule => true,
                Kind::Dependencies if full.is_dir() => COPIED_DEPENDENCIES.holds(&full),
                _ => COPIED_OUTPUT.holds(&full),
            };
            if !is_small && is_deleted_by(procedure, &path, kind) {
                continue;
            }
            if kind == Kind::Other && !full.is_symlink() {
                secrets.extend(likely_secrets(&full));
            }
            loans.push(Loan {
                path,
                kind,
                is_small,
            });
        }
        let lent = loans.iter().map(|loan| loan.path.under(checkout));
        Ok(Self {
            pythons: Pythons::find(lent, base, conditions, procedure),
            build_folders: BuildFolders::find(base, conditions),
            loans,
            secrets,
            withheld: withheld.into_iter().map(|(_, path)| path).collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.loans.is_empty()
    }

    /// The lent files and folders.
    pub fn paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.loans.iter().map(|loan| &loan.path)
    }

    /// The `site-packages` of the lent and the active Python environments.
    pub fn python_folders(&self) -> &[PathBuf] {
        &self.pythons.package_folders
    }

    pub fn has_setup(&self) -> bool {
        self.pythons.has_setup
    }

    pub fn has_shared_build_folder(&self) -> bool {
        self.build_folders.is_shared()
    }

    pub fn lend(&self, ground: &Ground, site: &mut Site, scratch: &Path) -> io::Result<()> {
        self.pythons.lend_outside(ground, site, scratch)?;
        for loan in &self.loans {
            self.lend_one(loan, &loan.path, ground, site, scratch)?;
        }
        if !site.is_mounted() {
            point_variables_at_tree(ground, site);
        }
        self.pythons.point_at_tree(ground, site)?;
        self.build_folders.lend(ground, site, scratch)
    }

    fn lend_one(
        &self,
        loan: &Loan,
        path: &RepoPath,
        ground: &Ground,
        site: &mut Site,
        scratch: &Path,
    ) -> io::Result<()> {
        let (from, to) = (
            path.under(ground.base.checkout()),
            path.under(site.tree.root()),
        );
        let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|it| it.is_dir());
        if self.secrets.contains(&from) || (loan.kind == Kind::Submodule && path.name() == b".git")
        {
            return Ok(());
        }
        if !site.tree.has_room_for(path) {
            // The tree has files of its own there, which nothing may cover.
            let is_inside = dunce::canonicalize(&to).is_ok_and(|real| real == to);
            if is_inside && is_folder(&to) && is_folder(&from) {
                for entry in fs::read_dir(&from)? {
                    let child = path.join(entry?.file_name().as_encoded_bytes());
                    self.lend_one(loan, &child, ground, site, scratch)?;
                }
            }
            return Ok(());
        }
        // Tools keep what they compiled in `node_modules/.cache`.
        let later_output =
            Some(from.join(".cache")).filter(|it| ground.era != Era::Checkout && it.is_dir());
        let is_left_out =
            |path: &Path| self.secrets.contains(path) || later_output.as_deref() == Some(path);
        let layer = scratch.join(format!("layer-{}", site.layers.len()));
        match (site.is_mounted(), loan.is_small) {
            (true, false) if is_folder(&from) => {
                site.sandbox.copy_on_write(&from, &layer)?;
                for secret in self.secrets.iter().filter(|it| it.starts_with(&from)) {
                    site.sandbox.hide(secret);
                }
                if let Some(output) = &later_output {
                    fs::create_dir(layer.join("empty"))?;
                    site.sandbox.mount(&layer.join("empty"), output, true);
                }
                site.layers.push((path.clone(), layer.join("changes")));
            }
            (true, false) if !from.is_symlink() => drop(site.sandbox.mount(&from, &from, false)),
            (false, _) if loan.kind == Kind::BuildCache => {}
            (false, false) if loan.kind == Kind::Other && !COPIED_DATA.holds(&from) => {
                if ground.conditions.is_confined() {
                    Copier::link(&from, &to)?;
                    site.sandbox.allow_read(&from);
                    for secret in self.secrets.iter().filter(|it| it.starts_with(&from)) {
                        site.sandbox.hide(secret);
                    }
                }
            }
            _ => self.copy(loan, &from, &to, &is_left_out, ground, site, scratch)?,
        }
        Ok(())
    }

    #[expect(
        clippy::too_many_arguments,
        reason = "it is the last step of `lend_one`"
    )]
    fn copy(
        &self,
        loan: &Loan,
        from: &Path,
        to: &Path,
        is_left_out: &dyn Fn(&Path) -> bool,
        ground: &Ground,
        site: &mut Site,
        scratch: &Path,
    ) -> io::Result<()> {
        let checkout = ground.base.checkout();
        let real = dunce::canonicalize(from).unwrap_or_else(|_| from.to_owned());
        // A `node_modules` or `.venv` is sometimes a link to a shared one, which must not change either.
        let is_shared = loan.kind != Kind::Other && real.is_dir() && !real.starts_with(checkout);
        if is_shared && site.is_mounted() {
            let layer = scratch.join(format!("layer-{}", site.layers.len()));
            site.sandbox.copy_on_write(&real, &layer)?;
            site.layers.push((loan.path.clone(), layer.join("changes")));
        } else if is_shared {
            site.sandbox.note_move(&real, to);
        }
        let copier = Copier {
            sandbox: (!site.is_mounted()).then_some(&site.sandbox),
            checkout,
            is_left_out,
        };
        copier.copy(
            if is_shared && !site.is_mounted() {
                &real
            } else {
                from
            },
            to,
        )
    }
}

/// `PATH` and `VIRTUAL_ENV`, for example, name folders of the checkout.
fn point_variables_at_tree(ground: &Ground, site: &mut Site) {
    for (name, value) in ground.conditions.environment.iter() {
        let Some((name, value)) = name.to_str().zip(value.to_str()) else {
            continue;
        };
        let moved = site.sandbox.translate(value);
        let is_set = site.sandbox.variables().any(|(set, _)| set == name);
        if moved != value && !is_set && !["HOME", "DSH_HOME", "PWD", "OLDPWD"].contains(&name) {
            site.sandbox.set_variable(name, Some(moved.as_ref()));
        }
    }
}

fn is_named(path: &RepoPath, names: &str) -> bool {
    names
        .split_whitespace()
        .any(|name| name.as_bytes() == path.name())
}

fn kind_of(path: &RepoPath, checkout: &Path) -> Kind {
    let has = |marker: &str| path.under(checkout).join(marker).exists();
    let is_in_dependencies = path.parents().any(|parent| is_named(&parent, ".yarn"));
    if is_named(path, DEPENDENCIES)
        || is_in_dependencies
        || path.name().ends_with(b".egg-info")
        || has("pyvenv.cfg")
        || has("conda-meta")
    {
        Kind::Dependencies
    } else if has("CACHEDIR.TAG") || has("CMakeCache.txt") || is_named(path, ".tox .nox .gradle") {
        Kind::BuildCache
    } else {
        Kind::Other
    }
}

/// Such a command would fail on a mount point, and has no use for what is in it.
fn is_deleted_by(procedure: &Procedure, path: &RepoPath, kind: Kind) -> bool {
    let commands = [&procedure.setup, &procedure.check].into_iter().flatten();
    commands
        .flat_map(|it| it.split([';', '&', '\n']))
        .any(|command| {
            let words: Vec<_> = command
                .split_whitespace()
                .map(|it| it.trim_matches(['/', '.']))
                .collect();
            let names_it = words
                .iter()
                .any(|word| path.to_string().trim_matches('.').ends_with(word) && !word.is_empty());
            let cleans = kind != Kind::Dependencies && words.contains(&"clean");
            cleans || (names_it && (words.contains(&"rm") || words.contains(&"rimraf")))
        })
}
