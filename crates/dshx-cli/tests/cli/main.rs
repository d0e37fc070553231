//! The `dshx` executable, run as a user runs it.

mod plugin;
mod rounds;
mod stats;
mod support;
