//! Private keys between their fences.

use std::sync::LazyLock;

use regex::Regex;

use super::value::is_token;
use super::{Found, PRIVATE_KEY};

const SHORTEST_KEY_LINE: usize = 40;

/// PEM blocks. One that lost its first or last line to a cut is masked as far as it looks like a key.
pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    static FENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
            .expect("a tested pattern")
    });
    // The largest keys in use take 13 KB; fences further apart belong to code about keys.
    const MAX_KEY_LEN: usize = 32 * 1024;
    if !text.contains("PRIVATE KEY") {
        return;
    }
    let mut fences = FENCE.find_iter(text).peekable();
    let mut searched = 0;
    while let Some(fence) = fences.next() {
        let is_begin = |fence: &regex::Match| fence.as_str().starts_with("-----BEGIN");
        let closes = |end: &regex::Match| {
            let between = &text[fence.end()..end.start()];
            !is_begin(end) && between.len() < MAX_KEY_LEN && may_be_one_key(between)
        };
        let range = if !is_begin(&fence) {
            let lines = text[searched..fence.start()].rsplit('\n');
            fence.start() - key_lines_len(lines)..fence.end()
        } else if let Some(end) = fences.next_if(closes) {
            fence.start()..end.end()
        } else {
            let limit = fences.peek().map_or(text.len(), regex::Match::start);
            fence.start()..fence.end() + key_lines_len(text[fence.end()..limit].split('\n'))
        };
        searched = range.end;
        if range.len() > fence.len() {
            found.push(Found::new(range, PRIVATE_KEY));
        }
    }
}

/// Code that parses keys has both fences too, and so may two files of one diff.
fn may_be_one_key(between: &str) -> bool {
    let mut runs = between.split(|c| !is_base64(c));
    let has_key = runs.any(|run| run.len() >= SHORTEST_KEY_LINE || is_token(run));
    let has_code = between.contains(['(', '{', ';', '"', '\'']);
    (has_key || !has_code) && !between.contains("\ndiff --git ")
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=\\".contains(c)
}

/// The length of the key's lines next to a fence, or 0. The first is the rest of the fence's line.
fn key_lines_len<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
    let mut len = 0;
    let mut walked = 0;
    let mut short_lines = 0;
    for line in lines {
        walked += line.len() + 1;
        let longest = line.split(|c| !is_base64(c)).map(str::len).max();
        if longest >= Some(SHORTEST_KEY_LINE) {
            len = walked - 1;
            short_lines = 0;
        } else if len > 0 && !line.trim().is_empty() && line.trim().chars().all(is_base64) {
            return walked - 1;
        } else {
            // An encrypted key has two header lines and a blank one before its body.
            short_lines += 1;
            if len > 0 || short_lines > 4 {
                break;
            }
        }
    }
    len
}
