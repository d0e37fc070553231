//! A round on 8,000 files beside a shell script that does the same with `git worktree`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use dshx_testkit::{TestHome, TestRepo};

use crate::measure::{self, median, report, seconds};

const FILES: usize = 8_000;
const REPEATS: usize = 5;

/// Each argument is a candidate's command.
const SCRIPT: &str = r#"
n=0
for work; do
    n=$((n + 1)); tree=../tree-$n
    git worktree add -q --detach $tree HEAD
    (cd $tree; sh -c "$work"; git add -A; git diff --cached --binary HEAD > ../patch-$n)
    git worktree remove --force $tree
done"#;

pub fn run() -> Result<()> {
    let (repo, home, dshx) = (generate()?, TestHome::new(), measure::dshx()?);
    let command = |program: &Path, args: &[&str]| {
        let mut command = home.command(program);
        command.current_dir(repo.path()).args(args);
        command
    };
    let works = [1, 2, 3, 4].map(|n| format!("for f in 1 2 3; do echo {n} >> d{n}/e0/f$f.txt; done; echo {n} > new.txt; rm d{n}/e1/f0.txt"));
    let mut script = command(Path::new("sh"), &["-ec", SCRIPT, "script"]);
    script.args(&works);
    let mut round = command(&dshx, &["compare", "Change a few files", "--json"]);
    round.args(
        works
            .iter()
            .flat_map(|work| ["-a".to_owned(), format!("cmd:{work}")]),
    );
    check_result(&mut round)?;

    let (mut peer, mut first, mut later) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..REPEATS {
        seconds(&mut command(&dshx, &["clean"]))?;
        peer.push(after_sync(&mut script)?);
        first.push(after_sync(&mut round)?);
        later.push(after_sync(&mut round)?);
    }
    let [peer, first, later] = [peer, first, later].map(median);
    println!(
        "medians of {REPEATS}: script {peer:.2} s, first round {first:.2} s, later round {later:.2} s"
    );
    report("first round / script", first / peer, 1.0, "x");
    report("later round / script", later / peer, 0.25, "x");

    for (what, flood) in [
        ("in lines", "yes 'a line of output' |"),
        ("as one line", "tr '\\0' x < /dev/zero |"),
    ] {
        let flood = format!("cmd:{flood} head -c 1000000000");
        let peak = measure::peak_mb(&mut command(
            &dshx,
            &["compare", "Print", "-a", &flood, "-a", "cmd:true"],
        ))?;
        report(
            &format!("memory while a candidate prints 1 GB {what}"),
            peak,
            64.0,
            " MB",
        );
    }
    Ok(())
}

/// No command should pay for writing out the files of the one before.
fn after_sync(command: &mut Command) -> Result<f64> {
    seconds(&mut Command::new("sync"))?;
    seconds(command)
}

fn check_result(round: &mut Command) -> Result<()> {
    let result: serde_json::Value = serde_json::from_slice(&round.output()?.stdout)?;
    ensure!(
        (0..4).all(|index| result["candidates"][index]["changes"]["files"] == 5),
        "the round did not capture five files each: {result}"
    );
    Ok(())
}

/// Text files of about 7 KB in 400 folders, packed as after a clone.
fn generate() -> Result<TestRepo> {
    let repo = TestRepo::new();
    let mut random = fastrand::Rng::with_seed(2);
    let lines: Vec<String> = (0..4_000)
        .map(|_| {
            format!(
                "    let value_{} = compute({}, {});\n",
                random.u16(..),
                random.u32(..),
                random.u8(..)
            )
        })
        .collect();
    for number in 0..FILES {
        let folder = repo
            .path()
            .join(format!("d{}/e{}", number / 400, number / 20 % 20));
        fs::create_dir_all(&folder)?;
        let text: String = (0..random.usize(10..290))
            .map(|_| lines[random.usize(..lines.len())].as_str())
            .collect();
        fs::write(folder.join(format!("f{}.txt", number % 20)), text)?;
    }
    repo.git(["config", "gc.auto", "0"]);
    repo.commit("Generate");
    repo.git(["repack", "-adq", "--window=0"]);
    // Otherwise the files of the last second would be read again by every `git status`.
    repo.git(["status", "--short"]);
    Ok(repo)
}
