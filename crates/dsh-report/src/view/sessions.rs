//! The page of two recorded sessions.

mod prompts;

use super::setup::{facts, quoted};
use super::{Fact, Group, Page, Pill, Side, Tone, Who, could_not_run, date, dotted, run_warnings};
use crate::{Language, RecordedSession, Sessions};
use dsh_evidence::record::{CheckStatus, Outcome, Run};
use dsh_evidence::text::{self, one_line, or_unknown, percent};

pub fn page(sessions: &Sessions, t: Language) -> Page<'_> {
    let both = [&sessions.baseline, &sessions.candidate];
    let runs = [0, 1].map(|index| {
        let run = &both[index].run;
        (Who::new(&run.label, &run.agent, index), run)
    });
    let same_prompt = both[0].prompt == both[1].prompt;
    let is_invalid = both.iter().any(|session| could_not_run(&session.run));
    let is_checked = both
        .iter()
        .any(|session| session.run.check.status != CheckStatus::NotRun);
    let (tone, headline) = answer(&runs, t);
    let side = |((who, run), session): (&(Who, &Run), &RecordedSession)| {
        let mut side = Side::of_run(who, run, t);
        side.detail = dotted([Some(one_line(&session.title, 80)), Some(side.detail)]);
        side
    };
    let cautions = [
        is_invalid.then(|| t.start_failed()),
        (!same_prompt).then(|| t.prompts_differ()),
        (same_prompt && prompts::later_ones_differ(both)).then(|| t.later_prompts_differ()),
        (!is_checked).then(|| t.sessions_unchecked()),
    ];
    let findings = [
        prompts::several(both[0], t),
        prompts::several(both[1], t),
        several_models(both[0], t),
        several_models(both[1], t),
        Some(t.one_run_each()),
    ];
    let cautions: Vec<_> = cautions.into_iter().flatten().collect();
    let ids =
        both.map(|session| quoted(session.run.session_ids.first().map_or("", String::as_str)));
    Page {
        kicker: dotted([
            Some(t.labels().sessions.to_owned()),
            both[1].run.started_ms.and_then(date),
        ]),
        label: is_invalid.then(|| Pill::new(Tone::Bad, t.labels().invalid)),
        tone,
        headline,
        title: if same_prompt {
            both[0].prompt.clone()
        } else {
            String::new()
        },
        findings: (cautions.iter().cloned())
            .chain(findings.into_iter().flatten())
            .collect(),
        cautions,
        notices: (both
            .iter()
            .flat_map(|session| prompts::unfinished(session, t)))
        .chain(run_warnings(&runs, t))
        .collect(),
        sides: runs.iter().zip(both).map(side).collect(),
        command: Some(format!("dshx inspect {}", ids.join(" "))),
        setup: both.iter().flat_map(|session| setup(session, t)).collect(),
        groups: vec![Group {
            logged_edits: both.iter().any(|session| session.logged_edits),
            runs: runs.into(),
            base_check: None,
        }],
        ..Page::default()
    }
}

fn answer(runs: &[(Who, &Run); 2], t: Language) -> (Tone, String) {
    let [first, second] = runs.each_ref().map(|(who, _)| {
        let plain = who.plain_name(runs.iter().map(|(who, _)| who));
        plain.unwrap_or_else(|| t.session_named(&who.label))
    });
    let completed = runs
        .each_ref()
        .map(|(_, run)| run.outcome == Some(Outcome::Completed));
    match (completed, runs.each_ref().map(|(_, run)| run.passed())) {
        ([false, false], _) => (Tone::Bad, t.neither_completed()),
        ([true, false], _) => (Tone::Warn, t.only_completed(first)),
        ([false, true], _) => (Tone::Warn, t.only_completed(second)),
        (_, [true, false]) => (Tone::Good, t.only_passed(first)),
        (_, [false, true]) => (Tone::Good, t.only_passed(second)),
        _ => match differences(runs[0].1, runs[1].1, t) {
            Some(differences) => (Tone::Plain, t.sessions_differ(second, differences, first)),
            None => (Tone::Plain, t.sessions_alike()),
        },
    }
}

/// Such as `12% less time and 30% more tokens`.
fn differences(baseline: &Run, candidate: &Run, t: Language) -> Option<String> {
    let change = |figure: fn(&Run) -> Option<u64>| {
        let share = figure(candidate)? as f64 / figure(baseline)? as f64 - 1.0;
        (share.is_finite() && share.abs() >= 0.005).then(|| (share < 0.0, percent(share.abs())))
    };
    let time = change(|run| run.metrics.wall_ms).map(|(less, share)| {
        if less {
            t.less_time(share)
        } else {
            t.more_time(share)
        }
    });
    let tokens = change(|run| run.metrics.tokens.total()).map(|(less, share)| {
        if less {
            t.fewer_tokens(share)
        } else {
            t.more_tokens(share)
        }
    });
    time.into_iter()
        .chain(tokens)
        .reduce(|time, tokens| t.both(time, tokens))
}

fn several_models(session: &RecordedSession, t: Language) -> Option<String> {
    let all: u64 = session
        .routes
        .iter()
        .map(|share| share.replies)
        .fold(0, u64::saturating_add);
    let shares = session.routes.iter().map(|share| {
        let tokens = or_unknown(share.tokens, text::tokens);
        t.share_of_model(one_line(&share.route, 120), share.replies, all, tokens)
    });
    let shares: Vec<_> = shares.collect();
    (shares.len() > 1).then(|| t.several_models(&session.run.label, t.some_of(&shares)))
}

fn setup(session: &RecordedSession, t: Language) -> Vec<Fact> {
    let (labels, run) = (t.labels(), &session.run);
    let pairs = [
        (labels.session, run.session_ids.join("\n")),
        (labels.agent, run.agent.clone()),
        (
            labels.model,
            run.model
                .clone()
                .filter(|model| *model != run.agent)
                .unwrap_or_default(),
        ),
        (labels.preset, session.preset.clone().unwrap_or_default()),
        (labels.folder, session.folder.clone()),
        (labels.check, session.check.clone().unwrap_or_default()),
    ];
    let pairs = pairs.map(|(name, value)| (name.to_owned(), value));
    let all = pairs.into_iter().chain(prompts::listed(session, t));
    facts(all.map(|(name, value)| (format!("{} · {name}", run.label), value)))
}
