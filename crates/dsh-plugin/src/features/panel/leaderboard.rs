//! How each agent has done over the stored rounds and trials.

use std::path::PathBuf;
use std::sync::Arc;

use dsh_compare::leaderboard::{Leaderboard, Query};
use dsh_evidence::event::now_ms;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Panel;
use crate::frame::{Result, blocking};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Deserialize, TS)]
pub(super) struct LeaderboardScope {
    /// Any folder of the project; `None` for all projects.
    folder: Option<PathBuf>,
    days: Option<u32>,
}

#[derive(Serialize, TS)]
pub(super) struct ShownLeaderboard {
    board: Leaderboard,
    /// The root of the project that it is about.
    project: Option<PathBuf>,
    /// Those that have records.
    projects: Vec<String>,
    /// How to read it.
    hint: String,
    /// Says that the data are too thin, if they are.
    caution: Option<String>,
}

impl Panel {
    pub(super) async fn leaderboard(
        self: Arc<Self>,
        scope: LeaderboardScope,
    ) -> Result<ShownLeaderboard> {
        blocking(move || {
            let (archive, language) = (self.archive(), self.host.language());
            let project = scope.folder.and_then(|folder| {
                let folder = dunce::canonicalize(&folder).unwrap_or(folder);
                let store = self.host.store().near(&folder);
                store.project_nearby().map(PathBuf::from)
            });
            // A blind round's passes would tell which model is which.
            let records = archive.summaries(project.as_deref(), usize::MAX)?.records;
            let blind = records.into_iter().filter(|it| self.may_be_blind(it));
            let board = archive.leaderboard(&Query {
                project: project.clone(),
                since_ms: scope
                    .days
                    .map(|days| now_ms().saturating_sub(u64::from(days) * DAY_MS)),
                left_out: blind.map(|it| it.header.id).collect(),
            })?;
            Ok(ShownLeaderboard {
                project,
                projects: archive.store().projects()?,
                hint: language.leaderboard_hint(),
                caution: board.is_thin.then(|| language.leaderboard_thin()),
                board,
            })
        })
        .await
    }
}
