//! Logs that two DSH processes wrote at once.
//!
//! A process that opens a running session takes its turn for crashed, and appends rows that close
//! it as `interrupted`. The first process then writes on, from a `seq` that is already used.

use crate::decoder::Row;

/// Far more than DSH writes to close one turn.
const MAX_HELD_ROWS: usize = 1_000;

/// Passes rows on in order, without the closing rows that later ones prove wrong.
#[derive(Default)]
pub(super) struct Order {
    last_seq: Option<u64>,
    /// Closing rows, and the rows without events that followed them.
    held: Vec<Row>,
    /// The first line at which `seq` went back.
    pub rewound_at: Option<u64>,
}

impl Order {
    pub fn push(&mut self, line: u64, row: Row, out: &mut impl FnMut(Row)) {
        if row.seq.is_some() {
            if row.seq <= self.last_seq {
                self.rewound_at.get_or_insert(line);
                self.held.retain(|held| held.seq < row.seq);
            }
            self.last_seq = row.seq;
        }
        let waits = row.is_repair() || !self.held.is_empty() && !row.has_event();
        if waits && self.held.len() < MAX_HELD_ROWS {
            self.held.push(row);
        } else {
            self.flush(out);
            out(row);
        }
    }

    pub fn flush(&mut self, out: &mut impl FnMut(Row)) {
        self.held.drain(..).for_each(out);
    }
}
