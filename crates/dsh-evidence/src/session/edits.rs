//! The changes that the file tools left in a log. Changes made through the shell leave none.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::event::{FileEdit, ToolCall, ToolResult};
use crate::record::{Changes, FileChange};
use crate::redact::Redactor;
use crate::{Event, EventKind};

const FILE_TOOLS: [&str; 3] = ["write", "edit", "apply_patch"];
/// Tools that change no file, or whose changes are in a subagent's log. Any other may.
const HARMLESS_TOOLS: [&str; 9] = [
    "read",
    "read_image",
    "grep",
    "glob",
    "todo_write",
    "skill",
    "ask_user_question",
    "working_directory",
    "send_message",
];
const MAX_DIFF_BYTES: usize = 200_000;
const MAX_LISTED_FILES: usize = 1_000;
/// After this the diff of one edit is still right, but no longer the shortest.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

#[derive(Default)]
struct File {
    is_new: bool,
    is_deleted: bool,
    added: u64,
    deleted: u64,
    hunks: String,
}

impl File {
    fn status(&self) -> &'static str {
        match (self.is_deleted, self.is_new) {
            (true, _) => "deleted",
            (_, true) => "added",
            _ => "modified",
        }
    }
}

pub(super) struct Edits<'a> {
    cwd: &'a str,
    redactor: &'a Redactor,
    open_calls: HashMap<String, ToolCall>,
    files: BTreeMap<String, File>,
    diff_bytes: usize,
    is_partial: bool,
}

impl<'a> Edits<'a> {
    pub fn new(cwd: &'a str, redactor: &'a Redactor) -> Self {
        Self {
            cwd,
            redactor,
            open_calls: HashMap::new(),
            files: BTreeMap::new(),
            diff_bytes: 0,
            is_partial: false,
        }
    }

    pub fn push(&mut self, event: &Event) {
        match &event.kind {
            EventKind::ToolCall(call) if FILE_TOOLS.contains(&call.name.as_str()) => {
                self.open_calls.insert(call.id.clone(), call.clone());
            }
            EventKind::ToolCall(call) => self.is_partial |= !is_harmless(&call.name),
            EventKind::ToolResult(result) => {
                let Some(call) = self
                    .open_calls
                    .remove(&result.id)
                    .filter(|_| !result.is_error)
                else {
                    return;
                };
                match &result.edits {
                    _ if call.name == "apply_patch" => self.add_patch(&call, result),
                    Some(edits) => edits.iter().for_each(|edit| self.add(edit, false)),
                    None => from_arguments(&call, &result.output)
                        .iter()
                        .for_each(|edit| self.add(edit, call.name == "write")),
                }
            }
            _ => {}
        }
    }

    /// A patch's result has hunks for the files that existed, and lists what it added and deleted.
    fn add_patch(&mut self, call: &ToolCall, result: &ToolResult) {
        let hunks = result.edits.as_deref().unwrap_or_default();
        hunks.iter().for_each(|edit| self.add(edit, false));
        let listed = |mark| (result.output.lines()).filter_map(move |line| line.strip_prefix(mark));
        for path in listed("D ") {
            self.files.entry(self.name(path)).or_default().is_deleted = true;
        }
        let mut new_files = files_added_by(call);
        for path in listed("A ") {
            // The patch's path is relative to a folder that the agent may have changed.
            let names_it = |new: &FileEdit| Path::new(path).ends_with(self.relative(&new.path));
            if let Some(index) = new_files.iter().position(names_it) {
                let mut edit = new_files.remove(index);
                edit.path = path.to_owned();
                if hunks.iter().all(|hunk| hunk.path != path) {
                    self.add(&edit, true);
                }
            }
        }
    }

    fn relative<'p>(&self, path: &'p str) -> &'p Path {
        let path = Path::new(path);
        (path.strip_prefix(self.cwd))
            .or(path.strip_prefix("."))
            .unwrap_or(path)
    }

    fn name(&self, path: &str) -> String {
        let path = self.relative(path).to_string_lossy();
        self.redactor.mask(&path).replace('\n', " ")
    }

    fn add(&mut self, edit: &FileEdit, is_new: bool) {
        let name = self.name(&edit.path);
        let file = self.files.entry(name).or_insert_with(|| File {
            is_new,
            ..File::default()
        });
        file.is_deleted = false;
        // The log drops each text's last newline, which would make a kept last line look changed.
        let [old, new] = [&edit.old_text, &edit.new_text].map(|text| {
            match text.ends_with('\n') || text.is_empty() {
                true => text.clone(),
                false => format!("{text}\n"),
            }
        });
        let diff = TextDiff::configure()
            .timeout(DIFF_PATIENCE)
            .diff_lines(&old, &new);
        let count = |tag| {
            diff.iter_all_changes()
                .filter(|change| change.tag() == tag)
                .count() as u64
        };
        file.added += count(ChangeTag::Insert);
        file.deleted += count(ChangeTag::Delete);
        if self.diff_bytes <= MAX_DIFF_BYTES {
            let hunks = diff.unified_diff().to_string();
            self.diff_bytes += hunks.len();
            file.hunks += &crate::text::head(self.redactor, &hunks, MAX_DIFF_BYTES);
        }
    }

    /// The lines of the diff are numbered within each edit, as the log has no line numbers.
    pub fn finish(self) -> Changes {
        let shown = self.files.iter().filter(|(_, file)| !file.hunks.is_empty());
        let listed = self
            .files
            .iter()
            .take(MAX_LISTED_FILES)
            .map(|(path, file)| FileChange {
                path: path.clone(),
                status: file.status().to_owned(),
                added: Some(file.added),
                deleted: Some(file.deleted),
            });
        Changes {
            files: self.files.len() as u64,
            added: self.files.values().map(|file| file.added).sum(),
            deleted: self.files.values().map(|file| file.deleted).sum(),
            paths: listed.collect(),
            diff: shown
                .map(|(path, file)| {
                    format!(
                        "diff --git a/{path} b/{path}\n{}\n",
                        file.hunks.trim_end_matches('\n')
                    )
                })
                .collect(),
            diff_truncated: self.diff_bytes > MAX_DIFF_BYTES,
            is_partial: self.is_partial,
        }
    }
}

fn is_harmless(tool: &str) -> bool {
    HARMLESS_TOOLS.contains(&tool) || tool.starts_with("web_") || tool.starts_with("subagent")
}

/// For a result without hunks: a new file, or a call inside an older `run_code`.
fn from_arguments(call: &ToolCall, output: &str) -> Option<FileEdit> {
    let arguments: Value = serde_json::from_str(&call.arguments).ok()?;
    let text = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| arguments[name].as_str())
            .map(str::to_owned)
    };
    // The argument is relative to a folder that the agent may have changed; the result's path is not.
    let resolved = (output.strip_prefix("<path>")).and_then(|rest| rest.split_once("</path>"));
    Some(FileEdit {
        path: (resolved.map(|(path, _)| path.to_owned()))
            .or_else(|| text(&["file_path", "path"]))?,
        old_text: text(&["old_string"]).unwrap_or_default(),
        new_text: text(&["content", "new_string"])?,
    })
}

/// The files that the text of an `apply_patch` call creates.
fn files_added_by(call: &ToolCall) -> Vec<FileEdit> {
    let arguments: Value = serde_json::from_str(&call.arguments).unwrap_or_default();
    let patch = arguments["input"].as_str().unwrap_or_default();
    let added = |section: &str| {
        let mut lines = section.strip_prefix("Add File: ")?.lines();
        let path = lines.next()?.trim().to_owned();
        let content = lines.filter_map(|line| line.strip_prefix('+'));
        Some(FileEdit {
            path,
            old_text: String::new(),
            new_text: content.flat_map(|line| [line, "\n"]).collect(),
        })
    };
    patch.split("\n*** ").filter_map(added).collect()
}
