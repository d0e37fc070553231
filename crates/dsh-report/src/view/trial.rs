//! The page of a trial. It names directions that the data show, never a winner.

mod repeat;

use dsh_stats::{Caveat, Finding, NumberSummary};
use serde::Serialize;

use super::figures::{Scale, main_figures};
use super::measures::{self, Delta, is_settled};
use super::setup::facts;
use super::{Fact, Group, Page, Pill, Side, Tone, Who, checks, date, dotted, remarks};
use crate::view::checks::exposures;
use crate::{Language, Report};
use dsh_evidence::record::State;
use dsh_evidence::record::trial::{BASELINE, Block, CANDIDATE, Measure, PAIR, Standing, Trial};
use dsh_evidence::text::{one_line, or_unknown, percent};
use dsh_words::Noun;

/// In the order of [`main_figures`].
const MEASURES: [Measure; 3] = [Measure::WallMs, Measure::Tokens, Measure::CostUsd];

#[derive(Serialize)]
pub struct PairRow {
    pub number: u32,
    pub task: String,
    pub first: &'static str,
    pub statuses: [Pill; 2],
    /// The counts of tests.
    pub tests: [Option<String>; 2],
    pub deltas: [String; 3],
    facts: Vec<Fact>,
}

struct View<'a> {
    trial: &'a Trial,
    report: &'a Report,
    arms: [Who; 2],
    t: Language,
}

pub fn page<'a>(trial: &'a Trial, report: &'a Report, t: Language) -> Page<'a> {
    let design = &trial.design;
    let arms = PAIR.map(|arm| Who::new(&design.arms[arm].label, &design.arms[arm].agent, arm));
    let view = View {
        trial,
        report,
        arms,
        t,
    };
    let state = Pill::of_state(trial.header.state, t);
    let is_invalid = !trial.valid && trial.header.state != State::Running;
    let (tone, headline) = view.answer();
    let group = |pair: Block<'a>| Group {
        runs: PAIR
            .iter()
            .filter_map(|&arm| Some((view.who(arm).clone(), pair.run(arm)?)))
            .collect(),
        ..Group::default()
    };
    Page {
        kicker: dotted([
            Some(
                format!("{} {}", t.labels().trial, trial.header.id)
                    .trim()
                    .to_owned(),
            ),
            trial.shard.map(|shard| t.shard(shard)),
            Some(t.count(trial.blocks().len(), Noun::Pair)),
            (design.tasks.len() > 1).then(|| t.count(design.tasks.len(), Noun::Task)),
            date(trial.header.created_ms),
        ]),
        label: if is_invalid {
            let words = [
                Some(t.labels().invalid.to_owned()),
                state.map(|state| state.text),
            ];
            Some(Pill::new(Tone::Bad, dotted(words)))
        } else {
            state
        },
        tone,
        headline,
        title: match &design.tasks[..] {
            [task] => task.prompt.clone(),
            _ => trial.header.title.clone(),
        },
        findings: view.findings(),
        exposures: exposures(&trial.exposures(), t),
        notices: view.notices(),
        sides: PAIR.map(|arm| view.side(arm)).into(),
        measures: view.measures(),
        pairs: trial
            .blocks()
            .into_iter()
            .map(|pair| view.row(pair))
            .collect(),
        groups: trial.blocks().into_iter().map(group).collect(),
        command: Some(repeat::command(trial)),
        setup: repeat::setup(trial, t),
        ..Page::default()
    }
}

/// The candidate's value minus the baseline's, if the pair enters that statistic.
pub fn delta(pair: Block<'_>, report: &Report, measure: Measure) -> Option<f64> {
    let index = pair.number as usize - 1;
    match (&report.content.import, measure) {
        (Some(import), Measure::WallMs) => Some((*import.deltas.get(index)?)?[0]),
        (Some(import), Measure::Tokens) => Some((*import.deltas.get(index)?)?[1]),
        _ => pair
            .values(PAIR, measure)
            .map(|[baseline, candidate]| candidate - baseline),
    }
}

impl View<'_> {
    fn who(&self, arm: usize) -> &Who {
        &self.arms[arm]
    }

    fn name(&self, arm: usize) -> String {
        let who = self.who(arm);
        who.plain_name(&self.arms)
            .unwrap_or_else(|| who.label.clone())
    }

    fn numbers(&self) -> [&NumberSummary; 3] {
        let summary = &self.trial.summary;
        [&summary.wall_ms, &summary.tokens, &summary.cost_usd]
    }

    fn pairs_where(&self, holds: impl Fn([Standing; 2]) -> bool) -> usize {
        self.trial
            .blocks()
            .into_iter()
            .filter(|pair| holds(PAIR.map(|arm| pair.standing(arm))))
            .count()
    }

    fn answer(&self) -> (Tone, String) {
        let (t, check) = (self.t, &self.trial.summary.check);
        let lost = self.pairs_where(|arms| arms.contains(&Standing::Lost));
        let scored = self.pairs_where(|arms| arms.iter().all(|arm| arm.is_scored()));
        let pairs = |count| t.count(count, Noun::Pair);
        if lost > 0 && self.trial.header.state == State::Finished {
            return (Tone::Bad, t.trial_invalid(pairs(lost)));
        }
        let (baseline, candidate) = (check.baseline.passes, check.candidate.passes);
        let mut numbers = self.numbers().into_iter().zip(main_figures(t)).rev();
        let settled = numbers.find_map(|(summary, (name, ..))| {
            Some((
                summary,
                name,
                summary
                    .percent
                    .filter(|_| is_settled(summary.reading.finding))?,
            ))
        });
        let headline = match (check.reading.finding, settled) {
            _ if scored == 0 => t.trial_empty(),
            (Finding::Higher, _) => t.passes_more(
                self.name(CANDIDATE),
                candidate,
                baseline,
                pairs(check.pairs),
            ),
            (Finding::Lower, _) => {
                t.passes_more(self.name(BASELINE), baseline, candidate, pairs(check.pairs))
            }
            (_, Some((summary, measure, change))) => {
                let (name, share) = (self.name(CANDIDATE), percent(change.abs() / 100.0));
                let word = if change < 0.0 {
                    Language::measure_lower
                } else {
                    Language::measure_higher
                };
                word(t, name, measure, share, pairs(summary.pairs))
            }
            _ => t.trial_unclear(pairs(scored)),
        };
        (Tone::Plain, headline)
    }

    fn findings(&self) -> Vec<String> {
        let (t, trial, summary) = (self.t, self.trial, &self.trial.summary);
        let (check, content) = (&summary.check, &self.report.content);
        let runs = |count: u32| t.count(count as usize, Noun::Run);
        let done = self.pairs_where(|arms| !arms.contains(&Standing::Pending));
        let unfinished = summary
            .baseline
            .unfinished
            .saturating_add(summary.candidate.unfinished);
        let has_lost = self.pairs_where(|arms| arms.contains(&Standing::Lost)) > 0;
        let has_check = trial
            .design
            .tasks
            .iter()
            .any(|task| task.procedure.check.is_some());
        let protected =
            |arm, count| (count > 0).then(|| t.protected_runs(self.name(arm), runs(count)));
        let unclean = |arm| {
            let all = trial.runs_of(arm);
            let count = all.filter(|(_, run)| run.verdict().is_unclean()).count();
            (count > 0).then(|| t.unclean_runs(self.name(arm), runs(count as u32)))
        };
        let mut findings = vec![
            trial.shard.map(|shard| t.only_shard(shard)),
            (has_lost && content.import.is_none()).then(|| t.invalid_advice(&trial.header.id)),
            (done < trial.blocks().len()).then(|| t.trial_partial(done, trial.blocks().len())),
            (check.pairs > 0)
                .then(|| t.pass_counts(check.baseline.passes, check.candidate.passes, check.pairs)),
            (!has_check).then(|| t.trial_unchecked()),
            (unfinished > 0).then(|| t.unfinished_runs(runs(unfinished))),
            unclean(BASELINE),
            unclean(CANDIDATE),
            protected(BASELINE, summary.baseline.protected_changed),
            protected(CANDIDATE, summary.candidate.protected_changed),
        ];
        findings.extend(trial.gates.iter().map(|gate| {
            Some(if gate.failed {
                t.gate_failed(&gate.condition)
            } else {
                t.gate_held(&gate.condition)
            })
        }));
        findings.extend(self.caveats().into_iter().map(Some));
        findings.push(
            (content.abridged_runs > 0)
                .then(|| t.evidence_left_out(t.count(content.abridged_runs, Noun::Run))),
        );
        findings.into_iter().flatten().collect()
    }

    fn notices(&self) -> Vec<String> {
        let (t, trial) = (self.t, self.trial);
        let of_runs = trial.run_notices().into_iter().map(|group| {
            let label = &self.who(group.arm).label;
            let place = match group.blocks[..] {
                [only] => t.in_pair(label, only),
                _ => t.in_pairs(
                    label,
                    t.count(group.blocks.len(), Noun::Pair),
                    group.blocks[0],
                ),
            };
            t.about(place, t.notice(group.first))
        });
        let own = remarks(&trial.notices, &trial.warnings, t);
        own.into_iter().chain(of_runs).collect()
    }

    /// Each once, after the measures that it is about unless it is about the whole trial.
    fn caveats(&self) -> Vec<String> {
        let (t, check) = (self.t, &self.trial.summary.check);
        let names = main_figures(t).map(|(name, ..)| name);
        let numbers = || names.iter().zip(self.numbers().map(|it| &it.reading));
        let checked = (check.pairs > 0).then_some(&check.reading);
        let mut texts = Vec::new();
        for reading in checked.into_iter().chain(numbers().map(|(_, it)| it)) {
            for caveat in &reading.caveats {
                let about = numbers().filter(|(_, it)| it.caveats.contains(caveat));
                let about: Vec<_> = about.map(|(name, _)| *name).collect();
                let text = match caveat {
                    Caveat::NoVariance | Caveat::Skewed => {
                        t.about(about.join(" · "), super::reading::caveat(t, *caveat))
                    }
                    _ => super::reading::caveat(t, *caveat).to_owned(),
                };
                if !texts.contains(&text) {
                    texts.push(text);
                }
            }
        }
        texts
    }

    fn side(&self, arm: usize) -> Side {
        let (t, summary, labels) = (self.t, &self.trial.summary, self.t.labels());
        let passes = [&summary.check.baseline, &summary.check.candidate][arm];
        let lost = [summary.baseline.lost, summary.candidate.lost][arm];
        let names = [labels.mean_time, labels.mean_tokens, labels.mean_cost];
        let mean = |index: usize| {
            let (numbers, (_, scale, _)) = (self.numbers()[index], main_figures(t)[index]);
            let mean = [numbers.baseline.mean, numbers.candidate.mean][arm];
            Fact::new(names[index], or_unknown(mean, |mean| scale.write(mean)))
        };
        let interval = passes
            .ci95
            .map(|[low, high]| t.interval(percent(low), percent(high)));
        let pills = [
            passes
                .rate
                .map(|_| Pill::new(Tone::Plain, t.passed_of(passes.passes, summary.check.pairs))),
            (lost > 0).then(|| Pill::new(Tone::Warn, format!("{} × {lost}", labels.no_data))),
            interval.map(|interval| Pill::new(Tone::Plain, interval)),
        ];
        let failures = self
            .trial
            .blocks()
            .into_iter()
            .filter(|pair| pair.standing(arm) == Standing::Lost);
        let failure = failures
            .filter_map(|pair| pair.run(arm)?.failure.as_ref())
            .next();
        let setup = &self.trial.design.arms[arm];
        Side {
            who: self.who(arm).clone(),
            detail: dotted([
                Some([labels.baseline, labels.candidate][arm].to_owned())
                    .filter(|role| !role.eq_ignore_ascii_case(&setup.label)),
                setup
                    .route
                    .clone()
                    .filter(|route| !setup.agent.contains(route)),
            ]),
            rank: None,
            leads: false,
            pills: pills.into_iter().flatten().collect(),
            checks: Vec::new(),
            note: failure.map(|failure| failure.message.to_string()),
            stats: (0..3).map(mean).collect(),
        }
    }

    fn deltas(&self, measure: Measure) -> Vec<Delta> {
        let pairs = self.trial.blocks().into_iter();
        let known = |pair: Block<'_>| Some((pair.number, delta(pair, self.report, measure)?));
        pairs.filter_map(known).collect()
    }

    fn measures(&self) -> Vec<measures::Measure> {
        let (t, summary) = (self.t, &self.trial.summary);
        let numbers = (0..3).map(|index| {
            let (name, scale, _) = main_figures(t)[index];
            measures::Measure::of_numbers(
                name,
                scale,
                self.numbers()[index],
                &self.deltas(MEASURES[index]),
                t,
            )
        });
        let passes = measures::Measure::of_passes(&summary.check, &self.deltas(Measure::Check), t);
        [passes].into_iter().chain(numbers).flatten().collect()
    }

    fn row(&self, pair: Block<'_>) -> PairRow {
        let (t, labels) = (self.t, self.t.labels());
        let status = |arm| {
            pair.run(arm)
                .map_or(Pill::new(Tone::Plain, labels.not_run), |run| {
                    Pill::of_run(run, t)
                })
        };
        let signed = |(measure, scale): (Measure, Scale)| {
            or_unknown(delta(pair, self.report, measure), |delta| {
                scale.signed(delta)
            })
        };
        let runs = PAIR.into_iter().filter_map(|arm| pair.run(arm));
        let notes = runs.flat_map(|run| {
            let failure = run
                .failure
                .iter()
                .map(|failure| failure.message.to_string())
                .chain(remarks(&run.notices, &run.warnings, t));
            [
                (labels.session, run.session_ids.join("\n")),
                (labels.outcome, failure.collect::<Vec<_>>().join("\n")),
                (labels.check, checks::lines(run, t).join("\n")),
                (labels.changed_protected, run.protected_changed.join("\n")),
            ]
            .map(|(name, value)| (format!("{} · {name}", run.label), value))
        });
        let lost_runs = pair.lost_runs().filter_map(|(arm, lost)| {
            Some((
                t.made_again(&self.who(arm).label),
                lost.failure.as_ref()?.message.to_string(),
            ))
        });
        PairRow {
            number: pair.number,
            task: match self.trial.design.tasks.len() {
                1 => String::new(),
                _ => one_line(&pair.task.name, 80),
            },
            first: [labels.baseline, labels.candidate][pair.first().min(CANDIDATE)],
            statuses: PAIR.map(status),
            tests: PAIR.map(|arm| Some(checks::counts(pair.run(arm)?.check.tests?, t))),
            deltas: [0, 1, 2].map(|index| signed((MEASURES[index], main_figures(t)[index].1))),
            facts: facts(notes.chain(lost_runs)),
        }
    }
}
