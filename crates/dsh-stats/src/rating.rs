//! Bradley-Terry ratings, for players that have met unevenly often.

use crate::distributions::{ALPHA, t_beyond};

/// The penalty on each squared strength, as `alpha` in the Python library choix. It is a normal
/// prior with a deviation of 2, which keeps an unbeaten player's rating finite.
const PRIOR: f64 = 0.125;
const AVERAGE: f64 = 1000.0;
/// 400 points are odds of ten to one, as in Elo's system.
const POINTS: f64 = 400.0 / std::f64::consts::LN_10;

type Matrix = Vec<Vec<f64>>;

/// A meeting of two players.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Game {
    /// Their indices.
    pub players: [usize; 2],
    /// The first one's share of the win: 1, 0.5 for a tie, 0, or a mean of those.
    pub score: f64,
}

/// A player's strength.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// 1000 is the average of the players, and 400 more are odds of ten to one.
    pub points: f64,
    /// Its 95% interval.
    pub ci95: [f64; 2],
    /// The contests that the player took part in.
    pub contests: usize,
}

/// Rates each of `players`; `None` for one without a game. The games of one contest, such as a
/// round, may depend on each other.
///
/// The interval takes the larger of two variances: the model's, which knows that a few equal
/// results prove little, and that between whole contests, which knows that games share their runs.
pub fn ratings(players: usize, contests: &[Vec<Game>]) -> Vec<Option<Rating>> {
    let mut played = vec![0; players];
    for games in contests {
        let mut present: Vec<_> = games.iter().flat_map(|game| game.players).collect();
        present.sort_unstable();
        present.dedup();
        present.into_iter().for_each(|player| played[player] += 1);
    }
    let (strengths, covariance) = fit(players, &contests.concat());
    let mut between = vec![0.0; players];
    for games in contests {
        for (sum, row) in between.iter_mut().zip(&covariance) {
            let pulls = games.iter().map(|game| {
                let [a, b] = game.players;
                (row[a] - row[b]) * (game.score - chance(&strengths, game))
            });
            *sum += pulls.sum::<f64>().powi(2);
        }
    }
    // No game tells the level of all, which the prior alone sets.
    let rated = played.iter().filter(|contests| **contests > 0).count();
    let of_level = 1.0 / (2.0 * PRIOR * rated as f64);
    let rate = |player: usize| {
        let contests: usize = played[player];
        (contests > 0).then(|| {
            let variance = (covariance[player][player] - of_level).max(between[player]);
            let margin = t_beyond(ALPHA / 2.0, contests) * variance.sqrt() * POINTS;
            let points = AVERAGE + strengths[player] * POINTS;
            Rating {
                points,
                ci95: [points - margin, points + margin],
                contests,
            }
        })
    };
    (0..players).map(rate).collect()
}

fn chance(strengths: &[f64], game: &Game) -> f64 {
    let [a, b] = game.players;
    1.0 / (1.0 + (strengths[b] - strengths[a]).exp())
}

/// The strengths by Newton's method, and the inverse of the curvature there.
fn fit(players: usize, games: &[Game]) -> (Vec<f64>, Matrix) {
    const MOST_STEPS: usize = 100;
    let mut strengths = vec![0.0; players];
    let mut covariance = Matrix::new();
    for _ in 0..MOST_STEPS {
        let mut slope: Vec<f64> = strengths.iter().map(|it| -2.0 * PRIOR * it).collect();
        let mut curvature = diagonal(players, 2.0 * PRIOR);
        for game in games {
            let ([a, b], chance) = (game.players, chance(&strengths, game));
            let weight = chance * (1.0 - chance);
            slope[a] += game.score - chance;
            slope[b] -= game.score - chance;
            curvature[a][a] += weight;
            curvature[b][b] += weight;
            curvature[a][b] -= weight;
            curvature[b][a] -= weight;
        }
        covariance = inverse(curvature);
        let step_of = |row: &Vec<f64>| row.iter().zip(&slope).map(|(a, b)| a * b).sum::<f64>();
        let steps: Vec<_> = covariance.iter().map(step_of).collect();
        let longest = steps.iter().fold(0.0, |most, step| step.abs().max(most));
        // A long step could overshoot.
        for (strength, step) in strengths.iter_mut().zip(steps) {
            *strength += step / longest.max(1.0);
        }
        if longest < 1e-10 {
            break;
        }
    }
    (strengths, covariance)
}

fn diagonal(size: usize, value: f64) -> Matrix {
    let row = |at| (0..size).map(move |column| if column == at { value } else { 0.0 });
    (0..size).map(|at| row(at).collect()).collect()
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    let size = matrix.len();
    for (row, unit) in matrix.iter_mut().zip(diagonal(size, 1.0)) {
        row.extend(unit);
    }
    for at in 0..size {
        let pivot: Vec<_> = matrix[at].iter().map(|it| it / matrix[at][at]).collect();
        for row in &mut matrix {
            let factor = row[at];
            for (value, part) in row.iter_mut().zip(&pivot) {
                *value -= factor * part;
            }
        }
        matrix[at] = pivot;
    }
    matrix.iter().map(|row| row[size..].to_vec()).collect()
}
