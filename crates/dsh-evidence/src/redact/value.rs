//! What a value looks like: a stand-in, a path, a word, a password or a token.

use super::names::{is_upper_case, words};

/// Bare words that follow a credential's name in code and schemas.
const KEYWORDS_OF_CODE: &str = "string secretstr secretstring undefined required optional \
    boolean number object unknown nothing include same-origin disabled enabled redacted username";

/// Names of algorithms, types and standards, without their digits: `sha256`, `argon2id`.
const TERMS: &str = "aes argon argonid argoni base blake blakeb bytes chacha cp ed es float hmacsha \
    hs int ipv iso latin md ntlmv oauth pbkdf pkcs python rfc rs rsa sha sqlite uint utf utfmb uuid win";

/// A longer run of letters is more likely a passphrase than a word.
const LONGEST_WORD: usize = 14;
const SHORTEST_PASSWORD: usize = 6;
pub(super) const SHORTEST_KEY: usize = 12;
pub(super) const SHORTEST_TOKEN: usize = 16;

pub(super) fn listed(list: &str, word: &str) -> bool {
    (list.split(' ')).any(|entry| entry.eq_ignore_ascii_case(word))
}

/// Whether a value is long enough to be a secret, and is the secret itself.
pub(super) fn is_literal(name: &str, value: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_password = name.contains("pass") || name.contains("pw") || !name.is_ascii();
    value.len() >= if is_password { SHORTEST_PASSWORD } else { 8 }
        && !is_placeholder(value)
        && !is_path(value)
        && !listed(KEYWORDS_OF_CODE, value)
}

/// Whether a value only stands for a secret: `$KEY`, `{{ key }}`, `<your key>`, `********`.
pub(super) fn is_placeholder(value: &str) -> bool {
    let value = without_scheme(value);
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
        || (value.strip_suffix('$'))
            .is_some_and(|start| start.strip_prefix('$').is_some_and(is_variable))
        || is_stand_in(value)
        || value.eq_ignore_ascii_case("[redacted]")
        || value == "%s"
        || value.chars().all(|c| "*xX.•…".contains(c))
}

fn without_scheme(value: &str) -> &str {
    match value.split_once(' ') {
        Some((scheme, rest)) if listed("basic bearer token", scheme) => rest,
        _ => value,
    }
}

/// Whether a value says itself that it is made up: `foobar`, `test-token`, `mySecret`.
/// A bare `secret` does not, as it is many a database's real password.
pub(super) fn is_example(value: &str) -> bool {
    const MADE_UP: &str =
        "bad dummy error example fake foo foobar invalid my sample some test wrong";
    let value = without_scheme(value);
    is_words(value)
        && match &words(value)[..] {
            [only] => listed(MADE_UP, only),
            [first, last] => {
                (listed(MADE_UP, first) || listed("access auth new old other secret valid", first))
                    && listed("bar key secret token value", last)
            }
            _ => false,
        }
}

/// Whether a value is what a manual writes in a secret's place: `password`, `your-api-key`.
fn is_stand_in(value: &str) -> bool {
    let is_addressed = |(first, _)| listed("your insert replace", first) && is_words(value);
    listed("pass passwd password pwd token", value)
        || value.split_once(['-', '_', ' ']).is_some_and(is_addressed)
}

/// Whether a value is only words, in any style of joining them.
pub(super) fn is_words(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_alphabetic() || "-_.: ".contains(c))
        && words(value).iter().all(|word| is_speakable(word))
        && !is_random(value)
}

fn is_speakable(word: &str) -> bool {
    word.len() <= LONGEST_WORD
        && word
            .split(['a', 'e', 'i', 'o', 'u', 'y'])
            .all(|run| run.len() <= 4)
}

/// Whether a value could be a key where one is spoken of: less than two thirds of it are words.
pub(super) fn is_keylike(value: &str) -> bool {
    // Words that are run together have a vowel in every three letters or so.
    let is_prose = |word: &str| {
        word.matches(['a', 'e', 'i', 'o', 'u']).count() * 3 > word.len()
            && word.contains(|c| c > 'f')
    };
    let is_word = |word: &&String| word.len() >= 3 && (is_speakable(word) || is_prose(word));
    let in_words = || {
        words(value)
            .iter()
            .filter(is_word)
            .map(String::len)
            .sum::<usize>()
    };
    let count = |is: fn(&u8) -> bool| value.bytes().filter(is).count();
    let (letters, digits) = (count(u8::is_ascii_alphabetic), count(u8::is_ascii_digit));
    let is_mixed = digits >= 3 && letters >= 3 && runs(value).any(|run| run.len() >= 6);
    let is_long = letters + digits >= 20 && runs(value).any(|run| run.len() >= 20);
    let is_choppy = value.len() >= SHORTEST_TOKEN && is_choppy(value);
    is_token(value)
        || (value.len() >= SHORTEST_KEY
            && (is_mixed || is_long || is_choppy)
            && in_words() * 3 < (letters + digits) * if is_mixed || is_choppy { 2 } else { 1 }
            && !value.starts_with("0x")
            && !is_term(value)
            && !is_placeholder(value)
            && !is_path(value))
}

/// Whether a value names a file. A base64 key can begin with a slash too.
pub(super) fn is_path(value: &str) -> bool {
    const ENDINGS: &str = "c cfg conf crt css db go h html ini java js json jsx key md p12 pem \
        php py rb rs sh sql toml ts tsx txt vue xml yaml yml";
    let is_folder = |(folder, _): (&str, &str)| {
        folder == "Users" || (folder.len() > 2 && folder.bytes().all(|b| b.is_ascii_lowercase()))
    };
    let is_file = |(stem, ending): (&str, &str)| {
        listed(ENDINGS, ending)
            && (stem.chars()).all(|c| c.is_alphanumeric() || "/\\._-@".contains(c))
    };
    ["./", "../", "~/"].iter().any(|dir| value.starts_with(dir))
        || value.get(1..3) == Some(":\\")
        || value.rsplit_once('.').is_some_and(is_file)
        || (value.strip_prefix('/'))
            .and_then(|rest| rest.split_once('/'))
            .is_some_and(is_folder)
}

/// Whether a value also occurs in ordinary text, as `postgres` and `123456` do.
pub(super) fn is_ordinary(value: &str) -> bool {
    if value.bytes().all(|b| b.is_ascii_digit()) {
        return value.len() <= 8;
    }
    let is_name = |(first, second)| is_word(first) && is_word(second);
    is_word(value) || value.split_once('_').is_some_and(is_name) || is_term(value)
}

fn is_word(value: &str) -> bool {
    const ENDINGS: &str = "able al ance ator ed ence er ing ion ity ive ment search";
    let is_vowel = |c: char| "aeiouyAEIOUY".contains(c);
    let has_one_case = value.bytes().skip(1).all(|b| b.is_ascii_lowercase())
        || value.bytes().all(|b| b.is_ascii_uppercase());
    let has_ending = || ENDINGS.split(' ').any(|ending| value.ends_with(ending));
    value.starts_with(|c: char| c.is_ascii_alphabetic())
        && has_one_case
        && (value.len() <= 10 || (value.len() <= LONGEST_WORD && has_ending()))
        && (value.split(is_vowel)).all(|consonants| consonants.len() <= 5)
}

/// Whether a value is a name in code, such as `max_cost_usd`.
pub(super) fn is_snake_case(value: &str) -> bool {
    value.contains('_') && value.split('_').all(is_word)
}

fn is_term(value: &str) -> bool {
    let is_one = |part: &str| {
        let stem: String = part.chars().filter(|c| !c.is_ascii_digit()).collect();
        part.len() - stem.len() <= 5 && listed(TERMS, &stem)
    };
    value.len() <= 24 && value.split(['-', '_']).next().is_some_and(is_one)
}

/// Whether a word could hardly be anything but a password, where one is spoken of.
pub(super) fn is_password_like(value: &str) -> bool {
    let inner = value.trim_matches(|c: char| c.is_ascii_punctuation());
    let has_symbol = inner.contains(['!', '#', '$', '@', '^', '&', '*']) && !inner.contains('.');
    let is_quantity = value.starts_with(|c: char| c.is_ascii_digit())
        && (value.trim_start_matches(|c: char| c.is_ascii_digit())).starts_with(['-', '.', '+']);
    value.len() >= SHORTEST_PASSWORD
        && value.is_ascii()
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && (value.contains(|c: char| c.is_ascii_digit()) || has_symbol)
        && !value.contains([' ', '(', '[', '{', '<'])
        && !value.contains("://")
        && !value.contains("::")
        && !value.starts_with(['-', '%'])
        && !value.starts_with("0b")
        && !value.starts_with("0x")
        && !is_quantity
        && !is_term(value)
        && !is_placeholder(value)
        && !is_path(value)
}

/// Whether a word is unlike prose and names in code, even where nothing says that a value follows.
pub(super) fn stands_out(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let has_symbol = word.contains(['!', '#', '$', '@', '^', '*']);
    let ends_in_number = word.len() - word.trim_end_matches(is_digit).len() >= 2;
    word.len() >= 8
        && word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !word.contains(['.', '/', '%'])
        && has_both_cases(word)
        && word.contains(is_digit)
        && is_password_like(word)
        && (has_symbol || ends_in_number || is_choppy(word))
        && (word.len() >= 20 && is_random(word) || !names_a_term(word))
}

/// Whether a value is a password or a key by its look, where only a hint says that one may stand.
pub(super) fn is_unmistakable(value: &str) -> bool {
    (stands_out(value) && !value.contains('=')) || (is_token(value) && runs(value).count() == 1)
}

/// Whether a name has a term with its number in it, as `readUint64` has.
fn names_a_term(name: &str) -> bool {
    let mut before_numbers = name.split_inclusive(|c: char| c.is_ascii_digit());
    before_numbers.any(|part| words(part).last().is_some_and(|it| listed(TERMS, it)))
}

/// Whether a long word is a name in code, whose acronyms only make it look random.
pub(super) fn is_long_name(value: &str) -> bool {
    let is_word = |word: &&String| {
        word.len() >= 3 && is_speakable(word) && word.contains(['a', 'e', 'i', 'o', 'u'])
    };
    let in_words: usize = words(value).iter().filter(is_word).map(String::len).sum();
    value.bytes().filter(u8::is_ascii_digit).count() <= 2 && in_words * 4 > value.len() * 3
}

/// Whether case and digits cut a value into pieces too short to be words.
fn is_choppy(value: &str) -> bool {
    let pieces = words(value);
    has_both_cases(value) && pieces.iter().map(String::len).sum::<usize>() * 2 < pieces.len() * 7
}

/// Whether letters of one case and digits alternate as in base32, and are no hexadecimal hash.
pub(super) fn is_base32(value: &str) -> bool {
    let past_hex = value.bytes().filter(|b| !b.is_ascii_hexdigit()).count();
    value.bytes().all(|b| b.is_ascii_alphanumeric())
        && !has_both_cases(value)
        && past_hex >= 3
        && words(value).len() >= 4
}

/// Whether a machine made this value: a key, but just as well a hash or an id.
pub(super) fn is_token(value: &str) -> bool {
    let is_dense = |run: &str| {
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        let has_words =
            has_both_cases(run) && in_words(run) * 2 > run.len() && digits * 5 < run.len();
        run.len() >= SHORTEST_TOKEN && digits >= 3 && digits < run.len() && !has_words
    };
    value.len() >= SHORTEST_TOKEN
        && !value.starts_with("0x")
        && !is_path(value)
        && (runs(value).any(is_dense) || has_uuid(value) || is_random(value))
}

/// Whether letters of both cases follow each other by chance, unlike in `parseUtf8Header`.
pub(super) fn is_random(value: &str) -> bool {
    let kind = |b: u8| (b.is_ascii_lowercase(), b.is_ascii_uppercase());
    let changes = |run: &str| {
        let pairs = run.as_bytes().windows(2);
        pairs.filter(|pair| kind(pair[0]) != kind(pair[1])).count()
    };
    has_both_cases(value)
        && (value.len() >= 24 || value.contains(|c: char| c.is_ascii_digit()))
        && runs(value).any(|run| run.len() >= 12)
        && runs(value).map(changes).sum::<usize>() * 5 >= value.len() * 2
        && in_words(value) * 2 < value.len()
}

fn runs(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_ascii_alphanumeric())
}

fn has_both_cases(value: &str) -> bool {
    value.bytes().any(|b| b.is_ascii_lowercase()) && value.bytes().any(|b| b.is_ascii_uppercase())
}

/// How many letters are in lower-case runs that could be words.
fn in_words(value: &str) -> usize {
    let runs = value.split(|c: char| !c.is_ascii_lowercase());
    runs.filter(|run| run.len() >= 3 && run.contains(['a', 'e', 'i', 'o', 'u', 'y']))
        .map(str::len)
        .sum()
}

fn has_uuid(value: &str) -> bool {
    let lengths: Vec<usize> = runs(value).map(str::len).collect();
    value.contains(|c: char| c.is_ascii_digit())
        && lengths.windows(5).any(|five| five == [8, 4, 4, 4, 12])
}
