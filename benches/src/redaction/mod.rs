//! How many forms of secret the pattern rules mask, and how much real source they damage,
//! beside detect-secrets. docs/benchmarks.md names the checkouts that it reads.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use dsh_evidence::redact::Redactor;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::measure::{CHECKOUTS, output, report, seconds};

const PACKAGES: [&str; 3] = ["detect-secrets==1.5.0", "pyyaml", "regex"];
const MARKER: &str = "[REDACTED:";

#[derive(Deserialize)]
struct Form {
    source: String,
    text: String,
    secret: String,
}

impl Form {
    /// Whether less than half of the secret is left in one piece.
    fn is_hidden_in(&self, masked: &str) -> bool {
        let secret: Vec<char> = self.secret.chars().collect();
        let context = self.text.replace(&self.secret, "\0");
        let mut halves = secret.windows(secret.len().div_ceil(2).max(6).min(secret.len()));
        !halves.any(|half| {
            let half = String::from_iter(half);
            masked.contains(&half) && !context.contains(&half)
        })
    }
}

pub fn run() -> Result<()> {
    let Some(checkouts) = std::env::var_os(CHECKOUTS).map(PathBuf::from) else {
        println!("skipped: set {CHECKOUTS}, as docs/benchmarks.md describes");
        return Ok(());
    };
    let scratch = tempfile::tempdir()?;
    let programs = scratch.path().join("python/bin");
    let mut venv = Command::new("python3");
    seconds(venv.args(["-m", "venv"]).arg(scratch.path().join("python")))?;
    let mut pip = Command::new(programs.join("pip"));
    seconds(pip.args(["install", "--quiet"]).args(PACKAGES))?;

    let mut script = Command::new(programs.join("python"));
    script.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/redaction/forms.py"));
    let scanners = ["noseyparker", "kingfisher", "CredSweeper"];
    script.args(scanners.map(|name| checkouts.join("scanners").join(name)));
    let rows = output(&mut script)?;
    let forms = serde_json::Deserializer::from_slice(&rows).into_iter();
    let forms: Vec<Form> = forms.collect::<Result<_, _>>()?;
    recall(&forms, &programs, &scratch.path().join("forms"))?;
    for part in ["tuning", "fresh"] {
        false_positives(part, &checkouts.join(part), &programs)?;
    }
    Ok(())
}

fn recall(forms: &[Form], programs: &Path, folder: &Path) -> Result<()> {
    // The peer's rules depend on a file's ending, so it gets two tries.
    let files = |number: usize| ["txt", "yaml"].map(|ending| format!("{number}.{ending}"));
    fs::create_dir(folder)?;
    for (number, form) in forms.iter().enumerate() {
        for file in files(number) {
            fs::write(folder.join(file), &form.text)?;
        }
    }
    let flagged = peer(programs, folder)?;
    let mut parts: BTreeMap<&str, [u32; 3]> = BTreeMap::new();
    for (number, form) in forms.iter().enumerate() {
        let ours = form.is_hidden_in(&Redactor::exact().with_rules().mask(&form.text));
        let theirs = files(number).iter().any(|file| flagged.contains_key(file));
        let [all, masked, found] = parts.entry(&form.source).or_default();
        *all += 1;
        *masked += u32::from(ours);
        *found += u32::from(theirs);
    }
    for (source, [all, masked, found]) in parts {
        let share = |count: u32| 100.0 * f64::from(count) / f64::from(all);
        println!(
            "{source}: of {all} texts we mask {masked} ({:.1}%), detect-secrets flags {found} ({:.1}%)",
            share(masked),
            share(found)
        );
        report(&format!("{source}, missed"), share(all - masked), 5.0, "%");
    }
    Ok(())
}

/// Every masked line counts as false, even that of a test's made-up password.
fn false_positives(part: &str, folder: &Path, programs: &Path) -> Result<()> {
    let redactor = Redactor::exact().with_rules();
    // Lines and masked lines: outside tests, and in them.
    let mut counts = [[0; 2]; 2];
    let files = WalkDir::new(folder).into_iter();
    for file in files.filter_entry(|entry| entry.file_name() != ".git") {
        let file = file?;
        let text = fs::read_to_string(file.path()).unwrap_or_default();
        if file.path_is_symlink() || text.contains('\0') {
            continue;
        }
        let path = file
            .path()
            .strip_prefix(folder)?
            .to_string_lossy()
            .to_lowercase();
        let is_test = ["test", "spec", "fixture"]
            .iter()
            .any(|word| path.contains(word));
        let [lines, masked] = &mut counts[usize::from(is_test)];
        *lines += text.lines().count();
        *masked += (redactor.mask(&text).lines())
            .filter(|line| line.contains(MARKER))
            .count();
    }
    let [[own_lines, own], [test_lines, in_tests]] = counts;
    let lines = own_lines + test_lines;
    ensure!(lines > 0, "{} has no text", folder.display());
    let flagged: usize = peer(programs, folder)?.values().map(BTreeSet::len).sum();
    println!(
        "{part}: we mask {own} of {own_lines} lines outside tests and {in_tests} of {test_lines} in them; detect-secrets flags {flagged} of all"
    );
    let rate = 10_000.0 * (own + in_tests) as f64 / lines as f64;
    report(&format!("{part}, masked in 10,000 lines"), rate, 1.0, "");
    Ok(())
}

/// The lines that detect-secrets flags, by file. It is told not to try what it finds on any service.
fn peer(programs: &Path, folder: &Path) -> Result<BTreeMap<String, BTreeSet<u64>>> {
    #[derive(Deserialize)]
    struct Scan {
        results: BTreeMap<String, Vec<Finding>>,
    }
    #[derive(Deserialize)]
    struct Finding {
        line_number: u64,
    }
    let mut scan = Command::new(programs.join("detect-secrets"));
    scan.args([
        "scan",
        "--all-files",
        "--no-verify",
        "--exclude-files",
        r"\.git/",
    ]);
    let scan: Scan = serde_json::from_slice(&output(scan.current_dir(folder))?)?;
    let lines = |found: Vec<Finding>| found.iter().map(|it| it.line_number).collect();
    Ok((scan.results.into_iter())
        .map(|(file, found)| (file, lines(found)))
        .collect())
}
