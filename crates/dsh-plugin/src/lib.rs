#![doc = include_str!("../README.md")]

mod bundle;
mod doctor;
mod features;
mod frame;
mod install;

pub use bundle::unpack;
pub use doctor::check_profile;
pub use dshx_app::Settings;
pub use frame::{serve, typescript};
pub use install::{InstallError, Installed, PluginReport, Profile};
