//! Making a site fit one agent's definition. Checks run in sites of their own, which stay plain.

use std::path::Path;

use dsh_agent::Definition;
use dsh_worktree::{Globs, RepoPath};

use super::{Ground, Site};
use crate::error::{Error, Result};

impl Ground {
    /// Call it after the setup, which is the same for all, and before the tree is marked as prepared.
    pub fn vary(&self, site: &mut Site, definition: &Definition) -> Result<()> {
        if definition.varies_files() {
            self.vary_files(site, definition)?;
        }
        let root = site.root.clone();
        // Allowing the project's own path would put the user's checkout in the tree's place.
        let is_other = |path: &&String| Path::new(path) != root;
        for path in definition.allow_read.iter().filter(is_other) {
            site.sandbox.allow_read(path);
        }
        for path in definition.allow_write.iter().filter(is_other) {
            site.sandbox.allow_write(path);
        }
        site.make_mount_points().map_err(Error::Lending)
    }

    fn vary_files(&self, site: &mut Site, definition: &Definition) -> Result<()> {
        let texts = definition.files.texts();
        let given: Vec<_> = texts
            .map(|(path, text)| (RepoPath::from(path), text.as_bytes()))
            .collect();
        let without = Globs::new(&definition.without)?;
        let removed = site.tree.vary(&without, &given)?;
        let removed: Vec<_> = removed.iter().map(|path| path.under(&site.root)).collect();
        // Large ignored files are mounted, not copied.
        for lent in [site.sandbox.readable(), site.sandbox.writable()].concat() {
            if removed.iter().any(|path| lent.starts_with(path)) {
                site.sandbox.withdraw(&lent);
            }
        }
        // The tree's git no longer borrows the base's objects, which hold the removed files.
        for (source, at) in self.base.shielded_parts() {
            if at.ends_with("objects") {
                site.sandbox.withdraw(source).withdraw(at);
            }
        }
        Ok(())
    }
}
