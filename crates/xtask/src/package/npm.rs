//! The plugin's package with the executables inside, and a launcher for `npx`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dshx_testkit::checkout;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::Executable;
use crate::shell::{Run, command};

const LAUNCHER: &str = "bin/dshx.mjs";

pub fn pack(executables: &[Executable], repository: Option<&str>, out: &Path) -> Result<PathBuf> {
    let staging = dshx_testkit::scratch();
    let root = staging.path();
    let bundle = checkout().join("crates/dsh-plugin/bundle");
    for entry in WalkDir::new(&bundle).min_depth(1) {
        let entry = entry?;
        let target = root.join(entry.path().strip_prefix(&bundle)?);
        if entry.file_type().is_dir() {
            fs::create_dir(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    for executable in executables {
        let folder = root.join("bin").join(&executable.platform);
        fs::create_dir_all(&folder)?;
        fs::copy(&executable.path, folder.join(executable.name()))
            .with_context(|| format!("cannot pack {}", executable.path.display()))?;
    }

    // Only this package names a command. A copy from git has no executable, and looks for one on PATH.
    fs::write(root.join(LAUNCHER), include_str!("launcher.mjs"))?;
    let mut manifest: Value = serde_json::from_slice(&fs::read(root.join("package.json"))?)?;
    manifest["bin"] = json!({ "dshx": LAUNCHER });
    if let Some(url) = repository {
        manifest["repository"] = json!({ "type": "git", "url": format!("git+{url}.git") });
    }
    fs::write(root.join("package.json"), format!("{manifest:#}\n"))?;

    let mut npm = command("npm");
    npm.current_dir(root)
        .args(["pack", "--silent", "--pack-destination"]);
    let name = npm.arg(std::path::absolute(out)?).read()?;
    Ok(out.join(name.trim()))
}
