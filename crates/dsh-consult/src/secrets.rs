//! The files of a workspace that an expert must not read.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use dsh_evidence::redact::Redactor;
use dsh_words::{ConsultFact, Message};
use dsh_worktree::{git_folder_holding, likely_secrets};
use regex::bytes::Regex;

/// Each path becomes a mount or an argument, and the system allows only so many.
const MAX_PATHS: usize = 200;
/// A larger file is data, and not a few keys.
const MAX_MASKED_BYTES: u64 = 64 << 10;

/// A remote with a password or a token, or the header that CI saves.
static GIT_LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)https?://[^/\s]+@|extraheader").expect("the pattern is valid")
});

#[derive(Default)]
pub(crate) struct Secrets {
    pub hidden: Vec<PathBuf>,
    /// What the expert lacks besides the secrets themselves.
    pub warnings: Vec<Message>,
    contents: Vec<Vec<u8>>,
}

impl Secrets {
    /// Searches `workspace`. An expert that `runs_git` could also get a file from history. It blocks.
    pub fn find(workspace: &Path, runs_git: bool) -> Self {
        let workspace = std::path::absolute(workspace).unwrap_or_else(|_| workspace.to_owned());
        let files = likely_secrets(&workspace);
        let contents = files.iter().filter_map(|file| read_small(file));
        let mut secrets = Self {
            contents: contents.take(MAX_PATHS).collect(),
            hidden: files,
            warnings: Vec::new(),
        };
        secrets.merge_into_folders(&workspace);

        let git = workspace.join(".git");
        let has_login = read_small(&git.join("config")).is_some_and(|it| GIT_LOGIN.is_match(&it));
        let holder = if has_login {
            Some(git)
        } else if runs_git {
            git_folder_holding(&workspace, &secrets.hidden)
        } else {
            None
        };
        if holder.is_some() && runs_git {
            secrets.note(ConsultFact::GitFolder.into());
        }
        secrets.hidden.extend(holder);
        secrets
    }

    /// Masks the files' values too, which a log or the asker may repeat.
    pub fn mask_with(&self, redactor: Redactor) -> Redactor {
        let files = self.contents.iter();
        files.fold(redactor, |redactor, file| redactor.with_file(file))
    }

    /// While there are too many paths, the folder that holds most of them takes their place.
    fn merge_into_folders(&mut self, workspace: &Path) {
        while self.hidden.len() > MAX_PATHS {
            let mut counts: HashMap<&Path, usize> = HashMap::new();
            let parents = self.hidden.iter().filter_map(|path| path.parent());
            for folder in parents.filter(|folder| *folder != workspace) {
                *counts.entry(folder).or_default() += 1;
            }
            let fullest = counts.into_iter().map(|(folder, count)| (count, folder));
            let Some((2.., folder)) = fullest.max() else {
                return;
            };
            let folder = folder.to_owned();
            self.hidden.retain(|path| !path.starts_with(&folder));
            let name = folder.strip_prefix(workspace).unwrap_or(&folder);
            self.note(name.to_string_lossy().into());
            self.hidden.push(folder);
        }
    }

    fn note(&mut self, folder: Message) {
        self.warnings
            .push(ConsultFact::SecretFolderHidden { folder }.into());
    }
}

fn read_small(file: &Path) -> Option<Vec<u8>> {
    let found = file.metadata().ok()?;
    (found.is_file() && found.len() <= MAX_MASKED_BYTES).then(|| fs::read(file).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_full_of_keys_is_hidden_whole() {
        let workspace = tempfile::tempdir().unwrap();
        let at = |name: &str| workspace.path().join(name);
        fs::create_dir_all(at("test/keys")).unwrap();
        let keys = (0..=MAX_PATHS).map(|number| format!("test/keys/{number}.pem"));
        for name in keys.chain([".env", "test/keys.js"].map(String::from)) {
            fs::write(at(&name), "").unwrap();
        }

        let secrets = Secrets::find(workspace.path(), false);

        assert_eq!(secrets.hidden, [at(".env"), at("test/keys")]);
        assert!(secrets.warnings[0].contains("keys"));
    }
}
