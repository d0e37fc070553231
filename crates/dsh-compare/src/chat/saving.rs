//! Making a chat's check and protected files the project's.

use std::fs;
use std::path::PathBuf;

use dsh_evidence::settings::{Change, SettingsError, SettingsFile};
use serde_json::json;

use super::Chat;
use crate::error::Result;
use crate::{Project, init};

impl Chat {
    /// Moves what the setup overrides into `dshx.toml`, whose other keys and comments stay.
    /// Returns the file.
    pub fn save_to_project(&self) -> Result<PathBuf> {
        let setup = self.setup()?;
        setup.validate()?;
        let path = Project::file(&self.folder).unwrap_or_else(|| self.folder.join(init::FILE_NAME));
        let before = Project::load(&self.folder)?;
        // Saving vouches for the user's own check, and for no other command in the file.
        let is_rest_confirmed = self.unconfirmed(&before)?.is_none();

        let check = setup.check.map(|check| ("check", json!(check.trim())));
        let protect = setup.protect.map(|it| ("protect", json!(patterns(&it))));
        let changes = check.into_iter().chain(protect);
        let changes: Vec<_> = changes
            .map(|(key, value)| (key.to_owned(), Change::Json(value)))
            .collect();
        let (mut text, after) = SettingsFile::<Project>::new(&path).text_with(&changes)?;
        if fs::read_to_string(&path).is_ok_and(|old| old.contains("\r\n")) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        init::replace(&path, &text).map_err(|cause| SettingsError::Io {
            path: path.clone(),
            cause,
        })?;

        self.file.update(|stored| {
            stored.setup.check = None;
            stored.setup.protect = None;
        })?;
        if is_rest_confirmed && let Some(commands) = self.unconfirmed(&after)? {
            self.confirm(commands)?;
        }
        Ok(path)
    }
}

/// The patterns among the lines of a form's field.
pub(super) fn patterns(lines: &[String]) -> Vec<&str> {
    let lines = lines.iter().map(|line| line.trim());
    lines.filter(|line| !line.is_empty()).collect()
}
