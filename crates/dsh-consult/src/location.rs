//! Checking that the place a finding cites exists.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use walkdir::WalkDir;

use crate::answer::Located;

/// Lines are counted in this many bytes of a file at most.
const MAX_SCAN: u64 = 64 << 20;
/// A location is read up to this many characters.
const MAX_LOCATION_CHARS: usize = 1_000;
/// With these, the look-ups for one location stay few.
const MAX_WORDS: usize = 64;
const MAX_WORDS_IN_PATH: usize = 16;
const MAX_NAMESAKES: usize = 16;
const MAX_FILES: usize = 50_000;
const NOT_SOURCE: [&str; 4] = [".git", ".venv", "node_modules", "target"];

/// A file of the workspace, with the first line cited in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub path: String,
    pub line: Option<u64>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// What follows a path: `:12`, `:12-20`, `#L12`, `(12,5)`, `, line 12`, `第 12 行`.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^[`'\x22*]*\s*(?:[:：]\s*[L~]?|#L?|\(?L|\(|[,:(]?\s*lines?\s+|的?第\s*)([0-9]+)")
});
static LINE_IN_PROSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\blines?\s+([0-9]+)"));
/// A word with an extension. `cart.total` is one too.
static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^/?([\w.-]+/)*[\w.-]+\.[A-Za-z]\w*$"));

/// Where a path may start and end. Chinese puts no space around one.
fn boundaries(text: &str) -> (Vec<usize>, Vec<usize>) {
    let (mut starts, mut ends, mut was_ascii) = (vec![0], Vec::new(), None);
    for (at, c) in text.char_indices() {
        if c.is_whitespace() || ":：#,，;；()（）[]{}*`'\"第".contains(c) {
            ends.push(at);
            starts.push(at + c.len_utf8());
            was_ascii = None;
        } else if was_ascii.replace(c.is_ascii()) == Some(!c.is_ascii())
            && !text[..at].ends_with('/')
        {
            ends.push(at);
            starts.push(at);
        }
    }
    ends.push(text.len());
    (starts, ends)
}

/// Looks up the locations of one workspace's findings.
pub(crate) struct Locator<'a> {
    root: PathBuf,
    /// The paths of the diff.
    changed: &'a [String],
    /// Listed only once a finding gives less than a whole path.
    files: OnceCell<Vec<String>>,
}

impl<'a> Locator<'a> {
    pub fn new(root: &Path, changed: &'a [String]) -> Self {
        Self {
            root: dunce::canonicalize(root).unwrap_or_else(|_| root.into()),
            changed,
            files: OnceCell::new(),
        }
    }

    /// Checks every file that `location` names, and returns the first that is there.
    pub fn locate(&self, location: &str) -> (Located, Option<Place>) {
        let text: String = location.chars().take(MAX_LOCATION_CHARS).collect();
        let text = text.replace('\\', "/");
        let (starts, ends) = boundaries(&text);
        let number = |found: Captures| found[1].parse().unwrap_or(u64::MAX);
        let line_at = |end: usize| LINE.captures(&text[end..]).map(number);
        let (mut cited, mut lacks_a_file, mut read_to) = (Vec::new(), false, 0);
        for start in starts.into_iter().take(MAX_WORDS) {
            let ends = &ends[ends.partition_point(|end| *end <= start)..];
            let Some(&word_end) = ends.first().filter(|_| start >= read_to) else {
                continue;
            };
            // A path may hold spaces and brackets, so the longest reading that exists wins.
            let found = ends.iter().take(MAX_WORDS_IN_PATH).rev().find_map(|&end| {
                let (words, line) = (&text[start..end], line_at(end));
                let (located, path) = self.look_up(words, line, words == text.trim())?;
                Some((located, Place { path, line }, end))
            });
            if let Some((located, place, end)) = found {
                cited.push((located, place));
                read_to = end;
                continue;
            }
            let word = &text[start..word_end];
            let is_in_a_glob = text[..start].ends_with(['*', '}']) && word.starts_with(['/', '.']);
            lacks_a_file |= match word.contains('/') {
                true => FILE_NAME.is_match(word.trim_end_matches('.')) && !is_in_a_glob,
                false => FILE_NAME.is_match(word) && line_at(word_end).is_some(),
            };
        }
        // A line named elsewhere in the sentence can only belong to a single file.
        if let [(located @ Located::Found, place)] = &mut cited[..]
            && place.line.is_none()
            && let Some(found) = LINE_IN_PROSE.captures(&text)
        {
            place.line = Some(number(found));
            *located = self
                .at(&place.path, place.line)
                .map_or(*located, |found| found.0);
        }
        let worst = cited.iter().map(|(located, _)| *located).max();
        let worst = worst
            .filter(|_| !lacks_a_file)
            .unwrap_or(Located::NoSuchFile);
        (worst, cited.into_iter().next().map(|(_, place)| place))
    }

    fn look_up(&self, words: &str, line: Option<u64>, is_alone: bool) -> Option<(Located, String)> {
        let words = words.trim_end_matches('.');
        // An ordinary word of a sentence is not a path because a folder has that name.
        if !is_alone && !words.contains('/') && self.root.join(words).is_dir() {
            return None;
        }
        let as_in_a_diff = words.strip_prefix("a/").or(words.strip_prefix("b/"));
        let by_its_end = || {
            let end = FILE_NAME.is_match(words).then(|| format!("/{words}"))?;
            let best = |paths: &[String]| {
                let fitting = paths.iter().filter(|path| path.ends_with(&end));
                let found = fitting
                    .take(MAX_NAMESAKES)
                    .filter_map(|path| self.at(path, line));
                found.min_by_key(|(located, _)| *located)
            };
            best(self.changed).or_else(|| best(self.files()))
        };
        self.at(words, line)
            .or_else(|| self.at(as_in_a_diff?, line))
            .or_else(by_its_end)
    }

    fn at(&self, path: &str, line: Option<u64>) -> Option<(Located, String)> {
        let Ok(real) = dunce::canonicalize(self.root.join(path)) else {
            let deleted = self.changed.iter().find(|changed| *changed == path)?;
            return Some((Located::Deleted, deleted.clone()));
        };
        // The mark must not tell a model what exists outside the workspace.
        let path = self.relative(&real).filter(|path| !path.is_empty())?;
        let located = match line {
            None => Located::Found,
            Some(_) if !real.is_file() => return None,
            Some(line) if has_line(&real, line) => Located::Found,
            Some(_) => Located::NoSuchLine,
        };
        Some((located, path))
    }

    fn relative(&self, path: &Path) -> Option<String> {
        let path = path.strip_prefix(&self.root).ok()?;
        Some(path.to_string_lossy().replace('\\', "/"))
    }

    fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let walk = WalkDir::new(&self.root).min_depth(1).sort_by_file_name();
            walk.into_iter()
                .filter_entry(|entry| !NOT_SOURCE.iter().any(|name| entry.file_name() == *name))
                .flatten()
                .take(MAX_FILES)
                .filter_map(|entry| self.relative(entry.path()))
                .collect()
        })
    }
}

fn has_line(file: &Path, line: u64) -> bool {
    let Ok(file) = File::open(file) else {
        return false;
    };
    let mut reader = BufReader::new(file.take(MAX_SCAN));
    (0..line).all(|_| reader.skip_until(b'\n').is_ok_and(|length| length > 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locations_are_read_as_models_write_them() {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().join("ws");
        std::fs::create_dir_all(root.join("src/[id]")).unwrap();
        for name in [
            "src/a.rs",
            "src/c.rs",
            "src/[id]/page.tsx",
            "my notes (1).md",
            "说明.md",
            "../outside.txt",
        ] {
            std::fs::write(root.join(name), "1\r\n2\r\n3").unwrap();
        }
        let absolute = format!("{}/src/a.rs:2", root.display());
        let cases = [
            ("src/a.rs", Located::Found),
            ("src/a.rs:3", Located::Found),
            ("`src/a.rs:2-9` (fn main)", Located::Found),
            ("fn main in ./src/a.rs#L3", Located::Found),
            ("b/src/a.rs:1:14", Located::Found),
            ("my notes (1).md:2", Located::Found),
            ("src/", Located::Found),
            (&absolute, Located::Found),
            ("src/a.rs:4", Located::NoSuchLine),
            ("`src/a.rs`, line 40", Located::NoSuchLine),
            ("说明.md 第 9 行", Located::NoSuchLine),
            ("说明.md：99999999999999999999999", Located::NoSuchLine),
            ("old.rs:7", Located::Deleted),
            ("src/b.rs:1", Located::NoSuchFile),
            ("somewhere in src I think", Located::NoSuchFile),
            ("../outside.txt:1", Located::NoSuchFile),
            (".", Located::NoSuchFile),
            ("a.rs:3", Located::Found),
            ("**src/a.rs**, e.g. line 2", Located::Found),
            ("[a.rs:2](src/a.rs#L2)", Located::Found),
            ("在src/a.rs的第2行", Located::Found),
            ("src\\a.rs:2", Located::Found),
            ("src/**/*.rs", Located::Found),
            ("src/{a,c}.rs", Located::Found),
            ("src/[id]/page.tsx:2", Located::Found),
            ("a.rs:4", Located::NoSuchLine),
            ("line 99 of src/a.rs.", Located::NoSuchLine),
            ("在src/a.rs的第9行", Located::NoSuchLine),
            ("gone.rs:1", Located::Deleted),
            ("src/[slug]/page.tsx:2", Located::NoSuchFile),
            ("lib/a.rs:1", Located::NoSuchFile),
            ("src/支付.js:3", Located::NoSuchFile),
            ("total()", Located::NoSuchFile),
            ("src/a.rs:1, c.rs:2 and 说明.md:3", Located::Found),
            (
                "src/a.rs:1 (cart.total, as in https://docs.test/a.html)",
                Located::Found,
            ),
            ("src/a.rs:1, the read/write lock, e.g. v1.2", Located::Found),
            ("src/a.rs:1 and src/c.rs:40", Located::NoSuchLine),
            ("src/a.rs:1; src/b.rs.", Located::NoSuchFile),
            ("ghost.rs:9, called from src/a.rs:1", Located::NoSuchFile),
        ];
        let changed = ["old.rs", "src/gone.rs"].map(String::from);
        for (location, expected) in cases {
            assert_eq!(
                Locator::new(&root, &changed).locate(location).0,
                expected,
                "{location}"
            );
        }
    }
}
