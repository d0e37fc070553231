//! The page of a round.

use super::cross::CrossGrid;
use super::ranking::{Conclusion, Ranking, is_winner};
use super::setup::{Command, confinement_facts, facts, procedure_facts};
use super::turns::{self, TurnView};
use super::{
    Fact, Group, Opinion, Page, Pill, Side, Tone, Who, checks, date, dotted, lines_changed,
    remarks, run_warnings,
};
use crate::Language;
use crate::view::checks::exposures;
use dsh_evidence::record::{
    AdoptionKind, CheckStatus, CheckVerdict, Round, Run, SharedConfinement,
};
use dsh_evidence::text::{duration, money, one_line};
use dsh_words::Noun;

type Runs<'a> = [(Who, &'a Run)];

pub fn page(round: &Round, t: Language) -> Page<'_> {
    let candidates = round.candidates.iter().enumerate();
    let mut runs: Vec<_> = candidates
        .map(|(index, run)| (Who::new(&run.label, &run.agent, index), run))
        .collect();
    runs.sort_by_key(|(_, run)| round.place(run).map_or(u32::MAX, |place| place.rank));
    let ranking = Ranking::of(round);
    let (tone, headline) = answer(&ranking, &runs, t);
    let side = |(who, run): &(Who, &Run)| {
        let mut side = Side::of_run(who, run, t);
        side.rank = round.place(run).map(|place| match place.is_tied {
            true => t.tied_rank(place.rank),
            false => format!("#{}", place.rank),
        });
        side.leads = is_winner(run);
        if run.turns.len() > 1 {
            side.detail = dotted([Some(side.detail), Some(t.turn_count(run.turns.len()))]);
        }
        if round
            .adoptions()
            .any(|adoption| adoption.label == run.label)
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
        ruling: ruling(&ranking, t),
        findings: findings(round, &ranking, &runs, t),
        exposures: exposures(&round.exposures(), t),
        notices: [
            remarks(&round.notices, &round.warnings, t),
            run_warnings(&runs, t),
        ]
        .concat(),
        sides: runs.iter().map(side).collect(),
        cross: CrossGrid::of(round, t),
        turns: runs
            .iter()
            .flat_map(|(_, run)| TurnView::all(run, t))
            .collect(),
        opinion: round.current_opinion().map(|opinion| Opinion {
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

fn answer(ranking: &Ranking, runs: &Runs, t: Language) -> (Tone, String) {
    let (all, passed, leaders) = (runs.len(), ranking.passed, ranking.leaders.len());
    // The runs are in the order of their ranks.
    let names = match &runs[..leaders] {
        [(who, _)] => name(who, runs, t),
        [(first, _), (second, _)] => t.and(name(first, runs, t), name(second, runs, t)),
        _ => ranking.leader_labels(t),
    };
    match (ranking.conclusion, leaders) {
        (Conclusion::Running, _) => (Tone::Plain, t.still_running()),
        (Conclusion::NoneCompleted, _) => (Tone::Bad, t.none_completed()),
        (Conclusion::Unchecked, _) => (Tone::Plain, t.unchecked(ranking.completed, all)),
        (Conclusion::CheckDidNotRun, _) => (Tone::Warn, t.none_checked()),
        (Conclusion::NoCleanPass, 0) => (Tone::Bad, t.none_passed()),
        (Conclusion::NoCleanPass, 1) => (Tone::Warn, t.none_clean(names)),
        (Conclusion::NoCleanPass, _) => (Tone::Warn, t.none_clean_tie(names)),
        (Conclusion::Passed, 0) => (Tone::Plain, t.passed_of(passed, all)),
        (Conclusion::Passed, _) if ranking.is_alone => (Tone::Good, t.sole_passed(names)),
        (Conclusion::Passed, _) if passed == 1 && ranking.has_unclean => {
            (Tone::Good, t.only_clean(names))
        }
        (Conclusion::Passed, _) if passed == 1 => (Tone::Good, t.only_passed(names)),
        (Conclusion::Passed, 1) => (Tone::Good, t.several_passed(passed, all, names)),
        (Conclusion::Passed, _) => (Tone::Good, t.several_tie(passed, all, names)),
    }
}

/// The rule that decided. The headline has said the rest.
fn ruling(ranking: &Ranking, t: Language) -> Option<String> {
    Some(match (ranking.leaders.len(), ranking.rule(t)) {
        _ if ranking.conclusion == Conclusion::Running || ranking.is_alone => return None,
        (0, _) => t.nobody_ranked(),
        (1, Some(rule)) => t.decided_by(ranking.leader_labels(t), rule),
        (1, None) => t.ranked_earlier(),
        (_, Some(_)) => ranking.sentence("", t),
        (_, None) => t.all_tie(),
    })
}

fn findings(round: &Round, ranking: &Ranking, runs: &Runs, t: Language) -> Vec<String> {
    let mut findings = Vec::new();
    if let Some((who, run)) = runs.first().filter(|(_, run)| run.passed())
        && ranking.leaders.len() == 1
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
        let paths = one_line(&t.some_of(&run.protected_changed), 120);
        findings.push(match run.verdict() {
            CheckVerdict::OwnTestsOnly => t.may_be_right(name(who, runs, t)),
            _ => t.edited_protected(name(who, runs, t), paths),
        });
    }
    findings.extend(match round.base_check.status {
        CheckStatus::Passed => Some(t.base_passes()),
        CheckStatus::Failed => Some(match round.base_check.tests {
            Some(tests) => t.base_fails_with(checks::counts(tests, t)),
            None => t.base_fails(),
        }),
        CheckStatus::TimedOut | CheckStatus::NotRun => None,
    });
    for (who, run) in runs {
        let remarks = turns::remarks(run).into_iter();
        findings.extend(remarks.map(|remark| t.about(&who.label, remark.in_report(t))));
    }
    for adoption in round.adoptions() {
        let Some(name) = find(runs, &adoption.label).map(|who| name(who, runs, t)) else {
            continue;
        };
        let commit = format!("{:.10}", adoption.commit.as_deref().unwrap_or_default());
        let mut sentence = match (adoption.kind, &adoption.branch) {
            (AdoptionKind::Uncommitted, _) => t.was_adopted_uncommitted(name),
            (AdoptionKind::Reply, _) => t.reply_was_kept(name),
            (_, Some(branch)) => t.was_adopted_onto(name, commit, branch),
            (_, None) => t.was_adopted(name, commit),
        };
        if !adoption.paths.is_empty() {
            sentence = format!("{sentence} {}", t.only_files(t.some_of(&adoption.paths)));
        }
        findings.push(sentence);
    }
    findings.push(t.one_run_each());
    findings
}

fn command(round: &Round) -> String {
    let mut command = Command::new("compare");
    command.option(
        "-a",
        round.candidates.iter().map(|run| {
            let first = run.turns.first().and_then(|turn| turn.agent.as_ref());
            format!("{}={}", run.label, first.unwrap_or(&run.agent))
        }),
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
    setup.extend(confinement_facts(
        SharedConfinement::of(&round.candidates),
        &round.procedure,
        t,
    ));
    let sessions = |run: &Run| (t.session_named(&run.label), run.session_ids.join("\n"));
    setup.extend(facts(round.candidates.iter().map(sessions)));
    setup
}
