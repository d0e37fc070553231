//! What a candidate may change in a Makefile that the check reads.

use std::collections::BTreeSet;

use super::makefile::{Makefile, Rule};
use super::{Ecosystem, Make};
use crate::project::files::{join, read_text};
use crate::project::pattern;
use crate::project::restore::{Change, Merged, Role};

pub(super) fn role(change: &Change) -> Role {
    if change.is_new() {
        return Role::Setting;
    }
    let (before, after) = (change.before(), change.after());
    let edit = Edit {
        change,
        old: Makefile::parse(&before),
        before: &before,
    };
    let text = edit.without_new_tests(&after);
    match edit.only_builds_more(&text) {
        true => Role::Manifest(Merged {
            text: (text != after).then_some(text),
            ..Merged::default()
        }),
        false => Role::Setting,
    }
}

struct Edit<'a> {
    change: &'a Change<'a>,
    before: &'a str,
    old: Makefile,
}

impl Edit<'_> {
    /// New tests are removed for the check, so the words and lines that run them go too.
    fn without_new_tests(&self, after: &str) -> String {
        let old_lines: BTreeSet<_> = self.before.lines().collect();
        let new = Makefile::parse(after);
        let is_new_task = |word: &str| {
            new.rules.contains_key(word) && !self.old.rules.contains_key(word) && is_plain(word)
        };
        let keep = |word: &regex::Captures| match self.is_new_test(&word[1]) {
            true => String::new(),
            false => word[0].to_owned(),
        };
        let mut text = String::new();
        for line in after.split_inclusive('\n') {
            if old_lines.contains(line.trim_end_matches(['\r', '\n'])) {
                text.push_str(line);
                continue;
            }
            let shorter = pattern!(r" ([^\s:]+)").replace_all(line, keep);
            if line.starts_with('\t') {
                let names_test = line.split_whitespace().any(|word| self.is_new_test(word));
                // A line that only gained a test's file still builds the other tests.
                let was_there = || old_lines.iter().any(|old| self.only_grew(old, &shorter));
                if !names_test || was_there() {
                    text.push_str(&shorter);
                }
            } else if line.starts_with(".PHONY") {
                text.push_str(line);
            } else {
                let keep = |word: &regex::Captures| match is_new_task(&word[1]) {
                    true => String::new(),
                    false => word[0].to_owned(),
                };
                text.push_str(&pattern!(r" ([^\s:]+)").replace_all(&shorter, keep));
            }
        }
        text
    }

    /// Whether a word names a test that the candidate added, or what is built from it.
    fn is_new_test(&self, word: &str) -> bool {
        let context = self.change.context;
        let path = join(self.change.folder(), word);
        let stem = format!("{}.", pattern!(r"\.\w+$").replace(&path, ""));
        let mut namesakes = context.changed.iter().filter(|it| it.starts_with(&stem));
        namesakes.any(|path| {
            let file = Change { path, context };
            file.is_new() && (file.is_in_test_folder() || Make.is_test_name(file.name()))
        })
    }

    /// Whether the check would only build with more sources, libraries or feature flags.
    fn only_builds_more(&self, after: &str) -> bool {
        let (old, new) = (
            &self.old,
            Makefile::parse(&self.without_new_conditions(after)),
        );
        old.first == new.first
            && old.directives == new.directives
            && (old.variables.keys()).all(|name| new.variables.contains_key(name))
            && (new.variables.iter()).all(|(name, value)| self.may_set(name, value))
            && (old.rules.iter()).all(|(target, rule)| {
                self.is_aside(target) || self.keeps(rule, new.rules.get(target))
            })
            && (new.rules.keys()).all(|it| old.rules.contains_key(it) || self.may_add(it))
    }

    /// Drops the `ifdef` and `endif` around new assignments, which are then judged like any others.
    fn without_new_conditions(&self, after: &str) -> String {
        let block = pattern!(r"(?m)^ifn?(?:def|eq)\b.*\n((?: *[\w.-]+ *[:?+]?=.*\n)+)endif\b");
        let old_lines: BTreeSet<_> = self.before.lines().map(str::trim).collect();
        let unwrap = |found: &regex::Captures| {
            let is_new = |line: &str| !old_lines.contains(line.trim());
            let opening = found[0].lines().next().unwrap_or("");
            let is_added = is_new(opening) && !opening.contains("shell");
            let keeps = !(is_added && found[1].lines().all(is_new));
            found[usize::from(!keeps)].to_owned()
        };
        block.replace_all(after, unwrap).into_owned()
    }

    fn may_set(&self, name: &str, value: &str) -> bool {
        if let Some(old) = self.old.variables.get(name) {
            return old == value
                || !value.contains("shell") && name.contains("VERSION")
                || self.only_grew(old, value);
        }
        let is_used = [format!("({name})"), format!("{{{name}}}")]
            .iter()
            .any(|it| self.before.contains(it));
        let is_special =
            pattern!(r"^(\.|SHELL$|MAKE|PATH$|PY|NODE_|GOFLAGS|RUST|CARGO)").is_match(name);
        // Make runs this as it reads the file.
        let runs_command = pattern!(r"\$[({](shell|file|eval) ").is_match(value);
        !is_special && !runs_command && (!is_used || self.only_grew("", value))
    }

    /// Whether nothing that the check makes can lead to this target, as with `clean`.
    fn is_aside(&self, target: &str) -> bool {
        let names_it = |text: &String| text.split_whitespace().any(|word| word == target);
        let mut rules = self.old.rules.iter().filter(|(name, _)| *name != ".PHONY");
        target == ".PHONY"
            || is_plain(target)
                && !self.change.context.reach.scripts.contains(target)
                && !self.old.variables.values().any(names_it)
                && !rules.any(|(_, rule)| names_it(&rule.prerequisites))
    }

    fn keeps(&self, rule: &Rule, now: Option<&Rule>) -> bool {
        now.is_some_and(|now| {
            let mut lines = rule.recipe.iter().zip(&now.recipe);
            self.only_grew(&rule.prerequisites, &now.prerequisites)
                && rule.recipe.len() == now.recipe.len()
                && lines.all(|(old, new)| self.only_grew(old, new))
        })
    }

    /// A rule for a file that the base has would rewrite it, and a pattern may match any such file.
    fn may_add(&self, target: &str) -> bool {
        let path = join(self.change.folder(), target);
        let is_special = pattern!(r"^\.(IGNORE|ONESHELL|DEFAULT)$").is_match(target);
        let is_pattern = target.contains('%') && !target.ends_with(".o");
        !is_special && !is_pattern && !self.change.context.base_index.has(&path)
    }

    fn only_grew(&self, old: &str, new: &str) -> bool {
        let builds_with =
            pattern!(r"\.(c|cc|cpp|cxx|h|hpp|o|a|s|go|rs|proto)$|^-(l|L|I|W|std=|pthread)");
        let mut kept = old.split_whitespace().peekable();
        new.split_whitespace().all(|word| {
            kept.next_if_eq(&word).is_some()
                || builds_with.is_match(word)
                || self.is_feature_flag(word)
        }) && kept.next().is_none()
    }

    /// A `-DNAME` that means nothing to the tests.
    fn is_feature_flag(&self, word: &str) -> bool {
        let Some(flag) = pattern!(r"^-D([A-Z_][A-Z0-9_]*)(=\w+)?$").captures(word) else {
            return false;
        };
        let context = self.change.context;
        let mut tests = context.base_index.under("").filter(|path| {
            let file = Change { path, context };
            pattern!(r"\.(c|cc|cpp|h|hpp)$").is_match(path)
                && (file.is_in_test_folder() || Make.is_test_name(file.name()))
        });
        let mentions = |path| read_text(context.base, path).is_some_and(|it| it.contains(&flag[1]));
        &flag[1] != "NDEBUG" && !tests.any(mentions)
    }
}

/// A name such as `lint`, as against a file, a pattern or a variable.
fn is_plain(target: &str) -> bool {
    pattern!(r"^[\w-]+$").is_match(target)
}
