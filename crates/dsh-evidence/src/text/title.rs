//! One line that stands for a prompt. Half a secret matches no rule, so the whole prompt is masked first.

use super::one_line;
use crate::redact::{Redactor, Uncoloured, marker_places};

/// A secret that begins in a title ends well within this much of its prompt.
const MAX_SOURCE_LEN: usize = 16 << 10;

/// The first line of a text in at most `max_chars`, masked by every rule. Home folders stay.
///
/// ```
/// use dsh_evidence::{redact::Redactor, text};
///
/// let prompt = "Use postgres://app:Fak3Pw99@db/shop\nand hurry";
/// assert_eq!(text::title(&Redactor::exact(), prompt, 24), "Use postgres://[REDACTE…");
/// ```
pub fn title(redactor: &Redactor, text: &str, max_chars: usize) -> String {
    let masked = masked(redactor, text);
    one_line(masked.trim().lines().next().unwrap_or_default(), max_chars)
}

/// A text for the user's history: as it was written, but with `…` for each secret.
///
/// ```
/// use dsh_evidence::{redact::Redactor, text};
///
/// let subject = text::for_commit(&Redactor::new(), "Use postgres://app:Fak3Pw99@db in /home/ada");
/// assert_eq!(subject, "Use postgres://…@db in /home/ada");
/// ```
pub fn for_commit(redactor: &Redactor, text: &str) -> String {
    let masked = masked(redactor, text);
    let mut plain = String::new();
    let mut copied = 0;
    for marker in marker_places(&masked) {
        plain.push_str(&masked[copied..marker.start]);
        plain.push('…');
        copied = marker.end;
    }
    plain + &masked[copied..]
}

/// Masks a title that was cut from `prompt` without a look at its secrets, as DSH's are.
///
/// ```
/// use dsh_evidence::{redact::Redactor, text};
///
/// let prompt = "Use  postgres://app:Fak3Pw99@db/shop";
/// let title = text::given_title(&Redactor::exact(), "Use postgres://app:Fak3P", prompt);
/// assert_eq!(title, "Use postgres://[REDACTED:credential_url]");
/// ```
pub fn given_title(redactor: &Redactor, title: &str, prompt: &str) -> String {
    let prompt = &prompt[..prompt.floor_char_boundary(MAX_SOURCE_LEN)];
    let knowing = redactor.clone().without_homes().with_secrets_in(prompt);
    let start = squeezed(title.trim_end_matches('…').trim_end_matches("..."));
    let masked = squeezed(&knowing.mask(prompt));
    if masked.starts_with(&start) {
        return redactor.mask(title).into_owned();
    }
    let shown = if squeezed(prompt).starts_with(&start) {
        let cut = masked.floor_char_boundary(start.len());
        let split = marker_places(&masked).find(|marker| marker.contains(&cut));
        masked[..split.map_or(cut, |marker| marker.end)].to_owned()
    } else {
        // A model or the user wrote it, and it may still end in half a value.
        let masked = knowing.mask(title);
        match knowing.cut_value_start(&masked) {
            Some(start) => format!("{}…", &masked[..start]),
            None => masked.into_owned(),
        }
    };
    redactor.mask(&shown).into_owned()
}

fn masked(redactor: &Redactor, text: &str) -> String {
    redactor.clone().without_homes().mask_with_repeats(text)
}

/// A text as a title has it: without colour and control characters, and with single spaces.
fn squeezed(text: &str) -> String {
    let plain = Uncoloured::of(text);
    let text = plain.as_ref().map_or(text, |plain| &plain.text);
    let is_unseen = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    let words = text
        .split_whitespace()
        .map(|word| word.replace(is_unseen, ""));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
