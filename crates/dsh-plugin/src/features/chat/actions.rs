//! What the buttons do.

use std::sync::Arc;

use dsh_compare::chat::Setup;
use dsh_compare::{AdoptOptions, AdoptTarget, Archive};
use dsh_words::ChatFact;
use serde::Deserialize;
use ts_rs::TS;

use super::Comparison;
use super::live::ChatAnswer;
use super::view::{ChatDecided, ChatRef, ChatState, TurnRef};
use crate::frame::{Error, Result};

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
    Adopt(ChatAdoption),
    Discard,
    Undo,
}

#[derive(Deserialize, TS)]
struct ChatAdoption {
    /// A candidate, or a turn such as `a@2`.
    label: String,
    #[serde(default)]
    target: ChatTarget,
    message: Option<String>,
    /// Empty for all.
    #[serde(default)]
    paths: Vec<String>,
    /// The user has been told that it holds a secret.
    #[serde(default)]
    allow_secrets: bool,
}

#[derive(Default, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ChatTarget {
    #[default]
    Head,
    Branch {
        name: String,
    },
    Uncommitted,
}

impl ChatAdoption {
    fn carry_out(self, archive: &Archive, id: &str) -> Result<()> {
        let mut options = AdoptOptions::default();
        options.target = match self.target {
            ChatTarget::Head => AdoptTarget::Head,
            ChatTarget::Branch { name } => AdoptTarget::Branch(name),
            ChatTarget::Uncommitted => AdoptTarget::Uncommitted,
        };
        options.message = self.message;
        options.paths = self.paths;
        options.allow_secrets = self.allow_secrets;
        archive.adopt_with(id, &self.label, &options)?;
        Ok(())
    }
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
                ChatDecision::Adopt(adoption) => adoption.carry_out(archive, id)?,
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

    pub(super) async fn with_round<T: Send + 'static>(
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
