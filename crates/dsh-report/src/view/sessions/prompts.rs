//! What a page says of a session's prompts after the first.

use crate::view::dotted;
use crate::{Language, RecordedSession};
use dsh_evidence::record::{Outcome, Prompt};
use dsh_evidence::text::one_line;

/// The list of prompts tells of the others.
const MAX_NOTICES: usize = 3;

pub fn later_ones_differ([a, b]: [&RecordedSession; 2]) -> bool {
    let mut pairs = a.prompts.iter().zip(&b.prompts);
    a.prompt_count != b.prompt_count || pairs.any(|(a, b)| a.text != b.text)
}

pub fn several(session: &RecordedSession, t: Language) -> Option<String> {
    (session.prompt_count > 1).then(|| t.several_prompts(&session.run.label, session.prompt_count))
}

/// The last prompts that were stopped or failed. With one prompt, the session's outcome says that.
pub fn unfinished(session: &RecordedSession, t: Language) -> Vec<String> {
    let numbered = (1..).zip(&session.prompts);
    let notices = numbered.filter_map(|(number, prompt)| mishap(number, prompt, t));
    let mut notices: Vec<_> = notices
        .filter(|_| session.prompt_count > 1)
        .map(|notice| t.about(&session.run.label, notice))
        .collect();
    notices.split_off(notices.len().saturating_sub(MAX_NOTICES))
}

fn mishap(number: usize, prompt: &Prompt, t: Language) -> Option<String> {
    let failure = prompt.failure.as_ref()?;
    Some(match prompt.outcome {
        Some(Outcome::Cancelled) => t.prompt_stopped(number),
        _ => t.prompt_failed(number, &failure.message),
    })
}

/// Each prompt under its name, which tells its model and its end where those are not the usual.
pub fn listed(session: &RecordedSession, t: Language) -> Vec<(String, String)> {
    let labels = t.labels();
    if session.prompt_count <= 1 {
        return vec![(labels.prompt.to_owned(), session.prompt.clone())];
    }
    let named = |(number, prompt): (usize, &Prompt)| {
        let route = (prompt.route.as_ref()).filter(|route| **route != session.run.agent);
        let end = match prompt.outcome {
            Some(Outcome::Completed) => None,
            Some(Outcome::Cancelled) => Some(labels.cancelled),
            Some(Outcome::Failed | Outcome::TimedOut) => Some(labels.agent_failed),
            None => Some(labels.unfinished_run),
        };
        let name = dotted([
            Some(t.prompt_number(number)),
            route.map(|route| one_line(route, 120)),
            end.map(str::to_owned),
        ]);
        (name, prompt.text.clone())
    };
    let mut all: Vec<_> = (1..).zip(&session.prompts).map(named).collect();
    let omitted = session.prompt_count.saturating_sub(all.len());
    all.extend((omitted > 0).then(|| (labels.prompt.to_owned(), t.more_prompts(omitted))));
    all
}
