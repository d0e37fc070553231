//! One prompt, several candidates at once.

mod history;
mod live;
mod open;
mod plan;
mod rank;
mod recheck;
mod reopen;
mod revise;
mod start;
mod story;
mod turns;

use std::path::PathBuf;

use dsh_agent::{CancellationToken, LabelledSpec, Route, Spec};
use dsh_evidence::record::Procedure;

pub use live::{LiveRound, Stopper};
pub use open::OpenFolder;
pub use rank::has_winner;
pub(crate) use rank::{best_on_evidence, pick_to_adopt, rank};
pub use reopen::Reopen;
pub(crate) use reopen::require_exact;
pub use revise::{FollowUp, can_resume, could_not_work};
pub(crate) use start::validate_prompt;
pub(crate) use turns::pin_of;

/// What to do about uncommitted work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dirty {
    /// Refuse, and name the files.
    #[default]
    Refuse,
    /// Make it part of the base, but for likely secrets.
    Include,
    /// Start from the commit alone.
    Leave,
}

/// Which adopted rounds the candidates are told about.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum History {
    /// None.
    #[default]
    None,
    /// Those whose commit is part of the base.
    InBase,
    /// Those among these ids, oldest first.
    Rounds(Vec<String>),
}

/// A round to start.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RoundRequest {
    /// The user's folder: a repository's root or any folder in it.
    pub folder: PathBuf,
    /// What every candidate is asked.
    pub prompt: String,
    /// From 1 to 8 agents.
    pub candidates: Vec<LabelledSpec>,
    /// How each is prepared, bounded and checked.
    pub procedure: Procedure,
    /// The expert who ranks the candidates that tie on checks.
    pub judge: Option<Spec>,
    /// Break a tie by running the new tests of each on the others.
    pub cross_tests: bool,
    /// The route that the engine's factory was told to use, if any. It is kept for later turns.
    pub model: Option<Route>,
    /// The revision to start from, in place of HEAD.
    pub base: Option<String>,
    /// What to do about uncommitted work.
    pub dirty: Dirty,
    /// Give a folder without a commit a baseline commit.
    pub init: bool,
    /// Keep the worktrees afterwards.
    pub keep_trees: bool,
    /// The adopted rounds that the candidates are told about.
    pub history: History,
    /// The chat before the request, which the candidates are told too.
    pub chat: Option<String>,
    /// The DSH session that the round belongs to.
    pub session_id: Option<String>,
    /// Stops the round, also while it is starting.
    pub cancel: CancellationToken,
}

impl RoundRequest {
    /// A round from a clean HEAD, with a baseline commit if the folder needs one.
    pub fn new(
        folder: impl Into<PathBuf>,
        prompt: impl Into<String>,
        candidates: Vec<LabelledSpec>,
        procedure: Procedure,
    ) -> Self {
        Self {
            folder: folder.into(),
            prompt: prompt.into(),
            candidates,
            procedure,
            judge: None,
            cross_tests: true,
            model: None,
            base: None,
            dirty: Dirty::Refuse,
            init: true,
            keep_trees: false,
            history: History::None,
            chat: None,
            session_id: None,
            cancel: CancellationToken::new(),
        }
    }
}
