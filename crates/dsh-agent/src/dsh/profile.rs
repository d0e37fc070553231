//! What one start of DSH is made of.
//!
//! Every start gets a scratch DSH home that refers to the user's. So the user's profiles are
//! never written, and no run sees what an earlier one left in a plugin's storage.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde_json::json;
use serde_norway::Value;

use super::adapter::{bundle, file, row};
use super::helper::Helper;
use super::install::Install;
use super::package::Package;
use super::scratch::{Scratch, replicate};
use super::yaml;
use crate::platform::link;
use crate::process::Process;
use crate::{Access, NESTED_VARIABLE, NotReady, SET_VARIABLE};

/// What a scratch home borrows from the user's: instructions, skills, proxies, and our settings.
const BORROWED: [&str; 7] = [
    ".anonymous-user-id",
    ".env",
    "AGENTS.md",
    "attachments",
    "dshx",
    "sessions",
    "skills",
];

#[derive(Clone)]
pub(super) struct Profile {
    pub dsh: Arc<Install>,
    pub base: Base,
    pub variation: Variation,
    /// Rows applied after the user's own.
    pub rows: Vec<Value>,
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

impl Profile {
    pub fn new(dsh: &Arc<Install>, base: Base, variation: Variation) -> Self {
        Self {
            dsh: Arc::clone(dsh),
            base,
            variation,
            rows: Vec::new(),
        }
    }

    pub fn package(&self) -> Option<&Package> {
        match &self.variation {
            Variation::Plugin(package) | Variation::Set(package, _) => Some(package),
            Variation::None | Variation::Patch(_) => None,
        }
    }

    /// Writes a scratch home, and returns it with the process that starts DSH in it.
    pub async fn lay_out(
        &self,
        purpose: Purpose,
        access: Access,
        helper: Helper,
    ) -> Result<(Scratch, Process), NotReady> {
        let profile = self.clone();
        let written = tokio::task::spawn_blocking(move || {
            let home = profile.dsh.scratch()?;
            let process = profile.write(home.path(), purpose, access, &helper);
            Ok((
                home,
                process.map_err(|error| profile.dsh.cannot_write(&error))?,
            ))
        });
        written
            .await
            .map_err(|error| NotReady::new(error.to_string()))?
    }

    fn write(
        &self,
        home: &Path,
        purpose: Purpose,
        access: Access,
        helper: &Helper,
    ) -> io::Result<Process> {
        let user = &self.dsh.user;
        let name = match self.base {
            Base::Plain => "sdk",
            Base::Web { .. } => "web",
        };
        let folder = home.join("profiles").join(name);
        fs::create_dir_all(&folder)?;
        self.write_packages(&folder)?;

        let mut first = self.borrow(home, purpose)?;
        let mut patches = Vec::new();
        match self.base {
            Base::Plain => first.extend(user.model_rows()),
            Base::Web { .. } => {
                yaml::write(&home.join("desktop.yml"), &user.desktop_rows)?;
                patches.extend([
                    user.web_profile().join(file::PATCH),
                    home.join("desktop.yml"),
                ]);
            }
        }
        if access == Access::Write || matches!(self.base, Base::Web { .. }) {
            patches.push(user.home.join(file::PATCH));
        }
        patches.retain(|path| yaml::read_patch(path).is_ok_and(|rows| !rows.is_empty()));
        yaml::write(&folder.join(file::PATCH), &first)?;
        if let Variation::Patch(file) = &self.variation {
            patches.push(file.clone());
        }

        let helper = helper.write(home)?;
        let last = self.rows.iter().cloned().chain(
            self.own_rows(purpose, access, helper)
                .into_iter()
                .map(yaml::from_json),
        );
        yaml::write(&home.join("last.yml"), &last.collect::<Vec<_>>())?;
        patches.push(home.join("last.yml"));

        let mut process = self.dsh.process(home).args(["--profile", name]);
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

    /// Links to the user's files, and returns the rows that name those which a link cannot serve.
    fn borrow(&self, home: &Path, purpose: Purpose) -> io::Result<Vec<Value>> {
        let theirs = &self.dsh.user.home;
        let mut rows = Vec::new();
        if purpose == Purpose::Task {
            // The log goes beside the user's others, where `dshx inspect` finds it.
            rows.push(row::logs_in(&theirs.join(file::SESSIONS)));
        }
        for name in BORROWED.iter().filter(|name| theirs.join(name).exists()) {
            // Windows may refuse a link, and DSH works without any of these.
            link(&theirs.join(name), &home.join(name)).ok();
        }
        let credentials = theirs.join(file::CREDENTIALS);
        if yaml::read(&credentials).is_ok_and(|file| file["records"].is_mapping()) {
            // A sign-in that is renewed in a copy would no longer work in the original.
            rows.push(row::credentials_in(&credentials));
        } else if credentials.exists() {
            // Web adds a record of its own to a file that has none.
            fs::copy(&credentials, home.join(file::CREDENTIALS))?;
        }
        Ok(rows.into_iter().map(yaml::from_json).collect())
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
