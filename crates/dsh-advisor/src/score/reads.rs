//! Which lines of which files the agent has been shown.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::action::Action;
use super::fingerprint::{self, Hash};
use super::wording::is_wrapping;

/// The most lines that are remembered. After that, every line is new again.
const CAPACITY: usize = 8_192;
/// A harness adds lines of its own only this near to the ends of an output.
const EDGE_LINES: usize = 5;
/// No line of a file equals this.
const PAST_THE_END: &str = "\n";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Reads {
    /// Hashes of a file and one of its lines.
    seen: HashSet<u32>,
    /// Those that were shown again since the last news.
    reshown: HashSet<u32>,
    /// The highest line number shown of each file. It tells pages apart whose lines are all alike.
    furthest: HashMap<u64, u32>,
}

/// What a read told the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Novelty {
    /// A line that it had not seen.
    New,
    /// Only lines that it had seen. A closer look, or a second pass, is ordinary work.
    Seen,
    /// The same, and it has just read them again already.
    SeenAgain,
}

impl Reads {
    /// Takes the output of a read that succeeded. One that shows no line tells nothing, unless it
    /// asked for lines past the end: all such pages are one.
    pub fn add(&mut self, action: &Action, output: &str) -> Option<Novelty> {
        let file = action.shape.targets;
        let output = fingerprint::without(output, &action.echoes);
        let (lines, last) = match content(&output, action.first_line) {
            (lines, _) if lines.is_empty() && action.first_line.is_some() => {
                (vec![PAST_THE_END], 0)
            }
            shown => shown,
        };
        let keys = lines.iter().map(|line| Hash(file).text(line).0 as u32);
        let keys: HashSet<u32> = keys.take(CAPACITY).collect();
        if keys.is_empty() {
            return None;
        }
        let has_new_text = !keys.is_subset(&self.seen);
        if has_new_text && self.seen.len() + keys.len() > CAPACITY {
            *self = Self::default();
        }
        let furthest = self.furthest.entry(file).or_default();
        let goes_further = last > *furthest;
        *furthest = last.max(*furthest);
        if has_new_text || goes_further {
            self.seen.extend(keys);
            return Some(Novelty::New);
        }
        // Neighbouring pages share their margins, and lines such as a closing brace.
        let overlaps = 3 * keys.intersection(&self.reshown).count() > 2 * keys.len();
        self.reshown.extend(keys);
        Some(if overlaps {
            Novelty::SeenAgain
        } else {
            Novelty::Seen
        })
    }

    pub fn note_news(&mut self) {
        self.reshown.clear();
    }
}

/// The file's own lines in an output, and the number of the last.
fn content(output: &str, first_line: Option<u32>) -> (Vec<&str>, u32) {
    let lines: Vec<&str> = output.lines().collect();
    let numbered: Vec<(u32, &str)> = lines.iter().filter_map(|line| numbered(line)).collect();
    let counts_up = numbered.windows(2).all(|pair| pair[0].0 < pair[1].0);
    let is_listing = counts_up && lines.len() - numbered.len() <= 2 * EDGE_LINES;
    if let Some(&(last, _)) = numbered.last().filter(|_| is_listing) {
        let texts = numbered.into_iter().map(|(_, text)| text.trim());
        return (texts.collect(), last);
    }
    let is_own = |(at, line): &(usize, &&str)| {
        let is_at_an_end = *at < EDGE_LINES || at + EDGE_LINES >= lines.len();
        !(is_at_an_end && is_wrapping(line.trim()))
    };
    let own = lines.iter().enumerate().filter(is_own);
    let own: Vec<&str> = own.map(|(_, line)| line.trim()).collect();
    let before = first_line.unwrap_or(1).saturating_sub(1);
    let last = before.saturating_add(own.len() as u32);
    (own, last)
}

/// `12: text`, `    12\ttext`, `12→text`, `12| text` or `Line 12:text`.
fn numbered(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_ascii_start();
    let line = line.strip_prefix("Line ").unwrap_or(line);
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let text = rest.strip_prefix([':', '\t', '→', '|'])?;
    Some((digits.parse().ok()?, text))
}

/// Where a command begins to print a file: `sed -n 40,80p`, `tail -n +40`, `awk 'NR>=40'`, or a
/// script's `[40:80]`, `slice(40, 80)` or `40..80`.
pub(super) fn first_line_of(words: &[String]) -> Option<u32> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\[([0-9]+):|slice\(([0-9]+)|([0-9]+) ?\.\. ?[0-9]").expect("a tested pattern")
    });
    words.iter().find_map(|word| {
        if let Some(range) = RANGE.captures(word) {
            return range.extract::<1>().1[0].parse().ok();
        }
        let start = match word.split_once(',') {
            Some((start, _)) if word.ends_with(['p', 'q']) => start,
            _ => word.strip_prefix('+').or(word.strip_prefix("NR"))?,
        };
        let start = start.trim_start_matches([' ', '>', '=']);
        let digits = start.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok()
    })
}
