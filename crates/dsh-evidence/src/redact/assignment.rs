//! Secrets that can be told by the name they are given, in shell, `.env`, JSON, YAML and code.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::names::{
    CHINESE_KEYS, FOREIGN_PASSWORDS, holds_credential, is_upper_case, may_hold_credential,
    mentions_credential, words,
};
use super::value::{is_literal, is_password_like, is_token, is_words, listed};
use super::{Found, NAMED_CREDENTIAL, nearby};

/// Every name that can hold a credential contains one of these.
static KEYWORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let english =
        "key token secret pass pasw psw pssw pw _pat auth cred cookie psk _salt pin kennwort \
        wachtwoord contrasena senha"
            .split(' ');
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(english.chain(FOREIGN_PASSWORDS).chain(CHINESE_KEYS))
        .expect("the keywords are few and short")
});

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
    /// `define("NAME", "value")` or `setName("value")`, whose quoted value is often another name.
    Argument,
    /// `<name>value</name>`
    Element,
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
        let (before, after) = (&text[..start], &text[read..]);
        let is_sure = holds_credential(name);
        let is_named = is_sure || may_hold_credential(name);
        let is_test_result = name == "PASS" && before.ends_with("--- ");
        let is_selector = before.ends_with("[type=\"") && after.starts_with("\"]:");
        if is_test_result || is_selector || !(is_named || mentions_credential(name)) {
            continue;
        }
        let nearby = nearby::password_after(text, read, is_sure)
            .or_else(|| nearby::password_below(text, name, read));
        let nearby = nearby.map(|range| Found::new(range, NAMED_CREDENTIAL));
        let Some((joint, rest)) = joint(name, after)
            .or_else(|| variable_joint(before, name, after))
            .or_else(|| markup_joint(before, after))
            .or_else(|| argument_joint(before, after))
            .filter(|_| is_named)
        else {
            found.extend(nearby);
            continue;
        };
        let (range, is_secret) = value(name, joint, text, before, text.len() - rest.len());
        // In a connection string, `Pwd` is never a folder.
        let is_sure = is_sure || (before.ends_with(';') && joint == Joint::Tight);
        if is_secret && (is_sure || is_telling(&text[range.clone()])) {
            read = range.end;
            found.push(Found::new(range, NAMED_CREDENTIAL));
            continue;
        }
        found.extend(nearby);
        if range.len() > MAX_REREAD {
            read = range.end;
        }
    }
}

/// Whether a string of decoded data is a secret by the key that it stands under.
pub(super) fn is_secret_field(key: &str, value: &str) -> bool {
    let is_named = holds_credential(key) || (may_hold_credential(key) && is_telling(value));
    // A map of files has their paths as keys.
    is_named && !key.contains('/') && is_literal(key, value) && !is_label(key, value)
}

/// Whether a value is a secret by its own look, where its name or joint leaves a doubt.
fn is_telling(value: &str) -> bool {
    let is_base64 = value.len().is_multiple_of(4) && value.ends_with('=');
    is_password_like(value) || is_token(value) || is_base64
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
    // `npm config set NAME value`, `aws configure set NAME value`.
    if before.ends_with(" set ") || (before.ends_with("/:") && name.starts_with('_')) {
        let value = after.strip_prefix(' ').filter(|rest| {
            rest.split([' ', '\n', '"', '\\'])
                .next()
                .is_some_and(is_telling)
        });
        if let Some(value) = value {
            return Some((Joint::Tight, value));
        }
    }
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

/// Reads `<name>`, `key="name" value=`, `name="name">` and `<key>name</key><string>`.
fn markup_joint<'t>(before: &str, after: &'t str) -> Option<(Joint, &'t str)> {
    let closed = after.trim_start_matches(['\\', '"', '\'']);
    if closed.len() < after.len() {
        if let Some(rest) = closed.trim_start().strip_prefix("value=") {
            return Some((Joint::Comparison, rest));
        }
        // Terraform's `variable "name" { default = `.
        if let Some(block) = closed.strip_prefix(" {") {
            let block = block.trim_start_matches(|c: char| c.is_whitespace() || c == '+');
            return joint("", block.strip_prefix("default")?);
        }
        return Some((Joint::Element, closed.strip_prefix('>')?));
    }
    if let Some(rest) = after
        .strip_prefix("</key>")
        .or(after.strip_prefix("</name>"))
    {
        let next = rest.trim_start_matches(|c: char| c.is_whitespace() || "\\nrt+".contains(c));
        let rest = next
            .strip_prefix("<string>")
            .or(next.strip_prefix("<value>"))?;
        return Some((Joint::Element, rest));
    }
    let rest = after
        .strip_prefix('>')
        .filter(|_| before.ends_with(['<', ':', '.']))?;
    Some((
        Joint::Element,
        rest.strip_prefix("<![CDATA[").unwrap_or(rest),
    ))
}

/// Reads `("NAME", `, `name(`, `name ` and `NAME || `, each before a quoted value.
fn argument_joint<'t>(before: &str, after: &'t str) -> Option<(Joint, &'t str)> {
    let quotes = ['\\', '"', '\''];
    let closed = after.trim_start_matches(quotes);
    let rest = if closed.len() < after.len() {
        let in_name = |c: char| c.is_ascii_alphanumeric() || ".#".contains(c);
        // Only a short way back, which keeps the time linear.
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(64))..];
        let call = near
            .trim_end_matches(in_name)
            .trim_end_matches(quotes)
            .trim_end();
        closed.strip_prefix(',').filter(|_| call.ends_with('('))?
    } else {
        let marks = ["(", " || ", " ?? ", " "];
        marks.iter().find_map(|mark| after.strip_prefix(mark))?
    };
    let rest = rest.trim_start_matches(' ');
    rest.starts_with(quotes).then_some((Joint::Argument, rest))
}

/// Reads what joins a name to its value, and returns the text after it.
fn joint<'t>(name: &str, after_name: &'t str) -> Option<(Joint, &'t str)> {
    let closed = after_name.trim_start_matches(['\\', '"', '\'', ']']);
    let closed = closed.strip_prefix("[]").unwrap_or(closed);
    let rest = closed.trim_start_matches([' ', '\t']);
    let spaced = rest.len() < closed.len();
    let (joint, rest) = if let Some(rest) = rest.strip_prefix("==").or(rest.strip_prefix("!=")) {
        (Joint::Comparison, rest.trim_start_matches('='))
    } else if let Some(rest) = [":=", "=>", "||=", "?=", "<- "]
        .iter()
        .find_map(|sign| rest.strip_prefix(sign))
    {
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
    } else if let Some(rest) = rest.strip_prefix('：').or(rest.strip_prefix('＝')) {
        (Joint::Colon, rest.trim_start_matches('\u{3000}'))
    } else if name.starts_with('-') && spaced && !rest.starts_with('-') {
        (Joint::Colon, rest)
    } else {
        return None;
    };
    Some((joint, rest.trim_start_matches([' ', '\t'])))
}

/// Skips the type in `api_key: &str = "…"`.
fn after_type(text: &str) -> Option<&str> {
    let in_type = |c: char| c.is_ascii_alphanumeric() || "&<>[]|?_".contains(c);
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
fn value(
    name: &str,
    joint: Joint,
    text: &str,
    before_name: &str,
    mut start: usize,
) -> (Range<usize>, bool) {
    if joint == Joint::Element {
        let len = text[start..]
            .find(['<', ']', '\n'])
            .unwrap_or(text.len() - start);
        let (value, after) = text[start..].split_at(len);
        let is_closed = after.starts_with("</") || after.starts_with("]]>");
        return (
            start..start + len,
            is_closed && is_literal(name, value) && !is_label(name, value),
        );
    }
    // Markdown closes its bold after the colon: `**Password:** value`.
    if text[start..].starts_with("** ") {
        start += "** ".len();
    }
    // A literal of bytes, or a raw one.
    if matches!(&text.as_bytes()[start..], [b'b' | b'r', b'"' | b'\'', next, ..] if next.is_ascii_graphic())
        && joint == Joint::Spaced
    {
        start += 1;
    }
    // Tool arguments are JSON, which escapes a quote once more than the command did.
    let quote = [r#"\\\""#, r#"\""#, "\"\"\"", "'''", "\"", "'", "`"]
        .into_iter()
        .find(|quote| text[start..].starts_with(quote));
    if let Some(quote) = quote {
        start += quote.len();
        let range = start..start + quoted_len(&text[start..], quote);
        let value = &text[range.clone()];
        // The "value" of `print("token=" + token + "!")` lies between two strings.
        let is_code = value.starts_with([' ', ',', ')', '+', ';']) && !is_base64(value);
        let is_setting = is_upper_case(name) && !is_upper_case(value) && !value.contains(' ');
        let is_name = (joint == Joint::Argument && !is_setting && !is_telling(value))
            || (joint != Joint::Tight && is_constant(name, value));
        return (
            range,
            !is_code && !is_name && is_literal(name, value) && !is_label(name, value),
        );
    }
    let scheme = [
        "Basic ", "Bearer ", "Token ", "token ", "Bot ", "SSWS ", "ApiKey ", "Key ",
    ]
    .into_iter()
    .find(|scheme| text[start..].starts_with(scheme));
    start += scheme.map_or(0, str::len);
    let is_variable = joint == Joint::Tight && is_upper_case(name);
    let run = &text[start..start + bare_len(&text[start..], joint == Joint::Tight && !is_variable)];
    let value = run.trim_end_matches([',', ';', ')', '}']);
    let after = &text[start + value.len()..];
    // After `name= `, a word is a command more often than a value.
    let is_compared =
        text[..start].trim_end().ends_with("==") || text[..start].trim_end().ends_with("!=");
    let is_secret = (joint != Joint::Comparison || (!is_compared && is_password_like(value)))
        && is_literal(name, value)
        && !is_expression(run, is_variable)
        && !is_label(name, value)
        && !(joint == Joint::Spaced && is_source_code(name, value, before_name))
        && (is_variable || !is_identifier(name, joint, value, after));
    let end = start + if is_secret { value.len() } else { run.len() };
    (start..end, is_secret)
}

/// Whether a string is the key of a map or a parser's token: `CACHE_KEY = "userName"`.
fn is_constant(name: &str, value: &str) -> bool {
    let of_name = words(name);
    let is_joined = value.contains(['.', ':'])
        || (value.contains(char::is_uppercase) && words(value).len() > 1);
    match of_name.last().map(String::as_str) {
        _ if !is_words(value) => false,
        Some("token") => is_joined,
        Some("key") => is_joined || !holds_credential(&of_name.join("_")),
        _ => {
            is_upper_case(name)
                && !holds_credential(&of_name.join("_"))
                && !name.contains("SECRET")
                && !name.contains("PASS")
        }
    }
}

/// Whether a value is words about a secret: `"password": "Enter your password"`, `TOKEN = "token"`.
fn is_label(name: &str, value: &str) -> bool {
    let in_words = |c: char| c.is_alphabetic() || " _-.,:'!?/".contains(c);
    let is_chinese = |c: char| ('\u{3000}'..='\u{9fff}').contains(&c);
    if value.starts_with(is_chinese) || (value.starts_with("https://") && !is_token(value)) {
        return true;
    }
    // Cookies of plain words, such as `theme=dark; Path=/`.
    if name.to_ascii_lowercase().ends_with("cookie") && value.trim_end_matches('=').contains('=') {
        return value.split(['=', ';', '/']).all(is_words);
    }
    // A server's challenge, and the name of a header.
    let is_challenge = value
        .split_once(" realm=")
        .is_some_and(|(scheme, _)| listed("basic bearer", scheme));
    if is_challenge || (value.starts_with("X-") && is_words(value)) {
        return true;
    }
    // An object identifier or a version.
    if value.contains('.') && value.chars().all(|c| c.is_ascii_digit() || c == '.') {
        return true;
    }
    if !value.chars().all(in_words) || is_token(value) {
        return false;
    }
    let (of_name, of_value) = (words(name), words(value));
    let is_sentence = value.contains(' ') && value.starts_with(char::is_uppercase);
    let repeats_name = of_name.last().is_some_and(|last| of_value.contains(last));
    is_sentence
        || of_name.ends_with(&of_value)
        || (repeats_name
            && (value.contains(' ')
                || (value.contains(['-', '_', '.']) && of_value.ends_with(&of_name))))
}

/// Whether a bare value after ` = ` belongs to a program, not to an INI file.
fn is_source_code(name: &str, value: &str, before_name: &str) -> bool {
    let is_member = before_name.ends_with("self.") || before_name.ends_with("this.");
    let is_regex = value.starts_with("/^") || value.starts_with("/[");
    let is_name = !is_token(value)
        && name.contains(char::is_lowercase)
        && words(value).ends_with(&words(name));
    is_member || is_regex || is_name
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
        '"' | '\'' | '`' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ff65}' | '␛' => true,
        '\\' => text[at + 1..].starts_with(['n', 'r', '"']) || text[*at..].starts_with("\\u001"),
        '<' => text[at + 1..].starts_with('/'),
        '&' | ';' if in_query => text[at + 1..]
            .trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_')
            .starts_with('='),
        _ => c.is_whitespace() || c.is_control(),
    };
    let end = text.char_indices().find(ends);
    end.map_or(text.len(), |(at, _)| at)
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
    next.starts_with([',', ')', '}', '|', '?', '+', '{'])
        || parts == words(name)
        || match joint {
            Joint::Spaced => parts.len() > 1 || is_prose || next.starts_with(';'),
            Joint::Colon => (is_prose && !name.starts_with('-')) || next.starts_with(';'),
            _ => false,
        }
}
