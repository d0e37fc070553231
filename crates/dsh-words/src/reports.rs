//! What reports and the terminal say of a record, in each language.
//!
//! The macros take the translations together, so one that is missing, or that
//! drops a placeholder, fails to compile.

use crate::Language;
use crate::list::LISTED;

/// Defines a method of [`Language`] for each sentence.
macro_rules! sentences {
    ($($name:ident($($argument:ident),*) $en:literal $zh:literal;)*) => {
        impl Language {$(
            #[doc = concat!("```text\n", $en, "\n```")]
            pub fn $name(self, $($argument: impl std::fmt::Display),*) -> String {
                match self {
                    Self::English => std::fmt::format(format_args!($en, $($argument = $argument),*)),
                    Self::Chinese => std::fmt::format(format_args!($zh, $($argument = $argument),*)),
                }
            }
        )*}
    };
}

/// Defines [`Labels`], which templates can read too.
macro_rules! labels {
    ($($name:ident $en:literal $zh:literal;)*) => {
        /// Headings and names in one language.
        #[derive(serde::Serialize)]
        #[non_exhaustive]
        pub struct Labels {
            $(#[doc = concat!("```text\n", $en, "\n```")] pub $name: &'static str,)*
        }

        impl Language {
            /// Its headings and names.
            pub fn labels(self) -> &'static Labels {
                match self {
                    Self::English => &Labels { $($name: $en,)* },
                    Self::Chinese => &Labels { $($name: $zh,)* },
                }
            }
        }
    };
}

mod arms;
mod labels;
mod notices;
mod revisions;
mod sentences;
mod sessions;
mod terminal;

pub use labels::Labels;

/// A thing that is counted.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is its noun")]
pub enum Noun {
    Arm,
    Call,
    Candidate,
    File,
    Notice,
    Pair,
    Repeat,
    Run,
    Step,
    Task,
    Value,
}

impl Language {
    /// The BCP 47 tag.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }

    /// Items for the middle of a sentence, and how many were left out.
    pub fn items(self, items: &[impl AsRef<str>], more: u64) -> String {
        let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
        let joined = items.join(match self {
            Self::English => ", ",
            Self::Chinese => "、",
        });
        match more {
            0 => joined,
            more => self.and_more(joined, more),
        }
    }

    /// The first few of `items`.
    pub fn some_of(self, items: &[String]) -> String {
        let (shown, rest) = items.split_at(items.len().min(LISTED));
        self.items(shown, rest.len() as u64)
    }

    /// Such as `1 file` or `2 files`.
    pub fn count(self, number: usize, noun: Noun) -> String {
        let (en, zh) = match noun {
            Noun::Arm => ("arm", "组"),
            Noun::Call => ("tool call", "次工具调用"),
            Noun::Candidate => ("candidate", "个候选"),
            Noun::File => ("file", "个文件"),
            Noun::Notice => ("note", "条提示"),
            Noun::Pair => ("pair", "对"),
            Noun::Repeat => ("repeat", "次重复"),
            Noun::Run => ("run", "次运行"),
            Noun::Step => ("step", "步"),
            Noun::Task => ("task", "个任务"),
            Noun::Value => ("value", "处"),
        };
        match self {
            Self::English => format!("{number} {en}{}", if number == 1 { "" } else { "s" }),
            Self::Chinese => format!("{number} {zh}"),
        }
    }
}
