//! What dshx knows about the tests and runners of each ecosystem.
//!
//! Nothing here starts a process. [`under_base_tests`] says how to put a candidate's work under the
//! base's tests, [`TestReader`] and [`read_junit`] count the tests that ran, and [`detect`] finds a
//! project's usual check.

mod additions;
pub mod cross;
mod ecosystems;
mod files;
mod junit;
mod meddling;
mod merge;
mod output;
mod packages;
mod reach;
mod restore;
mod selection;
mod sources;
mod split;
mod test_folders;

pub use files::Files;
pub use junit::{may_be_junit, read_junit};
pub use output::{TestReader, TestResults, cannot_run};
pub use restore::{Edit, Restoration, Rules, under_base_tests};
pub use sources::{BROKEN_MARK, broken_sources};

pub(crate) use files::{added_lines, is_comment, read_text};
pub(crate) use packages::Packages;
pub(crate) use selection::{Selection, only_tests, without_hooks, without_tests};
pub(crate) use split::{Split, is_changelog, judging_files};

use ecosystems::ECOSYSTEMS;
use files::{Folder, file_name};
use reach::Reach;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// How a project is usually tested.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Detected {
    /// The ecosystems that the check covers, such as `Python`.
    pub ecosystems: Vec<&'static str>,
    /// The command that runs the tests.
    pub check: String,
    /// The command that installs the dependencies, for a checkout that lacks them.
    pub setup: Option<String>,
    /// Globs of the tests, counted from the folder that was searched.
    pub tests: Vec<String>,
    /// The projects whose checks make up the command, in its order.
    pub parts: Vec<Part>,
}

/// One project of a repository that may hold several.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Part {
    /// Its ecosystem.
    pub ecosystem: &'static str,
    /// Its folder, counted from the one that was searched.
    pub folder: String,
}

/// Finds the usual check of the project in `folder`, or of the projects below it.
pub fn detect(base: &dyn Files, folder: &str) -> Option<Detected> {
    ecosystems::detect(&Folder::new(base, folder))
}

/// Whether `check` leads to a runner whose counts [`TestReader`] always sees when it runs its tests.
///
/// The command is followed through package scripts, Make targets and shell scripts.
pub fn reports_counts(base: &dyn Files, check: &str, folder: &str) -> bool {
    Reach::of(base, check, folder).reports_counts
}

/// The command, run in `folder`, that brings installed dependencies in line with these manifests.
///
/// `None` where the check does so itself, as Cargo and Go do.
pub fn update_command(
    capture: &dyn Files,
    changed_manifests: &[String],
    folder: &str,
) -> Option<String> {
    let mut commands = Vec::new();
    for manifest in changed_manifests {
        let updates = ECOSYSTEMS
            .iter()
            .filter_map(|ecosystem| ecosystem.update(capture, manifest));
        for update in updates {
            let command = files::run_in(&files::relative(folder, &update.folder), &update.command);
            if !commands.contains(&command) {
                commands.push(command);
            }
        }
    }
    (!commands.is_empty()).then(|| commands.join(" && "))
}

/// Whether an ignored file is of the kind that running tools leaves behind.
pub fn is_litter(path: &str) -> bool {
    // An edit to an installed package may be all that made its tests pass.
    let mut folders = ["node_modules/", "/site-packages/"].into_iter();
    if let Some((_, installed)) = folders.find_map(|folder| path.rsplit_once(folder)) {
        return installed.starts_with('.') || installed.contains("__pycache__");
    }
    // `src/build/` and `src/coverage/` are source, which a careless ignore rule swallowed.
    let outside_source = path.split('/').take_while(|part| *part != "src");
    let mut output = outside_source.filter(|part| {
        matches!(
            *part,
            "build" | "dist" | "out" | "target" | "coverage" | "logs" | "tmp" | "test-results"
        )
    });
    let of_any_tool = pattern!(
        r"\.(log|tmp|swp|swo|bak|orig|rej|pid|lcov)$|~$|^(\.DS_Store|Thumbs\.db|nohup\.out|lcov\.info|junit\.xml|core|core\.\d+)$"
    );
    output.next().is_some()
        || of_any_tool.is_match(file_name(path))
        || path.split('/').any(|part| {
            matches!(part, ".cache" | ".idea")
                || ECOSYSTEMS.iter().any(|ecosystem| ecosystem.is_litter(part))
        })
}
