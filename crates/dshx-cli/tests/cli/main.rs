//! The `dshx` executable, run as a user runs it.

mod consult;
mod plugin;
mod rounds;
mod stats;
mod support;
