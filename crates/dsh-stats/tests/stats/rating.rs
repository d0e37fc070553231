use dsh_stats::{Game, ratings};

/// A contest for each game of these records: two players, and the first one's wins, ties and losses.
fn contests(records: &[(usize, usize, [usize; 3])]) -> Vec<Vec<Game>> {
    let mut contests = Vec::new();
    for &(a, b, counts) in records {
        for (score, count) in [1.0, 0.5, 0.0].into_iter().zip(counts) {
            contests.extend(vec![
                vec![Game {
                    players: [a, b],
                    score
                }];
                count
            ]);
        }
    }
    contests
}

#[test]
fn ratings_match_those_that_choix_gives() {
    // `choix_case.py` has the same games.
    let records = [
        (0, 1, [7, 2, 3]),
        (0, 2, [4, 0, 0]),
        (1, 2, [5, 1, 2]),
        (1, 3, [0, 0, 2]),
        (2, 3, [1, 3, 6]),
    ];
    let found = ratings(4, &contests(&records));
    for (found, expected) in found.into_iter().zip([1116.81, 962.768, 837.23, 1083.193]) {
        let points = found.unwrap().points;
        assert!(
            (points - expected).abs() < 0.002,
            "{points} is not {expected}"
        );
    }
}

#[test]
fn a_short_unbeaten_run_has_a_finite_rating_and_proves_nothing() {
    let found = ratings(3, &contests(&[(0, 1, [2, 0, 0])]));
    let [winner, loser] = [found[0].unwrap(), found[1].unwrap()];
    assert!((1100.0..1300.0).contains(&winner.points));
    assert!(winner.ci95[0] < loser.points);
    assert_eq!((winner.contests, found[2]), (2, None));

    let long = ratings(2, &contests(&[(0, 1, [30, 0, 3])]));
    assert!(long[0].unwrap().ci95[0] > long[1].unwrap().ci95[1]);
}

#[test]
fn games_that_share_a_contest_count_as_that_one() {
    let width = |contests: &[Vec<Game>]| {
        let [low, high] = ratings(2, contests)[0].unwrap().ci95;
        high - low
    };
    let once = contests(&[(0, 1, [12, 0, 8])]);
    let tenfold: Vec<_> = once.iter().map(|games| games.repeat(10)).collect();
    assert!(width(&tenfold) > 0.95 * width(&once));
}
