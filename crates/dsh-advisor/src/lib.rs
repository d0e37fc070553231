#![doc = include_str!("../README.md")]

mod bounded;
#[cfg(feature = "consult")]
pub mod consult;
mod replay;
mod score;
pub mod shell;

pub use bounded::Bounded;
pub use dsh_words::Language;
pub use replay::{Replay, Step, StepsError};
pub use score::{Alarm, Reason, Scorer, Signal, Weights};
