//! Secrets that can be told by the name they are given, in shell, `.env`, JSON, YAML and code.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::names::{holds_credential, is_upper_case, words};
use super::{Found, NAMED_CREDENTIAL};

/// Every name that can hold a credential contains one of these.
static KEYWORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build("key token secret pass pwd _pat auth credential cookie".split(' '))
        .expect("the keywords are few and short")
});

/// Bare words that follow a credential's name in code and schemas.
const KEYWORDS_OF_CODE: &str = "string secretstr secretstring undefined required optional \
    boolean number object unknown nothing include same-origin disabled enabled";

/// How a name and its value are joined.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// `NAME=value`, or a flag and its argument.
    Tight,
    /// `name = value`
    Spaced,
    /// `name: value`
    Colon,
    /// `name == "value"`, where only a quoted value can be a secret.
    Comparison,
}

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    // Nothing before this is read again, which keeps the time linear.
    let mut read = 0;
    for keyword in KEYWORDS.find_iter(text) {
        if keyword.start() < read {
            continue;
        }
        let start = read + text[read..keyword.start()].trim_end_matches(in_name).len();
        read = text.len() - text[keyword.end()..].trim_start_matches(in_name).len();
        let start = name_start(text, start, keyword.start());
        let name = &text[start..read];
        let Some((joint, rest)) = joint(name, &text[read..])
            .or_else(|| variable_joint(&text[..start], name, &text[read..]))
        else {
            continue;
        };
        if !holds_credential(name) {
            continue;
        }
        let (range, is_secret) = value(name, joint, text, text.len() - rest.len());
        if is_secret {
            read = range.end;
            let kind = NAMED_CREDENTIAL;
            found.push(Found { range, kind });
        } else if range.len() > MAX_REREAD {
            read = range.end;
        }
    }
}

/// A value that is no secret may hold one, as in `token=login(password=…)`, so short ones are read again.
const MAX_REREAD: usize = 200;

/// Corrects where a name begins: after the `n` of an escaped newline, or at the "API" of "API key".
fn name_start(text: &str, start: usize, keyword: usize) -> usize {
    let before = &text[..start];
    let word_before = before.get(start.saturating_sub(4)..).unwrap_or_default();
    if before.ends_with('\\') && text[start..keyword].starts_with(['n', 'r', 't']) {
        start + 1
    } else if start == keyword && word_before.eq_ignore_ascii_case("api ") {
        start - word_before.len()
    } else {
        start
    }
}

/// Reads the ways to set a variable without a sign: `ENV NAME value`, and `name: NAME` above `value: …`.
fn variable_joint<'t>(before: &str, name: &str, after: &'t str) -> Option<(Joint, &'t str)> {
    const SETTERS: [&str; 6] = [
        "ENV ", "setenv ", "setx ", "set -x ", "set -gx ", "set -Ux ",
    ];
    if !is_upper_case(name) {
        return None;
    }
    if SETTERS.iter().any(|setter| before.ends_with(setter)) {
        return Some((Joint::Tight, after.strip_prefix(' ')?));
    }
    // Between the two: quotes, a line end that may be escaped, a diff's mark and indentation.
    let next = after.trim_start_matches(|c: char| c.is_whitespace() || "\"',\\nr+-".contains(c));
    joint(name, next.strip_prefix("value")?).filter(|(joint, _)| *joint == Joint::Colon)
}

/// Reads what joins a name to its value, and returns the text after it.
fn joint<'t>(name: &str, after_name: &'t str) -> Option<(Joint, &'t str)> {
    let closed = after_name.trim_start_matches(['\\', '"', '\'', ']']);
    let rest = closed.trim_start_matches([' ', '\t']);
    let spaced = rest.len() < closed.len();
    let (joint, rest) = if let Some(rest) = rest.strip_prefix("==") {
        (Joint::Comparison, rest.trim_start_matches('='))
    } else if let Some(rest) = rest.strip_prefix(":=").or(rest.strip_prefix("=>")) {
        (Joint::Spaced, rest)
    } else if let Some(rest) = rest.strip_prefix('=') {
        // In `KEY= command` the value is empty.
        if !spaced && !rest.starts_with([' ', '\t']) {
            return Some((Joint::Tight, rest));
        }
        (
            if spaced {
                Joint::Spaced
            } else {
                Joint::Comparison
            },
            rest,
        )
    } else if let Some(rest) = rest.strip_prefix(':').filter(|r| !r.starts_with(':')) {
        after_type(rest).map_or((Joint::Colon, after_block_mark(rest)), |r| {
            (Joint::Spaced, r)
        })
    } else if name.starts_with("--") && spaced && !rest.starts_with('-') {
        (Joint::Colon, rest)
    } else {
        return None;
    };
    Some((joint, rest.trim_start_matches([' ', '\t'])))
}

/// Skips the type in `api_key: &str = "…"`.
fn after_type(text: &str) -> Option<&str> {
    let in_type = |c: char| c.is_ascii_alphabetic() || "&<>[]|?".contains(c);
    text.trim_start_matches(' ')
        .trim_start_matches(in_type)
        .strip_prefix(" = ")
}

/// Skips the `|` or `>` with which YAML puts a value on the next line.
fn after_block_mark(text: &str) -> &str {
    text.trim_start_matches(' ')
        .strip_prefix(['|', '>'])
        .map(|rest| rest.trim_start_matches(['-', '+', '\r']))
        .and_then(|rest| rest.strip_prefix('\n'))
        .unwrap_or(text)
}

/// The place of the value that begins at `start`, and whether it is a secret.
fn value(name: &str, joint: Joint, text: &str, mut start: usize) -> (Range<usize>, bool) {
    // Tool arguments are JSON, which escapes a quote once more than the command did.
    let quote = [r#"\\\""#, r#"\""#, "\"", "'", "`"]
        .into_iter()
        .find(|quote| text[start..].starts_with(quote));
    if let Some(quote) = quote {
        start += quote.len();
        let range = start..start + quoted_len(&text[start..], quote);
        let value = &text[range.clone()];
        // The "value" of `print("token=" + token + "!")` lies between two strings.
        let is_code = value.starts_with([' ', ',', ')', '+', ';']) && !is_base64(value);
        return (range, !is_code && is_literal(name, value));
    }
    let scheme = ["Basic ", "Bearer ", "Token ", "token "]
        .into_iter()
        .find(|scheme| text[start..].starts_with(scheme));
    start += scheme.map_or(0, str::len);
    let is_variable = joint == Joint::Tight && is_upper_case(name);
    let run = &text[start..start + bare_len(&text[start..], joint == Joint::Tight && !is_variable)];
    let value = run.trim_end_matches([',', ';', ')', '}']);
    let after = &text[start + value.len()..];
    let is_secret = joint != Joint::Comparison
        && is_literal(name, value)
        && !is_expression(run, is_variable)
        && (is_variable || !is_identifier(name, joint, value, after));
    let end = start + if is_secret { value.len() } else { run.len() };
    (start..end, is_secret)
}

fn is_base64(value: &str) -> bool {
    let in_alphabet = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    value.len() >= 20 && value.chars().all(in_alphabet) && value.contains(char::is_numeric)
}

/// Up to the closing quote, or the end of the line.
fn quoted_len(text: &str, quote: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() && bytes[at] != b'\n' && !bytes[at..].starts_with(quote.as_bytes()) {
        let escapes = bytes[at] == b'\\' && bytes.get(at + 1).is_some_and(u8::is_ascii_graphic);
        at += if escapes { 2 } else { 1 };
    }
    at
}

/// Up to a space, a quote, an escaped line end or, in a query, the next parameter.
fn bare_len(text: &str, in_query: bool) -> usize {
    let ends = |(at, c): &(usize, char)| match c {
        '"' | '\'' | '`' | '，' | '。' => true,
        '\\' => text[at + 1..].starts_with(['n', 'r', '"']),
        '&' | ';' if in_query => text[at + 1..]
            .trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_')
            .starts_with('='),
        _ => c.is_whitespace() || c.is_control(),
    };
    let end = text.char_indices().find(ends);
    end.map_or(text.len(), |(at, _)| at)
}

/// Whether a value is long enough to be a secret, and is the secret itself.
pub(super) fn is_literal(name: &str, value: &str) -> bool {
    let is_password = name.to_ascii_lowercase().contains("pass");
    value.len() >= if is_password { 6 } else { 8 }
        && !is_placeholder(value)
        && !is_path(value)
        && !KEYWORDS_OF_CODE
            .split(' ')
            .any(|word| value.eq_ignore_ascii_case(word))
}

/// Whether a value only stands for a secret: `$KEY`, `{{ key }}`, `<your key>`, `********`.
pub(super) fn is_placeholder(value: &str) -> bool {
    let value = ["Bearer ", "Basic "]
        .into_iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let is_variable = |name: &str| {
        let plain = |c: char| c.is_ascii_alphabetic() || "_:>-.".contains(c);
        name.chars()
            .all(|c| plain(c) || (c.is_ascii_digit() && is_upper_case(name)))
    };
    let wrapped = |open, close| value.starts_with(open) && value.ends_with(close);
    ["${", "$(", "{{", "#{", "%("]
        .iter()
        .any(|open| value.starts_with(open))
        || value.strip_prefix('$').is_some_and(is_variable)
        || wrapped('<', '>')
        || wrapped('{', '}')
        || wrapped('%', '%')
        || value == "[REDACTED]"
        || value.chars().all(|c| "*xX.•".contains(c))
}

/// Whether a value names a file. A base64 key can begin with a slash too.
pub(super) fn is_path(value: &str) -> bool {
    let is_folder = |(folder, _): (&str, &str)| {
        folder == "Users" || (folder.len() > 2 && folder.bytes().all(|b| b.is_ascii_lowercase()))
    };
    ["./", "../", "~/"].iter().any(|dir| value.starts_with(dir))
        || value.get(1..3) == Some(":\\")
        || (value.strip_prefix('/'))
            .and_then(|rest| rest.split_once('/'))
            .is_some_and(is_folder)
}

/// Whether an unquoted value is code: `input()`, `env["KEY"]`, `config.api_key`, `Option<String>`.
fn is_expression(run: &str, is_variable: bool) -> bool {
    let in_path = |c: char| c.is_ascii_alphanumeric() || "_.:?!$".contains(c);
    let body = run.trim_start_matches(['&', '*', '!', '@']);
    let rest = body.trim_start_matches(in_path);
    let path = &body[..body.len() - rest.len()];
    // Names have a digit or two, as in `b64decode`; keys have many.
    let is_named = path.bytes().filter(u8::is_ascii_digit).count() <= 3
        && !path.starts_with(|c: char| c.is_ascii_digit());
    let is_call = rest.starts_with(['(', '[', '<', '{']);
    let is_member = path.trim_end_matches('.').contains('.') || path.contains("::");
    if is_variable {
        return is_named && is_call && run.ends_with(['(', '[', ')', ']', ',']);
    }
    is_named && (is_call || (is_member && rest.chars().all(|c| ",;)}]".contains(c))))
}

/// Whether a bare word is a variable or prose, by what is around it.
fn is_identifier(name: &str, joint: Joint, value: &str, after: &str) -> bool {
    let word = value.trim_start_matches(['&', '*']);
    if !word.chars().all(|c| c.is_alphabetic() || c == '_') || word.len() > 32 {
        return false;
    }
    let parts = words(word);
    // Random letters change case far more often than words do.
    if parts.len() > 2 && word.len() < parts.len() * 3 {
        return false;
    }
    let next = after.trim_start_matches(' ');
    let is_prose = next.len() < after.len() && next.starts_with(char::is_alphabetic);
    next.starts_with([',', ')', '}', '|', '?'])
        || parts == words(name)
        || match joint {
            Joint::Spaced => parts.len() > 1 || is_prose || next.starts_with(';'),
            Joint::Colon => (is_prose && !name.starts_with("--")) || next.starts_with(';'),
            Joint::Tight | Joint::Comparison => false,
        }
}
