//! Taking over the settings file of another plugin.

mod escalation_advisor;
mod files;
mod optimizer;

use dsh_evidence::settings::{Change, SettingsError, SettingsFile};
use serde::Serialize;
use serde_json::Value;

pub use self::escalation_advisor::from_escalation_advisor;
pub use self::files::ImportError;
pub use self::optimizer::from_optimizer;
use crate::Settings;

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
    pub fn fit(
        &mut self,
        file: &SettingsFile<Settings>,
    ) -> Result<Vec<(String, Change)>, SettingsError> {
        file.load()?;
        let mut changes = Vec::new();
        self.values.retain(|(key, value)| {
            changes.push((key.clone(), Change::Json(value.clone())));
            let reason = match file.load_with(&changes) {
                Ok(_) => return true,
                Err(SettingsError::Value { reason, .. }) => reason.into(),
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
