//! The last check on record: in the asker's session, a round or a trial.

use std::collections::HashMap;

use dsh_evidence::event::now_ms;
use dsh_evidence::record::trial::TrialTask;
use dsh_evidence::record::{Adoption, Check, CheckStatus, Kind, Round, Trial};
use dsh_evidence::store::{Entry, Store};
use dsh_evidence::{Event, EventKind, Home, text};
use dsh_worktree::{CommitId, Repository, Workspace};

use crate::packet::Packet;

/// How many stored rounds and trials are searched for a check.
const RECORDS_SEARCHED: usize = 50;

/// What a check printed.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckOutput {
    pub(super) time_ms: u64,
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

    /// The newest one that ran on what is checked out.
    pub(super) fn stored(home: &Home, workspace: &Workspace) -> Option<Self> {
        let root = dunce::canonicalize(workspace.root()).ok()?;
        let entries = Store::new(home).entries().ok()?;
        let is_here = |entry: &&Entry| {
            entry.header().is_ok_and(|header| {
                root.starts_with(&header.repository) && !header.repository.is_empty()
            })
        };
        let mut own = entries
            .iter()
            .take(RECORDS_SEARCHED)
            .filter(is_here)
            .peekable();
        // The position takes several git commands, which most reviews have no use for.
        own.peek()?;
        let here = Position::of(workspace)?;
        own.find_map(|entry| match entry.kind() {
            Kind::Round => Self::of_round(&entry.load().ok()?, &here),
            Kind::Trial => Self::of_trial(&entry.load().ok()?, &here),
        })
    }

    pub(super) fn add_to(&self, packet: Packet) -> Packet {
        // In whole minutes, so that identical calls make identical packets.
        let when = match now_ms().saturating_sub(self.time_ms) / 60_000 {
            0 => "less than a minute".into(),
            minutes => text::duration(minutes * 60_000),
        };
        let heading = format!(
            "{}, {when} ago. The files may have changed since.",
            self.heading
        );
        packet
            .evidence("Latest check on record", heading)
            .log("Output of that check", &self.output)
    }

    /// The adopted candidate is what the workspace now holds; without one, the base is.
    fn of_round(round: &Round, here: &Position) -> Option<Self> {
        let adopted = round.adoption.as_ref().filter(|it| here.holds(it));
        let adopted = adopted.and_then(|adoption| round.candidate(&adoption.label));
        let is_at_base = here.is_base_of(round);
        let checks = [
            adopted.map(|run| (format!("the adopted candidate {}", run.label), &run.check)),
            is_at_base.then(|| ("the untouched base".to_owned(), &round.base_check)),
            round.leader().filter(|_| is_at_base).map(|run| {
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
    fn of_trial(trial: &Trial, here: &Position) -> Option<Self> {
        let tasks = trial.design.tasks.iter();
        tasks
            .filter(|task| here.is_source_of(task))
            .find_map(|task| {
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

/// Where HEAD is. A check of other code would mislead a reviewer.
struct Position<'a> {
    repository: &'a Repository,
    head: CommitId,
    branch: Option<String>,
}

impl<'a> Position<'a> {
    fn of(workspace: &'a Workspace) -> Option<Self> {
        Some(Self {
            repository: workspace.repository(),
            head: workspace.resolve("HEAD").ok()?,
            branch: workspace.branch().ok()?,
        })
    }

    /// Whether the adoption is HEAD, or was made on this branch and is still in it.
    fn holds(&self, adoption: &Adoption) -> bool {
        let commit = adoption.commit.as_deref().unwrap_or_default();
        commit.parse().is_ok_and(|commit: CommitId| {
            let is_kept = || {
                self.repository
                    .is_ancestor(&commit, &self.head)
                    .unwrap_or(false)
            };
            commit == self.head || adoption.branch == self.branch && is_kept()
        })
    }

    /// A base with uncommitted work is a commit on top of the HEAD of its day.
    fn is_base_of(&self, round: &Round) -> bool {
        let parent = || self.repository.parent(&round.base.parse().ok()?).ok();
        round.base == self.head.as_str()
            || !round.uncommitted.is_empty() && parent().as_ref() == Some(&self.head)
    }

    fn is_source_of(&self, task: &TrialTask) -> bool {
        task.fix.is_none() && task.source_commit.as_deref() == Some(self.head.as_str())
    }
}
