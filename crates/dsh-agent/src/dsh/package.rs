//! A plugin under test, installed once and apart from every profile of the user's.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dsh_words::AgentFact;
use serde_json::Value;

use super::adapter::bundle;
use super::install::Install;
use super::options::Bundle;
use super::scratch::{Scratch, replicate};
use super::user::bundles_of;
use crate::NotReady;
use crate::yaml;

const INSTALL_LIMIT: Duration = Duration::from_secs(600);

pub(super) struct Package {
    pub name: String,
    /// The rows of its patches.
    pub rows: Vec<serde_norway::Value>,
    folder: PathBuf,
    /// The `node_modules` that holds it beside its dependencies, if it has one.
    modules: Option<PathBuf>,
    scratch: Scratch,
}

impl Package {
    /// Installs anything that `dsh plugin add` takes: a name, a folder, a `.tgz` or a git URL.
    pub async fn install(dsh: &Install, source: &str) -> Result<Self, NotReady> {
        if dsh.environment.find("pnpm").is_none() {
            return Err(NotReady::new(AgentFact::NeedsPnpm {
                source: source.into(),
            }));
        }
        let scratch = dsh.scratch()?;
        let args = [
            "plugin",
            "--profile",
            "plugin",
            "add",
            &absolute_source(dsh, source)?,
        ];
        let process = dsh
            .process(scratch.path())
            .args(args)
            .timeout(INSTALL_LIMIT);
        dsh.finish(process, &format!("install plugin:{source}"))
            .await?;

        let profile = scratch.path().join("profiles/plugin");
        let name = bundles_of(&manifest(&profile)?)
            .into_iter()
            .flatten()
            .find(|name| name != bundle::BASE);
        let name = name.ok_or_else(|| {
            NotReady::new(AgentFact::NotAPlugin {
                source: source.into(),
            })
        })?;
        let modules = profile.join("node_modules");
        Self::read(modules.join(name), Some(modules), scratch)
    }

    /// The dshx plugin, which has no dependencies and so needs no package manager.
    pub fn unpack(
        dsh: &Install,
        bundle: Option<&Bundle>,
        key: &str,
        value: &str,
    ) -> Result<Self, NotReady> {
        let unpack = bundle.ok_or_else(|| NotReady::new(AgentFact::NoBundle))?;
        let scratch = dsh.scratch()?;
        let empty = scratch.path().join("package");
        fs::create_dir(&empty).map_err(|error| dsh.cannot_write(&error))?;
        Self::read(unpack(&empty, key, value)?, None, scratch)
    }

    /// A plugin without dependencies that is unpacked already.
    pub fn at(dsh: &Install, folder: &Path) -> Result<Self, NotReady> {
        Self::read(folder.into(), None, dsh.scratch()?)
    }

    fn read(folder: PathBuf, modules: Option<PathBuf>, scratch: Scratch) -> Result<Self, NotReady> {
        let manifest = manifest(&folder)?;
        let patch = &manifest["dsh"]["bundle"]["patch"];
        let files = patch
            .as_array()
            .map_or(std::slice::from_ref(patch), Vec::as_slice);
        let mut rows = Vec::new();
        for file in files.iter().filter_map(Value::as_str) {
            rows.extend(yaml::read_patch(&folder.join(file))?);
        }
        let name = manifest["name"].as_str().unwrap_or_default().to_owned();
        Ok(Self {
            name,
            rows,
            folder,
            modules,
            scratch,
        })
    }

    /// The folder that it was installed in, to which links among its files may lead.
    pub fn origin(&self) -> &Path {
        self.scratch.path()
    }

    /// Puts it into a profile's `node_modules`, its dependencies nested so that they meet no others.
    pub fn place(&self, modules: &Path) -> std::io::Result<()> {
        let target = modules.join(&self.name);
        replicate(&self.folder, &target, &[".git"])?;
        match &self.modules {
            Some(beside) => replicate(beside, &target.join("node_modules"), &[&self.name]),
            None => Ok(()),
        }
    }
}

fn manifest(folder: &Path) -> Result<Value, NotReady> {
    let path = folder.join("package.json");
    let parsed = fs::read(&path)
        .and_then(|bytes| Ok(serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)?));
    parsed.map_err(|error| NotReady::new(format!("cannot read {}: {error}", path.display())))
}

/// pnpm runs elsewhere, so a path must be absolute. `file:` makes it copy a folder, which an
/// edit during a trial then cannot change.
fn absolute_source(dsh: &Install, source: &str) -> Result<String, NotReady> {
    let path = Path::new(source.strip_prefix("file:").unwrap_or(source));
    let is_path = source.starts_with(['.', '/', '~']) || source.starts_with("file:");
    match std::path::absolute(dsh.environment.expand_home(path).unwrap_or_default()) {
        Ok(path) if path.is_file() || path.join("package.json").is_file() => {
            Ok(format!("file:{}", path.display()))
        }
        _ if is_path => Err(NotReady::new(AgentFact::NotAPackage {
            source: source.into(),
        })),
        _ => Ok(source.into()),
    }
}
