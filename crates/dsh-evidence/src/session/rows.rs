//! A log's own events, as a stream: one thread unpacks, others parse, and the caller folds.

use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;

use memchr::memmem;
use serde_json::Value;

use super::blocks::Block;
use super::limits::{Excess, MAX_DAMAGED_LINES, MAX_UNPACKED_BYTES};
use super::order::Order;
use super::{Log, Result};
use crate::Event;
use crate::decoder::{Decoder, Detail, Row, RowError};

const BLOCK_BYTES: usize = 256 << 10;
const MAX_WARNINGS: usize = 20;
/// More would wait for the one thread that unpacks.
const MAX_PARSERS: usize = 3;

type Parsed = Vec<(u64, std::result::Result<Row, RowError>)>;

/// What is known of a log once its last row is read.
pub(super) struct Ended {
    pub warnings: Vec<String>,
    pub last_row_ms: u64,
}

fn parse(block: &Block, after_line: u64, detail: Detail) -> Parsed {
    let own = block.lines().filter(|(number, _)| *number > after_line);
    own.map(|(number, line)| (number, Row::parse(line, detail)))
        .collect()
}

impl Log {
    /// Gives `each` the session's own events, without those that a fork inherited.
    /// Returns a warning for each damaged line. A torn last line is dropped, and is no damage.
    pub fn events(&self, each: impl FnMut(Event)) -> Result<Vec<String>> {
        Ok(self.fold(Detail::Full, each)?.warnings)
    }

    pub(super) fn fold(&self, detail: Detail, mut each: impl FnMut(Event)) -> Result<Ended> {
        if self.stored_len() > MAX_UNPACKED_BYTES {
            return Err(self.refusal(Excess::Unpacked));
        }
        let (mut decoder, mut order) = (Decoder::of(self.header()), Order::default());
        let (mut warnings, mut damaged) = (Vec::new(), 0);
        let mut decode = |row| decoder.push(row, &mut each);
        let after_line = self.last_inherited_line(&mut warnings)?;
        self.parse_in_order(after_line, detail, |rows| {
            for (line, row) in rows {
                match row {
                    Ok(row) if row.seq.is_some_and(|seq| seq < self.header().seed_length) => {}
                    Ok(row) => order.push(line, row, &mut decode),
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
                _ => Err(self.refusal(Excess::Damage)),
            }
        })?;
        order.flush(&mut decode);
        decoder.finish().into_iter().for_each(each);
        if let Some(line) = order.rewound_at {
            warnings.push(format!(
                "{}: the events' numbers go back at line {line}, as when two DSH processes write \
                 one session; the work of both is counted, and its times may be off",
                self.name().display()
            ));
        }
        if damaged > MAX_WARNINGS {
            warnings.push(format!(
                "{}: {} more damaged lines were skipped",
                self.name().display(),
                damaged - MAX_WARNINGS
            ));
        }
        Ok(Ended {
            warnings,
            last_row_ms: decoder.time_ms(),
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
                        .try_for_each(|block| done.send(parse(&block, after_line, detail)))
                });
                (give, take)
            };
            // Blocks are dealt out and collected in the same turn, which keeps their order.
            let (gives, takes): (Vec<_>, Vec<_>) = (0..count).map(parser).unzip();
            let unpacker = scope.spawn(move || {
                let mut turn = gives.iter().cycle();
                self.blocks(BLOCK_BYTES, |block| {
                    match turn.next().map(|give| give.send(block)) {
                        Some(Ok(())) => ControlFlow::Continue(()),
                        _ => ControlFlow::Break(()),
                    }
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
    fn last_inherited_line(&self, warnings: &mut Vec<String>) -> Result<u64> {
        let is_fork = self.header().is_seeded;
        let (mut header, mut end_of_seed) = (None, None);
        let marker = memmem::Finder::new("\"session/end-seed\"");
        self.blocks(if is_fork { BLOCK_BYTES } else { 512 }, |block| {
            header = header.or(block.lines().next().map(|(number, _)| number));
            if !is_fork && header.is_some() {
                return ControlFlow::Break(());
            }
            let marked = block
                .lines()
                .filter(|(_, line)| marker.find(line).is_some());
            for (number, line) in marked {
                let row: Value = serde_json::from_slice(line).unwrap_or_default();
                if row["type"] == "session/end-seed" && row["data"]["inherited"] == true {
                    end_of_seed = Some(number);
                }
            }
            ControlFlow::Continue(())
        })?;
        if is_fork && end_of_seed.is_none() {
            warnings.push(format!(
                "{}: this fork has lost the end of what it inherited, so its parent's work is counted too",
                self.name().display()
            ));
        }
        Ok(end_of_seed.or(header).unwrap_or(0))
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
}
