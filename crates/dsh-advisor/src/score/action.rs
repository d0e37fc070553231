//! What a tool call asks for, whichever agent's spelling it uses.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fingerprint::Hash;
use super::input::Input;
use super::reads;
use crate::shell::{self, Check, Edit, Purpose};

/// Calls with more words than this are compared only as a whole.
const MAX_WORDS: usize = 48;
/// How many checks, edits and echoes of one command line are kept.
const MAX_PARTS: usize = 8;
const LABEL_CHARS: usize = 160;

/// Arguments that explain or limit a call without changing what it does.
const ASIDES: [&str; 11] = [
    "explanation",
    "description",
    "justification",
    "reason",
    "thought",
    "timeout",
    "timeoutMs",
    "timeout_ms",
    "wait",
    "security_risk",
    "is_input",
];

/// A call, reduced to a bounded summary.
#[derive(Clone, Debug, Default)]
pub(crate) struct Action {
    pub purpose: Purpose,
    pub is_shell: bool,
    /// Planning and asking: neither progress nor trouble.
    pub is_bookkeeping: bool,
    pub hides_status: bool,
    pub ends_in_search: bool,
    pub starts_job: bool,
    pub runs_program: bool,
    /// The command or the tool and its file, for people.
    pub label: String,
    pub checks: Vec<Check>,
    pub changes: Vec<Change>,
    pub(super) shape: Shape,
    pub(super) echoes: Vec<u64>,
    /// The line at which a command begins to print a file, if it says.
    pub(super) first_line: Option<u32>,
}

/// Enough of a call to tell whether another is the same, or nearly.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shape {
    pub tool: u64,
    /// The same for calls that do the same.
    pub identity: u64,
    /// The same only for calls written the same way, comments included.
    pub spelling: u64,
    /// What it is applied to.
    pub targets: u64,
    /// That, and everything in it that is more than a plain word.
    frame: u64,
    plain_words: Vec<u32>,
}

impl Shape {
    /// Whether the two differ in at most two plain words each, none of them a file.
    pub fn is_near(&self, other: &Shape) -> bool {
        let missing = |a: &Shape, b: &Shape| {
            a.plain_words
                .iter()
                .filter(|word| !b.plain_words.contains(word))
                .count()
        };
        self.frame == other.frame && missing(self, other) <= 2 && missing(other, self) <= 2
    }

    /// The same call, which is now near to any other of its tool that is treated so.
    pub fn whatever_its_words(&self) -> Self {
        Shape {
            frame: self.tool,
            plain_words: Vec::new(),
            ..self.clone()
        }
    }

    fn new<'a>(
        tool: &str,
        spelling: u64,
        texts: impl Iterator<Item = &'a str> + Clone,
        targets: u64,
    ) -> Self {
        let tool = Hash::of(tool);
        let identity = Hash(tool)
            .number(targets)
            .number(Hash::all(texts.clone().map(bare_path)))
            .0;
        let words = texts.flat_map(str::split_whitespace);
        let mut shape = Shape {
            tool,
            identity,
            spelling,
            targets,
            frame: Hash(tool).number(targets).0,
            plain_words: Vec::new(),
        };
        for (count, word) in words.flat_map(|word| word.splitn(2, '?')).enumerate() {
            if count == MAX_WORDS {
                return Shape {
                    frame: identity,
                    plain_words: Vec::new(),
                    ..shape
                };
            }
            let word = bare_path(word).trim_end_matches(['!', '.', ':', '？', '。']);
            if word
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '=' | '#' | ','))
            {
                shape.plain_words.push(Hash::of(word) as u32);
            } else {
                shape.frame = Hash(shape.frame).text(word).0;
            }
        }
        shape
    }
}

/// `src`, `src/` and `./src` are one folder.
fn bare_path(word: &str) -> &str {
    word.trim_start_matches("./").trim_end_matches('/')
}

/// A path, or an address without its query.
fn place(word: &str) -> &str {
    bare_path(word.split_once('?').map_or(word, |(address, _)| address))
}

/// One change to one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    /// Empty where the command does not name it.
    pub path: String,
    /// The text replaced and its replacement.
    pub(super) replaces: Option<(u64, u64)>,
    pub(super) is_routine: bool,
}

impl Change {
    fn new(edit: &Edit) -> Self {
        let path = bare_path(edit.path.as_deref().unwrap_or_default());
        Change {
            path: path[path.ceil_char_boundary(path.len().saturating_sub(LABEL_CHARS))..]
                .to_owned(),
            replaces: edit
                .replaces
                .as_ref()
                .map(|(old, new)| (Hash::of(old), Hash::of(new))),
            is_routine: edit.is_routine,
        }
    }

    /// One tool may give the whole path and another a relative one.
    pub(super) fn is_to(&self, other: &Change) -> bool {
        let within = |long: &str, short: &str| {
            long.strip_suffix(short)
                .is_some_and(|rest| rest.is_empty() || long.starts_with('/') && rest.ends_with('/'))
        };
        within(&self.path, &other.path) || within(&other.path, &self.path)
    }
}

impl Action {
    pub fn new(tool: &str, arguments: &str) -> Self {
        // Models do write arguments that are not JSON; such a call is still a call.
        let input = serde_json::from_str(arguments).unwrap_or_else(|_| Value::from(arguments));
        let tool = tool.to_ascii_lowercase();
        let input = Input::new(&tool, &input);
        match input.command_line() {
            Some(line) => Action::of_shell(input, &line),
            None => Action::of_tool(input),
        }
    }

    fn of_shell(input: Input<'_>, line: &str) -> Self {
        let tool = input.tool;
        let mut command = shell::classify(line);
        command.checks.truncate(MAX_PARTS);
        let targets = Hash::all(
            command
                .targets
                .iter()
                .map(|target| place(target))
                .chain(input.text(&["workdir", "cwd"])),
        );
        let changes = command.edits.iter().take(MAX_PARTS).map(Change::new);
        Action {
            // OpenHands asks for a running command's next output with an empty one.
            purpose: if tool == "execute_bash" && line.is_empty() {
                Purpose::Poll
            } else {
                command.purpose
            },
            is_shell: true,
            is_bookkeeping: false,
            hides_status: command.hides_status,
            ends_in_search: command.ends_in_search,
            starts_job: command.starts_job || input.value["run_in_background"] == true,
            runs_program: command.runs_program,
            label: label(if line.is_empty() { tool } else { line }),
            changes: changes.collect(),
            shape: Shape::new(
                tool,
                Hash::of(line),
                command.words.iter().map(String::as_str),
                targets,
            ),
            echoes: command
                .echoes
                .iter()
                .take(MAX_PARTS)
                .map(|line| Hash::of(line.trim()))
                .collect(),
            first_line: reads::first_line_of(&command.words),
            checks: command.checks,
        }
    }

    fn of_tool(input: Input<'_>) -> Self {
        let (tool, purpose) = (input.tool, input.purpose());
        let mut values: Vec<_> = match input.value.as_object() {
            Some(fields) => fields
                .iter()
                .filter(|(key, _)| !ASIDES.contains(&key.as_str()))
                .map(|(key, value)| (key.as_str(), value))
                .collect(),
            None => vec![("", input.value)],
        };
        values.sort_by_key(|(key, _)| *key);
        let mut texts = Vec::new();
        values
            .iter()
            .for_each(|(_, value)| flatten(value, &mut texts));
        let subject = input
            .path()
            .or(input.text(&["jobid", "agentid", "id", "name"]));
        let mut shape = Shape::new(
            tool,
            0,
            texts.iter().map(AsRef::as_ref),
            Hash::all(subject.map(place)),
        );
        shape.spelling = Hash::all(texts.iter().map(AsRef::as_ref));
        Action {
            purpose,
            is_bookkeeping: matches!(
                tool,
                "todo_write"
                    | "todowrite"
                    | "think"
                    | "get_goal"
                    | "update_goal"
                    | "ask_user_question"
                    | "consult_advisor"
                    | "consult_expert"
                    | "consult_panel"
                    | "consult_roles"
                    | "advisor_obligation"
            ),
            label: label(
                format!(
                    "{tool} {}",
                    input
                        .text(&["pattern", "query", "regex"])
                        .or(subject)
                        .unwrap_or_default()
                )
                .trim_end(),
            ),
            changes: (purpose == Purpose::Edit)
                .then(|| Change::new(&input.edit()))
                .into_iter()
                .collect(),
            shape,
            ..Action::default()
        }
    }
}

fn flatten<'a>(value: &'a Value, texts: &mut Vec<std::borrow::Cow<'a, str>>) {
    match value {
        Value::String(text) => texts.push(text.into()),
        Value::Array(items) => items.iter().for_each(|item| flatten(item, texts)),
        other => texts.push(other.to_string().into()),
    }
}

/// The first line, shortened at a space so that no half of a secret escapes later masking.
pub(crate) fn label(text: &str) -> String {
    let text = text.trim();
    let line = text.lines().next().unwrap_or_default();
    let kept = match line.char_indices().nth(LABEL_CHARS) {
        Some((at, _)) => line[..at].trim_end_matches(|c: char| c.is_ascii_graphic()),
        None => line,
    };
    if kept.len() < text.len() {
        format!("{} …", kept.trim_end())
    } else {
        kept.to_owned()
    }
}
