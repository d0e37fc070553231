//! The dshx plugin for DeepSeek Harness (DSH).
//!
//! DSH loads a thin JavaScript shim, which starts `dshx plugin serve` and forwards hooks to it.
//! [`serve`] is that sidecar. A [`Profile`] installs the shim and the web client, which this
//! crate carries, and [`Settings`] is the file that the plugin shares with the command line.

mod bundle;
mod features;
#[allow(
    dead_code,
    unused_imports,
    reason = "features that use the rest are on their way"
)]
mod frame;
mod install;
mod settings;

pub use frame::{serve, typescript};
pub use install::{InstallError, PluginReport, Profile};
pub use settings::Settings;
