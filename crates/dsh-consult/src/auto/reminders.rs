//! The two reminders. Each comes at most once in a turn, so neither can loop.

use std::path::PathBuf;

use dsh_worktree::{Observer, Snapshot};

use super::Session;
use crate::answer::{OutputKind, Verdict};
use crate::grounding::Diff;
use crate::outcome::{Consultation, Fault};
use crate::settings::AutoMode;
use crate::state::StateError;

/// A message for the agent.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reminder {
    /// The role to consult.
    pub role: String,
    /// What the agent is told.
    pub text: String,
}

/// Follows one live session and its workspace. Its methods block.
pub struct Watch {
    workspace: PathBuf,
    observer: Option<Observer>,
    /// The workspace before the agent's first step.
    first_seen: Option<Snapshot>,
    turn: Turn,
}

#[derive(Default)]
struct Turn {
    number: u64,
    /// The contracts under which an expert was asked.
    asked: Vec<OutputKind>,
    /// The reminders given.
    reminded: Vec<OutputKind>,
    /// Those of them that were neither followed nor yet counted as missed.
    open: Vec<OutputKind>,
    /// The designer reminder was given, and the model has not had a step in which to read it.
    unread: bool,
}

impl Watch {
    /// DSH's tools that write files. The preset `minimal` has the last in place of the others.
    pub const WRITING_TOOLS: [&str; 4] = ["write", "edit", "apply_patch", "str_replace_editor"];

    /// Starts to follow a session that works in `workspace`.
    pub fn new(workspace: impl Into<PathBuf>) -> Self {
        Self {
            workspace: workspace.into(),
            observer: None,
            first_seen: None,
            turn: Turn::default(),
        }
    }

    /// A model step of this turn is about to begin.
    pub fn step(&mut self, session: &Session<'_>, turn: u64) -> Result<(), StateError> {
        if self.turn.number != turn {
            self.turn = Turn {
                number: turn,
                ..Turn::default()
            };
        }
        self.turn.unread = false;
        if self.first_seen.is_none() && session.overview()?.due_for(OutputKind::Reviewer).is_some()
        {
            self.first_seen = self.snapshot();
            let now = self.first_seen.as_ref().map(Snapshot::to_string);
            session
                .file
                .update(|stored| stored.settled = stored.settled.take().or(now))?;
        }
        Ok(())
    }

    /// The agent is about to call one of the [writing tools](Self::WRITING_TOOLS). A reminder is the reason for denying that.
    pub fn before_write(
        &mut self,
        session: &Session<'_>,
        arguments: &serde_json::Value,
    ) -> Result<Option<Reminder>, StateError> {
        if arguments["command"] == "view" {
            return Ok(None);
        }
        let kind = OutputKind::Designer;
        let turn = &mut self.turn;
        if turn.asked.contains(&kind) || turn.reminded.contains(&kind) && !turn.unread {
            return Ok(None);
        }
        let overview = session.overview()?;
        let Some(role) = overview.due_for(kind).map(|role| role.name.clone()) else {
            return Ok(None);
        };
        let text = if turn.unread {
            "Not written, for the same reason as the call before it.".to_owned()
        } else {
            turn.remind(kind);
            turn.unread = true;
            format!(
                "Nothing was written yet. Before the first change, consult the role `{role}` with consult_expert. {} \
                 Then make this call again; it will not be held back twice.",
                overview.way_out()
            )
        };
        Ok(Some(Reminder { role, text }))
    }

    /// The changes that a reviewer should see now, in a session that began at `began_ms`.
    pub fn diff(&mut self, began_ms: Option<u64>) -> Option<Diff> {
        let first_seen = self.first_seen.clone();
        let observer = self.observer()?;
        let uncommitted = Diff::uncommitted(observer).ok()?;
        // Without a snapshot only the reflog tells, and it has the user's pulls and commits too.
        let start = first_seen.or_else(|| {
            let second = began_ms.filter(|_| uncommitted.paths().is_empty())? / 1000;
            observer.fork_point(&format!("HEAD@{{{second}}}")).ok()
        });
        let of_session =
            start.and_then(|start| Diff::take(observer, Some(&start), "this session began").ok());
        // Work that the agent has committed is in no diff against HEAD.
        let says_more = |diff: &Diff| {
            let is_committed = |path| !uncommitted.paths().contains(path);
            !diff.paths().is_empty()
                && (!observer.has_head() || diff.paths().iter().any(is_committed))
        };
        Some(of_session.filter(says_more).unwrap_or(uncommitted))
    }

    /// Experts have answered; the reviewers among them saw `diff`.
    pub fn consulted(
        &mut self,
        session: &Session<'_>,
        answers: &[Consultation],
        diff: Option<&Diff>,
    ) -> Result<(), StateError> {
        let tried = answers
            .iter()
            .filter(|answer| answer.failure != Some(Fault::Aborted));
        self.turn
            .asked
            .extend(tried.filter_map(|answer| answer.meta.envelope_kind));
        let asked = &self.turn.asked;
        self.turn.open.retain(|kind| !asked.contains(kind));

        let reviews = answers
            .iter()
            .filter(|answer| answer.meta.envelope_kind == Some(OutputKind::Reviewer));
        let mut verdicts = reviews
            .filter_map(|answer| Some(answer.envelope.as_ref()?.verdict()))
            .peekable();
        let is_good = verdicts.peek().is_some() && verdicts.all(|verdict| verdict == Verdict::Pass);
        match diff.filter(|_| is_good) {
            Some(diff) => session
                .file
                .update(|stored| stored.settled = Some(diff.fingerprint())),
            None => Ok(()),
        }
    }

    /// The agent wants to finish. `sent_back` says that another review has already stopped it in this turn.
    pub fn before_finish(
        &mut self,
        session: &Session<'_>,
        sent_back: bool,
    ) -> Result<Option<Reminder>, StateError> {
        let kind = OutputKind::Reviewer;
        let overview = session.overview()?;
        let missed = std::mem::take(&mut self.turn.open).len() as u32;
        if missed > 0 && overview.mode == AutoMode::HardRemind {
            session
                .file
                .update(|stored| stored.missed = stored.missed.saturating_add(missed))?;
        }
        let Some(role) = overview
            .due_for(kind)
            .filter(|_| !self.turn.reminded.contains(&kind))
        else {
            return Ok(None);
        };
        let now = self.snapshot().map(|snapshot| snapshot.to_string());
        let stored = session.file.read()?;
        if now.is_none()
            || stored.settled.is_none()
            || now == stored.settled
            || now == stored.reminded
        {
            return Ok(None);
        }
        session.file.update(|stored| stored.reminded = now)?;
        if sent_back {
            return Ok(None);
        }
        self.turn.remind(kind);
        let text = format!(
            "The workspace has changes that no review has passed. Before you finish, consult the role `{}` with \
             consult_expert; it gets the diff by itself. {} This reminder comes only once. \
             The user sees only your last message, so end with your whole answer.",
            role.name,
            overview.way_out()
        );
        Ok(Some(Reminder {
            role: role.name.clone(),
            text,
        }))
    }

    fn observer(&mut self) -> Option<&Observer> {
        if self.observer.is_none() {
            self.observer = Observer::open(&self.workspace).ok();
        }
        self.observer.as_ref()
    }

    fn snapshot(&mut self) -> Option<Snapshot> {
        self.observer()?.snapshot().ok()
    }
}

impl Turn {
    fn remind(&mut self, kind: OutputKind) {
        self.reminded.push(kind);
        self.open.push(kind);
    }
}
