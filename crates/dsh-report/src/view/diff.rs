//! A unified diff as files of numbered lines.

use serde::Serialize;

use DiffLineKind::{Added, Context, Deleted, Note};

/// Files start folded once this many lines of a run are on show.
const OPEN_LINES: usize = 200;

#[derive(Default, Serialize)]
pub struct File<'a> {
    pub path: &'a str,
    pub added: u64,
    pub deleted: u64,
    protected: bool,
    open: bool,
    pub lines: Vec<DiffLine>,
}

/// One line of a diff.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DiffLine {
    /// What happened to it.
    pub kind: DiffLineKind,
    /// Its number before the change.
    pub old: Option<u64>,
    /// Its number after the change.
    pub new: Option<u64>,
    /// The line, with its leading sign.
    pub text: String,
}

/// The kinds of a [`DiffLine`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DiffLineKind {
    /// It is new.
    Added,
    /// It is gone.
    Deleted,
    /// It is unchanged.
    Context,
    /// It is no line of the file, such as a hunk's header.
    Note,
}

/// Reads a diff in git's form. A hunk's own counts are not trusted, as masking can join lines.
pub fn files<'a>(diff: &'a str, protected: &[String]) -> Vec<File<'a>> {
    let mut files: Vec<File> = Vec::new();
    let mut position = None;
    for text in diff.lines() {
        if let Some(names) = text.strip_prefix("diff --git ") {
            position = None;
            files.push(File {
                path: second_name(names),
                ..File::default()
            });
        } else if let Some(file) = files.last_mut() {
            file.push(text, &mut position);
        }
    }
    let mut shown = 0;
    for file in &mut files {
        file.protected = protected.iter().any(|path| path == file.path);
        file.open = shown + file.lines.len() <= OPEN_LINES;
        shown += if file.open { file.lines.len() } else { 0 };
    }
    files
}

impl File<'_> {
    /// `position` is the next old and new line number, or `None` before the first hunk.
    fn push(&mut self, text: &str, position: &mut Option<[u64; 2]>) {
        let (kind, [old, new]) = match (position.as_mut(), text.as_bytes().first()) {
            _ if text.starts_with("@@ ") => {
                *position = Some(['-', '+'].map(|sign| hunk_start(text, sign)));
                (Note, [None, None])
            }
            (None, _) if is_bookkeeping(text) => return,
            (Some([_, new]), Some(b'+')) => (Added, [None, advance(new)]),
            (Some([old, _]), Some(b'-')) => (Deleted, [advance(old), None]),
            (Some([old, new]), Some(b' ') | None) => (Context, [advance(old), advance(new)]),
            _ => (Note, [None, None]),
        };
        self.added += u64::from(kind == Added);
        self.deleted += u64::from(kind == Deleted);
        self.lines.push(DiffLine {
            kind,
            old,
            new,
            text: text.to_owned(),
        });
    }
}

fn is_bookkeeping(header: &str) -> bool {
    ["index ", "--- ", "+++ "]
        .iter()
        .any(|start| header.starts_with(start))
}

fn advance(number: &mut u64) -> Option<u64> {
    Some(std::mem::replace(number, number.saturating_add(1)))
}

fn hunk_start(header: &str, sign: char) -> u64 {
    let range = header.split(' ').find_map(|word| word.strip_prefix(sign));
    let start = range.and_then(|range| range.split(',').next()?.parse().ok());
    start.unwrap_or(1)
}

/// The new path in `a/OLD b/NEW`. Unless the file was renamed, the two halves are equally long.
fn second_name(names: &str) -> &str {
    let halves = names.split_at_checked(names.len() / 2);
    let same =
        halves.and_then(|(old, new)| new.strip_prefix(" b/").filter(|new| old.ends_with(new)));
    let last = || names.rsplit_once(" b/").or(names.rsplit_once(" \"b/"));
    same.or_else(|| Some(last()?.1.trim_end_matches('"')))
        .unwrap_or(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_numbered_and_content_never_passes_for_a_header() {
        let diff = "diff --git a/a b/c.sql b/a b/c.sql\nindex 1..2\n--- a/x\n+++ b/x\n\
                    @@ -7,2 +9,2 @@ fn main\n kept\n--- comment\n+++ counter\n\\ No newline at end of file\n\
                    diff --git a/old.png b/new name.png\nBinary files differ\n";
        let files = files(diff, &["a b/c.sql".to_owned()]);

        let numbers: Vec<_> = files[0]
            .lines
            .iter()
            .map(|l| (l.kind, l.old, l.new))
            .collect();
        assert_eq!(
            numbers,
            [
                (Note, None, None),
                (Context, Some(7), Some(9)),
                (Deleted, Some(8), None),
                (Added, None, Some(10)),
                (Note, None, None),
            ]
        );
        assert!(files[0].protected);
        assert_eq!(
            (files[1].path, &*files[1].lines[0].text),
            ("new name.png", "Binary files differ")
        );
    }
}
