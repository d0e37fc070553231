//! Keys that a service made. The `redact-secret` crate knows about a hundred services' formats.
//! Those of others are told by a prefix before random characters, or by the words before them.

use std::ops::Range;
use std::sync::LazyLock;

use redact_secret::{BuiltInRegistry, DefaultPolicy, DetectionSelection};

use super::value::{
    SHORTEST_KEY, SHORTEST_TOKEN, is_base32, is_keylike, is_long_name, is_random, is_token,
    is_words, listed,
};
use super::{Found, NAMED_CREDENTIAL, RANDOM_TOKEN, VENDOR_TOKEN, names, nearby};

/// Prefixes of hashes, and of the ids that model providers give to calls and messages.
const ID_PREFIXES: &str = "asst batch call chatcmpl cmpl fc file gen h1 id msg msgbatch req resp rs \
    run sha1 sha256 sha384 sha512 srvtoolu thread toolu tooluse";

/// Prefixes whose tokens need not look random.
const PREFIXES: &str = "AKID BBFF- CFPAT- EZAK EZTK GR1348941 LTAI NRAA- NRAK- NRBR- NRII- NRJS- \
    SWMTKN-1- VF.DM. VF.WS. akab- dapi dnkey- dt0c01. eyJrIjoi gsk_ hf_ oy2 pplx- pypi- r8_ sgp_ \
    shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- tskey- tvly- xai- xkeysib- xsmtpsib-";

/// Parts of a token's label that say what it is, as in `acme_live_…`.
const LABELS: &str = "access ak live pat pk private pw rk secret sk tkn tok";

/// A longer word is data, and is read by none of the rules here.
const MAX_TOKEN_LEN: usize = 4096;
/// Some formats count only after their service's name.
const CONTEXT_LEN: usize = 64;

static SERVICES: LazyLock<BuiltInRegistry> = LazyLock::new(|| {
    // Our own rules for these tell code from secrets more often.
    let general = [
        "generic-token",
        "bearer-token",
        "connection-string",
        "private-key",
        "jwt",
    ];
    let registry = BuiltInRegistry::with_built_in().expect("the built-in detectors are valid");
    (registry.with_detection(&DetectionSelection::exclude(general))).expect("these detectors exist")
});

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    for word in words(text) {
        let has_digit = text[word.clone()].contains(|c: char| c.is_ascii_digit());
        if has_digit || text[word.clone()].split(['/', '=']).any(is_keylike) {
            find_of_services(text, &word, found);
            find_in_word(text, word, found);
        }
    }
}

/// The runs of the characters that tokens are made of, if long enough for one.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_token = |b: &u8| b.is_ascii_alphanumeric() || b"_-.+/=~".contains(b);
    let mut end = 0;
    let runs = text
        .as_bytes()
        .split(move |b| !in_token(b))
        .map(move |run| {
            let start = end;
            end += run.len() + 1;
            // JSON's escapes are no part of the word.
            let is_escaped = text[..text.floor_char_boundary(start)].ends_with('\\');
            let escape = usize::from(is_escaped && matches!(run, [b'n' | b'r' | b't', ..]));
            start + escape..start + run.len()
        });
    runs.filter(|run| (SHORTEST_KEY..=MAX_TOKEN_LEN).contains(&run.len()))
}

fn find_of_services(text: &str, word: &Range<usize>, found: &mut Vec<Found>) {
    if word.len() < SHORTEST_TOKEN {
        return;
    }
    let start = text.ceil_char_boundary(word.start.saturating_sub(CONTEXT_LEN));
    // One more character, so that the word ends as it does in the text.
    let end = text.ceil_char_boundary(word.end + 1);
    // The scan fails only past limits that a word is far below.
    let findings = SERVICES
        .scan(&text[start..end], &DefaultPolicy)
        .unwrap_or_default();
    let ranges = (findings.iter()).map(|it| start + it.range().start()..start + it.range().end());
    let in_word = ranges.filter(|range| range.end > word.start && range.end <= word.end);
    found.extend(in_word.map(|range| Found::new(range, VENDOR_TOKEN)));
}

fn find_in_word(text: &str, word: Range<usize>, found: &mut Vec<Found>) {
    // In `name=value` the token is the value; base64 has the sign only at its end.
    let unpadded = text[word.clone()].trim_end_matches(['=', '.']);
    let start = word.start + unpadded.rfind('=').map_or(0, |at| at + 1);
    let value = text[start..word.end].trim_end_matches('.');
    let is_url = value.starts_with("//") || (value.contains('/') && value.contains('.'));
    let is_mailbox = text[word.end..].starts_with('@') && text[..start].ends_with('<');
    if !is_url && !is_mailbox && is_keylike(value) && nearby::is_told_of(&text[..start], value) {
        found.push(Found::new(start..start + value.len(), NAMED_CREDENTIAL));
    }
    // Slashes part the folders of a URL, but are digits of base64.
    let is_base64 = !is_url && value.contains('/') && !value.contains(['_', '-']);
    if is_base64 && is_bare_key(&text[..start], value, &text[word.end..]) {
        found.push(Found::new(start..start + value.len(), RANDOM_TOKEN));
    }
    let mut part_start = start + usize::from(value.starts_with('+'));
    for part in text[part_start..start + value.len()]
        .split('/')
        .filter(|_| !is_base64)
    {
        let is_alone =
            part.len() == value.len() && is_bare_key(&text[..start], value, &text[word.end..]);
        let range = part_start..part_start + part.len();
        if is_prefixed(part) || is_telegram_token(&text[..part_start], part) {
            found.push(Found::new(range, VENDOR_TOKEN));
        } else if is_alone {
            found.push(Found::new(range, RANDOM_TOKEN));
        } else if !is_url && let Some(at) = after_label(part) {
            found.push(Found::new(range.start + at..range.end, VENDOR_TOKEN));
        }
        part_start += part.len() + 1;
    }
}

fn has_prefix(word: &str) -> bool {
    let body = PREFIXES
        .split(' ')
        .find_map(|prefix| word.strip_prefix(prefix));
    let is_long = |run: &str| run.len() >= 20 || (run.len() >= 12 && word.starts_with("LTAI"));
    body.is_some_and(|body| {
        body.len() >= 12
            && (is_keylike(body) || (body.split(['_', '-', '.']).any(is_long) && !is_words(body)))
    })
}

/// Where the key begins in a word such as `acme-secret-…` or `pk_123_…`.
fn after_label(word: &str) -> Option<usize> {
    let (at, _) = word
        .match_indices(['_', '-', '.'])
        .take(4)
        .find(|(at, _)| {
            let names = names::words(&word[..*at]);
            let is_label = names.last().is_some_and(|last| {
                listed(LABELS, last)
                    || ["key", "secret", "token"]
                        .iter()
                        .any(|end| last.ends_with(end))
            });
            is_label && !names::is_open(&names, names.len() - 1)
        })?;
    let body = &word[at + 1..];
    // A file's name has an ending.
    (body.len() >= 20 && !body.contains('.') && is_keylike(body)).then_some(at + 1)
}

/// Whether a word is a short label and then too many random characters for an id.
fn is_prefixed(word: &str) -> bool {
    const SHORTEST_BODY: usize = 30;
    let Some((prefix, body)) = word.split_once(['_', '-', '.']) else {
        return has_prefix(word);
    };
    let is_label = (2..=12).contains(&prefix.len())
        && prefix.starts_with(|c: char| c.is_ascii_alphabetic())
        && (prefix == prefix.to_ascii_lowercase() || prefix == prefix.to_ascii_uppercase());
    let is_secret =
        body.len() >= SHORTEST_BODY && !body.contains('+') && is_random(body) && is_token(word);
    // After a hyphen or a dot, plain digits and letters are more often the hash in a file's name.
    let is_plain_key = word[prefix.len()..].starts_with('_')
        && body.len() >= 32
        && body.bytes().all(|b| b.is_ascii_alphanumeric())
        && is_token(body);
    let is_id = listed(ID_PREFIXES, prefix) || listed(nearby::UNTELLING, prefix);
    has_prefix(word) || (is_label && (is_secret || is_plain_key) && !is_id)
}

/// Whether a word is random, as long as a key, and no line of a longer run of base64.
fn is_bare_key(before: &str, word: &str, after: &str) -> bool {
    let is_digit = |b: &u8| b.is_ascii_alphanumeric() || b"+/".contains(b);
    let is_gap = |b: &u8| b.is_ascii_whitespace() || b"\\\"',+".contains(b);
    let is_data = |bytes: &mut dyn Iterator<Item = u8>| {
        let next = bytes.take(96).skip_while(is_gap);
        next.take_while(is_digit).count() >= 32
    };
    // Other base64 is data or a hash, but this long it is an AWS key.
    let is_plain = !word.contains(['+', '/']) || word.len() == 40;
    (32..=256).contains(&word.len())
        && is_plain
        && !word.starts_with("0x")
        // It parts the fields of a multipart form.
        && !word.starts_with("--")
        && !word.contains('=')
        && word.split('.').all(|part| part.len() >= 6)
        && !word
            .split_once(['_', '-'])
            .is_some_and(|(prefix, _)| listed(ID_PREFIXES, prefix))
        && word.contains(|c: char| c.is_ascii_digit())
        && (is_random(word) || (is_base32(word) && !nearby::is_id(before)))
        && !is_long_name(word)
        && !["base64,", "?list=", "&list=", "boundary=", "boundary=\""]
            .iter()
            .any(|lead| before.ends_with(lead))
        && !is_data(&mut before.bytes().rev())
        && !is_data(&mut after.bytes())
}

/// A bot's number, a colon and 35 characters.
fn is_telegram_token(before: &str, word: &str) -> bool {
    let number = before.strip_suffix(':').unwrap_or_default().bytes().rev();
    number.take(6).filter(u8::is_ascii_digit).count() == 6
        && (33..=40).contains(&word.len())
        && (word.starts_with("AA") || is_random(word))
}
