//! Untracked files and folders that are not a project's source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

use crate::{Error, RepoPath, Result, Unsupported};

const DEPENDENCY_FOLDERS: &[&str] = &[
    ".dsh-plugin-compare-runs",
    ".nox",
    ".pnpm-store",
    ".tox",
    ".venv",
    "__pycache__",
    "bower_components",
    "node_modules",
];

/// Files by which Python, conda and build tools mark a folder as theirs.
const DEPENDENCY_MARKERS: &[&str] = &["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

const SECRET_NAMES: &[&str] = &[
    ".aws",
    ".env",
    ".envrc",
    ".git-credentials",
    ".gnupg",
    ".htpasswd",
    ".kube",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".ssh",
    "credentials",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
];
const SECRET_ENDINGS: &[&str] = &[
    ".env",
    ".jks",
    ".kdbx",
    ".key",
    ".keystore",
    ".p12",
    ".pem",
    ".pfx",
    ".ppk",
    ".tfstate",
    ".tfvars",
];
const SECRET_WORDS: &[&str] = &[
    "client_secret",
    "credentials",
    "secret",
    "secrets",
    "service-account",
    "token",
];
const DATA_ENDINGS: &[&str] = &["ini", "json", "toml", "txt", "yaml", "yml"];
const TEMPLATE_ENDINGS: &[&str] = &[".dist", ".example", ".sample", ".template"];

pub(crate) fn is_dependency_folder(root: &Path, path: &RepoPath) -> bool {
    let full = path.under(root);
    DEPENDENCY_FOLDERS
        .iter()
        .any(|name| name.as_bytes() == path.name())
        || DEPENDENCY_MARKERS
            .iter()
            .any(|marker| full.join(marker).exists())
}

pub(crate) fn is_repository(root: &Path, path: &RepoPath) -> bool {
    path.under(root).join(".git").exists()
}

/// Judges by the name, and by whether a file starts as a private key does.
pub(crate) fn is_likely_secret(root: &Path, path: &RepoPath) -> bool {
    let name = path.name().to_str_lossy().to_lowercase();
    if TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return false;
    }
    let full = path.under(root);
    if full.is_dir() {
        return name.starts_with('.') && SECRET_NAMES.contains(&name.as_str());
    }
    let is_secret_data = name.rsplit_once('.').is_some_and(|(stem, ending)| {
        DATA_ENDINGS.contains(&ending) && SECRET_WORDS.contains(&stem.trim_start_matches('.'))
    });
    is_secret_data
        || SECRET_NAMES.contains(&name.as_str())
        || name.starts_with(".env.")
        || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (full.is_file() && starts_as_private_key(&full))
}

fn starts_as_private_key(file: &Path) -> bool {
    let mut start = Vec::new();
    File::open(file)
        .and_then(|file| file.take(512).read_to_end(&mut start))
        .is_ok()
        && (start.starts_with(b"-----BEGIN") || start.starts_with(b"{"))
        && start.contains_str("PRIVATE KEY-----")
}

/// Refuses to take all files of a home folder, or of a folder above one.
pub(crate) fn refuse_home(folder: &Path) -> Result<()> {
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    if folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder)) {
        return Err(Error::unsupported(folder, Unsupported::HomeFolder));
    }
    Ok(())
}
