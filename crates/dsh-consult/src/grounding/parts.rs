//! A diff in parts that each fit a packet, so that a reviewer reads all of it.

use std::collections::HashSet;

use dsh_evidence::redact::Redactor;
use dsh_worktree::{FileChange, WorkspaceDiff};

use crate::outcome::{Unread, UnreadFile};

/// The most of a diff that goes into one packet. The rest of a packet is for what surrounds it.
const PART_BYTES: usize = 30_000;
/// A longer line, as in minified code, is broken.
const LINE_BYTES: usize = 8_000;
const FILE_START: &str = "diff --git ";
/// A picture, font or sound that is binary holds nothing for a reviewer to read.
const MEDIA: [&str; 16] = [
    "avif", "bmp", "eot", "gif", "ico", "jpeg", "jpg", "mp3", "mp4", "ogg", "otf", "png", "ttf",
    "webp", "woff", "woff2",
];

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
}

impl Parts {
    /// Masks `diff` and splits it. If it needs more than `most` parts, its largest files are left out.
    pub fn of(diff: &WorkspaceDiff, redactor: &Redactor, most: usize) -> Self {
        let mut patches = patches_of(diff, redactor);
        let mut parts = pack(&patches);
        if parts.len() > most {
            patches.sort_by_key(Patch::bytes);
            let counts: Vec<usize> = (1..=patches.len()).collect();
            patches.truncate(counts.partition_point(|&n| pack(&patches[..n]).len() <= most));
            parts = pack(&patches);
        }
        let shown: HashSet<&str> = patches.iter().map(|patch| &*patch.path).collect();
        let unread = diff.changes.files.iter().filter_map(|file| {
            let path = file.path.to_string();
            let why = if diff.secrets.contains(&file.path) {
                Unread::Secret
            } else if file.binary && is_media(file) {
                Unread::Media
            } else if file.binary {
                Unread::Binary
            } else if !shown.contains(&*path) || diff.oversized.contains(&file.path) {
                Unread::TooLarge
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

fn is_media(file: &FileChange) -> bool {
    let path = file.path.to_string().to_lowercase();
    let ending = path.rsplit('.').next().unwrap_or_default();
    MEDIA.contains(&ending)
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
    let patch = |(start, text): (&str, String)| Patch {
        path: files
            .next()
            .map_or(start.into(), |file| file.path.to_string()),
        pieces: pieces_of(&redactor.mask(&text)),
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
    for Patch { path, pieces } in patches {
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
