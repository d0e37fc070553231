#![doc = include_str!("../README.md")]

mod distributions;
mod explain;
mod gate;
mod holm;
mod numbers;
mod pair;
mod passes;
mod power;
mod reading;
#[cfg(feature = "csv")]
pub mod table;

pub use gate::{Gate, GateError, GateOutcome, Summary};
pub use holm::holm;
pub use numbers::{ArmNumbers, NumberSummary};
pub use pair::Pair;
pub use passes::{ArmPasses, PassSummary};
pub use reading::{Caveat, Finding, Needed, Reading, Unit};
