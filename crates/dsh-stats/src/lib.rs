#![doc = include_str!("../README.md")]

mod distributions;
mod explain;
mod gate;
mod holm;
mod numbers;
mod pair;
mod passes;
mod power;
mod race;
mod rating;
mod reading;
mod sequence;
mod skew;
#[cfg(feature = "csv")]
pub mod table;

pub use gate::{Gate, GateError, GateOutcome, Summary};
pub use holm::holm;
pub use numbers::{ArmNumbers, NumberSummary};
pub use pair::Pair;
pub use passes::{ArmPasses, PassSummary};
pub use race::Race;
pub use rating::{Game, Rating, ratings};
pub use reading::{Caveat, Finding, Needed, Reading, Sampling, Unit};
pub use sequence::e_value;
