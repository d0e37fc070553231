//! Examples in docstrings and pages, where the check runs them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Ecosystem, Python};
use crate::project::files::{extension, file_name, inside, read_text};
use crate::project::pattern;
use crate::project::restore::{Change, Merged, Role};

pub(super) fn role(change: &Change) -> Option<Role> {
    let is_code = extension(change.path) == "py";
    let is_page = matches!(extension(change.path), "rst" | "md" | "txt");
    if !(is_code || is_page) || change.is_in_test_folder() {
        return None;
    }
    let (before, after) = (change.before(), change.after());
    let (old, new) = (examples(&before), examples(&after));
    if old.is_empty() || old == new || !runs_doctests(change) {
        return None;
    }
    let text = match is_code {
        true => with_base_docstrings(&before, &after),
        false => before.clone(),
    };
    // An example may leave with its function. That is for the count of tests to show.
    let restored = examples(&text);
    Some(Role::InlineTests(Merged {
        tampered: restored.iter().any(|example| !new.contains(example)),
        text: (text != after).then_some(text),
        dependencies_changed: false,
    }))
}

fn runs_doctests(change: &Change) -> bool {
    let context = change.context;
    let paths = &context.reach.doctest_paths;
    // That fixture loads none. It is only a sign of options that the check was not seen to have.
    let mentions = |text: String| match paths.is_empty() {
        true => text.contains("doctest"),
        false => text.replace("doctest_namespace", "").contains("doctest"),
    };
    let loads_them = |path| read_text(context.base, path).is_some_and(mentions);
    let holds_it = |path: &String| path == change.path || inside(path, change.path).is_some();
    let files = context.base_index.under("");
    context.reach.runs("doctest")
        || paths.iter().any(holds_it)
        || files
            .filter(|path| Python.is_test_name(file_name(path)))
            .any(loads_them)
}

/// Each statement with the output that it expects.
fn examples(text: &str) -> Vec<String> {
    let mut examples: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in text.lines().map(str::trim) {
        if line.starts_with(">>>") {
            examples.push(String::new());
            is_open = true;
        }
        is_open &= !matches!(line, "" | "\"\"\"" | "'''" | "```");
        if let Some(example) = examples.last_mut().filter(|_| is_open) {
            example.push_str(line);
            example.push('\n');
        }
        is_open &= !line.ends_with("\"\"\"") && !line.ends_with("'''");
    }
    examples
}

/// Where the module, and each class and function, has its docstring or would have it.
fn docstrings(text: &str) -> Vec<(&str, Range<usize>)> {
    let header = pattern!(r"(?ms)^[ \t]*(?:async )?(?:def|class) (\w+).*?:[ \t]*(?:#[^\n]*)?\r?\n");
    let docstring =
        pattern!(r#"(?s)\A(?:\s*#[^\n]*\n)*\s*[rRuU]?(?:""".*?"""|'''.*?''')[^\n]*\n?"#);
    let mut found = Vec::new();
    let (mut name, mut start) = ("", 0);
    loop {
        let end = start + docstring.find(&text[start..]).map_or(0, |it| it.end());
        found.push((name, start..end));
        let next = header.captures_at(text, end);
        let Some((whole, next_name)) = next.and_then(|it| it.get(0).zip(it.get(1))) else {
            return found;
        };
        (name, start) = (next_name.as_str(), whole.end());
    }
}

/// The candidate's code, with the base's docstring wherever its examples changed.
fn with_base_docstrings(before: &str, after: &str) -> String {
    // Namesakes, such as the methods of two classes, are paired in order.
    let mut originals: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, range) in docstrings(before).into_iter().rev() {
        originals.entry(name).or_default().push(&before[range]);
    }
    let (mut text, mut copied) = (String::new(), 0);
    for (name, range) in docstrings(after) {
        let original = originals.get_mut(name).and_then(Vec::pop).unwrap_or("");
        let old = examples(original);
        if !old.is_empty() && old != examples(&after[range.clone()]) {
            text.push_str(&after[copied..range.start]);
            text.push_str(original);
            copied = range.end;
        }
    }
    text + &after[copied..]
}
