//! Masking, then cutting. Limits are in bytes and include the mark of the cut.

use std::borrow::Cow;

use crate::redact::Redactor;

const ELLIPSIS: &str = "…";

/// A line that another reader cut is dropped up to this length, which holds any token.
const MAX_CUT_LINE: usize = 4096;

/// The start of a text, masked, in at most `max` bytes.
///
/// ```
/// use dsh_evidence::{redact::Redactor, text};
///
/// let redactor = Redactor::exact().with_values(["swordfish-1234"]);
/// assert_eq!(text::head(&redactor, "key swordfish-1234", 12), "key [REDA…");
/// ```
pub fn head(redactor: &Redactor, text: &str, max: usize) -> String {
    cut(redactor, text, max, |text| {
        match max.checked_sub(ELLIPSIS.len()) {
            Some(room) => format!("{}{ELLIPSIS}", first(text, room)),
            None => String::new(),
        }
    })
}

/// The end of a text, masked, in at most `max` bytes.
pub fn tail(redactor: &Redactor, text: &str, max: usize) -> String {
    cut(redactor, text, max, |text| unmasked_tail(text, max))
}

/// The start and end of a text, masked, in at most `max` bytes, with a line that says what is left out.
pub fn ends(redactor: &Redactor, text: &str, max: usize) -> String {
    cut(redactor, text, max, |text| unmasked_ends(text, max))
}

/// [`tail`] for a candidate's prompt, which must keep the user's words. Not for text that is shown.
pub fn unmasked_tail(text: &str, max: usize) -> String {
    match max.checked_sub(ELLIPSIS.len()) {
        _ if text.len() <= max => text.to_owned(),
        Some(room) => format!("{ELLIPSIS}{}", last(text, room)),
        None => String::new(),
    }
}

/// [`ends`] for a candidate's prompt, which must keep the user's words. Not for text that is shown.
pub fn unmasked_ends(text: &str, max: usize) -> String {
    let room = max.checked_sub(gap(text.len() as u64).len());
    let Some(room) = room.filter(|_| text.len() > max) else {
        return first(text, max).to_owned();
    };
    let (start, end) = (first(text, room / 2), last(text, room - room / 2));
    let omitted = text.len() - start.len() - end.len();
    format!("{start}{}{end}", gap(omitted as u64))
}

/// Masks and joins the two ends that a bounded reader kept of a longer output.
///
/// Half a secret matches no rule, so the cut line on each side of the gap is
/// dropped. With `omitted` at 0 the two are simply one text.
pub fn join_cut(redactor: &Redactor, head: &str, omitted: u64, tail: &str) -> String {
    if omitted == 0 {
        return redactor.mask(&[head, tail].concat()).into_owned();
    }
    let redactor = redactor.clone().with_rules();
    let (head, tail) = (redactor.mask(head), redactor.mask(tail));
    // A known value can span lines. The reader may also have cut a character.
    let whole = head.trim_end_matches(char::REPLACEMENT_CHARACTER);
    let start = without_last_line(whole).min(whole.len() - redactor.begun_value_len(whole));
    let whole = tail.trim_start_matches(char::REPLACEMENT_CHARACTER);
    let end = &whole[first_line_len(whole).max(redactor.ended_value_len(whole))..];
    let dropped = head.len() - start + tail.len() - end.len();
    let gap = gap(omitted.saturating_add(dropped as u64));
    let joined = format!("{}{gap}{end}", &head[..start]);
    joined.trim_start_matches('\n').to_owned()
}

/// Masks, and shortens what is still too long. Such text gets the pattern rules
/// even from an exact redactor: a later report could not recognise half a key.
fn cut(redactor: &Redactor, text: &str, max: usize, shorten: impl Fn(&str) -> String) -> String {
    let mut masked = Cow::Borrowed(text);
    if text.len() <= max {
        masked = redactor.mask(text);
    }
    if masked.len() > max {
        masked = redactor.mask_with_repeats(text).into();
    }
    if masked.len() > max {
        return shorten(&masked);
    }
    masked.into_owned()
}

fn gap(omitted: u64) -> String {
    format!("\n… {omitted} bytes omitted …\n")
}

fn first(text: &str, len: usize) -> &str {
    &text[..text.floor_char_boundary(len)]
}

fn last(text: &str, len: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(len))..]
}

/// The length of a text without its unfinished last line.
fn without_last_line(text: &str) -> usize {
    let end = last(text, MAX_CUT_LINE);
    let kept = end.rfind('\n').or_else(|| end.rfind(' ')).unwrap_or(0);
    text.len() - end.len() + kept
}

/// The length of a text's first line, whose start is missing.
fn first_line_len(text: &str) -> usize {
    let start = first(text, MAX_CUT_LINE);
    let separator = start.find('\n').or_else(|| start.find(' '));
    separator.map_or(start.len(), |at| at + 1)
}
