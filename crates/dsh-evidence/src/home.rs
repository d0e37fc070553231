//! Where DSH and dshx keep their state.

use std::path::{Path, PathBuf};

/// Neither `DSH_HOME` nor a home folder is known.
#[derive(Debug, thiserror::Error)]
#[error("cannot find your home folder; set DSH_HOME")]
#[non_exhaustive]
pub struct NoHome;

/// A DSH home folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    /// `$DSH_HOME`, or else `~/.dsh`.
    pub fn from_env() -> Result<Self, NoHome> {
        let named = std::env::var_os("DSH_HOME").filter(|path| !path.is_empty());
        let path = named
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".dsh")));
        // Agents run in other folders, where a relative path would mean another home.
        std::path::absolute(path.ok_or(NoHome)?)
            .map(Self)
            .map_err(|_| NoHome)
    }

    /// The home at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// DSH's own folder.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder of all that dshx stores.
    pub fn state(&self) -> PathBuf {
        self.0.join("dshx")
    }

    /// The settings that the CLI and the plugin share.
    pub fn config_file(&self) -> PathBuf {
        self.state().join("config.toml")
    }
}
