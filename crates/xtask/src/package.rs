//! The plugin as one `.tgz` with the executable inside.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use dshx_testkit::checkout;
use walkdir::WalkDir;

use crate::shell::{Run, build_dshx_with, command};

#[derive(clap::Args)]
pub struct Args {
    /// An executable to pack, such as linux-x64=path/to/dshx, under Node's names for the system
    /// and the processor. May be repeated. By default, a release build for this machine
    #[arg(long = "executable", value_name = "SYSTEM-CPU=PATH")]
    executables: Vec<String>,
    /// Where to put dshx-VERSION.tgz
    #[arg(long, default_value = "target")]
    out: PathBuf,
}

pub fn pack(Args { executables, out }: Args) -> Result<()> {
    let staging = dshx_testkit::scratch();
    let bundle = checkout().join("crates/dsh-plugin/bundle");
    for entry in WalkDir::new(&bundle).min_depth(1) {
        let entry = entry?;
        let target = staging.path().join(entry.path().strip_prefix(&bundle)?);
        if entry.file_type().is_dir() {
            fs::create_dir(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }

    let mut packed = Vec::new();
    for executable in &executables {
        let (platform, path) = executable
            .split_once('=')
            .context("--executable takes SYSTEM-CPU=PATH")?;
        packed.push((platform.to_owned(), PathBuf::from(path)));
    }
    if packed.is_empty() {
        packed.push((this_platform(), build_dshx_with(&["--release"])?));
    }
    for (platform, path) in packed {
        let folder = staging.path().join("bin").join(&platform);
        fs::create_dir_all(&folder)?;
        let name = if platform.starts_with("win32") {
            "dshx.exe"
        } else {
            "dshx"
        };
        fs::copy(&path, folder.join(name))
            .with_context(|| format!("cannot pack {}", path.display()))?;
    }

    fs::create_dir_all(&out)?;
    let mut npm = command("npm");
    npm.current_dir(staging.path())
        .args(["pack", "--silent", "--pack-destination"]);
    let name = npm.arg(std::path::absolute(&out)?).read()?;
    println!("{}", out.join(name.trim()).display());
    Ok(())
}

/// `process.platform` and `process.arch`, by which the shim looks for the executable.
fn this_platform() -> String {
    let node_name = |name| match name {
        "macos" => "darwin",
        "windows" => "win32",
        "x86_64" => "x64",
        "aarch64" => "arm64",
        same => same,
    };
    format!("{}-{}", node_name(OS), node_name(ARCH))
}
