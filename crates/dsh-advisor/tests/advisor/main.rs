//! The library's promises, through its public API.

mod alarms;
mod dialect;
mod quiet;
mod scorer;
mod shell;
mod steps;
