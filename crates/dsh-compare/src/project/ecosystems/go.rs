//! Go.

use super::{Ecosystem, Usual};
use crate::project::files::{Folder, parent, quote};
use crate::project::output::{Counter, Tally};
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Merged, Role};

pub(super) struct Go;

impl Ecosystem for Go {
    fn name(&self) -> &'static str {
        "Go"
    }

    fn is_manifest(&self, name: &str) -> bool {
        matches!(name, "go.mod" | "go.work")
    }

    fn is_test_name(&self, name: &str) -> bool {
        name.ends_with("_test.go")
    }

    fn role(&self, change: &Change) -> Option<Role> {
        let name = change.name();
        if self.is_test_name(name) {
            // `TestMain` decides whether the package's other tests run at all.
            let takes_over =
                pattern!(r"(?m)^func TestMain\(|^func init\(\) \{[^}]*(os\.Exit|flag\.Set)\(");
            let index = &change.context.base_index;
            let has_tests = || {
                index
                    .under(change.folder())
                    .any(|path| parent(path) == change.folder() && self.is_test_name(path))
            };
            return Some(if change.adds(takes_over) && has_tests() {
                Role::Setting
            } else {
                Role::Test
            });
        }
        match name {
            "go.mod" | "go.work" => Some(module(change)),
            "go.sum" | "go.work.sum" => Some(Role::Dependencies),
            _ if !change.is_new()
                && change.path.contains("vendor/")
                && asserts().is_match(change.path) =>
            {
                // A new version comes with a new list of modules.
                let mut changed = change.context.changed.iter();
                (!changed.any(|path| path.ends_with("vendor/modules.txt"))).then_some(Role::Setting)
            }
            _ => None,
        }
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        if command.program() == "go" && command.has(&["test"]) && !command.has(&["-c", "-list"]) {
            follower.counts(command);
            // Go prints `ok` for a package whose code exits before its tests start.
            follower.reach.takes_exit_for_pass = true;
        }
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        pattern!(
            r"^go: (go\.mod file not found|cannot find main module|go\.mod requires go|download go)|^go \S+: unknown command|^flag provided but not defined: |^no packages to test|^no Go files in |does not contain main module|^stat \S+: directory not found"
        )
        .is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        // `./...` stops at the edge of a module, so a workspace's are named one by one.
        let workspace = folder.text("go.work").unwrap_or_default();
        let members = pattern!(r"(?m)^\s*(?:use\s+)?(\.[\w./-]*)\s*$").captures_iter(&workspace);
        let mut packages: Vec<_> = members
            .map(|found| quote(&format!("{}/...", found[1].trim_end_matches('/'))))
            .collect();
        if packages.is_empty() {
            packages.push(folder.has("go.mod").then(|| "./...".to_owned())?);
        }
        Some(Usual {
            // Without `-v`, Go prints packages and no tests.
            check: format!("go test -v {}", packages.join(" ")),
            setup: None,
            tests: &["**/*_test.go", "**/testdata/**"],
        })
    }

    fn is_litter(&self, name: &str) -> bool {
        pattern!(r"^(cover(age)?\.(out|txt|html)|go\.work\.sum)$|\.(test|prof|coverprofile)$")
            .is_match(name)
    }
}

/// The modules that tests assert with.
fn asserts() -> &'static regex::Regex {
    pattern!(
        r"stretchr/testify|onsi/(gomega|ginkgo)|google/go-cmp|gotest\.tools|matryer/is|check\.v1"
    )
}

fn module(change: &Change) -> Role {
    let index = &change.context.base_index;
    let (before, after) = (change.before(), change.after());
    // A new module inside an old one takes its packages out of `./...`.
    let hides_tests = change.name() == "go.mod"
        && change.is_new()
        && !change.folder().is_empty()
        && index
            .under(change.folder())
            .any(|path| path.ends_with("_test.go"));
    if hides_tests {
        return Role::Setting;
    }
    let is_swap = |line: &str| {
        line.contains("=>") && asserts().is_match(line) && !before.contains(line.trim())
    };
    let tampered = after.lines().any(is_swap);
    let kept = after.lines().filter(|line| !is_swap(line));
    Role::Manifest(Merged {
        text: tampered.then(|| kept.map(|line| format!("{line}\n")).collect()),
        tampered,
        dependencies_changed: true,
    })
}

/// Counts tests under `-v` and `-json`. Otherwise Go prints only packages, and those are counted.
#[derive(Default)]
struct Counts {
    tests: Tally,
    packages: Tally,
    is_verbose: bool,
}

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        let event = pattern!(r#"^\{.*"Action":"(pass|fail|skip)",.*"Test":"((?:\\.|[^"\\])*)""#);
        let result = pattern!(r"^\s*--- (PASS|FAIL|SKIP): (\S+) \(");
        if let Some(found) = event.captures(line).or_else(|| result.captures(line)) {
            self.is_verbose |= line.starts_with('{');
            match &*found[1].to_ascii_lowercase() {
                "pass" => self.tests.add(1, 0, 0),
                "skip" => self.tests.add(0, 0, 1),
                _ => {
                    self.tests.add(0, 1, 0);
                    self.tests.name_failure(&found[2]);
                    self.packages.name_failure(&found[2]);
                }
            }
        } else if line.starts_with("=== RUN ") {
            self.is_verbose = true;
        } else if pattern!(r"^ok  \t\S+\t").is_match(line) {
            self.packages
                .add(u64::from(!line.contains("[no tests to run]")), 0, 0);
        } else if pattern!(r"^FAIL\t\S+\t").is_match(line) {
            self.packages.add(0, 1, 0);
        } else if pattern!(r"^\? +\t\S+\t\[no test files\]").is_match(line) {
            self.packages.add(0, 0, 0);
        } else if let Some(found) =
            pattern!(r"^FAIL\t(\S+) \[(?:build|setup) failed\]").captures(line)
        {
            for tally in [&mut self.tests, &mut self.packages] {
                tally.add(0, 1, 0);
                tally.note_extra_failures(1);
                tally.name_failure(&found[1]);
            }
        }
    }

    fn finish(self: Box<Self>) -> Tally {
        if self.is_verbose {
            self.tests
        } else {
            self.packages
        }
    }
}
