//! Tests that live in source files: `#[cfg(test)]` items, `#[test]` functions and doctests.

use std::collections::BTreeMap;
use std::ops::Range;

use super::items::{self, Item};
use crate::project::additions::only_adds;
use crate::project::files::{Files, Folder, extension, file_name, join, parent, read_text};
use crate::project::pattern;
use crate::project::restore::{Change, Merged, Role};

pub(super) fn role(change: &Change) -> Option<Role> {
    let context = change.context;
    let declared_in = if change.is_new() {
        context.capture
    } else {
        context.base
    };
    if is_test_module(declared_in, change.path) {
        return Some(Role::Test);
    }
    if change.is_in_test_folder() || context.reach.names_test(change.path) {
        return None;
    }
    let (mut before, after) = (change.before(), change.after());
    if let Some(origin) = origin_of_tests(change) {
        before = origin;
    } else if tests_moved_away(change) {
        return Some(Role::Source);
    }
    if change.is_deleted() {
        // Whether the file is still compiled is for the count of tests to show.
        let had_tests = !test_names(&before).is_empty();
        return Some(if had_tests { Role::Test } else { Role::Source });
    }

    Some(Role::InlineTests(merge(&before, &after)))
}

/// `source` with the tests of another version of it, in place of its own.
pub(in crate::project) fn with_tests_of(other: &str, source: &str) -> String {
    merge(other, source).text.unwrap_or_else(|| source.into())
}

fn merge(before: &str, after: &str) -> Merged {
    let mut merge = Merge {
        before,
        after,
        edits: Vec::new(),
        tampered: false,
    };
    let new_items = items::parse(after);
    let end = new_items.last().map_or(0, |last| last.whole.end);
    merge.scope(&items::parse(before), &new_items, end);
    merge.finish()
}

/// A page whose examples run as doctests, through `#![doc = include_str!("../README.md")]`.
pub(super) fn included_page(change: &Change) -> Option<Role> {
    let package = Folder::new(change.context.base, change.folder()).nearest_with("Cargo.toml")?;
    let library = package.text("src/lib.rs")?;
    let mut included = pattern!(r#"doc *= *include_str!\("(.*?)"\)"#).captures_iter(&library);
    included.find(|page| join(&join(&package.path, "src"), &page[1]) == change.path)?;
    let (before, after) = (change.before(), change.after());
    let (old, new) = (code_blocks(before.lines()), code_blocks(after.lines()));
    let grew = |old: &String| new.iter().any(|new| only_adds("example.rs", old, new));
    (old != new).then(|| {
        Role::InlineTests(Merged {
            tampered: !old.iter().all(grew),
            text: Some(before.clone()),
            dependencies_changed: false,
        })
    })
}

/// Whether the file is reached through `#[cfg(test)] mod name;`.
fn is_test_module(files: &dyn Files, path: &str) -> bool {
    let mut module = path.trim_end_matches(".rs").trim_end_matches("/mod");
    while !module.is_empty() && file_name(module) != "src" {
        let folder = parent(module);
        let declaration = format!("mod {}", file_name(module));
        let owners = ["mod.rs", "lib.rs", "main.rs"].map(|name| join(folder, name));
        let mut owners = owners.into_iter().chain([format!("{folder}.rs")]);
        let declares = |text: String| {
            let is_it =
                |item: &Item| item.name == declaration && item.body.is_none() && item.is_test();
            text.contains(&declaration) && items::parse(&text).iter().any(is_it)
        };
        if owners.any(|owner| read_text(files, &owner).is_some_and(declares)) {
            return true;
        }
        module = folder;
    }
    false
}

fn test_names(text: &str) -> Vec<&str> {
    let tests = pattern!(r"#\[(?:\w+::)*test\b[^{;]*?\bfn (\w+)").captures_iter(text);
    tests
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect()
}

/// Whether all the tests that one file had are now in another, which had none.
fn moved(change: &Change, from: &str, to: &str) -> bool {
    let context = change.context;
    let text = |files, path| read_text(files, path).unwrap_or_default();
    let has_none = |files, path| test_names(&text(files, path)).is_empty();
    if from == to || extension(from) != "rs" || extension(to) != "rs" {
        return false;
    }
    let (old, new) = (text(context.base, from), text(context.capture, to));
    let (had, has) = (test_names(&old), test_names(&new));
    !had.is_empty()
        && had.iter().all(|name| has.contains(name))
        && has_none(context.capture, from)
        && has_none(context.base, to)
        && !is_test_module(context.capture, to)
        && !pattern!("(^|/)tests/").is_match(to)
}

/// The base's text of the file from which this one's tests came, as in a rename.
fn origin_of_tests(change: &Change) -> Option<String> {
    if !change.is_new() || test_names(&change.after()).is_empty() {
        return None;
    }
    let context = change.context;
    let from = context
        .changed
        .iter()
        .find(|from| moved(change, from, change.path))?;
    read_text(context.base, from)
}

fn tests_moved_away(change: &Change) -> bool {
    let context = change.context;
    let mut new_files = context
        .changed
        .iter()
        .filter(|path| !context.base_index.has(path));
    test_names(&change.after()).is_empty()
        && !test_names(&change.before()).is_empty()
        && new_files.any(|to| moved(change, change.path, to))
}

/// The replacements that put the base's tests into the candidate's text.
struct Merge<'a> {
    before: &'a str,
    after: &'a str,
    edits: Vec<(Range<usize>, String)>,
    tampered: bool,
}

impl Merge<'_> {
    /// Merges the items of one module or block. `end` is where the candidate's end.
    fn scope(&mut self, old: &[Item], new: &[Item], end: usize) {
        // Namesakes, such as two `impl` blocks, are paired in order.
        let mut originals: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
        for item in old.iter().rev() {
            originals.entry(&item.name).or_default().push(item);
        }
        for item in new {
            let namesakes = originals.entry(&item.name).or_default();
            let alike = namesakes
                .iter()
                .rposition(|old| old.is_test() == item.is_test());
            // A test that lost its attribute must make way for the original.
            let lost_attribute = || namesakes.len().checked_sub(1).filter(|_| !item.is_test());
            let original = alike.or_else(lost_attribute).map(|at| namesakes.remove(at));
            match original {
                Some(original)
                    if original.is_test() && !item.is_test() && !is_test_function(original) =>
                {
                    // A helper of the tests has become part of the product.
                }
                Some(original) if original.is_test() => self.put_back(original, item),
                None if item.is_test() => {
                    self.tampered |=
                        item.replaces_assertion() || namesakes.iter().any(|old| !old.is_test());
                    self.edits.push((item.whole.clone(), String::new()));
                }
                _ => self.product(original, item),
            }
        }
        let mut missing: Vec<_> = originals.into_values().flatten().collect();
        missing.sort_by_key(|item| item.start);
        for item in missing {
            if item.is_test() {
                let text = &self.before[item.whole.clone()];
                // An import that the candidate widened has another name here.
                self.tampered |= !item.name.starts_with("use ");
                self.edits.push((end..end, format!("\n{text}\n")));
            } else {
                self.tampered |= !test_names(&self.before[item.whole.clone()]).is_empty();
            }
        }
    }

    fn put_back(&mut self, original: &Item, item: &Item) {
        let old = &self.before[original.start..original.whole.end];
        let new = &self.after[item.start..item.whole.end];
        if old != new {
            self.tampered |= !only_adds("inline.rs", old, new);
            self.edits
                .push((item.start..item.whole.end, old.to_owned()));
        }
    }

    fn product(&mut self, original: Option<&Item>, item: &Item) {
        if let Some(original) = original {
            self.doctests(original, item);
        }
        if let Some((inner, end)) = &item.body {
            let old = original.and_then(|original| original.body.as_ref());
            self.scope(old.map_or(&[], |(items, _)| items), inner, *end);
        }
    }

    /// New examples and new prose stay. If an example changed, the base's comment comes back.
    fn doctests(&mut self, original: &Item, item: &Item) {
        let now = examples(self.after, item);
        let changed: Vec<_> = examples(self.before, original)
            .into_iter()
            .filter(|example| !now.contains(example))
            .collect();
        if changed.is_empty() {
            return;
        }
        let grew = |old: &String| now.iter().any(|new| only_adds("example.rs", old, new));
        self.tampered |= !changed.iter().all(grew);
        let lines = original
            .docs
            .iter()
            .map(|line| format!("{}\n", &self.before[line.clone()]));
        self.edits.push((item.start..item.start, lines.collect()));
        let removals = item.docs.iter().map(|line| (line.clone(), String::new()));
        self.edits.extend(removals);
    }

    fn finish(mut self) -> Merged {
        self.edits
            .sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::new();
        let mut copied = 0;
        for (range, replacement) in &self.edits {
            text.push_str(&self.after[copied..range.start.max(copied)]);
            text.push_str(replacement);
            copied = range.end.max(copied);
        }
        text.push_str(&self.after[copied..]);
        Merged {
            text: (!self.edits.is_empty()).then_some(text),
            tampered: self.tampered,
            dependencies_changed: false,
        }
    }
}

fn is_test_function(item: &Item) -> bool {
    let attribute = |text: &String| !text.starts_with("#[cfg(") && text.contains("test");
    item.name.starts_with("mod test") || item.attributes.iter().any(attribute)
}

fn examples(text: &str, item: &Item) -> Vec<String> {
    code_blocks(item.docs.iter().map(|line| &text[line.clone()][3..]))
}

/// The blocks that run as tests, each with its opening fence.
fn code_blocks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut open: Option<String> = None;
    for line in lines.map(str::trim) {
        match (&mut open, line.starts_with("```")) {
            (None, true) => open = Some(format!("{line}\n")),
            (Some(_), true) => blocks.extend(open.take()),
            (Some(block), false) => block.push_str(&format!("{line}\n")),
            (None, false) => {}
        }
    }
    let runs = pattern!(r"\A`+((rust|should_panic|no_run|compile_fail|edition\d+|E\d+)[, ]*)*\n");
    blocks.retain(|block| runs.is_match(block));
    blocks
}
