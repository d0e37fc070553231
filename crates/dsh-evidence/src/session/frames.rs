//! A log's many zstd frames as one stream that survives a torn or damaged one.

use std::io::{self, Read};

use memchr::memmem;
use zstd::stream::raw::{Decoder, Operation};

use super::limits::MAX_DAMAGED_LINES;

pub(super) const MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

/// Stands in for a damaged frame, so that the loss is reported at its line.
const DAMAGED: &[u8] = b"(a damaged zstd frame)\n";

const READ_BYTES: u64 = 32 << 10;
/// More than the decoder can take in without giving anything out: one block.
const MAX_UNPROVEN_BYTES: usize = 256 << 10;

pub(super) struct Frames<R> {
    input: R,
    decoder: Decoder<'static>,
    packed: Vec<u8>,
    /// How much of `packed` the decoder has taken.
    taken: usize,
    /// From here on, what it took may be later frames, which a damaged length made it swallow.
    unproven: usize,
    damaged: usize,
    pending: &'static [u8],
}

impl<R: Read> Frames<R> {
    pub fn new(input: R) -> io::Result<Self> {
        Ok(Self {
            input,
            decoder: Decoder::new()?,
            packed: Vec::new(),
            taken: 0,
            unproven: 1,
            damaged: 0,
            pending: &[],
        })
    }

    /// False at the end of the file.
    fn refill(&mut self) -> io::Result<bool> {
        let done =
            (self.unproven.min(self.taken)).max(self.taken.saturating_sub(MAX_UNPROVEN_BYTES));
        self.packed.drain(..done);
        self.taken -= done;
        self.unproven = self.unproven.saturating_sub(done);
        self.packed.reserve(READ_BYTES as usize);
        let mut input = self.input.by_ref().take(READ_BYTES);
        Ok(input.read_to_end(&mut self.packed)? > 0)
    }

    /// False if no frame follows.
    fn skip_to_next_frame(&mut self) -> io::Result<bool> {
        self.decoder.reinit()?;
        loop {
            let unproven = self.packed.get(self.unproven..).unwrap_or_default();
            if let Some(offset) = memmem::find(unproven, &MAGIC) {
                self.taken = self.unproven + offset;
                self.unproven = self.taken + 1;
                return Ok(true);
            }
            self.taken = self.packed.len();
            self.unproven = (self.unproven).max(self.taken.saturating_sub(MAGIC.len() - 1));
            if !self.refill()? {
                return Ok(false);
            }
        }
    }
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.pending.is_empty() && !out.is_empty() && self.damaged <= MAX_DAMAGED_LINES {
            let is_at_end = self.taken == self.packed.len() && !self.refill()?;
            match self.decoder.run_on_buffers(&self.packed[self.taken..], out) {
                Ok(status) => {
                    self.taken += status.bytes_read;
                    if status.remaining == 0 {
                        self.unproven = self.taken + 1;
                    } else if status.bytes_written > 0 {
                        self.unproven = self
                            .unproven
                            .max(self.taken.saturating_sub(status.bytes_read));
                    }
                    if status.bytes_written > 0 {
                        return Ok(status.bytes_written);
                    }
                    if !is_at_end {
                        continue;
                    }
                    // A last frame that is cut short just ends: that is how a live or killed log looks.
                    if !self.skip_to_next_frame()? {
                        return Ok(0);
                    }
                }
                Err(_) => drop(self.skip_to_next_frame()?),
            }
            self.pending = DAMAGED;
            self.damaged += 1;
        }
        self.pending.read(out)
    }
}
