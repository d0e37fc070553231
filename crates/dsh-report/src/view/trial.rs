//! The page of a trial. It names directions that the data show, never a winner.

mod many;
mod repeat;

use dsh_stats::{Caveat, Finding, NumberSummary};
use serde::Serialize;

pub use self::many::RunRow;
use super::arms::{self, Arms};
use super::figures::{Scale, main_figures};
use super::measures::{self, Delta, is_settled};
use super::setup::facts;
use super::{Fact, Group, Page, Pill, Side, Tone, Who, checks, date, dotted, remarks};
use crate::view::checks::exposures;
use crate::{Language, Report};
use dsh_evidence::record::State;
use dsh_evidence::record::trial::{BASELINE, Block, CANDIDATE, Measure, PAIR, Standing, Trial};
use dsh_evidence::record::trial::{Slot, TrialRun};
use dsh_evidence::text::{money, one_line, or_unknown, percent};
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
    arms: Vec<Who>,
    t: Language,
}

pub fn page<'a>(trial: &'a Trial, report: &'a Report, t: Language) -> Page<'a> {
    let design = &trial.design;
    let view = View {
        trial,
        report,
        arms: arms::whos(trial),
        t,
    };
    let (page, kind, size) = if design.is_paired() {
        let pairs = t.count(view.pairs().len(), Noun::Pair);
        (view.paired(), t.labels().trial.to_owned(), pairs)
    } else {
        let size = [
            (design.arms.len(), Noun::Arm),
            (trial.runs.len(), Noun::Run),
        ];
        let size = size.map(|(number, noun)| Some(t.count(number, noun)));
        (view.many(), t.trial_of_arms(), dotted(size))
    };
    Page {
        kicker: dotted([
            Some(format!("{kind} {}", trial.header.id).trim().to_owned()),
            trial.shard.map(|shard| t.shard(shard)),
            Some(size),
            (design.tasks.len() > 1).then(|| t.count(design.tasks.len(), Noun::Task)),
            date(trial.header.created_ms),
        ]),
        label: view.label(),
        title: match &design.tasks[..] {
            [task] => task.prompt.clone(),
            _ => trial.header.title.clone(),
        },
        findings: view.findings(page.findings.clone()),
        cautions: view
            .unchecked()
            .into_iter()
            .chain(page.cautions.clone())
            .collect(),
        exposures: exposures(&trial.exposures(), t),
        notices: view.notices(),
        command: Some(repeat::command(trial)),
        setup: repeat::setup(trial, t),
        ..page
    }
}

/// Says so if a stopping rule spared some of the runs.
pub fn early_stop(trial: &Trial, t: Language) -> Option<String> {
    let made: u32 = trial.arms.iter().map(|arm| arm.runs).sum();
    trial
        .stopped_early
        .then(|| t.stopped_after_runs(made, trial.slots().len()))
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

impl<'a> View<'a> {
    /// The parts of the page that are about a baseline and a candidate.
    fn paired(&self) -> Page<'a> {
        let (trial, (tone, headline)) = (self.trial, self.answer());
        let group = |pair: Block<'a>| Group {
            runs: PAIR
                .iter()
                .filter_map(|&arm| Some((self.who(arm).clone(), pair.run(arm)?)))
                .collect(),
            ..Group::default()
        };
        // An import has the figures of its first pair only.
        let has_table = trial.summary.check.pairs > 0 && self.report.content.import.is_none();
        Page {
            tone,
            headline,
            findings: self.pair_findings(),
            sides: PAIR.map(|arm| self.side(arm)).into(),
            arms: has_table.then(|| Arms::of(trial, self.t)),
            measures: self.measures(),
            pairs: self
                .pairs()
                .into_iter()
                .map(|pair| self.row(pair))
                .collect(),
            groups: self.pairs().into_iter().map(group).collect(),
            ..Page::default()
        }
    }

    /// All but those that an early stop spared.
    fn pairs(&self) -> Vec<Block<'a>> {
        let mut pairs = self.trial.blocks();
        pairs.retain(|pair| {
            !pair.runs().is_empty() || pair.slots().any(|slot| self.trial.is_needed(slot))
        });
        pairs
    }

    fn label(&self) -> Option<Pill> {
        let (trial, t) = (self.trial, self.t);
        let state = Pill::of_state(trial.header.state, t);
        if trial.valid || trial.header.state == State::Running {
            return state.or(trial
                .stopped_early
                .then(|| Pill::new(Tone::Plain, t.stopped_early())));
        }
        let words = [
            Some(t.labels().invalid.to_owned()),
            state.map(|state| state.text),
        ];
        Some(Pill::new(Tone::Bad, dotted(words)))
    }

    /// Whether it ran to its end. Records from before `State::Invalid` say `Finished`.
    fn has_ended(&self) -> bool {
        matches!(self.trial.header.state, State::Finished | State::Invalid)
    }

    fn unchecked(&self) -> Option<String> {
        let mut tasks = self.trial.design.tasks.iter();
        tasks
            .all(|task| task.procedure.check.is_none())
            .then(|| self.t.trial_unchecked())
    }

    fn who(&self, arm: usize) -> &Who {
        &self.arms[arm]
    }

    fn name(&self, arm: usize) -> String {
        arms::name(&self.arms, arm)
    }

    fn numbers(&self) -> [&NumberSummary; 3] {
        let summary = &self.trial.summary;
        [&summary.wall_ms, &summary.tokens, &summary.cost_usd]
    }

    fn pairs_where(&self, holds: impl Fn([Standing; 2]) -> bool) -> usize {
        self.pairs()
            .into_iter()
            .filter(|pair| holds(PAIR.map(|arm| pair.standing(arm))))
            .count()
    }

    fn answer(&self) -> (Tone, String) {
        let (t, check) = (self.t, &self.trial.summary.check);
        let lost = self.pairs_where(|arms| arms.contains(&Standing::Lost));
        let scored = self.pairs_where(|arms| arms.iter().all(|arm| arm.is_scored()));
        let pairs = |count| t.count(count, Noun::Pair);
        if lost > 0 && !self.trial.valid && self.has_ended() {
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

    /// `own` are the findings that depend on the number of arms.
    fn findings(&self, own: Vec<String>) -> Vec<String> {
        let (t, trial) = (self.t, self.trial);
        let runs = |count: usize| t.count(count, Noun::Run);
        let limit = trial.summary.spent_usd.zip(trial.max_cost_usd);
        let limit = limit.filter(|_| trial.header.state == State::CostLimit);
        let mut findings = vec![
            trial.shard.map(|shard| t.only_shard(shard)),
            limit.map(|(spent, cap)| t.cost_limit_reached(money(spent), money(cap))),
            early_stop(trial, t),
            self.unchecked(),
        ];
        findings.extend(own.into_iter().map(Some));
        for (arm, result) in trial.arms.iter().enumerate() {
            let all = trial.runs_of(arm);
            let unclean = all.filter(|(_, run)| run.verdict().is_unclean()).count();
            let protected = result.tally.protected_changed as usize;
            findings.push((unclean > 0).then(|| t.unclean_runs(self.name(arm), runs(unclean))));
            findings
                .push((protected > 0).then(|| t.protected_runs(self.name(arm), runs(protected))));
        }
        findings.extend(trial.gates.iter().map(|gate| {
            let verdict = if gate.failed {
                t.gate_failed(&gate.condition)
            } else {
                t.gate_held(&gate.condition)
            };
            Some(
                gate.arm
                    .iter()
                    .fold(verdict, |verdict, arm| t.about(arm, verdict)),
            )
        }));
        let abridged = self.report.content.abridged_runs;
        findings.push((abridged > 0).then(|| t.evidence_left_out(runs(abridged))));
        findings.into_iter().flatten().collect()
    }

    fn pair_findings(&self) -> Vec<String> {
        let (t, trial, summary) = (self.t, self.trial, &self.trial.summary);
        let (check, planned) = (&summary.check, self.pairs().len());
        let done = self.pairs_where(|arms| arms.iter().all(|arm| arm.is_scored()));
        let unfinished = summary
            .baseline
            .unfinished
            .saturating_add(summary.candidate.unfinished);
        let has_lost = !trial.valid && self.pairs_where(|arms| arms.contains(&Standing::Lost)) > 0;
        let findings = [
            (has_lost && self.report.content.import.is_none())
                .then(|| t.invalid_advice(&trial.header.id)),
            (done < planned && !trial.valid).then(|| t.trial_partial(done, planned)),
            (check.pairs > 0)
                .then(|| t.pass_counts(check.baseline.passes, check.candidate.passes, check.pairs)),
            (unfinished > 0).then(|| t.unfinished_runs(t.count(unfinished as usize, Noun::Run))),
        ];
        findings
            .into_iter()
            .flatten()
            .chain(self.caveats())
            .collect()
    }

    fn notices(&self) -> Vec<String> {
        let (t, trial) = (self.t, self.trial);
        let of_runs = trial.run_notices().into_iter().map(|group| {
            let label = &self.who(group.arm).label;
            let first = trial.design.run_name(Slot {
                block: group.blocks[0],
                arm: group.arm,
            });
            let place = match group.blocks[..] {
                [_] if !trial.design.is_paired() => t.in_run(first),
                _ if !trial.design.is_paired() => {
                    t.in_runs(label, t.count(group.blocks.len(), Noun::Run), first)
                }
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
            note: failure.map(|failure| failure.message.in_report(self.t)),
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
            facts: pair
                .runs()
                .iter()
                .flat_map(|made| self.run_facts(made))
                .collect(),
        }
    }

    /// What there is to say of a run besides its evidence.
    fn run_facts(&self, made: &TrialRun) -> Vec<Fact> {
        let (t, labels, run) = (self.t, self.t.labels(), &made.run);
        let failure = run
            .failure
            .iter()
            .map(|failure| failure.message.in_report(t));
        let outcome: Vec<_> = failure
            .chain(remarks(&run.notices, &run.warnings, t))
            .collect();
        let notes = [
            (labels.session, run.session_ids.join("\n")),
            (labels.outcome, outcome.join("\n")),
            (labels.check, checks::lines(run, t).join("\n")),
            (labels.changed_protected, run.protected_changed.join("\n")),
        ];
        let notes = notes.map(|(name, value)| (format!("{} · {name}", run.label), value));
        let failures = made
            .lost_runs
            .iter()
            .filter_map(|lost| lost.failure.as_ref());
        let earlier = failures.map(|it| {
            (
                t.made_again(&self.who(made.slot.arm).label),
                it.message.in_report(t),
            )
        });
        facts(notes.into_iter().chain(earlier))
    }
}
