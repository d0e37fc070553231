//! What a page shows of a chat.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use dsh_compare::chat::{Chat, Setup};
use dsh_compare::{Project, can_resume, could_not_work};
use dsh_evidence::record::{CrossCheck, Procedure, Round, Run};
use dsh_report::web::{CandidateView, CrossGrid, Ruling, TurnView, turn_remarks};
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
    /// The message whose round waits for a decision, or is being worked on further.
    gate: Option<String>,
    /// Changes with that round, also when a terminal or an editor changes it.
    gate_version: Option<String>,
    /// A message is being compared.
    is_running: bool,
}

#[derive(Serialize, TS)]
pub(super) struct BoardView {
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
    candidates: Vec<CardView>,
    cross: Option<CrossGrid>,
    can_resume: bool,
    /// Why the last further work on it broke off.
    failure: Option<String>,
    /// `None` while it runs.
    ruling: Option<Ruling>,
}

/// What a candidate's card shows besides its record.
#[derive(Serialize, TS)]
pub(super) struct CardView {
    #[serde(flatten)]
    view: CandidateView,
    /// Empty unless it has several.
    turns: Vec<TurnView>,
    remarks: Vec<String>,
    could_not_work: bool,
}

impl CardView {
    pub fn of(run: &Run, round: &Round, language: Language) -> Self {
        Self {
            view: CandidateView::of(run, round),
            turns: TurnView::all(run, language),
            remarks: turn_remarks(run)
                .iter()
                .map(|it| it.on_page(language))
                .collect(),
            could_not_work: could_not_work(run),
        }
    }
}

impl BoardView {
    /// The view of a saved round.
    pub fn of(mut round: Option<Round>, blind: bool, language: Language) -> Self {
        if let Some(round) = &mut round {
            round.word_for_page(language);
        }
        let candidates = |round: &Round| {
            let runs = round.candidates.iter();
            runs.map(|run| CardView::of(run, round, language)).collect()
        };
        Self {
            candidates: round.as_ref().map(candidates).unwrap_or_default(),
            ruling: round.as_ref().and_then(|round| Ruling::of(round, language)),
            cross: round.as_ref().and_then(|round| cross_grid(round, language)),
            can_resume: round.as_ref().is_some_and(can_resume),
            failure: None,
            round,
            revision: None,
            blind,
            question: None,
            can_undo: false,
        }
    }
}

/// With the labels in capitals, as on the cards.
fn cross_grid(round: &Round, language: Language) -> Option<CrossGrid> {
    let mut round = Some(round)
        .filter(|it| !it.cross_checks.is_empty())?
        .clone();
    for run in &mut round.candidates {
        run.label.make_ascii_uppercase();
    }
    for cell in &mut round.cross_checks {
        cell.tests_of.make_ascii_uppercase();
        if cell.on != CrossCheck::BASE {
            cell.on.make_ascii_uppercase();
        }
    }
    CrossGrid::of(&round, language)
}

fn version_of(chat: &Chat, message: &str) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    hasher.write(&serde_json::to_vec(&chat.round(message)?)?);
    Ok(hasher.finish().to_string())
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
        let settings = self.host.settings();
        let live = self.live.lock().get(&session).cloned();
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
            let gate = match &live {
                // The composer stays, since it has the Stop button.
                Some(live) => (!live.is_turn).then(|| live.message.clone()),
                None => chat.gate()?,
            };
            let version = |message: &str| match live {
                Some(_) => Ok(String::new()),
                None => version_of(&chat, message),
            };
            let gate_version = gate.as_deref().map(version).transpose()?;
            let setup = chat.setup()?;
            let refusal = setup.validate().err();
            Ok(ChatState {
                setup,
                pattern_problem: refusal.map(|it| it.message().on_page(language)),
                defaults: settings.compare.procedure(&project, &Default::default())?,
                project_problem,
                messages: chat.messages()?,
                gate,
                gate_version,
                is_running: live.is_some(),
            })
        })
        .await
    }

    pub(super) async fn turn(self: Arc<Self>, turn: TurnRef) -> Result<BoardView> {
        let language = self.host.language();
        let live = self.live_turn(&turn).map(|live| live.view(language));
        let failure = self.failures.lock().get(&turn.message).cloned();
        self.with_chat(&turn.session, move |chat| {
            let mut view = match live {
                Some(view) => view,
                None => {
                    let (round, blind) = chat.round(&turn.message)?.unzip();
                    BoardView::of(round.map(without_diffs), blind == Some(true), language)
                }
            };
            let round = view.round.as_ref();
            view.can_undo = round.is_some_and(|round| chat.archive().can_undo(round));
            view.failure = failure.map(|error| error.on_page(language));
            Ok(view)
        })
        .await
    }
}
