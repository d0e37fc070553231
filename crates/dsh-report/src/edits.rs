//! Edits from a log as the changes of a run.

use std::collections::BTreeMap;

use similar::TextDiff;

use super::view::diff;
use dsh_evidence::record::{Changes, FileChange};

/// Edits, each a path with its old and new text, as one diff in git's form.
pub fn unified<'a>(edits: impl Iterator<Item = (&'a str, &'a str, &'a str)>) -> String {
    let mut files = BTreeMap::<_, String>::new();
    for (path, old, new) in edits {
        let mut config = TextDiff::configure();
        let diff = config
            .timeout(std::time::Duration::from_secs(1))
            .diff_lines(old, new);
        let hunks = diff.unified_diff().missing_newline_hint(false).to_string();
        files.entry(path).or_default().push_str(&hunks);
    }
    let file = |(path, hunks): (&str, String)| {
        let path = path.replace('\n', " ");
        format!("diff --git a/{path} b/{path}\n{hunks}")
    };
    files.into_iter().map(file).collect()
}

/// Counts what a diff changes.
pub fn changes(diff: String) -> Changes {
    let files = diff::files(&diff, &[]);
    let change = |file: &diff::File| FileChange {
        path: file.path.to_owned(),
        status: "modified".to_owned(),
        added: Some(file.added),
        deleted: Some(file.deleted),
    };
    Changes {
        files: files.len() as u64,
        added: files.iter().map(|file| file.added).sum(),
        deleted: files.iter().map(|file| file.deleted).sum(),
        paths: files.iter().map(change).collect(),
        diff,
        ..Changes::default()
    }
}
