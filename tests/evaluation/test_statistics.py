import math

import numpy as np
import pytest

from retrofit.evaluation import compute_mrds
from retrofit.evaluation.statistics import compute_critical_difference, compute_spearman


@pytest.mark.parametrize(
    ("pair_count", "expected"),
    [
        (999, [0.073, 0.057, 0.032, 0.052, 0.040, 0.023]),
        (3500, [0.039, 0.030, 0.017, 0.027, 0.021, 0.012]),
        (2003, [0.051, 0.040, 0.023, 0.036, 0.028, 0.016]),
    ],
)
def test_mrds_matches_table_1_of_zhang_et_al(pair_count, expected):
    thresholds = [compute_mrds(pair_count, r, p) for p in (0.01, 0.05) for r in (0.5, 0.7, 0.9)]
    assert [int(1000 * value) / 1000 for value in thresholds] == expected  # the table rounds down


@pytest.mark.parametrize("noise", [0.3, 3])
@pytest.mark.parametrize("shares_words", [False, True])
def test_equally_good_tables_differ_significantly_in_5_percent_of_trials(shares_words, noise):
    random = np.random.default_rng(0)
    word_ids = (
        random.integers(100, size=(300, 2)) if shares_words else np.arange(600).reshape(-1, 2)
    )

    def compute_dots(vectors):
        return np.vecdot(vectors[word_ids[:, 0]], vectors[word_ids[:, 1]])

    verdicts = []
    for _ in range(600):
        true_vectors, *errors = random.normal(size=(3, 600, 8))
        gold = compute_dots(true_vectors).round()
        first, second = (compute_dots(true_vectors + noise * error) for error in errors)
        difference = compute_spearman(first, gold) - compute_spearman(second, gold)
        verdicts.append(
            abs(difference) > compute_critical_difference(first, second, gold, word_ids)
        )
    assert np.mean(verdicts) == pytest.approx(0.05, abs=0.025)  # 2.8 standard errors


def test_critical_difference_matches_the_jackknife():
    random = np.random.default_rng(0)
    gold = random.normal(size=300).round()
    first, second = (gold + random.normal(size=(2, 300))).round(1)
    differences = [
        compute_spearman(first[mask], gold[mask]) - compute_spearman(second[mask], gold[mask])
        for mask in ~np.eye(300, dtype=bool)
    ]
    expected = 1.96 * math.sqrt(299 * np.var(differences))
    actual = compute_critical_difference(first, second, gold, np.arange(600).reshape(-1, 2))
    assert actual == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("values", [[], [1, 2, 3], [1, 1, 1, 1, 1]])
def test_degenerate_sample_is_never_significant(values):
    scores, word_ids = np.array(values), np.arange(2 * len(values)).reshape(-1, 2)
    assert compute_critical_difference(scores, scores, scores, word_ids) == math.inf
