//! The sessions of a DSH home, from the start of each log and its last title.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use memchr::memmem;
use serde::Serialize;

use super::find::{database_in, logs_under};
use super::titles::{TITLE_TYPE, Titles};
use super::{Header, Log, Result, SessionError, is_run_of_dshx};
use crate::decoder::{Decoder, Detail, Row};
use crate::redact::Redactor;
use crate::{EventKind, Home, text};

const BLOCK_BYTES: usize = 16 << 10;
/// A title that the model writes follows the first one within a step or two.
const TITLE_WITHIN_BYTES: usize = 64 << 10;
/// The first prompt and the route come later only after very long instructions.
const ROUTE_WITHIN_BYTES: usize = 512 << 10;
const MAX_TITLE_CHARS: usize = 100;

/// Which sessions to list. The default takes all.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Filter {
    /// A folder of logs, to list in place of the home's; or a project, to list the sessions that worked in it.
    pub folder: Option<PathBuf>,
    /// Text that the id, title, folder or route holds, in any letter case.
    pub text: Option<String>,
    /// The earliest last change, in milliseconds since the Unix epoch.
    pub since_ms: Option<u64>,
    /// Leave out the sessions that another agent started.
    pub without_subagents: bool,
    /// Leave out the sessions that dshx started for its own runs.
    pub without_runs: bool,
    /// The most to list.
    pub limit: Option<usize>,
}

/// One session of a [`Listing`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// Its id, folder and parent.
    #[serde(flatten)]
    pub header: Header,
    /// Its last title, or else the start of its first prompt.
    pub title: Option<String>,
    /// The `PROVIDER/MODEL` that it began on.
    pub route: Option<String>,
    /// When its log last changed, in milliseconds since the Unix epoch.
    pub modified_ms: Option<u64>,
    /// Its log.
    pub path: String,
}

/// The sessions that a [`Filter`] takes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// Newest first.
    pub sessions: Vec<Listed>,
    /// Why each of the other logs could not be read.
    pub warnings: Vec<String>,
}

/// Lists sessions. A log that cannot be read hides no other. Titles are masked by the pattern rules.
pub fn list(home: &Home, filter: &Filter) -> Result<Listing> {
    list_masked(home, filter, &Redactor::exact())
}

/// Like [`list`], with the values that `redactor` knows masked too.
pub fn list_masked(home: &Home, filter: &Filter, redactor: &Redactor) -> Result<Listing> {
    list_again(home, filter, redactor, &mut Titles::default())
}

/// Like [`list_masked`], for a program that lists often: `titles` spares it reading long logs again.
pub fn list_again(
    home: &Home,
    filter: &Filter,
    redactor: &Redactor,
    titles: &mut Titles,
) -> Result<Listing> {
    titles.begin_listing();
    let mut files = filter.folder.as_deref().map(logs_under).unwrap_or_default();
    let project = filter.folder.as_deref().filter(|_| files.is_empty());
    let project = project
        .map(|path| {
            std::fs::canonicalize(path).map_err(|cause| SessionError::Io {
                path: path.to_owned(),
                cause,
            })
        })
        .transpose()?;
    let mut database = filter.folder.as_deref().and_then(database_in);
    if files.is_empty() && database.is_none() {
        files = logs_under(&home.path().join("sessions"));
        database = database_in(home.path());
    }
    let mut listing = Listing::default();
    let unread = database.map(|file| SessionError::Database(file).to_string());
    listing.warnings.extend(unread);
    let opened = files
        .iter()
        .map(|file| Log::open(file).map_err(|error| listing.warnings.push(error.to_string())));
    let mut logs: Vec<Log> = opened.flatten().collect();
    logs.retain(|log| {
        let cwd = log.header().cwd.as_deref().map(Path::new);
        let is_in_project = project
            .as_ref()
            .is_none_or(|project| cwd.is_some_and(|cwd| cwd.starts_with(project)));
        let is_recent = filter
            .since_ms
            .is_none_or(|since| modified_ms(log).is_some_and(|time| time >= since));
        let is_left_out = (filter.without_subagents && log.header().is_subagent())
            || (filter.without_runs && is_run_of_dshx(&log.header().id));
        is_in_project && is_recent && !is_left_out
    });
    logs.sort_by_key(|log| std::cmp::Reverse(log.header().created_ms));

    let (wanted, redactor) = (
        filter.text.as_deref().map(str::to_lowercase),
        redactor.clone().with_rules().with_any_home(),
    );
    let described = logs.iter().map(|log| describe(log, &redactor, titles));
    let matching =
        described.filter(|listed| wanted.as_ref().is_none_or(|wanted| listed.holds(wanted)));
    listing.sessions = matching.take(filter.limit.unwrap_or(usize::MAX)).collect();
    Ok(listing)
}

impl Listed {
    fn holds(&self, lowercase: &str) -> bool {
        let texts = [&self.title, &self.route, &self.header.cwd]
            .into_iter()
            .flatten();
        texts
            .chain([&self.header.id])
            .any(|text| text.to_lowercase().contains(lowercase))
    }
}

fn modified_ms(log: &Log) -> Option<u64> {
    let modified = log.path().metadata().ok()?.modified().ok()?;
    Some(modified.duration_since(UNIX_EPOCH).ok()?.as_millis() as u64)
}

fn has_enough(read: usize, route: &Option<String>) -> bool {
    matches!(
        (read, route),
        (ROUTE_WITHIN_BYTES.., _) | (TITLE_WITHIN_BYTES.., Some(_))
    )
}

fn describe(log: &Log, redactor: &Redactor, titles: &mut Titles) -> Listed {
    let (mut title, mut prompt, mut route) = (None, None, None);
    let (mut decoder, mut read) = (Decoder::of(log.header()), 0);
    let title_type = memmem::Finder::new(TITLE_TYPE);
    // What cannot be read here is only missing from the list; `inspect` says why.
    let _ = log.blocks(BLOCK_BYTES, |block| {
        for (_, line) in block.lines() {
            if has_enough(read, &route) {
                break;
            }
            read += line.len() + 1;
            if route.is_some() && prompt.is_some() && title_type.find(line).is_none() {
                continue;
            }
            let Ok(row) = Row::parse(line, Detail::Figures) else {
                continue;
            };
            decoder.push(row, &mut |event| match event.kind {
                EventKind::Title(text) => title = Some(text),
                EventKind::Prompt(text) => prompt = prompt.take().or(Some(text)),
                EventKind::Route(text) => route = route.take().or(Some(text)),
                _ => {}
            });
        }
        if has_enough(read, &route) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    if has_enough(read, &route) {
        title = titles.last_of(log).or(title);
    }
    let title = match title {
        Some(title) => Some(text::given_title(
            redactor,
            &title,
            &prompt.unwrap_or_default(),
        )),
        None => prompt.map(|prompt| redactor.mask_with_repeats(&prompt)),
    };
    Listed {
        header: log.header().clone(),
        title: title.map(|title| text::one_line(&title, MAX_TITLE_CHARS)),
        route,
        modified_ms: modified_ms(log),
        path: log.path().display().to_string(),
    }
}
