//! The blocks of a message, of which only the text is wanted.

use serde::Deserialize;

use super::json::{Fold, Folded, Raw};

/// The text blocks of a message, still in JSON.
#[derive(Default)]
pub(super) struct Texts<'a> {
    blocks: Vec<Raw<'a>>,
    /// Before format 4, a tool's result is the one block of a user's message.
    pub wrapped_result: Option<Block<'a>>,
}

pub(super) type Content<'a> = Folded<Texts<'a>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Block<'a> {
    r#type: Raw<'a>,
    text: Raw<'a>,
    /// Left as it is, since a plugin's block may hold anything here.
    pub content: Raw<'a>,
    pub is_error: Raw<'a>,
}

impl<'de: 'a, 'a> Fold<'de> for Texts<'a> {
    type Item = Block<'a>;

    fn push(&mut self, block: Block<'a>) {
        if block.r#type.is("text") {
            self.blocks.push(block.text);
        } else if block.r#type.is("tool-result") {
            self.wrapped_result.get_or_insert(block);
        }
    }
}

impl<'a> Texts<'a> {
    pub fn last(&self) -> Raw<'a> {
        self.blocks.last().copied().unwrap_or_default()
    }

    pub fn joined(&self) -> String {
        self.joined_from(0)
    }

    pub fn joined_from(&self, first: usize) -> String {
        let texts = self.blocks.iter().skip(first).map(|block| block.text());
        texts
            .reduce(|all, next| all + "\n" + &next)
            .unwrap_or_default()
    }
}
