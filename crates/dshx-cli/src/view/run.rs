//! One run: its figures as the rows of a table, and all of it in full.

use dsh_evidence::record::{Changes, CheckStatus, Round, Run};
use dsh_evidence::text::{self, or_unknown};
use dsh_evidence::{SpanKind, Tokens};

use super::verdict::{self, verdict};

const LISTED_FILES: usize = 6;
const LISTED_FAILING: usize = 5;

type Figure = (&'static str, fn(&Run) -> String);

const FIGURES: [Figure; 8] = [
    ("time", |run| {
        or_unknown(run.metrics.wall_ms, text::duration)
    }),
    ("tool calls", |run| {
        or_unknown(run.metrics.tool_calls, |calls| calls.to_string())
    }),
    ("tokens", |run| tokens(&run.metrics.tokens)),
    ("cache hit", |run| {
        or_unknown(run.metrics.tokens.cache_hit(), text::percent)
    }),
    ("first token", |run| {
        or_unknown(run.metrics.first_token_ms(), text::duration)
    }),
    ("decode rate", |run| {
        or_unknown(run.metrics.tokens_per_second(), |rate| {
            format!("{rate:.0} tokens/s")
        })
    }),
    ("cost", |run| or_unknown(run.metrics.cost_usd, text::money)),
    ("lines", |run| lines(&run.changes)),
];

/// A row of a table with a column for each run.
pub(super) fn row(name: &str, runs: &[Run], cell: impl Fn(&Run) -> String) -> Vec<String> {
    [name.to_owned()]
        .into_iter()
        .chain(runs.iter().map(cell))
        .collect()
}

/// The verdicts and figures of runs. Those of a trial have no `round`, and so no rank.
pub(super) fn rows(runs: &[Run], round: Option<&Round>) -> Vec<Vec<String>> {
    let mut rows = vec![row("agent", runs, |run| text::one_line(&run.agent, 60))];
    rows.extend(round.map(|round| row("rank", runs, |run| verdict::place(round.place(run)))));
    rows.extend([row("outcome", runs, outcome), row("check", runs, verdict)]);
    let tests = |run: &Run| verdict::tests(&run.check);
    if runs.iter().any(|run| run.own_check.is_some()) {
        let own = |run: &Run| or_unknown(run.own_check.as_ref(), verdict::tests);
        rows.extend([
            row("base's tests", runs, tests),
            row("own tests", runs, own),
        ]);
    } else if runs.iter().any(|run| run.check.tests.is_some()) {
        rows.push(row("tests", runs, tests));
    }
    rows.extend(FIGURES.map(|(name, figure)| row(name, runs, figure)));
    rows
}

pub(super) fn first_files(run: &Run) -> String {
    files(&run.changes, LISTED_FILES)
}

pub(super) fn outcome(run: &Run) -> String {
    run.outcome
        .map_or(run.phase.to_string(), |outcome| outcome.to_string())
        .replace('_', " ")
}

fn tokens(tokens: &Tokens) -> String {
    match (tokens.total(), tokens.output) {
        (Some(total), Some(output)) => {
            format!(
                "{} in, {} out",
                text::tokens(total.saturating_sub(output)),
                text::tokens(output)
            )
        }
        (total, _) => or_unknown(total, text::tokens),
    }
}

fn lines(changes: &Changes) -> String {
    let Changes { added, deleted, .. } = *changes;
    if added + deleted == 0 {
        return "+0 -0".to_owned();
    }
    let added_percent = (100.0 * added as f64 / (added + deleted) as f64).round();
    format!(
        "+{added} ({added_percent}%) -{deleted} ({}%)",
        100.0 - added_percent
    )
}

fn files(changes: &Changes, most: usize) -> String {
    let listed = changes.paths.iter().take(most).map(|file| {
        let letter = file
            .status
            .chars()
            .next()
            .unwrap_or('?')
            .to_ascii_uppercase();
        format!("{letter} {}", text::one_line(&file.path, 200))
    });
    let mut lines: Vec<String> = listed.collect();
    match changes.files.saturating_sub(lines.len() as u64) {
        0 if lines.is_empty() => lines.push("none".to_owned()),
        0 => {}
        more => lines.push(format!("and {more} more")),
    }
    lines.join("\n")
}

/// What is said of a run besides its figures.
pub(super) fn remarks(run: &Run) -> Vec<String> {
    let mut remarks: Vec<String> = run
        .failure
        .iter()
        .map(|failure| failure.message.clone())
        .collect();
    if run.check.status == CheckStatus::NotRun && !run.check.output.is_empty() {
        let reason = text::one_line(&run.check.output, 300);
        remarks.push(format!("its check did not run: {reason}"));
    }
    remarks.extend(run.notices.iter().map(ToString::to_string));
    if !run.protected_changed.is_empty() {
        remarks.push(format!(
            "changed existing tests, runner settings or protected files: {}",
            run.protected_changed.join(", ")
        ));
    }
    remarks.extend(run.warnings.iter().cloned());
    remarks.extend(
        run.tree
            .iter()
            .map(|tree| format!("its worktree is kept at {tree}")),
    );
    remarks
}

/// The first tests that failed, a line for each check.
pub(super) fn failing(run: &Run) -> Vec<String> {
    let own = run
        .own_check
        .iter()
        .filter(|own| own.failing != run.check.failing);
    let own = own.map(|own| ("failing with its own tests", own));
    let checks = [("failing", &run.check)].into_iter().chain(own);
    let checks = checks.filter(|(_, check)| !check.failing.is_empty());
    checks
        .map(|(what, check)| {
            format!(
                "{what}: {}",
                verdict::failing(check, LISTED_FAILING).join(", ")
            )
        })
        .collect()
}

/// Indents text of a model or a command, so that no line of it can pass for ours.
pub(super) fn quoted(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect()
}

pub fn run_in_full(run: &Run, round: Option<&Round>) -> String {
    let rows = rows(std::slice::from_ref(run), round);
    let own = run.own_check.clone().unwrap_or_default();
    let confinement = run.confinement.as_ref().map(verdict::confinement);
    let calls = run
        .timeline
        .iter()
        .filter(|span| span.kind == SpanKind::Tool)
        .map(|span| {
            let failed = if span.failed { "  (failed)" } else { "" };
            let call = text::one_line(&format!("{} {}", span.name, span.arguments), 100);
            format!("{:>7}  {call}{failed}\n", text::duration(span.start_ms))
        });
    let sections = [
        ("Notes", remarks(run).join("\n")),
        ("Files", files(&run.changes, usize::MAX)),
        ("Its own commits", run.commits.join("\n")),
        ("Tool calls", calls.collect()),
        (
            "Failing tests",
            verdict::failing(&run.check, usize::MAX).join("\n"),
        ),
        ("Check output", run.check.output.clone()),
        (
            "Failing with its own tests",
            verdict::failing(&own, usize::MAX).join("\n"),
        ),
        ("Check output with its own tests", own.output),
        ("Reply", run.reply.clone()),
        ("Confinement", confinement.unwrap_or_default()),
        ("Sessions", run.session_ids.join("\n")),
    ];
    let mut page = super::framed(vec![String::new(), run.label.clone()], rows) + "\n";
    for (title, body) in sections.iter().filter(|(_, body)| !body.trim().is_empty()) {
        page += &format!("\n{title}\n{}", quoted(body));
    }
    page
}
