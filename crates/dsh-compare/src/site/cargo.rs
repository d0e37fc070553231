//! Cargo's build folders, where the user has moved them out of the project.

use std::path::{Path, PathBuf};
use std::{fs, io};

use dsh_worktree::Base;

use super::{Conditions, Era, Ground, Site};

/// The key under `[build]`, and the variables that beat it, strongest first.
const SETTINGS: [(&str, &[&str]); 2] = [
    (
        "target-dir",
        &["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"],
    ),
    ("build-dir", &["CARGO_BUILD_BUILD_DIR"]),
];

/// Each folder outside the checkout, with the variable that moves it.
pub(super) struct BuildFolders(Vec<(&'static str, PathBuf)>);

impl BuildFolders {
    pub fn find(base: &Base, conditions: &Conditions) -> Self {
        let (user, folder) = (&conditions.user, base.prefix().under(base.checkout()));
        let usual_home = user.home().map(|home| home.join(".cargo"));
        let homes = folder.ancestors().map(|it| it.join(".cargo"));
        let homes: Vec<_> = homes
            .chain(user.paths("CARGO_HOME").pop().or(usual_home))
            .collect();
        let configured = |key: &str| {
            homes.iter().find_map(|home| {
                let text = fs::read_to_string(home.join("config.toml")).ok()?;
                let settings: toml::Table = text.parse().ok()?;
                Some(
                    home.parent()?
                        .join(settings.get("build")?.get(key)?.as_str()?),
                )
            })
        };
        let folders = SETTINGS.iter().filter_map(|(key, variables)| {
            let named = variables.iter().find_map(|name| user.variable(name));
            let path = named
                .map(|it| folder.join(it))
                .or_else(|| configured(key))?;
            let path = dunce::canonicalize(&path).unwrap_or(path);
            (!path.starts_with(base.checkout())).then_some((variables[0], path))
        });
        Self(folders.collect())
    }

    pub fn is_shared(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn lend(&self, ground: &Ground, site: &mut Site, scratch: &Path) -> io::Result<()> {
        for (variable, folder) in &self.0 {
            let own = scratch.join(variable.to_lowercase());
            if site.is_mounted() && ground.era == Era::Checkout && folder.is_dir() {
                site.sandbox.copy_on_write(folder, &own)?;
            } else {
                fs::create_dir_all(&own)?;
                site.sandbox.hide(folder).allow_write(&own);
                site.sandbox.set_variable(variable, Some(own.as_os_str()));
            }
        }
        Ok(())
    }
}
