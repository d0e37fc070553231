//! Further work on a round that has ended: a follow-up, another check, another try.
//!
//! It is no turn of the chat, so it goes on after the call that starts it has been answered.

use std::sync::Arc;

use dsh_compare::chat::{Chat, Setup};
use dsh_compare::{Engine, FollowUp, LiveRound, Reopen};
use dsh_words::ChatFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Comparison;
use super::live::Live;
use super::view::TurnRef;
use crate::features::refusal::{StartRefusal, Waiver};
use crate::frame::{Error, Result};

#[derive(Deserialize, TS)]
pub(super) struct TakeUpTurn {
    turn: TurnRef,
    work: FurtherWork,
    waivers: Vec<Waiver>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum FurtherWork {
    FollowUp {
        /// Candidates, or turns such as `a@2`.
        labels: Vec<String>,
        prompt: String,
        /// The model that takes their work over.
        route: Option<String>,
    },
    Recheck {
        check: String,
        protect: Vec<String>,
        /// The chat's later rounds use them too.
        is_kept: bool,
    },
    Resume,
}

#[derive(Deserialize, TS)]
pub(super) struct OpenCandidate {
    turn: TurnRef,
    label: String,
}

#[derive(Serialize, TS)]
pub(super) struct CandidateFolder {
    path: String,
    notes: Vec<String>,
}

impl Comparison {
    /// Answers once the work has begun, or with a refusal that the user can overrule.
    pub(super) async fn take_up(
        self: Arc<Self>,
        TakeUpTurn {
            turn,
            work,
            waivers,
        }: TakeUpTurn,
    ) -> Result<Option<StartRefusal>> {
        let message = turn.message.clone();
        let stored = self.with_chat(&turn.session, move |chat| {
            let round = chat.round(&message)?;
            Ok((round.ok_or_else(|| Error::new(ChatFact::NoRound))?, chat))
        });
        let ((round, blind), chat) = stored.await?;
        // In a branch of a chat, the candidates' sessions are still children of the original.
        let parent = round.session_id.as_deref().unwrap_or(&turn.session);
        let engine = self.engine(parent, &chat, &turn.message)?;

        let live = Arc::new(Live::beside_chat(&turn.message, self.host.closing()));
        let mut request = Reopen::new(&round.header.id);
        request.cancel = live.cancel.clone();
        for waiver in waivers {
            match waiver {
                Waiver::Sandbox => request.overrides.sandbox.off = true,
                Waiver::RunnableCheck => request.overrides.force = true,
            }
        }
        live.show(round, blind);
        let registration = self.register(&turn.session, &live);
        let registration = registration.ok_or_else(|| Error::new(ChatFact::Busy))?;
        let round = match begin(&engine, &chat, request, work).await {
            Ok(round) => round,
            Err(error) => {
                let refusal = StartRefusal::of(&error, self.host.language());
                return Ok(Some(refusal.ok_or(error)?));
            }
        };
        self.host.clone().spawn(async move {
            if let Err(error) = self.follow(&turn.session, &chat, &live, round).await {
                self.failures.lock().insert(turn.message, error);
            }
            drop(registration);
        });
        Ok(None)
    }

    pub(super) async fn open(
        self: Arc<Self>,
        OpenCandidate { turn, label }: OpenCandidate,
    ) -> Result<CandidateFolder> {
        let id = self.with_round(&turn, |_, id| Ok(id.to_owned())).await?;
        let engine = self.host.app().local_engine(&self.host.settings(), None);
        let opened = engine
            .open_candidate(&id, &label, &self.host.closing())
            .await?;
        self.announce_change(&turn.session, Some(&turn.message));
        let language = self.host.language();
        Ok(CandidateFolder {
            path: opened.path.display().to_string(),
            notes: opened.notes.iter().map(|it| it.on_page(language)).collect(),
        })
    }
}

async fn begin(
    engine: &Engine,
    chat: &Chat,
    mut request: Reopen,
    work: FurtherWork,
) -> std::result::Result<LiveRound, dsh_compare::Error> {
    match work {
        FurtherWork::FollowUp {
            labels,
            prompt,
            route,
        } => {
            let mut follow_up = FollowUp::new(labels, prompt);
            follow_up.agent = route.as_deref().map(Setup::agent_of).transpose()?;
            engine.revise(request, follow_up).await
        }
        FurtherWork::Recheck {
            check,
            protect,
            is_kept,
        } => {
            request.overrides.project.check = Some(check.clone());
            request.overrides.project.protect = Some(protect.clone());
            let mut setup = chat.setup()?;
            (setup.check, setup.protect) = (Some(check), Some(protect));
            let round = engine.recheck(request).await?;
            if is_kept {
                chat.set_setup(setup)?;
            }
            Ok(round)
        }
        FurtherWork::Resume => engine.resume(request).await,
    }
}
