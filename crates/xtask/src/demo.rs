//! The main job with no key: real DSH on `examples/checkout`, against a scripted model.

mod suite;
pub mod web;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use dshx_testkit::{PROVIDER, ScriptedModel, checkout, save_routes};
use serde_json::Value;
use walkdir::WalkDir;

use crate::shell::{Run, build_dshx, command};
use crate::{system, tools};

const FOLDER: &str = "target/demo";
const MODELS: [&str; 3] = ["fixes-it", "gets-it-wrong", "edits-the-test"];

struct Demo {
    dshx: PathBuf,
    project: PathBuf,
    home: PathBuf,
    _model: ScriptedModel,
}

/// Starts over: compares, adopts the winner and writes the report. Then mines and runs a suite.
pub fn play() -> Result<()> {
    which::which("npm")
        .context("the demo's project is tested with `npm test`, which needs Node.js")?;
    let folder = checkout().join(FOLDER);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let demo = Demo::open()?;
    eprintln!(
        "\nThis is real DSH, but the three models are SCRIPTED: they replay examples/demo-script.json on loopback.\n\
         No key is used. Their tokens, times and prices are made up, and say nothing about any real model."
    );

    let mut compare = demo.dshx(["compare", "Fix the checkout total"]);
    for model in MODELS {
        compare.arg("-a").arg(format!("{PROVIDER}/{model}"));
    }
    if !system::sandbox_works() {
        eprintln!(
            "\nThe sandbox needs bubblewrap on Linux (`apt install bubblewrap`), which does not work here. Real models need it;\n\
             the scripted ones only run `npm test`, so this one round goes ahead without a sandbox."
        );
        compare.arg("--no-sandbox");
    }
    compare.args(["--check", "npm test"]).run()?;

    let round: Value = serde_json::from_str(&demo.dshx(["show", "last", "--json"]).read()?)?;
    let candidates = round["candidates"].as_array().into_iter().flatten();
    let passed: Vec<_> = candidates
        .filter(|run| run["check"]["status"] == "passed")
        .filter_map(|run| run["label"].as_str())
        .collect();
    ensure!(
        passed.len() == 1,
        "one candidate should have passed the check, not {passed:?}"
    );
    demo.dshx(["adopt", "last", passed[0]]).run()?;
    git(&demo.project)
        .args(["--no-pager", "log", "--oneline", "--stat", "-1"])
        .run()?;
    demo.dshx(["report", "last", "-o", "../report.html"])
        .run()?;

    suite::play(&demo.dshx, &folder)?;

    eprintln!(
        "\nThe benchmark's report is {FOLDER}/benchmark.html, and its suite {FOLDER}/shop/suite.toml.\n\
         The round's report is {FOLDER}/report.html, and its project {FOLDER}/checkout.\n\
         Any dshx command runs on that project, with the same scripted models:\n\n  \
         cargo xtask demo diff last c\n  cargo xtask demo undo\n  cargo xtask demo help"
    );
    Ok(())
}

/// Runs one dshx command on the demo's project.
pub fn explore(args: &[String]) -> Result<ExitCode> {
    let demo = Demo::open()?;
    let status = demo.dshx(args).status()?;
    Ok(status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from))
}

impl Demo {
    fn open() -> Result<Self> {
        Self::open_at(FOLDER, "checkout")
    }

    fn open_at(folder: &str, project: &str) -> Result<Self> {
        tools::install_dsh()?;
        let dshx = build_dshx()?;
        let (examples, folder) = (checkout().join("examples"), checkout().join(folder));
        let (project, home) = (folder.join(project), folder.join("dsh-home"));
        let model = ScriptedModel::start_on(
            0,
            serde_json::from_slice(&fs::read(examples.join("demo-script.json"))?)?,
        )?;
        save_routes(&home, model.url(), &model.models());
        let demo = Self {
            dshx,
            project,
            home,
            _model: model,
        };
        if !demo.project.exists() {
            for model in MODELS {
                let key = format!("prices.\"{PROVIDER}/{model}\"");
                let price = "{ input = 1.0, cached = 0.1, output = 4.0 }";
                demo.dshx(["config", "set", &key, price])
                    .current_dir(&folder)
                    .read()?;
            }
            make_repository(&examples.join("checkout"), &demo.project)?;
        }
        Ok(demo)
    }

    fn dshx(&self, args: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Command {
        let mut dshx = command(&self.dshx);
        dshx.args(args).current_dir(&self.project);
        dshx.env("DSH_HOME", &self.home)
            .env("DSH_TELEMETRY_DISABLED", "1")
            .env("PATH", dshx_testkit::tools::path());
        dshx.env("npm_config_update_notifier", "false");
        dshx
    }
}

fn make_repository(example: &Path, project: &Path) -> Result<()> {
    for entry in WalkDir::new(example) {
        let entry = entry?;
        let target = project.join(entry.path().strip_prefix(example)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    git(project)
        .args(["init", "--quiet", "--initial-branch=main"])
        .read()?;
    // The demo's commits need neither the user's name nor their signing key, nor their hooks.
    let local = [
        ("user.name", "dshx demo"),
        ("user.email", "demo@example.invalid"),
        ("commit.gpgSign", "false"),
        ("core.hooksPath", ".git/hooks"),
    ];
    for (key, value) in local {
        git(project).args(["config", key, value]).read()?;
    }
    git(project).args(["add", "--all"]).read()?;
    git(project)
        .args(["commit", "--quiet", "--message", "Add the checkout"])
        .read()
        .map(drop)
}

fn git(project: &Path) -> Command {
    let mut git = command("git");
    git.current_dir(project);
    git
}
