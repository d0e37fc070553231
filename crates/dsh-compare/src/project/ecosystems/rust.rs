//! Rust: Cargo's test runner and nextest.

mod inline;
mod items;
mod manifest;

pub(in crate::project) use inline::with_tests_of;

use super::{Ecosystem, Usual};
use crate::project::files::{Folder, extension, file_name};
use crate::project::merge::Format;
use crate::project::output::{Counter, Tally, number};
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Role};

pub(super) struct Rust;

/// Bounds the memory for test binaries that never report.
const MAX_UNFINISHED: usize = 1000;

impl Ecosystem for Rust {
    fn name(&self) -> &'static str {
        "Rust"
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == "Cargo.toml"
    }

    fn role(&self, change: &Change) -> Option<Role> {
        let reach = &change.context.reach;
        Some(match (file_name(change.folder()), change.name()) {
            (".cargo", "config" | "config.toml")
            | (".config", "nextest.toml")
            | (_, "rust-toolchain" | "rust-toolchain.toml") => Role::Setting,
            (_, "clippy.toml" | ".clippy.toml") if reach.runs("cargo-clippy") => Role::Setting,
            (_, "rustfmt.toml" | ".rustfmt.toml") if reach.runs("cargo-fmt") => Role::Setting,
            (_, "Cargo.toml") => manifest::role(change),
            (_, "Cargo.lock") => Role::Dependencies,
            (_, name) if extension(name) == "rs" => return inline::role(change),
            (_, name) if extension(name) == "md" => return inline::included_page(change),
            _ => return None,
        })
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        if command.program() != "cargo" {
            return;
        }
        let mut operands = command.operands(&["--config", "-Z", "--color"]);
        operands.retain(|operand| !operand.starts_with('+'));
        let subcommand = operands.first().copied().unwrap_or("");
        follower
            .reach
            .programs
            .insert(format!("cargo-{subcommand}"));
        for file in command.values(&["--config", "--config-file"]) {
            follower.setting(command, file);
        }
        let folder = follower.folder(command);
        // A test with a harness of its own prints what it likes.
        let own_harness = command.has(&["--test"])
            && folder
                .text("Cargo.toml")
                .is_some_and(|text| text.contains("harness"));
        let lists = command.has(&["--no-run", "--list", "list", "--format"]);
        if matches!(subcommand, "test" | "t" | "nextest") && !lists && !own_harness {
            follower.counts(command);
        }
        follower.reach.takes_exit_for_pass |= subcommand == "nextest";
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        pattern!(
            r"^error: (no such (sub)?command|could not find `Cargo\.toml`|manifest path .* does not exist|unexpected argument|no test target named|no library targets found|no tests to run|package ID specification .* did not match|toolchain '.*' is not installed|rustup could not choose|Unrecognized option)"
        )
        .is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        let manifest = Format::Toml.parse(&folder.text("Cargo.toml")?)?;
        let check = match manifest.get("workspace") {
            Some(workspace)
                if workspace.get("members").is_some()
                    && workspace.get("default-members").is_none() =>
            {
                "cargo test --workspace"
            }
            _ => "cargo test",
        };
        Some(Usual {
            // Otherwise a failure hides the later test programs, and the base's count falls short.
            check: format!("{check} --no-fail-fast"),
            setup: None,
            tests: &["tests/**", "**/tests/**", "**/tests.rs"],
        })
    }

    fn is_litter(&self, name: &str) -> bool {
        pattern!(r"^Cargo\.lock$|\.(profraw|rs\.bk|snap\.new|pending-snap)$").is_match(name)
    }
}

#[derive(Default)]
struct Counts {
    cargo: Tally,
    nextest: Tally,
    /// nextest quotes a failing test's own summary, which must not count twice.
    in_nextest: bool,
    /// How many tests each binary that has not yet reported set out to run. A test may start one.
    started: Vec<u64>,
}

impl Counter for Counts {
    fn push(&mut self, line: &str) {
        let nextest_failure = pattern!(
            r"^ +(?:TRY \d+ )?(?:FAIL|TIMEOUT|ABORT|SIG[A-Z]+) \[.*?\] (?:\(.*?\) )?(.+)$"
        );
        if pattern!(r"^ +Starting \d+ tests? across").is_match(line) {
            self.in_nextest = true;
        } else if let Some(found) =
            pattern!(r"^ +Summary \[.*?\] [\d/]+ tests? run: (.*)").captures(line)
        {
            self.nextest.add_list(&found[1]);
            self.in_nextest = false;
        } else if let Some(found) = nextest_failure.captures(line) {
            self.nextest.name_failure(&found[1]);
        } else if self.in_nextest {
            // Quoted output.
        } else if let Some(found) = pattern!(r"^test result: \w+\. (.*)").captures(line) {
            self.cargo.add_list(&found[1]);
            self.started.pop();
        } else if let Some(found) = pattern!(r"^running (\d+) tests?$").captures(line) {
            if self.started.len() < MAX_UNFINISHED {
                self.started.push(number(&found[1]));
            }
        } else if let Some(found) =
            pattern!(r"^(?:test )?(.+?)(?: - should panic)? (?:\.\.\.|---) FAILED$").captures(line)
        {
            self.cargo.name_failure(&found[1]);
        }
    }

    fn finish(self: Box<Self>) -> Tally {
        let mut total = Tally::default();
        total.absorb(self.cargo);
        total.absorb(self.nextest);
        for count in self.started {
            total.add_unfinished(count);
        }
        total
    }
}
