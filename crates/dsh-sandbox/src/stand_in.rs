//! A read-only folder that takes new entries, such as a home in which a program keeps its state.

use std::path::Path;
use std::{fs, io};

use crate::caches::symlink;
use crate::sandbox::{Rule, real};
use crate::{Backend, Sandbox};

/// bubblewrap takes 9,000 arguments, and each entry needs three.
const MOST_ENTRIES: usize = 500;

impl Sandbox {
    /// Whether [`Sandbox::stand_in`] leaves a folder at its path.
    pub fn can_stand_in_place(&self) -> bool {
        matches!(self.backend, Backend::Bubblewrap { .. })
    }

    /// Lets commands add entries to `folder` without touching it: they go to the existing folder
    /// `own`. Its present entries keep their rules, except those that `own` has too.
    ///
    /// With `in_place`, which needs bubblewrap, commands find `own` at the path of `folder`.
    /// Otherwise `own` gets links to those entries, and a variable must lead commands there.
    pub fn stand_in(&mut self, folder: &Path, own: &Path, in_place: bool) -> io::Result<()> {
        let folder = real(folder);
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.collect();
        // Hidden names sort first, and they are what programs look for.
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries.iter().take(MOST_ENTRIES) {
            let (path, place) = (entry.path(), own.join(entry.file_name()));
            let is_taken = place.symlink_metadata().is_ok();
            if !in_place {
                if !is_taken {
                    symlink(&path, &place)?;
                }
            } else if let Ok(target) = fs::read_link(&path) {
                if !is_taken {
                    symlink(&target, &place)?;
                }
            } else if self.source_of(&path).as_ref() == Some(&path) {
                self.rules.entry(path).or_insert(Rule::Unchanged);
            }
        }
        if in_place {
            self.mount(own, &folder, true);
        } else {
            self.allow_write(own);
        }
        Ok(())
    }
}
