//! The title of a long session. DSH appends a new name to the log, so it can be anywhere in it.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use memchr::memmem;

use super::Log;
use crate::EventKind;
use crate::decoder::{Decoder, Detail, Row};

pub(super) const TITLE_TYPE: &str = "\"session/title\"";
const BLOCK_BYTES: usize = 256 << 10;
/// What one listing reads of long logs, as stored. That takes about half a second.
const BYTES_FOR_A_LISTING: u64 = 64 << 20;

/// Remembers the titles of long logs from one listing to the next, until a log changes.
#[derive(Debug, Default)]
pub struct Titles {
    /// With the size that the log had. A log only grows.
    known: HashMap<PathBuf, (u64, Option<String>)>,
    bytes_read: u64,
}

impl Titles {
    pub(super) fn begin_listing(&mut self) {
        self.bytes_read = 0;
    }

    /// The last title in the whole log, unless this listing has read its share.
    pub(super) fn last_of(&mut self, log: &Log) -> Option<String> {
        let size = log.stored_len();
        let is_known = (self.known.get(log.path())).is_some_and(|(then, _)| *then == size);
        if !is_known && self.bytes_read + size <= BYTES_FOR_A_LISTING {
            self.bytes_read += size;
            let title = last_title(log);
            self.known.insert(log.path().to_owned(), (size, title));
        }
        self.known.get(log.path())?.1.clone()
    }
}

fn last_title(log: &Log) -> Option<String> {
    let title_type = memmem::Finder::new(TITLE_TYPE);
    let mut title = None;
    // What cannot be read here is only missing from the list; `inspect` says why.
    let _ = log.blocks(BLOCK_BYTES, |block| {
        let lines = block.lines().map(|(_, line)| line);
        let marked = lines.filter(|line| title_type.find(line).is_some());
        for row in marked.flat_map(|line| Row::parse(line, Detail::Figures)) {
            Decoder::new().push(row, &mut |event| {
                if let EventKind::Title(text) = event.kind {
                    title = Some(text);
                }
            });
        }
        ControlFlow::Continue(())
    });
    title
}
