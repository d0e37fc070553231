//! Evidence that the asker does not get to choose: the real diff and the last check on record.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Check, CheckStatus, Kind, Round, Trial};
use dsh_evidence::store::{Entry, Store};
use dsh_evidence::{Event, EventKind, Home, text};
use dsh_worktree::{Observer, WorkspaceDiff};

use crate::packet::Packet;

/// Far more than a packet holds, so that the packet can say how much it left out.
pub(crate) const MAX_DIFF_BYTES: usize = 4 << 20;
/// How many stored rounds and trials are searched for a check.
const RECORDS_SEARCHED: usize = 50;

/// What is known of a workspace. A consultation gathers what is missing.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Grounding {
    /// The changes to review.
    pub diff: Option<Diff>,
    /// A check that the caller's host saw. A stored one that is newer takes its place.
    pub check: Option<CheckOutput>,
}

/// The changes in a workspace.
#[derive(Debug, Clone, PartialEq)]
pub struct Diff {
    since: &'static str,
    paths: Vec<String>,
    listing: String,
    text: String,
    truncated: bool,
    pub(crate) fingerprint: String,
}

impl Diff {
    pub(crate) fn new(diff: WorkspaceDiff, since: &'static str) -> Self {
        let files = &diff.changes.files;
        let listed = files.iter().map(|f| {
            format!(
                "{} {} (+{} -{})\n",
                f.kind.as_str(),
                f.path,
                f.added,
                f.deleted
            )
        });
        let paths = files
            .iter()
            .flat_map(|file| [&file.path].into_iter().chain(&file.old_path));
        Self {
            since,
            paths: paths.map(ToString::to_string).collect(),
            listing: listed.collect(),
            text: diff.text,
            truncated: diff.truncated,
            fingerprint: diff.snapshot.to_string(),
        }
    }

    /// All that is not committed, new files included.
    pub(crate) fn uncommitted(observer: &Observer) -> dsh_worktree::Result<Self> {
        let since = if observer.has_head() {
            "the last commit"
        } else {
            "the folder was empty, as it has no commit"
        };
        Ok(Self::new(observer.diff(None, MAX_DIFF_BYTES)?, since))
    }

    pub(crate) fn paths(&self) -> &[String] {
        &self.paths
    }
}

/// What a check printed.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckOutput {
    time_ms: u64,
    /// The command, where it ran and how it ended.
    heading: String,
    output: String,
}

impl CheckOutput {
    /// The last command among a session's events that `is_check` takes for a check.
    pub fn last_of(events: &[Event], is_check: impl Fn(&str) -> bool) -> Option<Self> {
        let mut commands = HashMap::new();
        let mut last = None;
        for event in events {
            match &event.kind {
                EventKind::ToolCall(call) => {
                    let arguments: serde_json::Value =
                        serde_json::from_str(&call.arguments).unwrap_or_default();
                    let command = arguments["command"]
                        .as_str()
                        .filter(|command| is_check(command));
                    commands.extend(command.map(|command| (&call.id, command.to_owned())));
                }
                // A command that was denied or could not start checked nothing.
                EventKind::ToolResult(result) if !result.is_error => {
                    last = commands
                        .remove(&result.id)
                        .map(|command| (event.time_ms, command, result))
                        .or(last);
                }
                _ => {}
            }
        }
        let (time_ms, command, result) = last?;
        let ending = if result.command_failed {
            "failed"
        } else {
            "exited with 0"
        };
        Some(Self {
            time_ms,
            heading: format!("`{command}` {ending} in the asker's session"),
            output: result.output.clone(),
        })
    }

    fn stored(home: &Home, workspace: &Path) -> Option<Self> {
        let workspace = dunce::canonicalize(workspace).ok()?;
        let entries = Store::new(home).entries().ok()?;
        let is_here = |entry: &&Entry| {
            entry.header().is_ok_and(|header| {
                workspace.starts_with(&header.repository) && !header.repository.is_empty()
            })
        };
        entries
            .iter()
            .take(RECORDS_SEARCHED)
            .filter(is_here)
            .find_map(|entry| match entry.kind() {
                Kind::Round => Self::of_round(&entry.load().ok()?),
                Kind::Trial => Self::of_trial(&entry.load().ok()?),
                _ => None,
            })
    }

    /// The adopted candidate is what the workspace now holds; without one, the base is.
    fn of_round(round: &Round) -> Option<Self> {
        let adopted = round
            .adoption
            .as_ref()
            .and_then(|adoption| round.candidate(&adoption.label));
        let checks = [
            adopted.map(|run| (format!("the adopted candidate {}", run.label), &run.check)),
            Some(("the untouched base".to_owned(), &round.base_check)),
            round.leader().map(|run| {
                (
                    format!("candidate {}, which was not adopted,", run.label),
                    &run.check,
                )
            }),
        ];
        checks.into_iter().flatten().find_map(|(what, check)| {
            let place = format!("{what} of round {}", round.header.id);
            Self::of(
                round.procedure.check.as_ref()?,
                check,
                &place,
                round.header.created_ms,
            )
        })
    }

    /// No arm's work reaches the workspace, so the base says most about it.
    fn of_trial(trial: &Trial) -> Option<Self> {
        trial.design.tasks.iter().find_map(|task| {
            let place = format!("the untouched base of trial {}", trial.header.id);
            Self::of(
                task.procedure.check.as_ref()?,
                &task.base_check,
                &place,
                trial.header.created_ms,
            )
        })
    }

    fn of(command: &str, check: &Check, place: &str, time_ms: u64) -> Option<Self> {
        (check.status != CheckStatus::NotRun).then(|| Self {
            time_ms,
            heading: format!("`{command}` {} on {place}", check.status),
            output: check.output.clone(),
        })
    }
}

impl Grounding {
    /// Fills in what is missing, and says what could not be had. It blocks.
    pub(crate) fn complete(mut self, home: &Home, workspace: &Path) -> (Self, Vec<String>) {
        let mut warnings = Vec::new();
        if self.diff.is_none() {
            match Observer::open(workspace).and_then(|observer| Diff::uncommitted(&observer)) {
                Ok(diff) => self.diff = Some(diff),
                Err(error) => warnings.push(format!("the reviewer got no diff: {error}")),
            }
        }
        if self.diff.as_ref().is_some_and(|diff| diff.truncated) {
            warnings.push("only the first 4 MiB of the diff were read".into());
        }
        let checks = [CheckOutput::stored(home, workspace), self.check.take()];
        self.check = checks
            .into_iter()
            .flatten()
            .max_by_key(|check| check.time_ms);
        (self, warnings)
    }

    pub(crate) fn add_to(&self, packet: Packet) -> Packet {
        let packet = match &self.diff {
            None => packet.task(
                "Workspace diff",
                "It could not be gathered. Read the files.",
            ),
            Some(diff) if diff.paths.is_empty() => packet.task(
                "Workspace diff",
                format!("Nothing has changed since {}.", diff.since),
            ),
            Some(diff) => packet
                .evidence(format!("Files changed since {}", diff.since), &diff.listing)
                .evidence("Workspace diff", &diff.text),
        };
        let Some(check) = &self.check else {
            return packet.task("Latest check on record", "There is none.");
        };
        // In whole minutes, so that identical calls make identical packets.
        let age = Duration::from_millis(now_ms().saturating_sub(check.time_ms)).as_secs() / 60;
        let when = if age == 0 {
            "less than a minute".into()
        } else {
            text::duration(age * 60_000)
        };
        packet
            .evidence(
                "Latest check on record",
                format!(
                    "{}, {when} ago. The files may have changed since.",
                    check.heading
                ),
            )
            .log("Output of that check", &check.output)
    }
}
