//! The recorded sessions to pick from.

use std::sync::Arc;

use dsh_evidence::session::{self, Filter};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Panel;
use crate::frame::{Result, blocking};

const MAX_LISTED_SESSIONS: usize = 100;

#[derive(Deserialize, TS)]
pub(super) struct SessionSearch {
    text: String,
    subagents: bool,
    /// Those that dshx started, as for a trial or a connection test.
    #[serde(default)]
    runs: bool,
}

#[derive(Serialize, TS)]
pub(super) struct FoundSessions {
    /// Newest first.
    sessions: Vec<FoundSession>,
    /// Older ones match too.
    more: bool,
}

#[derive(Serialize, TS)]
struct FoundSession {
    id: String,
    title: String,
    route: Option<String>,
    folder: Option<String>,
    created_ms: u64,
}

impl Panel {
    pub(super) async fn sessions(self: Arc<Self>, search: SessionSearch) -> Result<FoundSessions> {
        let mut filter = Filter::default();
        filter.text = Some(search.text.trim().to_owned());
        filter.without_subagents = !search.subagents;
        filter.without_runs = !search.runs;
        filter.limit = Some(MAX_LISTED_SESSIONS + 1);
        let list = move || {
            let (home, redactor) = (self.host.home(), self.host.redactor());
            let titles = &mut self.titles.lock();
            Ok(session::list_again(home, &filter, &redactor, titles)?)
        };
        let listing = blocking(list).await?;
        let more = listing.sessions.len() > MAX_LISTED_SESSIONS;
        let listed = listing.sessions.into_iter().take(MAX_LISTED_SESSIONS);
        let sessions = listed.filter_map(|listed| {
            Some(FoundSession {
                // Without one, nothing has been said in it yet.
                title: listed.title?,
                id: listed.header.id,
                route: listed.route,
                folder: listed.header.cwd,
                created_ms: listed.header.created_ms,
            })
        });
        Ok(FoundSessions {
            sessions: sessions.collect(),
            more,
        })
    }
}
