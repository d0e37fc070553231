//! The dshx plugin for DeepSeek Harness.

mod settings;

pub use settings::Settings;
