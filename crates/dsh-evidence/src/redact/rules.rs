//! Secrets that can be told by their shape.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::assignment::is_placeholder;
use super::{Found, PRIVATE_KEY};

struct Rule {
    kind: &'static str,
    /// The pattern is compiled and run only when one of these is in the text.
    keywords: &'static [&'static str],
    /// The secret is the first group, or else the whole match.
    pattern: &'static str,
    accepts: fn(&str) -> bool,
}

const fn rule(kind: &'static str, keywords: &'static [&str], pattern: &'static str) -> Rule {
    Rule {
        kind,
        keywords,
        pattern,
        accepts: |_| true,
    }
}

/// A word starts at a boundary, after an escaped newline or after a colour code.
macro_rules! word {
    ($pattern:literal) => {
        concat!(r"(?:(?-u:\b)|_|\\[nrt]|\[[0-9;]{0,12}[mK])(", $pattern, ")")
    };
}

const RULES: [Rule; 13] = [
    Rule {
        accepts: is_bearer_token,
        ..rule(
            "bearer_token",
            &["Bearer", "bearer", "BEARER"],
            r"(?:Bearer|bearer|BEARER)[ \t]+([A-Za-z0-9._~+/-]{8,}=*)",
        )
    },
    Rule {
        accepts: |login| url_password(login).is_some(),
        ..rule(
            CREDENTIAL_URL,
            &["://"],
            r#"://([^ \t\r\n/:"'<>\[]*:[^ \t\r\n/"'<>]+)@"#,
        )
    },
    Rule {
        // A token in place of the user, as in git remotes and Sentry's addresses.
        accepts: |token| token.bytes().any(|byte| byte.is_ascii_digit()),
        ..rule(CREDENTIAL_URL, &["://"], r"://([A-Za-z0-9_-]{20,}):?@")
    },
    rule(
        "github_token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        word!(r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{20,}"),
    ),
    rule("gitlab_token", &["glpat-"], r"glpat-[A-Za-z0-9_-]{16,}"),
    rule("npm_token", &["npm_"], word!(r"npm_[A-Za-z0-9]{20,}")),
    rule(
        "slack_token",
        &["xox", "xapp-", "hooks.slack"],
        r"(?:xox[abeoprs]-|xapp-[0-9]-)[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[A-Za-z0-9/]{20,}",
    ),
    rule(
        "sendgrid_key",
        &["SG."],
        r"SG\.[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,}",
    ),
    rule(
        "google_api_key",
        &["AIza"],
        word!(r"AIza[A-Za-z0-9_-]{30,}"),
    ),
    rule(
        "aws_access_key",
        &["AKIA", "ASIA"],
        word!(r"(?:AKIA|ASIA)[A-Z0-9]{16,}"),
    ),
    rule(
        "jwt",
        &["eyJ"],
        r"eyJ[A-Za-z0-9_-]{5,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    ),
    rule(
        "api_key",
        &["k_live_", "k_test_"],
        word!(r"[spr]k_(?:live|test)_[A-Za-z0-9]{10,}"),
    ),
    Rule {
        // A class name such as `sk-circle-bounce-delay` has only short, plain words.
        accepts: |key| {
            key.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                || key.split(['-', '_']).any(|word| word.len() >= 14)
        },
        ..rule("secret_key", &["sk-"], word!(r"sk-[A-Za-z0-9_-]{12,}"))
    },
];

pub(super) const CREDENTIAL_URL: &str = "credential_url";

static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// Finds all rules' keywords in one pass; the list maps each to its rule.
static KEYWORDS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let (keywords, rules): (Vec<&str>, Vec<usize>) = RULES
        .iter()
        .enumerate()
        .flat_map(|(index, rule)| rule.keywords.iter().map(move |word| (*word, index)))
        .unzip();
    let finder = AhoCorasick::new(keywords).expect("the keywords are few and short");
    (finder, rules)
});

pub(super) fn kinds() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|rule| rule.kind)
}

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    find_private_keys(text, found);
    let (finder, rule_of) = &*KEYWORDS;
    let mut wanted = [false; RULES.len()];
    for keyword in finder.find_overlapping_iter(text) {
        wanted[rule_of[keyword.pattern().as_usize()]] = true;
    }
    for (index, rule) in RULES.iter().enumerate().filter(|(i, _)| wanted[*i]) {
        let pattern =
            PATTERNS[index].get_or_init(|| Regex::new(rule.pattern).expect("a tested pattern"));
        let secrets = pattern
            .captures_iter(text)
            .filter_map(|groups| groups.get(1).or(groups.get(0)))
            .filter(|secret| (rule.accepts)(secret.as_str()));
        found.extend(secrets.map(|secret| Found {
            range: secret.range(),
            kind: rule.kind,
        }));
    }
}

/// The password of `user:password`, unless it is a variable or a port before a query.
pub(super) fn url_password(login: &str) -> Option<&str> {
    let (_, password) = login.split_once(':')?;
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_port.starts_with('?') && after_port.contains('=');
    (!is_port && !is_placeholder(password)).then_some(password)
}

/// Tells a token from the next word of "Bearer authentication".
fn is_bearer_token(word: &str) -> bool {
    let word = word.trim_end_matches('.');
    word.len() >= 16 || word.bytes().skip(1).any(|b| !b.is_ascii_lowercase())
}

/// PEM blocks. One that lost its first or last line to a cut is masked as far as it looks like a key.
fn find_private_keys(text: &str, found: &mut Vec<Found>) {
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
        let closes = |end: &regex::Match| !is_begin(end) && end.start() - fence.end() < MAX_KEY_LEN;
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
            let kind = PRIVATE_KEY;
            found.push(Found { range, kind });
        }
    }
}

/// The length of the key's lines next to a fence, or 0. The first is the rest of the fence's line.
fn key_lines_len<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=\\".contains(c);
    let mut len = 0;
    let mut walked = 0;
    let mut short_lines = 0;
    for line in lines {
        walked += line.len() + 1;
        let longest = line.split(|c| !is_base64(c)).map(str::len).max();
        if longest >= Some(40) {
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
