//! The secrets in the user's files, and the captures that hold a secret.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use dsh_evidence::redact::Redactor;
use dsh_worktree::{CommitId, RepoPath, Repository, likely_secrets};

use crate::error::Result;

/// Files of secrets are small; a copied database need not be read.
const MAX_SECRET_FILE_BYTES: u64 = 1 << 20;
/// A large file is read in pieces, and a value may lie across two.
const OVERLAP_BYTES: usize = 1024;

/// Adds the secrets in `files` to a redactor.
pub(crate) fn with_secrets_of(redactor: Redactor, files: &[impl AsRef<Path>]) -> Redactor {
    let is_small = |path: &&Path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() <= MAX_SECRET_FILE_BYTES)
    };
    let contents = files
        .iter()
        .map(AsRef::as_ref)
        .filter(is_small)
        .filter_map(|path| std::fs::read(path).ok());
    contents.fold(redactor, |redactor, bytes| redactor.with_file(&bytes))
}

/// Whether a stored text has a mask where the user gave a secret.
pub(crate) fn is_masked(text: &str) -> bool {
    text.contains("[REDACTED:")
}

/// The commit that an adoption adds to. The user's uncommitted work goes in with the candidate's.
pub(crate) fn last_commit(
    repository: &Repository,
    base: &CommitId,
    has_uncommitted: bool,
) -> Result<CommitId> {
    Ok(if has_uncommitted {
        repository.parent(base)?
    } else {
        base.clone()
    })
}

/// The likely secret files of `checkout` that `tree` lacks, such as an ignored `.env`.
pub(crate) fn withheld_files(checkout: &Path, tree: &Path) -> Vec<PathBuf> {
    let mut files = likely_secrets(checkout);
    files.retain(|file| {
        file.strip_prefix(checkout)
            .is_ok_and(|name| !tree.join(name).exists())
    });
    files
}

/// The files of `capture` that hold a known secret. A value that `base` has anywhere is in the
/// repository already, as the default password of a `.env.example` is, and does not count.
pub(crate) fn files_with_secrets(
    repository: &Repository,
    base: &CommitId,
    capture: &CommitId,
    redactor: &Redactor,
) -> Result<Vec<String>> {
    let mut files_of: BTreeMap<Vec<u8>, BTreeSet<RepoPath>> = BTreeMap::new();
    let (mut file, mut content) = (RepoPath::default(), Vec::new());
    repository.read_changed(base, capture, &mut |path, piece| {
        if *path == file {
            content.drain(..content.len().saturating_sub(OVERLAP_BYTES));
        } else {
            file = path.clone();
            content.clear();
        }
        content.extend_from_slice(piece);
        for place in redactor.find_known(&content) {
            let files = files_of.entry(content[place].to_vec()).or_default();
            files.insert(path.clone());
        }
    })?;
    let mut found = BTreeSet::new();
    for (value, files) in files_of {
        let value = String::from_utf8_lossy(&value);
        let line = value.lines().max_by_key(|line| line.len());
        if !files.is_subset(&found) && !repository.has_text(base, line.unwrap_or_default())? {
            found.extend(files);
        }
    }
    let shown = |path: &RepoPath| redactor.mask(&path.to_string()).into_owned();
    Ok(found.iter().map(shown).collect())
}
