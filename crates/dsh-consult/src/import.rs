//! Taking over the settings file of another plugin.

use serde::Serialize;
use serde_json::Value;

/// What a settings file of another plugin means in dshx's settings.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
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
