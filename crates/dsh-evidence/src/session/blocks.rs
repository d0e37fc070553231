//! A log's bytes as blocks of whole lines.

use std::io::{self, Read};
use std::ops::ControlFlow;

use memchr::{memchr, memchr_iter, memrchr};

use super::limits::{Excess, MAX_LINE_BYTES, MAX_UNPACKED_BYTES};
use super::{Log, Result};

/// Real logs pack about 4 to 1. One that has unpacked to this many times its file is measured
/// before more of it is parsed, which makes its refusal far quicker.
const SUSPECT_RATIO: u64 = 20;
const MIN_SUSPECT_BYTES: u64 = 48 << 20;

/// Whole lines, and the number of the first.
pub(super) struct Block {
    first_line: u64,
    bytes: Vec<u8>,
}

impl Block {
    /// Its lines that are not empty, each with its number.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let mut start = 0;
        let lines = memchr_iter(b'\n', &self.bytes)
            .map(move |end| &self.bytes[std::mem::replace(&mut start, end + 1)..end]);
        (self.first_line..)
            .zip(lines)
            .filter(|(_, line)| !line.trim_ascii_start().is_empty())
    }
}

impl Log {
    /// Gives `each` blocks of about `size` bytes, until it breaks. A torn last line is left out.
    pub(super) fn blocks(
        &self,
        size: usize,
        mut each: impl FnMut(Block) -> ControlFlow<()>,
    ) -> Result<()> {
        let suspect = self.stored_len().saturating_mul(SUSPECT_RATIO);
        let mut suspect = Some(suspect.max(MIN_SUSPECT_BYTES));
        self.unpack(|input| {
            let (mut bytes, mut first_line, mut unpacked) = (Vec::new(), 1, 0);
            loop {
                let unfinished = bytes.len();
                bytes.reserve(size);
                let read = (input.take(size as u64).read_to_end(&mut bytes))
                    .map_err(|cause| self.io_error(cause))?;
                unpacked += read as u64;
                if unpacked > MAX_UNPACKED_BYTES
                    || suspect.take_if(|len| unpacked > *len).is_some() && self.is_too_large()?
                {
                    return Err(self.refusal(Excess::Unpacked));
                }
                let fresh = &bytes[unfinished..];
                if unfinished + memchr(b'\n', fresh).unwrap_or(read) > MAX_LINE_BYTES {
                    return Err(self.refusal(Excess::Line(first_line)));
                }
                if let Some(end) = memrchr(b'\n', fresh) {
                    let lines = memchr_iter(b'\n', fresh).count() as u64;
                    let rest = bytes.split_off(unfinished + end + 1);
                    let bytes = std::mem::replace(&mut bytes, rest);
                    if each(Block { first_line, bytes }).is_break() {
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

    fn is_too_large(&self) -> Result<bool> {
        // A zip states its members' sizes, and cannot be read twice at once.
        if self.is_in_zip() {
            return Ok(false);
        }
        self.unpack(|input| {
            let unpacked = io::copy(&mut input.take(MAX_UNPACKED_BYTES + 1), &mut io::sink());
            Ok(unpacked.map_err(|cause| self.io_error(cause))? > MAX_UNPACKED_BYTES)
        })
    }
}
