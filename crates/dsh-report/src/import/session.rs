//! One side of an export as a session.

use std::collections::VecDeque;
use std::time::UNIX_EPOCH;

use super::export;
use crate::{RecordedSession, edits};
use dsh_evidence::record::{Check, CheckStatus, Failure, FailureKind, Outcome, Phase, Run};
use dsh_evidence::{Metrics, Span, SpanKind, Tokens};

pub fn read(label: &str, run: export::Run, evidence: export::Evidence) -> RecordedSession {
    let route = match (run.provider, run.model) {
        (Some(provider), Some(model)) => Some(format!("{provider}/{model}")),
        (_, model) => model,
    };
    let plugin = run.plugin.map(|name| match run.plugin_version {
        Some(version) => format!("plugin:{name}@{version}"),
        None => format!("plugin:{name}"),
    });
    let preset = run.preset_id.as_ref().map(|id| format!("preset:{id}"));
    let git_diff = evidence
        .git
        .map(|git| git.diff)
        .filter(|diff| !diff.is_empty());
    let logged_edits = git_diff.is_none();
    let logged = evidence.file_diffs.iter();
    let logged = logged.map(|edit| {
        (
            &*edit.path,
            edit.old_text.as_deref().unwrap_or(""),
            &*edit.new_text,
        )
    });
    let mut changes = edits::changes(git_diff.unwrap_or_else(|| edits::unified(logged)));
    changes.files = run.metrics.changed_files.unwrap_or(0).max(changes.files);
    let timeline = spans(&evidence.timeline);
    let is_shell = |span: &Span| matches!(span.name.as_str(), "bash" | "pwsh");
    changes.is_partial = logged_edits && timeline.iter().any(is_shell);
    RecordedSession {
        folder: run.cwd.unwrap_or_default(),
        preset: run.preset_id,
        check: run.check.as_ref().map(|check| check.command.clone()),
        logged_edits,
        run: Run {
            label: label.to_owned(),
            agent: plugin
                .or(preset)
                .or(route.clone())
                .unwrap_or(run.label.clone()),
            model: route,
            phase: Phase::Done,
            outcome: match run.metrics.execution.as_str() {
                _ if run.failure.is_some() => Some(Outcome::Failed),
                "completed" => Some(Outcome::Completed),
                "aborted" => Some(Outcome::Cancelled),
                "failed" | "blocked" => Some(Outcome::Failed),
                _ => None,
            },
            failure: run.failure.map(|failure| match failure.phase.as_str() {
                "startup" => Failure::new(FailureKind::Start, failure.message),
                _ => Failure::new(FailureKind::Agent, failure.message),
            }),
            started_ms: run.captured_at.as_deref().and_then(epoch_ms),
            check: run.check.map(check).unwrap_or_default(),
            changes,
            metrics: metrics(run.metrics),
            timeline,
            session_ids: vec![run.session_id.unwrap_or(run.id)],
            ..Run::default()
        },
        title: run.label,
        ..RecordedSession::default()
    }
}

fn epoch_ms(stamp: &str) -> Option<u64> {
    let since = humantime::parse_rfc3339(stamp)
        .ok()?
        .duration_since(UNIX_EPOCH);
    since.ok()?.as_millis().try_into().ok()
}

fn check(check: export::Check) -> Check {
    Check {
        status: match check.status.as_str() {
            "pass" => CheckStatus::Passed,
            "fail" | "error" => CheckStatus::Failed,
            _ => CheckStatus::NotRun,
        },
        exit_code: check.exit_code,
        duration_ms: check.duration_ms.map(|ms| ms as u64),
        output: check.output,
        ..Check::default()
    }
}

fn metrics(metrics: export::Metrics) -> Metrics {
    Metrics {
        turns: metrics.turns,
        steps: metrics.steps,
        tool_calls: metrics.tool_calls,
        tool_errors: metrics.failed_tool_calls,
        retries: metrics.retries,
        tokens: Tokens {
            input: metrics.tokens.input,
            cached: metrics.tokens.cache_read,
            cache_write: metrics.tokens.cache_write,
            output: metrics.tokens.output,
            reasoning: None,
        },
        wall_ms: metrics.duration_ms.map(|ms| ms as u64),
        cost_usd: metrics.cost_usd,
        ..Metrics::default()
    }
}

/// Entries name no call, so results are matched to calls in order. Stream chunks are dropped.
fn spans(entries: &[export::Entry]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let (mut request, mut calls) = (None, VecDeque::new());
    for entry in entries {
        let now = entry.elapsed_ms as u64;
        let mut begin = |kind, name: &str, end_ms| {
            let name = name.to_owned();
            spans.push(Span {
                kind,
                name,
                start_ms: now,
                end_ms,
                ..Span::default()
            });
            spans.len() - 1
        };
        let mut ended = None;
        match entry.kind.as_str() {
            "step/start" => request = Some(begin(SpanKind::Model, "", None)),
            "tool/call" => calls.push_back(begin(
                SpanKind::Tool,
                entry.label.trim_start_matches("Tool · "),
                None,
            )),
            "llm/retry" => _ = begin(SpanKind::Retry, "", Some(now)),
            "assistant/message" | "step/end" => ended = request.take(),
            "tool/result" => ended = calls.pop_front(),
            _ => {}
        }
        if let Some(index) = ended {
            spans[index].end_ms = Some(now);
            spans[index].failed = entry.status == "failed";
        }
    }
    spans
}
