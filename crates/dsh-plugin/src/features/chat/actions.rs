//! What the buttons do.

use std::sync::Arc;

use dsh_compare::chat::Setup;
use dsh_compare::{AdoptOptions, Archive};
use dsh_report::web::{DiffLine, diff_lines};
use dsh_words::ChatFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Comparison;
use super::live::ChatAnswer;
use super::view::{ChatDecided, ChatRef, ChatState, TurnRef};
use crate::frame::{Download, Error, Result};

const MAX_DIFF_BYTES: usize = 512 << 10;

#[derive(Deserialize, TS)]
pub(super) struct SetUpChat {
    session: String,
    setup: Setup,
}

#[derive(Deserialize, TS)]
pub(super) struct AnswerChat {
    session: String,
    answer: ChatAnswer,
}

#[derive(Deserialize, TS)]
pub(super) struct StopTurn {
    turn: TurnRef,
    /// One candidate, or else all.
    label: Option<String>,
}

#[derive(Deserialize, TS)]
pub(super) struct DecideTurn {
    turn: TurnRef,
    decision: ChatDecision,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ChatDecision {
    Adopt {
        label: String,
    },
    /// The user has been told that it holds a secret.
    AdoptWithSecrets {
        label: String,
    },
    Discard,
    Undo,
}

#[derive(Deserialize, TS)]
pub(super) struct CandidateFile {
    turn: TurnRef,
    label: String,
    path: String,
}

#[derive(Serialize, TS)]
pub(super) struct CandidateDiff {
    lines: Vec<DiffLine>,
    truncated: bool,
}

#[derive(Deserialize, TS)]
pub(super) struct ExportCandidate {
    turn: TurnRef,
    label: String,
    part: CandidatePart,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum CandidatePart {
    Patch,
    Tree,
    /// Read from the captured commit, never from the disk.
    File {
        path: String,
    },
}

impl Comparison {
    pub(super) async fn set_up(
        self: Arc<Self>,
        SetUpChat { session, setup }: SetUpChat,
    ) -> Result<ChatState> {
        self.with_chat(&session, |chat| Ok(chat.set_setup(setup)?))
            .await?;
        self.host.refresh(&session).await;
        self.announce_change(&session, None);
        self.state(ChatRef { session }).await
    }

    pub(super) async fn save_setup(self: Arc<Self>, chat: ChatRef) -> Result<ChatState> {
        self.with_chat(&chat.session, |chat| Ok(chat.save_to_project()?))
            .await?;
        self.announce_change(&chat.session, None);
        self.state(chat).await
    }

    pub(super) async fn answer(
        self: Arc<Self>,
        AnswerChat { session, answer }: AnswerChat,
    ) -> Result<()> {
        if let ChatAnswer::Allow { commands } = &answer {
            let commands = commands.clone();
            self.with_chat(&session, |chat| Ok(chat.confirm(commands)?))
                .await?;
        }
        if let Some(live) = self.live.lock().get(&session) {
            live.answer(answer);
            self.announce_change(&session, Some(&live.message));
        }
        Ok(())
    }

    /// A round that has ended meanwhile needs no stopping.
    pub(super) async fn stop(self: Arc<Self>, StopTurn { turn, label }: StopTurn) -> Result<()> {
        match (self.live_turn(&turn), label) {
            (Some(live), None) => live.stop_all(),
            (Some(live), Some(label)) if !live.stop(&label) => {
                return Err(Error::new(format!("no candidate `{label}` is running")));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) async fn decide(
        self: Arc<Self>,
        DecideTurn { turn, decision }: DecideTurn,
    ) -> Result<()> {
        let decided = self.with_round(&turn, |archive, id| {
            match decision {
                ChatDecision::Adopt { label } => drop(archive.adopt(id, &label)?),
                ChatDecision::AdoptWithSecrets { label } => {
                    let mut options = AdoptOptions::default();
                    options.allow_secrets = true;
                    archive.adopt_with(id, &label, &options)?;
                }
                ChatDecision::Discard => drop(archive.discard(id)?),
                ChatDecision::Undo => drop(archive.undo(id)?),
            }
            Ok(())
        });
        let decided = decided.await;
        // Also after a refusal, which may mean that the page was out of date.
        self.announce_change(&turn.session, Some(&turn.message));
        self.host.push(&ChatDecided);
        decided
    }

    pub(super) async fn diff(
        self: Arc<Self>,
        CandidateFile { turn, label, path }: CandidateFile,
    ) -> Result<CandidateDiff> {
        self.with_round(&turn, move |archive, id| {
            let (text, truncated) = archive
                .export(id, &label, None)?
                .diff(Some(&path), MAX_DIFF_BYTES)?;
            Ok(CandidateDiff {
                lines: diff_lines(&text),
                truncated,
            })
        })
        .await
    }

    pub(super) async fn export(
        self: Arc<Self>,
        ExportCandidate { turn, label, part }: ExportCandidate,
    ) -> Result<Download> {
        self.with_round(&turn, move |archive, id| {
            let export = archive.export(id, &label, None)?;
            let (name, mime) = match &part {
                CandidatePart::Patch => (format!("dshx-{id}-{label}.patch"), "text/x-diff"),
                CandidatePart::Tree => (format!("dshx-{id}-{label}.zip"), "application/zip"),
                CandidatePart::File { path } => (
                    path.rsplit('/').next().unwrap_or(path).into(),
                    "application/octet-stream",
                ),
            };
            Download::file(&name, mime, |file| {
                Ok(match &part {
                    CandidatePart::Patch => export.write_patch(file),
                    CandidatePart::Tree => export.write_zip(file),
                    CandidatePart::File { path } => export.write_file(path, file),
                }?)
            })
        })
        .await
    }

    async fn with_round<T: Send + 'static>(
        &self,
        turn: &TurnRef,
        work: impl FnOnce(&Archive, &str) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let message = turn.message.clone();
        self.with_chat(&turn.session, move |chat| {
            let id = chat
                .round_id(&message)?
                .ok_or_else(|| Error::new(ChatFact::NoRound))?;
            work(chat.archive(), &id)
        })
        .await
    }
}
