//! Errors here only ever become text for a model or a person.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A message. `?` makes one from any error, with its causes.
#[derive(Debug, Clone)]
pub(crate) struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |cause| cause.source()) {
            message += &format!(": {cause}");
        }
        Self(message)
    }
}
