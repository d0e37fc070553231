//! A file of tests, from which some can be cut so that the rest still loads.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::blocks::{Block, Outline, indent};
use super::ties::{Wording, is_import, words, words_used};
use crate::project::files::extension;
use crate::project::pattern;

/// A file that needs more cuts than this at once is cut no further, and so will not load.
const MAX_CUTS: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct TestFile {
    pub path: String,
    pub text: String,
    /// It is source with tests in it.
    pub is_inline: bool,
    /// The lines that are no new tests: the base's, and the product's.
    old: Arc<BTreeSet<String>>,
}

impl TestFile {
    pub fn new(path: &str, old: &str, text: String, is_inline: bool) -> Self {
        Self {
            path: path.to_owned(),
            text,
            is_inline,
            old: Arc::new(old.lines().map(|line| line.trim().to_owned()).collect()),
        }
    }

    fn is_new(&self, line: &str) -> bool {
        !matches!(line.trim(), "" | "pass") && !self.old.contains(line.trim())
    }

    pub fn new_lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter(|line| self.is_new(line))
    }

    /// Whether its new lines use `name`, and it is no variable or helper of their own.
    pub fn uses(&self, name: &str) -> bool {
        let declares = |line: &str| !is_import(line) && declared_by(line) == Some(name);
        let mut lines = self.new_lines().filter(|line| line.contains(name));
        lines.any(|line| words_used(line).contains(name)) && !self.new_lines().any(declares)
    }

    pub fn has_new_test(&self) -> bool {
        let outline = Outline::of(&self.path, &self.text);
        let is_script = !outline.has_tests();
        let tests = pattern!(r"assert|expect|exit|throw|raise|\[ |\btest ");
        let mut lines = outline.lines.iter().enumerate();
        lines.any(|(at, line)| {
            self.is_new(line)
                && match is_script {
                    true => tests.is_match(line) && !is_import(line),
                    false => outline.block_at(at).is_test,
                }
        })
    }

    /// Cuts as [`Tests::leave_out`](super::Tests::leave_out) says, adds to `names` what the cuts
    /// defined, and returns the names of the tests that went.
    pub fn cut(
        &mut self,
        names: &mut BTreeSet<String>,
        modules: &BTreeSet<String>,
        is_tied: &dyn Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut gone = Vec::new();
        for _ in 0..MAX_CUTS {
            let outline = Outline::of(&self.path, &self.text);
            let must_go = |line: &&str| {
                self.is_new(line)
                    && (is_tied(line)
                        || words_used(line).iter().any(|word| names.contains(word))
                        || (is_import(line) && words(line).any(|word| modules.contains(word))))
            };
            let Some(at) = outline.lines.iter().position(must_go) else {
                break;
            };
            let mut block = outline.block_at(at);
            let head = outline.lines[block.head];
            let statement = outline.lines[block.lines.clone()].concat();
            let mut rest = None;
            if block.is_test {
                gone.push(test_name(&outline, &block));
            } else if head.trim_end() == "import (" {
                block.lines = at..at + 1;
            } else if is_import(head) || is_import(statement.lines().last().unwrap_or_default()) {
                let is_missing = |word: &str| names.contains(word) || modules.contains(word);
                let (kept, unbound) = without_imports(&statement, &is_missing);
                names.extend(unbound);
                rest = kept;
            } else {
                match declared_by(head) {
                    Some(name) => drop(names.insert(name.to_owned())),
                    None => gone.push(head.trim().to_owned()),
                }
            }
            self.text = self.replaced(&outline, block.lines, rest);
        }
        gone
    }

    /// Lets the tests accept any wording where they expect this one, and returns their names.
    pub fn loosen(&mut self, wording: &Wording) -> Vec<String> {
        let mut changed = Vec::new();
        for _ in 0..MAX_CUTS {
            let outline = Outline::of(&self.path, &self.text);
            let expects = |line: &&str| self.is_new(line) && wording.is_expected_by(line);
            let Some(at) = outline.lines.iter().position(expects) else {
                break;
            };
            let (line, block) = (outline.lines[at], outline.block_at(at));
            changed.push(test_name(&outline, &block));
            let is_assertion = pattern!(r"^\s*(\w+\.)?(assert|expect|equal)").is_match(line);
            let stands_alone =
                line.matches(['(', '[', '{']).count() == line.matches([')', ']', '}']).count();
            self.text = match wording.accept_any(line) {
                Some(loose) => self.replaced(&outline, at..at + 1, Some(loose)),
                None if is_assertion && stands_alone => self.replaced(&outline, at..at + 1, None),
                None => self.replaced(&outline, block.lines, None),
            };
        }
        changed
    }

    fn replaced(&self, outline: &Outline, lines: Range<usize>, by: Option<String>) -> String {
        // A block of Python must not be empty.
        let first = outline.lines[lines.start];
        let filler =
            (extension(&self.path) == "py").then(|| format!("{}pass\n", &first[..indent(first)]));
        let [before, after] = [&outline.lines[..lines.start], &outline.lines[lines.end..]];
        before.concat() + &by.or(filler).unwrap_or_default() + &after.concat()
    }
}

fn test_name(outline: &Outline, block: &Block) -> String {
    let head = outline.lines[block.head].trim();
    let title = pattern!(r#"^[\w.@ ]+\(?['"`]([^'"`]+)"#).captures(head);
    // The title of `it.each` follows its table.
    let statement = outline.lines[block.lines.clone()].concat();
    let after_table = pattern!(r#"(?s)^\s*[\w.]+\.(?:each|for)\b.*?[)`]\(\s*['"`]([^'"`]+)"#);
    let title = after_table.captures(&statement).or(title);
    let title = title.map(|found| found[1].to_owned());
    declared_by(head)
        .map(str::to_owned)
        .or(title)
        .unwrap_or_else(|| head.to_owned())
}

/// The name of the function, class or variable that a line declares.
fn declared_by(line: &str) -> Option<&str> {
    let declaration = pattern!(
        r"^\s*(?:(?:export|pub(?:\(\w+\))?|async|public|private|static|final) +)*(?:(?:def|class|function\*?|const|let(?: mut)?|var|val|fn|fun|func|struct|type|void) +(\w+)|(\w+) *(?::?=[^=]|\(\) *\{))"
    );
    let found = declaration.captures(line)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// An import without what `is_missing`, if anything is left, and the names that it no longer binds.
fn without_imports(
    statement: &str,
    is_missing: &dyn Fn(&str) -> bool,
) -> (Option<String>, Vec<String>) {
    let last_word = |text: &str| words(text).last().map(str::to_owned);
    let listed = pattern!(
        r"(?s)^([^{]*\{)([^{}]*)(\}[^}]*)$|^(\s*from \S+ import \(?)([^)#]*?)((?:\)|#|\n\z).*|\z)"
    );
    let Some(found) = listed.captures(statement) else {
        let bound = pattern!(r"(?:const|let|var) (\w+) *=|import (\w+) from|\bas (\w+)")
            .captures(statement);
        let bound = bound
            .and_then(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned()));
        return (None, Vec::from_iter(bound.or_else(|| last_word(statement))));
    };
    let parts: Vec<&str> = found
        .iter()
        .skip(1)
        .flatten()
        .map(|it| it.as_str())
        .collect();
    let [start, list, end] = parts[..] else {
        return (None, Vec::new());
    };
    let items = list
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty());
    let is_module_missing = words(start).chain(words(end)).any(is_missing);
    let (gone, kept): (Vec<_>, Vec<_>) =
        items.partition(|it| is_module_missing || words(it).any(is_missing));
    // With nothing to take out, it was a compiler that found fault with the whole line.
    if gone.is_empty() || kept.is_empty() {
        return (
            None,
            [gone, kept]
                .concat()
                .into_iter()
                .filter_map(last_word)
                .collect(),
        );
    }
    let rest = format!("{start}{}{end}", kept.join(", "));
    (Some(rest), gone.into_iter().filter_map(last_word).collect())
}
