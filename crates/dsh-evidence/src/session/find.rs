//! Finding logs: by path, by id, and a session's subagents.

use std::fs;
use std::path::{Path, PathBuf};

use super::log::generation;
use super::{Log, Result, SessionError};
use crate::Home;

/// A session's folder lies this far below a DSH home: `sessions/PROJECT/SESSION`.
const DEPTH: usize = 3;
/// Where DSH's optional SQLite store lies, below `sessions`.
const DATABASE: &str = ".segments/sessions.sqlite";

/// The log that an argument names: a file, a session's folder, or an id or its start.
pub fn resolve(argument: &str, home: &Home) -> Result<Log> {
    let path = Path::new(argument);
    if path.exists() && !path.is_dir() {
        if path.ends_with(DATABASE) {
            return Err(SessionError::Database(path.to_owned()));
        }
        return Log::open(path);
    }
    let mut found = if path.is_dir() {
        logs_under(path)
    } else {
        with_id(argument, &home.path().join("sessions"))
    };
    if found.len() > 1 && path.is_dir() {
        found.retain(|file| !Log::open(file).is_ok_and(|log| log.header().is_subagent()));
    }
    let searched = if path.is_dir() { path } else { home.path() };
    if let Some(database) = database_in(searched).filter(|_| found.is_empty()) {
        return Err(SessionError::Database(database));
    }
    match found.as_slice() {
        [file] => Log::open(file),
        [] if path.is_dir() => Err(SessionError::Foreign {
            path: path.to_owned(),
            reason: "this folder holds no session.jsonl".to_owned(),
        }),
        [] => Err(SessionError::NotFound(argument.to_owned())),
        files => Err(SessionError::Ambiguous {
            asked: argument.to_owned(),
            matches: files
                .iter()
                .take(4)
                .filter_map(|file| Some(file.parent()?.display().to_string()))
                .collect(),
        }),
    }
}

/// The SQLite store of a DSH home, or of its `sessions` folder.
pub(super) fn database_in(folder: &Path) -> Option<PathBuf> {
    let places = [folder.join("sessions"), folder.to_owned()];
    let mut files = places.into_iter().map(|place| place.join(DATABASE));
    files.find(|file| file.is_file())
}

fn with_id(id: &str, sessions: &Path) -> Vec<PathBuf> {
    let files = logs_under(sessions);
    // A folder's name is a lossy form of the id, so it can only be a short cut.
    let by_name: Vec<_> = files
        .iter()
        .filter(|file| file.parent().is_some_and(|folder| folder.ends_with(id)))
        .cloned()
        .collect();
    if by_name.len() == 1 || id.is_empty() {
        return by_name;
    }
    let ids = files
        .into_iter()
        .filter_map(|file| Some((Log::open(&file).ok()?.header().id.clone(), file)));
    let begins = |known: &str| {
        ["", "session-", "dshx-"].iter().any(|prefix| {
            known
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.starts_with(id))
        })
    };
    let (exact, longer): (Vec<_>, Vec<_>) = ids
        .filter(|(known, _)| begins(known))
        .partition(|(known, _)| known == id);
    (if exact.is_empty() { longer } else { exact })
        .into_iter()
        .map(|(_, file)| file)
        .collect()
}

/// The logs in and below a folder: of each session, the newest generation.
pub(super) fn logs_under(folder: &Path) -> Vec<PathBuf> {
    let sessions = folder.join("sessions");
    let mut logs = Vec::new();
    collect(
        if sessions.is_dir() { &sessions } else { folder },
        DEPTH,
        &mut logs,
    );
    logs.sort();
    logs
}

fn collect(folder: &Path, depth: usize, logs: &mut Vec<PathBuf>) {
    let entries: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    let generations = entries
        .iter()
        .filter_map(|entry| Some((generation(entry.file_name().to_str()?)?, entry.path())));
    logs.extend(generations.max().map(|(_, path)| path));
    for entry in entries
        .iter()
        .filter(|entry| depth > 0 && entry.file_type().is_ok_and(|kind| !kind.is_file()))
    {
        collect(&entry.path(), depth - 1, logs);
    }
}

impl Log {
    /// The logs of its subagents and theirs, each after its parent.
    pub fn subagents(&self) -> Vec<Log> {
        let others = self.zip_siblings().unwrap_or_else(|| {
            self.neighbours()
                .iter()
                .map(|file| Log::open(file))
                .collect()
        });
        let mut others: Vec<Log> = others
            .into_iter()
            .flatten()
            .filter(|log| log.header().is_subagent())
            .collect();
        others.sort_by(|a, b| {
            (a.header().created_ms, &a.header().id).cmp(&(b.header().created_ms, &b.header().id))
        });
        // A copy of a log, as in a backup beside it, must not count twice.
        others.dedup_by(|a, b| a.header().id == b.header().id);
        others.retain(|log| log.header().id != self.header().id);
        let mut family = vec![self.clone()];
        let mut visited = 0;
        while let Some(parent) = family.get(visited).map(|log| log.header().id.clone()) {
            family.extend(others.extract_if(.., |log| {
                log.header().parent_session.as_ref() == Some(&parent)
            }));
            visited += 1;
        }
        family.split_off(1)
    }

    fn neighbours(&self) -> Vec<PathBuf> {
        let own = fs::canonicalize(self.path()).unwrap_or_else(|_| self.path().to_owned());
        let above: Vec<&Path> = own.ancestors().skip(1).take(DEPTH).collect();
        let mut files = Vec::new();
        match above[..] {
            // A subagent in a worktree is filed under another project.
            [_, _, sessions] if sessions.ends_with("sessions") => collect(sessions, 2, &mut files),
            [_, project, ..] => collect(project, 1, &mut files),
            _ => {}
        }
        if let Some(folder) = above.first() {
            // An unpacked export has them below the log, and DSH's test fixtures beside it.
            collect(&folder.join("subagents"), 1, &mut files);
            let numbered = (1..).map(|number| folder.join(format!("session.{number}.jsonl")));
            files.extend(numbered.take_while(|file| file.is_file()));
        }
        files
    }
}
