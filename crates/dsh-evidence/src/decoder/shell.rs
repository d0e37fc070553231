//! A command's status, which DSH writes only in the last line of its output.

use std::sync::LazyLock;

use memchr::memmem;

use super::content::Texts;

/// Begins the line that follows the status when the persistent shell itself has ended.
const RESET_NOTICE: &str = "The persistent ";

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
            .filter(|line| !line.starts_with(RESET_NOTICE))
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

    /// The same, without decoding the many outputs that cannot end in a status.
    pub(super) fn of_undecoded(output: &Texts) -> Self {
        static NOTICE: LazyLock<memmem::Finder> =
            LazyLock::new(|| memmem::Finder::new(RESET_NOTICE));
        let json = output.last().json();
        if json.ends_with("]\"") || NOTICE.find(json.as_bytes()).is_some() {
            return Self::of(&output.joined());
        }
        Self::SUCCESS
    }
}
