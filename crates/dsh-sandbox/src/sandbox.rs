//! What a confined command sees, whichever backend enforces it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Backend, bubblewrap, seatbelt};

/// Without the network, npm would wait over a minute for each package, and print nothing.
const RETRY_VARIABLES: [&str; 4] = [
    "npm_config_fetch_retries",
    "PIP_RETRIES",
    "UV_HTTP_RETRIES",
    "CARGO_NET_RETRY",
];

/// What is at a path and below it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Rule {
    Hidden,
    /// As without a rule, though the folder that holds it was replaced.
    Unchanged,
    /// The file or folder `source`, which is the path itself unless it was mounted.
    Shown {
        source: PathBuf,
        writable: bool,
    },
    /// The path's own files, with every change going to `layer`.
    CopyOnWrite {
        layer: PathBuf,
    },
}

/// The files, variables and network of a confined command.
///
/// At first all is readable, nothing is writable, and the network is on. The deepest rule for a
/// path decides, and of two for the same path the later one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sandbox {
    pub(crate) backend: Backend,
    /// A folder sorts before all that is in it.
    pub(crate) rules: BTreeMap<PathBuf, Rule>,
    pub(crate) role: Role,
    pub(crate) hides_sockets: bool,
    network: bool,
    variables: BTreeMap<OsString, Option<OsString>>,
    moved: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Command,
    /// An agent's own program, which must be able to make a sandbox for its commands.
    Harness,
    /// A command of a harness, which adds masks to what the harness sees.
    InsideHarness,
}

impl Sandbox {
    /// A sandbox without rules.
    pub fn new(backend: Backend) -> Self {
        Self {
            backend,
            rules: BTreeMap::new(),
            role: Role::Command,
            hides_sockets: false,
            network: true,
            variables: BTreeMap::new(),
            moved: Vec::new(),
        }
    }

    /// Makes a file or folder unreadable.
    pub fn hide(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.rules.insert(real(path.as_ref()), Rule::Hidden);
        self
    }

    /// Takes back the rule for this path, which is then treated as its folder is.
    pub fn withdraw(&mut self, path: &Path) -> &mut Self {
        self.rules.remove(path);
        self.rules.remove(&real(path));
        self
    }

    /// Makes a path readable, even inside a hidden folder. What is writable stays so.
    pub fn allow_read(&mut self, path: impl AsRef<Path>) -> &mut Self {
        let path = real(path.as_ref());
        if !self.can_read(&path) || self.source_of(&path).is_none_or(|found| !found.exists()) {
            self.mount(&path, &path, false);
        }
        self
    }

    /// Makes a path writable. What is written there stays.
    pub fn allow_write(&mut self, path: impl AsRef<Path>) -> &mut Self {
        let path = real(path.as_ref());
        // Changes to a cache in it must now reach the real one too.
        self.rules.retain(|at, rule| {
            !(at.starts_with(&path) && matches!(rule, Rule::CopyOnWrite { .. }))
        });
        self.mount(&path, &path, true)
    }

    /// Shows `source` at the path `at`, in place of what is there. Unless the two are the same, it
    /// needs bubblewrap.
    pub fn mount(&mut self, source: &Path, at: &Path, writable: bool) -> &mut Self {
        let source = real(source);
        self.rules
            .insert(at.to_owned(), Rule::Shown { source, writable });
        self
    }

    /// Lets commands change a folder without touching it: their changes go to the new folder
    /// `layer`, in its subfolder `changes`. It needs [`Backend::has_mounts`], and one command at a time.
    pub fn copy_on_write(&mut self, folder: &Path, layer: &Path) -> io::Result<&mut Self> {
        fs::create_dir_all(layer.join("changes"))?;
        fs::create_dir_all(layer.join("work"))?;
        let layer = real(layer);
        self.rules.insert(real(folder), Rule::CopyOnWrite { layer });
        Ok(self)
    }

    /// Switches the network on or off. Without it, commands can still listen on loopback.
    pub fn set_network(&mut self, is_on: bool) -> &mut Self {
        self.network = is_on;
        for name in RETRY_VARIABLES {
            if is_on {
                self.variables.remove(OsStr::new(name));
            } else if self.backend != Backend::Unconfined {
                self.set_variable(name, Some("0".as_ref()));
            }
        }
        self
    }

    /// Sets a variable for commands, or with `None` removes it.
    pub fn set_variable(&mut self, name: &str, value: Option<&OsStr>) -> &mut Self {
        self.variables.insert(name.into(), value.map(Into::into));
        self
    }

    /// Notes that commands find at `to` what the user has at `from`; see [`Sandbox::translate`].
    pub fn note_move(&mut self, from: &Path, to: &Path) -> &mut Self {
        self.moved
            .push((from.display().to_string(), to.display().to_string()));
        self
    }

    /// A text of the user's, such as a command line, with the moved folders at their new paths.
    pub fn translate(&self, text: &str) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let (mut translated, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let starts_here = |(from, _): &&(String, String)| {
                rest.strip_prefix(from.as_str())
                    .is_some_and(|after| !after.starts_with(is_in_name))
                    && !translated.ends_with(is_in_name)
            };
            if let Some((from, to)) = self.moved.iter().find(starts_here) {
                translated += to;
                rest = &rest[from.len()..];
            } else {
                translated.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        translated
    }

    /// The sandbox for an agent's own program. It sees the same files, always has the network, and
    /// can make a sandbox of its own. Add its key and its state with [`Sandbox::allow_read`] and
    /// [`Sandbox::allow_write`], and keep them from its commands with [`Sandbox::inside_harness`].
    ///
    /// Seatbelt cannot nest, so there only the variables apply, and the program's own sandbox must
    /// be told of [`Sandbox::hidden`] and [`Sandbox::writable`].
    #[must_use]
    pub fn for_harness(&self) -> Self {
        let mut harness = self.clone();
        harness.role = Role::Harness;
        harness.network = true;
        if self.backend == Backend::Seatbelt {
            harness.backend = Backend::Unconfined;
        }
        harness
    }

    /// The sandbox for the commands of a program that runs in [`Sandbox::for_harness`]. It takes away
    /// `own`, the paths that only the program was given, its processes, and the network if that is off.
    #[must_use]
    pub fn inside_harness(&self, own: &[PathBuf]) -> Self {
        let mut inside = self.clone();
        if matches!(self.backend, Backend::Bubblewrap { .. }) {
            inside.role = Role::InsideHarness;
            inside.hides_sockets = false;
            inside.rules.clear();
            let own: Vec<_> = own.iter().map(|path| real(path)).collect();
            // The run's tree may lie in a folder that the program was given.
            let within = self.rules.iter().filter(|(at, rule)| {
                **rule != Rule::Hidden && own.iter().any(|path| at.starts_with(path))
            });
            // A mount cannot be renamed, which would take what is in it from under the next mask.
            let above = own.iter().flat_map(|path| path.ancestors().skip(1));
            let above = above.filter(|folder| self.can_write(folder));
            for path in within.map(|(at, _)| at.as_path()).chain(above) {
                let (source, writable) = (path.to_owned(), self.can_write(path));
                inside
                    .rules
                    .insert(path.to_owned(), Rule::Shown { source, writable });
            }
        }
        for path in own {
            inside.hide(path);
        }
        inside
    }

    /// What enforces it.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Whether commands have the network.
    pub fn has_network(&self) -> bool {
        self.network
    }

    /// The variables to set, or with `None` to remove.
    pub fn variables(&self) -> impl Iterator<Item = (&OsStr, Option<&OsStr>)> {
        self.variables
            .iter()
            .map(|(name, value)| (name.as_os_str(), value.as_deref()))
    }

    /// The hidden paths. Readable and writable ones may lie inside them.
    pub fn hidden(&self) -> Vec<PathBuf> {
        self.paths(|rule| *rule == Rule::Hidden)
    }

    /// The paths that have a rule to be read but not written.
    pub fn readable(&self) -> Vec<PathBuf> {
        self.paths(|rule| *rule != Rule::Hidden && !rule.is_writable())
    }

    /// The writable paths, as commands see them.
    pub fn writable(&self) -> Vec<PathBuf> {
        self.paths(Rule::is_writable)
    }

    /// Whether commands can read a path that is absolute and has no links.
    pub fn can_read(&self, path: &Path) -> bool {
        self.rule_for(path)
            .is_none_or(|(_, rule)| *rule != Rule::Hidden)
    }

    /// Whether commands can write a path that is absolute and has no links.
    pub fn can_write(&self, path: &Path) -> bool {
        self.rule_for(path)
            .is_some_and(|(_, rule)| rule.is_writable())
    }

    /// Where the file that commands see at `path` is outside; `None` if it is hidden.
    pub fn source_of(&self, path: &Path) -> Option<PathBuf> {
        match self.rule_for(path) {
            Some((_, Rule::Hidden)) => None,
            Some((at, Rule::Shown { source, .. })) if at != path => {
                Some(source.join(path.strip_prefix(at).ok()?))
            }
            Some((_, Rule::Shown { source, .. })) => Some(source.clone()),
            _ => Some(path.to_owned()),
        }
    }

    /// Where a change to `path` is outside, if it lies in a copy-on-write folder.
    pub fn change_of(&self, path: &Path) -> Option<PathBuf> {
        match self.rule_for(path)? {
            (at, Rule::CopyOnWrite { layer }) => {
                Some(layer.join("changes").join(path.strip_prefix(at).ok()?))
            }
            _ => None,
        }
    }

    /// The words to put before a command line, so that it runs confined in `folder`, or with an empty
    /// path where it is started. They do not set [`Sandbox::variables`], and there are none if it is
    /// unconfined.
    pub fn prefix(&self, folder: &Path) -> Vec<OsString> {
        tracing::debug!(
            backend = ?self.backend,
            network = self.has_network(),
            rules = self.rules.len(),
            "sandbox"
        );
        match &self.backend {
            Backend::Bubblewrap { program, .. } => bubblewrap::prefix(self, program, folder),
            Backend::Seatbelt => seatbelt::prefix(self),
            Backend::Unconfined => Vec::new(),
        }
    }

    pub(crate) fn rule_for(&self, path: &Path) -> Option<(&PathBuf, &Rule)> {
        path.ancestors()
            .find_map(|ancestor| self.rules.get_key_value(ancestor))
    }

    fn paths(&self, is_wanted: impl Fn(&Rule) -> bool) -> Vec<PathBuf> {
        let rules = self.rules.iter().filter(|(_, rule)| is_wanted(rule));
        rules.map(|(path, _)| path.clone()).collect()
    }
}

impl Rule {
    pub(crate) fn is_writable(&self) -> bool {
        matches!(
            self,
            Self::Shown { writable: true, .. } | Self::CopyOnWrite { .. }
        )
    }
}

/// The path without links, as far as it exists. Both backends match on such paths.
pub(crate) fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}
