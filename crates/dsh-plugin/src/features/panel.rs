//! The Compare panel: stored rounds and trials, recorded sessions, their reports, and new trials.

mod progress;
mod reports;
mod trials;

use std::sync::Arc;

use dsh_compare::Archive;
use dsh_evidence::record::Header;
use dsh_evidence::session::{self, Filter};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::progress::{LiveTrial, TrialChanged};
use crate::frame::{Api, Feature, Host, Result, blocking};

const MAX_LISTED_SESSIONS: usize = 100;

pub(super) struct Panel {
    host: Host,
    /// The last trial started here. One at a time, as two would blur each other's times.
    trial: Mutex<Option<Arc<LiveTrial>>>,
}

#[derive(Serialize, TS)]
struct PanelHistory {
    /// Newest first.
    records: Vec<Header>,
    unreadable: Vec<String>,
}

#[derive(Deserialize, TS)]
struct SessionSearch {
    text: String,
    subagents: bool,
}

#[derive(Serialize, TS)]
struct FoundSessions {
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

impl Feature for Panel {
    fn api(api: &mut Api<Self>) {
        api.call("panel.history", Self::history);
        api.call("panel.sessions", Self::sessions);
        api.call("panel.report", Self::report);
        api.download("panel.export", Self::export);
        api.call("panel.project", Self::project);
        api.call("panel.start", Self::start);
        api.call("panel.resume", Self::resume);
        api.call("panel.progress", Self::progress);
        api.call("panel.cancel", Self::cancel);
        api.call("panel.dismiss", Self::dismiss);
        api.push::<TrialChanged>();
    }
}

impl Panel {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            trial: Mutex::default(),
        }
    }

    fn archive(&self) -> Archive {
        Archive::new(self.host.home())
    }

    async fn history(self: Arc<Self>, (): ()) -> Result<PanelHistory> {
        let listing = blocking(move || Ok(self.archive().list()?)).await?;
        Ok(PanelHistory {
            records: listing.records,
            unreadable: listing.unreadable,
        })
    }

    async fn sessions(self: Arc<Self>, search: SessionSearch) -> Result<FoundSessions> {
        let mut filter = Filter::default();
        filter.text = Some(search.text.trim().to_owned());
        filter.without_subagents = !search.subagents;
        filter.limit = Some(MAX_LISTED_SESSIONS + 1);
        let list = move || {
            Ok(session::list_masked(
                self.host.home(),
                &filter,
                &self.host.redactor(),
            )?)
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
