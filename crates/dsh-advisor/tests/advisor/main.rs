//! The library's promises, through its public API.

mod alarms;
mod cases;
#[cfg(feature = "consult")]
mod consult;
mod dialect;
mod quiet;
mod reads;
mod scorer;
mod shell;
mod steps;
