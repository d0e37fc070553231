//! A log's many zstd frames as one stream that survives a torn or damaged one.

use std::io::{self, BufRead, Read};

use zstd::stream::raw::{Decoder, Operation};

pub(super) const MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

/// Stands in for a damaged frame, so that the loss is reported at its line.
const DAMAGED: &[u8] = b"(a damaged zstd frame)\n";

pub(super) struct Frames<R> {
    input: R,
    decoder: Decoder<'static>,
    pending: &'static [u8],
}

impl<R: BufRead> Frames<R> {
    pub fn new(input: R) -> io::Result<Self> {
        Ok(Self {
            input,
            decoder: Decoder::new()?,
            pending: &[],
        })
    }

    fn skip_to_next_frame(&mut self) -> io::Result<()> {
        self.decoder.reinit()?;
        let mut window = [0; 4];
        let mut bytes = (&mut self.input).bytes();
        while window != MAGIC {
            let Some(byte) = bytes.next() else {
                return Ok(());
            };
            window = [window[1], window[2], window[3], byte?];
        }
        self.decoder.run_on_buffers(&MAGIC, &mut []).map(drop)
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.pending.is_empty() && !out.is_empty() {
            let input = self.input.fill_buf()?;
            // A frame that is cut short just ends: that is how a live or killed log looks.
            let is_last = input.is_empty();
            match self.decoder.run_on_buffers(input, out) {
                Ok(status) => {
                    self.input.consume(status.bytes_read);
                    if status.bytes_written > 0 || is_last {
                        return Ok(status.bytes_written);
                    }
                }
                Err(_) if is_last => return Ok(0),
                Err(_) => {
                    // Past the start of the bad frame, which would otherwise be found again.
                    self.input.consume(1);
                    self.skip_to_next_frame()?;
                    self.pending = DAMAGED;
                }
            }
        }
        self.pending.read(out)
    }
}
