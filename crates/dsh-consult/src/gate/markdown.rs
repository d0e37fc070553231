//! A review as a comment on a pull request.

use dsh_evidence::text::markdown_line;

use super::{Gate, Placed};
use crate::outcome::Consultation;

/// GitHub refuses a comment above 65,536 characters.
const MAX_BYTES: usize = 64_000;
const MAX_LINE_CHARS: usize = 1_200;

impl Gate<'_> {
    /// GitHub's Markdown. What the reviewers wrote stays text.
    pub fn markdown(&self) -> String {
        let gaps = self
            .gaps()
            .into_iter()
            .map(|gap| format!("> {}", escape(&gap)));
        let findings = self.findings.iter().map(finding);
        let blocks = gaps.chain(findings).chain(self.reviews.iter().map(account));
        let mut markdown = format!("## {}\n", self.headline());
        for block in blocks {
            if markdown.len() + block.len() > MAX_BYTES {
                markdown +=
                    "\nThe rest does not fit in a comment; `dshx consult --history ID` shows it.\n";
                break;
            }
            markdown += &format!("\n{block}\n");
        }
        markdown
    }
}

fn escape(text: &str) -> String {
    markdown_line(text, MAX_LINE_CHARS)
}

fn finding(Placed { finding, role, .. }: &Placed) -> String {
    let place = escape(&format!("{}{}", finding.location, finding.mark()));
    let [role, impact, evidence, fix] = [
        *role,
        &finding.impact,
        &finding.evidence,
        &finding.minimal_action,
    ]
    .map(escape);
    format!(
        "### {}: {place}\n\n{impact}\n\n- **Evidence:** {evidence}\n- **Fix:** {fix}\n- **Raised by:** {role}",
        finding.severity
    )
}

/// Who reviewed, what they made of it, and what they could not establish.
fn account(review: &Consultation) -> String {
    let mut lines = vec![format!("**{}**", escape(&review.role))];
    if let Some(envelope) = &review.envelope {
        lines[0] += &format!(
            " ({}): {}\n",
            escape(&review.meta.to_string()),
            escape(envelope.summary())
        );
        lines.extend(
            envelope
                .unknowns()
                .iter()
                .map(|it| format!("- Unknown: {}", escape(it))),
        );
    } else {
        lines[0] += " gave no answer.\n";
    }
    lines.extend(
        review
            .meta
            .notes()
            .map(|note| format!("- Note: {}", escape(&note))),
    );
    lines.join("\n").trim_end().to_owned()
}
