//! One loader for the TOML files that people write: settings, `dshx.toml` and suites.
//!
//! Each library defines its own settings struct with `#[serde(default, deny_unknown_fields)]`;
//! a frontend joins them in one and opens a [`SettingsFile`] of that type.

mod document;
mod duration;
mod spelling;
mod version;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use dsh_words::{GeneralFact, Message, SettingFact};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use document::Change;
use document::{Document, split_key};
pub use duration::TimeLimit;
pub use version::Version;

use crate::store::{create_private_dir, write_atomically};
use crate::text::{self, ReadError};

/// A file or a value could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum SettingsError {
    /// The file is not valid.
    File {
        /// The file.
        path: PathBuf,
        /// Where and why.
        reason: Message,
    },
    /// A setting does not exist or cannot take the value.
    Value {
        /// The setting.
        key: String,
        /// Why not.
        reason: Message,
    },
    /// There is no such setting.
    UnknownKey(String),
    /// The disk refused.
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
}

impl SettingsError {
    /// The cause and the way out, as a fact.
    pub fn message(&self) -> Message {
        match self {
            Self::File { path, reason } => Message::from(SettingFact::InvalidFile {
                path: path.display().to_string(),
                reason: reason.clone(),
            }),
            Self::Value { key, reason } => Message::from(SettingFact::CannotSet {
                name: key.clone(),
                reason: reason.clone(),
            }),
            Self::UnknownKey(key) => SettingFact::Unknown { name: key.clone() }.into(),
            Self::Io { path, cause } => Message::from(GeneralFact::CannotUse {
                path: path.display().to_string(),
                cause: cause.to_string(),
            }),
        }
    }
}

/// Reads a TOML file as people save it: with a BOM, CRLF, or keys in another letter case.
pub fn read_toml<T: DeserializeOwned + JsonSchema>(path: &Path) -> Result<T, SettingsError> {
    let document = Document::<T>::parse(&read_text(path)?);
    document
        .and_then(|document| document.value())
        .map_err(invalid_file(path))
}

fn read_text(path: &Path) -> Result<String, SettingsError> {
    let file = File::open(path).map_err(io_error(path))?;
    text::read(file).map_err(|error| match error {
        ReadError::Io(cause) => io_error(path)(cause),
        other => invalid_file(path)(other.message()),
    })
}

fn invalid_file(path: &Path) -> impl FnOnce(Message) -> SettingsError {
    move |reason| SettingsError::File {
        path: path.to_owned(),
        reason,
    }
}

fn io_error(path: &Path) -> impl FnOnce(std::io::Error) -> SettingsError {
    move |cause| SettingsError::Io {
        path: path.to_owned(),
        cause,
    }
}

/// A settings file whose content is a `T`. A missing file holds the defaults.
#[derive(Debug, Clone)]
pub struct SettingsFile<T> {
    path: PathBuf,
    content: PhantomData<fn() -> T>,
}

impl<T: Serialize + DeserializeOwned + JsonSchema> SettingsFile<T> {
    /// The file at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            content: PhantomData,
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The settings in force.
    pub fn load(&self) -> Result<T, SettingsError> {
        self.load_with(&[])
    }

    /// The settings as they would be after `changes`. Nothing is written.
    pub fn load_with(&self, changes: &[(String, Change)]) -> Result<T, SettingsError> {
        self.changed(changes).map(|(_, settings)| settings)
    }

    /// The file's text and settings as they would be after `changes`. Nothing is written.
    pub fn text_with(&self, changes: &[(String, Change)]) -> Result<(String, T), SettingsError> {
        let (document, settings) = self.changed(changes)?;
        Ok((document.text(), settings))
    }

    /// The value in force at a dotted key, null if it is unset. The empty key gives all.
    pub fn get(&self, key: &str) -> Result<Value, SettingsError> {
        let all = serde_json::to_value(self.load()?);
        let all = all.map_err(|error| invalid_file(&self.path)(Message::verbatim(error)))?;
        let path = spelling::of_path::<T>(&split_key(key));
        let path = path.ok_or_else(|| SettingsError::UnknownKey(key.to_owned()))?;
        Ok(path.iter().fold(&all, |value, name| &value[name]).clone())
    }

    /// Applies all of `changes` or none, keeping the file's comments and order.
    pub fn update(&self, changes: &[(String, Change)]) -> Result<T, SettingsError> {
        // A refused change must not even leave the lock file behind.
        self.changed(changes)?;
        let _lock = self.lock().map_err(io_error(&self.path))?;
        let (document, settings) = self.changed(changes)?;
        // People keep their settings in a dotfiles repository, behind a link.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        write_atomically(&target, document.text().as_bytes()).map_err(io_error(&self.path))?;
        Ok(settings)
    }

    fn lock(&self) -> std::io::Result<File> {
        create_private_dir(self.path.parent().unwrap_or(Path::new(".")))?;
        let file = File::create(self.path.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn changed(&self, changes: &[(String, Change)]) -> Result<(Document<T>, T), SettingsError> {
        let text = match read_text(&self.path) {
            Err(SettingsError::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                version::first_line::<T>()
            }
            text => text?,
        };
        let mut document = Document::parse(&text).map_err(invalid_file(&self.path))?;
        let was_valid = changes.is_empty() || document.check().is_ok();
        for (key, change) in changes {
            let refuse = |reason| SettingsError::Value {
                key: key.clone(),
                reason,
            };
            let path = match spelling::of_path::<T>(&split_key(key)) {
                Some(path) => path,
                // Unsetting is how a stray key gets out of a file.
                None if *change == Change::Unset && !was_valid => split_key(key),
                None => return Err(SettingsError::UnknownKey(key.clone())),
            };
            document.apply(&path, change).map_err(refuse)?;
        }
        if let (true, [_, ..], Err(reason)) = (was_valid, changes, document.check()) {
            let keys: Vec<_> = changes.iter().map(|(key, _)| key.as_str()).collect();
            return Err(SettingsError::Value {
                key: keys.join("`, `"),
                reason,
            });
        }
        let settings = document.value().map_err(invalid_file(&self.path))?;
        Ok((document, settings))
    }
}
