//! The settings of a long-running process, which follow their file.

use std::collections::BTreeMap;
use std::sync::Arc;

use dsh_evidence::Home;
use dsh_evidence::settings::{Change, SettingsFile};
use dsh_words::Message;
use parking_lot::Mutex;

use super::Settings;

/// A JSON object of dotted key to text, which a `set:` arm lays over the file.
const OVERRIDES: &str = "DSHX_SET";

/// Settings that follow their file, and outlast a bad edit of it.
pub struct LiveSettings {
    file: SettingsFile<Settings>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    settings: Arc<Settings>,
    problem: Option<Message>,
    /// The bytes last read. Unlike a time stamp, they cannot hide a quick second edit.
    content: Option<Vec<u8>>,
}

impl LiveSettings {
    /// Reads the settings of `home`. If they are not valid, the defaults are in force.
    pub fn new(home: &Home) -> Self {
        let live = Self {
            file: Settings::file(home),
            state: Mutex::default(),
        };
        live.reload();
        live
    }

    /// The last settings that were valid.
    pub fn current(&self) -> Arc<Settings> {
        self.state.lock().settings.clone()
    }

    /// Why the file is not in force, if it is not.
    pub fn problem(&self) -> Option<Message> {
        self.state.lock().problem.clone()
    }

    /// Whether the file has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.state.lock().content != std::fs::read(self.file.path()).ok()
    }

    /// Reads the file again.
    pub fn reload(&self) {
        let mut state = self.state.lock();
        state.content = std::fs::read(self.file.path()).ok();
        state.problem = match self.load() {
            Ok(settings) => {
                state.settings = Arc::new(settings);
                None
            }
            Err(error) => Some(error),
        };
    }

    fn load(&self) -> Result<Settings, Message> {
        let overrides: BTreeMap<String, String> = match std::env::var(OVERRIDES) {
            Ok(json) => serde_json::from_str(&json).map_err(Message::verbatim)?,
            Err(_) => BTreeMap::new(),
        };
        let changes = overrides
            .into_iter()
            .map(|(key, text)| (key, Change::Text(text)));
        let loaded = self.file.load_with(&changes.collect::<Vec<_>>());
        loaded.map_err(|error| error.message())
    }
}
