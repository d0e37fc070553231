//! The tail areas and quantiles that the tests need.

use statrs::distribution::{Binomial, Continuous, ContinuousCDF, Discrete, StudentsT};

/// The level of every test; intervals cover 1 - ALPHA.
pub(crate) const ALPHA: f64 = 0.05;
/// The standard normal quantile at 1 - ALPHA / 2.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

fn student(freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.max(1) as f64).expect("scale and freedom are positive")
}

/// The upper quantile of Student's t that leaves `tail` (below one half) beyond it.
pub(crate) fn t_beyond(tail: f64, freedom: usize) -> f64 {
    // statrs's own inverse loses digits as the freedom grows. The tail area is convex above zero,
    // so Newton's method climbs from there to the root without overshooting.
    let t = student(freedom);
    let mut x = 0.0;
    for _ in 0..50 {
        let step = (t.sf(x) - tail) / t.pdf(x);
        x += step;
        if step <= 1e-13 * x {
            break;
        }
    }
    x
}

pub(crate) fn t_test(statistic: f64, freedom: usize) -> f64 {
    (2.0 * student(freedom).sf(statistic.abs())).min(1.0)
}

/// The exact two-sided sign test. On pass/fail pairs this is the exact McNemar test.
pub(crate) fn sign_test(up: usize, down: usize) -> f64 {
    if up.abs_diff(down) <= 1 {
        return 1.0;
    }
    let (trials, rarer) = (up + down, up.min(down));
    if trials <= 50 {
        // These counts are exact in an f64, so that 6 of 6 gives 0.03125 to the last digit.
        let ways = (0..rarer).scan(1.0, |ways, k| {
            *ways = *ways * (trials - k) as f64 / (k + 1) as f64;
            Some(*ways)
        });
        return 2.0 * (1.0 + ways.sum::<f64>()) / 2f64.powi(trials as i32);
    }
    let coin = Binomial::new(0.5, trials as u64).expect("one half is a probability");
    let terms = (0..=rarer as u64).rev().map(|k| coin.pmf(k));
    (2.0 * terms.take_while(|term| *term > 0.0).sum::<f64>()).min(1.0)
}
