use bstr::ByteSlice;
use globset::{GlobBuilder, GlobSet};

use crate::{Error, RepoPath, Result};

/// File patterns, read like lines of a `.gitignore`.
///
/// A pattern without a slash matches at any depth, and one that matches a folder matches all in
/// it. One with a slash counts from the top of the repository, or from the folder that the
/// workspace was opened in.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    set: GlobSet,
    /// The text before the first wildcard, of each pattern that has a slash.
    stems: Vec<String>,
}

impl Globs {
    /// Compiles the patterns.
    ///
    /// # Errors
    /// [`Error::BadGlob`] for one that is malformed, [`Error::GlobLeaves`] for one that names nothing in the project.
    pub fn new<S: AsRef<str>>(patterns: &[S]) -> Result<Self> {
        let mut globs = Vec::new();
        let mut stems = Vec::new();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let bad = |reason: String| Error::BadGlob {
                pattern: pattern.to_owned(),
                reason,
            };
            let trimmed = pattern.trim().trim_end_matches('/');
            let relative = trimmed.trim_start_matches("./").trim_start_matches('/');
            if relative.is_empty() || relative.split('/').any(|part| part == "..") {
                return Err(Error::GlobLeaves {
                    pattern: pattern.to_owned(),
                });
            }
            let text = if relative == "." {
                "**".to_owned()
            } else if trimmed.contains('/') {
                stems.extend(
                    relative
                        .split(['*', '?', '[', '{', '\\'])
                        .next()
                        .map(str::to_owned),
                );
                relative.to_owned()
            } else {
                format!("**/{relative}")
            };
            let glob = GlobBuilder::new(&text).literal_separator(true).build();
            globs.push(glob.map_err(|error| bad(error.kind().to_string()))?);
        }
        let set = GlobSet::new(globs).map_err(|error| Error::BadGlob {
            pattern: error.glob().unwrap_or_default().to_owned(),
            reason: error.kind().to_string(),
        })?;
        Ok(Self { set, stems })
    }

    /// Whether there is no pattern.
    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    /// Whether a pattern matches `path` or a folder above it. Both arguments count from the top of
    /// the repository; `folder` is where the patterns were given.
    pub fn matches(&self, path: &str, folder: &str) -> bool {
        self.covers(&path.into(), &folder.into())
    }

    /// Whether a pattern matches this very path.
    pub(crate) fn names(&self, path: &RepoPath, prefix: &RepoPath) -> bool {
        spellings(path, prefix).any(|path| self.set.is_match(path.to_path_lossy()))
    }

    /// Whether a pattern matches the path or a folder above it.
    pub(crate) fn covers(&self, path: &RepoPath, prefix: &RepoPath) -> bool {
        self.names(path, prefix) || path.parents().any(|parent| self.names(&parent, prefix))
    }

    /// Whether a pattern with a slash could match something in `folder`.
    pub(crate) fn leads_into(&self, folder: &RepoPath, prefix: &RepoPath) -> bool {
        spellings(folder, prefix).any(|folder| {
            let folder = [folder, b"/"].concat();
            self.stems.iter().any(|stem| {
                stem.as_bytes().starts_with(&folder) || folder.starts_with(stem.as_bytes())
            })
        })
    }
}

fn spellings<'a>(path: &'a RepoPath, prefix: &RepoPath) -> impl Iterator<Item = &'a [u8]> {
    let from_prefix = path
        .strip(prefix)
        .filter(|rest| !prefix.is_root() && !rest.is_empty());
    std::iter::once(path.as_bytes()).chain(from_prefix)
}
