//! The linters and the tests, quickest first.

use anyhow::Result;
use dshx_testkit::checkout;

use crate::shell::{Run, cargo, command};
use crate::{system, tools};

const EVERYTHING: [&str; 3] = ["--workspace", "--all-features", "--locked"];
const WEB: &str = "crates/dsh-plugin/web";
const OTHER_SCRIPTS: [&str; 2] = ["crates/dsh-agent/src", "examples/checkout"];

pub fn test() -> Result<()> {
    tools::install_all()?;
    lint()?;
    cargo()
        .arg("test")
        .args(EVERYTHING)
        .arg("--no-fail-fast")
        .run()
}

pub fn lint() -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    lint_shell()?;
    lint_javascript()?;
    cargo()
        .arg("clippy")
        .args(EVERYTHING)
        .args(["--all-targets", "--", "--deny", "warnings"])
        .run()?;
    cargo()
        .arg("doc")
        .args(EVERYTHING)
        .args(["--no-deps", "--lib"])
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()
}

fn lint_shell() -> Result<()> {
    system::require(&[("shellcheck", which::which("shellcheck").is_ok())])?;
    let scripts = command("git")
        .args(["ls-files", "-z", "*.sh", "*.sbatch", ".ci/run"])
        .read()?;
    command("shellcheck")
        .args(scripts.split_terminator('\0'))
        .run()
}

/// The plugin's own `npm test` lints, checks types and proves the committed bundle fresh.
fn lint_javascript() -> Result<()> {
    let web = checkout().join(WEB);
    command("npm")
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(&web)
        .run()?;
    command("npm").arg("test").current_dir(&web).run()?;

    // The same tools and rules serve the few scripts outside that folder.
    let tool = |name| command(web.join("node_modules/.bin").join(name));
    tool("biome")
        .args(["ci", "--config-path", WEB])
        .args(OTHER_SCRIPTS)
        .run()?;
    tool("tsc").args(["--project", "crates/xtask"]).run()
}
