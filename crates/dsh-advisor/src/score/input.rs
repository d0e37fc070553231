//! Finds the command, the file and the edit in a call, whatever an agent names its tools and fields.

use std::borrow::Cow;

use serde_json::Value;

use crate::shell::{Edit, Purpose};

const OLD: [&str; 6] = ["oldstring", "oldstr", "oldtext", "old", "search", "find"];
const NEW: [&str; 5] = ["newstring", "newstr", "newtext", "new", "replace"];

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    /// In lower case.
    pub tool: &'a str,
    pub value: &'a Value,
}

impl<'a> Input<'a> {
    pub fn new(tool: &'a str, value: &'a Value) -> Self {
        Input { tool, value }
    }

    /// The first of these fields. `filepath` also finds `file_path` and `filePath`.
    fn field(self, names: &[&str]) -> Option<&'a Value> {
        let fields = self.value.as_object()?;
        names.iter().find_map(|name| {
            let is_it = |key: &str| {
                let letters = key.bytes().filter(|byte| *byte != b'_');
                letters
                    .map(|byte| byte.to_ascii_lowercase())
                    .eq(name.bytes())
            };
            fields
                .iter()
                .find_map(|(key, value)| is_it(key).then_some(value))
        })
    }

    pub fn text(self, names: &[&str]) -> Option<&'a str> {
        self.field(names)?.as_str()
    }

    pub fn path(self) -> Option<&'a str> {
        self.text(&[
            "filepath",
            "path",
            "file",
            "filename",
            "targetfile",
            "notebookpath",
            "url",
        ])
    }

    fn is_named(self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.tool.contains(part))
    }

    /// What a shell is asked to run, if this is a call of one.
    pub fn command_line(self) -> Option<Cow<'a, str>> {
        let is_shell = self.tool == "sh"
            || self.is_named(&["bash", "pwsh", "shell", "terminal"]) && !self.is_named(&["output"]);
        // An editor's `command` is `view` or `str_replace`.
        let command = self
            .field(&["command", "cmd", "commandline"])
            .filter(|_| is_shell || self.path().is_none());
        match command.unwrap_or(if is_shell { self.value } else { &Value::Null }) {
            Value::String(line) => Some(line.into()),
            Value::Array(words) => {
                let words: Vec<_> = words.iter().filter_map(Value::as_str).collect();
                Some(match words[..] {
                    [_, "-c" | "-lc", script] => script.into(),
                    _ => words.join(" ").into(),
                })
            }
            _ => None,
        }
    }

    /// What a call that is not a shell's is for.
    pub fn purpose(self) -> Purpose {
        let has_path = self.path().is_some();
        if self.text(&["command"]) == Some("view") {
            Purpose::Read
        } else if self.is_named(&["patch", "file_change"]) && !self.is_named(&["dispatch"])
            || has_path && self.is_named(&["edit", "write", "replace", "create", "insert"])
        {
            Purpose::Edit
        } else if self.is_named(&["grep", "glob", "search", "find"]) {
            Purpose::Search
        } else if has_path && self.is_named(&["read", "view", "list", "open", "fetch"]) {
            Purpose::Read
        } else if self.is_named(&[
            "poll",
            "wait",
            "sleep",
            "job_list",
            "list_agents",
            "bashoutput",
        ]) {
            Purpose::Poll
        } else {
            Purpose::Run
        }
    }

    pub fn edit(self) -> Edit {
        let Some(path) = self.path() else {
            let patch = self
                .text(&["patch", "input", "diff"])
                .or(self.value.as_str());
            return Edit::of_patch(patch.unwrap_or_default());
        };
        let first = self.field(&["edits"]).map_or(self.value, |edits| &edits[0]);
        let first = Input::new(self.tool, first);
        let mut edit = Edit::of(Some(path));
        edit.replaces = first
            .text(&OLD)
            .zip(first.text(&NEW))
            .map(|(old, new)| (old.into(), new.into()));
        edit
    }
}
