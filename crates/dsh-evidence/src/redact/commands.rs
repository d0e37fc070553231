//! Passwords among the arguments of a program, where only a short flag says what they are.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::value::{is_path, is_placeholder};
use super::{Found, NAMED_CREDENTIAL};

/// How a flag takes its password.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    /// `-pSECRET`. After a space comes something else.
    Attached,
    /// `-p SECRET` or `-pSECRET`.
    Next,
    /// `-k SECRET`. What is attached makes another flag.
    Apart,
    /// `-u USER:SECRET`, with this sign between the two.
    Login(char),
}

/// Programs, their flags, and how those take a password.
const PROGRAMS: [(&str, &str, Takes); 12] = [
    (
        "curl lftp",
        "-u -su -sSu -ku -U --user --proxy-user",
        Takes::Login(':'),
    ),
    ("http https xh", "-a --auth", Takes::Login(':')),
    ("smbclient rpcclient", "-U --user", Takes::Login('%')),
    (
        "mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump 7z 7za rar unrar",
        "-p",
        Takes::Attached,
    ),
    (
        "login sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh \
         cypher-shell twine unlock-keychain create-keychain useradd usermod psexec PsExec psExec PSEXEC",
        "-p",
        Takes::Next,
    ),
    ("redis-cli valkey-cli", "-a --pass AUTH", Takes::Next),
    (
        "sqlcmd bcp isql osql zip unzip mosquitto_pub mosquitto_sub ipmitool",
        "-P",
        Takes::Next,
    ),
    (
        "ldapsearch ldapadd ldapmodify ldapwhoami add-generic-password add-internet-password",
        "-w",
        Takes::Next,
    ),
    (
        "keytool jarsigner",
        "-storepass -keypass -srcstorepass -deststorepass",
        Takes::Next,
    ),
    ("ssh-keygen", "-N -P", Takes::Next),
    ("snmpget snmpset snmpwalk", "-A -X", Takes::Next),
    ("openssl", "-k", Takes::Apart),
];

/// Reading no further keeps the time linear in a line of many commands.
const MAX_COMMAND_LEN: usize = 2048;

/// Finds the programs; the list maps each to its row.
static FINDER: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let rows = PROGRAMS.iter().enumerate();
    let (names, rows): (Vec<&str>, Vec<usize>) = rows
        .flat_map(|(row, (names, ..))| names.split(' ').map(move |name| (name, row)))
        .unzip();
    let finder = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(names);
    (finder.expect("the names are few and short"), rows)
});

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    let (finder, row_of) = &*FINDER;
    let mut read = [0; PROGRAMS.len()];
    for program in finder.find_iter(text) {
        let row = row_of[program.pattern().as_usize()];
        let before = &text[..program.start()];
        let is_in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && !before.ends_with("\\n");
        let after = &text[program.end()..];
        let after = [".exe", ".EXE"]
            .iter()
            .find_map(|end| after.strip_prefix(end))
            .unwrap_or(after);
        if is_in_word || !after.starts_with(' ') || program.start() < read[row] {
            continue;
        }
        let start = text.len() - after.len();
        let arguments = arguments(
            &text[..text.floor_char_boundary(start + MAX_COMMAND_LEN)],
            start,
        );
        read[row] = arguments.last().map_or(start, |last| last.start);
        let (_, flags, takes) = PROGRAMS[row];
        let passwords = (0..arguments.len())
            .filter_map(|at| password(text, &arguments[at..], flags, takes))
            .filter(|range| is_given(&text[range.clone()]));
        // After its one flag, `sshpass` names another program, whose `-p` is a port.
        let count = if &text[program.range()] == "sshpass" {
            1
        } else {
            usize::MAX
        };
        found.extend(
            passwords
                .take(count)
                .map(|range| Found::new(range, NAMED_CREDENTIAL)),
        );
    }
}

fn is_given(password: &str) -> bool {
    password.len() >= 4
        && !password.starts_with(['-', '[', '<'])
        && !is_placeholder(password)
        && !is_path(password)
}

/// The password, if the first of `arguments` is one of `flags`.
fn password(
    text: &str,
    arguments: &[Range<usize>],
    flags: &str,
    takes: Takes,
) -> Option<Range<usize>> {
    let first = &arguments[0];
    let (flag, rest) = (flags.split(' '))
        .find_map(|flag| Some((flag, text[first.clone()].strip_prefix(flag)?)))?;
    let value = match rest {
        "" if takes != Takes::Attached => arguments.get(1)?.clone(),
        _ if rest.starts_with('=') => first.end - rest.len() + 1..first.end,
        _ if flag.len() == 2 && takes != Takes::Apart => first.end - rest.len()..first.end,
        _ => return None,
    };
    let value = unquoted(text, value);
    let Takes::Login(sign) = takes else {
        return Some(value);
    };
    match text[value.clone()].split_once(sign)? {
        // Some services take their key in place of the user.
        (key, "") if key.len() >= 16 => Some(value.start..value.end - 1),
        (_, password) => Some(unquoted(text, value.end - password.len()..value.end)),
    }
}

fn unquoted(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(['\\', '"', '\'']);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(['\\', '"', '\'']).len()
}

/// The words from `start` to the end of the command. It may stand in JSON, which escapes it once more.
fn arguments(text: &str, start: usize) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut words, mut word_start, mut quote) = (Vec::new(), start, None);
    let mut at = start;
    while at < bytes.len() {
        let rest = &bytes[at..];
        let continuations: [&[u8]; 3] = [b"\\\n", b"\\\r\n", b"\\\\\\n"];
        let gap = match continuations.iter().find(|mark| rest.starts_with(mark)) {
            Some(mark) => mark.len(),
            None => usize::from(quote.is_none() && matches!(rest[0], b' ' | b'\t')),
        };
        if gap > 0 {
            words.push(word_start..at);
            at += gap;
            word_start = at;
            continue;
        }
        let ends_string =
            at > word_start && matches!(rest, [b'"' | b'\'', b',' | b'}' | b')' | b']', ..]);
        match (rest, quote) {
            ([b'\n' | b'\r', ..] | [b'\\', b'n', ..], _) => break,
            ([b'|' | b';' | b'`', ..] | [b'&', b'&', ..], None) => break,
            (_, None) if ends_string => break,
            ([mark @ (b'"' | b'\''), ..], None) => quote = Some(*mark),
            ([mark, ..], Some(open)) if *mark == open => quote = None,
            _ => {}
        }
        at += 1;
    }
    words.push(word_start..at);
    words.retain(|word| !word.is_empty());
    words
}
