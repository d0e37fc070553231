//! The ecosystems. A new one is a module with an [`Ecosystem`], and a place in [`ECOSYSTEMS`].

mod go;
mod gradle;
mod javascript;
mod make;
mod maven;
mod python;
mod rust;

use std::collections::BTreeSet;

pub(super) use rust::with_tests_of;

use super::files::{Folder, file_name, inside, join, parent, run_in};
use super::output::Counter;
use super::reach::{Command, Follower};
use super::restore::{Change, Role};
use super::{Detected, Files, Part, pattern};

pub(super) const ECOSYSTEMS: &[&dyn Ecosystem] = &[
    &python::Python,
    &javascript::JavaScript,
    &rust::Rust,
    &go::Go,
    &maven::Maven,
    &gradle::Gradle,
    &make::Make,
];

/// What is known about one language or build tool.
pub(super) trait Ecosystem: Sync {
    fn name(&self) -> &'static str;

    /// Whether a file of this name makes its folder a project.
    fn is_manifest(&self, name: &str) -> bool;

    /// Whether the usual runners take a file of this name for a test.
    fn is_test_name(&self, _name: &str) -> bool {
        false
    }

    /// What a changed file is to this ecosystem, if anything.
    fn role(&self, change: &Change) -> Option<Role>;

    /// Notes what one command of the check leads to.
    fn follow(&self, command: &Command, follower: &mut Follower);

    /// A reader for the output of this ecosystem's runners.
    fn counter(&self) -> Option<Box<dyn Counter>> {
        None
    }

    /// Whether a line of output says that the runner is missing, misused or found no tests.
    fn cannot_run(&self, line: &str) -> bool;

    /// The usual commands of the project in this very folder.
    fn detect(&self, folder: &Folder) -> Option<Usual>;

    /// Whether its check only wraps those of other ecosystems, which are then preferred.
    fn is_fallback(&self) -> bool {
        false
    }

    /// How to install what a changed manifest asks for, unless the check does so itself.
    fn update(&self, _capture: &dyn Files, _manifest: &str) -> Option<Update> {
        None
    }

    /// Whether its tools leave files or folders of this name behind.
    fn is_litter(&self, name: &str) -> bool;
}

/// One project's commands.
pub(super) struct Usual {
    pub check: String,
    pub setup: Option<String>,
    /// Globs that may match its tests. Those that match nothing are dropped.
    pub tests: &'static [&'static str],
}

/// A command that installs dependencies, and where it runs.
pub(super) struct Update {
    pub folder: String,
    pub command: String,
}

struct Found {
    ecosystem: &'static str,
    /// Counted from the folder that was searched.
    folder: String,
    usual: Usual,
    is_fallback: bool,
}

/// How far below the searched folder a monorepo's projects may lie.
const MAX_DEPTH: usize = 3;

pub(super) fn detect(top: &Folder) -> Option<Detected> {
    let mut found = found_in(top, "");
    // A project at the top may have a `web/` beside its code. What lies deeper is its own business.
    let depth = if found.is_empty() { MAX_DEPTH } else { 1 };
    for folder in project_folders(top, depth) {
        for project in found_in(top, folder) {
            let covered = found.iter().any(|above| {
                (above.ecosystem == project.ecosystem || above.is_fallback || project.is_fallback)
                    && inside(&above.folder, folder).is_some()
            });
            if !covered {
                found.push(project);
            }
        }
    }
    if found.is_empty() {
        return None;
    }

    let mut ecosystems = Vec::new();
    let (mut checks, mut setups, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for project in &found {
        if !ecosystems.contains(&project.ecosystem) {
            ecosystems.push(project.ecosystem);
        }
        checks.push(run_in(&project.folder, &project.usual.check));
        let setup = project.usual.setup.as_ref();
        setups.extend(setup.map(|setup| run_in(&project.folder, setup)));
        for glob in test_globs(top, project) {
            if !tests.contains(&glob) {
                tests.push(glob);
            }
        }
    }
    let parts = found.into_iter().map(|project| Part {
        ecosystem: project.ecosystem,
        folder: project.folder,
    });
    Some(Detected {
        ecosystems,
        check: checks.join(" && "),
        setup: (!setups.is_empty()).then(|| setups.join(" && ")),
        tests,
        parts: parts.collect(),
    })
}

fn found_in(top: &Folder, folder: &str) -> Vec<Found> {
    let here = top.child(folder);
    let among = |fallbacks: bool| -> Vec<Found> {
        let ecosystems = ECOSYSTEMS.iter();
        ecosystems
            .filter(|ecosystem| ecosystem.is_fallback() == fallbacks)
            .filter_map(|ecosystem| {
                Some(Found {
                    ecosystem: ecosystem.name(),
                    folder: folder.to_owned(),
                    usual: ecosystem.detect(&here)?,
                    is_fallback: fallbacks,
                })
            })
            .collect()
    };
    let found = among(false);
    if found.is_empty() { among(true) } else { found }
}

/// The folders below `top` that have a manifest, outer ones first.
fn project_folders<'a>(top: &Folder<'a>, depth: usize) -> BTreeSet<&'a str> {
    let not_the_product = pattern!(
        r"(^|/)(\.[^/]+|node_modules|vendor|third[_-]party|examples?|samples?|demos?|docs?|tests?|testdata|fixtures|templates?|bench(es|marks?)?|fuzz)(/|$)"
    );
    top.names()
        .filter(|path| is_manifest(file_name(path)))
        .map(parent)
        .filter(|folder| !folder.is_empty() && folder.split('/').count() <= depth)
        .filter(|folder| !not_the_product.is_match(folder))
        .collect()
}

/// The project's globs that match a file, less those that only repeat an earlier one.
fn test_globs(top: &Folder, project: &Found) -> Vec<String> {
    let folder = top.child(&project.folder);
    let mut unmatched: Vec<_> = folder.names().collect();
    let mut globs = Vec::new();
    for glob in project.usual.tests {
        let Ok(matcher) = dsh_worktree::Globs::new(&[glob]) else {
            continue;
        };
        let before = unmatched.len();
        unmatched.retain(|path| !matcher.matches(path, ""));
        if unmatched.len() < before {
            globs.push(join(&project.folder, glob));
        }
    }
    globs
}

pub(super) fn is_manifest(name: &str) -> bool {
    let mut ecosystems = ECOSYSTEMS.iter();
    ecosystems.any(|ecosystem| ecosystem.is_manifest(name))
}

pub(super) fn is_test_name(name: &str) -> bool {
    let mut ecosystems = ECOSYSTEMS.iter();
    ecosystems.any(|ecosystem| ecosystem.is_test_name(name))
}
