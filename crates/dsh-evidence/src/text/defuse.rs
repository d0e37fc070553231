//! Keeping text from acting on whatever shows it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Text that cannot move the cursor, retitle the window or reorder a line.
///
/// Newlines and tabs stay. Other controls become visible: `␛` for escape, `<U+202E>` for a
/// direction override.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            _ if !acts(c) => shown.push(c),
            // Unicode's control pictures are in the order of the controls.
            '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + u32::from(c))),
            _ => shown.push_str(&format!("<U+{:04X}>", u32::from(c))),
        }
    }
    Cow::Owned(shown)
}

/// A program's output without its colour codes.
///
/// ```
/// assert_eq!(dsh_evidence::text::without_colours("\x1b[32m1 passed\x1b[0m"), "1 passed");
/// ```
pub fn without_colours(output: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b(\[[0-9;:]*[mK]|\(B)").expect("a tested pattern"));
    COLOUR.replace_all(output, "")
}

fn acts(c: char) -> bool {
    let reorders = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    reorders || (c.is_control() && c != '\n' && c != '\t')
}

/// One [`terminal`]-safe line of at most `max_chars` characters. Mask the text first.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let spaced = text
        .split_whitespace()
        .flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let start: String = spaced.skip(1).take(max_chars.saturating_add(1)).collect();
    let line = terminal(&start);
    if line.chars().count() <= max_chars {
        return line.into_owned();
    }
    let kept = line.chars().take(max_chars.saturating_sub(1));
    kept.chain(['…']).take(max_chars).collect()
}

/// A cell that a spreadsheet shows and does not evaluate. Quoting is left to the CSV writer.
///
/// ```
/// use dsh_evidence::text::csv_cell;
///
/// assert_eq!(csv_cell("=cmd()"), "'=cmd()");
/// assert_eq!(csv_cell("-1.5"), "-1.5");
/// ```
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let cell = terminal(text);
    let is_formula = (cell.trim_start()).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !cell.parse::<f64>().is_ok_and(f64::is_finite) {
        return Cow::Owned(format!("'{cell}"));
    }
    cell
}

/// [`one_line`] of Markdown that is no markup, link, mention or reference.
/// Entities work inside HTML blocks too.
pub fn markdown_line(text: &str, max_chars: usize) -> String {
    let line = one_line(text, max_chars);
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let opens_list = matches!(c, '-' | '+' | '.' | ')')
            && after.starts_with(' ')
            && before.bytes().all(|byte| byte.is_ascii_digit());
        let opens_math = c == '$' && !after.starts_with(|next: char| next.is_ascii_digit());
        if opens_list || opens_math || "\\`*_[]<>|~&#".contains(c) || (at == 0 && c == '-') {
            escaped += &format!("&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
        // GitHub finds these in the finished text, where only an invisible joiner stops it.
        let is_link =
            (c == ':' && after.starts_with("//")) || (c == 'w' && after.starts_with("ww."));
        if is_link || matches!(c, '@' | '#') {
            escaped += "&#8288;";
        }
    }
    escaped
}
