//! Several tests on the same data.

/// Holm's (1979) adjusted p-values, in the order given. Calling those below a level significant
/// keeps the chance of any false finding at that level, however the tests depend on each other.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut ascending: Vec<usize> = (0..p_values.len()).collect();
    ascending.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let mut adjusted = vec![1.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, index) in ascending.into_iter().enumerate() {
        let tests_left = (p_values.len() - rank) as f64;
        highest = highest.max(p_values[index] * tests_left).min(1.0);
        adjusted[index] = highest;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::holm;

    #[test]
    fn each_value_is_scaled_by_the_tests_left_and_never_falls_below_a_smaller_one() {
        assert_eq!(
            holm(&[0.125, 0.03125, 0.75, 0.15625, 0.625]),
            [0.5, 0.15625, 1.0, 0.5, 1.0]
        );
        assert_eq!(holm(&[0.04]), [0.04]);
        assert!(holm(&[]).is_empty());
    }
}
