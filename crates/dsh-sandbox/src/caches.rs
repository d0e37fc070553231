//! The caches of package managers and compilers, which commands must be able to write.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::sandbox::real;
use crate::{Sandbox, User};

struct Cache {
    /// The variable that moves it.
    variable: &'static str,
    /// Its usual place in the home folder, if no other cache holds it.
    at_home: Option<&'static str>,
    /// How it is lent where there are no mounts.
    portable: Portable,
}

enum Portable {
    /// It stays read-only.
    Unchanged,
    /// Commands get an empty one.
    Empty,
    /// Commands get its folders down to this depth, with links to all that is deeper. They can read
    /// what it has and add to it.
    Linked(usize),
}

const fn cache(variable: &'static str, at_home: Option<&'static str>, portable: Portable) -> Cache {
    Cache {
        variable,
        at_home,
        portable,
    }
}

const CACHES: &[Cache] = &[
    cache("XDG_CACHE_HOME", Some(".cache"), Portable::Linked(0)),
    cache("UV_CACHE_DIR", None, Portable::Empty),
    cache("PIP_CACHE_DIR", None, Portable::Empty),
    cache(
        "UV_PYTHON_INSTALL_DIR",
        Some(".local/share/uv/python"),
        Portable::Unchanged,
    ),
    cache(
        "WORKON_HOME",
        Some(".local/share/virtualenvs"),
        Portable::Unchanged,
    ),
    cache(
        "HATCH_DATA_DIR",
        Some(".local/share/hatch"),
        Portable::Unchanged,
    ),
    cache("npm_config_cache", Some(".npm"), Portable::Empty),
    cache("PNPM_HOME", Some(".local/share/pnpm"), Portable::Unchanged),
    cache(
        "YARN_GLOBAL_FOLDER",
        Some(".yarn/berry"),
        Portable::Linked(1),
    ),
    cache("YARN_CACHE_FOLDER", None, Portable::Empty),
    cache(
        "BUN_INSTALL_CACHE_DIR",
        Some(".bun/install/cache"),
        Portable::Empty,
    ),
    cache("CYPRESS_CACHE_FOLDER", None, Portable::Unchanged),
    cache("CARGO_HOME", Some(".cargo"), Portable::Linked(3)),
    cache("RUSTUP_HOME", Some(".rustup"), Portable::Unchanged),
    cache("CCACHE_DIR", Some(".ccache"), Portable::Empty),
    cache("SCCACHE_DIR", None, Portable::Empty),
    cache("GOPATH", Some("go"), Portable::Unchanged),
    cache("GOMODCACHE", None, Portable::Unchanged),
    cache("GOCACHE", None, Portable::Empty),
    cache("MAVEN_USER_HOME", Some(".m2"), Portable::Unchanged),
    cache("GRADLE_USER_HOME", Some(".gradle"), Portable::Empty),
    cache(
        "NUGET_PACKAGES",
        Some(".nuget/packages"),
        Portable::Linked(1),
    ),
];

/// Tools that write to their folder of `~/.cache` on every run, and fail on a read-only one.
const WRITTEN_ALWAYS: [&str; 5] = ["go-build", "uv", "pip", "pre-commit", "yarn"];

impl Sandbox {
    /// Lets commands use the user's caches without changing them. With `mounts` they are warm and
    /// copy-on-write; without, variables lead to stand-ins. All that is written goes to `scratch`.
    pub fn lend_caches(&mut self, user: &User, scratch: &Path, mounts: bool) -> io::Result<()> {
        for cache in CACHES {
            let usual = user
                .home()
                .zip(cache.at_home)
                .map(|(home, name)| home.join(name));
            let named = user.paths(cache.variable).into_iter().next();
            let Some(folder) = named.or(usual).map(|folder| real(&folder)) else {
                continue;
            };
            let own = scratch.join(cache.variable.to_lowercase());
            // The kernel refuses a layer that lies inside the folder that it covers.
            if mounts && folder.is_dir() && !real(scratch).starts_with(&folder) {
                if !self.can_write(&folder) || self.source_of(&folder).as_ref() != Some(&folder) {
                    self.copy_on_write(&folder, &own)?;
                }
                continue;
            }
            match cache.portable {
                Portable::Unchanged if folder.exists() => continue,
                Portable::Unchanged if !matches!(cache.variable, "GOPATH" | "GOMODCACHE") => {
                    continue;
                }
                Portable::Linked(depth) => self.link(&folder, &own, depth)?,
                _ => fs::create_dir_all(&own)?,
            }
            self.allow_write(&own)
                .set_variable(cache.variable, Some(real(&own).as_os_str()));
            if cache.variable == "GRADLE_USER_HOME" && folder.is_dir() {
                self.set_variable(
                    "GRADLE_RO_DEP_CACHE",
                    Some(folder.join("caches").as_os_str()),
                );
                self.link(&folder.join("wrapper"), &own.join("wrapper"), 3)?;
            }
        }
        self.lend_maven(user, scratch)?;
        self.lend_npm_settings(user, scratch)
    }

    /// Moves `HOME` to a folder in `scratch` that takes new files. Its entries are links to the user's,
    /// to which the same rules apply as before.
    pub fn lend_home(&mut self, user: &User, scratch: &Path) -> io::Result<()> {
        let own = real(scratch).join("home");
        fs::create_dir_all(&own)?;
        let entries = user.home().and_then(|home| fs::read_dir(home).ok());
        for entry in entries.into_iter().flatten() {
            let entry = entry?;
            let (from, to) = (entry.path(), own.join(entry.file_name()));
            symlink(&from, &to)?;
        }
        self.allow_write(&own)
            .set_variable("HOME", Some(own.as_os_str()));
        Ok(())
    }

    /// A build daemon that is already running would do a command's work outside the sandbox, on the
    /// user's own files.
    pub fn avoid_daemons(&mut self, user: &User) -> &mut Self {
        let wrapper = user.variable("RUSTC_WRAPPER");
        if wrapper.is_none_or(|it| it.to_string_lossy().contains("sccache")) {
            // Empty, it also beats a wrapper in Cargo's settings.
            self.set_variable("RUSTC_WRAPPER", Some("".as_ref()));
        }
        let mut gradle = OsString::from(user.variable("GRADLE_OPTS").unwrap_or_default());
        gradle.push(" -Dorg.gradle.daemon=false");
        self.set_variable("GRADLE_OPTS", Some(&gradle))
            .set_variable("NX_DAEMON", Some("false".as_ref()))
    }

    fn link(&self, folder: &Path, copy: &Path, depth: usize) -> io::Result<()> {
        fs::create_dir_all(copy)?;
        for entry in fs::read_dir(folder).into_iter().flatten() {
            let entry = entry?;
            let (from, name) = (entry.path(), entry.file_name());
            // Locks and indexes are hidden files, and must be the copy's own.
            let is_own = name.as_encoded_bytes().starts_with(b".") && from.is_file()
                || name.as_encoded_bytes().ends_with(b".lck")
                || (depth == 0 && WRITTEN_ALWAYS.iter().any(|tool| name == *tool));
            if is_own || !self.can_read(&from) {
                continue;
            }
            if depth > 0 && entry.file_type()?.is_dir() {
                self.link(&from, &copy.join(name), depth - 1)?;
            } else {
                symlink(&from, copy.join(name))?;
            }
        }
        Ok(())
    }

    /// Maven has no variable for its repository. From 3.9 on it reads through to a second one.
    fn lend_maven(&mut self, user: &User, scratch: &Path) -> io::Result<()> {
        let Some(shared) = user.home().map(|home| real(&home.join(".m2/repository"))) else {
            return Ok(());
        };
        if self.can_write(&shared) {
            return Ok(());
        }
        let own = scratch.join("maven");
        fs::create_dir_all(&own)?;
        let mut options = OsString::from(user.variable("MAVEN_OPTS").unwrap_or_default());
        for (name, folder) in [("local", &real(&own)), ("local.tail", &shared)] {
            options.push(format!(" -Dmaven.repo.{name}={}", folder.display()));
        }
        self.allow_write(own)
            .set_variable("MAVEN_OPTS", Some(&options));
        Ok(())
    }

    /// `~/.npmrc` holds both the registry, which installs need, and its token.
    fn lend_npm_settings(&mut self, user: &User, scratch: &Path) -> io::Result<()> {
        let Some(file) = user.home().map(|home| home.join(".npmrc")) else {
            return Ok(());
        };
        let bytes = fs::read(&file).unwrap_or_default();
        let settings = String::from_utf8_lossy(&bytes);
        let is_login = |line: &&str| line.contains("_auth") || line.contains("_password");
        if self.backend == crate::Backend::Unconfined
            || !settings.lines().any(|line| is_login(&line))
        {
            return Ok(());
        }
        let rest: Vec<_> = settings.lines().filter(|line| !is_login(line)).collect();
        let copy: PathBuf = real(scratch).join("npmrc");
        fs::write(&copy, rest.join("\n"))?;
        if matches!(self.backend, crate::Backend::Bubblewrap { .. }) {
            self.mount(&copy, &real(&file), false);
        } else {
            self.hide(file)
                .allow_read(&copy)
                .set_variable("npm_config_userconfig", Some(copy.as_os_str()));
        }
        Ok(())
    }
}

#[cfg(unix)]
pub(crate) use std::os::unix::fs::symlink;

/// Links need rights that few Windows users have, so there a stand-in starts empty.
#[cfg(not(unix))]
pub(crate) fn symlink(_target: &Path, _link: &Path) -> io::Result<()> {
    Ok(())
}
