//! What the arms' figures amount to, in words. A name is put first only where the tests allow it.

use dsh_evidence::record::Trial;
use dsh_evidence::text::money;
use dsh_words::Noun;

use super::{name, whos};
use crate::Language;
use crate::view::figures::Scale;

/// Longer names than this, together, would not leave room for the rest of a card's headline.
const MOST_NAME_CHARS: usize = 44;

/// The arms that the data cannot tell from `arm`, best first.
pub fn peers(trial: &Trial, arm: usize) -> Vec<usize> {
    let mut others = trial.ranking();
    others.retain(|other| {
        *other != arm
            && trial
                .comparison([arm, *other])
                .is_none_or(|it| !it.is_settled())
    });
    others
}

/// The arm with the highest pass rate, and its peers.
fn top(trial: &Trial) -> Vec<usize> {
    let first = trial.ranking()[0];
    [vec![first], peers(trial, first)].concat()
}

fn work(trial: &Trial, units: usize, t: Language) -> String {
    match (trial.design.tasks.len(), units) {
        (1, _) => t.count(units, Noun::Repeat),
        _ => t.count(units, Noun::Task),
    }
}

/// The tasks, or repeats of the only task, in which any run is data.
fn units(trial: &Trial) -> usize {
    let mut blocks = trial.blocks();
    blocks.retain(|block| (0..trial.arms.len()).any(|arm| block.standing(arm).is_scored()));
    if trial.design.tasks.len() > 1 {
        blocks.dedup_by_key(|block| &block.task.name);
    }
    blocks.len()
}

pub fn headline(trial: &Trial, t: Language) -> String {
    let (all, top) = (whos(trial), top(trial));
    let arms = |count| t.count(count, Noun::Arm);
    let first = &trial.arms[top[0]];
    let is_peer_of_all = |arm: &usize| {
        let own = peers(trial, *arm);
        top.iter().all(|other| other == arm || own.contains(other))
    };
    match top.len() {
        _ if trial.arms.iter().all(|arm| arm.runs == 0) => t.arms_empty(),
        _ if first.rate.is_some() && trial.comparisons.iter().all(|it| it.pairs == 0) => {
            t.arms_uncompared()
        }
        1 => t.arm_wins(name(&all, top[0]), first.passes, first.checked),
        count if count < all.len() && top.iter().all(is_peer_of_all) => {
            let names: Vec<_> = top.iter().map(|arm| name(&all, *arm)).collect();
            let named = match names.split_last() {
                Some((last, others)) if names.join(", ").chars().count() <= MOST_NAME_CHARS => {
                    t.and(t.items(others, 0), last)
                }
                _ => arms(count),
            };
            t.arms_share_top(named, arms(all.len() - count))
        }
        _ if trial.comparisons.iter().any(|it| it.is_settled()) => {
            t.arms_differ_below(arms(all.len()))
        }
        count => t.arms_unclear(arms(count), work(trial, units(trial), t)),
    }
}

/// What a reader needs to weigh the table of more than two arms.
pub fn findings(trial: &Trial, t: Language) -> Vec<String> {
    if trial.arms.iter().all(|arm| arm.rate.is_none()) {
        return Vec::new();
    }
    let unpriced = trial
        .arms
        .iter()
        .filter(|arm| arm.runs > 0 && arm.mean_cost_usd.is_none());
    let unpriced: Vec<_> = unpriced.map(|arm| &arm.label).collect();
    let findings = [
        cheapest_at_top(trial, t),
        too_few(trial, t),
        Some(t.how_compared(trial.comparisons.len())),
        Some(match trial.design.tasks.len() {
            1 => t.one_task_only(),
            _ => t.tasks_count_once(units(trial)),
        }),
        (!unpriced.is_empty()).then(|| t.costs_unknown(t.items(&unpriced, 0))),
    ];
    findings.into_iter().flatten().collect()
}

/// Only where the tests have narrowed the field, and every cost in it is known.
pub fn cheapest_at_top(trial: &Trial, t: Language) -> Option<String> {
    let top = top(trial);
    let costs = top
        .iter()
        .map(|arm| Some((*arm, trial.arms[*arm].cost_per_pass_usd?)));
    let costs: Vec<_> = costs.collect::<Option<_>>()?;
    let (arm, cost) = costs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    (2..trial.arms.len())
        .contains(&top.len())
        .then(|| t.cheapest_at_top(name(&whos(trial), arm), money(cost)))
}

/// Says so if not even a clean sweep could have shown a difference.
pub fn too_few(trial: &Trial, t: Language) -> Option<String> {
    let (units, tests) = (units(trial), trial.comparisons.len() as f64);
    let is_enough = |units: &usize| tests * 2.0 * 0.5_f64.powi(*units as i32) < 0.05;
    let least = (1..).find(is_enough)?;
    let arms = t.count(trial.arms.len(), Noun::Arm);
    (1..least)
        .contains(&units)
        .then(|| t.too_few_for_arms(work(trial, units, t), arms, work(trial, least, t)))
}

/// The cheap arm first, and the strong one when the check fails.
pub fn cascade(trial: &Trial, t: Language) -> Option<String> {
    let all = whos(trial);
    let Some(cascade) = &trial.cascade else {
        let first = trial.ranking()[0];
        let (best, priced) = (
            &trial.arms[first],
            trial.arms.iter().filter_map(|arm| arm.mean_cost_usd),
        );
        let is_cheapest = best
            .mean_cost_usd
            .is_some_and(|own| priced.clone().all(|other| own <= other));
        return (is_cheapest && priced.count() > 1 && best.passes > 0)
            .then(|| t.cascade_needless(name(&all, first)));
    };
    let named = |label: &str| Some(name(&all, all.iter().position(|who| who.label == label)?));
    let took = |cost: Option<f64>, time: Option<f64>| match (
        cascade.cost_usd.and(cascade.alone_cost_usd).and(cost),
        time,
    ) {
        (Some(cost), _) => t.for_money(money(cost)),
        (None, Some(time)) => t.in_time(Scale::Time.write(time)),
        (None, None) => String::new(),
    };
    let sentences = [
        Some(t.cascade(
            named(&cascade.first)?,
            named(&cascade.then)?,
            cascade.passes,
            cascade.attempts,
            took(cascade.cost_usd, cascade.wall_ms),
        )),
        Some(t.cascade_alone(
            named(&cascade.then)?,
            cascade.alone_passes,
            took(cascade.alone_cost_usd, cascade.alone_wall_ms),
        )),
        cascade.cheaper.as_ref().and_then(|it| {
            Some(t.cascade_cheaper(named(&it.first)?, it.passes, money(it.cost_usd)))
        }),
        cascade
            .needs_hidden_tests
            .then(|| t.cascade_needs_hidden_tests()),
        Some(t.cascade_in_hindsight()),
    ];
    let sentences: Vec<_> = sentences.into_iter().flatten().collect();
    Some(sentences.join(t.pick(" ", "")))
}
