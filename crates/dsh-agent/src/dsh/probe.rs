//! A check-up of the user's DSH.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::install::Install;
use super::inventory::{Inventory, Provider};
use super::options::Options;
use super::profile::{Base, Profile, Variation};
use super::sandbox::Sandbox;
use crate::{Access, NotReady, Route};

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

pub(crate) async fn version(options: &Options) -> Result<String, NotReady> {
    Ok(Install::find(options)?.version().await?.0)
}

pub(crate) async fn probe(options: &Options) -> Result<DshProbe, NotReady> {
    let dsh = Arc::new(Install::find(options)?);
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
        version_warning: version_warning.map(String::from),
        sandbox: Sandbox::of(inventory.sandbox.as_ref(), &dsh.environment),
        providers: inventory.providers.unwrap_or_default(),
        default_route: inventory.default_route,
    })
}
