//! The page of a round.

use super::setup::{Command, facts, procedure_facts};
use super::{
    Fact, Group, Opinion, Page, Pill, Side, Tone, Who, date, dotted, lines_changed, run_warnings,
};
use crate::record::{CheckStatus, Outcome, Round, Run, State};
use crate::report::Language;
use crate::report::words::Noun;
use crate::text::{duration, money, one_line};

type Runs<'a> = [(Who, &'a Run)];

pub fn page(round: &Round, t: Language) -> Page<'_> {
    let candidates = round.candidates.iter().enumerate();
    let mut runs: Vec<_> = candidates
        .map(|(index, run)| (Who::new(&run.label, &run.agent, index), run))
        .collect();
    runs.sort_by_key(|(_, run)| run.rank.unwrap_or(u32::MAX));
    let (tone, headline) = answer(round, &runs, t);
    let side = |(who, run): &(Who, &Run)| {
        let mut side = Side::of_run(who, run, t);
        side.leads = run.rank == Some(1) && run.passed();
        if round
            .adoption
            .as_ref()
            .is_some_and(|adoption| adoption.label == run.label)
        {
            side.pills.push(Pill::new(Tone::Good, t.labels().adopted));
        }
        side
    };
    Page {
        kicker: dotted([
            Some(format!("{} {}", t.labels().round, round.header.id)),
            Some(t.count(runs.len(), Noun::Candidate)),
            date(round.header.created_ms),
        ]),
        label: Pill::of_state(round.header.state, t),
        tone,
        headline,
        title: round.prompt.clone(),
        findings: findings(round, &runs, t),
        notices: [round.warnings.clone(), run_warnings(&runs)].concat(),
        sides: runs.iter().map(side).collect(),
        opinion: round.opinion.as_ref().map(|opinion| Opinion {
            caption: dotted([
                Some(t.opinion_of(&opinion.judge)),
                opinion.cost_usd.map(money),
            ]),
            order: opinion
                .order
                .iter()
                .filter_map(|label| find(&runs, label).cloned())
                .collect(),
            reasons: &opinion.reasons,
        }),
        command: Some(command(round)),
        setup: setup(round, t),
        groups: vec![Group {
            runs,
            base_check: Some(&round.base_check),
            logged_edits: false,
        }],
        ..Page::default()
    }
}

fn find<'a>(runs: &'a Runs, label: &str) -> Option<&'a Who> {
    runs.iter()
        .map(|(who, _)| who)
        .find(|who| who.label == label)
}

fn name(who: &Who, runs: &Runs, t: Language) -> String {
    let plain = who.plain_name(runs.iter().map(|(who, _)| who));
    plain.unwrap_or_else(|| t.candidate_named(&who.label))
}

fn answer(round: &Round, runs: &Runs, t: Language) -> (Tone, String) {
    let completed = runs
        .iter()
        .filter(|(_, run)| run.outcome == Some(Outcome::Completed))
        .count();
    let passed: Vec<_> = runs.iter().filter(|(_, run)| run.passed()).collect();
    match passed[..] {
        _ if round.header.state == State::Running => (Tone::Plain, t.still_running()),
        _ if completed == 0 => (Tone::Bad, t.none_completed()),
        _ if round.procedure.check.is_none() => (Tone::Plain, t.unchecked(completed, runs.len())),
        [] => (Tone::Bad, t.none_passed()),
        [(who, _)] => (Tone::Good, t.only_passed(name(who, runs, t))),
        [(who, _), ..] => (
            Tone::Good,
            t.several_passed(passed.len(), runs.len(), name(who, runs, t)),
        ),
    }
}

fn findings(round: &Round, runs: &Runs, t: Language) -> Vec<String> {
    let mut findings = Vec::new();
    if let Some((who, run)) = runs.first().filter(|(_, run)| run.passed())
        && let Some(wall_ms) = run.metrics.wall_ms
    {
        let files = t.count(run.changes.files as usize, Noun::File);
        findings.push(t.leader_work(
            name(who, runs, t),
            files,
            lines_changed(run),
            duration(wall_ms),
        ));
    }
    for (who, run) in runs
        .iter()
        .filter(|(_, run)| !run.protected_changed.is_empty())
    {
        let paths = one_line(&run.protected_changed.join(", "), 120);
        findings.push(t.edited_protected(name(who, runs, t), paths));
    }
    findings.extend(match round.base_check.status {
        CheckStatus::Passed => Some(t.base_passes()),
        CheckStatus::Failed => Some(t.base_fails()),
        CheckStatus::TimedOut | CheckStatus::NotRun => None,
    });
    if let Some(adoption) = &round.adoption
        && let Some(who) = find(runs, &adoption.label)
    {
        let commit: String = adoption.commit.chars().take(10).collect();
        findings.push(t.was_adopted(name(who, runs, t), commit));
    }
    findings.push(t.one_run_each());
    findings
}

fn command(round: &Round) -> String {
    let mut command = Command::new("compare");
    command.option(
        "-a",
        round
            .candidates
            .iter()
            .map(|run| format!("{}={}", run.label, run.agent)),
    );
    command.option("--base", [&round.base]);
    command.procedure(&round.procedure);
    command.option(
        "--judge",
        round.opinion.as_ref().map(|opinion| &opinion.judge),
    );
    command.finish(Some(&round.prompt))
}

fn setup(round: &Round, t: Language) -> Vec<Fact> {
    let labels = t.labels();
    let mut setup = facts([
        (labels.repository, round.header.repository.clone()),
        (labels.folder, round.folder.clone()),
        (labels.base, round.base.clone()),
        (labels.uncommitted, round.uncommitted.join("\n")),
        (labels.continues, round.continues.join(", ")),
    ]);
    setup.extend(procedure_facts(&round.procedure, t));
    let sessions = |run: &Run| (t.session_named(&run.label), run.session_ids.join("\n"));
    setup.extend(facts(round.candidates.iter().map(sessions)));
    setup
}
