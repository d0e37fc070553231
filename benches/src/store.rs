//! Stored results at scale: many records, and one very large file.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use dshx_testkit::{TestHome, TestRepo};
use serde_json::{Value, json};

use crate::measure::{self, median, report, seconds};

const FEW_RECORDS: u64 = 500;
const REPEATS: usize = 21;
const LARGE_MB: u64 = 500;

struct User {
    home: TestHome,
    repo: TestRepo,
}

impl User {
    fn new() -> Self {
        Self {
            home: TestHome::new(),
            repo: TestRepo::with_files([("a.txt", "one\n")]),
        }
    }

    fn dshx(&self, args: &[&str]) -> Result<Command> {
        let mut command = self.home.command(measure::dshx()?);
        command.current_dir(self.repo.path()).args(args);
        Ok(command)
    }

    fn json(&self, args: &[&str]) -> Result<Value> {
        let output = self.dshx(args)?.arg("--json").output()?;
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// One real round and older copies of it. Every other copy is one of 20 other projects'.
    fn with_records(count: u64) -> Result<Self> {
        let (user, agent) = (Self::new(), "cmd:seq 500 | tee a.txt");
        let round = user.json(&["compare", "Count", "-a", agent, "-a", agent])?;
        for number in 1..count {
            let (mut copy, id) = (round.clone(), format!("{number:010x}"));
            copy["id"] = json!(id);
            copy["created_ms"] = json!(number);
            if number % 2 == 1 {
                copy["repository"] = json!(user.repo.beside(format!("other-{}", number % 40)));
            }
            let name = format!("dshx/records/{number}-round-{id}");
            let folder = user.home.dsh_home().join(name);
            fs::create_dir(&folder)?;
            fs::write(folder.join("record.json"), copy.to_string())?;
        }
        let rebuild = seconds(&mut user.dshx(&["list"])?)?;
        println!("{count} records: the first list, which indexes them, took {rebuild:.2} s");
        let listed = user.json(&["list", "--all-projects"])?;
        ensure!(
            listed.as_array().map(Vec::len) == Some(count as usize),
            "not every record is listed"
        );
        Ok(user)
    }
}

pub fn many_records() -> Result<()> {
    let (few, many) = (FEW_RECORDS, 10 * FEW_RECORDS);
    let users = [User::with_records(few)?, User::with_records(many)?];
    for args in [&["list"][..], &["show", "last"]] {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..REPEATS {
            for (user, times) in users.iter().zip(&mut times) {
                times.push(seconds(&mut user.dshx(args)?)? * 1000.0);
            }
        }
        let (name, [short, long]) = (args.join(" "), times.map(median));
        println!("{name}: {short:.1} ms with {few} records, {long:.1} ms with {many}");
        report(&format!("{name}, {many} / {few}"), long / short, 2.0, "x");
    }
    Ok(())
}

/// `DSHX_LARGE_MB` sets another size.
pub fn large_file() -> Result<()> {
    let large_mb = std::env::var("DSHX_LARGE_MB").map_or(Ok(LARGE_MB), |size| size.parse())?;
    let small_mb = large_mb / 10;
    for (kind, source) in [("text", "seq 99999999"), ("binary", "cat /dev/urandom")] {
        let (small, large) = (peaks(source, small_mb)?, peaks(source, large_mb)?);
        for ((name, small), (_, large)) in small.into_iter().zip(large) {
            println!(
                "{kind}, {name}: {small:.1} MB for {small_mb} MB, {large:.1} MB for {large_mb} MB"
            );
            report(&format!("{kind}, {name}"), large / small, 1.2, "x");
        }
    }
    Ok(())
}

/// The peak memory of each command that handles a file of this size from `source`.
fn peaks(source: &str, megabytes: u64) -> Result<Vec<(&'static str, f64)>> {
    let (user, bytes) = (User::new(), megabytes * 1_000_000);
    let agent = format!("cmd:{source} | head -c {bytes} > large");
    let check = "--check=test -s large";
    let commands: [(&str, &[&str]); 6] = [
        (
            "round",
            &["compare", "Write", "-a", &agent, "-a", "cmd:true", check],
        ),
        ("patch", &["export", "last", "a"]),
        ("zip", &["export", "last", "a", "--zip"]),
        (
            "file",
            &["export", "last", "a", "large", "-o", "../exported"],
        ),
        ("file as JSON", &["export", "last", "a", "large", "--json"]),
        ("adoption", &["adopt", "last", "a"]),
    ];
    let mut peaks = Vec::new();
    for (name, args) in commands {
        peaks.push((name, measure::peak_mb(&mut user.dshx(args)?)?));
    }
    for file in ["large", "../exported"] {
        let found = user.repo.path().join(file).metadata()?.len();
        ensure!(found == bytes, "{file} has {found} bytes");
    }
    Ok(peaks)
}
