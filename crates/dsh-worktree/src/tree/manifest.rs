//! What a tree held at one moment.
//!
//! Comparing with this, not with git's index, finds every change: the index is the agent's to
//! write, and git does not look into nested repositories, submodules or ignored folders.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::Path;

use bstr::ByteSlice;

use crate::error::At;
use crate::files::{self, Stamp};
use crate::{Error, RepoPath, Result, Unsupported, platform};

const MAGIC: &[u8] = b"dshx manifest 1\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Item {
    is_folder: bool,
    stamp: Stamp,
}

#[derive(Debug, Default)]
pub(super) struct Manifest {
    items: HashMap<RepoPath, Item>,
    /// Folders that are listed without their contents.
    pub(super) closed: HashSet<RepoPath>,
}

/// How a tree differs from a manifest. A file that became a folder, or the reverse, is both
/// missing and added.
#[derive(Default)]
pub(super) struct Delta {
    /// Files that were touched, and folders with another mode.
    pub(super) touched: Vec<(RepoPath, Metadata)>,
    /// New files, and the topmost new folders.
    pub(super) added: Vec<(RepoPath, Metadata)>,
    /// Files and folders, with all that they held.
    pub(super) missing: Vec<RepoPath>,
}

impl Manifest {
    pub(super) fn scan(root: &Path, closed: HashSet<RepoPath>) -> Result<Self> {
        let mut items = HashMap::new();
        walk(root, |path, metadata| {
            let descend = !closed.contains(path) && path.name() != b".git";
            items.insert(
                path.clone(),
                Item {
                    is_folder: metadata.is_dir(),
                    stamp: files::stamp(metadata),
                },
            );
            descend
        })?;
        Ok(Self { items, closed })
    }

    pub(super) fn compare(&self, root: &Path) -> Result<Delta> {
        let mut delta = Delta::default();
        let mut seen = HashSet::with_capacity(self.items.len());
        walk(root, |path, metadata| {
            match self.items.get_key_value(path) {
                Some((known, item)) if item.is_folder == metadata.is_dir() => {
                    seen.insert(known);
                    if item.stamp != files::stamp(metadata) {
                        delta.touched.push((path.clone(), metadata.clone()));
                    }
                    item.is_folder && !self.closed.contains(path) && path.name() != b".git"
                }
                _ => {
                    delta.added.push((path.clone(), metadata.clone()));
                    false
                }
            }
        })?;
        if seen.len() < self.items.len() {
            delta.missing = self
                .items
                .keys()
                .filter(|path| !seen.contains(path))
                .cloned()
                .collect();
        }
        Ok(delta)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &RepoPath> {
        let items = self.items.iter();
        items.filter_map(|(path, item)| (!item.is_folder).then_some(path))
    }

    pub(super) fn has_file(&self, path: &RepoPath) -> bool {
        self.items.get(path).is_some_and(|item| !item.is_folder)
    }

    pub(super) fn is_closed(&self, path: &RepoPath) -> bool {
        self.closed.contains(path) || path.parents().any(|parent| self.closed.contains(&parent))
    }

    /// Whether both have the very same `.gitattributes` files.
    pub(super) fn same_attributes(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| {
            a.items.iter().all(|(path, item)| {
                !path.as_bytes().ends_with(b".gitattributes") || b.items.get(path) == Some(item)
            })
        };
        within(self, other) && within(other, self)
    }

    pub(super) fn save(&self, file: &Path) -> Result<()> {
        let mut bytes = MAGIC.to_vec();
        for (path, item) in &self.items {
            bytes.extend_from_slice(path.as_bytes());
            bytes.extend_from_slice(&[0, u8::from(item.is_folder)]);
            bytes.extend_from_slice(item.stamp.map(u64::to_le_bytes).as_flattened());
        }
        files::write(file, bytes)
    }

    pub(super) fn load(file: &Path) -> Result<Self> {
        Self::parse(&fs::read(file).at(file)?)
            .ok_or_else(|| Error::unsupported(file, Unsupported::OtherFormat))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let mut manifest = Self::default();
        while !rest.is_empty() {
            let (path, after) = rest.split_at(rest.find_byte(0)?);
            let (record, after) = after.split_first_chunk::<{ 2 + size_of::<Stamp>() }>()?;
            let words: [[u8; 8]; 5] = record[2..].as_chunks().0.try_into().ok()?;
            manifest.items.insert(
                RepoPath::new(path),
                Item {
                    is_folder: record[1] == 1,
                    stamp: words.map(u64::from_le_bytes),
                },
            );
            rest = after;
        }
        Some(manifest)
    }
}

/// Visits all but the top `.git`. `visit` says whether to enter a folder.
fn walk(root: &Path, mut visit: impl FnMut(&RepoPath, &Metadata) -> bool) -> Result<()> {
    let top = fs::symlink_metadata(root).at(root)?;
    if !top.is_dir() {
        return Err(Error::unsupported(root, Unsupported::Replaced));
    }
    let mut pending = vec![(RepoPath::default(), top)];
    while let Some((folder, metadata)) = pending.pop() {
        platform::grant_access(&folder.under(root), &metadata).at(root)?;
        for (path, metadata) in files::children(root, &folder)? {
            if path.as_bytes() != b".git" && visit(&path, &metadata) && metadata.is_dir() {
                pending.push((path, metadata));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_is_read_and_another_is_not() {
        let sample = |version: &str| {
            let stamp = [0o644_u64, 2, 3, 4, 5].map(u64::to_le_bytes);
            let head = format!("dshx manifest {version}\nsrc/a\0\0");
            [head.as_bytes(), stamp.as_flattened()].concat()
        };
        let expected = Item {
            is_folder: false,
            stamp: [0o644, 2, 3, 4, 5],
        };
        let manifest = Manifest::parse(&sample("1")).unwrap();
        assert_eq!(manifest.items, [("src/a".into(), expected)].into());
        assert!(Manifest::parse(&sample("2")).is_none());
    }
}
