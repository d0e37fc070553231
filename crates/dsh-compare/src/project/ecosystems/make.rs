//! Make, which wraps the runners of other ecosystems or is the only one.

mod changes;
mod makefile;
mod output;

use std::collections::BTreeSet;

use super::{Ecosystem, Usual};
use crate::project::files::Folder;
use crate::project::output::Counter;
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Role};
use makefile::Makefile;

pub(super) struct Make;

/// In the order in which Make looks for them.
const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

impl Ecosystem for Make {
    fn name(&self) -> &'static str {
        "Make"
    }

    fn is_manifest(&self, name: &str) -> bool {
        NAMES.contains(&name)
    }

    fn is_test_name(&self, name: &str) -> bool {
        pattern!(r"^(test_.*|.*_(unit)?test)\.(c|cc|cpp|sh)$|\.(bats|t)$|_(spec|test)\.rb$")
            .is_match(name)
    }

    fn role(&self, change: &Change) -> Option<Role> {
        let is_read = change.context.reach.build_files.contains(change.path);
        if is_read || self.is_manifest(change.name()) && change.is_protected() {
            return Some(changes::role(change));
        }
        self.is_test_name(change.name()).then_some(Role::Test)
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        if matches!(command.program(), "just" | "task") {
            for name in [
                "justfile",
                "Justfile",
                ".justfile",
                "Taskfile.yml",
                "Taskfile.yaml",
            ] {
                follower.setting(command, name);
            }
        }
        if !matches!(command.program(), "make" | "gmake") {
            return;
        }
        let folder = command.values(&["-C", "--directory"]).pop().unwrap_or("");
        let command = &command.in_folder(&command.path(folder));
        let mut names = command.values(&["-f", "--file"]);
        if names.is_empty() {
            names.extend(NAMES);
        }
        let folder = follower.folder(command);
        let mut text = names
            .iter()
            .find_map(|name| folder.text(name))
            .unwrap_or_default();
        let includes = pattern!(r"(?m)^-?include +(.+)").captures_iter(&text);
        let includes: Vec<String> = includes
            .flat_map(|found| {
                found[1]
                    .split_whitespace()
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            })
            .collect();
        for name in &includes {
            text.push_str(&format!("\n{}", folder.text(name).unwrap_or_default()));
        }
        let read = names.into_iter().chain(includes.iter().map(String::as_str));
        follower
            .reach
            .build_files
            .extend(read.map(|name| command.path(name)));

        let makefile = Makefile::parse(&text);
        let mut targets: Vec<String> = (command.operands(&["-C", "-f"]).into_iter())
            .filter(|operand| !operand.contains('=') && operand.parse::<u32>().is_err())
            .map(str::to_owned)
            .collect();
        if targets.is_empty() {
            targets.extend(makefile.first.clone());
        }
        let mut seen = BTreeSet::new();
        while let Some(target) = targets.pop() {
            let Some(rule) = makefile
                .rules
                .get(&target)
                .filter(|_| seen.insert(target.clone()))
            else {
                continue;
            };
            // A file called `test` makes the target up to date.
            if pattern!("^(tests?|check)$").is_match(&target) {
                follower.setting(command, &target);
            }
            targets.extend(
                makefile
                    .expand(&rule.prerequisites)
                    .split_whitespace()
                    .map(str::to_owned),
            );
            for line in &rule.recipe {
                follower.shell(
                    makefile
                        .expand(line)
                        .trim_start_matches(['@', '-', '+', ' ']),
                    command,
                );
            }
        }
        follower.reach.scripts.extend(seen);
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<output::Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        // A missing prerequisite, which Make says is "needed by" a target, may be the task.
        pattern!(r"^g?make(\[\d+\])?: \*\*\* (No rule to make target [`'‘][^ ]*\.  Stop|No targets)|^g?make: (invalid|unrecognized) option").is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        let makefile = Makefile::parse(&NAMES.iter().find_map(|name| folder.text(name))?);
        let target = ["test", "check", "tests"]
            .into_iter()
            .find(|name| makefile.rules.contains_key(*name))?;
        Some(Usual {
            check: format!("make {target}"),
            setup: None,
            tests: &["tests/**", "test/**", "t/**"],
        })
    }

    fn is_fallback(&self) -> bool {
        true
    }

    fn is_litter(&self, name: &str) -> bool {
        pattern!(
            r"\.(o|a|d|so|lo|la|dylib|obj|exe|gcda|gcno|dSYM)$|^(a\.out|\.deps|\.libs|CMakeFiles)$"
        )
        .is_match(name)
    }
}
