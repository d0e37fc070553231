//! The two ends of an output of any length.

use std::borrow::Cow;
use std::collections::VecDeque;

/// The start and the end of an output, and the count of bytes between them.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    half: usize,
    omitted: u64,
}

impl Excerpt {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            half: limit / 2,
            ..Self::default()
        }
    }

    pub(super) fn push(&mut self, chunk: &[u8]) {
        let (first, rest) = chunk.split_at(chunk.len().min(self.half - self.head.len()));
        self.head.extend(first);
        let excess = (self.tail.len() + rest.len()).saturating_sub(self.half);
        let from_tail = excess.min(self.tail.len());
        self.tail.drain(..from_tail);
        self.tail.extend(&rest[excess - from_tail..]);
        self.omitted += excess as u64;
    }

    /// How many bytes were left out.
    pub fn omitted(&self) -> u64 {
        self.omitted
    }

    /// The text before and after the gap. Without a gap, all of it is in the first.
    pub fn ends(&self) -> (String, String) {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let tail = Vec::from(self.tail.clone());
        match self.omitted {
            0 => (text(&[self.head.as_slice(), &tail].concat()), String::new()),
            _ => (text(&self.head), text(&tail)),
        }
    }

    /// The output as text, with a line in place of what was left out.
    pub fn text(&self) -> String {
        let (head, tail) = self.ends();
        let gap = match self.omitted {
            0 => Cow::from(""),
            count => format!("\n[… {count} bytes omitted …]\n").into(),
        };
        head + &gap + &tail
    }

    /// The last `count` lines that are not blank. None is cut, so a secret in one can be masked.
    pub fn last_lines(&self, count: usize) -> String {
        let (head, tail) = self.ends();
        let (text, partial) = if self.omitted == 0 {
            (head, 0)
        } else {
            (tail, 1)
        };
        let lines: Vec<_> = text
            .lines()
            .skip(partial)
            .filter(|line| !line.trim().is_empty())
            .collect();
        lines[lines.len().saturating_sub(count)..].join("\n")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_ends_do_not_depend_on_how_output_arrives(chunks in prop::collection::vec("[a-z]{0,30}", 0..8), half in 0..20_usize) {
            let mut excerpt = Excerpt::new(2 * half);
            for chunk in &chunks {
                excerpt.push(chunk.as_bytes());
            }
            let all = chunks.concat();
            let omitted = all.len().saturating_sub(2 * half);
            let ends = if omitted == 0 { (all.clone(), String::new()) } else { (all[..half].into(), all[half + omitted..].into()) };
            prop_assert_eq!((excerpt.ends(), excerpt.omitted()), (ends, omitted as u64));
        }
    }
}
