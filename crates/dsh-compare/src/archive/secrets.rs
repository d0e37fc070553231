//! The secrets of past runs. They are known by the fingerprints that each run leaves, and by the
//! copied files as they are now, which is all there is for a record that came without fingerprints.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Entry;
use serde::Deserialize;

use super::Archive;
use crate::error::Result;
use crate::secrets::with_secrets_of;

/// What rounds and trials both say of their copied files.
#[derive(Deserialize)]
struct Copies {
    copied: Vec<String>,
}

impl Archive {
    /// Adds the secrets of the files that any stored round or trial copied, which a candidate's
    /// session may quote.
    pub fn with_copied_secrets(&self, redactor: Redactor) -> Result<Redactor> {
        let entries = self.store.entries()?;
        let records = entries.iter().filter_map(|it| it.load::<Copies>().ok());
        let files: BTreeSet<_> = records.flat_map(|record| record.copied).collect();
        Ok(with_secrets_of(redactor, &Vec::from_iter(files)))
    }
}

/// Masks a past run's secrets. Once a copied file has changed, the pattern rules help too.
pub(super) fn of_run(entry: &Entry, copied: &[String]) -> Redactor {
    let redactor = with_secrets_of(dsh_agent::redactor(&entry.home()), copied);
    let began = UNIX_EPOCH + Duration::from_millis(entry.created_ms() + 1);
    let is_as_it_was = |path: &String| {
        let modified = fs::metadata(path).and_then(|file| file.modified());
        modified.is_ok_and(|time| time < began)
    };
    if copied.iter().all(is_as_it_was) {
        redactor
    } else {
        redactor.with_rules()
    }
}
