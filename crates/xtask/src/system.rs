//! What the tests need from the operating system's package manager.

use std::env;

use anyhow::{Result, bail, ensure};

use crate::shell::{Run, command};

const LINUX: bool = cfg!(target_os = "linux");

/// Installs what is missing with apt, if that needs no password, and otherwise names it.
pub fn install() -> Result<()> {
    let has = |program| which::which(program).is_ok();
    let has_cjk_font = || {
        command("fc-list")
            .arg(":lang=zh")
            .ask()
            .is_some_and(|fonts| !fonts.trim().is_empty())
    };
    require(&[
        ("bubblewrap", !LINUX || has("bwrap")),
        ("socat", !LINUX || has("socat")),
        ("procps", !LINUX || has("ps")),
        ("fontconfig", !LINUX || has("fc-list")),
        ("fonts-noto-cjk", !LINUX || has_cjk_font()),
        ("git-lfs", has("git-lfs")),
        (
            "chromium",
            has("chromium") || env::var_os("DSHX_CHROMIUM").is_some(),
        ),
        ("shellcheck", has("shellcheck")),
    ])?;
    ensure!(
        sandbox_works(),
        "DSH's shell needs bubblewrap, which is installed but may not make a sandbox here; allow it user namespaces \
         (on Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0)"
    );
    Ok(())
}

/// Installs the Debian packages that are not marked as present.
pub fn require(packages: &[(&str, bool)]) -> Result<()> {
    let missing: Vec<_> = packages
        .iter()
        .filter(|(_, present)| !present)
        .map(|(name, _)| *name)
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let is_root = command("id")
        .arg("-u")
        .ask()
        .is_some_and(|id| id.trim() == "0");
    let may_sudo = || command("sudo").args(["-n", "true"]).ask().is_some();
    if which::which("apt-get").is_err() || !(is_root || may_sudo()) {
        bail!(
            "some system packages are missing; on Debian, run: sudo apt-get install {}",
            missing.join(" ")
        );
    }
    let apt = || {
        let mut apt = command(if is_root { "env" } else { "sudo" });
        apt.args([
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
            "--quiet",
            "--yes",
        ]);
        apt
    };
    // One broken source fails the update, though the others may have what we need.
    if let Err(error) = apt().arg("update").run() {
        eprintln!("warning: {error}");
    }
    apt()
        .args(["install", "--no-install-recommends"])
        .args(missing)
        .run()
}

/// Whether bubblewrap can do what DSH asks of it. Other systems have a sandbox built in.
pub fn sandbox_works() -> bool {
    let args = [
        "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--unshare-pid",
        "--proc",
        "/proc",
        "true",
    ];
    !LINUX || command("bwrap").args(args).ask().is_some()
}
