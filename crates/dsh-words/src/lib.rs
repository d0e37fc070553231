#![doc = include_str!("../README.md")]

#[macro_use]
mod wording;

mod catalogue;
mod list;
mod message;
mod notice;
mod relay;
mod reports;

use serde::{Deserialize, Serialize};

pub use catalogue::*;
pub use list::{Items, Lines};
pub use message::Message;
pub use notice::Notice;
pub use relay::{catch_refusal, refuse_value};
pub use reports::{Labels, Noun};

/// The language of dshx's own words on a page. What models and commands wrote is never translated,
/// and text for models is English.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "PageLanguage"))]
pub enum Language {
    /// English.
    #[default]
    #[serde(rename = "en")]
    English,
    /// Simplified Chinese.
    #[serde(rename = "zh")]
    Chinese,
}

impl Language {
    /// The one of the two that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}
