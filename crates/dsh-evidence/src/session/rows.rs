//! A log's own events, as a stream: one thread unpacks, others parse, and the caller folds.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;

use memchr::{memchr, memchr_iter, memmem, memrchr};
use serde_json::Value;

use super::{Log, Result, SessionError};
use crate::Event;
use crate::decoder::{Decoder, Detail, Row, RowError};

const BLOCK_BYTES: u64 = 128 << 10;
const MAX_LINE_BYTES: usize = 32 << 20;
const MAX_UNPACKED_BYTES: u64 = 1 << 30;
const MAX_DAMAGED_LINES: usize = 10_000;
const MAX_WARNINGS: usize = 20;
/// More would wait for the one thread that unpacks.
const MAX_PARSERS: usize = 3;

/// Whole lines, and the number of the first.
struct Block {
    first_line: u64,
    bytes: Vec<u8>,
}

type Parsed = Vec<(u64, std::result::Result<Row, RowError>)>;

impl Block {
    fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let mut start = 0;
        let lines = memchr_iter(b'\n', &self.bytes)
            .map(move |end| &self.bytes[std::mem::replace(&mut start, end + 1)..end]);
        (self.first_line..)
            .zip(lines)
            .filter(|(_, line)| !line.trim_ascii_start().is_empty())
    }

    fn parse(&self, after_line: u64, detail: Detail) -> Parsed {
        let own = self.lines().filter(|(number, _)| *number > after_line);
        own.map(|(number, line)| (number, Row::parse(line, detail)))
            .collect()
    }
}

impl Log {
    /// Gives `each` the session's own events, without those that a fork inherited.
    /// Returns a warning for each damaged line. A torn last line is dropped, and is no damage.
    pub fn events(&self, each: impl FnMut(Event)) -> Result<Vec<String>> {
        self.fold(Detail::Full, each)
    }

    pub(super) fn fold(&self, detail: Detail, mut each: impl FnMut(Event)) -> Result<Vec<String>> {
        let after_line = self.last_inherited_line()?;
        let (mut decoder, mut warnings, mut damaged) = (Decoder::new(), Vec::new(), 0);
        self.parse_in_order(after_line, detail, |rows| {
            for (line, row) in rows {
                match row {
                    Ok(row) if row.seq.is_some_and(|seq| seq < self.header().seed_length) => {}
                    Ok(row) => decoder.push(row, &mut each),
                    Err(error) => {
                        damaged += 1;
                        if damaged <= MAX_WARNINGS {
                            warnings.push(self.damage_warning(line, &error));
                        }
                    }
                }
            }
            match damaged {
                ..=MAX_DAMAGED_LINES => Ok(()),
                _ => Err(self.limit(format!(
                    "more than the limit of {MAX_DAMAGED_LINES} lines are damaged"
                ))),
            }
        })?;
        decoder.finish().into_iter().for_each(each);
        if damaged > MAX_WARNINGS {
            warnings.push(format!(
                "{}: {} more damaged lines were skipped",
                self.name().display(),
                damaged - MAX_WARNINGS
            ));
        }
        Ok(warnings)
    }

    /// The events in the first `blocks` of the log, until `each` has seen enough.
    pub(super) fn peek(
        &self,
        mut blocks: usize,
        mut each: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut decoder = Decoder::new();
        self.blocks(|block| {
            let mut flow = ControlFlow::Continue(());
            for row in block
                .lines()
                .filter_map(|(_, line)| Row::parse(line, Detail::Figures).ok())
            {
                decoder.push(row, &mut |event| flow = each(event));
                flow?;
            }
            blocks -= 1;
            if blocks == 0 {
                ControlFlow::Break(())
            } else {
                flow
            }
        })
    }

    fn parse_in_order(
        &self,
        after_line: u64,
        detail: Detail,
        mut each: impl FnMut(Parsed) -> Result<()>,
    ) -> Result<()> {
        let count =
            std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_PARSERS));
        std::thread::scope(|scope| {
            let parser = |_| {
                let (give, blocks) = sync_channel::<Block>(2);
                let (done, take) = sync_channel(2);
                scope.spawn(move || {
                    blocks
                        .iter()
                        .try_for_each(|block| done.send(block.parse(after_line, detail)))
                });
                (give, take)
            };
            // Blocks are dealt out and collected in the same turn, which keeps their order.
            let (gives, takes): (Vec<_>, Vec<_>) = (0..count).map(parser).unzip();
            let unpacker = scope.spawn(move || {
                let mut turn = gives.iter().cycle();
                self.blocks(|block| match turn.next().map(|give| give.send(block)) {
                    Some(Ok(())) => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                })
            });
            let folded = takes
                .iter()
                .cycle()
                .map_while(|take| take.recv().ok())
                .try_for_each(&mut each);
            drop(takes);
            folded.and(
                unpacker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
    }

    /// The header's line or, in a fork of format 2 or later, the last line that it inherited.
    fn last_inherited_line(&self) -> Result<u64> {
        let (mut last, marker) = (None, memmem::Finder::new("\"session/end-seed\""));
        self.blocks(|block| {
            last = last.or(block.lines().next().map(|(number, _)| number));
            if !self.header().is_seeded && last.is_some() {
                return ControlFlow::Break(());
            }
            for (number, line) in block
                .lines()
                .filter(|(_, line)| marker.find(line).is_some())
            {
                let row: Value = serde_json::from_slice(line).unwrap_or_default();
                if row["type"] == "session/end-seed" && row["data"]["inherited"] == true {
                    last = Some(number);
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(last.unwrap_or(0))
    }

    fn blocks(&self, mut each: impl FnMut(Block) -> ControlFlow<()>) -> Result<()> {
        self.unpack(|input| {
            let (mut bytes, mut first_line, mut unpacked) = (Vec::new(), 1, 0);
            loop {
                let unfinished = bytes.len();
                bytes.reserve(BLOCK_BYTES as usize);
                let read = input
                    .take(BLOCK_BYTES)
                    .read_to_end(&mut bytes)
                    .map_err(|cause| self.io_error(cause))?;
                unpacked += read as u64;
                if unpacked > MAX_UNPACKED_BYTES {
                    return Err(self.limit("it unpacks to more than the limit of 1 GiB".to_owned()));
                }
                let fresh = &bytes[unfinished..];
                if unfinished + memchr(b'\n', fresh).unwrap_or(read) > MAX_LINE_BYTES {
                    return Err(self.limit(format!(
                        "line {first_line} is longer than the limit of 32 MiB"
                    )));
                }
                let (lines, last_end) = (
                    memchr_iter(b'\n', fresh).count() as u64,
                    memrchr(b'\n', fresh),
                );
                if let Some(end) = last_end {
                    let rest = bytes.split_off(unfinished + end + 1);
                    if each(Block {
                        first_line,
                        bytes: std::mem::replace(&mut bytes, rest),
                    })
                    .is_break()
                    {
                        return Ok(());
                    }
                    first_line += lines;
                }
                if read == 0 {
                    return Ok(());
                }
            }
        })
    }

    fn damage_warning(&self, line: u64, error: &RowError) -> String {
        // The parser saw the line alone, so the line number in its message is always 1.
        let reason =
            crate::text::one_line(&error.to_string().replace("line 1 column", "column"), 120);
        format!(
            "{}: line {line} is damaged and was skipped ({reason})",
            self.name().display()
        )
    }

    fn limit(&self, reason: String) -> SessionError {
        SessionError::Limit {
            path: self.name(),
            reason,
        }
    }
}
