//! What a mining has found so far, so that the same request goes on after a stop.
//!
//! `mining/KEY/COMMIT.json` in the store holds one commit's verdict, and the prompts that were paid
//! for. The key stands for all that bears on a verdict. The folder goes once the suite is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use dsh_evidence::Home;
use dsh_evidence::record::Procedure;
use dsh_evidence::store::{StoreError, read_json, write_json};
use dsh_worktree::CommitId;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::proof::{Proof, Rejection};
use crate::error::Result;

const VERSION: u32 = 1;
const FOLDER: &str = "mining";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Finding {
    Kept(Proof),
    Dropped(Rejection),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Note {
    version: u32,
    pub finding: Finding,
    /// Each writer's prompt, by its masked SPEC.
    #[serde(default)]
    pub prompts: BTreeMap<String, String>,
}

impl Note {
    pub fn new(finding: Finding) -> Self {
        Self {
            version: VERSION,
            finding,
            prompts: BTreeMap::new(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Notes {
    folder: PathBuf,
}

impl Notes {
    pub fn open(home: &Home, project: &Path, how: &Procedure) -> Self {
        // Fields are named one by one, so that a later release's new field changes no key.
        let sandbox = &how.sandbox;
        let key = serde_json::json!([
            project.to_string_lossy(),
            [&how.check, &how.setup],
            [
                &how.protect,
                &how.copy,
                &sandbox.allow_read,
                &sandbox.allow_write
            ],
            (how.check_timeout_ms, sandbox.off, sandbox.network),
        ]);
        let key = format!("{:x}", Sha256::digest(key.to_string()));
        Self {
            folder: home.state().join(FOLDER).join(&key[..24]),
        }
    }

    /// A damaged note counts as none, and its commit is tried again.
    pub fn read(&self, commit: &CommitId) -> Result<Option<Note>> {
        match read_json(&self.file(commit), VERSION) {
            Err(error @ StoreError::Newer { .. }) => Err(error.into()),
            note => Ok(note.ok()),
        }
    }

    pub fn write(&self, commit: &CommitId, note: &Note) -> Result<()> {
        Ok(write_json(&self.file(commit), note)?)
    }

    /// What is left behind only takes room, until `clean` removes it.
    pub fn forget(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn file(&self, commit: &CommitId) -> PathBuf {
        self.folder.join(format!("{commit}.json"))
    }
}

/// Removes what all stopped minings have left.
pub(crate) fn forget_all(home: &Home) {
    let _ = fs::remove_dir_all(home.state().join(FOLDER));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Reason;

    #[test]
    fn notes_of_format_1_open_and_a_newer_one_is_refused() {
        let home = dshx_testkit::scratch();
        let notes = Notes::open(
            &Home::at(home.path()),
            "/project".as_ref(),
            &Procedure::default(),
        );
        let commit: CommitId = "1".repeat(40).parse().unwrap();
        let read = |text: &str| {
            fs::create_dir_all(&notes.folder).unwrap();
            fs::write(notes.file(&commit), text).unwrap();
            notes.read(&commit)
        };

        let kept = read(include_str!("samples/kept-v1.json")).unwrap().unwrap();
        assert_eq!(kept.prompts["scripted/m1"], "Round half up.");
        assert!(
            matches!(kept.finding, Finding::Kept(it) if it.failure == "1 failed" && it.check.is_some())
        );
        let dropped = read(include_str!("samples/dropped-v1.json"))
            .unwrap()
            .unwrap();
        assert!(matches!(dropped.finding, Finding::Dropped(it) if it.reason == Reason::Flaky));
        assert!(read("{\"vers").unwrap().is_none());
        assert!(read("{\"version\":2}").is_err());
    }
}
