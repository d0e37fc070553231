//! The settings of a long-running process, which follow their file.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use dsh_evidence::Home;
use dsh_evidence::settings::{Change, SettingsFile};

use super::{Result, lock};
use crate::Settings;

/// A JSON object of dotted key to text, which a `set:` arm lays over the file.
const OVERRIDES: &str = "DSHX_SET";

pub(super) struct LiveSettings {
    file: SettingsFile<Settings>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    settings: Arc<Settings>,
    problem: Option<String>,
    /// The bytes last read. Unlike a time stamp, they cannot hide a quick second edit.
    content: Option<Vec<u8>>,
}

impl LiveSettings {
    pub fn new(home: &Home) -> Self {
        let live = Self {
            file: Settings::file(home),
            state: Mutex::default(),
        };
        live.reload();
        live
    }

    pub fn current(&self) -> Arc<Settings> {
        lock(&self.state).settings.clone()
    }

    pub fn problem(&self) -> Option<String> {
        lock(&self.state).problem.clone()
    }

    pub fn is_stale(&self) -> bool {
        lock(&self.state).content != std::fs::read(self.file.path()).ok()
    }

    pub fn reload(&self) {
        let mut state = lock(&self.state);
        state.content = std::fs::read(self.file.path()).ok();
        state.problem = match self.load() {
            Ok(settings) => {
                state.settings = Arc::new(settings);
                None
            }
            Err(error) => Some(error.to_string()),
        };
    }

    fn load(&self) -> Result<Settings> {
        let overrides: BTreeMap<String, String> = match std::env::var(OVERRIDES) {
            Ok(json) => serde_json::from_str(&json)?,
            Err(_) => BTreeMap::new(),
        };
        let changes = overrides
            .into_iter()
            .map(|(key, text)| (key, Change::Text(text)));
        Ok(self.file.load_with(&changes.collect::<Vec<_>>())?)
    }
}
