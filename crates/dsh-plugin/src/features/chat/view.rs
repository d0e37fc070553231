//! What a page shows of a chat.

use std::sync::Arc;

use dsh_compare::Project;
use dsh_compare::chat::Setup;
use dsh_evidence::record::{Procedure, Round};
use dsh_report::web::{CandidateView, Ruling};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Comparison;
use super::live::{ChatQuestion, Live};
use crate::frame::{Language, Push, Result};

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

/// HEAD may have moved, which decides for every round whether it can be undone.
#[derive(Serialize, TS)]
pub(super) struct ChatDecided;

impl Push for ChatDecided {
    const TOPIC: &'static str = "chat.decided";
}

#[derive(Serialize, TS)]
pub(super) struct ChatState {
    setup: Setup,
    /// What applies where `setup` says nothing.
    defaults: Procedure,
    /// Why `dshx.toml` cannot be used.
    project_problem: Option<String>,
    /// Why the protected patterns of `setup` cannot be used.
    pattern_problem: Option<String>,
    /// The messages that have cards, or were refused.
    messages: Vec<String>,
    /// The message whose finished round waits for a decision.
    gate: Option<String>,
    /// A message is being compared.
    is_running: bool,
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
    /// Its adoption can still be taken back.
    can_undo: bool,
    /// One for each candidate.
    candidates: Vec<CandidateView>,
    /// `None` while it runs.
    ruling: Option<Ruling>,
}

impl TurnView {
    /// The view of a saved round.
    pub fn of(mut round: Option<Round>, blind: bool, language: Language) -> Self {
        if let Some(round) = &mut round {
            round.word_for_page(language);
        }
        let candidates = |round: &Round| {
            let runs = round.candidates.iter();
            runs.map(|run| CandidateView::of(run, round)).collect()
        };
        Self {
            candidates: round.as_ref().map(candidates).unwrap_or_default(),
            ruling: round.as_ref().and_then(|round| Ruling::of(round, language)),
            round,
            revision: None,
            blind,
            question: None,
            can_undo: false,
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
        let language = self.host.language();
        self.with_chat(&session, move |chat| {
            // If the repository was moved here, the rounds of its earlier chats follow.
            chat.archive().recover();
            let project = Project::load(&folder);
            let project_problem = project
                .as_ref()
                .err()
                .map(|it| it.message().on_page(language));
            let project = project.unwrap_or_default();
            let setup = chat.setup()?;
            let refusal = setup.validate().err();
            Ok(ChatState {
                setup,
                pattern_problem: refusal.map(|it| it.message().on_page(language)),
                defaults: settings.compare.procedure(&project, &Default::default())?,
                project_problem,
                messages: chat.messages()?,
                // While it runs the composer stays, since it has the Stop button.
                gate: if is_live { None } else { chat.gate()? },
                is_running: is_live,
            })
        })
        .await
    }

    pub(super) async fn turn(self: Arc<Self>, turn: TurnRef) -> Result<TurnView> {
        if let Some(live) = self.live_turn(&turn) {
            return Ok(live.view(self.host.language()));
        }
        let language = self.host.language();
        self.with_chat(&turn.session, move |chat| {
            let (round, blind) = chat.round(&turn.message)?.unzip();
            Ok(TurnView {
                can_undo: round.as_ref().is_some_and(|it| chat.archive().can_undo(it)),
                ..TurnView::of(round.map(without_diffs), blind == Some(true), language)
            })
        })
        .await
    }
}
