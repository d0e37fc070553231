//! Values that no syntax ties to a name, but that stand near a telling word, as in prose and tables.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::names::{CHINESE_KEYS, FOREIGN_PASSWORDS, holds_credential, is_open, words};
use super::value::{
    is_literal, is_password_like, is_path, is_token, is_unmistakable, listed, stands_out,
};
use super::{Found, NAMED_CREDENTIAL};

/// A token after one of these words is taken for a secret.
const TELLING: &str = "api apikey apitoken accesskey accesstoken auth authorization authtoken bearer \
    credential credentials crumb key keys license login passphrase passwd password pat pwd secret \
    secretkey secrets token tokens unseal";

/// A token after one of these is a hash or an id, whatever came before.
pub(super) const UNTELLING: &str = "blob checksum commit digest etag fingerprint hash id ids integrity md \
    request rev revision session sha tree uuid version";

/// How far a token may stand from its word.
pub(super) const REACH: usize = 48;

/// Whether the text before a token says that it is a secret. The less a token looks like one,
/// the nearer the telling word must be.
pub(super) fn is_told_of(before: &str, token: &str) -> bool {
    let window = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let reach = window.trim_end_matches(|c: char| c.is_whitespace() || "\"'`+".contains(c));
    // A value may have a line of its own, if the line above leads to it or ends in the word.
    let is_apart =
        window[reach.len()..].contains('\n') && !reach.ends_with([':', '=', '(', '[', '：']);
    let line = reach.rsplit('\n').next().unwrap_or_default();
    let line = line.rsplit("\\n").next().unwrap_or_default();
    // In a URL or path, a word names a folder and the token an object.
    let last = line
        .rsplit(' ')
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    if line.ends_with('/') || is_path(last.trim_matches([':', '"', '\''])) {
        return false;
    }
    let words = words(line);
    let is_clear = is_token(token) && !is_apart;
    if token.len() >= 20
        && words
            .last()
            .is_some_and(|word| listed("access private", word))
    {
        return true;
    }
    for (at, word) in words
        .iter()
        .enumerate()
        .rev()
        .take(if is_clear { 5 } else { 1 })
    {
        if listed(UNTELLING, word) {
            return false;
        }
        if listed(TELLING, word)
            || ["key", "token", "secret"]
                .iter()
                .any(|end| word.ends_with(end))
        {
            return !is_open(&words, at);
        }
    }
    !is_apart && (CHINESE_KEYS.iter().chain(&FOREIGN_PASSWORDS)).any(|name| line.contains(name))
}

/// Whether the word before a token says that it is a hash or an id.
pub(super) fn is_id(before: &str) -> bool {
    let window = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    (words(window).last()).is_some_and(|word| listed(UNTELLING, word))
}

/// The first word that stands out as a password soon after a secret's name, whatever joins the two.
/// Where the name has other uses too, no more than an "is" may come between.
pub(super) fn password_after(text: &str, name_end: usize, is_sure: bool) -> Option<Range<usize>> {
    const MAX_LEN: usize = 128;
    let reach = if is_sure { REACH } else { " is \"".len() };
    let rest = &text[name_end..text.floor_char_boundary(name_end + reach + MAX_LEN)];
    let line = rest.lines().next()?.split("\\n").next()?;
    let is_gap = |c: char| !c.is_ascii_graphic() || "\"'`,;:=()[]{}<>|\\".contains(c);
    let mut next = 0;
    for piece in line.split_inclusive(is_gap) {
        let run = piece.trim_end_matches(is_gap);
        let start = next + run.len() - run.trim_start_matches('*').len();
        let word = run
            .trim_start_matches('*')
            .trim_end_matches(['*', '.', '?']);
        next += piece.len();
        if start > reach || listed(UNTELLING, word) {
            break;
        }
        if word.len() < MAX_LEN && !piece.ends_with(['(', '=']) && stands_out(word) {
            return Some(name_end + start..name_end + start + word.len());
        }
    }
    None
}

/// A password or key that has the line below its name to itself, as in YAML and in programs' output.
pub(super) fn password_below(text: &str, name: &str, name_end: usize) -> Option<Range<usize>> {
    const MAX_LEN: usize = 256;
    let rest = &text[name_end..text.floor_char_boundary(name_end + MAX_LEN)];
    let is_lead = |c: char| c.is_whitespace() || "\"':=[{+-".contains(c);
    let below = rest.trim_start_matches(is_lead);
    let lead = &rest[..rest.len() - below.len()];
    if !lead.contains('\n') || !(lead.contains([':', '=']) || name.starts_with("--")) {
        return None;
    }
    let below = (below.strip_prefix("value")).map_or(below, |it| it.trim_start_matches(is_lead));
    let value = below
        .lines()
        .next()?
        .trim_end_matches(['"', '\'', ',', ' ']);
    let start = name_end + rest.len() - below.len();
    (is_unmistakable(value) && !value.contains([':', '=', '"'])).then(|| start..start + value.len())
}

/// Whether the word between two texts stands there as a password, and not as the word that it also is.
pub(super) fn is_given_as_secret(before: &str, after: &str) -> bool {
    if after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
        return false;
    }
    let window = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let is_in_url = window.ends_with(':') && after.starts_with('@');
    let linked = window.trim_end_matches([' ', '"', '\'', '`', '\\', '*']);
    let name = ["=", ":", "：", " is", "是", "为"]
        .iter()
        .find_map(|link| linked.strip_suffix(link));
    let name = name
        .unwrap_or_default()
        .trim_end_matches([' ', '"', '\'', '\\', '*']);
    let name = name.rsplit([' ', '\n']).next().unwrap_or_default();
    is_in_url || window.ends_with(" -p") || holds_credential(name)
}

static PASSWORD: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let names = [
        "password",
        "passwd",
        "passphrase",
        "passcode",
        "secret",
        "token",
        "api key",
        "api_key",
        "access key",
        "mot de passe",
    ];
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(names.iter().chain(&FOREIGN_PASSWORDS).chain(&CHINESE_KEYS))
        .expect("the names are few and short")
});

/// What leads from "password" to the password.
const LINKS: &str =
    "is was to as be now still of set reset changed remains will has been generated ->";
const CHINESE_LINKS: [&str; 10] = [
    "了", "是", "为", "设置", "设", "修改", "改成", "改", "重置", "就",
];
/// No sentence about a password is read further than this.
const MAX_SENTENCE_LEN: usize = 160;

/// Finds the likes of "the password for admin is `hunter22`" and `| Password | hunter22 |`.
pub(super) fn find_in_prose(text: &str, found: &mut Vec<Found>) {
    for name in PASSWORD.find_overlapping_iter(text) {
        let end = text.floor_char_boundary(name.end() + MAX_SENTENCE_LEN);
        let sentence = text[name.end()..end].lines().next().unwrap_or_default();
        let word = text[name.range()].to_ascii_lowercase();
        let is_password = word.contains("pass") || FOREIGN_PASSWORDS.contains(&word.as_str());
        if let Some((at, value)) = spoken(sentence, is_password) {
            let start = name.end() + at;
            found.push(Found::new(start..start + value.len(), NAMED_CREDENTIAL));
        }
    }
}

/// The value that the rest of a sentence gives, and its place in it.
fn spoken(sentence: &str, is_password: bool) -> Option<(usize, &str)> {
    let is_markup = |c: char| " \t*|:：`\"'“”‘’「」（→\\".contains(c);
    let mut rest = sentence;
    let mut is_linked = false;
    // "for the admin user" may come before the link.
    let mut free_words = 0;
    loop {
        let word_start = rest.trim_start_matches(is_markup);
        let markup = &rest[..rest.len() - word_start.len()];
        if let Some(after) = CHINESE_LINKS
            .iter()
            .find_map(|link| word_start.strip_prefix(link))
        {
            is_linked = true;
            rest = after;
            continue;
        }
        // The name goes on, as in `password2`.
        if markup.is_empty() && !is_linked {
            return None;
        }
        let ends = |c: char| !c.is_ascii_graphic() || "`\"'|\\".contains(c);
        let run = word_start.split(ends).next().unwrap_or_default();
        let word = run.trim_end_matches(['.', ',', ';', ':', ')', '*']);
        if word.is_empty() {
            return None;
        }
        is_linked |=
            markup.contains([':', '：', '|']) && !markup.contains("::") && !markup.contains("||");
        if listed(LINKS, word) {
            is_linked = true;
            free_words = 0;
        } else if word == "for" {
            (is_linked, free_words) = (false, 4);
        } else if free_words > 0 && !is_linked {
            free_words -= 1;
        } else {
            let is_quoted = markup.ends_with(['`', '"', '\'', '*', '“', '「']);
            let is_sure = is_password || (is_linked && (is_quoted || word.len() >= 8));
            // Even a plain word, in "the password is 'swordfish'".
            let is_stated = is_password
                && is_quoted
                && sentence.starts_with(" is ")
                && word_start[word.len()..].starts_with(['"', '\'', '`', '\\'])
                && is_literal("password", word);
            let is_value = is_stated || (is_sure && is_password_like(word) && !is_code(word));
            return is_value.then(|| (sentence.len() - word_start.len(), word));
        }
        rest = &word_start[word.len()..];
        if rest.starts_with(['.', ',', ';']) {
            return None;
        }
    }
}

/// A variable or member with one number in it, such as `form.password1` or `utf8Bytes`.
fn is_code(word: &str) -> bool {
    let numbers = word
        .split(|c: char| !c.is_ascii_digit())
        .filter(|run| !run.is_empty());
    word.starts_with(['&', '$', '@'])
        || word.contains(['=', '>'])
        || (word.contains(['.', '_', '/']) && numbers.count() <= 1)
}
