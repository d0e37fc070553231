use std::borrow::Borrow;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

/// A path as git stores it: bytes, separated by `/`, relative to the top of the tree.
///
/// It displays invalid UTF-8 and control characters as `\xNN`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoPath(Vec<u8>);

impl RepoPath {
    /// The exact bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The path in the system's form, still relative.
    pub fn to_path(&self) -> PathBuf {
        self.0.to_path_lossy().into_owned()
    }

    /// Takes a path from git's output, where a folder may end in `/`.
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self(bytes.strip_suffix(b"/").unwrap_or(bytes).to_vec())
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Its place below the folder `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        if self.is_root() {
            root.to_owned()
        } else {
            root.join(self.0.to_path_lossy())
        }
    }

    /// The path of `name`, or of a longer relative path, in this folder.
    #[must_use]
    pub fn join(&self, name: &[u8]) -> Self {
        if self.is_root() {
            Self(name.to_vec())
        } else {
            Self([&self.0, &b"/"[..], name].concat())
        }
    }

    /// Its last part.
    pub fn name(&self) -> &[u8] {
        self.0.rsplit_str("/").next().unwrap_or_default()
    }

    /// The folders above this path, outermost first, without the root.
    pub fn parents(&self) -> impl Iterator<Item = RepoPath> {
        self.0
            .find_iter("/")
            .map(|end| Self(self.0[..end].to_vec()))
    }

    /// What follows `folder`, if this is `folder` or lies in it.
    pub(crate) fn strip(&self, folder: &RepoPath) -> Option<&[u8]> {
        let rest = self.0.strip_prefix(folder.as_bytes())?;
        if folder.is_root() || rest.is_empty() {
            Some(rest)
        } else {
            rest.strip_prefix(b"/")
        }
    }

    /// A pathspec for exactly this path, whatever characters it has.
    pub(crate) fn pathspec(&self) -> OsString {
        let mut spec = OsString::from(":(top,literal)");
        spec.push(self.0.to_os_str_lossy());
        spec
    }
}

impl From<&str> for RepoPath {
    fn from(text: &str) -> Self {
        Self::new(text.as_bytes())
    }
}

impl Borrow<[u8]> for RepoPath {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.as_slice().utf8_chunks() {
            for character in chunk.valid().chars() {
                if character.is_control() {
                    write!(formatter, "\\x{:02x}", u32::from(character))?;
                } else {
                    write!(formatter, "{character}")?;
                }
            }
            for byte in chunk.invalid() {
                write!(formatter, "\\x{byte:02x}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\"{self}\"")
    }
}

/// The fields of git's `-z` output.
pub(crate) fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_str("\0").filter(|field| !field.is_empty())
}

/// Input for git's `-z --stdin`.
pub(crate) fn joined<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<u8> {
    let mut input = Vec::new();
    for path in paths {
        input.extend_from_slice(path.as_bytes());
        input.push(0);
    }
    input
}
