//! Trying the user's DSH out, apart from all that they have set up in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dsh_sandbox::{Backend, Unavailable, User};
use dsh_words::AgentFact;

use crate::dsh::{self, Scratch, UNPACK_VARIABLE, UserSetup};
use crate::keys::Keys;
use crate::{Agent, LocalAgents, NotReady, Route};

const HOME: &str = "home";

/// A folder with an empty DSH home in it. It is removed on drop, or after a crash by the next run.
pub struct ScratchUser {
    scratch: Scratch,
    agents: LocalAgents,
}

impl ScratchUser {
    /// The folder, which has room for more than the home.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// The DSH home.
    pub fn dsh_home(&self) -> PathBuf {
        self.folder().join(HOME)
    }

    /// Agents that have this home, none of the user's model keys, no proxy and no telemetry.
    pub fn agents(&self) -> &LocalAgents {
        &self.agents
    }

    /// This user's variables.
    pub fn variables(&self) -> User {
        User::new(self.agents.environment.iter())
    }

    /// What confines commands on this machine, tried on the disk of the DSH home.
    pub fn backend(&self) -> Result<Backend, Unavailable> {
        Backend::probe(&self.variables(), self.folder())
    }

    /// A chat of DSH Web as this user would have it, confined only by DSH's own defaults.
    ///
    /// `plugin` is the folder of a plugin without dependencies, which is active in the chat.
    pub fn chat(&self, route: Route, plugin: Option<&Path>) -> Result<Arc<dyn Agent>, NotReady> {
        dsh::chat(&self.agents.dsh_options(), route, plugin)
    }
}

impl LocalAgents {
    /// A user who has the same programs, and has never started DSH.
    pub fn scratch_user(&self) -> Result<ScratchUser, NotReady> {
        let theirs = UserSetup::home(&self.environment)?;
        let cannot_write = |error: std::io::Error| {
            NotReady::new(AgentFact::NoScratchFolder {
                path: theirs.display().to_string(),
                cause: error.to_string(),
            })
        };
        let scratch = Scratch::new(&theirs, !theirs.exists()).map_err(cannot_write)?;
        let home = scratch.path().join(HOME);
        let temporary = scratch.path().join("tmp");
        for folder in [&home, &temporary] {
            std::fs::create_dir(folder).map_err(cannot_write)?;
        }

        let mut agents = self.clone();
        let environment = &mut agents.environment;
        Keys::of(&self.environment).remove_from(environment);
        environment.retain(|name, _| {
            let name = name.to_string_lossy().to_ascii_uppercase();
            !name.ends_with("_PROXY")
        });
        environment.set("DSH_HOME", home);
        for name in ["TMPDIR", "TEMP", UNPACK_VARIABLE] {
            environment.set(name, &temporary);
        }
        environment.set("DSH_TELEMETRY_DISABLED", "1");
        Ok(ScratchUser { scratch, agents })
    }
}
