//! Mining beside homefield, and what a suite of 300 bases costs beside one of 30.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, ensure};
use dshx_testkit::{TestHome, TestRepo, history, scratch, tools};
use serde_json::Value;

use crate::measure::{self, output, report, seconds};

const FEATURES: usize = 8;
const FILES: usize = 50;
const FILE_BYTES: usize = 12_000;

/// Both run pytest, each as it does by default, with three runs before and after a commit.
pub fn mining() -> Result<()> {
    let (folder, dshx) = (scratch(), measure::dshx()?);
    let (python, project) = (folder.path().join("python"), folder.path().join("shop"));
    output(
        std::process::Command::new("python3")
            .args(["-m", "venv"])
            .arg(&python),
    )?;
    output(
        std::process::Command::new(python.join("bin/pip")).args(["install", "homefield==0.2.0"]),
    )?;
    history::generate_linear(&project, FEATURES);
    let mut home = TestHome::new();
    let path = [python.join("bin").into_os_string(), tools::path()].join(":".as_ref());
    home.set("PATH", path)
        .set("PYTHONPATH", tools::pytest_dir());
    // Neither pays for compiling pytest.
    output(
        home.command(python.join("bin/python"))
            .args(["-m", "pytest", "-q"])
            .current_dir(&project),
    )?;

    let mut peer = home.command(python.join("bin/homefield"));
    let theirs = seconds(
        peer.args(["mine", "--stability-runs=3"])
            .current_dir(&project),
    )?;
    let their_tasks = fs::read_to_string(project.join(".homefield/tasks.jsonl"))?
        .lines()
        .count();

    let mut mine = home.command(dshx);
    mine.args([
        "suite",
        "mine",
        "--check=python -m pytest",
        "-o",
        "suite.toml",
    ]);
    let ours = seconds(mine.current_dir(&project))?;
    let our_tasks = fs::read_to_string(project.join("suite.toml"))?
        .matches("[[tasks]]")
        .count();

    println!(
        "homefield: {their_tasks} tasks in {theirs:.1} s; dshx: {our_tasks} tasks in {ours:.1} s"
    );
    report(
        "homefield's tasks / ours",
        their_tasks as f64 / our_tasks as f64,
        1.0,
        "x",
    );
    report("our time / homefield's", ours / theirs, 0.7, "x");
    Ok(())
}

/// One arm solves each task and one does not, so every run is captured and checked.
pub fn cost() -> Result<()> {
    let (repo, dshx) = (TestRepo::new(), measure::dshx()?);
    let commits = long_history(&repo, 300);
    let history_mb = disk_mb(&repo.path().join(".git"));
    let trial = |bases: usize| -> Result<(f64, f64)> {
        let (home, suite) = (TestHome::new(), repo.beside("suite.toml"));
        let task = |(number, fix): (usize, &String)| {
            format!("[[tasks]]\nprompt = '{number}'\nfix = '{fix}'\nhidden = 'tests/version'\n")
        };
        let tasks = commits.iter().enumerate().skip(1).take(bases).map(task);
        fs::write(&suite, tasks.collect::<String>())?;
        let mut trial = home.command(&dshx);
        trial.args([
            "trial",
            "--json",
            "--check=test $(cat version) = $(cat tests/version)",
        ]);
        trial.args([
            "-a=cmd:echo idle",
            "-a=cmd:cat > version",
            "--repeats=1",
            "--jobs=2",
            "--suite",
        ]);
        let before = children_cpu_seconds()?;
        let printed = output(trial.arg(suite).current_dir(repo.path()))?;
        let cpu = children_cpu_seconds()? - before;
        let result: Value = serde_json::from_slice(&printed)?;
        let passes = [0, 1].map(|arm| &result["arms"][arm]["passes"]);
        ensure!(passes == [0, bases], "the arms passed {passes:?}");
        Ok((cpu, disk_mb(&home.dsh_home())))
    };

    let ((few_cpu, few_mb), (many_cpu, many_mb)) = (trial(30)?, trial(300)?);
    println!(
        "a history of {history_mb:.1} MB; 30 bases: {few_cpu:.1} s of CPU, {few_mb:.1} MB; 300 bases: {many_cpu:.1} s, {many_mb:.1} MB"
    );
    report("CPU, 300 bases / 30", many_cpu / few_cpu, 12.0, "x");
    report(
        "disk, 300 bases / the history",
        many_mb / history_mb,
        3.0,
        "x",
    );
    Ok(())
}

/// The first commit, and so many more. Each rewrites two files with text that hardly compresses.
fn long_history(repo: &TestRepo, count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let commit = |number: usize| {
        let rewritten = if number == 0 { FILES } else { 2 };
        for file in (0..rewritten).map(|offset| (2 * number + offset) % FILES) {
            let text: String = (0..FILE_BYTES)
                .map(|at| {
                    if at % 80 == 79 {
                        '\n'
                    } else {
                        random.alphanumeric()
                    }
                })
                .collect();
            repo.write(format!("src/f{file}.txt"), text);
        }
        repo.write("version", number.to_string());
        repo.write("tests/version", number.to_string());
        repo.commit("Move on")
    };
    let commits = (0..=count).map(commit).collect();
    repo.git(["gc", "--quiet"]);
    commits
}

/// As `du` counts it.
fn disk_mb(folder: &Path) -> f64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let blocks: u64 = entries
        .filter_map(|it| Some(it.metadata().ok()?.blocks()))
        .sum();
    blocks as f64 * 512.0 / 1e6
}

/// The user and system time of the children that have ended, and of theirs.
fn children_cpu_seconds() -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let ticks = fields.skip(13).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}
