//! A round from the moment its message is sent until its record is saved, as pages see it.

use dsh_agent::CancellationToken;
use dsh_compare::Stopper;
use dsh_compare::chat::{ProjectCommands, Setup, hide_models};
use dsh_evidence::record::{Outcome, Phase, Round, Run};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use ts_rs::TS;

use super::view::{BoardView, CardView};
use crate::features::refusal::{StartRefusal, Waiver};
use crate::frame::{Language, Push};

/// What the user must settle before a round can start.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum ChatQuestion {
    Commands {
        commands: ProjectCommands,
    },
    Uncommitted {
        files: Vec<String>,
        total: usize,
    },
    Refused {
        refusal: StartRefusal,
    },
    /// `dshx.toml` or the chat's setup must be corrected.
    Invalid {
        problem: String,
    },
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum ChatAnswer {
    /// It carries the text that was shown, which may no longer be the file's.
    Allow {
        commands: ProjectCommands,
    },
    SkipCommands,
    IncludeUncommitted,
    FromLastCommit,
    Waive {
        waiver: Waiver,
    },
    /// The user has mended the cause meanwhile.
    Retry,
}

/// One candidate's change. Its timeline has only the spans from `from` on.
#[derive(Serialize, TS)]
pub(super) struct ChatProgress {
    message: String,
    /// One more than the last push, or the view, had.
    revision: u64,
    index: usize,
    from: usize,
    run: Run,
    view: CardView,
}

impl Push for ChatProgress {
    const TOPIC: &'static str = "chat.progress";
}

pub(super) struct Live {
    pub message: String,
    /// It runs as a turn of the chat, whose composer then has a Stop button.
    pub is_turn: bool,
    pub cancel: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    shown: Round,
    blind: bool,
    revision: u64,
    stopper: Option<Stopper>,
    /// The candidates that the user has stopped.
    stopped: Vec<String>,
    /// Those that had work to do when it began.
    working: Vec<String>,
    question: Option<(ChatQuestion, oneshot::Sender<ChatAnswer>)>,
}

impl Live {
    pub fn new(message: &str, cancel: CancellationToken) -> Self {
        Self {
            message: message.into(),
            is_turn: true,
            cancel,
            // A page may still hold the pushes of earlier work on this message.
            state: Mutex::new(State {
                revision: dsh_evidence::event::now_ms(),
                ..State::default()
            }),
        }
    }

    /// For further work on a message's round.
    pub fn beside_chat(message: &str, cancel: CancellationToken) -> Self {
        Self {
            is_turn: false,
            ..Self::new(message, cancel)
        }
    }

    /// Shows a waiting card for each route of the setup.
    pub fn prepare(&self, setup: &Setup) {
        let mut waiting = Round::default();
        for (label, route) in ('a'..='z').zip(&setup.routes) {
            waiting.candidates.push(Run {
                label: label.into(),
                agent: route.clone(),
                ..Run::default()
            });
        }
        self.show(waiting, setup.blind);
    }

    pub fn show(&self, round: Round, blind: bool) {
        let mut state = self.state.lock();
        state.blind = blind;
        state.shown = for_display(round, blind);
    }

    pub fn is_blind(&self) -> bool {
        self.state.lock().blind
    }

    pub fn view(&self, language: Language) -> BoardView {
        let state = self.state.lock();
        let mut view = BoardView::of(Some(state.shown.clone()), state.blind, language);
        view.revision = Some(state.revision);
        view.question = state.question.as_ref().map(|(asked, _)| asked.clone());
        view
    }

    pub fn ask(&self, question: ChatQuestion) -> oneshot::Receiver<ChatAnswer> {
        let (sender, receiver) = oneshot::channel();
        self.state.lock().question = Some((question, sender));
        receiver
    }

    pub fn answer(&self, answer: ChatAnswer) {
        if let Some((_, waiting)) = self.state.lock().question.take() {
            // The user may have pressed Stop at the same moment.
            let _ = waiting.send(answer);
        }
    }

    pub fn started(&self, round: Round, stopper: Stopper) {
        let mut state = self.state.lock();
        let working = round
            .candidates
            .iter()
            .filter(|run| run.phase != Phase::Done);
        state.working = working.map(|run| run.label.clone()).collect();
        state.shown = for_display(round, state.blind);
        state.stopper = Some(stopper);
    }

    /// Whether there was such a candidate to stop.
    pub fn stop(&self, label: &str) -> bool {
        let mut state = self.state.lock();
        state.stopped.push(label.into());
        state.stopper.as_ref().is_some_and(|it| it.stop(label))
    }

    pub fn stop_all(&self) {
        let mut state = self.state.lock();
        let labels = state.shown.candidates.iter().map(|run| run.label.clone());
        state.stopped = labels.collect();
        self.cancel.cancel();
    }

    /// The candidates of the ended round that were cut short though the user had not asked for it.
    pub fn interrupted(&self, round: &Round) -> Vec<String> {
        let state = self.state.lock();
        let is_cut = |run: &&Run| {
            let outcome = run.turns.last().and_then(|turn| turn.outcome);
            state.working.contains(&run.label)
                && (self.cancel.is_cancelled() || outcome == Some(Outcome::Cancelled))
        };
        let cut = round.candidates.iter().filter(is_cut);
        let labels = cut.map(|run| run.label.clone());
        labels.filter(|it| !state.stopped.contains(it)).collect()
    }

    /// Whether something has changed that no push of progress tells.
    pub fn differs_beyond_cards(&self, round: &Round) -> bool {
        let shown = &self.state.lock().shown;
        (&shown.adoption, shown.is_cross_testing) != (&round.adoption, round.is_cross_testing)
    }

    /// Takes the round's new state, and returns what pages need to catch up with its candidates.
    pub fn advance(&self, round: Round, language: Language) -> Vec<ChatProgress> {
        let mut state = self.state.lock();
        let round = for_display(round, state.blind);
        let State {
            shown, revision, ..
        } = &mut *state;
        let pairs = shown.candidates.iter().zip(&round.candidates).enumerate();
        let changed = pairs
            .filter(|(_, (old, new))| old != new)
            .map(|(index, (old, new))| {
                let from = old
                    .timeline
                    .iter()
                    .zip(&new.timeline)
                    .take_while(|(old, new)| old == new)
                    .count();
                let mut run = new.clone();
                run.timeline.drain(..from);
                run.word_for_page(language);
                *revision += 1;
                ChatProgress {
                    message: self.message.clone(),
                    revision: *revision,
                    index,
                    from,
                    view: CardView::of(&run, &round, language),
                    run,
                }
            });
        let progress = changed.collect();
        *shown = round;
        progress
    }
}

fn for_display(mut round: Round, blind: bool) -> Round {
    if blind {
        hide_models(&mut round);
    }
    super::view::without_diffs(round)
}
