//! A check-up of the user's DSH.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::install::Install;
use super::inventory::{Inventory, Provider};
use super::profile::{Base, Profile, Variation};
use super::sandbox::Sandbox;
use crate::{Access, LocalAgents, NotReady, Route};

/// What the user's DSH can do.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DshProbe {
    /// Its executable.
    pub program: PathBuf,
    /// Its version.
    pub version: String,
    /// Set if dshx was not tested with that version.
    pub version_warning: Option<String>,
    /// What confines its commands.
    pub sandbox: Sandbox,
    /// The providers of DSH Web and DSH Desktop.
    pub providers: Vec<Provider>,
    /// The model that DSH Web starts new chats on, if DSH tells.
    pub default_route: Option<Route>,
}

impl LocalAgents {
    /// The version of DSH, or why it is missing or too old.
    pub async fn dsh_version(&self) -> Result<String, NotReady> {
        Ok(Install::find(self)?.version().await?.0)
    }

    /// Starts DSH and asks what it offers. No model is asked, and nothing is left behind.
    ///
    /// Fails if DSH is missing, too old, or does not start with the user's settings.
    pub async fn probe_dsh(&self) -> Result<DshProbe, NotReady> {
        let dsh = Arc::new(Install::find(self)?);
        let base = if dsh.user.has_plugins() {
            Base::Web {
                without: Vec::new(),
            }
        } else {
            Base::Plain
        };
        let (version, version_warning) = dsh.version().await?;
        let inventory =
            Inventory::of(&Profile::new(&dsh, base, Variation::None), Access::Write).await?;
        Ok(DshProbe {
            program: dsh.program.clone(),
            version,
            version_warning,
            sandbox: Sandbox::of(inventory.sandbox.as_ref(), &dsh.environment),
            providers: inventory.providers.unwrap_or_default(),
            default_route: inventory.default_route,
        })
    }
}
