#![doc = include_str!("../README.md")]

mod bounded;
#[cfg(feature = "consult")]
pub mod consult;
mod replay;
mod score;
pub mod shell;

pub use bounded::Bounded;
pub use replay::{Replay, Step, StepsError};
pub use score::{Alarm, Reason, Scorer, Signal, Weights};

/// The language of text for people. Text for models is English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

#[cfg(feature = "consult")]
impl Language {
    fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Language::English => english,
            Language::Chinese => chinese,
        }
    }
}
