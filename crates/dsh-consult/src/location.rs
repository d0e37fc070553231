//! Checking that the place a finding cites exists.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Lines are counted in this many bytes of a file at most.
const MAX_SCAN: u64 = 64 << 20;
/// A location is read up to this many characters.
const MAX_LOCATION_CHARS: usize = 1_000;
/// With these, the look-ups for one location stay few.
const MAX_WORDS: usize = 64;
const MAX_WORDS_IN_PATH: usize = 16;

/// Whether a finding's location exists in the workspace, from best to worst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Located {
    /// The file is there, and so is the line if one was given.
    Found,
    /// The change under review deletes that file.
    Deleted,
    /// The file is shorter than that.
    NoSuchLine,
    /// The location names no file, or one that the workspace lacks.
    NoSuchFile,
}

/// A file of the workspace, with the first line cited in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub path: String,
    pub line: Option<u64>,
}

/// What follows a path: `:12`, `:12-20`, `#L12`, `(12,5)`, `, line 12`, `第 12 行`.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^[`'\x22]?\s*(?:[:：]\s*L?|#L?|\(?L|\(|[,:(]?\s*lines?\s+|第\s*)([0-9]+)")
        .expect("the pattern is valid")
});

fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || ":：#,，;；()（）[]`'\"第".contains(c)
}

/// A word that can only mean a file: `src/a.rs` anywhere, or `a.rs` before a line.
static FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?<folder>/?(?:[\w.-]+/)+)|)[\w.-]+\.[A-Za-z]\w*$")
        .expect("the pattern is valid")
});

/// Checks every file that `location` names, and returns the first that is there.
/// `changed` lists the paths of the diff.
pub(crate) fn locate(root: &Path, changed: &[String], location: &str) -> (Located, Option<Place>) {
    let Ok(root) = dunce::canonicalize(root) else {
        return (Located::NoSuchFile, None);
    };
    let text: String = location.chars().take(MAX_LOCATION_CHARS).collect();
    let delimiters = || text.char_indices().filter(|(_, c)| is_delimiter(*c));
    let starts = [0]
        .into_iter()
        .chain(delimiters().map(|(at, c)| at + c.len_utf8()));
    let ends: Vec<usize> = delimiters().map(|(at, _)| at).chain([text.len()]).collect();
    let line_at = |end: usize| {
        LINE.captures(&text[end..])
            .map(|c| c[1].parse().unwrap_or(u64::MAX))
    };
    let (mut first, mut worst, mut read_to) = (None::<Place>, None, 0);
    for start in starts.take(MAX_WORDS) {
        let ends = &ends[ends.partition_point(|end| *end <= start)..];
        let Some(&word_end) = ends.first().filter(|_| start >= read_to) else {
            continue;
        };
        // A path may hold spaces and brackets, so the longest reading that exists wins.
        let found = ends.iter().take(MAX_WORDS_IN_PATH).rev().find_map(|&end| {
            let (cited, line) = (&text[start..end], line_at(end));
            // An ordinary word of a sentence is not a path because a folder has that name.
            let may_be_folder = cited.contains('/') || cited == text.trim();
            // `src/a.rs:3 and b.rs:9` means two files of one folder.
            let beside_first = || {
                let (folder, _) = first.as_ref()?.path.rsplit_once('/')?;
                look_up(&root, changed, &format!("{folder}/{cited}"), line, false)
            };
            let (located, path) =
                look_up(&root, changed, cited, line, may_be_folder).or_else(beside_first)?;
            Some((located, Place { path, line }, end))
        });
        let is_file_name = || {
            FILE.captures(text[start..word_end].trim_end_matches('.'))
                .is_some_and(|name| name.name("folder").is_some() || line_at(word_end).is_some())
        };
        let located = match found {
            Some((located, place, end)) => {
                first.get_or_insert(place);
                read_to = end;
                located
            }
            None if is_file_name() => Located::NoSuchFile,
            None => continue,
        };
        worst = worst.max(Some(located));
    }
    (worst.unwrap_or(Located::NoSuchFile), first)
}

fn look_up(
    root: &Path,
    changed: &[String],
    cited: &str,
    line: Option<u64>,
    may_be_folder: bool,
) -> Option<(Located, String)> {
    let as_in_a_diff = cited
        .strip_prefix("a/")
        .or_else(|| cited.strip_prefix("b/"));
    [cited].into_iter().chain(as_in_a_diff).find_map(|cited| {
        let Ok(real) = dunce::canonicalize(root.join(cited)) else {
            return changed
                .iter()
                .find(|p| *p == cited)
                .map(|p| (Located::Deleted, p.clone()));
        };
        // The mark must not tell a model what exists outside the workspace.
        let path = real
            .strip_prefix(root)
            .ok()?
            .to_string_lossy()
            .replace('\\', "/");
        let located = match line {
            _ if path.is_empty() => return None,
            None if real.is_file() || may_be_folder => Located::Found,
            Some(line) if real.is_file() && has_line(&real, line) => Located::Found,
            Some(_) if real.is_file() => Located::NoSuchLine,
            _ => return None,
        };
        Some((located, path))
    })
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
        std::fs::create_dir_all(root.join("src")).unwrap();
        for name in [
            "src/a.rs",
            "src/c.rs",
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
        for (location, expected) in cases {
            assert_eq!(
                locate(&root, &["old.rs".into()], location).0,
                expected,
                "{location}"
            );
        }
    }
}
