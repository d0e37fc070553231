//! The linters and the tests, quickest first, and the benchmarks.

use anyhow::Result;
use dshx_testkit::checkout;

use crate::shell::{Run, build_dshx_with, cargo, command};
use crate::{system, tools};

const EVERYTHING: [&str; 3] = ["--workspace", "--all-features", "--locked"];
const WEB: &str = "crates/dsh-plugin/web";
const FUZZ: [&str; 2] = ["--manifest-path", "fuzz/Cargo.toml"];

pub fn test() -> Result<()> {
    tools::install_all()?;
    lint()?;
    cargo()
        .arg("test")
        .args(EVERYTHING)
        .arg("--no-fail-fast")
        .run()
}

pub fn bench(names: &[String]) -> Result<()> {
    tools::install_all()?;
    let both = [
        "--package=dshx-benches",
        "--example=dshx-benches",
        "--bin=dshx",
    ];
    let dshx = build_dshx_with(&[&["--release"], &both[..]].concat())?;
    command(dshx.with_file_name("examples/dshx-benches"))
        .args(names)
        .run()
}

pub fn lint() -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    cargo().args(["fmt", "--check"]).args(FUZZ).run()?;
    lint_shell()?;
    lint_javascript()?;
    cargo()
        .arg("clippy")
        .args(EVERYTHING)
        .args(["--all-targets", "--", "--deny", "warnings"])
        .run()?;
    cargo()
        .args(["clippy", "--locked", "--no-default-features"])
        .args(FUZZ)
        .args(["--target-dir", "target", "--", "--deny", "warnings"])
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
    command("shellcheck")
        .args(tracked(&["*.sh", "*.sbatch", ".ci/run"])?)
        .run()
}

fn tracked(patterns: &[&str]) -> Result<Vec<String>> {
    let files = command("git")
        .args(["ls-files", "-z"])
        .args(patterns)
        .read()?;
    Ok(files.split_terminator('\0').map(str::to_owned).collect())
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
        .args(tracked(&[
            "*.js",
            "*.[cm]js",
            "*.ts",
            ":!crates/dsh-plugin/web",
            ":!*/bundle/*",
        ])?)
        .run()?;
    tool("tsc").args(["--project", "crates/xtask"]).run()
}
