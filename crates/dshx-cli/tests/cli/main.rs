//! The `dshx` executable, run as a user runs it.

mod stats;
mod support;
