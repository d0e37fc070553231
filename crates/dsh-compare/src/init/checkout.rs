//! The user's files as they lie on the disk.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::project::Files;

/// A larger folder shows its ecosystem within this many files.
const MAX_FILES: usize = 200_000;
/// No manifest is larger.
const MAX_FILE_BYTES: u64 = 4 << 20;

/// It lists the files that git does not ignore. It reads any, so that a virtualenv can be found.
pub(super) struct Checkout {
    root: PathBuf,
    prefix: String,
    paths: Vec<String>,
}

impl Checkout {
    pub fn around(folder: &Path) -> Self {
        let mut above = folder.ancestors();
        let root = above.find(|it| it.join(".git").exists()).unwrap_or(folder);
        let name = |path: &Path| {
            let inside = path.strip_prefix(root).unwrap_or(path);
            let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
            parts.join("/")
        };
        let walk = ignore::WalkBuilder::new(folder)
            .hidden(false)
            .ignore(false)
            .sort_by_file_name(Ord::cmp)
            .filter_entry(|entry| {
                let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
                let is_foreign = || {
                    matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
                        || [".git", "pyvenv.cfg"]
                            .iter()
                            .any(|it| entry.path().join(it).exists())
                };
                !(is_folder && is_foreign())
            })
            .build();
        let entries = walk.take(MAX_FILES).flatten();
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        Self {
            paths: files.map(|entry| name(entry.path())).collect(),
            prefix: name(folder),
            root: root.to_owned(),
        }
    }

    /// The way from the repository's root to the folder.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }
}

impl Files for Checkout {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let path = Some(self.root.join(path)).filter(|path| path.is_file())?;
        let mut bytes = Vec::new();
        let mut file = File::open(path).ok()?.take(MAX_FILE_BYTES);
        file.read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    fn can_run(&self, program: &str) -> bool {
        which::which(program).is_ok()
    }
}
