//! What candidates hear of the chat, and the chat's own model of the rounds. Never a loser's work.

use dsh_evidence::record::{Adoption, AdoptionKind, Round, State};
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

impl Chat {
    /// What the chat's own model has not yet been told of the rounds' outcomes. It is given once.
    pub fn take_news(&self) -> Result<Option<String>> {
        let mut news = Vec::new();
        for turn in self.file.read()?.turns {
            let round = turn.round.and_then(|id| self.archive.round(&id).ok());
            if let Some(round) = round.filter(|round| round.header.state != State::Running) {
                let marks: Vec<_> = round.adoptions().map(mark_of).collect();
                let told = marks.join(" ");
                if turn.told.as_ref() != Some(&told) {
                    news.push((turn.message, told, outcome(&round, turn.told)));
                }
            }
        }
        if news.is_empty() {
            return Ok(None);
        }
        self.file.update(|stored| {
            for turn in &mut stored.turns {
                let told = news.iter().find(|(message, ..)| *message == turn.message);
                turn.told = told.map(|(_, marks, _)| marks.clone()).or(turn.told.take());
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
             in its own copy of the repository. Only what was adopted into it is in the \
             workspace. Oldest first, one JSON object a line:\n{}",
            lines.join("\n")
        )))
    }
}

/// Tells one adoption from another: its commit, or else its time.
fn mark_of(adoption: &Adoption) -> String {
    let time = || format!("@{}", adoption.adopted_ms);
    adoption.commit.clone().unwrap_or_else(time)
}

fn quote(text: &str) -> String {
    // The stored texts are masked already.
    text::ends(&Redactor::exact(), text, MAX_QUOTE_BYTES)
}

fn outcome(round: &Round, told: Option<String>) -> String {
    let adopted: Vec<_> = round.adoptions().map(|it| describe(it, round)).collect();
    let mut line = json!({ "request": quote(&round.prompt), "adopted": adopted });
    let told = told.unwrap_or_default();
    let is_undone = |mark: &&str| round.adoptions().all(|it| mark_of(it) != *mark);
    let undone =
        told.split_whitespace()
            .filter(is_undone)
            .map(|mark| match mark.starts_with('@') {
                true => "an adoption without a commit",
                false => mark,
            });
    let undone: Vec<_> = undone.collect();
    if !undone.is_empty() {
        line["undone"] = undone.into();
    }
    line.to_string()
}

fn describe(adoption: &Adoption, round: &Round) -> serde_json::Value {
    let branch = adoption.branch.as_deref().unwrap_or_default();
    let place = match adoption.kind {
        AdoptionKind::Commit => "into the workspace, as a commit".into(),
        AdoptionKind::Branch => format!("onto the branch {branch}, not into the workspace"),
        AdoptionKind::Uncommitted => "into the workspace, uncommitted".into(),
        AdoptionKind::Reply => "only its reply; it changed no file".into(),
    };
    let mut entry = json!({ "where": place, "commit": adoption.commit });
    if !adoption.paths.is_empty() {
        entry["only_files"] = json!(adoption.paths);
    }
    if let Some(run) = round.candidate(&adoption.label) {
        let turns = || run.turns.iter().take(adoption.turn.unwrap_or(1) as usize);
        let last_words = turns().rev().find(|turn| !turn.by_hand);
        let reply = last_words.and_then(|turn| turn.reply.as_ref());
        entry["reply"] = quote(reply.unwrap_or(&run.reply)).into();
        let follow_ups = turns().flat_map(|turn| &turn.prompt);
        entry["follow_ups"] = follow_ups.map(|it| quote(it)).collect();
    }
    entry
}

#[cfg(test)]
mod tests {
    use dsh_evidence::record::{Run, Turn};

    use super::*;

    #[test]
    fn the_chats_model_hears_where_each_adoption_went_and_which_was_undone() {
        let earlier = Turn {
            reply: Some("First try.".into()),
            ..Turn::default()
        };
        let run = Run {
            label: "a".into(),
            reply: "Second try.".into(),
            turns: vec![earlier, Turn::default()],
            ..Run::default()
        };
        let mut round = Round {
            candidates: vec![run],
            ..Round::default()
        };
        round.set_adoption(Some(Adoption {
            label: "a".into(),
            kind: AdoptionKind::Branch,
            commit: Some("c2".into()),
            branch: Some("try".into()),
            turn: Some(1),
            ..Adoption::default()
        }));

        let line = outcome(&round, Some("c1 c2".into()));

        let line: serde_json::Value = serde_json::from_str(&line).unwrap();
        let adopted = &line["adopted"][0];
        assert_eq!(
            adopted["where"],
            "onto the branch try, not into the workspace"
        );
        assert_eq!(adopted["reply"], "First try.");
        assert_eq!(line["undone"], json!(["c1"]));
    }
}
