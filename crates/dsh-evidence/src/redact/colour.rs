//! Seeing through the colour codes with which a terminal program splits a name from its value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A code, also as JSON and programs write it.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|␛)(?:\[[0-9;:]*[mK]|\(B)")
        .expect("a tested pattern")
});

/// A text without its colour codes.
pub(crate) struct Uncoloured {
    pub text: String,
    /// For each code: where it stood in `text`, and the bytes removed up to its end.
    removed: Vec<(usize, usize)>,
}

impl Uncoloured {
    /// `None` if the text has no colour.
    pub(crate) fn of(coloured: &str) -> Option<Self> {
        let escapes = ["\x1b", "\\u001", "\\x1", "\\033", "␛"];
        if !escapes.iter().any(|escape| coloured.contains(escape)) {
            return None;
        }
        let (mut text, mut removed, mut copied) = (String::new(), Vec::new(), 0);
        for code in CODE.find_iter(coloured) {
            text.push_str(&coloured[copied..code.start()]);
            removed.push((text.len(), code.end() - text.len()));
            copied = code.end();
        }
        text.push_str(&coloured[copied..]);
        (copied > 0).then_some(Self { text, removed })
    }

    /// The same place in the coloured text, without the codes around it.
    pub(super) fn in_coloured(&self, range: &Range<usize>) -> Range<usize> {
        let place = |at: usize| {
            let codes = self.removed.partition_point(|(stood, _)| *stood <= at);
            at + self.removed[..codes].last().map_or(0, |(_, bytes)| *bytes)
        };
        place(range.start)..place(range.end - 1) + 1
    }
}
