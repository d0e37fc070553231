//! What a group of runs did: figures, timelines, diffs, checks and replies.

use serde::Serialize;

use super::figures::Table;
use super::timeline::Timeline;
use super::{Group, Pill, Who, checks, diff, lines_changed};
use crate::Language;
use dsh_evidence::record::{Check, Run};
use dsh_evidence::session::is_run_of_dshx;
use dsh_evidence::text::duration;
use dsh_words::Noun;

#[derive(Serialize)]
pub struct Evidence<'a> {
    sessions: Vec<Session<'a>>,
    figures: Table,
    timeline: Option<Timeline<'a>>,
    changes: Vec<Changes<'a>>,
    changes_note: Option<&'static str>,
    checks: Vec<CheckOutput<'a>>,
    replies: Vec<Reply<'a>>,
}

/// One that dshx started in DSH, and that the page around the report can open.
#[derive(Serialize)]
struct Session<'a> {
    who: Who,
    id: &'a str,
}

#[derive(Serialize)]
struct Changes<'a> {
    who: Who,
    summary: String,
    files: Vec<diff::File<'a>>,
    note: Option<&'static str>,
}

#[derive(Serialize)]
struct CheckOutput<'a> {
    /// `None` for the untouched base.
    who: Option<Who>,
    status: Pill,
    detail: String,
    failing: Option<String>,
    output: &'a str,
}

#[derive(Serialize)]
struct Reply<'a> {
    who: Who,
    text: &'a str,
}

impl<'a> Evidence<'a> {
    pub fn of(group: &Group<'a>, t: Language) -> Self {
        let runs = &group.runs;
        let has_diffs =
            group.logged_edits || runs.iter().any(|(_, run)| !run.changes.diff.is_empty());
        let checks = runs.iter().flat_map(|(who, run)| {
            let named = checks::named(run, t).into_iter();
            named.map(move |(name, check)| check_output(Some((who, run)), name, check, t))
        });
        let base = group
            .base_check
            .map(|check| check_output(None, None, check, t));
        let reply = |(who, run): &(Who, &'a Run)| {
            let text = run.reply.trim();
            (!text.is_empty()).then(|| Reply {
                who: who.clone(),
                text,
            })
        };
        let session = |(who, run): &(Who, &'a Run)| {
            let id = run.session_ids.first().filter(|id| is_run_of_dshx(id))?;
            let who = who.clone();
            Some(Session { who, id })
        };
        Self {
            sessions: runs.iter().filter_map(session).collect(),
            figures: Table::of(runs, t),
            timeline: Timeline::of(runs, t),
            changes: runs
                .iter()
                .filter(|_| has_diffs)
                .map(|(who, run)| changes(who, run, t))
                .collect(),
            changes_note: group.logged_edits.then_some(t.labels().logged_edits),
            checks: checks.chain(base).flatten().collect(),
            replies: runs.iter().filter_map(reply).collect(),
        }
    }
}

/// Such as `2 files, +10 −3`.
pub fn change_summary(run: &Run, t: Language) -> String {
    let files = run.changes.files as usize;
    let counted = || t.list(t.count(files, Noun::File), lines_changed(run));
    match (files, run.changes.is_partial) {
        (0, false) => t.labels().no_changes.to_owned(),
        (0, true) => t.changes_unknown(),
        (_, false) => counted(),
        (_, true) => t.changes_at_least(counted()),
    }
}

fn changes<'a>(who: &Who, run: &'a Run, t: Language) -> Changes<'a> {
    Changes {
        who: who.clone(),
        summary: change_summary(run, t),
        files: diff::files(&run.changes.diff, &run.protected_changed),
        note: run.changes.diff_truncated.then_some(t.labels().diff_cut),
    }
}

fn check_output<'a>(
    of: Option<(&Who, &Run)>,
    name: Option<&str>,
    check: &'a Check,
    t: Language,
) -> Option<CheckOutput<'a>> {
    if check.duration_ms.is_none() && check.output.is_empty() {
        return None;
    }
    let (who, run) = of.unzip();
    let detail = [
        name.map(str::to_owned),
        check.tests.map(|tests| checks::counts(tests, t)),
        check.exit_code.map(|code| t.exit_code(code)),
        check.duration_ms.map(duration),
    ];
    Some(CheckOutput {
        who: who.cloned(),
        status: Pill::of_check(check, run, t),
        detail: super::dotted(detail),
        failing: checks::failing(check, usize::MAX, t),
        output: &check.output,
    })
}
