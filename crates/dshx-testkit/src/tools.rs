//! The pinned programs that `cargo xtask tools` installs into the checkout's `.tools` folder.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::checkout;

/// The real DSH.
pub fn dsh() -> PathBuf {
    installed(dsh_bin_dir().join(format!("dsh{}", env::consts::EXE_SUFFIX)))
}

/// The real Claude Code.
pub fn claude() -> PathBuf {
    installed(bin_dir().join("claude"))
}

/// The real Codex.
pub fn codex() -> PathBuf {
    installed(bin_dir().join("codex"))
}

/// The real opencode.
pub fn opencode() -> PathBuf {
    installed(opencode_bin_dir().join("opencode"))
}

/// The folder that holds `opencode`. It is not on the tests' `PATH`.
pub fn opencode_bin_dir() -> PathBuf {
    let package = checkout()
        .join(".tools/opencode/node_modules")
        .join(opencode_package());
    package.join("bin")
}

/// The npm package with opencode's executable for this machine.
pub fn opencode_package() -> String {
    let system = env::consts::OS.replace("macos", "darwin");
    let processor = env::consts::ARCH
        .replace("x86_64", "x64")
        .replace("aarch64", "arm64");
    format!("opencode-{system}-{processor}")
}

/// The folder that Python imports the real pytest from.
pub fn pytest_dir() -> PathBuf {
    checkout().join(".tools/pytest")
}

/// The folder that holds `claude`, `codex` and `pnpm`.
pub fn bin_dir() -> PathBuf {
    node_modules().join(".bin")
}

/// The folder that holds `playwright-core` and the other pinned npm packages.
pub fn node_modules() -> PathBuf {
    checkout().join(".tools/node/node_modules")
}

/// This process's `PATH` with the pinned programs first.
pub fn path() -> OsString {
    let inherited = env::var_os("PATH").unwrap_or_default();
    // DSH's folder also holds its own Python, which is harmless in front of the machine's.
    let folders = [dsh_bin_dir(), bin_dir()]
        .into_iter()
        .chain(env::split_paths(&inherited));
    env::join_paths(folders).expect("the checkout's path can be part of PATH")
}

/// The folder that holds `dsh`.
pub fn dsh_bin_dir() -> PathBuf {
    checkout()
        .join(".tools/dsh")
        .join(if cfg!(windows) { "Scripts" } else { "bin" })
}

fn installed(path: PathBuf) -> PathBuf {
    assert!(
        path.exists(),
        "{} is missing: run `cargo xtask tools`",
        path.display()
    );
    path
}
