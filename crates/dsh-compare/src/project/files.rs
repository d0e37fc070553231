//! The files of a commit, and paths in it.

use std::collections::{BTreeSet, HashMap};

use super::pattern;

/// The files of one commit. Paths are from the repository's root, with `/`.
pub trait Files {
    /// Every file, in any order.
    fn paths(&self) -> &[String];
    /// A file's content, or `None` if the commit lacks it.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    /// Whether a check of these files could run this program. A commit cannot tell, and assumes so.
    fn can_run(&self, _program: &str) -> bool {
        true
    }
}

/// A file as text, without a byte order mark.
pub(crate) fn read_text(files: &dyn Files, path: &str) -> Option<String> {
    Some(decode(&files.read(path)?))
}

/// The lines that `after` has more often than `before`, in order. A moved or indented one is not new.
pub(crate) fn added_lines<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    let mut old = HashMap::<&str, usize>::new();
    for line in before.lines() {
        *old.entry(line.trim()).or_default() += 1;
    }
    let is_new = |line: &&str| match old.get_mut(line.trim()).filter(|left| **left > 0) {
        Some(left) => {
            *left -= 1;
            false
        }
        None => !line.trim().is_empty(),
    };
    after.lines().filter(is_new).collect()
}

pub(crate) fn is_comment(line: &str) -> bool {
    pattern!(r"^\s*(#( |$)|//|/\*|\*( |/|$)|<!--)").is_match(line)
}

pub(super) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A sorted view of a commit's paths, for questions about folders.
pub(super) struct Index<'a>(BTreeSet<&'a str>);

impl<'a> Index<'a> {
    pub fn of(files: &'a dyn Files) -> Self {
        Self(files.paths().iter().map(String::as_str).collect())
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains(path)
    }

    /// The files at any depth in `folder`.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &'a str> {
        use std::ops::Bound::{Included, Unbounded};
        let prefix = match folder {
            "" => String::new(),
            _ => format!("{folder}/"),
        };
        let from = self.0.range::<str, _>((Included(&*prefix), Unbounded));
        from.copied()
            .take_while(move |path| path.starts_with(&prefix))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }
}

/// One folder of a commit. Names count from it.
#[derive(Clone)]
pub(super) struct Folder<'a> {
    pub files: &'a dyn Files,
    pub path: String,
}

impl<'a> Folder<'a> {
    pub fn new(files: &'a dyn Files, path: &str) -> Self {
        Self {
            files,
            path: join("", path),
        }
    }

    pub fn child(&self, name: &str) -> Self {
        Self::new(self.files, &join(&self.path, name))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        read_text(self.files, &join(&self.path, name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.read(&join(&self.path, name)).is_some()
    }

    /// The files at any depth in this folder.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let paths = self.files.paths().iter();
        paths.filter_map(|path| inside(&self.path, path))
    }

    /// This folder or the nearest one above it that has a file called `name`.
    pub fn nearest_with(&self, name: &str) -> Option<Self> {
        ancestors(&self.path)
            .map(|path| Self::new(self.files, path))
            .find(|folder| folder.has(name))
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, end)| end)
}

/// `folder` and the folders above it, ending with the root.
pub(super) fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |path| {
        (!path.is_empty()).then(|| parent(path))
    })
}

/// What follows `folder` in `path`.
pub(super) fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match folder {
        "" => Some(path),
        _ => path.strip_prefix(folder)?.strip_prefix('/'),
    }
}

/// `name` as seen from `folder`, with `.` and `..` resolved.
pub(super) fn join(folder: &str, name: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The way from one folder to another; empty if they are the same.
pub(super) fn relative(from: &str, to: &str) -> String {
    let from: Vec<_> = from.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = to.split('/').filter(|part| !part.is_empty()).collect();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let mut parts = vec![".."; from.len() - shared];
    parts.extend(&to[shared..]);
    parts.join("/")
}

/// A path as one word of a shell command, which no program takes for an option.
pub(super) fn quote(path: &str) -> String {
    let path = match path.starts_with('-') {
        true => format!("./{path}"),
        false => path.to_owned(),
    };
    // Quoting fails only on a NUL, which no path holds.
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}

/// A shell command that runs `command` in `folder`, and leaves the shell where it was.
pub(super) fn run_in(folder: &str, command: &str) -> String {
    match folder {
        "" => command.to_owned(),
        _ => format!("(cd {} && {command})", quote(folder)),
    }
}
