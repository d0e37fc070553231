//! Pairs, and their reduction to independent units.

use std::collections::BTreeMap;

use crate::Unit;

/// One observation of each arm, made under the same conditions.
#[derive(Debug, Clone, PartialEq)]
pub struct Pair<T> {
    /// The task that both arms worked on. Pairs with equal names are repeats of one task.
    pub task: String,
    /// The baseline's result.
    pub baseline: T,
    /// The candidate's result.
    pub candidate: T,
}

impl<T> Pair<T> {
    /// A pair on a named task.
    pub fn on(task: impl Into<String>, baseline: T, candidate: T) -> Self {
        Self {
            task: task.into(),
            baseline,
            candidate,
        }
    }
}

impl<T> From<(T, T)> for Pair<T> {
    /// `(baseline, candidate)`, on the unnamed task.
    fn from((baseline, candidate): (T, T)) -> Self {
        Self::on("", baseline, candidate)
    }
}

/// What the tests may treat as independent: the pairs of one task, or the means of several tasks.
#[derive(Default)]
pub(crate) struct Units {
    pub pairs: usize,
    pub tasks: usize,
    pub baseline: Vec<f64>,
    pub candidate: Vec<f64>,
    pub deltas: Vec<f64>,
}

impl Units {
    pub fn of<'a>(pairs: impl Iterator<Item = (&'a str, f64, f64)>) -> Self {
        let mut units = Self::default();
        let mut by_task: BTreeMap<&str, Vec<(f64, f64)>> = BTreeMap::new();
        for (task, baseline, candidate) in pairs {
            by_task.entry(task).or_default().push((baseline, candidate));
            units.pairs += 1;
        }
        units.tasks = by_task.len();
        for repeats in by_task.values() {
            match units.unit() {
                Unit::Task => units.push(repeats),
                Unit::Pair => repeats.chunks(1).for_each(|pair| units.push(pair)),
            }
        }
        units
    }

    pub fn unit(&self) -> Unit {
        if self.tasks > 1 {
            Unit::Task
        } else {
            Unit::Pair
        }
    }

    pub fn len(&self) -> usize {
        self.deltas.len()
    }

    fn push(&mut self, repeats: &[(f64, f64)]) {
        let average =
            |of: fn(&(f64, f64)) -> f64| repeats.iter().map(of).sum::<f64>() / repeats.len() as f64;
        self.baseline.push(average(|pair| pair.0));
        self.candidate.push(average(|pair| pair.1));
        // Subtracting first keeps the digits of small deltas between large values.
        self.deltas.push(average(|pair| pair.1 - pair.0));
    }
}

pub(crate) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
