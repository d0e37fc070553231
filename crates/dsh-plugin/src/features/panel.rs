//! The Compare panel: stored rounds and trials, recorded sessions, their reports, mining,
//! trials and the leaderboard.

mod again;
mod estimate;
mod fields;
mod form;
mod grid;
mod history;
mod leaderboard;
mod mining;
mod progress;
mod reports;
mod sessions;
mod trials;

use std::sync::Arc;

use dsh_compare::Archive;
use dsh_evidence::session::Titles;
use parking_lot::Mutex;

use self::mining::{LiveMining, MiningChanged};
use self::progress::{LiveTrial, TrialChanged};
use crate::frame::{Api, Feature, Host};

pub(super) struct Panel {
    host: Host,
    /// The last trial started here. One at a time, as two would blur each other's times.
    trial: Mutex<Option<Arc<LiveTrial>>>,
    mining: Mutex<Option<Arc<LiveMining>>>,
    titles: Mutex<Titles>,
}

impl Feature for Panel {
    fn api(api: &mut Api<Self>) {
        api.call("panel.history", Self::history);
        api.call("panel.delete", Self::delete);
        api.call("panel.again", Self::again);
        api.call("panel.leaderboard", Self::leaderboard);
        api.call("panel.sessions", Self::sessions);
        api.call("panel.report", Self::report);
        api.download("panel.export", Self::export);

        api.call("panel.project", Self::project);
        api.call("panel.estimate", Self::estimate);
        api.call("panel.start", Self::start);
        api.call("panel.resume", Self::resume);
        api.call("panel.progress", Self::progress);
        api.call("panel.cancel", Self::cancel);
        api.call("panel.dismiss", Self::dismiss);
        api.call("panel.trial", Self::stored_trial);
        api.call("panel.run", Self::run);
        api.push::<TrialChanged>();

        api.call("panel.mine", Self::mine);
        api.call("panel.mining", Self::mining_progress);
        api.call("panel.stop_mining", Self::stop_mining);
        api.call("panel.dismiss_mining", Self::dismiss_mining);
        api.push::<MiningChanged>();
    }
}

impl Panel {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            trial: Mutex::default(),
            mining: Mutex::default(),
            titles: Mutex::default(),
        }
    }

    fn archive(&self) -> Archive {
        Archive::new(self.host.home())
    }
}
