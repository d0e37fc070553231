//! Splits output into lines without ever holding more than one of bounded length.

use std::ops::ControlFlow;

pub(super) struct Lines<F> {
    limit: usize,
    on_line: F,
    partial: Vec<u8>,
    too_long: bool,
    skipped: u64,
}

impl<F: FnMut(&[u8]) -> ControlFlow<()>> Lines<F> {
    pub fn new(limit: usize, on_line: F) -> Self {
        Self {
            limit,
            on_line,
            partial: Vec::new(),
            too_long: false,
            skipped: 0,
        }
    }

    /// Delivers every line that `chunk` completes, and breaks if the reader did for any of them.
    pub fn push(&mut self, mut chunk: &[u8]) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        while let Some(end) = memchr::memchr(b'\n', chunk) {
            self.gather(&chunk[..end]);
            if self.deliver().is_break() {
                flow = ControlFlow::Break(());
            }
            chunk = &chunk[end + 1..];
        }
        self.gather(chunk);
        flow
    }

    /// Delivers a last line that has no `\n`, and returns how many lines were too long.
    pub fn finish(mut self) -> u64 {
        if !self.partial.is_empty() {
            let _ = self.deliver();
        }
        self.skipped
    }

    fn gather(&mut self, bytes: &[u8]) {
        if self.too_long {
            return;
        }
        if self.partial.len() + bytes.len() > self.limit {
            self.too_long = true;
            self.skipped += 1;
            self.partial = Vec::new();
        } else {
            self.partial.extend(bytes);
        }
    }

    fn deliver(&mut self) -> ControlFlow<()> {
        if std::mem::take(&mut self.too_long) {
            return ControlFlow::Continue(());
        }
        let flow = (self.on_line)(&self.partial);
        self.partial.clear();
        flow
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_costs_only_itself() {
        let mut seen = Vec::new();
        let mut lines = Lines::new(4, |line: &[u8]| {
            seen.push(line.to_vec());
            ControlFlow::Continue(())
        });
        for chunk in ["ab", "cd\ntoo", " long", " by far\n\nend"] {
            assert!(lines.push(chunk.as_bytes()).is_continue());
        }
        assert_eq!(lines.finish(), 1);
        assert_eq!(seen, [&b"abcd"[..], b"", b"end"]);
    }
}
