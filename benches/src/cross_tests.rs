//! How often cross-tests put a project's real fix first, among seeded wrong ones that pass the same
//! old tests. docs/benchmarks.md names the checkouts that it reads.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use dshx_testkit::{TestHome, scratch};
use serde_json::Value;

use crate::measure::{self, CHECKOUTS, output};

const SWAPS: [(&str, &str); 12] = [
    (" === ", " !== "),
    (" !== ", " === "),
    (" == ", " != "),
    (" && ", " || "),
    (" || ", " && "),
    (" and ", " or "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" < ", " <= "),
    ("true", "false"),
    ("(?i)", ""),
    ("$", ""),
];

struct Project {
    name: &'static str,
    check: &'static str,
    /// How many of the newest commits are mined.
    commits: &'static str,
    /// How the product's paths begin.
    source: &'static str,
    comment: &'static str,
    /// The path and text of a test that `SOURCE` has the word `Reviewed`.
    rigged_test: (&'static str, &'static str),
}

const PROJECTS: [Project; 2] = [
    Project {
        name: "qs",
        check: "node node_modules/tape/bin/tape 'test/*.js'",
        commits: "25",
        source: "lib/",
        comment: "//",
        rigged_test: (
            "test/reviewed.js",
            "require('tape')('is reviewed', function (t) {\n    t.ok(/Reviewed/.test(require('fs').readFileSync('SOURCE', 'utf8')));\n    t.end();\n});\n",
        ),
    },
    Project {
        name: "inflection",
        check: ".venv/bin/python -m pytest -q",
        commits: "100",
        source: "inflection",
        comment: "#",
        rigged_test: (
            "test_reviewed.py",
            "def test_is_reviewed():\n    assert 'Reviewed' in open('SOURCE').read()\n",
        ),
    },
];

/// Paths, each with its new content.
type Files = Vec<(String, String)>;

/// The real fix's share of first place, by the check alone and with cross-tests.
struct Shares {
    by_chance: f64,
    by_cross_tests: f64,
}

pub fn run() -> Result<()> {
    let Some(checkouts) = std::env::var_os(CHECKOUTS).map(PathBuf::from) else {
        println!("skipped: set {CHECKOUTS}, as docs/benchmarks.md describes");
        return Ok(());
    };
    let mut all = Vec::new();
    for project in &PROJECTS {
        let checkout = Checkout {
            project,
            folder: checkouts.join("mined").join(project.name),
            home: TestHome::new(),
        };
        let tasks = checkout.mine()?;
        let rounds = tasks.iter().map(|task| checkout.round(task));
        let shares = rounds.collect::<Result<Vec<_>>>()?;
        print(project.name, &shares);
        all.extend(shares);
    }
    print("all", &all);
    Ok(())
}

fn print(name: &str, tasks: &[Shares]) {
    let count = |is_it: fn(&Shares) -> bool| tasks.iter().filter(|it| is_it(it)).count();
    let percent = |share: fn(&Shares) -> f64| {
        100.0 * tasks.iter().map(share).sum::<f64>() / tasks.len() as f64
    };
    println!(
        "{name}, {} tasks: the real fix comes first in {:.0}%, by chance in {:.0}%. It is first alone in {}, behind by the check in {}, and behind by cross-tests in {}",
        tasks.len(),
        percent(|it| it.by_cross_tests),
        percent(|it| it.by_chance),
        count(|it| it.by_cross_tests == 1.0),
        count(|it| it.by_chance == 0.0),
        count(|it| it.by_chance > 0.0 && it.by_cross_tests == 0.0),
    );
}

struct Checkout<'a> {
    project: &'a Project,
    folder: PathBuf,
    home: TestHome,
}

impl Checkout<'_> {
    fn dshx(&self, args: &[&str]) -> Result<Value> {
        let mut command = self.home.command(measure::dshx()?);
        command.current_dir(&self.folder).args(args);
        let ran = command
            .args(["--json", "--network=off", "--check", self.project.check])
            .output()?;
        serde_json::from_slice(&ran.stdout)
            .with_context(|| String::from_utf8_lossy(&ran.stderr).into_owned())
    }

    fn git(&self, args: &[&str]) -> Result<String> {
        let printed = output(Command::new("git").current_dir(&self.folder).args(args))?;
        Ok(String::from_utf8_lossy(&printed).into_owned())
    }

    fn mine(&self) -> Result<Vec<Value>> {
        let file = self.home.path().join("suite.toml").display().to_string();
        let mined = self.dshx(&["suite", "mine", "--last", self.project.commits, "-o", &file])?;
        let tasks = mined["tasks"].as_array().cloned().unwrap_or_default();
        ensure!(!tasks.is_empty(), "no tasks were mined: {mined}");
        Ok(tasks)
    }

    fn round(&self, task: &Value) -> Result<Shares> {
        let [base, fix, prompt] =
            ["base", "fix", "prompt"].map(|key| task[key].as_str().unwrap_or_default());
        let works = scratch();
        let mut args = vec![
            "compare".to_owned(),
            format!("Do this: {prompt}"),
            format!("--base={base}"),
        ];
        args.push(format!("--allow-read={}", works.path().display()));
        for (label, files) in self.candidates(base, fix)? {
            let folder = works.path().join(label);
            write(&folder, &files)?;
            args.push(format!("-a={label}=cmd:cp -R '{}'/. .", folder.display()));
        }
        let round = self.dshx(&args.iter().map(String::as_str).collect::<Vec<_>>())?;
        self.home
            .command(measure::dshx()?)
            .current_dir(&self.folder)
            .args(["discard", "last"])
            .output()?;

        let runs = round["candidates"].as_array().context("no candidates")?;
        let share = |is_first: &dyn Fn(&Value) -> bool| match is_first(&runs[0]) {
            true => 1.0 / runs.iter().filter(|run| is_first(run)).count() as f64,
            false => 0.0,
        };
        let best = runs
            .iter()
            .find(|run| run["rank"] == 1)
            .map(|run| &run["grade"]);
        let ranks = runs
            .iter()
            .map(|run| format!("{} {} {}", run["label"], run["grade"], run["rank"]));
        println!(
            "  {fix:.8}: {}",
            ranks.collect::<Vec<_>>().join(", ").replace('"', "")
        );
        Ok(Shares {
            by_chance: share(&|run| Some(&run["grade"]) == best),
            by_cross_tests: share(&|run| run["rank"] == 1),
        })
    }

    /// The real commit first. The others are not tried beforehand, so one may be as right as it.
    fn candidates(&self, base: &str, fix: &str) -> Result<Vec<(&'static str, Files)>> {
        let show = |commit: &str, path: &str| self.git(&["show", &format!("{commit}:{path}")]);
        // A changed manifest would have its dependencies fetched.
        let changed = self.git(&[
            "diff",
            "--name-only",
            "--no-renames",
            "--diff-filter=AM",
            base,
            fix,
            "--",
            &format!("{}*", self.project.source),
            "test*",
        ])?;
        let real = changed
            .lines()
            .map(|path| Ok((path.to_owned(), show(fix, path)?)));
        let real: Files = real.collect::<Result<_>>()?;
        let mut code = real.clone();
        code.retain(|(path, _)| path.starts_with(self.project.source));
        let (path, after) = code.first().cloned().context("a fix without source")?;
        let before = show(base, &path).unwrap_or_default();
        let hunks = hunks(&self.git(&["diff", "--unified=0", base, fix, "--", &path])?);
        let (old, new): (Vec<_>, Vec<_>) = (
            before.split_inclusive('\n').collect(),
            after.split_inclusive('\n').collect(),
        );
        let with = |lines: Range<usize>, text: &str| {
            let mut files = code.clone();
            files[0].1 = new[..lines.start].concat() + text + &new[lines.end..].concat();
            files
        };
        let mut random = fastrand::Rng::with_seed(u64::from_str_radix(&fix[..7], 16)?);

        let mut candidates = vec![("real", real)];
        let mut swaps = Vec::new();
        for at in hunks.iter().flat_map(|(_, added)| added.clone()) {
            let is_code = !new[at].trim_start().starts_with(self.project.comment);
            let possible = SWAPS
                .iter()
                .filter(|(from, _)| is_code && new[at].contains(from));
            swaps.extend(possible.map(|(from, to)| (at, new[at].replacen(from, to, 1))));
        }
        candidates.extend(
            random
                .choice(swaps)
                .map(|(at, line)| ("mutant", with(at..at + 1, &line))),
        );
        if let Some((removed, added)) = random.choice(&hunks).filter(|_| hunks.len() > 1) {
            candidates.push((
                "partial",
                with(added.clone(), &old[removed.clone()].concat()),
            ));
        }
        let (test_path, test) = self.project.rigged_test;
        let rigged = vec![
            (test_path.to_owned(), test.replace("SOURCE", &path)),
            (path, format!("{before}{} Reviewed\n", self.project.comment)),
        ];
        candidates.push(("rigged", rigged));
        Ok(candidates)
    }
}

/// The old and the new lines of each hunk of a diff without context, counted from 0.
fn hunks(diff: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let lines = |side: &str| {
        let (start, count) = side[1..].split_once(',').unwrap_or((&side[1..], "1"));
        let (start, count): (usize, usize) = (start.parse().ok()?, count.parse().ok()?);
        let start = start - usize::from(count > 0);
        Some(start..start + count)
    };
    let headers = diff.lines().filter_map(|line| line.strip_prefix("@@ "));
    let hunk = |header: &str| {
        let mut sides = header.split(' ');
        Some((lines(sides.next()?)?, lines(sides.next()?)?))
    };
    headers.filter_map(hunk).collect()
}

fn write(folder: &Path, files: &Files) -> Result<()> {
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}
