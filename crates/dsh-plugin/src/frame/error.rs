//! Errors here only ever become text for a model or a person.

use std::any::Any;
use std::fmt;

use dsh_evidence::session::SessionError;
use dsh_evidence::settings::SettingsError;
use dsh_evidence::store::StoreError;
use dsh_words::{Language, Message};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A message. `?` makes one from any error, with its fact or else with its causes.
#[derive(Debug, Clone)]
pub(crate) struct Error(Message);

impl Error {
    pub(crate) fn new(message: impl Into<Message>) -> Self {
        Self(message.into())
    }

    pub(crate) fn on_page(&self, language: Language) -> String {
        self.0.on_page(language)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        Self(message_of(&error).unwrap_or_else(|| {
            let mut text = error.to_string();
            for cause in std::iter::successors(error.source(), |cause| cause.source()) {
                text += &format!(": {cause}");
            }
            text.into()
        }))
    }
}

/// The message of an error of our libraries.
fn message_of(error: &dyn Any) -> Option<Message> {
    (error.downcast_ref().map(dsh_compare::Error::message))
        .or_else(|| error.downcast_ref().map(SessionError::message))
        .or_else(|| error.downcast_ref().map(SettingsError::message))
        .or_else(|| error.downcast_ref().map(StoreError::message))
        .or_else(|| error.downcast_ref().cloned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_librarys_error_keeps_its_fact() {
        let error = Error::from(dsh_compare::Error::OfflineUnconfined);

        assert!(error.to_string().contains("--no-sandbox"));
        assert!(error.on_page(Language::English).contains("“Sandbox”"));
        assert!(error.on_page(Language::Chinese).contains("“沙箱”"));
    }
}
