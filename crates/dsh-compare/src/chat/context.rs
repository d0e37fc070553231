//! What candidates hear of the chat, and the chat's own model of the rounds. Never a loser's work.

use dsh_evidence::record::{Round, State};
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use serde_json::json;

use super::{Chat, Turn};
use crate::error::Result;

const MAX_QUOTE_BYTES: usize = 16_000;
const MAX_NEWS_BYTES: usize = 80_000;

/// Who said something in a chat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Speaker {
    /// The user.
    User,
    /// The chat's own model.
    Assistant,
    /// A summary that stands for older messages.
    Summary,
    /// DSH or a plugin. Candidates are not told what it said.
    Harness,
}

/// An earlier message of a chat.
#[derive(Debug, Clone)]
pub struct Utterance {
    id: String,
    speaker: Speaker,
    text: String,
}

impl Utterance {
    /// The message with this id.
    pub fn new(id: String, speaker: Speaker, text: String) -> Self {
        Self { id, speaker, text }
    }
}

/// The chat without its compared messages and the stock replies to them.
pub(super) fn ordinary_chat(earlier: &[Utterance], turns: &[Turn]) -> String {
    let mut is_compared = false;
    let mut lines = Vec::new();
    for Utterance { id, speaker, text } in earlier {
        let is_recorded = turns.iter().any(|turn| turn.message == *id);
        match speaker {
            Speaker::Assistant => {}
            // Its notes also stand between a message and the reply to it.
            Speaker::Harness => is_compared |= is_recorded,
            _ => is_compared = is_recorded,
        }
        if !is_compared && *speaker != Speaker::Harness && !text.trim().is_empty() {
            lines.push(format!("{speaker:?}: {}", text.trim()));
        }
    }
    lines.join("\n\n")
}

/// Stands for the commit of an adoption that made none.
const NO_COMMIT: &str = "none";

impl Chat {
    /// What the chat's own model has not yet been told of the rounds' outcomes. It is given once.
    pub fn take_news(&self) -> Result<Option<String>> {
        let mut news = Vec::new();
        for turn in self.file.read()?.turns {
            let round = turn.round.and_then(|id| self.archive.round(&id).ok());
            if let Some(round) = round.filter(|round| round.header.state != State::Running) {
                let commit = round
                    .adoption
                    .as_ref()
                    .map_or("", |it| it.commit.as_deref().unwrap_or(NO_COMMIT));
                if turn.told.as_deref() != Some(commit) {
                    news.push((turn.message, commit.to_owned(), outcome(&round, turn.told)));
                }
            }
        }
        if news.is_empty() {
            return Ok(None);
        }
        self.file.update(|stored| {
            for turn in &mut stored.turns {
                let told = news.iter().find(|(message, ..)| *message == turn.message);
                turn.told = told
                    .map(|(_, commit, _)| commit.clone())
                    .or(turn.told.take());
            }
        })?;
        let mut bytes = 0;
        let newest = news
            .iter()
            .rev()
            .map(|(.., line)| line.as_str())
            .take_while(|line| {
                bytes += line.len();
                bytes <= MAX_NEWS_BYTES
            });
        let mut lines: Vec<&str> = newest.collect();
        lines.reverse();
        Ok(Some(format!(
            "Background, not a new request. Earlier requests in this chat went to other models, each \
             in its own copy of the repository. Only an adopted result is in the workspace, as the \
             commit named. Oldest first, one JSON object a line:\n{}",
            lines.join("\n")
        )))
    }
}

fn outcome(round: &Round, told: Option<String>) -> String {
    // The stored texts are masked already.
    let quote = |text: &str| text::ends(&Redactor::exact(), text, MAX_QUOTE_BYTES);
    let adopted = round
        .adoption
        .as_ref()
        .and_then(|adoption| Some((adoption, round.candidate(&adoption.label)?)));
    let mut line = match adopted {
        Some((adoption, run)) => json!({
            "request": quote(&round.prompt), "outcome": "adopted", "commit": adoption.commit, "reply": quote(&run.reply),
        }),
        None => json!({ "request": quote(&round.prompt), "outcome": "nothing adopted" }),
    };
    if let Some(commit) = told.filter(|commit| !commit.is_empty()) {
        line["undone_commit"] = commit.into();
    }
    line.to_string()
}
