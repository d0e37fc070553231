//! Checks, places and confinement in the terminal's words.

use dsh_evidence::record::{
    Check, CheckStatus, CheckVerdict, Confined, Confinement, Exposure, Place, Run, SandboxKind,
    SharedConfinement, TestCounts,
};
use dsh_evidence::text;

/// What a run's checks come to. Only a clean pass begins with "passed".
pub(super) fn verdict(run: &Run) -> String {
    match run.verdict() {
        CheckVerdict::OwnTestsFail => "not clean: its own tests fail".to_owned(),
        CheckVerdict::DroppedTests => "not clean: dropped tests".to_owned(),
        CheckVerdict::OwnTestsOnly => "not clean: needs its own tests".to_owned(),
        CheckVerdict::TooFewTests => "failed: too few tests ran".to_owned(),
        _ => status(&run.check),
    }
}

pub(super) fn status(check: &Check) -> String {
    match (check.status, check.exit_code) {
        (CheckStatus::Failed, Some(code)) if code != 0 => format!("failed (exit {code})"),
        (status, _) => status.to_string().replace('_', " "),
    }
}

/// Such as `8 passed, 2 failed`.
pub(super) fn counts(tests: TestCounts) -> String {
    let mut text = format!("{} passed", tests.passed);
    for (count, word) in [(tests.failed, "failed"), (tests.skipped, "skipped")] {
        if count > 0 {
            text += &format!(", {count} {word}");
        }
    }
    text
}

/// A check's counts, or else how it ended.
pub(super) fn tests(check: &Check) -> String {
    match (check.tests, check.exit_code) {
        (Some(tests), _) => counts(tests),
        (None, Some(code)) => format!("exit {code}"),
        (None, None) if check.status == CheckStatus::NotRun => text::UNKNOWN.to_owned(),
        (None, None) => status(check),
    }
}

/// The names of the first `most` tests that failed, and a count of the rest.
pub(super) fn failing(check: &Check, most: usize) -> Vec<String> {
    let (names, more) = check.first_failing(most);
    let more = (more > 0 && !names.is_empty()).then(|| format!("and {more} more"));
    let names = names.iter().map(|name| text::one_line(name, 160));
    names.chain(more).collect()
}

pub(super) fn place(place: Option<Place>) -> String {
    text::or_unknown(place, |Place { rank, is_tied }| {
        format!("{rank}{}", if is_tied { " (tie)" } else { "" })
    })
}

pub(super) fn exposure((exposure, names): &(Exposure, Vec<&str>)) -> String {
    let names = names.join(", ");
    let listed = |paths: &[String]| text::one_line(&paths.join(", "), 400);
    match exposure {
        Exposure::Unconfined => format!("No sandbox confined {names}."),
        Exposure::ChecksUnconfined => {
            format!("No sandbox confined the setup and checks of {names}.")
        }
        Exposure::AgentUnconfined => {
            format!("The sandbox confined the checks of {names}, but not the agent.")
        }
        Exposure::WritesOnly => {
            format!("The agent of {names} was confined in what it wrote, but not in what it read.")
        }
        Exposure::Reads { paths } => format!("The sandbox let {names} read {}.", listed(paths)),
        Exposure::Writes { paths } => format!("The sandbox let {names} write {}.", listed(paths)),
        Exposure::Network => format!("Only {names} had the network."),
        Exposure::OtherPath => format!("Only {names} worked away from the project's own path."),
    }
}

pub(super) fn shared_confinement(shared: SharedConfinement) -> String {
    let network = match shared.network {
        Some(true) => ", network on",
        Some(false) => ", network off",
        None => "",
    };
    format!("Sandbox: {}{network}.", shared.sandbox)
}

/// All of a run's confinement, a fact a line.
pub(super) fn confinement(confinement: &Confinement) -> String {
    let sandbox = match confinement.sandbox {
        SandboxKind::None => "no sandbox".to_owned(),
        sandbox => sandbox.to_string(),
    };
    let agent = match confinement.agent {
        Confined::Fully => "confined",
        Confined::WritesOnly => "confined in its writes only",
        _ => "not confined",
    };
    let network = if confinement.network { "on" } else { "off" };
    let mut lines = vec![
        format!("setup and checks: {sandbox}"),
        format!("agent: {agent}, network {network}"),
    ];
    let (read, write) = (&confinement.allow_read, &confinement.allow_write);
    lines.extend(read.iter().map(|path| format!("may read {path}")));
    lines.extend(write.iter().map(|path| format!("may write {path}")));
    lines.join("\n")
}
