//! A review, which takes one run of the expert for each part of the diff.

use dsh_words::ConsultFact;

use crate::answer::{Envelope, Review, Verdict};
use crate::attempt::{Ask, Attempt};
use crate::contract::Text;
use crate::grounding::Gathered;
use crate::location::Locator;
use crate::outcome::{Coverage, Fault, Unread, UnreadFile};
use crate::status::Stage;

/// Has every part reviewed, and sums the answers up. A part that fails ends it, with what was found so far.
pub(crate) async fn run(
    attempt: &mut Attempt<'_>,
    mut ask: Ask<'_, Envelope>,
    gathered: &Gathered,
    stage: &(dyn Fn(Stage) + Sync),
    on_part: &(dyn Fn(usize, usize) + Sync),
) -> Option<Envelope> {
    let lack = gathered.lack.as_ref();
    attempt.warn(lack.cloned().map(|cause| ConsultFact::GotNoDiff { cause }));
    let (question, parts) = (ask.packet.clone(), &gathered.parts.parts);
    let mut reviews = Vec::new();
    for index in 0..parts.len().max(1) {
        if parts.len() > 1 {
            on_part(index + 1, parts.len());
        }
        ask.packet = gathered.add_to(question.clone(), index);
        match attempt.answer(&ask, stage).await {
            Some(Envelope::Reviewer(review)) => reviews.push(review),
            _ => break,
        }
    }
    if reviews.is_empty() || attempt.result.failure == Some(Fault::Aborted) {
        return None;
    }
    let mut coverage = Coverage {
        parts: reviews.len(),
        unread: gathered.parts.unread.clone(),
    };
    if let Some(cause) = attempt.take_failure() {
        attempt.warn([ConsultFact::PartUnanswered {
            part: reviews.len() + 1,
            parts: parts.len(),
            cause,
        }]);
        let mut paths: Vec<_> = parts[reviews.len()..]
            .iter()
            .flat_map(|part| &part.paths)
            .collect();
        paths.dedup();
        coverage
            .unread
            .extend(paths.into_iter().map(|path| UnreadFile {
                path: path.clone(),
                why: Unread::NoAnswer,
            }));
    }
    let mut review = reviews.into_iter().reduce(merge)?;
    let nothing_read = (lack.is_some() && !gathered.is_blank)
        .then(|| "No change was reviewed, since there is no diff.".to_owned());
    if let Some(gap) = nothing_read.or_else(|| coverage.gap(gathered.is_gate)) {
        review.verdict = worse(review.verdict, Verdict::Uncertain);
        review.unknowns.extend(Text::try_from(gap).ok());
    }
    review.findings.sort_by_key(|finding| finding.severity);
    let locator = Locator::new(ask.workspace, gathered.changed_paths());
    for finding in &mut review.findings {
        finding.located = Some(locator.locate(&finding.location).0);
    }
    attempt.result.meta.coverage = Some(coverage);
    Some(Envelope::Reviewer(review))
}

fn worse(a: Verdict, b: Verdict) -> Verdict {
    match (a, b) {
        (Verdict::Revise, _) | (_, Verdict::Revise) => Verdict::Revise,
        (Verdict::Pass, Verdict::Pass) => Verdict::Pass,
        _ => Verdict::Uncertain,
    }
}

/// Two parts' reviews as one. Its summary comes from the parts with the worst verdict.
fn merge(mut all: Review, part: Review) -> Review {
    fn add<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
        for item in more {
            if !known.contains(&item) {
                known.push(item);
            }
        }
    }
    let verdict = worse(all.verdict, part.verdict);
    if verdict != all.verdict {
        all.summary = part.summary;
    } else if verdict == part.verdict && !all.summary.contains(&*part.summary) {
        let joined = format!("{} {}", all.summary, part.summary);
        all.summary = Text::try_from(joined).unwrap_or(all.summary);
    }
    all.verdict = verdict;
    add(&mut all.findings, part.findings);
    add(&mut all.checked_scope, part.checked_scope);
    add(&mut all.unknowns, part.unknowns);
    all
}
