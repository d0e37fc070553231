//! The plugin's package, which this crate carries so that the executable can install it.

use std::io;
use std::path::{Path, PathBuf};

use dsh_evidence::store::{create_private_dir, write_atomically};
use serde_json::json;

macro_rules! files {
    ($($path:literal),*) => {
        [$(($path, include_str!(concat!("../bundle/", $path)))),*]
    };
}

const FILES: [(&str, &str); 6] = files![
    "package.json",
    "cordis.patch.yml",
    "lib/host.js",
    "lib/client.js",
    "locale/en.json",
    "locale/zh.json"
];

/// Writes the package into `folder`, set to start the running executable, and returns that folder.
pub fn unpack(folder: &Path) -> io::Result<PathBuf> {
    let executable = json!({ "path": std::env::current_exe()?.to_string_lossy() }).to_string();
    for (name, content) in [("executable.json", executable.as_str())]
        .into_iter()
        .chain(FILES)
    {
        write_if_changed(&folder.join(name), content)?;
    }
    Ok(folder.into())
}

/// Leaves an equal file alone, since a running DSH Web reloads what changes.
pub(crate) fn write_if_changed(path: &Path, content: &str) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == content.as_bytes()) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), create_private_dir)?;
    write_atomically(path, content.as_bytes())
}
