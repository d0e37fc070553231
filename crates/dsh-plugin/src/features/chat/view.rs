//! What a page shows of a chat.

use std::sync::Arc;

use dsh_compare::Project;
use dsh_compare::chat::Setup;
use dsh_evidence::record::{CheckVerdict, Exposure, Place, Procedure, Round, Run};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Comparison;
use super::live::{ChatQuestion, Live};
use crate::frame::{Push, Result};

#[derive(Deserialize, TS)]
pub(super) struct ChatRef {
    pub session: String,
}

/// A message of a chat, and so its round.
#[derive(Clone, Deserialize, TS)]
pub(super) struct TurnRef {
    pub session: String,
    pub message: String,
}

#[derive(Serialize, TS)]
pub(super) struct ChatChanged {
    pub session: String,
    /// The message whose round changed, if one did.
    pub message: Option<String>,
}

impl Push for ChatChanged {
    const TOPIC: &'static str = "chat.changed";
}

#[derive(Serialize, TS)]
pub(super) struct ChatState {
    setup: Setup,
    /// What applies where `setup` says nothing.
    defaults: Procedure,
    /// Why `dshx.toml` cannot be used.
    project_problem: Option<String>,
    /// The messages that have cards, or were refused.
    messages: Vec<String>,
    /// The message whose finished round waits for a decision.
    gate: Option<String>,
}

#[derive(Serialize, TS)]
pub(super) struct TurnView {
    /// `None` if the message was refused.
    pub round: Option<Round>,
    /// The last progress that `round` includes; `None` once it is saved.
    pub revision: Option<u64>,
    /// The models are hidden.
    pub blind: bool,
    pub question: Option<ChatQuestion>,
    /// One for each candidate.
    verdicts: Vec<CheckVerdict>,
    /// One for each candidate.
    places: Vec<Option<Place>>,
    /// Each with the labels of the candidates that had it.
    exposures: Vec<(Exposure, Vec<String>)>,
}

impl TurnView {
    /// The view of a saved round.
    pub fn of(round: Option<Round>, blind: bool) -> Self {
        let none = Round::default();
        let shown = round.as_ref().unwrap_or(&none);
        let owned = |(exposure, labels): (_, Vec<&str>)| {
            (exposure, labels.into_iter().map(Into::into).collect())
        };
        Self {
            verdicts: shown.candidates.iter().map(Run::verdict).collect(),
            places: shown
                .candidates
                .iter()
                .map(|run| shown.place(run))
                .collect(),
            exposures: shown.exposures().into_iter().map(owned).collect(),
            round,
            revision: None,
            blind,
            question: None,
        }
    }
}

/// Pages ask for a diff file by file.
pub(super) fn without_diffs(mut round: Round) -> Round {
    round
        .candidates
        .iter_mut()
        .for_each(|run| run.changes.diff.clear());
    round
}

impl Comparison {
    pub(super) fn live_turn(&self, turn: &TurnRef) -> Option<Arc<Live>> {
        self.live
            .lock()
            .get(&turn.session)
            .filter(|live| live.message == turn.message)
            .cloned()
    }

    pub(super) async fn state(self: Arc<Self>, ChatRef { session }: ChatRef) -> Result<ChatState> {
        let folder = self.host.session(&session).await?.cwd.clone();
        let (settings, is_live) = (
            self.host.settings(),
            self.live.lock().contains_key(&session),
        );
        self.with_chat(&session, move |chat| {
            // If the repository was moved here, the rounds of its earlier chats follow.
            chat.archive().recover();
            let project = Project::load(&folder);
            let project_problem = project.as_ref().err().map(ToString::to_string);
            let project = project.unwrap_or_default();
            Ok(ChatState {
                setup: chat.setup()?,
                defaults: settings.compare.procedure(&project, &Default::default())?,
                project_problem,
                messages: chat.messages()?,
                // While it runs the composer stays, since it has the Stop button.
                gate: if is_live { None } else { chat.gate()? },
            })
        })
        .await
    }

    pub(super) async fn turn(self: Arc<Self>, turn: TurnRef) -> Result<TurnView> {
        if let Some(live) = self.live_turn(&turn) {
            return Ok(live.view());
        }
        let (round, blind) = self
            .with_chat(&turn.session, move |chat| Ok(chat.round(&turn.message)?))
            .await?
            .unzip();
        Ok(TurnView::of(round.map(without_diffs), blind == Some(true)))
    }
}
