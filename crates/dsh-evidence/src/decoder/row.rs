//! One row of a log: its envelope, and the choice of a reader for its data.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::RowError;
use super::json::Raw;
use super::shell::Exit;
use super::stream::{Attempt, Record, Sample};
use super::{tool, turn};
use crate::event::{EventKind, Message, ToolResult};

/// A turn's and a step's number.
pub(crate) type Step = (u64, u64);

/// How much of a row is wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// No replies, arguments or results: decoding those takes most of the time.
    #[cfg_attr(not(feature = "session"), expect(dead_code))]
    Figures,
    Full,
}

impl Detail {
    /// The value if texts are wanted, or else an empty one.
    pub(super) fn if_full<T: Default>(self, decode: impl FnOnce() -> T) -> T {
        match self {
            Self::Full => decode(),
            Self::Figures => T::default(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    #[cfg_attr(not(feature = "session"), expect(dead_code))]
    pub seq: Option<u64>,
    pub time_ms: Option<u64>,
    pub(super) body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    Other,
    Event(EventKind),
    /// Another agent's message, which is a prompt if that agent is the parent.
    FromAgent {
        sender: String,
        text: String,
    },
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

impl Row {
    pub fn parse(line: &[u8], detail: Detail) -> Result<Self, RowError> {
        let line = encoding_rs::UTF_8.decode(line).0;
        let mut json = serde_json::Deserializer::from_str(&line);
        let row = json.deserialize_map(Envelope(detail))?;
        json.end()?;
        Ok(row)
    }

    /// Whether DSH writes such a row to close a turn that it takes for crashed.
    #[cfg(feature = "session")]
    pub fn is_repair(&self) -> bool {
        match &self.body {
            Body::Event(EventKind::TurnEnd(end)) => end.reason == "interrupted",
            Body::Result { result, .. } => matches!(
                result.error_code.as_deref(),
                Some("TOOL_NOT_STARTED" | "TOOL_OUTCOME_UNKNOWN")
            ),
            _ => false,
        }
    }

    #[cfg(feature = "session")]
    pub fn has_event(&self) -> bool {
        !matches!(self.body, Body::Other)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "camelCase")]
enum Field {
    Type,
    // A packed run of chunks has the number and time of its first.
    #[serde(alias = "seq0")]
    Seq,
    #[serde(alias = "time0")]
    Time,
    Data,
    SurfaceOp,
    #[serde(other)]
    Other,
}

struct Envelope(Detail);

impl<'de> Visitor<'de> for Envelope {
    type Value = Row;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an event")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<Row, M::Error> {
        let [mut row_type, mut seq, mut time, mut unread] = [Raw::default(); 4];
        let (mut body, mut is_copy) = (None, false);
        let reader = |row_type: Raw<'de>, time| DataReader {
            row_type: row_type.json().trim_matches('"'),
            time,
            detail: self.0,
        };
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Type => row_type = fields.next_value()?,
                Field::Seq => seq = fields.next_value()?,
                Field::Time => time = fields.next_value()?,
                // In DSH's order of fields, one pass over the line is enough.
                Field::Data if row_type.has_text() && !time.json().is_empty() => {
                    body = Some(fields.next_value_seed(reader(row_type, time))?);
                }
                Field::Data => unread = fields.next_value()?,
                // Compaction appends shortened copies of earlier rows.
                Field::SurfaceOp => is_copy = fields.next_value::<Raw>()?.json().starts_with('{'),
                Field::Other => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if !row_type.has_text() {
            return Err(de::Error::missing_field("type"));
        }
        let body = match body {
            _ if is_copy => Body::Other,
            Some(body) => body,
            None => {
                let data = Some(unread.json()).filter(|json| !json.is_empty());
                reader(row_type, time)
                    .deserialize(&mut serde_json::Deserializer::from_str(
                        data.unwrap_or("{}"),
                    ))
                    .map_err(|_| de::Error::custom("its data is not of its type's shape"))?
            }
        };
        Ok(Row {
            seq: seq.number(),
            time_ms: time.number(),
            body,
        })
    }
}

/// Reads only the fields that belong to the row's type, as plugins add types and fields of any shape.
struct DataReader<'a> {
    row_type: &'a str,
    time: Raw<'a>,
    detail: Detail,
}

impl<'de> DeserializeSeed<'de> for DataReader<'de> {
    type Value = Body;

    fn deserialize<D: Deserializer<'de>>(self, data: D) -> Result<Body, D::Error> {
        let ignoring = |data: D, body| IgnoredAny::deserialize(data).map(|_| body);
        Ok(match self.row_type {
            "turn/start" => ignoring(data, Body::Event(EventKind::TurnStart))?,
            "turn/end" => turn::End::deserialize(data)?.body(),
            "step/start" => turn::StepStart::deserialize(data)?.body(),
            "session/title" => turn::Title::deserialize(data)?.body(),
            "user/message" => turn::UserMessage::deserialize(data)?.body(),
            "request/header" => turn::Request::deserialize(data)?.body(),
            "llm/retry" => turn::Retry::deserialize(data)?.body(),
            "llm/retry-started" => ignoring(data, Body::RetryStarted)?,
            "compaction/summary" => turn::Compaction::deserialize(data)?.body(),
            "assistant/message" => turn::Reply::deserialize(data)?.body(self.detail),
            "assistant/attempt" => Attempt::deserialize(data)?.body(),
            "assistant/chunk" | "text-chunks" | "reasoning-chunks" | "tool-call-chunks" => {
                Record::deserialize(data)?.body(self.time)
            }
            "tool/call" | "tool/ptc-dispatch-start" | "tool/code-dispatch-start" => {
                tool::Call::deserialize(data)?.body(self.detail)
            }
            "tool/result" | "tool/ptc-dispatch" | "tool/code-dispatch" => {
                tool::Answer::deserialize(data)?.body(self.detail)
            }
            _ => ignoring(data, Body::Other)?,
        })
    }
}
