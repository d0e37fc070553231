//! Hashes of output that stay the same when only times, ids and addresses differ.

use std::borrow::Cow;

/// How much of each end of a failure is read word by word, and as much again of its middle.
const END_BYTES: usize = 1024;

/// A hash that is the same in every release, since scores are saved.
#[derive(Clone, Copy, Default)]
pub(super) struct Hash(pub u64);

impl Hash {
    pub fn of(text: &str) -> u64 {
        Hash::default().text(text).0
    }

    pub fn all<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
        texts.into_iter().fold(Hash::default(), Hash::text).0
    }

    pub fn number(self, number: u64) -> Self {
        let mixed = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Hash(mixed.rotate_left(29).wrapping_add(1))
    }

    pub fn text(self, text: &str) -> Self {
        let (words, rest) = text.as_bytes().as_chunks::<8>();
        let hash = words
            .iter()
            .fold(self, |hash, word| hash.number(u64::from_le_bytes(*word)));
        hash.number(
            rest.iter()
                .fold(1, |word, byte| word << 8 | u64::from(*byte)),
        )
    }
}

/// The start and the end of `output`, cut at lines so that a longer id does not move the cuts.
pub(super) fn ends(output: &str) -> [&str; 2] {
    if output.len() <= 2 * END_BYTES {
        return [output, ""];
    }
    let head = &output[..output.floor_char_boundary(END_BYTES)];
    let tail = &output[output.ceil_char_boundary(output.len() - END_BYTES)..];
    // Half the room, counted in lines, leaves slack for lines that change their length.
    let head_end = head
        .match_indices('\n')
        .nth(5)
        .map_or(head.len(), |(at, _)| at);
    let tail_start = tail.rmatch_indices('\n').nth(11).map_or(0, |(at, _)| at);
    [&head[..head_end], &tail[tail_start..]]
}

/// Times, ids, addresses, line numbers and the order of lines do not count.
pub(super) fn steady(output: &str) -> u64 {
    let output = output.trim();
    let [head, tail] = ends(output);
    let mut room = END_BYTES;
    let middle = output[head.len()..output.len() - tail.len()]
        .lines()
        .map(|line| {
            if line.len() <= room && states_a_value(line.trim_ascii_start()) {
                room -= line.len();
                steady_line(line)
            } else {
                1
            }
        });
    head.lines()
        .chain(tail.lines())
        .map(steady_line)
        .chain(middle)
        .fold(0, u64::wrapping_add)
}

/// The lines of a test report that change when the code does, while its summary stays the same.
fn states_a_value(line: &str) -> bool {
    [
        "E ",
        "left:",
        "right:",
        "Expected",
        "Received",
        "AssertionError",
        "error",
        "FAIL",
        "--- FAIL",
        "●",
    ]
    .iter()
    .any(|start| line.starts_with(start))
}

/// The output without what the command's own `echo`s printed.
pub(super) fn without<'a>(output: &'a str, echoes: &[u64]) -> Cow<'a, str> {
    if echoes.is_empty() {
        return output.into();
    }
    output
        .split_inclusive('\n')
        .filter(|line| !echoes.contains(&Hash::of(line.trim())))
        .collect()
}

fn steady_line(line: &str) -> u64 {
    let (mut hash, mut rest) = (Hash(1), line);
    let mut word = Word {
        is_assertion: is_assertion(line),
        ..Word::default()
    };
    while let Some((start, first)) = rest.char_indices().find(|(_, c)| c.is_alphanumeric()) {
        let (gap, from) = rest.split_at(start);
        if let Some(after) = strip_random_id(from) {
            rest = after;
            word.text = "";
            word.previous_varies = false;
            continue;
        }
        // Chinese puts no space around a number.
        let end = from.find(|c: char| !c.is_alphanumeric() || c.is_ascii() != first.is_ascii());
        let (text, after) = from.split_at(end.unwrap_or(from.len()));
        rest = after;
        word = Word {
            text,
            gap,
            after: rest,
            previous: word.text,
            in_temporary_name: word.text == "tmp" && matches!(gap, "/" | ".")
                // macOS ends its temporary folder in `/T/`.
                || (word.gap, word.text, gap) == ("/", "T", "/")
                || word.in_temporary_name && matches!(gap, "-" | "_"),
            ..word
        };
        word.previous_varies = word.varies();
        if !word.previous_varies {
            // Of the punctuation only a sign counts: rules of `=` grow and shrink with a duration.
            hash = hash.number(gap.ends_with('-').into()).text(text);
        }
    }
    hash.0
}

/// What follows a nanoid or the like. Letter case and digits alternate in it far more than in a name.
fn strip_random_id(text: &str) -> Option<&str> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let length = text.bytes().take(65).take_while(is_part).count();
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let id = &text.as_bytes()[..length];
    let changes = || {
        id.windows(2)
            .filter(|pair| class(pair[0]) != class(pair[1]))
    };
    let is_random = (18..=64).contains(&length)
        && id.iter().any(u8::is_ascii_uppercase)
        && id.iter().any(u8::is_ascii_lowercase)
        && 5 * changes().count() >= 2 * length;
    is_random.then(|| &text[length..])
}

fn is_assertion(line: &str) -> bool {
    // A bounded look keeps one huge line quick.
    let line = &line[..line.floor_char_boundary(160)];
    line.bytes().any(|byte| byte.is_ascii_digit())
        && !line.starts_with("==")
        && [
            "== ", "!= ", "xpected", "eceived", "got ", "left:", "right:", "ctual", "期望", "实际",
        ]
        .iter()
        .any(|mark| line.contains(mark))
}

/// A run of letters and digits, with what surrounds it.
#[derive(Default)]
struct Word<'a> {
    text: &'a str,
    /// The punctuation and spaces before it.
    gap: &'a str,
    after: &'a str,
    previous: &'a str,
    previous_varies: bool,
    /// Whether it is part of the name that follows `/tmp/`.
    in_temporary_name: bool,
    is_assertion: bool,
}

impl Word<'_> {
    fn varies(&self) -> bool {
        let bytes = self.text.as_bytes();
        let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_hex = || bytes.iter().all(u8::is_ascii_hexdigit);
        let continues =
            self.previous_varies && matches!(self.gap, "-" | ":" | "." | "/" | "+" | "_");
        // Java's `Thing@1a46affa`, and `req_…` whatever its letters.
        if self.gap == "@" && bytes.len() >= 6 && is_hex()
            || self.gap == "_" && bytes.len() >= 16 && names_an_id(self.previous)
        {
            return true;
        }
        if digits == 0 {
            return (bytes.len() >= 8 || continues) && is_hex()
                || continues && self.previous.len() >= 8 && self.gap == "-"
                || self.previous_varies && is_unit(self.text)
                || self.gap.contains([':', '=']) && is_id(self.previous)
                || is_about_time(self.text)
                || self.is_temporary();
        }
        // The 7 of `a.ts(4,7)`.
        let is_column = self.previous_varies && self.gap == "," && self.after.starts_with(')');
        if continues
            || is_column
            || self.is_temporary()
            || is_about_time(self.previous)
            || names_an_id(self.previous) && !self.names_a_file()
        {
            return true;
        }
        if digits == bytes.len() {
            return self.number_varies();
        }
        let changes = bytes
            .windows(2)
            .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
            .count();
        self.text.starts_with("0x")
            || is_unit(self.text.trim_start_matches(|c: char| c.is_ascii_digit()))
            || bytes.len() >= 5 && (changes >= 2 || digits >= 5 || bytes.len() >= 6 && is_hex())
    }

    /// Counts and asserted values are what changes when the agent gets somewhere.
    fn number_varies(&self) -> bool {
        let next_word = self
            .after
            .trim_start_matches(|c: char| c == '.' || c.is_ascii_digit())
            .trim_start();
        let next_word = next_word
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default();
        if self.text.len() >= 9 || is_unit(next_word) {
            return true;
        }
        let leads_on = matches!(
            self.after.as_bytes(),
            [b':' | b'-' | b'/' | b'.', b'0'..=b'9', ..]
        );
        if self.gap == ":" || self.gap.ends_with('#') || leads_on && !self.after.starts_with('.') {
            return true;
        }
        let in_brackets = matches!(self.gap, "[" | "(")
            && !self.previous.is_empty()
            && self
                .after
                .trim_start_matches(|c: char| c == ',' || c.is_ascii_digit())
                .strip_prefix([']', ')'])
                .is_some_and(|rest| rest.starts_with(':'));
        (self.text.len() >= 4 || leads_on || in_brackets)
            && !self.names_a_file()
            && !self.is_assertion
    }

    fn names_a_file(&self) -> bool {
        matches!(self.after.as_bytes(), [b'.' | b'_', b'a'..=b'z', ..])
            && !self.gap.ends_with(' ')
            && self.text.len() <= 4
    }

    fn is_temporary(&self) -> bool {
        self.text.starts_with("tmp") && (self.text.len() > 3 || self.previous == "tmp")
            || self.in_temporary_name && !self.after.starts_with('.')
            || self.previous.starts_with("tmp") && self.gap == "_"
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

fn is_unit(word: &str) -> bool {
    word.starts_with(['秒', '毫', 'µ'])
        || is_among(
            "s ms us ns m h sec secs second seconds min minutes milliseconds",
            word,
        )
}

#[rustfmt::skip]
fn is_about_time(word: &str) -> bool {
    matches!(
        word,
        "Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun" | "AM" | "PM" | "estimated"
            | "Jan" | "Feb" | "Mar" | "Apr" | "May" | "Jun" | "Jul" | "Aug" | "Sep" | "Oct" | "Nov" | "Dec"
    )
}

fn is_id(word: &str) -> bool {
    matches!(word, "id" | "ID" | "uuid" | "nonce") || word.ends_with("Id") || word.ends_with("ID")
}

fn names_an_id(word: &str) -> bool {
    const NAMES: &str = "pid tid uid fd port line request req job thread goroutine worker exec attempt \
        try retry seed run session process trace txn tx transaction conn connection ref pytest container";
    is_id(word)
        || is_among(NAMES, word)
        || ["编号", "进程", "端口", "第"]
            .iter()
            .any(|name| word.ends_with(name))
}
