//! Finding the files that were written after a certain time.

use std::fs::{self, Metadata};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::error::At;
use crate::{RepoPath, Result, files, platform};

/// A time on the file system's clock, which programs cannot set.
#[derive(Clone, Copy, Debug)]
pub struct Moment(pub(crate) i64);

impl Moment {
    /// The present, read by writing the file `probe`. It returns once the clock has moved on, so
    /// that every later write counts as later: one tick, a few milliseconds on most systems.
    pub fn now(probe: &Path) -> Result<Self> {
        let read = || {
            files::write(probe, "x")?;
            Ok(platform::changed_at(&fs::metadata(probe).at(probe)?))
        };
        let (now, start) = (read()?, Instant::now());
        while read()? <= now && start.elapsed() < Duration::from_secs(3) {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(Self(now))
    }

    /// The files and folders under `root` that have changed since, in order. `skip` prunes the search.
    pub fn changes_in(
        self,
        root: &Path,
        skip: &dyn Fn(&RepoPath) -> bool,
    ) -> Vec<(RepoPath, Metadata)> {
        let top = fs::metadata(root).ok().map(|it| (RepoPath::default(), it));
        let (mut pending, mut changed) = (Vec::from_iter(top), Vec::new());
        while let Some((path, found)) = pending.pop() {
            if found.is_dir() {
                let children = files::children(root, &path).unwrap_or_default();
                pending.extend(children.into_iter().filter(|(child, _)| !skip(child)));
            }
            if platform::changed_at(&found) > self.0 {
                changed.push((path, found));
            }
        }
        changed.sort_by(|a, b| a.0.cmp(&b.0));
        changed
    }
}
