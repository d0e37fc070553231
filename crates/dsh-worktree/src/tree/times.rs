//! The times of a tree's files, which decide what a warm build cache takes as built.

use std::fs;
use std::time::SystemTime;

use super::Tree;
use super::manifest::Manifest;
use crate::index::Index;
use crate::{FileTimes, Result, files};

impl Tree {
    pub(super) fn set_times(&mut self) -> Result<()> {
        if self.base.times == FileTimes::Any {
            return Ok(());
        }
        let (now, mut has_changed) = (SystemTime::now(), false);
        for path in self.checkout.files() {
            let (ours, theirs) = (path.under(&self.root), path.under(&self.base.origin.root));
            let Some(found) = fs::symlink_metadata(&ours).ok().filter(|it| it.is_file()) else {
                continue;
            };
            let their_time = fs::symlink_metadata(&theirs)
                .ok()
                .filter(|it| self.base.times == FileTimes::OfCheckout && it.len() == found.len())
                .and_then(|it| it.modified().ok());
            // Only an earlier use of this tree can have given it that very time, after comparing them.
            if their_time.is_some() && their_time == found.modified().ok() {
                continue;
            }
            let time = their_time.filter(|_| files::same(&ours, &theirs));
            files::set_modified(&ours, time.unwrap_or(now))?;
            has_changed = true;
        }
        if has_changed {
            // Git would otherwise take every file as edited, and write it anew for the next use.
            Index::at(&self.git, self.beside("index"))
                .call(["update-index", "-q", "--refresh"])?
                .ask()?;
            self.checkout = Manifest::scan(&self.root, Default::default())?;
        }
        Ok(())
    }
}
