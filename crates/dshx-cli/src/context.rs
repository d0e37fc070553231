//! What every command needs.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use dsh_agent::Route;
pub use dsh_agent::process::cancel_on_signal;
use dsh_compare::{Archive, Engine};
use dsh_evidence::Home;
use dsh_evidence::text::{self, ReadError};
use dshx_app::{App, Settings};
use serde::Serialize;

use crate::exit::usage;
use crate::terminal;

pub struct Context {
    pub home: Home,
    pub json: bool,
}

impl Context {
    pub fn new(json: bool) -> Result<Self> {
        Ok(Self {
            home: Home::from_env()?,
            json,
        })
    }

    pub fn app(&self) -> App {
        App::new(self.home.clone(), dsh_plugin::unpack)
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(self.app().settings()?)
    }

    /// The stored records, where `last` prefers the current repository.
    pub fn archive(&self) -> Archive {
        Archive::new(&self.home).near(&current_folder().unwrap_or_default())
    }

    /// `model` is the route of `preset:`, `plugin:`, `patch:` and `set:` agents.
    pub fn engine(&self, settings: &Settings, model: Option<Route>) -> Engine {
        self.app().local_engine(settings, model)
    }

    /// Prints a command's result: `value` under `--json`, or else `text`.
    pub fn emit<T: Display>(&self, value: &impl Serialize, text: impl FnOnce() -> T) -> Result<()> {
        if self.json {
            terminal::print_raw(&serde_json::to_string_pretty(value)?)?;
        } else {
            terminal::print(text())?;
        }
        Ok(())
    }
}

pub fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().context("the current folder is gone; change to another")
}

/// The argument itself, or stdin for `-`.
pub fn text_or_stdin(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    text::read(std::io::stdin()).map_err(|error| match error {
        ReadError::Io(cause) => anyhow!(cause).context("cannot read stdin"),
        other => usage(format_args!("cannot use the text on stdin: {other}")),
    })
}
