//! Deleting the one record that the user names.

use std::path::Path;

use dsh_evidence::store::StoreError;
use dsh_words::PanelFact;

use super::{Archive, runs_of};
use crate::engine::pool;
use crate::error::{Error, Result};

impl Archive {
    /// Deletes a round or trial with its captures and kept trees. An adopted commit stays.
    ///
    /// # Errors
    /// If it is running, or one of its trees holds work that exists nowhere else.
    pub fn delete(&self, id: &str) -> Result<()> {
        let _ = self.follow_moves();
        self.rescue();
        let entry = self.store.find(id)?;
        let id = entry.id().to_owned();
        if entry.is_locked() {
            return Err(StoreError::Running(id).into());
        }
        if let Err(newer @ StoreError::Newer { .. }) = entry.header() {
            return Err(newer.into());
        }
        let (_, runs) = runs_of(&entry).unwrap_or_default();
        let trees = runs
            .iter()
            .filter_map(|run| Some((run, Path::new(run.tree.as_ref()?))));
        let trees: Vec<_> = trees.filter(|(_, root)| root.exists()).collect();
        for (run, root) in &trees {
            if self.holds_work(&entry, run, root) {
                let path = root.display().to_string();
                return Err(Error::refused(PanelFact::TreeHoldsWork { id, path }));
            }
        }
        for (_, root) in trees {
            pool(&self.home).remove_kept(root)?;
        }
        match self.remove(&entry)? {
            true => Ok(()),
            false => Err(Error::refused(PanelFact::InUse { id })),
        }
    }
}
