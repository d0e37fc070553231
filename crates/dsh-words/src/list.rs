//! Lists inside a sentence. They keep their first few items, and a count of the rest.

use serde::{Deserialize, Serialize};

use crate::Message;
use crate::wording::{Surface, Worded};

pub(crate) const LISTED: usize = 8;

/// Items for the middle of a sentence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Items<T = String> {
    /// The first of them.
    pub first: Vec<T>,
    /// How many others there are.
    pub more: usize,
}

impl Items {
    /// The first eight of `all`.
    pub fn of(all: &[impl ToString]) -> Self {
        Self::up_to(LISTED, all)
    }

    /// The first `most` of `all`.
    pub fn up_to(most: usize, all: &[impl ToString]) -> Self {
        Self {
            first: all.iter().take(most).map(ToString::to_string).collect(),
            more: all.len().saturating_sub(most),
        }
    }
}

impl FromIterator<Message> for Items<Message> {
    fn from_iter<I: IntoIterator<Item = Message>>(all: I) -> Self {
        let mut all = all.into_iter();
        Self {
            first: all.by_ref().take(LISTED).collect(),
            more: all.count(),
        }
    }
}

/// What stands below a sentence, with every line indented.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lines {
    /// One item on each line.
    List(Items),
    /// A text, such as the end of a program's output.
    Text(Message),
}

/// The words for each item, and for the rest.
fn each(items: &Items<impl Worded>, surface: Surface) -> (Vec<String>, Option<String>) {
    let more = items.more;
    (
        items.first.iter().map(|it| it.words(surface)).collect(),
        (more > 0).then(|| say!(surface, "and {more} more" "另有 {more} 项")),
    )
}

impl<T: Worded> Worded for Items<T> {
    fn words(&self, surface: Surface) -> String {
        let (first, rest) = each(self, surface);
        let first = first.join(if surface.is_chinese() { "、" } else { ", " });
        match rest {
            Some(rest) => say!(surface, "{first}, {rest}" "{first}，{rest}"),
            None => first,
        }
    }
}

impl Worded for Lines {
    fn words(&self, surface: Surface) -> String {
        let text = match self {
            Self::List(items) => {
                let (mut lines, rest) = each(items, surface);
                lines.extend(rest);
                lines.join("\n")
            }
            Self::Text(text) => text.words(surface),
        };
        text.lines().flat_map(|line| ["\n  ", line]).collect()
    }
}
