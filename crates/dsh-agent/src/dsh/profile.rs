//! What one start of DSH is made of.
//!
//! Every start gets a scratch DSH home that refers to the user's. So the user's profiles are
//! never written, and no run sees what an earlier one left in a plugin's storage.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use dsh_sandbox::Sandbox;
use serde_json::json;
use serde_norway::Value;

use super::adapter::{UNPACK_VARIABLE, bundle, file, row};
use super::bounds::Bounds;
use super::helper::Helper;
use super::install::Install;
use super::loans;
use super::package::Package;
use super::scratch::{Scratch, replicate};
use crate::process::Process;
use crate::yaml;
use crate::{Access, NESTED_VARIABLE, NotReady, SET_VARIABLE};

#[derive(Clone)]
pub(super) struct Profile {
    pub dsh: Arc<Install>,
    pub base: Base,
    pub variation: Variation,
    /// Rows applied after the user's own.
    pub rows: Vec<Value>,
    /// Its provider has no key, and may need a login.
    pub signs_in: bool,
}

#[derive(Clone)]
pub(super) enum Base {
    /// DSH's `sdk` profile with the user's models, and none of their Web plugins.
    Plain,
    /// The user's Web profile, which has the presets, less the packages under test.
    Web { without: Vec<String> },
}

#[derive(Clone)]
pub(super) enum Variation {
    None,
    Patch(PathBuf),
    Plugin(Arc<Package>),
    /// The dshx plugin, and its settings as JSON.
    Set(Arc<Package>, String),
}

/// Whether DSH is started to do a task, or only to be asked what it offers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Task,
    Inventory,
}

/// What differs between two starts of one profile.
pub(super) struct Start {
    pub purpose: Purpose,
    pub access: Access,
    pub helper: Helper,
    /// The session that it continues.
    pub resumes: Option<String>,
    /// What confines DSH's commands, and with a few loans DSH itself.
    pub sandbox: Option<Sandbox>,
}

impl Profile {
    pub fn new(dsh: &Arc<Install>, base: Base, variation: Variation) -> Self {
        Self {
            dsh: Arc::clone(dsh),
            base,
            variation,
            rows: Vec::new(),
            signs_in: false,
        }
    }

    pub fn package(&self) -> Option<&Package> {
        match &self.variation {
            Variation::Plugin(package) | Variation::Set(package, _) => Some(package),
            Variation::None | Variation::Patch(_) => None,
        }
    }

    /// Whether it loads code that the user is only trying out.
    pub fn has_code_under_test(&self) -> bool {
        matches!(self.variation, Variation::Plugin(_) | Variation::Patch(_))
    }

    /// Writes a scratch home, and returns it with the process that starts DSH in it.
    pub async fn lay_out(&self, start: Start) -> Result<(Scratch, Process), NotReady> {
        let profile = self.clone();
        let written = tokio::task::spawn_blocking(move || {
            let home = profile.dsh.scratch()?;
            let process = profile.write(home.path(), start);
            Ok((
                home,
                process.map_err(|error| profile.dsh.cannot_write(&error))?,
            ))
        });
        written
            .await
            .map_err(|error| NotReady::new(error.to_string()))?
    }

    fn write(&self, home: &Path, mut start: Start) -> io::Result<Process> {
        let user = &self.dsh.user;
        let name = match self.base {
            Base::Plain => "sdk",
            Base::Web { .. } => "web",
        };
        let folder = home.join("profiles").join(name);
        fs::create_dir_all(&folder)?;
        self.write_packages(&folder)?;

        let (mut first, mut last) = (Vec::new(), self.rows.clone());
        let mut patches = self.patches(home, start.access)?;
        let mut process = if let Some(sandbox) = &start.sandbox {
            let mut bounds = Bounds::new(sandbox, &self.dsh, home);
            last.extend(loans::lend(user, home, self.signs_in, &mut bounds)?);
            if let Some(session) = &start.resumes {
                loans::lend_log(user, home, session, !self.has_code_under_test())?;
            }
            self.lend_packages(&folder, &mut bounds)?;
            for patch in &mut patches {
                *patch = loans::lend_patch(user, patch, &mut bounds)?;
            }
            let process = self.dsh.process_of(&bounds.program(), home);
            start.helper.set_bounds(bounds.inner(&[UNPACK_VARIABLE]));
            // In the usual cache, a command could change the modules before DSH loads them.
            process.confined(bounds.outer()).env(UNPACK_VARIABLE, home)
        } else {
            first = loans::link_all(user, home, start.purpose == Purpose::Task)?;
            self.dsh.process(home)
        };
        if let Base::Plain = self.base {
            first.extend(user.model_rows());
        }
        yaml::write(&folder.join(file::PATCH), &first)?;
        let own = self.own_rows(start.purpose, start.access, start.helper.write(home)?);
        last.extend(own.into_iter().map(yaml::from_json));
        yaml::write(&home.join("last.yml"), &last)?;
        patches.push(home.join("last.yml"));

        process = process.args(["--profile", name]);
        for patch in patches {
            process = process.arg("--patch").arg(patch);
        }
        if let Base::Web { .. } = self.base {
            process = process.args(["--no-open", "--port", "0"]);
        }
        if let Variation::Set(_, settings) = &self.variation {
            process = process
                .env_remove(NESTED_VARIABLE)
                .env(SET_VARIABLE, settings);
        }
        Ok(process)
    }

    /// The user's patches that apply, then the one under test.
    fn patches(&self, home: &Path, access: Access) -> io::Result<Vec<PathBuf>> {
        let user = &self.dsh.user;
        let mut patches = Vec::new();
        if let Base::Web { .. } = self.base {
            yaml::write(&home.join("desktop.yml"), &user.desktop_rows)?;
            patches.extend([
                user.web_profile().join(file::PATCH),
                home.join("desktop.yml"),
            ]);
        }
        if access == Access::Write || matches!(self.base, Base::Web { .. }) {
            patches.push(user.home.join(file::PATCH));
        }
        patches.retain(|path| yaml::read_patch(path).is_ok_and(|rows| !rows.is_empty()));
        if let Variation::Patch(file) = &self.variation {
            patches.push(file.clone());
        }
        Ok(patches)
    }

    fn lend_packages(&self, folder: &Path, bounds: &mut Bounds) -> io::Result<()> {
        // Their files are hard links to the user's, and to those of the other runs.
        bounds.freeze(&folder.join("node_modules"));
        if let Base::Web { .. } = self.base {
            bounds.lend(&self.dsh.user.web_profile());
        }
        if let Some(package) = self.package() {
            bounds.lend(package.origin());
        }
        if let Variation::Set(..) = self.variation {
            // Our own plugin starts dshx, which stores records and may consult other agents.
            bounds.lend(&std::env::current_exe()?);
            bounds.lend_to_write(&self.dsh.user.home.join(loans::STATE));
            bounds.lend_logins();
        }
        Ok(())
    }

    fn write_packages(&self, folder: &Path) -> io::Result<()> {
        let user = &self.dsh.user;
        let modules = folder.join("node_modules");
        let mut dependencies = serde_json::Map::new();
        let mut bundles = vec![bundle::BASE.to_owned(), bundle::SDK.into()];
        if let Base::Web { without } = &self.base {
            bundles = user.web_bundles();
            bundles.retain(|name| !without.contains(name));
            dependencies.extend(
                user.manifest["dependencies"]
                    .as_object()
                    .cloned()
                    .unwrap_or_default(),
            );
            dependencies.retain(|name, _| !without.contains(name));
            replicate(&user.web_profile().join("node_modules"), &modules, without)?;
            // Holds the user's leave for plugins that were written for another version of DSH.
            fs::copy(
                user.web_profile().join("compatibility.json"),
                folder.join("compatibility.json"),
            )
            .ok();
        }
        if let Some(package) = self.package() {
            package.place(&modules)?;
            bundles.push(package.name.clone());
            dependencies.insert(package.name.clone(), "*".into());
        }
        let manifest = json!({ "private": true, "dependencies": dependencies, "dsh": { "profile": { "bundles": bundles } } });
        fs::write(folder.join("package.json"), manifest.to_string())
    }

    fn own_rows(&self, purpose: Purpose, access: Access, helper: &str) -> Vec<serde_json::Value> {
        let mut rows = Vec::from(row::NEEDLESS.map(row::off));
        if access == Access::ReadOnly {
            rows.extend(row::OF_REPOSITORY.map(row::off));
        }
        rows.push(row::helper(helper));
        if let Base::Web { .. } = self.base {
            rows.extend(row::server_in_web());
        }
        match purpose {
            Purpose::Task => rows.push(row::server_after_helper()),
            Purpose::Inventory => rows.extend(row::OF_INPUT.map(row::off)),
        }
        rows
    }
}
