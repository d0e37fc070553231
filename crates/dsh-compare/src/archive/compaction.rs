//! Trials of the same files share one copy of them on the disk.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use dsh_evidence::record::Kind;
use dsh_evidence::store::Entry;

use super::Archive;
use crate::error::Result;
use crate::trial;

/// Trials of the same files follow each other closely.
const RECORDS_SEARCHED: usize = 50;

impl Archive {
    /// Makes equal packs of recent trials hard links to one file. Packs never change, and each
    /// trial can still be removed by itself.
    pub(super) fn share_sources(&self) -> Result<()> {
        let mut first_seen: HashMap<_, PathBuf> = HashMap::new();
        let entries = self.store.newest(RECORDS_SEARCHED)?;
        let trials = entries.iter().rev().filter(|it| it.kind() == Kind::Trial);
        for pack in trials.flat_map(packs).filter(|_| cfg!(unix)) {
            let name = pack.file_name().map(ToOwned::to_owned);
            let first = first_seen.entry(name).or_insert_with(|| pack.clone());
            if *first != pack {
                // If the disk has no hard links, both stay.
                let _ = link_if_equal(first, &pack);
            }
        }
        Ok(())
    }
}

fn packs(entry: &Entry) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let bases = trial::frozen(entry).map(|frozen| frozen.repository().path().join("bases"));
    let folders = bases.into_iter().flat_map(inside);
    let packs = folders.flat_map(|base| inside(base.path().join("pack")));
    packs.map(|pack| pack.path()).collect()
}

fn link_if_equal(original: &Path, copy: &Path) -> io::Result<()> {
    if is_same_file(original, copy)? || !is_equal(original, copy)? {
        return Ok(());
    }
    let link = copy.with_added_extension(format!("{:x}", fastrand::u64(..)));
    fs::hard_link(original, &link)?;
    let renamed = fs::rename(&link, copy);
    let _ = fs::remove_file(&link);
    renamed
}

/// The count of links cannot tell, since the sandbox of a running trial has links of its own.
#[cfg(unix)]
fn is_same_file(a: &Path, b: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    Ok(a.metadata()?.ino() == b.metadata()?.ino())
}

#[cfg(not(unix))]
fn is_same_file(_: &Path, _: &Path) -> io::Result<bool> {
    Ok(false)
}

fn is_equal(a: &Path, b: &Path) -> io::Result<bool> {
    let [mut a, mut b] = [File::open(a)?, File::open(b)?].map(BufReader::new);
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}
