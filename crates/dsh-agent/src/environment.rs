//! The variables that child processes get.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fmt};

/// A complete set of environment variables.
///
/// Nothing in this crate reads the process's own environment except through
/// [`Environment::current`], so a caller can run agents as another user would.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// The variables of this process.
    pub fn current() -> Self {
        env::vars_os().collect()
    }

    /// The value of a variable; an empty one counts as unset.
    pub fn get(&self, name: impl AsRef<OsStr>) -> Option<&OsStr> {
        self.0
            .get(&key(name.as_ref()))
            .map(OsString::as_os_str)
            .filter(|value| !value.is_empty())
    }

    /// Sets a variable.
    pub fn set(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) {
        self.0.insert(key(name.as_ref()), value.as_ref().into());
    }

    /// Removes a variable.
    pub fn remove(&mut self, name: impl AsRef<OsStr>) {
        self.0.remove(&key(name.as_ref()));
    }

    /// Keeps the variables for which `keep(name, value)` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(&OsStr, &OsStr) -> bool) {
        self.0.retain(|name, value| keep(name, value));
    }

    /// All names and values.
    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    /// The absolute path of a program, given as a path or as a name on this environment's `PATH`.
    pub fn find(&self, program: impl AsRef<Path>) -> Option<PathBuf> {
        let program = self.expand_home(program.as_ref())?;
        let found = which::which_in(
            program,
            self.get("PATH"),
            env::current_dir().unwrap_or_default(),
        );
        std::path::absolute(found.ok()?).ok()
    }

    /// The DSH that is `named`, or on `PATH`, or beside this executable, where the wheel's extra puts it.
    pub fn find_dsh(&self, named: Option<&Path>) -> Option<PathBuf> {
        let beside = || {
            self.find(
                dunce::canonicalize(env::current_exe().ok()?)
                    .ok()?
                    .with_file_name("dsh"),
            )
        };
        match named {
            Some(program) => self.find(program),
            None => self.find("dsh").or_else(beside),
        }
    }

    /// `$DSH_HOME`, or `.dsh` in the user's home folder.
    pub fn dsh_home(&self) -> Option<PathBuf> {
        let home = self.get("DSH_HOME").unwrap_or("~/.dsh".as_ref());
        std::path::absolute(self.expand_home(home.as_ref())?).ok()
    }

    /// The variables that hold model keys: those that are set, and those that DSH's providers name.
    pub fn key_names(&self) -> Vec<String> {
        crate::keys::Keys::of(self).into_names(self)
    }

    /// No shell expands the `~` in a settings file, or after the colon of a SPEC.
    pub(crate) fn expand_home(&self, path: &Path) -> Option<PathBuf> {
        match path.strip_prefix("~") {
            Ok(rest) => Some(Path::new(self.get("HOME").or(self.get("USERPROFILE"))?).join(rest)),
            Err(_) => Some(path.into()),
        }
    }
}

fn key(name: &OsStr) -> OsString {
    if cfg!(windows) {
        name.to_ascii_uppercase()
    } else {
        name.into()
    }
}

impl<K: AsRef<OsStr>, V: AsRef<OsStr>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(variables: I) -> Self {
        Self(
            variables
                .into_iter()
                .map(|(name, value)| (key(name.as_ref()), value.as_ref().into()))
                .collect(),
        )
    }
}

/// Names only: the values include keys.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
