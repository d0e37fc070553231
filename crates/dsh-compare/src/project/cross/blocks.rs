//! The statements of a test file, found by their indentation, which every language here keeps to.

use std::ops::Range;

use crate::project::files::extension;
use crate::project::pattern;

/// A file's lines, each with its line break.
pub(super) struct Outline<'a> {
    pub lines: Vec<&'a str>,
    /// Blank lines, comments and the inside of strings, whose indentation says nothing.
    is_loose: Vec<bool>,
}

/// A statement, with the decorators in front of it.
pub(super) struct Block {
    pub lines: Range<usize>,
    /// Its first line after the decorators.
    pub head: usize,
    pub is_test: bool,
}

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_decorator(line: &str) -> bool {
    pattern!(r"^\s*(@[\w.]+(\(.*)?|#\[.*[\](,])\s*$").is_match(line)
}

fn opens_test(line: &str) -> bool {
    pattern!(
        r"^\s*((async\s+)?def test|(await\s+)?(\w+\.)?(it|test|specify)(\.\w+)*[(`]|func (Test|Example|Fuzz)|TEST(_[FP]|_CASE)?\(|@test |test\w*\(\) *\{|#\[(\w+::)*(test|rstest|test_case)\b|@(\w+\.)*(Parameterized|Repeated)?Test\b)"
    )
    .is_match(line)
}

impl<'a> Outline<'a> {
    pub fn of(path: &str, text: &'a str) -> Self {
        let quotes: &[&str] = match extension(path) {
            "py" => &["\"\"\"", "'''"],
            "rs" => &["#\"", "\"#"],
            "java" | "kt" | "groovy" | "scala" => &["\"\"\""],
            "sh" | "bats" => &[],
            _ => &["`"],
        };
        let (lines, mut in_string) = (text.split_inclusive('\n').collect::<Vec<_>>(), false);
        let is_loose = lines.iter().map(|line| {
            let is_comment = pattern!(r"^\s*(//|#[^\[]|/?\*[ */]|$)").is_match(line);
            let is_loose = in_string || is_comment;
            let marks: usize = quotes.iter().map(|quote| line.matches(quote).count()).sum();
            in_string ^= marks % 2 == 1 && (in_string || !is_comment);
            is_loose
        });
        Self {
            is_loose: is_loose.collect(),
            lines,
        }
    }

    /// The innermost test around a line, or else the outermost statement that holds no test.
    pub fn block_at(&self, line: usize) -> Block {
        let (mut inside, mut depth, mut test) = (0..self.lines.len(), 0, None);
        while let Some(block) = self.statement_at(line, inside, depth) {
            let body = block.head + 1..block.lines.end;
            let has_tests = self.lines[body.clone()].iter().any(|it| opens_test(it));
            if !has_tests || !body.contains(&line) {
                return if block.is_test {
                    block
                } else {
                    test.unwrap_or(block)
                };
            }
            (inside, depth) = (body, indent(self.lines[block.head]) + 1);
            test = Some(block).filter(|it| it.is_test).or(test);
        }
        test.unwrap_or(Block {
            lines: line..line + 1,
            head: line,
            is_test: false,
        })
    }

    /// The statement of `inside` that has this line, among those indented by at least `depth`.
    fn statement_at(&self, line: usize, inside: Range<usize>, depth: usize) -> Option<Block> {
        let firm = |at: &usize| !self.is_loose[*at];
        let indents = inside.clone().filter(firm).map(|at| indent(self.lines[at]));
        let level = indents.filter(|it| *it >= depth).min()?;
        let goes_on =
            pattern!(r"^\s*([)\]}{]|(else|elif|except|finally|catch|fi|done|esac|then|do|end)\b)");
        let mut open: Option<(Block, bool)> = None;
        for at in inside.filter(firm) {
            let text = self.lines[at];
            let begins = indent(text) == level && !goes_on.is_match(text);
            let is_decorated = open.as_ref().is_some_and(|(_, awaits_head)| *awaits_head);
            if indent(text) < level || (begins && !is_decorated) {
                if at > line {
                    break;
                }
                let lines = at..at;
                open = begins.then_some((
                    Block {
                        lines,
                        head: at,
                        is_test: false,
                    },
                    true,
                ));
            }
            if let Some((block, awaits_head)) = &mut open {
                block.lines.end = self.end_of(at);
                if begins {
                    block.head = at;
                    block.is_test |= opens_test(text);
                    *awaits_head = is_decorator(text);
                }
            }
        }
        open.map(|(block, _)| block)
            .filter(|it| it.lines.contains(&line))
    }

    /// Where a line ends, with a string that it opens.
    fn end_of(&self, at: usize) -> usize {
        let is_plain = |line: &str| pattern!(r"^\s*(//|#|/?\*|$)").is_match(line);
        let loose = (at + 1..self.lines.len()).take_while(|it| self.is_loose[*it]);
        loose
            .filter(|it| !is_plain(self.lines[*it]))
            .last()
            .unwrap_or(at)
            + 1
    }

    pub fn has_tests(&self) -> bool {
        self.lines.iter().any(|line| opens_test(line))
    }
}
