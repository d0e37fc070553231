//! Taking over the settings file of another plugin.

mod files;
mod optimizer;

use dsh_evidence::settings::{Change, SettingsError, SettingsFile};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use files::{Format, ImportError};
pub use optimizer::from_optimizer;

/// What a settings file of another plugin means in dshx's settings.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// Dotted setting keys with their values.
    pub values: Vec<(String, Value)>,
    /// Fields that were left behind.
    pub skipped: Vec<Skipped>,
}

/// A field of the old file that was not taken over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// Its path in the old file.
    pub field: String,
    /// Why it was left behind.
    pub reason: String,
}

impl Imported {
    /// Skips the values that do not fit the settings in `file`, and returns the changes that set the rest.
    pub fn fit<T: Serialize + DeserializeOwned + JsonSchema>(
        &mut self,
        file: &SettingsFile<T>,
    ) -> Result<Vec<(String, Change)>, SettingsError> {
        file.load()?;
        let mut changes = Vec::new();
        self.values.retain(|(key, value)| {
            changes.push((key.clone(), Change::Json(value.clone())));
            let reason = match file.load_with(&changes) {
                Ok(_) => return true,
                Err(SettingsError::Value { reason, .. }) => reason,
                Err(error) => error.to_string(),
            };
            changes.pop();
            self.skipped.push(Skipped {
                field: key.clone(),
                reason,
            });
            false
        });
        Ok(changes)
    }
}
