"""Writes scipy_cases.json: small inputs, with SciPy's answers for reference.rs to match.

pip install scipy && python crates/dsh-stats/tests/stats/scipy_cases.py
"""

import json
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import stats

Case = dict[str, object]
Sample = NDArray[np.float64]


def measurement(name: str, baseline: Sample, candidate: Sample) -> Case:
    """A paired t test of candidate minus baseline, on values rounded to keep the file short."""
    baseline, candidate = baseline.round(4), candidate.round(4)
    test = stats.ttest_rel(candidate, baseline)
    return {
        "name": name,
        "baseline": baseline.tolist(),
        "candidate": candidate.tolist(),
        "mean_delta": float(np.mean(candidate - baseline)),
        "median_delta": float(np.median(candidate - baseline)),
        "ci95": list(test.confidence_interval(0.95)),
        "p_value": float(test.pvalue),
    }


def measurements() -> list[Case]:
    """From two pairs, which have the widest t interval, to an effect far out in the tail."""
    random = np.random.default_rng(1)
    cases = []
    for pairs in (2, 3, 6, 15):
        seconds = random.normal(60, 12, pairs)
        cases.append(measurement(f"normal, {pairs} pairs", seconds, seconds + random.normal(-4, 6, pairs)))
    for pairs in (4, 25):
        tokens = random.lognormal(10, 1, (2, pairs)).round()
        cases.append(measurement(f"skewed, {pairs} pairs", tokens[0], tokens[1]))
    cents = random.uniform(0.01, 0.05, (2, 8))
    cases.append(measurement("small values", cents[0], cents[1]))
    seconds = random.normal(60, 12, 12)
    cases.append(measurement("a large effect", seconds, seconds + random.normal(30, 2, 12)))
    return cases


def check(both: int, baseline_only: int, candidate_only: int, neither: int) -> Case:
    """McNemar's exact test is a binomial test on the pairs whose arms disagree."""
    pairs = both + baseline_only + candidate_only + neither

    def wilson(passes: int) -> list[float]:
        return list(stats.binomtest(passes, pairs).proportion_ci(0.95, method="wilson"))

    return {
        "both": both,
        "baseline_only": baseline_only,
        "candidate_only": candidate_only,
        "neither": neither,
        "p_value": float(stats.binomtest(candidate_only, baseline_only + candidate_only).pvalue),
        "baseline_wilson95": wilson(both + baseline_only),
        "candidate_wilson95": wilson(both + candidate_only),
    }


def checks() -> list[Case]:
    """Five and six pairs that agree on a winner lie on either side of p = 0.05."""
    tables = [(0, 0, 1, 0), (0, 0, 5, 0), (0, 0, 6, 0), (3, 2, 2, 3), (9, 1, 0, 0), (4, 9, 2, 5), (40, 12, 31, 17)]
    return [check(*table) for table in tables]


def main() -> None:
    """Writes one case a line, so that a change is easy to read in a diff."""

    def lines(cases: list[Case]) -> str:
        return "[\n" + ",\n".join(f"    {json.dumps(case)}" for case in cases) + "\n  ]"

    Path(__file__).with_suffix(".json").write_text(
        f'{{\n  "source": "scipy_cases.py, with SciPy {scipy.__version__}",\n'
        f'  "measurements": {lines(measurements())},\n'
        f'  "checks": {lines(checks())}\n}}\n'
    )


if __name__ == "__main__":
    main()
