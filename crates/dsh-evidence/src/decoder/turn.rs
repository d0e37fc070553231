//! The data of the rows that tell how a turn went.

use serde::Deserialize;

use super::content::Content;
use super::json::{Folded, Raw};
use super::row::{Body, Detail};
use super::stream::{Sample, Usage, step_of};
use crate::Tokens;
use crate::event::{EventKind, Message, TurnEnd};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Problem<'a> {
    pub code: Raw<'a>,
    message: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Source<'a> {
    kind: Raw<'a>,
    provider: Raw<'a>,
    model: Raw<'a>,
    #[serde(rename = "senderSessionId")]
    sender: Raw<'a>,
}

fn route(provider: Raw, model: Raw) -> Option<String> {
    Some(provider.string()? + "/" + &model.string()?)
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct End<'a> {
    reason: Reason<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Reason<'a> {
    kind: Raw<'a>,
    error: Raw<'a>,
}

impl End<'_> {
    pub fn body(self) -> Body {
        let error: Problem = self.reason.error.parse().unwrap_or_default();
        Body::Event(EventKind::TurnEnd(TurnEnd {
            reason: self.reason.kind.text(),
            code: error.code.string(),
            message: error.message.string(),
        }))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct StepStart<'a> {
    turn: Raw<'a>,
    step: Raw<'a>,
}

impl StepStart<'_> {
    pub fn body(self) -> Body {
        Body::StepStart(step_of(self.turn, self.step))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Title<'a> {
    title: Raw<'a>,
}

impl Title<'_> {
    pub fn body(self) -> Body {
        Body::Event(EventKind::Title(self.title.text()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct UserMessage<'a> {
    content: Content<'a>,
    source: Option<Source<'a>>,
}

impl UserMessage<'_> {
    pub fn body(self) -> Body {
        match self.source {
            Some(source) if source.kind.is("user") => {
                Body::Event(EventKind::Prompt(self.content.0.joined()))
            }
            // The first block only names the sender.
            Some(source) if source.kind.is("agent-message") => Body::FromAgent {
                sender: source.sender.text(),
                text: self.content.0.joined_from(1),
            },
            // Other kinds are context that DSH or a plugin injected.
            _ => Body::Other,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Request<'a> {
    header: RequestHeader<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct RequestHeader<'a> {
    config: Source<'a>,
}

impl Request<'_> {
    pub fn body(self) -> Body {
        let config = self.header.config;
        route(config.provider, config.model)
            .map_or(Body::Other, |route| Body::Event(EventKind::Route(route)))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Retry<'a> {
    failure: Raw<'a>,
}

impl Retry<'_> {
    pub fn body(self) -> Body {
        let Problem { code, message } = self.failure.parse().unwrap_or_default();
        let reason = message.string().unwrap_or_else(|| code.text());
        Body::Event(EventKind::Retry(reason))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Compaction<'a> {
    provider: Raw<'a>,
    model: Raw<'a>,
    usage: Option<Usage<'a>>,
}

impl Compaction<'_> {
    pub fn body(self) -> Body {
        self.usage.map_or(Body::Other, |usage| {
            Body::Event(EventKind::Compaction {
                route: route(self.provider, self.model),
                tokens: usage.into(),
            })
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Reply<'a> {
    turn: Raw<'a>,
    step: Raw<'a>,
    message: Option<ModelMessage<'a>>,
    usage: Option<Usage<'a>>,
    stream: Folded<Sample>,
    // The earliest logs have these in place of a message.
    content: Raw<'a>,
    provenance: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ModelMessage<'a> {
    content: Raw<'a>,
    source: Option<Source<'a>>,
}

impl Reply<'_> {
    pub fn body(self, detail: Detail) -> Body {
        let usage = self.usage.map(Tokens::from);
        let ModelMessage { content, source } = self.message.unwrap_or_else(|| ModelMessage {
            content: self.content,
            source: self.provenance.parse(),
        });
        let streamed = self.stream.0;
        Body::Message {
            sample: Sample {
                step: step_of(self.turn, self.step),
                usage: usage.or(streamed.usage),
                ..streamed
            },
            route: source.and_then(|source| route(source.provider, source.model)),
            message: Message {
                text: detail.if_full(|| content.parse::<Content>().unwrap_or_default().0.joined()),
                first_token_ms: None,
                output_tokens: usage.and_then(|usage| usage.output),
            },
        }
    }
}
