//! Finding and reading the settings files of other plugins.

use std::fs::File;
use std::path::{Path, PathBuf};

use dsh_evidence::text;
use serde_json::Value;

use super::{Imported, from_escalation_advisor, from_optimizer};

/// Where those plugins keep them in DSH's home. A later file overrides an earlier one.
const USUAL_FILES: [&str; 4] = [
    "dsh-capability-optimizer/settings.json",
    "settings.yaml",
    "profiles/web/cordis.patch.yml",
    "cordis.patch.yml",
];

/// Why there is nothing to import.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The file cannot be read or parsed.
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why not.
        reason: String,
    },
    /// The file belongs to neither plugin.
    #[error("{} holds no settings of a plugin that dshx replaces", .0.display())]
    Foreign(PathBuf),
    /// This DSH home has no such file.
    #[error(
        "{} has no readable settings of a plugin that dshx replaces (looked in {}); name the file",
        .0.display(),
        USUAL_FILES.join(", ")
    )]
    NotFound(PathBuf),
}

impl Imported {
    /// Reads a JSON or YAML file of either plugin.
    pub fn from_file(path: &Path) -> Result<Self, ImportError> {
        let old = read(path).map_err(|reason| ImportError::Unreadable {
            path: path.to_owned(),
            reason,
        })?;
        let known = from_optimizer(&old).or_else(|| from_escalation_advisor(&old));
        known.ok_or_else(|| ImportError::Foreign(path.to_owned()))
    }

    /// Reads the usual files of a DSH home. A damaged one goes to `warn`, and costs no other.
    pub fn from_home(home: &Path, mut warn: impl FnMut(ImportError)) -> Result<Self, ImportError> {
        let mut all: Option<Self> = None;
        let paths = USUAL_FILES.map(|file| home.join(file));
        for path in paths.iter().filter(|path| path.exists()) {
            match Self::from_file(path) {
                Ok(found) => {
                    let all = all.get_or_insert_default();
                    all.values.extend(found.values);
                    all.skipped.extend(found.skipped);
                }
                Err(ImportError::Foreign(_)) => {}
                Err(error) => warn(error),
            }
        }
        all.ok_or_else(|| ImportError::NotFound(home.to_owned()))
    }
}

fn read(path: &Path) -> Result<Value, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let text = text::read(file).map_err(|error| error.to_string())?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "yml" || extension == "yaml" {
        serde_norway::from_str(&text).map_err(|error| format!("it is not valid YAML: {error}"))
    } else {
        serde_json::from_str(&text).map_err(|error| format!("it is not valid JSON: {error}"))
    }
}
