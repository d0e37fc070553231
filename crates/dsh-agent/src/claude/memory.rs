//! The user's and the project's instructions, gathered as Claude Code gathers them.
//!
//! It reads them itself only together with the settings beside them, which can start programs.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::vendor::{Bounds, read_settings, real};
use crate::{Environment, Task};

const PREFACE: &str = "The user's and the project's instructions follow. They override your \
default behaviour; follow them exactly.";
const OWN_NAMES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/// Read only in a project that has none of its own.
const SHARED_NAME: &str = "AGENTS.md";
const MAX_IMPORT_HOPS: usize = 5;
const MAX_FILE_BYTES: u64 = 4 << 20;
/// Claude Code reads a subfolder's instructions when it gets there. Past this much, so must the model.
const MAX_SCOPED_BYTES: usize = 32 << 10;
const MAX_FOLDER_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// The user's files may import any file.
    User,
    /// The project's may import only the project's.
    Project,
}

struct Memory<'a> {
    task: &'a Task,
    bounds: &'a Bounds,
    environment: &'a Environment,
    seen: HashSet<PathBuf>,
    text: String,
    scoped_bytes: usize,
}

/// The text for the system prompt; `None` if there are no instructions.
pub(super) fn gather(
    task: &Task,
    bounds: &Bounds,
    environment: &Environment,
    user_folder: Option<&Path>,
) -> Option<String> {
    let mut memory = Memory {
        task,
        bounds,
        environment,
        seen: HashSet::new(),
        text: String::new(),
        scoped_bytes: 0,
    };
    if let Some(folder) = user_folder {
        memory.add(&folder.join("CLAUDE.md"), Owner::User, None);
        memory.add_rules(&folder.join("rules"), Owner::User);
    }
    let mut folders: Vec<&Path> = task.folder.ancestors().collect();
    folders.reverse();
    let has_own = folders.iter().any(|folder| {
        let mut files = OWN_NAMES.iter().map(|name| folder.join(name));
        files.any(|file| memory.locate(&file, Owner::Project).is_some())
    });
    let names = if has_own {
        &OWN_NAMES[..]
    } else {
        &[SHARED_NAME]
    };
    for folder in folders {
        for name in names {
            memory.add(&folder.join(name), Owner::Project, None);
        }
        memory.add_rules(&folder.join(".claude/rules"), Owner::Project);
    }
    memory.add_subfolders(names);
    (!memory.text.is_empty()).then(|| format!("{PREFACE}\n{}", memory.text))
}

impl Memory<'_> {
    /// Where to read the file that the agent knows as `path`, if its owner may show it.
    fn locate(&self, path: &Path, owner: Owner) -> Option<PathBuf> {
        let file = match owner {
            Owner::User => real(path),
            Owner::Project => real(&self.bounds.outside(path)?),
        };
        let is_small_file =
            |found: std::fs::Metadata| found.is_file() && found.len() <= MAX_FILE_BYTES;
        // A link in the project must not lead to what the sandbox hides.
        let is_shown = || match self.in_project(&file) {
            Some(inside) => self.bounds.outside(&inside).is_some(),
            None => self.bounds.outside(&file).as_ref() == Some(&file),
        };
        (file.metadata().is_ok_and(is_small_file) && (owner == Owner::User || is_shown()))
            .then_some(file)
    }

    /// The agent's path for a file of its tree.
    fn in_project(&self, file: &Path) -> Option<PathBuf> {
        let tree = real(&self.bounds.outside(&self.task.root)?);
        Some(self.task.root.join(file.strip_prefix(tree).ok()?))
    }

    fn add(&mut self, path: &Path, owner: Owner, scope: Option<&str>) {
        self.add_with_imports(path, owner, scope, MAX_IMPORT_HOPS);
    }

    fn add_with_imports(&mut self, path: &Path, owner: Owner, scope: Option<&str>, hops: usize) {
        let file = self.locate(path, owner);
        let file = file.filter(|file| self.seen.insert(file.clone()));
        let Some(content) = file.and_then(|file| read_settings(&file)) else {
            return;
        };
        if content.trim().is_empty() || content.contains('\0') {
            return;
        }
        let name = path.display();
        if let Some(scope) = scope {
            self.scoped_bytes += content.len();
            if self.scoped_bytes > MAX_SCOPED_BYTES && owner == Owner::Project {
                let _ = writeln!(self.text, "\nRead {name} before you work on {scope}.");
                return;
            }
        }
        let applies = scope.map(|scope| format!(", which applies only to {scope}"));
        let applies = applies.unwrap_or_default();
        let _ = writeln!(
            self.text,
            "\nContents of {name}{applies}:\n\n{}",
            content.trim()
        );
        for import in imports(&content).filter(|_| hops > 0) {
            if let Some(imported) = self.resolve(path, import, owner) {
                self.add_with_imports(&imported, owner, scope, hops - 1);
            }
        }
    }

    fn resolve(&self, from: &Path, import: &str, owner: Owner) -> Option<PathBuf> {
        let named = from
            .parent()?
            .join(self.environment.expand_home(import.as_ref())?);
        if owner == Owner::User {
            return Some(named);
        }
        // Without `..`, so that the sandbox's rules can be asked about it.
        let mut path = PathBuf::new();
        for part in named.components() {
            match part {
                std::path::Component::ParentDir => _ = path.pop(),
                part => path.push(part),
            }
        }
        let is_dotenv = path.file_name()?.as_encoded_bytes().starts_with(b".env");
        (path.starts_with(&self.task.root) && !is_dotenv).then_some(path)
    }

    fn add_rules(&mut self, folder: &Path, owner: Owner) {
        let found = match owner {
            Owner::User => Some(folder.to_owned()),
            Owner::Project => self.bounds.outside(folder),
        };
        let Some(found) = found else { return };
        let entries = WalkDir::new(&found).follow_links(true).sort_by_file_name();
        for entry in entries.max_depth(MAX_FOLDER_DEPTH).into_iter().flatten() {
            let relative = entry.path().strip_prefix(&found).unwrap_or(entry.path());
            if relative.extension().is_some_and(|ending| ending == "md") {
                let path = folder.join(relative);
                let text = self
                    .locate(&path, owner)
                    .and_then(|file| read_settings(&file));
                let scope = text.is_some_and(|text| has_paths(&text));
                self.add(
                    &path,
                    owner,
                    scope.then_some("the files that its `paths` match"),
                );
            }
        }
    }

    fn add_subfolders(&mut self, names: &[&str]) {
        let Some(top) = self.bounds.outside(&self.task.folder) else {
            return;
        };
        let folders = WalkDir::new(&top).min_depth(1).max_depth(MAX_FOLDER_DEPTH);
        let folders = folders.sort_by_file_name().into_iter();
        for entry in folders.filter_entry(is_source_folder).flatten() {
            let relative = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            let scope = format!("files in {}/", relative.display());
            for name in names {
                let path = self.task.folder.join(relative).join(name);
                self.add(&path, Owner::Project, Some(&scope));
            }
        }
    }
}

fn is_source_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    entry.file_type().is_dir()
        && !name.starts_with(b".")
        && name != b"node_modules"
        && ["pyvenv.cfg", "CACHEDIR.TAG"]
            .iter()
            .all(|marker| !entry.path().join(marker).exists())
}

/// Whether a rule's front matter limits it to some files.
fn has_paths(rule: &str) -> bool {
    let mut lines = rule.lines().map(str::trim_end);
    lines.next() == Some("---")
        && lines
            .take_while(|line| *line != "---")
            .any(|line| line.starts_with("paths:"))
}

/// The paths in `@path` words, outside code blocks and code spans.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let mut in_block = false;
    let prose = text.lines().filter(move |line| {
        let is_fence = ["```", "~~~"]
            .iter()
            .any(|fence| line.trim_start().starts_with(fence));
        in_block ^= is_fence;
        !in_block && !is_fence
    });
    prose
        .flat_map(|line| line.split('`').step_by(2))
        .flat_map(str::split_whitespace)
        .filter_map(|word| word.strip_prefix('@')?.split('#').next())
        .map(|path| path.trim_end_matches(['.', ',', ';', ':', ')']))
        .filter(|path| !path.is_empty())
}
