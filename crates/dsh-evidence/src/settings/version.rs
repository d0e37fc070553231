//! The version of a settings file's format.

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
        Err(format!(
            "this dshx reads version {NEWEST}; if a later release wrote version {version}, update dshx"
        ))
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        NEWEST
    }
}

/// What a new file of `T` begins with.
pub(super) fn first_line<T: JsonSchema>() -> String {
    let has_version = super::spelling::of_path::<T>(&["version".to_owned()]).is_some();
    if has_version {
        format!("version = {NEWEST}\n")
    } else {
        String::new()
    }
}
