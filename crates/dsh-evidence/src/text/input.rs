//! Text that a person wrote: a settings file, or a prompt on stdin.

use std::io::{self, Read};

use dsh_words::{Message, SettingFact};

const MAX_BYTES: u64 = 4 << 20;

/// Why [`read`] gives no text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is too much of it.
    #[error("{}", self.message())]
    TooLarge,
    /// Some of its bytes are no character.
    #[error("{}", self.message())]
    NotUtf8,
}

impl ReadError {
    /// The same, to be worded for a terminal or a page.
    pub fn message(&self) -> Message {
        match self {
            Self::Io(cause) => Message::verbatim(cause),
            Self::TooLarge => SettingFact::FileTooLarge.into(),
            Self::NotUtf8 => SettingFact::FileNotUtf8.into(),
        }
    }
}

/// Reads up to 4 MiB of UTF-8, or of UTF-16 with a byte order mark. The mark is dropped.
///
/// ```
/// # use dsh_evidence::text;
/// assert_eq!(text::read(&b"\xef\xbb\xbfok"[..]).unwrap(), "ok");
/// assert_eq!(text::read(&b"\xff\xfeo\0k\0"[..]).unwrap(), "ok");
/// assert!(text::read(&b"caf\xe9"[..]).is_err());
/// ```
pub fn read(input: impl Read) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(ReadError::NotUtf8),
    }
}
