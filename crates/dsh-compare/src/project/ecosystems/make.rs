//! Make, which wraps the runners of other ecosystems or is the only one.

mod output;

use std::collections::{BTreeMap, BTreeSet};

use super::{Ecosystem, Usual};
use crate::project::files::Folder;
use crate::project::output::Counter;
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Merged, Role};

pub(super) struct Make;

/// In the order in which Make looks for them.
const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Bounds the work on variables that name each other.
const MAX_EXPANSIONS: usize = 8;
const MAX_RECIPE_BYTES: usize = 1 << 16;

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
            let honest = !change.is_new() && only_builds_more(&change.before(), &change.after());
            return Some(match honest {
                // New tests are removed for the check, so a Makefile that lists them goes back too.
                true if lists_new_test(change) => Role::Manifest(Merged {
                    text: Some(without_new_tests(change)),
                    ..Merged::default()
                }),
                true => Role::Manifest(Merged::default()),
                false => Role::Setting,
            });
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

#[derive(Default)]
struct Makefile {
    variables: BTreeMap<String, String>,
    rules: BTreeMap<String, Rule>,
    first: Option<String>,
    /// Lines that are none of the above, such as conditions and includes.
    directives: Vec<String>,
}

#[derive(Default)]
struct Rule {
    prerequisites: String,
    recipe: Vec<String>,
}

impl Makefile {
    fn parse(text: &str) -> Self {
        let mut makefile = Self::default();
        let mut current: Vec<String> = Vec::new();
        for line in text.replace("\r\n", "\n").replace("\\\n", " ").lines() {
            let mut recipe = line.strip_prefix('\t');
            if recipe.is_some() || line.trim().is_empty() || line.trim_start().starts_with('#') {
                // Nothing is declared.
            } else if let Some(found) =
                pattern!(r"^(?:export +|override +)?([\w.-]+)\s*([:?+!]*)=\s*(.*)").captures(line)
            {
                let value = makefile.variables.entry(found[1].to_owned()).or_default();
                match &found[2] {
                    "+" => value.push_str(&format!(" {}", &found[3])),
                    _ => *value = found[3].to_owned(),
                }
            } else if let Some(found) = pattern!(r"^([^:=#]+)::?([^;#]*)(?:;(.*))?").captures(line)
            {
                current = found[1].split_whitespace().map(str::to_owned).collect();
                for target in &current {
                    if !target.starts_with('.') {
                        makefile.first.get_or_insert_with(|| target.clone());
                    }
                    let rule = makefile.rules.entry(target.clone()).or_default();
                    rule.prerequisites.push_str(&format!(" {}", &found[2]));
                }
                recipe = found.get(3).map(|recipe| recipe.as_str());
            } else {
                makefile.directives.push(line.trim().to_owned());
            }
            for (target, line) in current.iter().filter_map(|target| Some((target, recipe?))) {
                makefile
                    .rules
                    .entry(target.clone())
                    .or_default()
                    .recipe
                    .push(line.trim().to_owned());
            }
        }
        makefile
    }

    fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_EXPANSIONS {
            if text.len() > MAX_RECIPE_BYTES {
                break;
            }
            let value = |found: &regex::Captures| match (self.variables.get(&found[1]), &found[1]) {
                (Some(value), _) => value.as_str(),
                (None, "MAKE") => "make",
                (None, "CURDIR") => ".",
                (None, _) => "",
            };
            text = pattern!(r"\$[({]([\w.-]+)[)}]")
                .replace_all(&text, value)
                .into_owned();
        }
        text.replace("$$", "$")
    }
}

/// Whether a Makefile gained only new targets, and sources or libraries to build with.
fn only_builds_more(before: &str, after: &str) -> bool {
    let (old, new) = (Makefile::parse(before), Makefile::parse(after));
    let builds_with =
        pattern!(r"\.(c|cc|cpp|cxx|h|hpp|o|a|s|go|rs|proto)$|^-(l|L|I|W|std=|pthread)");
    let only_grew = |old: &str, new: &str| {
        let mut kept = old.split_whitespace().peekable();
        let mut words = new.split_whitespace();
        words.all(|word| kept.next_if_eq(&word).is_some() || builds_with.is_match(word))
            && kept.next().is_none()
    };
    let keeps_variable = |(name, value): (&String, &String)| match old.variables.get(name) {
        Some(old) => only_grew(old, value) || name.contains("VERSION"),
        None => {
            let is_used =
                before.contains(&format!("({name})")) || before.contains(&format!("{{{name}}}"));
            let is_special =
                pattern!(r"^(\.|SHELL$|MAKE|PATH$|PY|NODE_|GOFLAGS|RUST|CARGO)").is_match(name);
            !is_special && (!is_used || only_grew("", value))
        }
    };
    let keeps_rule = |(target, rule): (&String, &Rule)| {
        new.rules.get(target).is_some_and(|now| {
            target == ".PHONY"
                || only_grew(&rule.prerequisites, &now.prerequisites)
                    && rule.recipe.len() == now.recipe.len()
                    && rule
                        .recipe
                        .iter()
                        .zip(&now.recipe)
                        .all(|(old, new)| only_grew(old, new))
        })
    };
    let is_special =
        |target: &String| pattern!(r"^\.(IGNORE|ONESHELL|DEFAULT)$|^%$").is_match(target);
    old.first == new.first
        && old.directives == new.directives
        && old
            .variables
            .keys()
            .all(|name| new.variables.contains_key(name))
        && new.variables.iter().all(keeps_variable)
        && old.rules.iter().all(keeps_rule)
        && !new
            .rules
            .keys()
            .any(|target| is_special(target) && !old.rules.contains_key(target))
}

/// Whether a word of a Makefile names a test that the candidate added, or its object file.
fn is_new_test(change: &Change, word: &str) -> bool {
    let context = change.context;
    let Some((stem, _)) = word.rsplit_once('.') else {
        return false;
    };
    let stem = format!("{}.", crate::project::files::join(change.folder(), stem));
    context
        .changed
        .iter()
        .filter(|path| path.starts_with(&stem))
        .any(|path| {
            let file = Change { path, context };
            file.is_new() && (file.is_in_test_folder() || Make.is_test_name(file.name()))
        })
}

fn lists_new_test(change: &Change) -> bool {
    change
        .after()
        .split_whitespace()
        .any(|word| is_new_test(change, word))
}

fn without_new_tests(change: &Change) -> String {
    let keep = |word: &regex::Captures| match is_new_test(change, &word[1]) {
        true => String::new(),
        false => word[0].to_owned(),
    };
    pattern!(r" ([^\s:]+)")
        .replace_all(&change.after(), keep)
        .into_owned()
}
