//! A round from the moment its message is sent until its record is saved, as pages see it.

use dsh_agent::CancellationToken;
use dsh_compare::Stopper;
use dsh_compare::chat::{ProjectCommands, hide_models};
use dsh_evidence::record::{Round, Run};
use dsh_report::web::CandidateView;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use ts_rs::TS;

use super::view::TurnView;
use crate::features::refusal::{StartRefusal, Waiver};
use crate::frame::{Language, Push};

/// What the user must settle before a round can start.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum ChatQuestion {
    Commands { commands: ProjectCommands },
    Uncommitted { files: Vec<String>, total: usize },
    Refused { refusal: StartRefusal },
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
    view: CandidateView,
}

impl Push for ChatProgress {
    const TOPIC: &'static str = "chat.progress";
}

pub(super) struct Live {
    pub message: String,
    pub blind: bool,
    pub cancel: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    shown: Round,
    revision: u64,
    stopper: Option<Stopper>,
    question: Option<(ChatQuestion, oneshot::Sender<ChatAnswer>)>,
}

impl Live {
    /// Has a waiting card for each route at once.
    pub fn new(message: &str, routes: &[String], blind: bool, cancel: CancellationToken) -> Self {
        let mut waiting = Round::default();
        for (label, route) in ('a'..='z').zip(routes) {
            waiting.candidates.push(Run {
                label: label.into(),
                agent: route.clone(),
                ..Run::default()
            });
        }
        let live = Self {
            message: message.into(),
            blind,
            cancel,
            state: Mutex::default(),
        };
        live.state.lock().shown = live.for_display(waiting);
        live
    }

    pub fn view(&self, language: Language) -> TurnView {
        let state = self.state.lock();
        let mut view = TurnView::of(Some(state.shown.clone()), self.blind, language);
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

    pub fn started(&self, stopper: Stopper) {
        self.state.lock().stopper = Some(stopper);
    }

    /// Whether there was such a candidate to stop.
    pub fn stop(&self, label: &str) -> bool {
        self.state
            .lock()
            .stopper
            .as_ref()
            .is_some_and(|stopper| stopper.stop(label))
    }

    /// Takes the round's new state, and returns what pages need to catch up with its candidates.
    pub fn advance(&self, round: Round, language: Language) -> Vec<ChatProgress> {
        let round = self.for_display(round);
        let mut state = self.state.lock();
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
                    view: CandidateView::of(&run, &round),
                    run,
                }
            });
        let progress = changed.collect();
        *shown = round;
        progress
    }

    fn for_display(&self, mut round: Round) -> Round {
        if self.blind {
            hide_models(&mut round);
        }
        super::view::without_diffs(round)
    }
}
