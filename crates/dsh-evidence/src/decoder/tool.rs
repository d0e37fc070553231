//! The data of tool calls and their results, in every format's shape.

use serde::Deserialize;

use super::content::Content;
use super::json::Raw;
use super::row::{Body, Detail};
use super::shell::Exit;
use super::turn::Problem;
use crate::event::{EventKind, FileEdit, ToolCall, ToolResult};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Call<'a> {
    call_id: Raw<'a>,
    sub_call_id: Raw<'a>,
    parent_call_id: Raw<'a>,
    name: Raw<'a>,
    /// A string from the model, or an object from `run_code`.
    arguments: Raw<'a>,
}

impl Call<'_> {
    pub fn body(self, detail: Detail) -> Body {
        let id = self.sub_call_id.string();
        let written = || self.arguments.json().to_owned();
        Body::Event(EventKind::ToolCall(ToolCall {
            id: id.unwrap_or_else(|| self.call_id.text()),
            name: self.name.text(),
            arguments: detail.if_full(|| self.arguments.string().unwrap_or_else(written)),
            parent: self.parent_call_id.string(),
        }))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Answer<'a> {
    message: Option<ToolMessage<'a>>,
    error: Raw<'a>,
    meta: Raw<'a>,
    // The earliest logs, and calls inside `run_code`, have these in place of a message.
    call_id: Raw<'a>,
    sub_call_id: Raw<'a>,
    content: Raw<'a>,
    is_error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct ToolMessage<'a> {
    source: Source<'a>,
    content: Content<'a>,
    is_error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Source<'a> {
    call_id: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Meta<'a> {
    operation: Raw<'a>,
    diffs: Vec<Hunk<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Hunk<'a> {
    path: Raw<'a>,
    #[serde(default)]
    old_text: Raw<'a>,
    #[serde(default)]
    new_text: Raw<'a>,
}

impl<'a> Answer<'a> {
    pub fn body(self, detail: Detail) -> Body {
        let read = |content: Raw<'a>| content.parse::<Content>().unwrap_or_default().0;
        let (id, is_error, texts) = match self.message {
            None => (self.sub_call_id, self.is_error, read(self.content)),
            Some(message) => match &message.content.0.wrapped_result {
                Some(block) => (message.source.call_id, block.is_error, read(block.content)),
                None => (message.source.call_id, message.is_error, message.content.0),
            },
        };
        let output = detail.if_full(|| texts.joined());
        let exit = match detail {
            Detail::Full => Exit::of(&output),
            Detail::Figures => Exit::of_undecoded(&texts),
        };
        let error: Problem = self.error.parse().unwrap_or_default();
        let result = ToolResult {
            id: id.string().unwrap_or_else(|| self.call_id.text()),
            output,
            is_error: is_error.json() == "true",
            error_code: error.code.string(),
            edits: detail.if_full(|| self.meta.parse().and_then(Meta::edits)),
            ..ToolResult::default()
        };
        Body::Result { result, exit }
    }
}

impl Meta<'_> {
    fn edits(self) -> Option<Vec<FileEdit>> {
        let edit = |hunk: &Hunk| FileEdit {
            path: hunk.path.text(),
            old_text: hunk.old_text.text(),
            new_text: hunk.new_text.text(),
        };
        // A new file has no hunks, but neither has a file that was written again as it was.
        (!self.diffs.is_empty() || self.operation.is("update"))
            .then(|| self.diffs.iter().map(edit).collect())
    }
}
