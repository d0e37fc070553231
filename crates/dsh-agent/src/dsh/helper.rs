//! The plugins in `plugins/`, which run inside DSH: what they are told, and what they report.

use std::path::Path;
use std::{fmt, fs, io};

use serde::Deserialize;
use serde_json::Value;

macro_rules! plugin_files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("plugins/", $name)))),*]
    };
}

pub(super) struct Helper {
    /// Names and sources, the plugin's own first.
    files: &'static [(&'static str, &'static str)],
    options: Value,
}

impl Helper {
    pub fn inventory(options: Value) -> Self {
        let files = plugin_files!("inventory.mjs", "adapter.mjs");
        Self { files, options }
    }

    pub fn unattended(options: Value) -> Self {
        let files = plugin_files!("unattended.mjs", "confine.mjs", "adapter.mjs");
        Self { files, options }
    }

    /// Adds what the plugin needs to confine commands and file tools.
    pub fn set_bounds(&mut self, bounds: Value) {
        self.options["bounds"] = bounds;
    }

    /// Writes its files, and returns the name of the one that DSH loads.
    pub fn write(&self, folder: &Path) -> io::Result<&'static str> {
        for (name, source) in self.files {
            fs::write(folder.join(name), source)?;
        }
        fs::write(folder.join("options.json"), self.options.to_string())?;
        Ok(self.files[0].0)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub(super) enum Report {
    /// The session is set up and confined.
    Ready {
        /// This DSH lets a session write only below its working directory, unless told otherwise.
        boundary_moves: bool,
    },
    /// Something that the run cannot do without does not work in this DSH.
    Refused { part: Part, reason: String },
    /// The model is offered tools that it may not use.
    OffersRefusedTools { reason: String },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Part {
    Session,
    Preset,
    Variation,
    Permissions,
    Instructions,
    ReadOnly,
    Files,
    Commands,
    Tools,
}

/// Completes "dshx could not …".
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Session => "set up the session",
            Self::Preset => "give the agent its preset",
            Self::Variation => "load the plugin under test in the sandbox",
            Self::Permissions => "set the agent's permissions",
            Self::Instructions => "give the agent its instructions",
            Self::ReadOnly => "keep the agent to reading its workspace",
            Self::Files => "confine the agent's file tools",
            Self::Commands => "confine the agent's commands",
            Self::Tools => "switch off the tools that reach past the sandbox",
        })
    }
}
