//! The files that only one agent gets. They are read once, so that all its runs get the same.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use dsh_words::ArmFact;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Environment;

const MAX_FILES: usize = 1_000;
const MAX_MIB: u64 = 8;

/// Files for an agent's tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a table such as { \"AGENTS.md\" = \"prompts/short.md\" }, or a list of paths"
)]
pub enum Files {
    /// By their paths from the top of the project.
    Placed(BTreeMap<String, GivenFile>),
    /// Files that get the same path in the project as they have here.
    Listed(Vec<String>),
}

/// What goes to one path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum GivenFile {
    /// A text file, or a folder of them.
    From(String),
    /// The content itself.
    Text {
        /// The file's text.
        text: String,
    },
}

impl Default for Files {
    fn default() -> Self {
        Self::Placed(BTreeMap::new())
    }
}

impl Files {
    /// The path and the text of each that has been read.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let placed = match self {
            Self::Placed(files) => Some(files),
            Self::Listed(_) => None,
        };
        placed
            .into_iter()
            .flatten()
            .filter_map(|(path, file)| match file {
                GivenFile::Text { text } => Some((path.as_str(), text.as_str())),
                GivenFile::From(_) => None,
            })
    }

    /// The same files, each as its text. Relative sources start at `folder`.
    pub(super) fn read(
        &self,
        folder: &Path,
        may_read: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, ArmFact> {
        let placed = match self {
            Self::Placed(files) => files.clone(),
            Self::Listed(paths) => {
                let in_place = |path: &String| (path.clone(), GivenFile::From(path.clone()));
                paths.iter().map(in_place).collect()
            }
        };
        let mut reader = Reader {
            may_read,
            files: BTreeMap::new(),
            bytes: 0,
        };
        for (target, file) in placed {
            match file {
                GivenFile::Text { text } => reader.add(&target, text)?,
                GivenFile::From(source) => {
                    let expanded = Environment::current().expand_home(source.as_ref());
                    reader.add_all(&target, &folder.join(expanded.unwrap_or(source.into())))?;
                }
            }
        }
        Ok(Self::Placed(reader.files))
    }
}

struct Reader<'a> {
    may_read: &'a dyn Fn(&Path) -> bool,
    files: BTreeMap<String, GivenFile>,
    bytes: u64,
}

impl Reader<'_> {
    fn add_all(&mut self, target: &str, source: &Path) -> Result<(), ArmFact> {
        let unreadable = |path: &Path, cause: &dyn ToString| ArmFact::UnreadableSource {
            path: path.display().to_string(),
            cause: cause.to_string(),
        };
        fs::metadata(source).map_err(|cause| unreadable(source, &cause))?;
        for entry in walkdir::WalkDir::new(source).follow_links(true) {
            let entry = entry.map_err(|cause| unreadable(source, &cause))?;
            let path = entry.path();
            if !(self.may_read)(path) {
                let what = format!("`files` to {}", path.display());
                return Err(ArmFact::NotForSuite { what });
            }
            if !entry.file_type().is_file() {
                continue;
            }
            self.require_room(entry.metadata().map_or(0, |found| found.len()))?;
            let text = fs::read_to_string(path).map_err(|cause| unreadable(path, &cause))?;
            let below = path.strip_prefix(source).unwrap_or(path);
            self.add(&format!("{target}/{}", below.display()), text)?;
        }
        Ok(())
    }

    fn add(&mut self, target: &str, text: String) -> Result<(), ArmFact> {
        let parts = target.split(['/', '\\']);
        let parts: Vec<_> = parts.filter(|part| !["", "."].contains(part)).collect();
        let leaves = |part: &&str| {
            *part == ".." || part.eq_ignore_ascii_case(".git") || part.contains([':', '\0'])
        };
        if parts.is_empty() || target.starts_with(['/', '\\', '~']) || parts.iter().any(leaves) {
            let path = target.trim_end_matches('/').to_owned();
            return Err(ArmFact::BadTarget { path });
        }
        self.require_room(text.len() as u64)?;
        self.bytes += text.len() as u64;
        self.files.insert(parts.join("/"), GivenFile::Text { text });
        Ok(())
    }

    fn require_room(&self, bytes: u64) -> Result<(), ArmFact> {
        if self.files.len() < MAX_FILES && self.bytes.saturating_add(bytes) <= MAX_MIB << 20 {
            return Ok(());
        }
        Err(ArmFact::TooManyFiles {
            files: MAX_FILES,
            mib: MAX_MIB,
        })
    }
}
