use std::fs;
use std::path::PathBuf;

use super::Tree;
use crate::error::At;
use crate::files::{self, Kind};
use crate::{Globs, RepoPath, Result};

impl Tree {
    /// Copies the user's files that match and that the base lacks, such as an ignored `.env`.
    /// They never enter a capture.
    ///
    /// A folder that the base lacks, such as `node_modules`, is searched only if a pattern matches
    /// it or has a slash that leads into it. Returns the paths of the originals.
    pub fn copy(&mut self, globs: &Globs) -> Result<Vec<PathBuf>> {
        if globs.is_empty() {
            return Ok(Vec::new());
        }
        let (source, prefix) = (&self.base.origin.root, &self.base.origin.prefix);
        let mut copied = Vec::new();
        let mut pending = vec![(RepoPath::default(), false)];
        while let Some((folder, take_all)) = pending.pop() {
            for (path, metadata) in files::children(source, &folder)? {
                let (from, to) = (path.under(source), path.under(&self.root));
                if path.name() == b".git"
                    || self.checkout.has_file(&path)
                    || (metadata.is_dir() && self.root.starts_with(&from) && !to.is_dir())
                {
                    continue;
                }
                let wanted = take_all || globs.names(&path, prefix);
                match Kind::of(&metadata) {
                    Kind::Folder if wanted || to.is_dir() || globs.leads_into(&path, prefix) => {
                        pending.push((path, wanted))
                    }
                    Kind::File | Kind::Link if wanted && fs::symlink_metadata(&to).is_err() => {
                        // A linked `.env` is copied as a file, or the agent would write to the original.
                        let original = if !take_all && from.is_file() {
                            dunce::canonicalize(&from).at(&from)?
                        } else {
                            from.clone()
                        };
                        files::copy(&original, &to)?;
                        copied.push(from);
                    }
                    _ => {}
                }
            }
        }
        if !copied.is_empty() {
            self.mark_prepared()?;
        }
        copied.sort();
        Ok(copied)
    }
}
