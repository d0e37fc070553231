//! Reports from recorded sessions.

use super::{RecordedSession, Report, ReportError, Sessions, Subject};
use dsh_evidence::redact::Redactor;
use dsh_evidence::session::Log;
use dsh_evidence::{Prices, Span};

/// With no request or call open for longer than this, a session was waiting for its user.
const MAX_PAUSE_MS: u64 = 1_000;

impl Report {
    /// The report of two recorded sessions, labelled `A` and `B`. Needs the feature `session`.
    pub fn of_sessions(
        baseline: &Log,
        candidate: &Log,
        prices: &Prices,
        redactor: &Redactor,
    ) -> Result<Self, ReportError> {
        // A shortened home path leaves no marker, so those wait for the masking that counts.
        let before_cutting = redactor.clone().without_homes().noting();
        let sessions = Sessions {
            baseline: recorded("A", baseline, prices, &before_cutting)?,
            candidate: recorded("B", candidate, prices, &before_cutting)?,
        };
        // What was masked before a cut is no longer there to be found by its name.
        let redactor = match before_cutting.with_noted() {
            Some(knowing) => knowing.with_homes_of(redactor),
            None => redactor.clone(),
        };
        Self::masked(Subject::Sessions(sessions.into()).into(), &redactor, 0)
    }
}

fn recorded(
    label: &str,
    log: &Log,
    prices: &Prices,
    redactor: &Redactor,
) -> Result<RecordedSession, ReportError> {
    let mut session = log.load(prices, redactor)?;
    session.run.label = label.to_owned();
    close_pauses(&mut session.run.timeline);
    Ok(RecordedSession {
        title: session.summary.own.title.unwrap_or_default(),
        prompt: session.prompt,
        folder: log.header().cwd.clone().unwrap_or_default(),
        preset: log.header().agent_preset.clone(),
        check: None,
        logged_edits: true,
        run: session.run,
    })
}

/// A lunch break between two turns would otherwise take the whole axis. `spans` are by start.
fn close_pauses(spans: &mut [Span]) {
    let (mut busy_until, mut skipped) = (0, 0);
    for span in spans {
        let pause = span.start_ms.saturating_sub(busy_until);
        if pause > MAX_PAUSE_MS {
            skipped += pause;
        }
        busy_until = busy_until.max(span.start_ms).max(span.end_ms.unwrap_or(0));
        span.start_ms -= skipped;
        span.end_ms = span.end_ms.map(|end| end.saturating_sub(skipped));
    }
}
