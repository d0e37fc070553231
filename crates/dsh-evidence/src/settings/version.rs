//! The version of a settings file's format.

use dsh_words::{SettingFact, refuse_value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const NEWEST: u32 = 1;

/// The `version` key of a settings file. A file without one, as people write them, is version 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32", into = "u32")]
#[schemars(with = "u32")]
#[non_exhaustive]
pub struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version == NEWEST {
            return Ok(Self);
        }
        Err(refuse_value(SettingFact::OtherVersion {
            known: NEWEST,
            found: version,
        }))
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        NEWEST
    }
}

fn has_version<T: JsonSchema>() -> bool {
    super::spelling::of_path::<T>(&["version".to_owned()]).is_some()
}

/// Comes before all other checks, to which a later format is only a file of unknown keys.
pub(super) fn refuse_other<T: JsonSchema>(found: Option<i64>) -> Result<(), String> {
    match found.and_then(|version| u32::try_from(version).ok()) {
        Some(version) if has_version::<T>() => Version::try_from(version).map(drop),
        _ => Ok(()),
    }
}

/// What a new file of `T` begins with.
pub(super) fn first_line<T: JsonSchema>() -> String {
    if has_version::<T>() {
        format!("version = {NEWEST}\n")
    } else {
        String::new()
    }
}
