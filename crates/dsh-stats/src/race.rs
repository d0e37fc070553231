//! The hybrid rule for stopping a trial early, for any number of arms.

use crate::distributions::{ALPHA, sign_test};
use crate::{Sampling, e_value, holm};

/// The part of the 5% that is spent on stopping at an e-value of 100. The exact test has the rest.
const EARLY: f64 = 0.01;

/// Arms that are compared unit by unit, until more units could not change the verdict.
///
/// Two arms differ once their [`e_value`] reaches 100, or once the exact sign test is below 0.04
/// however the remaining units fall. Both make one p-value, which only ever falls towards that of
/// the whole trial. So Holm's correction holds at any moment, and an arm that is beaten can stop.
///
/// ```
/// let mut race = dsh_stats::Race::new(2, 100);
/// while race.is_running(0) {
///     race.push(&[0.0, 1.0]);
/// }
/// assert_eq!(race.stopped_after(0), Some(11));
/// ```
#[derive(Debug, Clone)]
pub struct Race {
    planned: usize,
    units: usize,
    duels: Vec<Duel>,
    stopped_after: Vec<Option<usize>>,
}

#[derive(Debug, Clone)]
struct Duel {
    arms: [usize; 2],
    wins: [usize; 2],
    /// The planned units that it has not seen.
    left: usize,
    /// The highest e-value so far.
    peak: f64,
    p_value: f64,
    /// The arm that was ahead when the p-value last fell.
    leader: usize,
}

impl Race {
    /// A race of at most `planned` units: pairs of one task, or tasks in random order.
    pub fn new(arms: usize, planned: usize) -> Self {
        let pairs = (0..arms).flat_map(|a| (a + 1..arms).map(move |b| [a, b]));
        let duel = |arms| Duel {
            arms,
            wins: [0; 2],
            left: planned,
            peak: 1.0,
            p_value: 1.0,
            leader: 0,
        };
        Self {
            planned,
            units: 0,
            duels: pairs.map(duel).collect(),
            stopped_after: vec![None; arms],
        }
    }

    /// Whether any result of so many units could set two of so many arms apart.
    pub fn can_settle(arms: usize, planned: usize) -> bool {
        let tests = (arms * arms.saturating_sub(1) / 2) as f64;
        tests * hybrid(e_value(planned, 0), sign_test(planned, 0)) < ALPHA
    }

    /// The units that it has seen.
    pub fn units(&self) -> usize {
        self.units
    }

    /// Whether this arm is needed in the next unit.
    pub fn is_running(&self, arm: usize) -> bool {
        self.units < self.planned && self.stopped_after[arm].is_none()
    }

    /// The units after which this arm stopped, if those are fewer than were planned.
    pub fn stopped_after(&self, arm: usize) -> Option<usize> {
        self.stopped_after[arm]
    }

    /// Whether it has stopped any arm, which decides the kind of interval.
    pub fn sampling(&self) -> Sampling {
        if self.stopped_after.iter().any(Option::is_some) {
            Sampling::Stopped
        } else {
            Sampling::Fixed
        }
    }

    /// The p-value of two arms, before Holm's correction.
    pub fn p_value(&self, [a, b]: [usize; 2]) -> f64 {
        let duel = self.duels.iter().find(|it| it.arms == [a.min(b), a.max(b)]);
        duel.map_or(1.0, |duel| duel.p_value)
    }

    /// Takes each arm's pass rate in the next unit. Those of arms that have stopped are ignored.
    pub fn push(&mut self, rates: &[f64]) {
        let running: Vec<_> = (0..rates.len()).map(|arm| self.is_running(arm)).collect();
        if !running.contains(&true) {
            return;
        }
        self.units += 1;
        for duel in &mut self.duels {
            if duel.arms.iter().all(|arm| running[*arm]) {
                duel.push(duel.arms.map(|arm| rates[arm]));
            }
        }
        if self.units < self.planned {
            self.stop_beaten_arms();
            self.stop_if_hopeless();
        }
    }

    fn stop_beaten_arms(&mut self) {
        let p_values: Vec<_> = self.duels.iter().map(|duel| duel.p_value).collect();
        for (duel, adjusted) in self.duels.iter().zip(holm(&p_values)) {
            if adjusted < ALPHA {
                self.stopped_after[duel.arms[1 - duel.leader]].get_or_insert(self.units);
            }
        }
    }

    fn stop_if_hopeless(&mut self) {
        let is_live = |duel: &&Duel| duel.arms.iter().all(|arm| self.is_running(*arm));
        if !self.duels.iter().filter(is_live).any(Duel::could_settle) {
            for stopped in &mut self.stopped_after {
                stopped.get_or_insert(self.units);
            }
        }
    }
}

impl Duel {
    fn push(&mut self, [a, b]: [f64; 2]) {
        self.left -= 1;
        self.wins[0] += usize::from(a > b);
        self.wins[1] += usize::from(b > a);
        let (ahead, behind) = self.score();
        self.peak = self.peak.max(e_value(ahead, behind));
        let at_worst = if ahead > behind + self.left {
            sign_test(ahead, behind + self.left)
        } else {
            1.0
        };
        let p_value = hybrid(self.peak, at_worst);
        if p_value < self.p_value {
            self.p_value = p_value;
            self.leader = usize::from(self.wins[1] > self.wins[0]);
        }
    }

    /// Whether the arms would differ if the one ahead won every unit that is left.
    fn could_settle(&self) -> bool {
        let (ahead, behind) = self.score();
        let at_best = ahead + self.left;
        let peak = self.peak.max(e_value(at_best, behind));
        // The first test is quick at any size, and mostly enough.
        hybrid(peak, 1.0) < ALPHA || hybrid(peak, sign_test(at_best, behind)) < ALPHA
    }

    fn score(&self) -> (usize, usize) {
        let [a, b] = self.wins;
        (a.max(b), a.min(b))
    }
}

/// One p-value that is below 0.05 if the e-value is above 100, or the exact one below 0.04.
fn hybrid(e_value: f64, exact: f64) -> f64 {
    (ALPHA / EARLY / e_value)
        .min(exact * ALPHA / (ALPHA - EARLY))
        .min(1.0)
}
