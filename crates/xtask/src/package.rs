//! What a release publishes: one npm package, which is also the plugin, and a wheel for each platform.

mod npm;
#[cfg(all(test, unix))]
mod tests;
mod wheel;

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::build_dshx_with;

#[derive(clap::Args)]
pub struct Args {
    /// An executable to pack, such as linux-x64=path/to/dshx, under Node's names for the system
    /// and the processor. May be repeated. By default, a release build for this machine
    #[arg(long = "executable", value_name = "SYSTEM-CPU=PATH")]
    executables: Vec<String>,
    /// The address of the source repository, which trusted publishing needs in the packages
    #[arg(long, value_name = "URL")]
    repository: Option<String>,
    /// Where to put the packages
    #[arg(long, default_value = "target")]
    out: PathBuf,
}

struct Executable {
    /// `process.platform` and `process.arch`, by which the launcher and the shim look for it.
    platform: String,
    path: PathBuf,
}

impl Executable {
    fn name(&self) -> &'static str {
        if self.platform.starts_with("win32") {
            "dshx.exe"
        } else {
            "dshx"
        }
    }
}

pub fn pack(args: Args) -> Result<()> {
    let mut executables = Vec::new();
    for executable in &args.executables {
        let (platform, path) = executable
            .split_once('=')
            .context("--executable takes SYSTEM-CPU=PATH")?;
        executables.push(Executable {
            platform: platform.into(),
            path: path.into(),
        });
    }
    if executables.is_empty() {
        executables.push(Executable {
            platform: this_platform(),
            path: build_dshx_with(&["--release"])?,
        });
    }
    fs::create_dir_all(&args.out)?;
    let repository = args.repository.as_deref();
    println!(
        "{}",
        npm::pack(&executables, repository, &args.out)?.display()
    );
    for executable in &executables {
        println!(
            "{}",
            wheel::pack(executable, repository, &args.out)?.display()
        );
    }
    Ok(())
}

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
