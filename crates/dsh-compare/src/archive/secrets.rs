//! The secrets of past runs. None is stored, so they are read again from where they came.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use dsh_agent::{AgentFactory, AgentSettings, Environment, LocalAgents};
use dsh_evidence::Home;
use dsh_evidence::record::{Kind, Round, Run};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Entry;
use serde::Deserialize;

use super::Archive;
use super::retention::runs_of;
use crate::error::{Result, in_a_line};
use crate::runner::with_secrets_of;

/// What rounds and trials both say of their copied files.
#[derive(Deserialize)]
struct Copies {
    copied: Vec<String>,
}

impl Archive {
    /// Adds the secrets of the files that any stored round or trial copied, which a candidate's
    /// session may quote. Warns if one that `sessions` were given is no longer as it was.
    pub fn with_copied_secrets(
        &self,
        redactor: Redactor,
        sessions: &[&str],
    ) -> Result<(Redactor, Option<String>)> {
        let (mut files, mut changed) = (BTreeSet::new(), BTreeSet::new());
        for entry in self.store.entries()? {
            let Ok(Copies { copied }) = entry.load() else {
                continue;
            };
            let stale = changed_since(&entry, &copied);
            if !stale.is_empty() && has_run_any(&entry, sessions) {
                changed.extend(stale);
            }
            files.extend(copied);
        }
        Ok((
            with_secrets_of(redactor, &Vec::from_iter(files)),
            warning(&Vec::from_iter(changed)),
        ))
    }
}

/// Masks what can still be known of a past run's secrets: the user's keys, and the copied files.
pub(super) fn of_run(home: &Home, entry: &Entry, copied: &[String]) -> (Redactor, Option<String>) {
    let mut environment = Environment::current();
    environment.set("DSH_HOME", home.path());
    let keys = LocalAgents::new(AgentSettings::default(), environment).secrets();
    let redactor = Redactor::exact()
        .with_env(std::env::vars_os())
        .with_values(keys);
    (
        with_secrets_of(redactor, copied),
        warning(&changed_since(entry, copied)),
    )
}

fn changed_since(entry: &Entry, copied: &[String]) -> Vec<String> {
    let began = UNIX_EPOCH + Duration::from_millis(entry.created_ms() + 1);
    let is_as_it_was = |path: &String| {
        let modified = fs::metadata(path).and_then(|file| file.modified());
        modified.is_ok_and(|time| time < began)
    };
    let changed = copied.iter().filter(|path| !is_as_it_was(path));
    changed.cloned().collect()
}

fn has_run_any(entry: &Entry, sessions: &[&str]) -> bool {
    let logged = |run: &Run| {
        run.session_ids
            .iter()
            .any(|id| sessions.contains(&id.as_str()))
    };
    match entry.kind() {
        // As saved: reading logs is no occasion to finish a killed adoption.
        Kind::Round => entry
            .load::<Round>()
            .is_ok_and(|round| round.candidates.iter().any(logged)),
        _ => runs_of(entry).is_ok_and(|(_, runs)| runs.iter().any(logged)),
    }
}

fn warning(changed: &[String]) -> Option<String> {
    (!changed.is_empty()).then(|| {
        format!(
            "these copied files have changed or gone since the run, so their old secrets may show: {}",
            in_a_line(changed)
        )
    })
}
