//! Builds the libraries' objects from the user's settings, the same way for every frontend.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dsh_agent::{AgentFactory, Environment, LocalAgents, NotReady, Route};
use dsh_compare::Engine;
use dsh_consult::Consultant;
use dsh_evidence::redact::Redactor;
use dsh_evidence::settings::{Change, SettingsError};
use dsh_evidence::{Home, Prices, price_list};

use crate::Settings;

/// Writes the DSH plugin's package into a folder, and returns the package's folder.
pub type UnpackPlugin = fn(&Path) -> io::Result<PathBuf>;

/// dshx in one DSH home.
#[derive(Debug, Clone)]
pub struct App {
    home: Home,
    pub(crate) unpack_plugin: UnpackPlugin,
}

impl App {
    /// Only `set:` agents and the self-test call `unpack_plugin`.
    pub fn new(home: Home, unpack_plugin: UnpackPlugin) -> Self {
        Self {
            home,
            unpack_plugin,
        }
    }

    /// The DSH home, which holds the settings and all records.
    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Reads the settings file.
    pub fn settings(&self) -> Result<Settings, SettingsError> {
        Settings::file(&self.home).load()
    }

    /// Masks the user's secrets. Get a new one for each job, as the user may save a key at any time.
    pub fn redactor(&self) -> Redactor {
        dsh_agent::redactor(&self.home)
    }

    /// The stricter redactor for text that leaves the machine.
    pub fn redactor_for_sharing(&self) -> Redactor {
        self.redactor().for_sharing()
    }

    /// The user's prices, over those of the list that dshx ships.
    pub fn prices(&self, settings: &Settings) -> Prices {
        let mut environment = Environment::current();
        environment.set("DSH_HOME", self.home.path());
        price_list::under(&settings.prices, dsh_agent::listed_prices(&environment))
    }

    /// Agents that run as processes on this machine.
    pub fn local_agents(&self, settings: &Settings) -> LocalAgents {
        let app = self.clone();
        LocalAgents::new(settings.programs.clone(), Environment::current())
            .named(settings.agents.clone())
            .bundle(move |folder, key, value| app.plugin_for_setting(folder, key, value))
    }

    /// A consultant whose experts come from `agents`.
    pub fn consultant(&self, settings: &Settings, agents: Arc<dyn AgentFactory>) -> Consultant {
        Consultant::new(self.home.clone(), settings.consult.clone(), agents)
            .prices(self.prices(settings))
    }

    /// An engine for rounds and trials whose candidates come from `agents`.
    pub fn engine(&self, settings: &Settings, agents: Arc<dyn AgentFactory>) -> Engine {
        Engine::new(
            self.home.clone(),
            settings.compare.clone(),
            self.prices(settings),
            agents,
        )
    }

    /// An engine on [local agents](Self::local_agents). `model` is the route of `preset:`,
    /// `plugin:`, `patch:` and `set:` agents.
    pub fn local_engine(&self, settings: &Settings, model: Option<Route>) -> Engine {
        self.engine(settings, Arc::new(self.local_agents(settings).model(model)))
    }

    /// Refuses a bad setting: the plugin would ignore it, and its arm would equal the plain one.
    fn plugin_for_setting(
        &self,
        folder: &Path,
        key: &str,
        value: &str,
    ) -> Result<PathBuf, NotReady> {
        let refuse = |error: &dyn Display| NotReady::new(format!("set:{key}={value}: {error}"));
        let change = (key.to_owned(), Change::Text(value.to_owned()));
        Settings::file(&self.home)
            .load_with(&[change])
            .map_err(|error| refuse(&error))?;
        (self.unpack_plugin)(folder).map_err(|error| refuse(&error))
    }
}
