//! Looking inside the files of commits, in flat memory.

use std::io::{self, Write};

use super::{Objects, tree_changes};
use crate::{CommitId, RepoPath, Repository, Result};

struct Pieces<F>(F);

impl<F: FnMut(&[u8])> Write for Pieces<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Repository {
    /// Gives `each` the stored content of every file that `to` adds or changes, piece by piece.
    pub fn read_changed(
        &self,
        from: &CommitId,
        to: &CommitId,
        each: &mut dyn FnMut(&RepoPath, &[u8]),
    ) -> Result<()> {
        let (git, objects) = (self.git(), Objects::open(self));
        for change in tree_changes(&git, from.as_str(), to.as_str())? {
            let Some(entry) = change.new.filter(|entry| !entry.is_submodule()) else {
                continue;
            };
            match objects.small_blob(&entry.id) {
                Some(blob) => each(&change.path, blob.content()),
                None => git
                    .call(["cat-file", "blob", &entry.id])
                    .stream(&mut Pieces(|piece: &[u8]| each(&change.path, piece)))?,
            }
        }
        Ok(())
    }

    /// Whether any file of `commit` has `text`, which is one line or a part of one.
    pub fn has_text(&self, commit: &CommitId, text: &str) -> Result<bool> {
        // On stdin, as other users can read a command line.
        let options = ["-q", "-F", "--no-recurse-submodules", "-f", "-"];
        let grep = self.git().call(["grep"]).args(options);
        let (found, _) = grep.args([commit.as_str(), "--"]).input(text).ask()?;
        Ok(found)
    }
}
