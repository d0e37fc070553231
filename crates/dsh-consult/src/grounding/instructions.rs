//! The project's instructions for agents, as they stood before the change under review.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use dsh_worktree::{Observer, WorkspaceDiff};

/// These count in any folder, for the files under it.
const IN_ANY_FOLDER: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const AT_THE_ROOT: [&str; 2] = [".claude/CLAUDE.md", ".github/copilot-instructions.md"];
const MAX_FILE_BYTES: usize = 256 << 10;

/// The text of each file that applies to a changed path, under its name. The outermost come first.
pub(super) fn gather(observer: &Observer, diff: &WorkspaceDiff, changed: &[String]) -> String {
    let parents = changed
        .iter()
        .flat_map(|path| Path::new(path).ancestors().skip(1));
    let folders: BTreeSet<&Path> = parents.chain([Path::new("")]).collect();
    let nested = folders
        .iter()
        .flat_map(|folder| IN_ANY_FOLDER.map(|name| folder.join(name)));
    let (mut all, mut known) = (String::new(), BTreeSet::new());
    for path in AT_THE_ROOT.map(Into::into).into_iter().chain(nested) {
        let name = slashed(&path);
        let text = read(observer, diff, changed, &name).unwrap_or_default();
        if !text.trim().is_empty() && known.insert(text.clone()) {
            all += &format!("From {name}:\n{}\n\n", text.trim());
        }
    }
    all
}

fn read(
    observer: &Observer,
    diff: &WorkspaceDiff,
    changed: &[String],
    name: &str,
) -> Option<String> {
    // A change must not write the rules of its own review.
    let is_changed = |name: &str| changed.iter().any(|path| path == name);
    let before = |name: &str| observer.read(&diff.start, name, MAX_FILE_BYTES);
    let bytes = if is_changed(name) {
        before(name)?
    } else {
        let folder = dunce::canonicalize(observer.folder()).ok()?;
        let file = dunce::canonicalize(folder.join(name)).ok()?;
        // A link may lead to other instructions in the workspace, but to nothing else.
        let target = slashed(file.strip_prefix(&folder).ok()?);
        let size = file.metadata().ok().filter(fs::Metadata::is_file)?.len();
        if !target.ends_with(".md") || size > MAX_FILE_BYTES as u64 {
            return None;
        }
        if is_changed(&target) {
            before(&target)?
        } else {
            fs::read(file).ok()?
        }
    };
    dsh_evidence::text::read(&bytes[..]).ok()
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
