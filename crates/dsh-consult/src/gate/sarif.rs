//! A review in SARIF 2.1.0, which code hosts show beside the lines of a pull request.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Gate, Placed};
use crate::answer::Severity;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

impl Gate<'_> {
    /// The SARIF log. An incomplete review is a run that did not succeed.
    pub fn sarif(&self) -> Value {
        let gaps = self.gaps();
        let notification = |gap: &String| json!({ "level": "error", "message": message(gap) });
        let rules = Severity::ALL.map(|severity| {
            json!({
                "id": rule(severity),
                "shortDescription": { "text": format!("A reviewer's finding of severity {severity}") },
                "defaultConfiguration": { "level": level(severity) },
            })
        });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": { "name": "dshx", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
                "invocations": [{
                    "executionSuccessful": gaps.is_empty(),
                    "toolExecutionNotifications": gaps.iter().map(notification).collect::<Vec<_>>(),
                }],
                "results": self.findings.iter().map(result).collect::<Vec<_>>(),
            }],
        })
    }
}

fn result(
    Placed {
        finding,
        role,
        place,
    }: &Placed,
) -> Value {
    // GitHub refuses a result without a location, so one that names no file gets the root.
    let path = place.as_ref().map_or(".", |place| &place.path);
    let uri = utf8_percent_encode(path, NOT_IN_A_PATH).to_string();
    let mut location = json!({ "artifactLocation": { "uri": uri } });
    if let Some(line) = place.as_ref().and_then(|place| place.line) {
        location["region"] = json!({ "startLine": line });
    }
    let text = format!(
        "{}\nAt: {}{}\nEvidence: {}\nFix: {}",
        finding.impact,
        finding.location,
        finding.mark(),
        finding.evidence,
        finding.minimal_action
    );
    json!({
        "ruleId": rule(finding.severity),
        "level": level(finding.severity),
        "message": message(&text),
        "locations": [{ "physicalLocation": location }],
        "properties": { "severity": finding.severity, "role": role },
    })
}

/// In a message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let escaped = dsh_evidence::text::terminal(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({ "text": escaped })
}

fn rule(severity: Severity) -> String {
    format!("review/{severity}")
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Blocker | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}
