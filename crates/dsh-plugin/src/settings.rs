//! The libraries' settings, joined as `config.toml` holds them for both frontends.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dsh_agent::{AgentFactory, AgentSettings, Environment, LocalAgents, NotReady};
use dsh_compare::{CompareSettings, Engine};
use dsh_consult::{ConsultSettings, Consultant};
use dsh_evidence::settings::{Change, SettingsFile, Version};
use dsh_evidence::{Home, Prices};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The content of `config.toml`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The file's format.
    pub version: Version,
    /// The escalation advisor.
    pub advisor: dsh_advisor::consult::AdvisorSettings,
    /// Rounds and trials.
    pub compare: CompareSettings,
    /// Expert consultations.
    pub consult: ConsultSettings,
    /// Where `dsh`, `claude` and `codex` are.
    pub programs: AgentSettings,
    /// US dollars per million tokens, by route.
    pub prices: Prices,
}

impl Settings {
    /// The settings file of `home`.
    pub fn file(home: &Home) -> SettingsFile<Self> {
        SettingsFile::new(home.config_file())
    }

    /// What is valid, but will not work as its user expects.
    pub fn warnings(&self) -> Vec<String> {
        let routeless = self.prices.keys().filter(|route| !route.contains('/'));
        let of_prices = routeless.map(|name| {
            format!("the price of `{name}` applies to nothing; name its route as PROVIDER/MODEL")
        });
        [
            self.advisor.warnings(&self.prices),
            self.compare.warnings(),
            self.consult.warnings(),
            of_prices.collect(),
        ]
        .concat()
    }

    /// Agents that run as processes on this machine.
    pub fn local_agents(&self) -> LocalAgents {
        LocalAgents::new(self.programs.clone(), Environment::current()).bundle(bundle_for_setting)
    }

    /// A consultant under these settings.
    pub fn consultant(&self, home: &Home, agents: Arc<dyn AgentFactory>) -> Consultant {
        Consultant::new(home.clone(), self.consult.clone(), agents).prices(self.prices.clone())
    }

    /// An engine for rounds and trials under these settings.
    pub fn engine(&self, home: &Home, agents: Arc<dyn AgentFactory>) -> Engine {
        Engine::new(
            home.clone(),
            self.compare.clone(),
            self.prices.clone(),
            agents,
        )
    }
}

/// The plugin would stay inert on a bad setting, and its arm would silently equal the plain one.
fn bundle_for_setting(folder: &Path, key: &str, value: &str) -> Result<PathBuf, NotReady> {
    let refuse = |error: &dyn Display| NotReady::new(format!("set:{key}={value}: {error}"));
    let home = Home::from_env().map_err(|error| refuse(&error))?;
    let change = (key.to_owned(), Change::Text(value.to_owned()));
    Settings::file(&home)
        .load_with(&[change])
        .map_err(|error| refuse(&error))?;
    crate::bundle::unpack(folder).map_err(|error| refuse(&error))
}
