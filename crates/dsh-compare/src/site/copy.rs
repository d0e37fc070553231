//! Copying the user's ignored files into a tree, without what in them leads back to the checkout.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use dsh_sandbox::Sandbox;

/// Launchers and Python's path files are small; anything larger in `bin` is a program.
const MAX_REWRITTEN_BYTES: u64 = 256 << 10;

/// A bound on a file or folder.
#[derive(Clone, Copy)]
pub(super) struct Size {
    entries: usize,
    bytes: u64,
}

impl Size {
    pub const fn new(entries: usize, bytes: u64) -> Self {
        Self { entries, bytes }
    }

    /// Whether `path` is within it. The search ends as soon as it is not.
    pub fn holds(self, path: &Path) -> bool {
        let walk = walkdir::WalkDir::new(path).follow_root_links(false);
        let mut bytes = 0;
        walk.into_iter()
            .flatten()
            .enumerate()
            .all(|(index, entry)| {
                if entry.file_type().is_file() {
                    bytes += entry.metadata().map_or(0, |found| found.len());
                }
                index < self.entries && bytes <= self.bytes
            })
    }
}

pub(super) struct Copier<'a> {
    /// Knows where the checkout's folders have moved; `None` if commands see them where they were.
    pub sandbox: Option<&'a Sandbox>,
    pub checkout: &'a Path,
    pub is_left_out: &'a dyn Fn(&Path) -> bool,
}

impl Copier<'_> {
    /// Files keep their times, by which build tools tell what is up to date.
    pub fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to.parent().unwrap_or(to))?;
        let walk = walkdir::WalkDir::new(from).follow_root_links(false);
        // A submodule's `.git` file points into the user's git directory.
        let is_wanted = |entry: &walkdir::DirEntry| {
            !(self.is_left_out)(entry.path())
                && (entry.file_name() != ".git" || entry.path().is_dir())
        };
        for entry in walk.into_iter().filter_entry(is_wanted).flatten() {
            let target = match entry.path().strip_prefix(from) {
                Ok(relative) if entry.depth() > 0 => to.join(relative),
                _ => to.to_owned(),
            };
            let copied = match entry.file_type() {
                kind if kind.is_dir() => fs::create_dir(&target),
                kind if kind.is_symlink() => self.copy_link(entry.path(), &target),
                kind if kind.is_file() => self.copy_file(entry.path(), &target),
                _ => Ok(()),
            };
            match copied {
                // The user's own tools are at work there, and could not read such a file either.
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::NotFound | ErrorKind::PermissionDenied
                    ) => {}
                other => other?,
            }
        }
        Ok(())
    }

    fn copy_link(&self, from: &Path, to: &Path) -> io::Result<()> {
        let target = fs::read_link(from)?;
        let Some(sandbox) = self.sandbox else {
            return Self::link(&target, to);
        };
        if target.is_absolute() {
            return Self::link(sandbox.translate(&target.to_string_lossy()).as_ref(), to);
        }
        // A way up out of the checkout would end somewhere else from the tree.
        let ups = target.iter().take_while(|name| *name == "..").count();
        let depth = from.strip_prefix(self.checkout).map(|it| it.iter().count());
        match dunce::canonicalize(from) {
            Ok(real) if depth.is_ok_and(|depth| ups >= depth) => {
                Self::link(sandbox.translate(&real.to_string_lossy()).as_ref(), to)
            }
            _ => Self::link(&target, to),
        }
    }

    fn copy_file(&self, from: &Path, to: &Path) -> io::Result<()> {
        // The system clones the file where it can.
        let length = fs::copy(from, to)?;
        if let Some(sandbox) = self.sandbox
            && length <= MAX_REWRITTEN_BYTES
            && may_name_checkout(from)
            && let Ok(text) = fs::read_to_string(to)
        {
            let moved = sandbox.translate(&text);
            if moved != text {
                // It may be read-only.
                let permissions = fs::metadata(to)?.permissions();
                fs::remove_file(to)?;
                fs::write(to, moved)?;
                return fs::set_permissions(to, permissions);
            }
        }
        let file = File::options().read(true).write(cfg!(windows)).open(to)?;
        file.set_modified(fs::metadata(from)?.modified()?)
    }

    #[cfg(unix)]
    pub fn link(target: &Path, link: &Path) -> io::Result<()> {
        fs::create_dir_all(link.parent().unwrap_or(link))?;
        std::os::unix::fs::symlink(target, link)
    }

    #[cfg(windows)]
    pub fn link(target: &Path, link: &Path) -> io::Result<()> {
        if link.with_file_name("").join(target).is_dir() {
            std::os::windows::fs::symlink_dir(target, link)
        } else {
            std::os::windows::fs::symlink_file(target, link)
        }
    }
}

/// Launchers, and the files by which Python and pnpm remember where things are.
fn may_name_checkout(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_launcher = |folder: &Path| {
        ["bin", ".bin", "Scripts"]
            .iter()
            .any(|it| folder.ends_with(it))
    };
    file.parent().is_some_and(is_launcher)
        || [".pth", ".egg-link"]
            .iter()
            .any(|ending| name.ends_with(ending))
        || (name.contains("editable") && name.ends_with(".py"))
        || ["pyvenv.cfg", "direct_url.json", ".modules.yaml"].contains(&&*name)
}
