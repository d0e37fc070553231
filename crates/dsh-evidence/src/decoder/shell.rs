//! A command's status, which DSH writes only in the last line of its output.

/// Enough of the end of an output to hold a status line and the notice after it.
const TAIL_BYTES: usize = 600;

const CODES: [&str; 3] = [
    "[exit code: ",
    "[Command finished with exit code ",
    "[shell exited: code ",
];
const SIGNALS: [&str; 2] = ["[killed by signal: ", "[shell killed by signal: "];

/// How a command ended, supposing that the output is a shell's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Exit {
    pub is_failure: bool,
    pub code: Option<i32>,
}

impl Exit {
    const SUCCESS: Self = Self {
        is_failure: false,
        code: Some(0),
    };

    pub fn of(output: &str) -> Self {
        let mut lines = output.rsplit('\n');
        let last = lines
            .next()
            .filter(|line| !line.starts_with("The persistent "))
            .or_else(|| lines.next());
        let value = |markers: &[&str]| {
            markers
                .iter()
                .find_map(|marker| last?.strip_prefix(marker)?.strip_suffix(']'))
        };
        if let Some(code) = value(&CODES).and_then(|code| code.parse::<i64>().ok()) {
            // Windows has 32-bit statuses without a sign.
            return Self {
                is_failure: code != 0,
                code: Some(code as i32),
            };
        }
        match value(&SIGNALS) {
            Some(_) => Self {
                is_failure: true,
                code: None,
            },
            None => Self::SUCCESS,
        }
    }

    /// False if this text, still in JSON, cannot end in a status line, and need not be decoded.
    pub fn may_be_in(json: &str) -> bool {
        let tail = &json[json.floor_char_boundary(json.len().saturating_sub(TAIL_BYTES))..];
        tail.ends_with("]\"") || tail.contains("The persistent ")
    }
}
