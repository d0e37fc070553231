//! Finding the chat that a branch came from, where DSH does not record it.

use std::fs;

use dsh_consult::state::StateFile;

use super::{Chat, Stored, VERSION};
use crate::error::Result;

impl Chat {
    /// The same as [`Chat::inherit`], from the stored chat that knows the most of these messages.
    pub fn inherit_by_messages(&self, messages: &[String]) -> Result<()> {
        let folder = self.home.state().join("chats");
        let known = |entry: fs::DirEntry| {
            let id = entry
                .file_name()
                .to_str()?
                .strip_suffix(".json")?
                .to_owned();
            let stored = StateFile::<Stored>::new(&folder, &id, VERSION)
                .read()
                .ok()?;
            let shared = || {
                stored
                    .turns
                    .iter()
                    .filter(|turn| messages.contains(&turn.message))
            };
            // Of a chat and its earlier branches, the one that ran the rounds.
            let own = shared().filter(|turn| !turn.inherited).count();
            (shared().count() > 0).then(|| (shared().count(), own, id))
        };
        let chats = fs::read_dir(&folder).into_iter().flatten().flatten();
        match chats.filter_map(known).max() {
            Some((_, _, original)) => self.inherit(&original),
            None => Ok(()),
        }
    }
}
