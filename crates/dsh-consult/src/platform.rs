//! What differs between Unix and Windows.

use std::fs::DirBuilder;
use std::io;
use std::path::Path;

/// Creates `dir` and its parents. On Windows they inherit the profile's access list.
pub(crate) fn create_private_dir(dir: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}
