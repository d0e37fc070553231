//! What lets a later process continue a session: `$DSH_HOME/dshx/agent-sessions/ID/`.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use dsh_evidence::store::{create_private_dir, read_json, write_json};
use dsh_evidence::text;
use serde::{Deserialize, Serialize};

use super::home::PrivateHome;

const VERSION: u32 = 1;
const RECORD: &str = "session.json";
const FILES: &str = "files";
/// After this, the agent's own files are removed, and the session can only be retold.
const FILES_LAST: Duration = Duration::from_secs(30 * 24 * 3600);
const LONGEST_TEXT: usize = 32 << 10;

/// A session's earlier turns.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Past {
    version: u32,
    /// The name that the agent gave itself.
    pub agent: String,
    /// The agent's own id of the session.
    pub id: String,
    pub turns: Vec<Turn>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Turn {
    prompt: String,
    reply: String,
}

impl Past {
    pub fn add(&mut self, prompt: &str, reply: &str) {
        self.turns.push(Turn {
            prompt: text::unmasked_ends(prompt, LONGEST_TEXT),
            reply: text::unmasked_ends(reply, LONGEST_TEXT),
        });
    }

    /// The earlier turns, for an agent that cannot load its session. As JSON, no text can end them.
    pub fn retold(&self) -> String {
        let turns = serde_json::json!(self.turns);
        format!(
            "This continues earlier work, whose changes are in the files. These were the requests \
             and the replies:\n{turns}\n\nThe new request:"
        )
    }
}

pub(super) struct Memory(PathBuf);

impl Memory {
    pub fn of(dsh_home: &Path, id: &str) -> Self {
        Self(dsh_home.join("dshx").join("agent-sessions").join(id))
    }

    pub fn load(&self) -> io::Result<Past> {
        read_json(&self.0.join(RECORD), VERSION).map_err(io::Error::other)
    }

    pub fn files(&self) -> PathBuf {
        self.0.join(FILES)
    }

    pub fn save(&self, mut past: Past, home: Option<&PrivateHome>) -> io::Result<()> {
        create_private_dir(&self.0)?;
        if let Some(home) = home {
            let new = tempfile::tempdir_in(&self.0)?;
            home.keep(new.path())?;
            fs::remove_dir_all(self.files()).ok();
            fs::rename(new.keep(), self.files())?;
        }
        past.version = VERSION;
        write_json(&self.0.join(RECORD), &past).map_err(io::Error::other)?;
        self.remove_old_files();
        Ok(())
    }

    fn remove_old_files(&self) {
        let sessions = self.0.parent().and_then(|folder| fs::read_dir(folder).ok());
        for session in sessions.into_iter().flatten().flatten() {
            let files = session.path().join(FILES);
            let saved = fs::metadata(&files).and_then(|it| it.modified());
            if saved.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > FILES_LAST)) {
                fs::remove_dir_all(files).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_of_version_1_opens() {
        const FROZEN: &str = r#"{"version":1,"agent":"OpenCode","id":"ses_1","turns":[{"prompt":"Fix it","reply":"Done"}]}"#;
        let home = tempfile::tempdir().unwrap();
        let memory = Memory::of(home.path(), "one");
        fs::create_dir_all(&memory.0).unwrap();
        fs::write(memory.0.join(RECORD), FROZEN).unwrap();

        let past = memory.load().unwrap();

        assert_eq!((&*past.agent, &*past.id), ("OpenCode", "ses_1"));
        assert!(
            past.retold()
                .contains(r#"[{"prompt":"Fix it","reply":"Done"}]"#)
        );
    }
}
