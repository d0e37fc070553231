//! Where alarms would have come in a finished run.

use std::io::{self, BufRead, BufReader, Read};

use dsh_evidence::event::{Event, EventKind, ToolCall, ToolResult};
use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde_json::Value;

use crate::score::outcome::TIMEOUT;
use crate::{Alarm, Scorer, Weights};

const MAX_LINE_BYTES: u64 = 4 << 20;

/// One tool call with its result, as any agent's log can be made to give it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// The tool's name, such as `bash`, `edit` or `str_replace_editor`.
    pub tool: String,
    /// Its arguments.
    pub input: Value,
    /// The text that the agent got back. In a file, other JSON stands for its text.
    #[serde(deserialize_with = "any_as_text")]
    pub output: String,
    /// A command's status. Without it, the output decides whether the command failed.
    #[serde(default, deserialize_with = "whole_number")]
    pub exit_code: Option<i32>,
    /// Whether the call itself failed. An exit code other than 0 is not that.
    pub is_error: Option<bool>,
    /// The kind of error; `timeout` is scored as one.
    pub error_kind: Option<String>,
}

fn any_as_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    })
}

/// Tables with gaps export 1 as `1.0` or `"1"`.
fn whole_number<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<i32>, D::Error> {
    let text = any_as_text(deserializer)?;
    let code = Some(text.trim_end_matches(".0")).filter(|code| !code.is_empty());
    code.map(str::parse)
        .transpose()
        .map_err(|_| serde::de::Error::custom("`exit_code` is not a whole number"))
}

impl Step {
    /// A step whose output alone tells how it went.
    pub fn new(tool: impl Into<String>, input: Value, output: impl Into<String>) -> Self {
        Step {
            tool: tool.into(),
            input,
            output: output.into(),
            exit_code: None,
            is_error: None,
            error_kind: None,
        }
    }

    /// The call and its result.
    pub fn events(self) -> [Event; 2] {
        let mut call = ToolCall::default();
        call.name = self.tool;
        call.arguments = match self.input {
            Value::String(text) => text,
            arguments => arguments.to_string(),
        };
        let mut result = ToolResult::default();
        result.output = self.output;
        result.exit_code = self.exit_code;
        result.is_error = self.is_error.unwrap_or(self.error_kind.is_some());
        result.error_code = self
            .error_kind
            .filter(|kind| kind.eq_ignore_ascii_case(TIMEOUT))
            .map(|_| TIMEOUT.to_owned());
        [EventKind::ToolCall(call), EventKind::ToolResult(result)].map(|kind| Event::new(0, kind))
    }
}

/// Why a file of steps could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StepsError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line is not a step.
    #[error("line {line} is not a step: {reason}")]
    Line {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        reason: String,
    },
}

/// Scores a run and keeps its alarms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The alarms so far, in order.
    pub alarms: Vec<Alarm>,
    /// The highest score so far.
    pub peak: u32,
    scorer: Scorer,
}

impl Replay {
    /// A replay that has seen nothing.
    pub fn new(weights: Weights) -> Self {
        Replay {
            alarms: Vec::new(),
            peak: 0,
            scorer: Scorer::new(weights),
        }
    }

    /// Takes the next event.
    pub fn push(&mut self, event: &Event) {
        if let Some(finished) = self.scorer.observe(event) {
            self.peak = self.peak.max(finished.points);
            self.alarms.extend(finished.alarm);
        }
    }

    /// How many tool calls it has seen.
    pub fn steps(&self) -> u32 {
        self.scorer.steps()
    }

    /// Takes one [`Step`] a line, as JSON. Empty lines are skipped.
    pub fn read_steps(&mut self, reader: impl BufRead) -> Result<(), StepsError> {
        let mut reader = BufReader::new(DecodeReaderBytes::new(reader));
        let mut bytes = Vec::new();
        for line in 1.. {
            bytes.clear();
            if reader
                .by_ref()
                .take(MAX_LINE_BYTES + 1)
                .read_until(b'\n', &mut bytes)?
                == 0
            {
                break;
            }
            let step = parse(&bytes).map_err(|reason| StepsError::Line { line, reason })?;
            step.into_iter()
                .flat_map(Step::events)
                .for_each(|event| self.push(&event));
        }
        Ok(())
    }
}

fn parse(line: &[u8]) -> Result<Option<Step>, String> {
    if line.len() as u64 > MAX_LINE_BYTES {
        return Err("it is longer than the limit of 4 MiB".into());
    }
    let text = encoding_rs::UTF_8.decode(line).0;
    if text.trim().is_empty() {
        return Ok(None);
    }
    if text.trim_start().starts_with('[') {
        return Err("it begins a JSON array; `jq -c '.[]'` gives one step a line".into());
    }
    let shape = r#"each line must be one JSON object with "tool", "input" and "output""#;
    let value: Value = serde_json::from_str(text.trim())
        .map_err(|error| format!("its JSON breaks at column {}; {shape}", error.column()))?;
    match &value {
        Value::Object(fields) if fields.contains_key("steps") && !fields.contains_key("tool") => {
            Err("it is a whole run; `jq -c '.steps[]'` gives its steps".into())
        }
        Value::Object(_) => {
            serde_json::from_value(value).map_err(|error| format!("{error}; {shape}"))
        }
        _ => Err(shape.into()),
    }
}
