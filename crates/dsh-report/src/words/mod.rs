//! Everything a report says, in each language.
//!
//! The macros take the translations together, so one that is missing, or that
//! drops a placeholder, fails to compile.

use serde::{Deserialize, Serialize};

/// The language of a report's own words. What models and commands wrote is never translated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ReportLanguage"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

/// Defines a method of [`Language`] for each sentence.
macro_rules! sentences {
    ($($name:ident($($argument:ident),*) $en:literal $zh:literal;)*) => {
        impl Language {$(
            pub(crate) fn $name(self, $($argument: impl std::fmt::Display),*) -> String {
                match self {
                    Self::En => std::fmt::format(format_args!($en, $($argument = $argument),*)),
                    Self::Zh => std::fmt::format(format_args!($zh, $($argument = $argument),*)),
                }
            }
        )*}
    };
}

/// Defines [`Labels`], which templates can read too.
macro_rules! labels {
    ($($name:ident $en:literal $zh:literal;)*) => {
        #[derive(serde::Serialize)]
        pub(crate) struct Labels {
            $(pub $name: &'static str,)*
        }

        impl Language {
            pub(crate) fn labels(self) -> &'static Labels {
                match self {
                    Self::En => &Labels { $($name: $en,)* },
                    Self::Zh => &Labels { $($name: $zh,)* },
                }
            }
        }
    };
}

mod labels;
mod notices;
mod reading;
mod sentences;
mod terminal;

const LISTED_ITEMS: usize = 8;

/// A thing that is counted.
#[derive(Clone, Copy)]
pub(super) enum Noun {
    Call,
    Candidate,
    File,
    Notice,
    Pair,
    Run,
    Step,
    Task,
    Value,
}

impl Language {
    /// The BCP 47 tag.
    pub(super) fn tag(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Zh => "zh-CN",
        }
    }

    /// Items for the middle of a sentence, and how many were left out.
    pub(super) fn items(self, items: &[impl AsRef<str>], more: u64) -> String {
        let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
        let joined = items.join(match self {
            Self::En => ", ",
            Self::Zh => "、",
        });
        match more {
            0 => joined,
            more => self.and_more(joined, more),
        }
    }

    /// The first few of `items`.
    pub(super) fn some_of(self, items: &[String]) -> String {
        let (shown, rest) = items.split_at(items.len().min(LISTED_ITEMS));
        self.items(shown, rest.len() as u64)
    }

    pub(super) fn count(self, number: usize, noun: Noun) -> String {
        let (en, zh) = match noun {
            Noun::Call => ("tool call", "次工具调用"),
            Noun::Candidate => ("candidate", "个候选"),
            Noun::File => ("file", "个文件"),
            Noun::Notice => ("note", "条提示"),
            Noun::Pair => ("pair", "对"),
            Noun::Run => ("run", "次运行"),
            Noun::Step => ("step", "步"),
            Noun::Task => ("task", "个任务"),
            Noun::Value => ("value", "处"),
        };
        match self {
            Self::En => format!("{number} {en}{}", if number == 1 { "" } else { "s" }),
            Self::Zh => format!("{number} {zh}"),
        }
    }
}
