//! A diff in parts that each fit a packet, so that a reviewer reads all of it.

use std::collections::HashMap;
use std::path::Path;

use dsh_evidence::redact::Redactor;
use dsh_worktree::{ChangeKind, WorkspaceDiff};

use super::unread::{is_media, masks_code};
use crate::outcome::{Unread, UnreadFile};

/// The most of a diff that goes into one packet. The rest of a packet is for what surrounds it.
const PART_BYTES: usize = 30_000;
/// A longer line, as in minified code, is broken.
const LINE_BYTES: usize = 8_000;
const FILE_START: &str = "diff --git ";

/// What a reviewer is shown of a diff, and what not.
#[derive(Debug, Clone, Default)]
pub(crate) struct Parts {
    pub parts: Vec<Part>,
    pub unread: Vec<UnreadFile>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Part {
    pub text: String,
    pub paths: Vec<String>,
}

struct Patch {
    path: String,
    pieces: Vec<String>,
    masks_code: bool,
    /// Git says only that its bytes differ, which it does not of a file that has just moved.
    is_opaque: bool,
}

impl Parts {
    /// Masks `diff` and splits it. If it needs more than `most` parts, its largest files are left out.
    pub fn of(diff: &WorkspaceDiff, folder: &Path, redactor: &Redactor, most: usize) -> Self {
        let mut patches = patches_of(diff, redactor);
        let mut parts = pack(&patches);
        if parts.len() > most {
            patches.sort_by_key(Patch::bytes);
            let counts: Vec<usize> = (1..=patches.len()).collect();
            patches.truncate(counts.partition_point(|&n| pack(&patches[..n]).len() <= most));
            parts = pack(&patches);
        }
        let shown: HashMap<&str, &Patch> = patches.iter().map(|it| (&*it.path, it)).collect();
        let unread = diff.changes.files.iter().filter_map(|file| {
            let path = file.path.to_string();
            let (patch, is_secret) = (shown.get(&*path), diff.secrets.contains(&file.path));
            let is_opaque = file.binary && patch.is_none_or(|it| it.is_opaque);
            // The list of files says all that there is to know of its removal.
            if file.kind == ChangeKind::Deleted && (is_secret || is_opaque) {
                return None;
            }
            let why = if is_secret {
                Unread::Secret
            } else if is_opaque && is_media(&folder.join(&path)) {
                Unread::Media
            } else if is_opaque {
                Unread::Binary
            } else if patch.is_none() || diff.oversized.contains(&file.path) {
                Unread::TooLarge
            } else if patch.is_some_and(|it| it.masks_code) {
                Unread::Masked
            } else {
                return None;
            };
            Some(UnreadFile { path, why })
        });
        Self {
            unread: unread.collect(),
            parts,
        }
    }
}

impl Patch {
    fn bytes(&self) -> usize {
        self.pieces.iter().map(String::len).sum()
    }
}

/// The patch of each file that the text holds whole.
fn patches_of(diff: &WorkspaceDiff, redactor: &Redactor) -> Vec<Patch> {
    let mut texts: Vec<(&str, String)> = Vec::new();
    for line in diff.text.split_inclusive('\n') {
        // A file that became a link has two patches under one heading.
        if line.starts_with(FILE_START) && texts.last().is_none_or(|(start, _)| *start != line) {
            texts.push((line, String::new()));
        }
        if let Some((_, text)) = texts.last_mut() {
            text.push_str(line);
        }
    }
    if diff.truncated {
        texts.pop();
    }
    // Git lists the files and prints their patches in one order.
    let files = diff.changes.files.iter();
    let mut files = files.filter(|file| !diff.secrets.contains(&file.path));
    let patch = |(start, text): (&str, String)| {
        let masked = redactor.mask(&text);
        Patch {
            path: files
                .next()
                .map_or(start.into(), |file| file.path.to_string()),
            masks_code: masked != text && masks_code(&text, redactor),
            is_opaque: text.contains("\nBinary files "),
            pieces: pieces_of(&masked),
        }
    };
    texts.into_iter().map(patch).collect()
}

/// Cuts one file's patch between lines. Each piece says which file and line it goes on with.
fn pieces_of(patch: &str) -> Vec<String> {
    let heading = patch.lines().next().unwrap_or_default();
    let (mut pieces, mut piece) = (Vec::new(), String::new());
    let mut next_line = 1_u64;
    for line in patch.split_inclusive('\n') {
        for run in runs_of(line) {
            if piece.len() + run.len() > PART_BYTES {
                let start =
                    format!("{heading}\n@@ continued, at line {next_line} of the new file @@\n");
                pieces.push(std::mem::replace(&mut piece, start));
            }
            piece.push_str(run);
        }
        match line.strip_prefix("@@ -") {
            Some(ranges) => next_line = new_start(ranges).unwrap_or(next_line),
            None => next_line += u64::from(line.starts_with([' ', '+'])),
        }
    }
    pieces.push(piece);
    pieces
}

/// The `7` of `3,4 +7,5 @@`.
fn new_start(ranges: &str) -> Option<u64> {
    let (_, new) = ranges.split_once('+')?;
    new.split([',', ' ']).next()?.parse().ok()
}

/// Breaks a long line after punctuation, so that a key which is masked later stays in one piece.
fn runs_of(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = line.floor_char_boundary(LINE_BYTES);
        let end = match line[..most].rfind([' ', ',', ';', '"']) {
            Some(at) if most < line.len() => at + 1,
            _ => most,
        };
        let (run, rest) = line.split_at(end);
        line = rest;
        Some(run).filter(|run| !run.is_empty())
    })
}

fn pack(patches: &[Patch]) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for Patch { path, pieces, .. } in patches {
        for piece in pieces {
            match parts.last_mut() {
                Some(part) if part.text.len() + piece.len() <= PART_BYTES => {
                    part.text.push_str(piece);
                    part.paths.push(path.clone());
                }
                _ => parts.push(Part {
                    text: piece.clone(),
                    paths: vec![path.clone()],
                }),
            }
        }
    }
    parts
}
