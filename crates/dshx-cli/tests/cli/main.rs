//! The `dshx` executable, run as a user runs it.

mod plugin;
mod stats;
mod support;
