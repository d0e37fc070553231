#![doc = include_str!("../README.md")]

mod card;
mod csv;
mod edits;
mod html;
mod import;
mod markdown;
mod model;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "session")]
mod sessions;
mod source;
mod templates;
pub mod terminal;
mod view;
pub mod web;

use serde::{Deserialize, Serialize};

pub use dsh_words::Language;
pub use model::{Import, RecordedSession, Redaction, Report, Sessions, Subject, VERSION};

use dsh_evidence::store::StoreError;
use view::Page;

/// A report could not be made or rendered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The record could not be read.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A session's log could not be read.
    #[cfg(feature = "session")]
    #[error(transparent)]
    Session(#[from] dsh_evidence::session::SessionError),
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The input is past the limit.
    #[error("it is larger than the limit of {} MiB", source::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The input is not JSON, or lacks a part.
    #[error("it is not a report in JSON: {0}")]
    Json(serde_json::Error),
    /// The input is JSON of some other kind.
    #[error(
        "it is neither dshx's JSON of a report, round or trial, nor an export of dsh-plugin-compare"
    )]
    Foreign,
    /// The input has a format that this release does not know.
    #[error(
        "it is {tool} format {version}, and this dshx reads format {known}; update dshx, or export it again"
    )]
    Version {
        /// What wrote it.
        tool: &'static str,
        /// Its format.
        version: u64,
        /// The format that this release reads.
        known: u64,
    },
    /// A format could not be drawn.
    #[error("cannot render the report: {0}")]
    Render(String),
}

// Not `#[from]`, which would make the cause a source too, and so print it twice.
impl From<serde_json::Error> for ReportError {
    fn from(cause: serde_json::Error) -> Self {
        Self::Json(cause)
    }
}

/// What a report can be written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ReportFormat"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// One page that loads nothing.
    Html,
    /// The whole model, as [`Report::schema`] describes it.
    Json,
    /// GitHub's Markdown, short enough for a comment.
    #[serde(rename = "md", alias = "markdown")]
    Markdown,
    /// A card of 960 by 540.
    Svg,
    /// The same card at twice the size. Needs the feature `png`.
    Png,
    /// One row for each pair of a trial with two arms, or else for each run.
    Csv,
}

impl Format {
    /// The format that a file name's extension stands for, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "htm" => Some(Self::Html),
            other => serde_json::from_value(other.into()).ok(),
        }
    }

    /// The usual extension.
    pub fn extension(self) -> &'static str {
        self.names().0
    }

    /// The media type.
    pub fn media_type(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Html => ("html", "text/html; charset=utf-8"),
            Self::Json => ("json", "application/json"),
            Self::Markdown => ("md", "text/markdown; charset=utf-8"),
            Self::Svg => ("svg", "image/svg+xml"),
            Self::Png => ("png", "image/png"),
            Self::Csv => ("csv", "text/csv; charset=utf-8"),
        }
    }
}

/// A colour scheme.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ReportTheme"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Theme {
    /// Dark text on a light ground.
    Light,
    /// Light text on a dark ground.
    Dark,
}

/// How a report looks. JSON and CSV are the same in every style.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Style {
    /// The language of the report's own words.
    pub language: Language,
    /// With `None` the page follows its reader's system, and the card is light.
    pub theme: Option<Theme>,
    /// The page will sit in a frame of another, which chooses the theme.
    /// The frame needs `sandbox="allow-scripts"` and no more. A button for a run's session posts
    /// `{openSession: ID}` to that page.
    pub embedded: bool,
}

/// A report in one format.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rendered {
    /// The file's content. All formats but PNG are UTF-8.
    pub bytes: Vec<u8>,
    /// What could not be shown, such as characters that no font has.
    pub warnings: Vec<String>,
}

impl Report {
    /// The report in one format.
    pub fn render(&self, format: Format, style: &Style) -> Result<Rendered, ReportError> {
        let page = || Page::of(self, style.language);
        let text = match format {
            Format::Html => html::render(&page(), style)?,
            Format::Json => serde_json::to_string_pretty(self)? + "\n",
            Format::Markdown => markdown::render(&page(), style.language),
            Format::Svg => card::render(&page(), style)?,
            #[cfg(feature = "png")]
            Format::Png => return png::render(&card::render(&page(), style)?),
            #[cfg(not(feature = "png"))]
            Format::Png => return Err(render_error("this build lacks the feature `png`")),
            Format::Csv => csv::render(self)?,
        };
        Ok(Rendered {
            bytes: text.into_bytes(),
            warnings: Vec::new(),
        })
    }

    /// The answer that the report leads with, in one line.
    pub fn headline(&self, language: Language) -> String {
        Page::of(self, language).headline
    }
}

fn render_error(cause: impl std::fmt::Display) -> ReportError {
    ReportError::Render(cause.to_string())
}
