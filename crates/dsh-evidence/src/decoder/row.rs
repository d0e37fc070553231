//! One row of a log, in whichever format's shape.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::RowError;
use super::json::Raw;
use super::shell::Exit;
use super::stream::{self, Chunk, Record, Sample, Usage};
use crate::event::{EventKind, FileEdit, Message, ToolCall, ToolResult, TurnEnd};

/// A turn's and a step's number.
pub(crate) type Step = (u64, u64);

/// How much of a row is wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// No replies, arguments or results: decoding those takes most of the time.
    Figures,
    Full,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub seq: Option<u64>,
    pub time_ms: Option<u64>,
    pub(super) body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    Other,
    Event(EventKind),
    StepStart(Step),
    RetryStarted,
    Sample(Sample),
    Message {
        sample: Sample,
        route: Option<String>,
        message: Message,
    },
    Result {
        result: ToolResult,
        exit: Exit,
    },
}

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    bound(deserialize = "'de: 'a, D: Deserialize<'de>")
)]
struct Envelope<'a, D> {
    r#type: &'a str,
    #[serde(default, alias = "seq0")]
    seq: Raw<'a>,
    #[serde(default, alias = "time0")]
    time: Raw<'a>,
    data: Option<D>,
    #[serde(default)]
    surface_op: Raw<'a>,
}

/// The fields of all the types that we read, so that a row is parsed in one pass.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Data<'a> {
    turn: Raw<'a>,
    step: Raw<'a>,
    title: Raw<'a>,
    reason: Raw<'a>,
    failure: Raw<'a>,
    error: Raw<'a>,
    header: Option<Box<Header<'a>>>,
    message: Option<Box<Block<'a>>>,
    // The earliest logs, and calls inside `run_code`, have a message's fields here.
    content: Vec<Block<'a>>,
    is_error: Option<bool>,
    source: Option<Source<'a>>,
    provenance: Option<Source<'a>>,
    provider: Raw<'a>,
    model: Raw<'a>,
    usage: Option<Usage<'a>>,
    stream: Vec<Record<'a>>,
    chunk: Option<Chunk<'a>>,
    dt: Raw<'a>,
    texts: Raw<'a>,
    args: Raw<'a>,
    call_id: Raw<'a>,
    sub_call_id: Raw<'a>,
    parent_call_id: Raw<'a>,
    name: Raw<'a>,
    arguments: Raw<'a>,
    meta: Raw<'a>,
}

/// A message, or one block of its content.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    r#type: Raw<'a>,
    text: Raw<'a>,
    content: Vec<Block<'a>>,
    is_error: Option<bool>,
    source: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Source<'a> {
    kind: Raw<'a>,
    call_id: Raw<'a>,
    provider: Raw<'a>,
    model: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Header<'a> {
    config: Source<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Reason<'a> {
    kind: Raw<'a>,
    error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Problem<'a> {
    code: Raw<'a>,
    message: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Meta<'a> {
    operation: Raw<'a>,
    diffs: Vec<Meta<'a>>,
    path: Raw<'a>,
    old_text: Raw<'a>,
    new_text: Raw<'a>,
}

type Reader = fn(Data, Raw, Detail) -> Body;

fn reader(row_type: &str) -> Option<Reader> {
    Some(match row_type {
        "turn/start" => |_, _, _| Body::Event(EventKind::TurnStart),
        "turn/end" => |data, _, _| turn_end(data),
        "step/start" => |data, _, _| Body::StepStart(data.step()),
        "session/title" => |data, _, _| Body::Event(EventKind::Title(data.title.text())),
        "user/message" => |data, _, _| match data.source {
            Some(source) if source.kind.is("user") => {
                Body::Event(EventKind::Prompt(text_of(&data.content)))
            }
            _ => Body::Other,
        },
        "request/header" => |data, _, _| {
            let route = data
                .header
                .and_then(|header| route(header.config.provider, header.config.model));
            route.map_or(Body::Other, |route| Body::Event(EventKind::Route(route)))
        },
        "llm/retry" => |data, _, _| {
            let failure: Problem = data.failure.parse().unwrap_or_default();
            Body::Event(EventKind::Retry(
                failure
                    .message
                    .string()
                    .unwrap_or_else(|| failure.code.text()),
            ))
        },
        "llm/retry-started" => |_, _, _| Body::RetryStarted,
        "compaction/summary" => |data, _, _| match data.usage {
            Some(usage) => Body::Event(EventKind::Compaction {
                route: route(data.provider, data.model),
                tokens: usage.into(),
            }),
            None => Body::Other,
        },
        "assistant/chunk" | "text-chunks" | "reasoning-chunks" | "tool-call-chunks" => {
            |data, time, _| {
                let step = data.step();
                let Data {
                    chunk,
                    dt,
                    texts,
                    args,
                    name,
                    ..
                } = data;
                Body::Sample(stream::sample(
                    step,
                    &[Record {
                        time,
                        chunk,
                        time0: time,
                        dt,
                        texts,
                        args,
                        name,
                    }],
                ))
            }
        }
        "assistant/attempt" => |data, _, _| Body::Sample(stream::sample(data.step(), &data.stream)),
        "assistant/message" => |data, _, detail| message(data, detail),
        "tool/call" | "tool/ptc-dispatch-start" | "tool/code-dispatch-start" => {
            |data, _, detail| call(data, detail)
        }
        "tool/result" | "tool/ptc-dispatch" | "tool/code-dispatch" => {
            |data, _, detail| result(data, detail)
        }
        _ => return None,
    })
}

impl Row {
    pub fn parse(line: &[u8], detail: Detail) -> Result<Self, RowError> {
        let line = String::from_utf8_lossy(line);
        // DSH writes the type first. A row of another type is only checked, and may have any shape.
        let first_field = line
            .strip_prefix("{\"type\":\"")
            .and_then(|rest| rest.split_once('"'));
        if first_field.is_none_or(|(row_type, _)| reader(row_type).is_none()) {
            let envelope: Envelope<IgnoredAny> = serde_json::from_str(&line)?;
            if reader(envelope.r#type).is_none() {
                return Ok(Self::new(&envelope, Body::Other));
            }
        }
        let mut envelope: Envelope<Data> = serde_json::from_str(&line)?;
        // Compaction appends shortened copies of earlier rows.
        let is_copy = envelope.surface_op.json().starts_with('{');
        let read = reader(envelope.r#type).filter(|_| !is_copy);
        let data = envelope.data.take().unwrap_or_default();
        Ok(Self::new(
            &envelope,
            read.map_or(Body::Other, |read| read(data, envelope.time, detail)),
        ))
    }

    fn new<D>(envelope: &Envelope<D>, body: Body) -> Self {
        Self {
            seq: envelope.seq.number(),
            time_ms: envelope.time.number(),
            body,
        }
    }
}

impl Data<'_> {
    fn step(&self) -> Step {
        (
            self.turn.number().unwrap_or(0),
            self.step.number().unwrap_or(0),
        )
    }
}

fn route(provider: Raw, model: Raw) -> Option<String> {
    Some(provider.string()? + "/" + &model.string()?)
}

fn text_blocks<'a>(content: &[Block<'a>]) -> impl DoubleEndedIterator<Item = Raw<'a>> {
    content
        .iter()
        .filter(|block| block.r#type.is("text"))
        .map(|block| block.text)
}

fn text_of(content: &[Block]) -> String {
    let joined = text_blocks(content)
        .map(Raw::text)
        .reduce(|all, next| all + "\n" + &next);
    joined.unwrap_or_default()
}

fn turn_end(data: Data) -> Body {
    let reason: Reason = data.reason.parse().unwrap_or_default();
    let error: Problem = reason.error.parse().unwrap_or_default();
    Body::Event(EventKind::TurnEnd(TurnEnd {
        reason: reason.kind.text(),
        code: error.code.string(),
        message: error.message.string(),
    }))
}

fn message(data: Data, detail: Detail) -> Body {
    let mut sample = stream::sample(data.step(), &data.stream);
    let usage = data.usage.map(crate::Tokens::from);
    sample.usage = usage.or(sample.usage);
    let (content, source) = match data.message {
        Some(message) => (message.content, message.source.parse::<Source>()),
        None => (data.content, data.provenance),
    };
    let message = Message {
        text: if detail == Detail::Full {
            text_of(&content)
        } else {
            String::new()
        },
        first_token_ms: None,
        output_tokens: usage.and_then(|usage| usage.output),
    };
    Body::Message {
        sample,
        route: source.and_then(|source| route(source.provider, source.model)),
        message,
    }
}

fn call(data: Data, detail: Detail) -> Body {
    let arguments = || {
        data.arguments
            .string()
            .unwrap_or_else(|| data.arguments.json().to_owned())
    };
    Body::Event(EventKind::ToolCall(ToolCall {
        id: data
            .sub_call_id
            .string()
            .unwrap_or_else(|| data.call_id.text()),
        name: data.name.text(),
        arguments: if detail == Detail::Full {
            arguments()
        } else {
            String::new()
        },
        parent: data.parent_call_id.string(),
    }))
}

fn result(data: Data, detail: Detail) -> Body {
    let (id, is_error, content) = match data.message.as_deref() {
        None => (
            data.sub_call_id.string().or(data.call_id.string()),
            data.is_error,
            &data.content,
        ),
        Some(message) => {
            // Before format 4, the result is the one block of a user's message.
            let wrapped = message
                .content
                .first()
                .filter(|block| block.r#type.is("tool-result"));
            let body = wrapped.unwrap_or(message);
            let source: Source = message.source.parse().unwrap_or_default();
            (
                source.call_id.string().or(data.call_id.string()),
                body.is_error,
                &body.content,
            )
        }
    };
    let is_full = detail == Detail::Full;
    let may_have_status = text_blocks(content)
        .next_back()
        .is_some_and(|text| Exit::may_be_in(text.json()));
    let output = if is_full || may_have_status {
        text_of(content)
    } else {
        String::new()
    };
    let exit = Exit::of(&output);
    let result = ToolResult {
        id: id.unwrap_or_default(),
        output: if is_full { output } else { String::new() },
        is_error: is_error == Some(true),
        error_code: data
            .error
            .parse::<Problem>()
            .and_then(|error| error.code.string()),
        edits: if is_full {
            data.meta.parse().and_then(edits)
        } else {
            None
        },
        ..ToolResult::default()
    };
    Body::Result { result, exit }
}

fn edits(meta: Meta) -> Option<Vec<FileEdit>> {
    let edit = |diff: &Meta| FileEdit {
        path: diff.path.text(),
        old_text: diff.old_text.text(),
        new_text: diff.new_text.text(),
    };
    // A new file has no hunks, but neither has a file that was written again as it was.
    (!meta.diffs.is_empty() || meta.operation.is("update"))
        .then(|| meta.diffs.iter().map(edit).collect())
}
