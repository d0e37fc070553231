//! One run: its figures as the rows of a table, and all of it in full.

use dsh_evidence::record::{Changes, Check, CheckStatus, Run};
use dsh_evidence::text::{self, or_unknown};
use dsh_evidence::{SpanKind, Tokens};

const LISTED_FILES: usize = 6;

type Figure = (&'static str, fn(&Run) -> String);

/// The rows of the side-by-side table.
pub(super) const FIGURES: [Figure; 13] = [
    ("agent", |run| text::one_line(&run.agent, 60)),
    ("rank", |run| or_unknown(run.rank, |rank| rank.to_string())),
    ("outcome", outcome),
    ("check", checked),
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
    ("files", |run| files(&run.changes, LISTED_FILES)),
];

pub(super) fn outcome(run: &Run) -> String {
    run.outcome
        .map_or(run.phase.to_string(), |outcome| outcome.to_string())
        .replace('_', " ")
}

pub(super) fn check(check: &Check) -> String {
    match (check.status, check.exit_code) {
        (CheckStatus::Failed, Some(code)) => format!("failed (exit {code})"),
        (status, _) => status.to_string().replace('_', " "),
    }
}

fn checked(run: &Run) -> String {
    let flag = if run.protected_changed.is_empty() {
        ""
    } else {
        "\nchanged protected files"
    };
    format!("{}{flag}", check(&run.check))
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
    if !run.protected_changed.is_empty() {
        remarks.push(format!(
            "changed protected files: {}",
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

/// Indents text of a model or a command, so that no line of it can pass for ours.
pub(super) fn quoted(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect()
}

pub fn run_in_full(run: &Run) -> String {
    let figures = FIGURES.iter().filter(|(name, _)| *name != "files");
    let rows = figures.map(|(name, figure)| vec![name.to_string(), figure(run)]);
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
        ("Check output", run.check.output.clone()),
        ("Reply", run.reply.clone()),
        ("Sessions", run.session_ids.join("\n")),
    ];
    let mut page = super::framed(vec![String::new(), run.label.clone()], rows) + "\n";
    for (title, body) in sections.iter().filter(|(_, body)| !body.trim().is_empty()) {
        page += &format!("\n{title}\n{}", quoted(body));
    }
    page
}
