//! Where tests find their data and put their files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

/// The root of this checkout.
pub fn checkout() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    dunce::canonicalize(root).expect("the checkout exists")
}

/// A new folder, removed on drop, outside `/tmp` and outside the checkout.
///
/// DSH's sandbox hides `/tmp` from commands, and inside the checkout git would find our own
/// repository above every folder that is meant to have none.
pub fn scratch() -> TempDir {
    let parent = if cfg!(unix) {
        PathBuf::from("/var/tmp")
    } else {
        env::temp_dir()
    };
    let parent = dunce::canonicalize(&parent).expect("the folder for temporary files exists");
    tempfile::Builder::new()
        .prefix("dshx-test-")
        .tempdir_in(parent)
        .expect("a scratch folder")
}

/// The path of outside data under `../shared`, or `None` when the test should be skipped.
///
/// With `CI` set, a `../shared` that lacks the path fails the test.
pub fn shared(relative: impl AsRef<Path>) -> Option<PathBuf> {
    let root = checkout().parent()?.join("shared");
    let path = root.join(relative);
    if path.exists() {
        return Some(path);
    }
    let required = env::var_os("CI").is_some() && root.exists();
    assert!(!required, "{} is missing", path.display());
    eprintln!("skipped: {} is absent", path.display());
    None
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) {
    let parent = path.parent().expect("a file has a folder");
    fs::create_dir_all(parent)
        .and_then(|()| fs::write(path, content))
        .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
}
