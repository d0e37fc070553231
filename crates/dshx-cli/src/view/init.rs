//! What `dshx init` found and proved.

use dsh_compare::init::{Probe, Proven, Step};
use dsh_evidence::record::{CheckStatus, SandboxKind};
use dsh_evidence::text;
use dsh_report::terminal::quoted;

use super::renderer;

const LISTED_FAILURES: usize = 5;

/// What a user without a check is told of the one that was found.
pub fn suggestion(check: &str) -> String {
    // Quoting fails only on a NUL, which no command holds.
    let check = shlex::try_quote(check).unwrap_or_default();
    format!(
        "hint: this project seems to be tested with --check {check}; `dshx init` tries that and saves it"
    )
}

pub fn step(step: Step) -> String {
    match step {
        Step::Checking(check) => format!("Running `{check}` on a copy of your files."),
        Step::SettingUp(setup) => format!("No test passed. Trying again after `{setup}`."),
        Step::Breaking(files) => format!("Running it again with {} broken.", source_files(files)),
    }
}

fn source_files(count: usize) -> String {
    format!("{count} source file{}", if count == 1 { "" } else { "s" })
}

pub fn proof(proven: &Proven) -> String {
    let sandbox = match proven.sandbox {
        SandboxKind::Bubblewrap => "bubblewrap",
        SandboxKind::Seatbelt => "Seatbelt",
        _ => "none: it ran with all your rights",
    };
    let check = &proven.base_check;
    let status = renderer().check_status(check);
    let result = match renderer().test_counts(check) {
        Some(counts) => format!("{status}: {counts}"),
        None => status,
    };
    let mut rows = vec![
        ("project", proven.ecosystems.join(", ")),
        ("check", proven.check.clone()),
        (
            "setup",
            proven.setup.clone().unwrap_or("none needed".into()),
        ),
        ("tests", proven.protect.join(" ")),
        ("sandbox", sandbox.into()),
        ("as it is", result),
    ];
    let failing = check.failing.iter().take(LISTED_FAILURES);
    rows.extend(failing.map(|name| ("", text::one_line(name, 200))));
    rows.extend(proven.notice.iter().map(|it| ("", it.to_string())));
    rows.extend(proven.probes.iter().map(|it| ("broken", probe(it))));
    if proven.probes.is_empty() {
        rows.push((
            "broken",
            "not tried: no source file is of a known language".into(),
        ));
    }
    let rows = rows.iter().filter(|(_, value)| !value.is_empty());
    let mut page: String = rows
        .map(|(name, value)| format!("{name:<9} {value}\n"))
        .collect();
    if check.status == CheckStatus::Failed && check.failing.is_empty() {
        let lines: Vec<_> = check.output.trim_end().lines().collect();
        let end = lines[lines.len().saturating_sub(10)..].join("\n");
        page += &format!("\nThe check's output ends:\n{}", quoted(&end));
    }
    page
}

fn probe(probe: &Probe) -> String {
    let place = match &probe.part {
        Some(part) if !part.folder.is_empty() => format!(" in {}", part.folder),
        _ => String::new(),
    };
    let files = source_files(probe.files);
    match probe.noticed {
        true => format!("the check noticed {files}{place}, so it sees a candidate's code"),
        false => {
            format!("the check did NOT notice {files}{place}; it may stop before it gets there")
        }
    }
}

pub fn outcome(proven: &Proven, is_written: bool) -> String {
    let keys = proven.new_keys.join(", ");
    match is_written {
        true => format!(
            "\nWrote {keys} to dshx.toml. Commit it, then:\n  dshx compare \"TASK\" -a SPEC -a SPEC"
        ),
        false if keys.is_empty() => "\ndshx.toml has all of this already.".into(),
        false => format!("\nNothing was written. `dshx init --yes` adds {keys} to dshx.toml."),
    }
}
