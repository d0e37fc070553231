#![doc = include_str!("../README.md")]

mod bundle;
mod doctor;
mod features;
#[allow(
    dead_code,
    unused_imports,
    reason = "features that use the rest are on their way"
)]
mod frame;
mod install;

pub use bundle::unpack;
pub use doctor::check_profile;
pub use dshx_app::Settings;
pub use frame::{serve, typescript};
pub use install::{InstallError, Installed, PluginReport, Profile};
