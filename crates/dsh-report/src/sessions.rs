//! Reports from recorded sessions.

use super::{RecordedSession, Report, ReportError, Sessions, Subject};
use dsh_evidence::Prices;
use dsh_evidence::redact::Redactor;
use dsh_evidence::session::Log;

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
    Ok(RecordedSession {
        title: session.summary.own.title.unwrap_or_default(),
        prompt: session.prompt,
        prompts: session.prompts,
        prompt_count: session.prompt_count,
        routes: session.summary.own.routes,
        folder: log.header().cwd.clone().unwrap_or_default(),
        preset: log.header().agent_preset.clone(),
        check: None,
        logged_edits: true,
        run: session.run,
    })
}
