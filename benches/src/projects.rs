//! A round on a project that is installed and built, beside the same checks by hand.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use dsh_sandbox::{Backend, Sandbox, User};
use dshx_testkit::{TestHome, TestRepo, scratch};

use crate::measure::{self, median, report, seconds};

const REPEATS: usize = 3;
const PACKAGES: usize = 500;
const FILES_IN_PACKAGE: usize = 100;

/// The base and each candidate get a worktree, an install and a check. Arguments: install, check, works.
const WORKTREE_SCRIPT: &str = r#"
install=$1 check=$2; shift 2
for work in true "$@"; do
    git worktree add -q --detach ../tree HEAD
    (cd ../tree; sh -c "$work"; $install; $check)
    git worktree remove --force ../tree
done"#;

/// The same three checks in the checkout. Arguments: install, check, works.
const BY_HAND: &str = r#"
check=$2; shift 2
$check
for work; do sh -c "$work"; $check; git checkout -q .; done"#;

struct Project {
    name: &'static str,
    repo: TestRepo,
    install: &'static str,
    check: &'static str,
    source: &'static str,
}

pub fn run() -> Result<()> {
    for project in [rust()?, node()?] {
        time_round(&project)?;
    }
    time_sandbox()
}

fn time_round(project: &Project) -> Result<()> {
    let (home, dshx) = (TestHome::new(), measure::dshx()?);
    // The real user's toolchains and caches, with a store of its own.
    let command = |program: &Path| {
        let mut command = Command::new(program);
        command
            .env("DSH_HOME", home.dsh_home())
            .env_remove("CARGO_TARGET_DIR")
            .current_dir(project.repo.path());
        command
    };
    let works = ["a", "b"].map(|name| format!("echo '// {name}' >> {}", project.source));
    let shell = |script: &str| {
        let mut shell = command("sh".as_ref());
        shell.args(["-ec", script, "sh", project.install, project.check]);
        shell.args(&works);
        shell
    };
    let mut round = command(&dshx);
    round.args([
        "compare",
        "Add a comment",
        "--json",
        "--check",
        project.check,
    ]);
    round.args(works.iter().map(|work| format!("-a=cmd:{work}")));

    seconds(&mut shell("$1; $2"))?;
    let result: serde_json::Value = serde_json::from_slice(&round.output()?.stdout)?;
    ensure!(
        (0..2).all(|index| result["candidates"][index]["check"]["tests"]["passed"] == 1),
        "the round did not run the test: {result}"
    );
    let (mut by_hand, mut script, mut rounds) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..REPEATS {
        script.push(seconds(&mut shell(WORKTREE_SCRIPT))?);
        seconds(&mut shell("$2; sync"))?;
        rounds.push(seconds(&mut round)?);
        by_hand.push(seconds(&mut shell(BY_HAND))?);
    }
    let [by_hand, script, round] = [by_hand, script, rounds].map(median);
    let name = project.name;
    println!(
        "{name}, medians of {REPEATS}: round {round:.2} s, by hand {by_hand:.2} s, worktree script {script:.2} s"
    );
    report(
        &format!("{name}: round / by hand"),
        round / by_hand,
        1.5,
        "x",
    );
    report(&format!("{name}: round / script"), round / script, 0.2, "x");
    Ok(())
}

/// `true` with the masks and caches that a check gets, beside `true` alone.
fn time_sandbox() -> Result<()> {
    let (user, folder) = (User::new(std::env::vars_os()), scratch());
    let backend = Backend::probe(&user, folder.path())?;
    let has_mounts = backend.has_mounts();
    let mut sandbox = Sandbox::new(backend);
    sandbox.protect(&user).private_temp(&user, folder.path())?;
    sandbox.lend_caches(&user, folder.path(), has_mounts)?;
    let added = (0..41).map(|_| {
        let prefix = sandbox.prefix("/".as_ref());
        let confined = seconds(Command::new(&prefix[0]).args(&prefix[1..]).arg("true"))?;
        Ok((confined - seconds(&mut Command::new("true"))?) * 1_000.0)
    });
    let added = median(added.collect::<Result<_>>()?);
    report("added by the sandbox, median of 41", added, 30.0, " ms");
    Ok(())
}

/// A small library on `regex` and `serde_json`, which this workspace has already downloaded.
fn rust() -> Result<Project> {
    let manifest = "[package]\nname = 'cart'\nversion = '1.0.0'\nedition = '2021'\n[dependencies]\nregex = '1'\nserde_json = '1'\n";
    let source = r#"pub fn total(json: &str) -> u64 {
    let json = regex::Regex::new("//.*").unwrap().replace_all(json, "");
    serde_json::from_str::<Vec<u64>>(&json).unwrap().iter().sum()
}
"#;
    let test = "#[test]\nfn adds() { assert_eq!(cart::total(\"[2, 3] // two\"), 5); }\n";
    let repo = TestRepo::with_files([
        (".gitignore", "/target\n"),
        ("Cargo.toml", manifest),
        ("src/lib.rs", source),
        ("tests/total.rs", test),
    ]);
    let mut lock = Command::new("cargo");
    lock.args(["generate-lockfile", "--offline"]);
    seconds(lock.current_dir(repo.path()))?;
    repo.commit("Lock");
    Ok(Project {
        name: "Rust",
        repo,
        install: "true",
        check: "cargo test --offline",
        source: "src/lib.rs",
    })
}

/// Its dependencies are archives beside it, so that an install waits for no network.
fn node() -> Result<Project> {
    let test = "require('node:test')('adds', () => require('node:assert').equal(require('../index.js'), 1))\n";
    let repo = TestRepo::with_files([
        (".gitignore", "node_modules\n"),
        ("index.js", "module.exports = require('p0/1.js')\n"),
        ("test/index.js", test),
    ]);
    let package = repo.beside("package");
    fs::create_dir(&package)?;
    for number in 1..FILES_IN_PACKAGE {
        let text = format!("module.exports = {number}\n");
        fs::write(package.join(format!("{number}.js")), text)?;
    }
    let mut dependencies = serde_json::Map::new();
    for name in (0..PACKAGES).map(|number| format!("p{number}")) {
        let manifest = serde_json::json!({ "name": name, "version": "1.0.0" });
        fs::write(package.join("package.json"), manifest.to_string())?;
        let archive = repo.beside(format!("{name}.tgz"));
        let mut tar = Command::new("tar");
        tar.arg("-czf").arg(&archive).arg("package");
        seconds(tar.current_dir(repo.beside("")))?;
        dependencies.insert(name, format!("file:{}", archive.display()).into());
    }
    let manifest =
        serde_json::json!({ "scripts": { "test": "node --test" }, "dependencies": dependencies });
    repo.write("package.json", manifest.to_string());
    let mut lock = Command::new("npm");
    lock.args(["install", "--package-lock-only", "--offline", "--no-audit"]);
    seconds(lock.current_dir(repo.path()))?;
    repo.commit("Depend");
    Ok(Project {
        name: "Node",
        repo,
        install: "npm ci --offline --no-audit --no-fund",
        check: "npm test",
        source: "index.js",
    })
}
