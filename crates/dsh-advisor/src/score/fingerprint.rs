//! Hashes of output that stay the same when only times, ids and addresses differ.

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

/// Every byte counts, except what the command's own `echo`s printed.
pub(super) fn exact(output: &str, echoes: &[u64]) -> u64 {
    if echoes.is_empty() {
        Hash::of(output.trim())
    } else {
        Hash::of(without(output, echoes).trim())
    }
}

/// Times, ids, addresses and line numbers do not count.
pub(super) fn steady(output: &str, echoes: &[u64]) -> u64 {
    let own;
    let output = if echoes.is_empty() {
        output
    } else {
        own = without(output, echoes);
        &own
    }
    .trim();
    let [head, tail] = ends(output);
    let mut hash = head
        .lines()
        .chain(tail.lines())
        .fold(Hash::default(), steady_line);
    let mut room = END_BYTES;
    for line in output[head.len()..output.len() - tail.len()].lines() {
        hash = hash.number(0);
        if line.len() <= room && states_a_value(line.trim_ascii_start()) {
            room -= line.len();
            hash = steady_line(hash, line);
        }
    }
    hash.0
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
    ]
    .iter()
    .any(|start| line.starts_with(start))
}

fn without(output: &str, echoes: &[u64]) -> String {
    output
        .split_inclusive('\n')
        .filter(|line| !echoes.contains(&Hash::of(line.trim())))
        .collect()
}

fn steady_line(mut hash: Hash, line: &str) -> Hash {
    let bytes = line.as_bytes();
    let in_word = |at: usize| {
        bytes
            .get(at)
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
    };
    let (mut previous, mut previous_varies, mut at) = ("", false, 0);
    while at < bytes.len() {
        let gap_start = at;
        while at < bytes.len() && !in_word(at) {
            at += 1;
        }
        let start = at;
        while in_word(at) {
            at += 1;
        }
        let word = Word {
            text: &line[start..at],
            gap: &line[gap_start..start],
            after: &line[at..],
            previous,
            previous_varies,
            line,
        };
        previous_varies = word.varies();
        if !previous_varies {
            // Rules such as `=====` grow and shrink with the duration between them.
            hash = hash
                .number(
                    word.gap
                        .bytes()
                        .next_back()
                        .filter(|byte| *byte == b'-')
                        .map_or(0, u64::from),
                )
                .text(word.text);
        }
        previous = word.text;
    }
    hash
}

/// A run of letters and digits, with what surrounds it.
struct Word<'a> {
    text: &'a str,
    /// The punctuation and spaces before it.
    gap: &'a str,
    after: &'a str,
    previous: &'a str,
    previous_varies: bool,
    line: &'a str,
}

impl Word<'_> {
    fn varies(&self) -> bool {
        let bytes = self.text.as_bytes();
        let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_hex = || bytes.iter().all(u8::is_ascii_hexdigit);
        let continues =
            self.previous_varies && matches!(self.gap, "-" | ":" | "." | "/" | "+" | "_");
        if digits == 0 {
            return bytes.is_empty()
                || (bytes.len() >= 8 || continues) && is_hex()
                || self.previous_varies && is_unit(self.text)
                || self.is_temporary();
        }
        if continues || self.is_temporary() || names_an_id(self.previous) && !self.names_a_file() {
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
        let in_brackets = self.gap.ends_with(['[', '('])
            && !self.previous.is_empty()
            && self.after.starts_with("]:");
        (self.text.len() >= 4 || leads_on || in_brackets)
            && !self.names_a_file()
            && !self.is_asserted()
    }

    fn is_asserted(&self) -> bool {
        // A bounded look keeps one huge line of numbers linear.
        let line = &self.line[..self.line.floor_char_boundary(160)];
        [
            "== ", "!= ", "xpected", "eceived", "got ", "left:", "right:", "ctual",
        ]
        .iter()
        .any(|mark| line.contains(mark))
            && !line.starts_with("==")
    }

    fn names_a_file(&self) -> bool {
        matches!(self.after.as_bytes(), [b'.' | b'_', b'a'..=b'z', ..])
            && !self.gap.ends_with(' ')
            && self.text.len() <= 4
    }

    fn is_temporary(&self) -> bool {
        self.text.starts_with("tmp") && (self.text.len() > 3 || self.previous == "tmp")
            || self.previous == "tmp" && self.gap == "."
            || self.previous.starts_with("tmp") && self.gap == "_"
    }
}

fn is_unit(word: &str) -> bool {
    matches!(
        word,
        "s" | "ms"
            | "us"
            | "µs"
            | "ns"
            | "m"
            | "sec"
            | "secs"
            | "second"
            | "seconds"
            | "min"
            | "minutes"
            | "milliseconds"
    )
}

fn names_an_id(word: &str) -> bool {
    const NAMES: [&str; 21] = [
        "id",
        "pid",
        "tid",
        "port",
        "line",
        "request",
        "req",
        "job",
        "thread",
        "worker",
        "attempt",
        "try",
        "retry",
        "seed",
        "run",
        "session",
        "process",
        "trace",
        "txn",
        "pytest",
        "container",
    ];
    NAMES.iter().any(|name| word.eq_ignore_ascii_case(name)) || word.ends_with("Id")
}
