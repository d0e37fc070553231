#![doc = include_str!("../README.md")]

mod bundle;
mod features;
#[allow(
    dead_code,
    unused_imports,
    reason = "features that use the rest are on their way"
)]
mod frame;
mod install;
pub mod self_test;
mod settings;

pub use frame::{serve, typescript};
pub use install::{InstallError, Installed, PluginReport, Profile};
pub use settings::Settings;
